//! From a problem's sources to the file to submit.
//!
//! The file in `target/bundles` stands for the sources as they are now. A run writes or removes
//! it only while the sources that it read are unchanged, so a slow run never undoes a newer one.

mod candidate;
mod check;
mod draft;
mod job;

use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use cp_system::{files, text, Lock, Snapshot};
use cp_toolchain::Workspace;

use crate::error::Result;
use crate::problem::Problem;
use crate::report::console;
use crate::task::Task;
use candidate::Candidate;

pub use candidate::compile_whole;

/// What becomes of the items that the solution does not use.
#[derive(Clone, Copy, PartialEq)]
pub enum Unused {
    Remove,
    Keep,
}

pub struct Submission {
    candidate: Candidate,
    source_limit: u64,
    path: Result<PathBuf, Outdated>,
}

/// A source that changed while the run was at work.
#[derive(Clone)]
pub struct Outdated(PathBuf);

/// Bundles, compiles, has `test` try the program, and only then writes the file.
///
/// `test` prints no result, since it may be called again with another program.
pub fn prove<T>(
    task: &Task,
    unused: Unused,
    mut test: impl FnMut(&Path) -> T,
) -> Result<(Submission, T)> {
    let mut last_result = None;
    let found = Candidate::find(task, unused, &mut |program| last_result = Some(test(program)));
    let proven = found.and_then(|candidate| {
        let result = last_result.expect("the candidate that is found was the last to be tested");
        let path = publish(task, &candidate.draft.listing.text)?;
        Ok((Submission { candidate, source_limit: task.settings.source_limit, path }, result))
    });
    if proven.is_err() {
        withdraw(task.workspace, task.problem, task.sources);
    }
    proven
}

fn publish(task: &Task, text: &str) -> Result<Result<PathBuf, Outdated>> {
    let folder = folder(task.workspace);
    files::create_folder(&folder)?;
    let _turn = Lock::on(&folder)?;
    if let Some(outdated) = outdated(task.sources) {
        return Ok(Err(outdated));
    }
    let path = path(task.workspace, task.problem);
    if fs::read(&path).map_or(true, |old| old != text.as_bytes()) {
        files::write_whole(&path, text.as_bytes())?;
    }
    Ok(Ok(path))
}

/// Removes a bundle that no longer stands for the sources, so that nobody submits it.
pub fn withdraw(workspace: &Workspace, problem: &Problem, sources: &Snapshot) {
    let _turn = Lock::on(&folder(workspace));
    if outdated(sources).is_none() {
        if let Err(error) = files::remove_if_present(&path(workspace, problem)) {
            console::warn(&format!("{error}; it is out of date"));
        }
    }
}

pub fn outdated(sources: &Snapshot) -> Option<Outdated> {
    sources.changed().map(Outdated)
}

fn folder(workspace: &Workspace) -> PathBuf {
    workspace.target_folder.join("bundles")
}

fn path(workspace: &Workspace, problem: &Problem) -> PathBuf {
    folder(workspace).join(format!("{}.rs", problem.name))
}

impl Submission {
    /// The file that holds it, unless the sources have changed.
    pub fn path(&self) -> Result<&Path, Outdated> {
        self.path.as_deref().map_err(Outdated::clone)
    }

    pub fn text(&self) -> &str {
        &self.candidate.draft.listing.text
    }

    pub fn program(&self) -> &Path {
        &self.candidate.program
    }

    /// Points the places in a panic at the user's own files.
    pub fn relocate(&self, message: &str) -> String {
        self.candidate.relocate(message)
    }

    /// A file that holds it, with its size.
    pub fn describe(&self, path: &Path) -> String {
        let [size, limit] = [self.text().len() as u64, self.source_limit].map(text::count);
        let squeezed = match self.candidate.draft.unsqueezed {
            Some(size) => format!(", with the libraries squeezed from {}", text::count(size)),
            None => String::new(),
        };
        format!("{} ({size} of {limit} bytes{squeezed})", text::path(path))
    }

    /// Comes last, so that no verdict waits for clippy.
    pub fn warn_of_newer_items(mut self, task: &Task) {
        let Some(check) = self.candidate.newer_items.take() else { return };
        for item in check.finish(task.compiler) {
            let place = self.relocate(&format!("{}:{}", cp_toolchain::SOURCE_NAME, item.line));
            console::warn(&format!("{place}: {}, so the judge may not compile it", item.message));
        }
    }
}

impl fmt::Display for Outdated {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let path = text::path(&self.0);
        write!(f, "{path} changed during the run, so no file stands for it; run this again")
    }
}
