//! Calls a checker or an interactor by its convention, and reads its verdict.
//!
//! Each gets copies of the files: testlib truncates its second argument, where Kattis passes the
//! answer, so one wrong key would destroy a stored test.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use cp_system::process::{Exit, Outcome};
use cp_system::{files, Context};

use crate::helper::helper_command;
use crate::{is_blank, run, Cause, Convention, Error, Fault, HelperFailure, Judge, Program};
use crate::{Rejection, Result, Role, RunFiles, Test};

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ANSWER: &str = "answer";
const FEEDBACK: &str = "feedback";

impl Judge {
    pub(crate) fn ask_checker(
        &self,
        checker: &Program,
        test: &Test,
        output: &Path,
    ) -> Result<Cause> {
        let mut cause = self.run_checker(checker, test, output)?;
        if let (Cause::Rejected(rejection), Some(answer)) = (&mut cause, &test.answer) {
            // A script that crashes exits with 1, just as one that rejects.
            rejection.also_of_answer = !is_blank(answer)? && !self.accepts_answer(checker, test)?;
        }
        Ok(cause)
    }

    fn accepts_answer(&self, checker: &Program, test: &Test) -> Result<bool> {
        let files = RunFiles::new(&self.scratch)?;
        let answer = files.copy_in(test.answer.as_deref(), ANSWER)?;
        match self.run_checker(checker, test, &answer) {
            Ok(cause) => Ok(matches!(cause, Cause::Accepted { .. })),
            Err(Error::Broken { .. }) => Ok(false),
            Err(other) => Err(other),
        }
    }

    fn run_checker(&self, checker: &Program, test: &Test, output: &Path) -> Result<Cause> {
        let mut files = RunFiles::new(&self.scratch)?;
        let output_copy = files.folder().join(OUTPUT);
        fs::copy(output, &output_copy).context("copy", output)?;
        let mut command = helper_command(checker, &files);
        match self.rules.convention {
            Convention::Testlib => {
                command.arg(files.copy_in(Some(&test.input), INPUT)?).arg(output_copy);
                command.arg(files.copy_in(test.answer.as_deref(), ANSWER)?).stdin(Stdio::null());
            }
            Convention::Kattis => {
                add_kattis_arguments(&mut command, test, &files)?;
                command.stdin(File::open(&output_copy).context("read", &output_copy)?);
            }
        }
        let outcome = files.run(command, &self.helper_limits())?;
        Ok(match self.rejection(Role::Checker, test, &files, outcome)? {
            Some(rejection) => Cause::Rejected(rejection),
            None => Cause::Accepted { checker_printed: files::size(&files.stdout()) > 0 },
        })
    }

    /// The call of an interactor. A testlib one writes its output for a checker to `tout`.
    pub(crate) fn interactor_command(
        &self,
        interactor: &Program,
        test: &Test,
        files: &RunFiles,
        tout: &Path,
    ) -> Result<Command> {
        let mut command = helper_command(interactor, files);
        match self.rules.convention {
            Convention::Testlib => {
                command.arg(files.copy_in(Some(&test.input), INPUT)?).arg(tout);
                if test.answer.is_some() {
                    command.arg(files.copy_in(test.answer.as_deref(), ANSWER)?);
                }
            }
            Convention::Kattis => add_kattis_arguments(&mut command, test, files)?,
        }
        Ok(command)
    }

    /// What a checker or an interactor that has ended says. `None` accepts.
    pub(crate) fn rejection(
        &self,
        role: Role,
        test: &Test,
        files: &RunFiles,
        outcome: Outcome,
    ) -> Result<Option<Rejection>> {
        let (accepts, rejects): (i32, &[i32]) = match self.rules.convention {
            Convention::Testlib => (0, &[1, 2, 4, 7, 8]),
            Convention::Kattis => (42, &[43]),
        };
        let fault = files.fault(outcome, &self.helper_limits());
        match fault.unwrap_or(Fault::Exit(outcome.exit)) {
            Fault::Exit(Exit::Code(code)) if code == accepts => Ok(None),
            Fault::Exit(Exit::Code(code)) if rejects.contains(&code) => {
                Ok(Some(Rejection { role, reason: reason(files), also_of_answer: false }))
            }
            fault => {
                let failure = Box::new(HelperFailure { role, fault, stderr: reason(files) });
                Err(Error::Broken { input: test.input.clone(), failure })
            }
        }
    }
}

fn add_kattis_arguments(command: &mut Command, test: &Test, files: &RunFiles) -> Result {
    let feedback = files.folder().join(FEEDBACK);
    files::create_folder(&feedback)?;
    command.arg(files.copy_in(Some(&test.input), INPUT)?);
    command.arg(files.copy_in(test.answer.as_deref(), ANSWER)?);
    // Validators put a file's name right behind it, so it ends with a separator.
    command.arg(feedback.join(""));
    Ok(())
}

/// Kattis's file, which is empty under testlib's convention, and then standard error.
fn reason(files: &RunFiles) -> String {
    let message = run::tail(&files.folder().join(FEEDBACK).join("judgemessage.txt"));
    format!("{}\n{}", message.trim(), files.last_words().trim()).trim().into()
}
