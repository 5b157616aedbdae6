//! Which stored tests a run takes.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use cp_judge::cases::{self, Case, Cases};
use cp_system::files;

use super::{data_folder, ChoiceError, SideTarget};
use crate::error::Result;
use crate::task::Task;

pub struct Tests {
    pub cases: Vec<Case>,
    pub omitted: Omitted,
}

/// What the user may have meant to be run.
#[derive(Default)]
pub struct Omitted {
    /// Answers that belong to no input.
    pub strays: Vec<PathBuf>,
    /// Folders with the tests of the package's other programs.
    pub foreign: Vec<PathBuf>,
}

/// Those in `data`, else the problem's own; at least one. With `wanted`, only that one.
pub fn find(task: &Task, data: Option<&Path>, wanted: Option<&OsStr>) -> Result<Tests> {
    let folder = data.map_or_else(|| task.problem.data_folder(task.workspace), PathBuf::from);
    let tests = in_folder(task, &folder)?;
    match wanted {
        _ if tests.cases.is_empty() => Err(ChoiceError::NoTests(folder).into()),
        None => Ok(tests),
        Some(wanted) => {
            Ok(Tests { cases: vec![named(tests.cases, wanted)?], omitted: Omitted::default() })
        }
    }
}

/// The problem's own, if it has any.
pub fn stored(task: &Task) -> Result<Vec<Case>> {
    let folder = task.problem.data_folder(task.workspace);
    Ok(if folder.exists() { in_folder(task, &folder)?.cases } else { Vec::new() })
}

fn in_folder(task: &Task, folder: &Path) -> Result<Tests> {
    let Cases { all: mut cases, strays } = cases::find(folder)?;
    let mut foreign = Vec::new();
    if folder == data_folder(task.workspace, &task.problem.package.name) {
        let sides = SideTarget::all_of(task.problem.package).into_iter();
        foreign.extend(sides.map(|side| folder.join(side.name())).filter(|path| path.is_dir()));
        cases.retain(|case| !foreign.iter().any(|path| case.test.input.starts_with(path)));
    }
    Ok(Tests { cases, omitted: Omitted { strays, foreign } })
}

fn named(mut cases: Vec<Case>, wanted: &OsStr) -> Result<Case, ChoiceError> {
    let real = files::resolve(Path::new(wanted)).ok();
    let has_file = |case: &Case| {
        let input = &case.test.input;
        !wanted.is_empty() && input.ends_with(wanted)
            || real.is_some() && files::resolve(input).ok() == real
    };
    let by_name = cases.iter().position(|case| *wanted == *case.name);
    match by_name.or_else(|| cases.iter().position(has_file)) {
        Some(index) => Ok(cases.swap_remove(index)),
        None => {
            let names = cases.into_iter().map(|case| case.name).collect();
            Err(ChoiceError::no_test(Path::new(wanted), names))
        }
    }
}
