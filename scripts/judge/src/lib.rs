//! Programs, limits and tests in, verdicts out.
//!
//! A `Judge` never changes, so any number of threads may share one. Each run has files of its own.
//! It knows nothing of Cargo or of compiling, and never prints.

pub mod cases;
mod checker;
mod error;
mod fault;
mod helper;
mod interaction;
mod parallel;
mod relay;
mod rules;
mod run;
mod solution;
mod test_file;
mod verdict;

use std::path::{Path, PathBuf};

use cp_system::process::{self, Usage};
use cp_system::Context;

pub use error::{Error, HelperFailure, Result};
pub use fault::{Fault, Panic};
pub use helper::Produced;
pub use rules::{Build, Check, Convention, Program, Role, Rules};
pub use run::RunFiles;
pub use test_file::is_blank;
pub use verdict::{Cause, Rejection, Verdict};

/// A stored test. Its files are only ever read.
#[derive(Clone, Debug)]
pub struct Test {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

pub struct Judgement {
    pub cause: Cause,
    pub usage: Usage,
    /// What the solution wrote. They go when this does.
    pub files: RunFiles,
}

pub struct Judge {
    solution: Program,
    build: Build,
    rules: Rules,
    scratch: PathBuf,
}

impl Judge {
    /// The runs' files go in `scratch`.
    pub fn new(solution: &Path, build: Build, rules: Rules, scratch: &Path) -> Self {
        process::release_memory();
        Self { solution: Program::new(solution), build, rules, scratch: scratch.into() }
    }

    pub fn judge(&self, test: &Test) -> Result<Judgement> {
        let mut judgement = self.run_solution(test)?;
        if is_unfilled(test)? {
            judgement.cause = Cause::EmptyTest;
        } else if matches!(judgement.cause, Cause::Accepted { .. }) {
            judgement.cause = self.assess(test, judgement.files.output())?;
        }
        Ok(judgement)
    }

    /// Whether `output`, from a program that ended well, is right for `test`.
    pub fn assess(&self, test: &Test, output: &Path) -> Result<Cause> {
        match (&self.rules.check, &test.answer) {
            (Check::Nothing, _) => Ok(Cause::ACCEPTED),
            (Check::Compare(_) | Check::Checker { needs_answer: true, .. }, None) => {
                Ok(Cause::NoAnswer)
            }
            (Check::Checker { program, .. }, _) => self.ask_checker(program, test, output),
            (Check::Compare(rule), Some(answer)) => {
                let mut expected = test_file::open(answer)?;
                let mut actual = std::fs::File::open(output).context("read", output)?;
                let difference = cp_compare::compare(&mut expected, &mut actual, *rule);
                Ok(difference.context("read", answer)?.map_or(Cause::ACCEPTED, Cause::Differs))
            }
        }
    }
}

/// Whether both files are blank, as in a new problem.
fn is_unfilled(test: &Test) -> Result<bool> {
    match &test.answer {
        Some(answer) => Ok(is_blank(answer)? && is_blank(&test.input)?),
        None => Ok(false),
    }
}
