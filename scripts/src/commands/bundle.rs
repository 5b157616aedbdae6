//! `cargo bundle`

use std::fmt;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cp_system::{files, text, Context};

use super::{KEEP_UNUSED, PROBLEM_HELP};
use crate::arguments::{Arguments, Flag, Spec};
use crate::error::{Error, Result, Status};
use crate::problem::{Eligible, Selection};
use crate::report::console;
use crate::submission::{self, Submission, Unused};
use crate::task::{for_each_problem, Task};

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
    let selection = Selection::new(arguments, Eligible::AnyBinary, &[OUTPUT]);
    let (output, unused) = (arguments.value(&OUTPUT).map(Path::new), super::unused(arguments));
    for_each_problem(&selection, &|task| bundle(task, unused, output))
}

fn bundle(task: &Task, unused: Unused, output: Option<&Path>) -> Result<Status> {
    let (submission, ()) = submission::prove(task, unused, |_| ())?;
    let wrote = |path| format!("{}: wrote {}", task.problem.name, submission.describe(path));
    match (submission.path(), output) {
        (Err(outdated), None) => console::say(&format!("{}: {outdated}", task.problem.name)),
        (Err(outdated), Some(_)) => return Err(Error::setup(outdated)),
        (Ok(path), None) => console::say(&wrote(path)),
        (Ok(path), Some(output)) if output == Path::new("-") => {
            print(&submission).context("write to", Path::new("standard output"))?;
            console::note(&wrote(path));
        }
        // It may be standard output under another name.
        (Ok(_), Some(output)) if files::is_device(output) => {
            files::write_whole(output, submission.text().as_bytes())?;
            console::note(&wrote(output));
        }
        (Ok(_), Some(output)) => {
            check_is_no_source(task, output)?;
            files::write_whole(output, submission.text().as_bytes())?;
            console::say(&wrote(output));
        }
    }
    submission.warn_of_newer_items(task);
    Ok(Status::Success)
}

fn print(submission: &Submission) -> io::Result<()> {
    let mut stdout = io::stdout();
    stdout.write_all(submission.text().as_bytes())?;
    stdout.flush()
}

fn check_is_no_source(task: &Task, output: &Path) -> Result {
    let Ok(real) = files::resolve(output) else { return Ok(()) };
    let sources = [task.workspace.own_files(), task.sources.paths()].concat();
    if sources.iter().any(|source| files::resolve(source).is_ok_and(|source| source == real)) {
        return Err(Error::setup(IsSource(output.into())));
    }
    Ok(())
}

struct IsSource(PathBuf);

impl fmt::Display for IsSource {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let path = text::path(&self.0);
        write!(f, "{path} is one of the workspace's own sources; choose another FILE")
    }
}
