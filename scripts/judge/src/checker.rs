//! Calls a checker or an interactor by its convention, and reads its verdict.
//!
//! Each gets copies of the files: testlib truncates its second argument, where Kattis passes the
//! answer, so one wrong key would destroy a stored test.

use std::fs::{self, File};
use std::path::Path;
use std::process::{Command, Stdio};

use cp_system::process::{Exit, Outcome};
use cp_system::{bail, files, text, Context, Result};

use crate::referee::referee_command;
use crate::{is_blank, run, Breakdown, Convention, Executable, Fault, FaultKind, Judge, Referee};
use crate::{Rejection, Ruling, RunFiles, Test};

const INPUT: &str = "input";
const OUTPUT: &str = "output";
const ANSWER: &str = "answer";
const FEEDBACK: &str = "feedback";

impl Judge {
    pub(crate) fn ask_checker(
        &self,
        checker: &Executable,
        test: &Test,
        output: &Path,
    ) -> Result<Ruling> {
        let mut ruling = self.run_checker(checker, test, output)?;
        if let (Ruling::Rejected(rejection), Some(answer)) = (&mut ruling, &test.answer) {
            // A script that crashes exits with 1, just as one that rejects.
            rejection.also_of_answer = !is_blank(answer)? && !self.accepts_answer(checker, test)?;
        }
        Ok(ruling)
    }

    fn accepts_answer(&self, checker: &Executable, test: &Test) -> Result<bool> {
        let files = RunFiles::new(&self.scratch)?;
        let answer = files.copy_in(test.answer.as_deref(), ANSWER)?;
        Ok(matches!(self.run_checker(checker, test, &answer), Ok(Ruling::Accepted { .. })))
    }

    fn run_checker(&self, checker: &Executable, test: &Test, output: &Path) -> Result<Ruling> {
        let mut files = RunFiles::new(&self.scratch)?;
        let output_copy = files.folder().join(OUTPUT);
        fs::copy(output, &output_copy).context("copy", output)?;
        let mut command = referee_command(checker, &files);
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
        let outcome = files.run(command, &self.referee_limits())?;
        Ok(match self.rejection(Referee::Checker, test, &files, outcome)? {
            Some(rejection) => Ruling::Rejected(rejection),
            None => Ruling::Accepted { checker_printed: files::size(&files.stdout()) > 0 },
        })
    }

    /// The call of an interactor. A testlib one writes its output for a checker to `tout`.
    pub(crate) fn interactor_command(
        &self,
        interactor: &Executable,
        test: &Test,
        files: &RunFiles,
        tout: &Path,
    ) -> Result<Command> {
        let mut command = referee_command(interactor, files);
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
        by: Referee,
        test: &Test,
        files: &RunFiles,
        outcome: Outcome,
    ) -> Result<Option<Rejection>> {
        let (accepts, rejects): (i32, &[i32]) = match self.rules.convention {
            Convention::Testlib => (0, &[1, 2, 4, 7, 8]),
            Convention::Kattis => (42, &[43]),
        };
        let clean_exit =
            || Fault { kind: FaultKind::Exit(outcome.exit), words: outcome.exit.to_string() };
        let fault = files.fault(outcome, &self.referee_limits()).unwrap_or_else(clean_exit);
        match fault.kind {
            FaultKind::Exit(Exit::Code(code)) if code == accepts => Ok(None),
            FaultKind::Exit(Exit::Code(code)) if rejects.contains(&code) => {
                Ok(Some(Rejection { by, reason: reason(files), also_of_answer: false }))
            }
            _ => {
                let breakdown = Breakdown { fault, last_words: reason(files) };
                bail!("the {}, on {}, {breakdown}", by.name(), text::path(&test.input))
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
