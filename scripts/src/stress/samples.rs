//! Tries the checker and the reference on the samples first. A wrong one would store false tests.

use cp_judge::cases::Case;
use cp_judge::{is_blank, Cause, Judge, Program, Rejection, Test, Verdict};
use cp_system::text;

use super::StressError;
use crate::error::Result;
use crate::report::{self, console};
use crate::task::Task;

/// Any comparison passes this; a checker that crashes does not.
pub fn check_answers_pass(task: &Task, judge: &Judge) -> Result {
    for test in samples(task)? {
        let Some(answer) = &test.answer else { continue };
        if let Cause::Rejected(Rejection { reason, also_of_answer: true, .. }) =
            judge.assess(&test, answer)?
        {
            return Err(StressError::SampleRejected { sample: test.input, reason }.into());
        }
    }
    Ok(())
}

pub fn check_reference(task: &Task, judge: &Judge, reference: &Program) -> Result {
    for test in samples(task)? {
        let why = match judge.run_reference(reference, &test.input)? {
            Ok(files) => match judge.assess(&test, files.output())? {
                cause if cause.verdict() == Verdict::Accepted => continue,
                cause => report::describe(&cause, &task.settings),
            },
            Err(failure) if failure.fault.verdict() == Verdict::RuntimeError => {
                format!("it {failure}")
            }
            // A sample may well be too large for a naive solution.
            Err(failure) => {
                let sample = text::path(&test.input);
                console::warn(&format!(
                    "the reference is unchecked on {sample}: {}",
                    failure.fault
                ));
                continue;
            }
        };
        let (sample, manifest) = (test.input, task.problem.package.manifest.clone());
        return Err(StressError::WrongOnSample { sample, why, manifest }.into());
    }
    Ok(())
}

fn samples(task: &Task) -> Result<Vec<Test>> {
    let mut samples = Vec::new();
    for case in crate::problem::cases::stored(task)? {
        if is_sample(&case)? {
            samples.push(case.test);
        }
    }
    Ok(samples)
}

fn is_sample(case: &Case) -> Result<bool> {
    let is_named_so = case.name.rsplit('/').next().is_some_and(|name| name.starts_with("sample-"));
    match &case.test.answer {
        Some(answer) if is_named_so => Ok(!is_blank(answer)?),
        _ => Ok(false),
    }
}
