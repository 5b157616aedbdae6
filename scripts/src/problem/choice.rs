//! From the words on the command line, or the current folder, to the programs that they mean.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use cp_system::{bail, files, text, Snapshot};
use cp_toolchain::{Package, Target, TargetKind, Workspace};

use super::side::SideTarget;
use super::{data_folder, nearest, DATA_FOLDER};
use crate::error::Result;

const TABLE: &str = "a [package.metadata.judge] table";

#[derive(Clone, Copy, PartialEq)]
pub enum Eligible {
    Problems,
    /// Also a member with no judge table, if it is named.
    AnyBinary,
}

/// A problem that has been named, but whose keys may yet turn out to be bad.
pub struct Choice<'a> {
    /// The package's name, and for a side target `-` and that target's.
    pub name: String,
    pub workspace: &'a Workspace,
    pub package: &'a Package,
    side: Option<SideTarget<'a>>,
    pub(super) sources: Snapshot,
}

pub fn choose<'a>(
    workspace: &'a Workspace,
    operands: &[OsString],
    eligible: Eligible,
) -> Result<Vec<Choice<'a>>> {
    let members = Members::new(workspace, eligible);
    let mut chosen: Vec<Choice> = Vec::new();
    for operand in operands {
        for choice in members.named(Path::new(operand))? {
            choice.check_name_is_own()?;
            if !chosen.iter().any(|other| other.name == choice.name) {
                chosen.push(choice);
            }
        }
    }
    if operands.is_empty() {
        chosen = members.around_current_folder()?;
        chosen[0].check_name_is_own()?;
    }
    for Choice { package, sources, .. } in &chosen {
        if eligible == Eligible::Problems && !is_problem(package) {
            bail!("`{}` is no problem until it has {TABLE}", package.name);
        }
        // Cargo has read the manifest by now, however late this problem's turn comes.
        sources.watch(&package.manifest);
    }
    Ok(chosen)
}

impl<'a> Choice<'a> {
    fn new(workspace: &'a Workspace, package: &'a Package, side: Option<SideTarget<'a>>) -> Self {
        let name = match side {
            Some(side) => format!("{}-{}", package.name, side.name()),
            None => package.name.clone(),
        };
        Self { name, workspace, package, side, sources: Snapshot::default() }
    }

    /// The package's main program, and then its side targets.
    fn all_of(workspace: &'a Workspace, package: &'a Package) -> Vec<Self> {
        let sides = SideTarget::all_of(package).into_iter().map(Some);
        [None].into_iter().chain(sides).map(|side| Self::new(workspace, package, side)).collect()
    }

    pub(super) fn program(&self) -> Result<&'a Target> {
        let manifest = text::path(&self.package.manifest);
        let target = self.side.map(|side| side.target).or(self.package.main_binary());
        match (target, self.package.targets_of(TargetKind::Binary).count()) {
            (Some(target), _) => Ok(target),
            (None, 0) => bail!("{manifest}: found 0 binaries; add src/main.rs"),
            (None, count) => bail!(
                "{manifest}: found {count} binaries; \
                 name the file of one, or choose one with `default-run`"
            ),
        }
    }

    pub(super) fn operand(&self) -> String {
        match self.side {
            Some(side) => text::quote(text::relative(&side.target.root).as_os_str()),
            // A name that is also a path may mean another problem.
            None if Path::new(&self.name).exists()
                && real(self.name.as_ref()) != real(self.path()) =>
            {
                text::quote(self.path().as_os_str())
            }
            None => self.name.clone(),
        }
    }

    /// A side target's own folder if there is one, else the package's.
    pub fn data_folder(&self) -> PathBuf {
        let shared = data_folder(self.workspace, &self.package.name);
        let own = self.side.map(|side| shared.join(side.name()));
        own.filter(|own| own.is_dir()).unwrap_or(shared)
    }

    fn path(&self) -> &Path {
        self.side.map_or(self.package.folder(), |side| side.path)
    }

    /// Two programs must never share a bundle.
    fn check_name_is_own(&self) -> Result {
        if self.side.is_none() {
            return Ok(());
        }
        for package in self.workspace.members().filter(|it| self.name.starts_with(&it.name)) {
            for other in Self::all_of(self.workspace, package) {
                if other.name == self.name && other.path() != self.path() {
                    let [own, others] = [self.path(), other.path()].map(text::path);
                    let name = &self.name;
                    bail!(
                        "{own} would share the bundle `{name}` with {others}; rename one of them"
                    );
                }
            }
        }
        Ok(())
    }
}

