//! From the words on the command line, or the current folder, to problems.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cp_system::files;
use cp_toolchain::{Kind, Package, Workspace};

use super::{data_folder, is_problem, ChoiceError, Problem, SideTarget, DATA_FOLDER};
use crate::arguments::{Arguments, Flag};

#[derive(Clone, Copy, PartialEq)]
pub enum Eligible {
    Problems,
    /// Also a member with no judge table, if it is named.
    AnyBinary,
}

pub struct Selection<'a> {
    operands: &'a [OsString],
    eligible: Eligible,
    /// A given flag that suits only one problem at a time.
    single_for: Option<&'static str>,
}

impl<'a> Selection<'a> {
    pub fn new(arguments: &'a Arguments, eligible: Eligible, for_one_problem: &[Flag]) -> Self {
        let single_for = for_one_problem.iter().find(|flag| arguments.has(flag));
        Self {
            operands: &arguments.operands,
            eligible,
            single_for: single_for.map(|flag| flag.name),
        }
    }

    pub fn choose<'w>(&self, workspace: &'w Workspace) -> Result<Vec<Problem<'w>>, ChoiceError> {
        let members = Members::new(workspace, self.eligible);
        let mut chosen: Vec<Problem> = Vec::new();
        for operand in self.operands {
            for problem in members.named(Path::new(operand))? {
                if !chosen.iter().any(|other| other.operand() == problem.operand()) {
                    chosen.push(problem);
                }
            }
        }
        if self.operands.is_empty() {
            chosen = members.around_current_folder()?;
        }
        for problem in &chosen {
            if self.eligible == Eligible::Problems && !is_problem(problem.package) {
                return Err(ChoiceError::NoJudgeTable(problem.package.name.clone()));
            }
            check_name_is_own(workspace, problem)?;
        }
        match self.single_for {
            Some(flag) if chosen.len() > 1 => {
                let names = chosen.into_iter().map(|problem| problem.name).collect();
                Err(ChoiceError::NeedsOne { flag, names })
            }
            _ => Ok(chosen),
        }
    }
}

struct Members<'w> {
    workspace: &'w Workspace,
    /// Those that can be named, sorted by name.
    all: Vec<&'w Package>,
    /// Those that are taken without being named.
    usual: Vec<&'w Package>,
}

impl<'w> Members<'w> {
    fn new(workspace: &'w Workspace, eligible: Eligible) -> Self {
        let has_binary = |package: &Package| package.targets_of(Kind::Binary).next().is_some();
        let mut all: Vec<&Package> =
            workspace.members().filter(|member| is_problem(member) || has_binary(member)).collect();
        all.sort_unstable_by_key(|member| &member.name);
        let mut usual: Vec<&Package> =
            all.iter().copied().filter(|each| is_problem(each)).collect();
        if usual.is_empty() && eligible == Eligible::AnyBinary {
            usual.clone_from(&all);
        }
        Self { workspace, all, usual }
    }

    fn named(&self, word: &Path) -> Result<Vec<Problem<'w>>, ChoiceError> {
        if let Some(package) = self.all.iter().find(|member| Path::new(&member.name) == word) {
            return Ok(vec![Problem::new(package, None)]);
        }
        let path =
            files::resolve(word).or_else(|_| files::resolve(&self.workspace.root.join(word)));
        let found = path.map_or(Vec::new(), |path| self.at(&path, &self.all));
        if found.is_empty() || word.as_os_str().is_empty() {
            let names = self.usual.iter().map(|member| member.name.clone()).collect();
            return Err(ChoiceError::no_problem(word, names));
        }
        Ok(found)
    }

    fn around_current_folder(&self) -> Result<Vec<Problem<'w>>, ChoiceError> {
        if self.usual.is_empty() {
            return Err(ChoiceError::NoProblems);
        }
        let found = self.at(&real(Path::new(".")), &self.usual);
        Ok(if found.is_empty() { whole(&self.usual) } else { found })
    }

    /// The problem whose folder `path` is, else those that it holds, else the one that holds it.
    fn at(&self, path: &Path, candidates: &[&'w Package]) -> Vec<Problem<'w>> {
        let mut homes: Vec<(PathBuf, &Package)> = Vec::new();
        for &package in candidates {
            homes.push((real(package.folder()), package));
            homes.push((real(&data_folder(self.workspace, &package.name)), package));
        }
        homes.retain(|(home, _)| path.starts_with(home) || home.starts_with(path));
        let around = homes.iter().filter(|(home, _)| path.starts_with(home));
        let innermost = around.max_by_key(|(home, _)| home.as_os_str().len());

        let mut held = self.usual.clone();
        if path != real(&self.workspace.root.join(DATA_FOLDER)) {
            held.retain(|package| {
                homes.iter().any(|(home, each)| each.name == package.name && home.starts_with(path))
            });
        }
        match innermost {
            Some((home, package)) if home == path || held.is_empty() => {
                vec![Problem::new(package, self.side_target_at(path, package))]
            }
            _ => whole(&held),
        }
    }

    fn side_target_at(&self, path: &Path, package: &'w Package) -> Option<SideTarget<'w>> {
        let data = data_folder(self.workspace, &package.name);
        SideTarget::all_of(package).into_iter().find(|side| {
            path.starts_with(real(side.path)) || path.starts_with(real(&data.join(side.name())))
        })
    }
}

fn whole<'w>(packages: &[&'w Package]) -> Vec<Problem<'w>> {
    packages.iter().map(|package| Problem::new(package, None)).collect()
}

fn real(path: &Path) -> PathBuf {
    files::resolve(path).unwrap_or_else(|_| path.into())
}

/// Two programs must never share a bundle.
fn check_name_is_own(workspace: &Workspace, problem: &Problem) -> Result<(), ChoiceError> {
    let Some(side) = problem.side else { return Ok(()) };
    for package in workspace.members().filter(|member| problem.name.starts_with(&member.name)) {
        let other_sides =
            SideTarget::all_of(package).into_iter().filter(|each| each.path != side.path);
        for other in other_sides.map(Some).chain([None]) {
            if Problem::new(package, other).name == problem.name {
                return Err(ChoiceError::NameTaken {
                    name: problem.name.clone(),
                    file: side.target.root.clone(),
                    owner: other.map_or(package.folder(), |other| other.path).into(),
                });
            }
        }
    }
    Ok(())
}
