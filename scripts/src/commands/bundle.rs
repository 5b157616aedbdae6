//! `cargo bundle`

use std::path::Path;

use super::arguments::{Arguments, Flag, Spec};
use super::{for_each_problem, output, KEEP_UNUSED, PROBLEM_HELP};
use crate::build::{publish, Job, Submission, Unused};
use crate::console;
use crate::error::{Result, Status};
use crate::problem::{Eligible, Problem};

pub const SPEC: Spec = Spec {
    name: "bundle",
    operands: "[PROBLEM]...",
    summary: "Write target/bundles/PROBLEM.rs, once it has compiled alone",
    details: PROBLEM_HELP,
    flags: &[OUTPUT, KEEP_UNUSED],
    run,
};

const OUTPUT: Flag =
    Flag { name: "--output", value: "FILE", help: "Also write it to FILE, or with `-` print it" };

fn run(arguments: &Arguments) -> Result<Status> {
    let (output, unused) = (arguments.value(&OUTPUT).map(Path::new), super::unused(arguments));
    output.map(output::withdraw).transpose()?;
    for_each_problem(arguments, Eligible::AnyBinary, &[OUTPUT], &|problem| {
        bundle(problem, unused, output)
    })
}

fn bundle(problem: &Problem, unused: Unused, output: Option<&Path>) -> Result<Status> {
    let file = output.filter(|file| !output::is_stream(file));
    let mut job = Job::of_solution(problem)?;
    if file.is_some() {
        job.source_limit = job.source_limit.saturating_sub(output::seal("").len() as u64);
    }
    let mut submission = Submission::build(&job, unused)?;
    if file.is_some() {
        submission.append(&output::seal(submission.text()));
    }
    let path = publish::publish(problem, &submission)?;
    if let Some(output) = output {
        output::write(output, submission.text())?;
    }
    let tell = if output == file { console::say } else { console::note };
    tell(&format!(
        "{}: wrote {}",
        problem.name,
        submission.describe(problem, file.unwrap_or(&path))
    ));
    Ok(Status::Success)
}
