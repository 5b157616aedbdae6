//! `cargo bundle`

use std::io::Write;
use std::path::{Path, PathBuf};

use super::arguments::{Arguments, Flag, Spec, KEEP_UNUSED};
use super::submission::Submission;
use super::{console, for_each_problem, Selection, Task, PROBLEM_HELP, SUCCESS};
use cp_system::error::{Context, Error, Result};
use cp_system::files;
use cp_system::text;

pub const SPEC: Spec = Spec {
    name: "bundle",
    operands: "[PROBLEM]...",
    summary: "Write target/bundles/PROBLEM.rs, once it has compiled alone",
    details: PROBLEM_HELP,
    flags: &[
        Flag {
            name: "--output",
            value: "FILE",
            help: "Also write it to FILE, or with `-` print it",
        },
        KEEP_UNUSED,
    ],
    run,
};

fn run(arguments: &Arguments) -> Result<u8> {
    let single = arguments.has("--output").then_some("--output");
    for_each_problem(arguments, Selection { any_binary: true, single }, bundle)
}

fn bundle(task: &Task) -> Result<u8> {
    let submission = Submission::prepare(task)?;
    let content = submission.listing.text.as_bytes();
    let summary = |path| format!("{}: wrote {}", task.problem.name(), submission.describe(path));
    match task.arguments.value("--output").map(Path::new) {
        None => console::say(&summary(None)),
        Some(path) if path == Path::new("-") => {
            let mut stdout = std::io::stdout();
            stdout
                .write_all(content)
                .and_then(|()| stdout.flush())
                .context("write to", Path::new("standard output"))?;
            console::note(&summary(None));
        }
        Some(path) => {
            let real = files::resolve(path).unwrap_or_default();
            let mut own =
                task.workspace.own_files().chain(submission.sources.iter().map(PathBuf::from));
            if own.any(|file| files::resolve(&file).is_ok_and(|file| file == real)) {
                return Err(Error::Setup(format!(
                    "{} is one of the workspace's own sources; choose another FILE",
                    text::path(path)
                )));
            }
            files::write_whole(path, content)?;
            console::say(&summary(Some(path)));
        }
    }
    submission.warn_of_newer_items(task);
    Ok(SUCCESS)
}
