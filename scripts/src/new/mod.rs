//! Adds problems to the workspace: all of them or none, and one run at a time.

mod changes;
mod destination;
pub mod import;
mod keys;
mod manifest;
mod template;
mod toml;

use std::fs;

use cp_system::{bail, Context, Lock};
use cp_toolchain::Workspace;

use crate::error::{Error, Result};
use crate::problem::Site;
use changes::Changes;
use template::Files;

pub use destination::Destination;
pub use template::Flavour;

const MANIFEST: &str = "Cargo.toml";

/// The workspace, locked against other runs, and the problems that are to be added.
pub struct Editor {
    pub workspace: Workspace,
    root_manifest: String,
    /// Whether the local Rust has it. If not, one such member would keep Cargo from loading any.
    has_edition_2024: bool,
    planned: Vec<NewProblem>,
    _turn: Lock,
}

/// A problem's files, before they are written.
pub struct NewProblem {
    pub destination: Destination,
    pub manifest: String,
    /// By their paths in the problem's folder.
    pub sources: Files,
    /// By their names in the data folder.
    pub data: Vec<(String, String)>,
}

impl NewProblem {
    /// `value` is TOML.
    pub fn set_judge_key(&mut self, key: &str, value: &str) {
        let path = ["package", "metadata", "judge", key];
        self.manifest = toml::Document::new(&self.manifest).with(&path, value);
    }
}

impl Editor {
    pub fn open() -> Result<Self> {
        let _turn = Lock::on(&Workspace::find_root()?)?;
        let workspace = Workspace::load()?;
        workspace.check_resolved()?;
        let path = workspace.root.join(MANIFEST);
        let root_manifest = fs::read_to_string(&path).context("read", &path)?;
        let has_edition_2024 = Workspace::cargo_has_edition_2024()?;
        Ok(Self { workspace, root_manifest, has_edition_2024, planned: Vec::new(), _turn })
    }

    /// Where a problem of this name would go, if the name is good and free.
    pub fn destination(&self, name: &str) -> Result<Destination> {
        let planned: Vec<&Destination> =
            self.planned.iter().map(|problem| &problem.destination).collect();
        Destination::new(name, &self.workspace, &planned)
            .map_err(|obstacle| Error::Setup(format!("cannot add {name:?}: {obstacle}")))
    }

    /// The template, filled in for `destination`.
    pub fn fill_template(
        &self,
        destination: Destination,
        flavour: Flavour,
        site: Option<&Site>,
    ) -> Result<NewProblem> {
        let values = manifest::placeholders(
            &self.root_manifest,
            &self.workspace,
            site,
            self.has_edition_2024,
        )?;
        let mut problem = template::fill(&self.workspace.root, flavour, destination, &values)?;
        problem.manifest = manifest::moved_down(&problem.manifest, problem.destination.depth());
        Ok(problem)
    }

    pub fn plan(&mut self, problem: NewProblem) {
        self.planned.push(problem);
    }

    /// Writes what is planned, and undoes all of it unless Cargo takes it.
    pub fn commit(self) -> Result {
        if self.planned.is_empty() {
            return Ok(());
        }
        let mut changes = Changes::default();
        changes.remember(&self.workspace.root.join("Cargo.lock"))?;
        // In this order, the workspace loads at every moment.
        for NewProblem { destination, manifest, sources, data } in &self.planned {
            changes.create_folder(&destination.data)?;
            for (name, content) in data {
                changes.create(&destination.data.join(name), content)?;
            }
            changes.create(&destination.folder.join(MANIFEST), manifest)?;
            for (path, content) in &sources.0 {
                changes.create(&destination.folder.join(path), content)?;
            }
        }
        let members =
            self.planned.iter().map(|problem| problem.destination.pattern(&self.workspace));
        let root_manifest = manifest::with_members(&self.root_manifest, &Vec::from_iter(members));
        changes.replace(&self.workspace.root.join(MANIFEST), &root_manifest)?;

        let grown = Workspace::load()?;
        grown.check_resolved()?;
        for NewProblem { destination, .. } in &self.planned {
            if !grown.members().any(|member| member.name == destination.package) {
                let name = &destination.package;
                bail!(
                    "Cargo found no new package `{name}`; the template must say name = \"@name@\""
                );
            }
        }
        changes.keep();
        Ok(())
    }
}
