//! Tries the reference on the samples first. A wrong one would store wrong answers as tests.

use cp_judge::cases::Case;
use cp_judge::{is_blank, Judge, Program, Verdict};
use cp_system::text;

use super::StressError;
use crate::error::Result;
use crate::report::{self, console};
use crate::task::Task;

pub fn check_reference(task: &Task, judge: &Judge, reference: &Program) -> Result {
    for case in crate::problem::cases::stored(task)? {
        if !is_sample(&case)? {
            continue;
        }
        let why = match judge.run_reference(reference, &case.test.input)? {
            Ok(files) => match judge.assess(&case.test, files.output())? {
                cause if cause.verdict() == Verdict::Accepted => continue,
                cause => report::describe(&cause, &task.settings),
            },
            Err(failure) if failure.fault.verdict() == Verdict::RuntimeError => {
                format!("it {failure}")
            }
            // A sample may well be too large for a naive solution.
            Err(failure) => {
                let sample = text::path(&case.test.input);
                console::warn(&format!(
                    "the reference is unchecked on {sample}: {}",
                    failure.fault
                ));
                continue;
            }
        };
        let (sample, manifest) = (case.test.input, task.problem.package.manifest.clone());
        return Err(StressError::WrongOnSample { sample, why, manifest }.into());
    }
    Ok(())
}

fn is_sample(case: &Case) -> Result<bool> {
    let is_named_so = case.name.rsplit('/').next().is_some_and(|name| name.starts_with("sample-"));
    match &case.test.answer {
        Some(answer) if is_named_so => Ok(!is_blank(answer)?),
        _ => Ok(false),
    }
}
