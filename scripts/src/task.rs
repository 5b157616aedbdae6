//! What a command has at hand for one problem, and the loop over the chosen ones.

use std::path::PathBuf;

use cp_system::{process, Snapshot};
use cp_toolchain::{Compiler, Workspace};

use crate::error::{Error, Result, Status};
use crate::problem::{Problem, Selection, Settings};
use crate::report::console;
use crate::submission;

pub struct Task<'a> {
    pub workspace: &'a Workspace,
    pub compiler: &'a Compiler,
    pub problem: &'a Problem<'a>,
    pub settings: Settings,
    /// The files that the solution is made from, as they were read.
    pub sources: &'a Snapshot,
}

/// Where the tools keep their own files.
pub fn work_folder(workspace: &Workspace) -> PathBuf {
    workspace.target_folder.join("cp-scripts")
}

/// Does `work` for each chosen problem, even after one fails, and returns the worst status.
pub fn for_each_problem(
    selection: &Selection,
    work: &dyn Fn(&Task) -> Result<Status>,
) -> Result<Status> {
    let workspace = &Workspace::load()?;
    let mut problems = Vec::new();
    for problem in selection.choose(workspace)? {
        // Cargo has read the manifest by now, however late this problem's turn comes.
        let sources = Snapshot::default();
        sources.watch(&problem.package.manifest);
        problems.push((problem, sources));
    }
    let compiler = match Compiler::find(&work_folder(workspace)) {
        Ok(compiler) => compiler,
        Err(error) => {
            for (problem, sources) in &problems {
                submission::withdraw(workspace, problem, sources);
            }
            return Err(error.into());
        }
    };

    let mut worst = Status::Success;
    for (problem, sources) in &problems {
        let status = match Settings::of(problem.package) {
            Ok(settings) => {
                if let Some(warning) = settings.warning(problem.package) {
                    console::warn(&warning);
                }
                work(&Task { workspace, compiler: &compiler, problem, settings, sources })
            }
            Err(error) => {
                submission::withdraw(workspace, problem, sources);
                Err(error.into())
            }
        };
        worst = worst.max(status.unwrap_or_else(Error::report));
        process::check_interrupt()?;
    }
    Ok(worst)
}
