//! `cargo bundle`

use std::io::{self, Write};
use std::path::Path;

use cp_system::{bail, files, text, Context};

use super::arguments::{Arguments, Flag, Spec};
use super::{for_each_problem, KEEP_UNUSED, PROBLEM_HELP};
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
    for_each_problem(arguments, Eligible::AnyBinary, &[OUTPUT], &|problem| {
        bundle(problem, unused, output)
    })
}

fn bundle(problem: &Problem, unused: Unused, output: Option<&Path>) -> Result<Status> {
    let submission = Submission::build(&Job::of_solution(problem)?, unused)?;
    let path = publish::publish(problem, &submission)?;
    let wrote = |path| format!("{}: wrote {}", problem.name, submission.describe(path));
    match output {
        None => console::say(&wrote(&path)),
        Some(output) if output == Path::new("-") => {
            print(&submission).context("write to", Path::new("standard output"))?;
            console::note(&wrote(&path));
        }
        // It may be standard output under another name.
        Some(output) if files::is_device(output) => {
            files::write_whole(output, submission.text().as_bytes())?;
            console::note(&wrote(output));
        }
        Some(output) => {
            check_is_no_source(problem, output)?;
            files::write_whole(output, submission.text().as_bytes())?;
            console::say(&wrote(output));
        }
    }
    Ok(Status::Success)
}

fn print(submission: &Submission) -> io::Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(submission.text().as_bytes())?;
    stdout.flush()
}

fn check_is_no_source(problem: &Problem, output: &Path) -> Result {
    let Ok(real) = files::resolve(output) else { return Ok(()) };
    let sources = [problem.workspace.own_files(), problem.sources.paths()].concat();
    if sources.iter().any(|source| files::resolve(source).is_ok_and(|source| source == real)) {
        bail!("{} is one of the workspace's own sources; choose another FILE", text::path(output));
    }
    Ok(())
}
