//! Faults of the generator, the reference or the checker, which are no counterexample.

use std::fmt;
use std::path::PathBuf;

use cp_judge::HelperFailure;
use cp_system::text;

use super::Trial;
use crate::report::excerpt::{self, Head};

pub enum StressError {
    Failed { trial: Trial, failure: HelperFailure, input: Option<Head> },
    NoInput(Trial),
    NoAnswer(Trial),
    AnswerRejected { trial: Trial, reason: String, input: Head },
    SampleRejected { sample: PathBuf, reason: String },
    WrongOnSample { sample: PathBuf, why: String, manifest: PathBuf },
}

impl fmt::Display for StressError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let shown = |input: &Head| format!("\nits input was:\n{}", input.clipped().join("\n"));
        match self {
            Self::Failed { trial, failure, input } => {
                let input = input.as_ref().map(shown).unwrap_or_default();
                write!(f, "the {}, {trial}, {failure}{input}", failure.role.name())
            }
            Self::NoInput(trial) => write!(f, "the generator, {trial}, printed nothing"),
            Self::NoAnswer(trial) => write!(
                f,
                "the reference, {trial}, printed nothing; \
                 if that is right, let it print an empty line"
            ),
            Self::AnswerRejected { trial, reason, input } => write!(
                f,
                "the checker may be broken: {trial}, it rejects the reference's answer too\n{}{}",
                excerpt::last_lines(reason, 5).join("\n"),
                shown(input)
            ),
            Self::SampleRejected { sample, reason } => write!(
                f,
                "the checker may be broken: it rejects the answer of {}\n{}",
                text::path(sample),
                excerpt::last_lines(reason, 5).join("\n")
            ),
            Self::WrongOnSample { sample, why, manifest } => write!(
                f,
                "the reference gets {} wrong: {why}\n\
                 write a naive solution in the example that {} names, or use --no-reference",
                text::path(sample),
                text::path(manifest)
            ),
        }
    }
}
