//! The file in `target/bundles`, which stands for the sources as they are now.
//!
//! A run removes it before anything else, so that no failure and no kill leaves an old one to be
//! submitted. It writes it only while its sources are unchanged, so it never undoes a newer run.

use std::path::PathBuf;

use cp_system::{bail, files, text, Lock};
use cp_toolchain::Workspace;

use super::Submission;
use crate::error::Result;
use crate::problem::{Choice, Problem};

pub fn withdraw(choice: &Choice) -> Result {
    Ok(files::remove_if_present(&folder(choice.workspace).join(format!("{}.rs", choice.name)))?)
}

pub fn publish(problem: &Problem, submission: &Submission) -> Result<PathBuf> {
    let folder = folder(problem.workspace);
    files::create_folder(&folder)?;
    let _turn = Lock::on(&folder)?;
    if let Some(source) = problem.sources.changed() {
        let source = text::path(&source);
        bail!("{source} changed during the run, so no file stands for it; run this again");
    }
    let path = folder.join(format!("{}.rs", problem.name));
    files::write_whole(&path, submission.text().as_bytes())?;
    Ok(path)
}

fn folder(workspace: &Workspace) -> PathBuf {
    workspace.target_folder.join("bundles")
}
