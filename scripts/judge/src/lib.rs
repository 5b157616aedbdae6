//! Programs, limits and tests in, verdicts out.
//!
//! A `Judge` never changes, so any number of threads may share one. Each run has files of its own.
//! It knows nothing of Cargo or of compiling, and never prints.

mod batch;
mod checker;
mod fault;
mod folder;
mod interaction;
mod last_words;
mod referee;
mod relay;
mod rules;
mod run;
mod solution;
mod test_file;
mod verdict;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use cp_system::process::{self, Usage};
use cp_system::{Context, Result};

pub use batch::Batch;
pub use fault::{Fault, FaultKind};
pub use folder::{read_folder, Folder};
pub use last_words::Panic;
pub use referee::Breakdown;
pub use rules::{Convention, Executable, Grading, Referee, Rules};
pub use run::RunFiles;
pub use test_file::is_blank;
pub use verdict::{Rejection, Ruling, Verdict};

/// Its files are only ever read.
#[derive(Clone, Debug, Default)]
pub struct Test {
    /// The path below the data folder, less a final `.in`, with control characters escaped.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

pub struct Judgement {
    pub ruling: Ruling,
    pub usage: Usage,
    /// By the wall clock, until the solution had ended.
    pub elapsed: Duration,
    /// What the solution wrote. They go when this does.
    pub files: RunFiles,
}

#[derive(Clone)]
pub struct Judge {
    solution: Executable,
    pub rules: Rules,
    scratch: PathBuf,
}

impl Judge {
    /// The runs' files go in `scratch`.
    pub fn new(solution: Executable, rules: Rules, scratch: &Path) -> Self {
        process::release_memory();
        Self { solution, rules, scratch: scratch.into() }
    }

    pub fn judge(&self, test: &Test) -> Result<Judgement> {
        let start = Instant::now();
        let run = self.run_solution(test)?;
        let elapsed = start.elapsed();
        let ruling = match run.failure {
            _ if is_unfilled(test)? => Ruling::Unjudged(
                "the input and the answer are both empty; paste a sample into them".into(),
            ),
            Some(failure) => failure,
            None => self.grade(test, run.files.output())?,
        };
        Ok(Judgement { ruling, usage: run.usage, elapsed, files: run.files })
    }

    /// Whether `output`, from a program that ended well, is right for `test`.
    pub fn grade(&self, test: &Test, output: &Path) -> Result<Ruling> {
        let accepted = Ruling::Accepted { checker_printed: false };
        match (&self.rules.grading, &test.answer) {
            (Grading::None, _) => Ok(accepted),
            (Grading::Compare(_) | Grading::Checker { needs_answer: true, .. }, None) => {
                Ok(Ruling::Unjudged("there is no answer file".into()))
            }
            (Grading::Checker { checker, .. }, _) => self.ask_checker(checker, test, output),
            (Grading::Compare(rule), Some(answer)) => {
                let mut expected = test_file::open(answer)?;
                let mut actual = std::fs::File::open(output).context("read", output)?;
                let difference = cp_compare::compare(&mut expected, &mut actual, *rule);
                Ok(difference.context("read", answer)?.map_or(accepted, Ruling::Differs))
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