struct Members<'a> {
    workspace: &'a Workspace,
    /// Those that can be named, sorted by name.
    all: Vec<&'a Package>,
    /// Those that are taken without being named.
    usual: Vec<&'a Package>,
}

impl<'a> Members<'a> {
    fn new(workspace: &'a Workspace, eligible: Eligible) -> Self {
        let has_binary = |it: &Package| it.targets_of(TargetKind::Binary).next().is_some();
        let mut all = Vec::from_iter(workspace.members());
        all.retain(|member| is_problem(member) || has_binary(member));
        all.sort_unstable_by_key(|member| &member.name);
        let mut usual = all.clone();
        if eligible == Eligible::Problems || all.iter().any(|member| is_problem(member)) {
            usual.retain(|member| is_problem(member));
        }
        Self { workspace, all, usual }
    }

    fn named(&self, word: &Path) -> Result<Vec<Choice<'a>>> {
        if let Some(package) = self.all.iter().find(|member| Path::new(&member.name) == word) {
            let here = files::resolve(word).map_or(Vec::new(), |path| self.at(&path, &self.all));
            if here.iter().any(|choice| choice.package.name != package.name) {
                let (name, folder) = (&package.name, text::path(package.folder()));
                bail!("`{name}` is both a path here and the package in {folder}; write ./{name}, or that folder");
            }
            return Ok(self.main_programs(&[package]));
        }
        let path =
            files::resolve(word).or_else(|_| files::resolve(&self.workspace.root.join(word)));
        let found = path.map_or(Vec::new(), |path| self.at(&path, &self.all));
        if !found.is_empty() && !word.as_os_str().is_empty() {
            return Ok(found);
        }
        let word = text::path(word);
        let names = Vec::from_iter(self.usual.iter().map(|member| member.name.clone()));
        if names.is_empty() {
            bail!("there is no problem `{word}`; no member has {TABLE}");
        }
        let choices = nearest::choices(&word.replace(['/', '\\'], "-"), names);
        bail!("there is no problem `{word}`; {choices}")
    }

    /// At least one.
    fn around_current_folder(&self) -> Result<Vec<Choice<'a>>> {
        if self.usual.is_empty() {
            bail!("there is no problem here: no member has {TABLE}");
        }
        let found = self.at(&real(Path::new(".")), &self.usual);
        Ok(if found.is_empty() { self.main_programs(&self.usual) } else { found })
    }

    /// The problem whose folder or data folder `path` is, else those that it holds, else the one
    /// that holds it.
    fn at(&self, path: &Path, candidates: &[&'a Package]) -> Vec<Choice<'a>> {
        let mut folders: Vec<(PathBuf, &Package)> = Vec::new();
        for &package in candidates {
            folders.push((real(package.folder()), package));
            folders.push((real(&data_folder(self.workspace, &package.name)), package));
        }
        folders.retain(|(folder, _)| path.starts_with(folder) || folder.starts_with(path));
        let around = folders.iter().filter(|(folder, _)| path.starts_with(folder));
        let innermost = around.max_by_key(|(folder, _)| folder.as_os_str().len());

        let mut held = self.usual.clone();
        if path != real(&self.workspace.root.join(DATA_FOLDER)) {
            held.retain(|package| {
                folders
                    .iter()
                    .any(|(folder, it)| it.name == package.name && folder.starts_with(path))
            });
        }
        match innermost {
            Some((folder, package)) if folder == path || held.is_empty() => {
                vec![Choice::new(self.workspace, package, self.side_target_at(path, package))]
            }
            _ => self.main_programs(&held),
        }
    }

    fn side_target_at(&self, path: &Path, package: &'a Package) -> Option<SideTarget<'a>> {
        let data = data_folder(self.workspace, &package.name);
        SideTarget::all_of(package).into_iter().find(|side| {
            path.starts_with(real(side.path)) || path.starts_with(real(&data.join(side.name())))
        })
    }

    fn main_programs(&self, packages: &[&'a Package]) -> Vec<Choice<'a>> {
        packages.iter().map(|package| Choice::new(self.workspace, package, None)).collect()
    }
}

fn is_problem(package: &Package) -> bool {
    package.judge_table != cp_json::Json::Null
}

fn real(path: &Path) -> PathBuf {
    files::resolve(path).unwrap_or_else(|_| path.into())
}
