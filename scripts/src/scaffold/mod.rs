//! Adds problems to the workspace: all of them or none, and one run at a time.

mod changes;
mod error;
mod manifest;
mod place;
mod template;
mod toml;

use std::fs;

use cp_system::{Context, Lock};
use cp_toolchain::Workspace;

use crate::error::Result;
use changes::Changes;
use template::Files;

pub use error::ScaffoldError;
pub use place::Place;
pub use template::Flavour;
pub use toml::quoted;

const MANIFEST: &str = "Cargo.toml";

/// The workspace, locked against other runs, and the problems that are to be added.
pub struct Editor {
    pub workspace: Workspace,
    root_manifest: String,
    planned: Vec<Draft>,
    _turn: Lock,
}

/// A problem's files, before they are written.
pub struct Draft {
    pub place: Place,
    pub manifest: String,
    /// By their paths in the problem's folder.
    pub sources: Files,
    /// By their names in the data folder.
    pub data: Vec<(String, String)>,
}

impl Draft {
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
        Ok(Self { workspace, root_manifest, planned: Vec::new(), _turn })
    }

    /// Where a problem of this name would go, if the name is good and free.
    pub fn place(&self, name: &str) -> Result<Place, ScaffoldError> {
        let planned: Vec<&Place> = self.planned.iter().map(|draft| &draft.place).collect();
        Place::new(name, &self.workspace, &planned)
            .map_err(|obstacle| ScaffoldError::BadName { name: name.into(), obstacle })
    }

    /// The template, filled in for `place`.
    pub fn draft(&self, place: Place, flavour: Flavour) -> Result<Draft> {
        let values = manifest::placeholders(&self.root_manifest, &self.workspace)?;
        let mut draft = template::fill(&self.workspace.root, flavour, place, &values)?;
        draft.manifest = manifest::moved_down(&draft.manifest, draft.place.depth());
        Ok(draft)
    }

    pub fn plan(&mut self, draft: Draft) {
        self.planned.push(draft);
    }

    /// Writes what is planned, and undoes all of it unless Cargo takes it.
    pub fn commit(self) -> Result {
        if self.planned.is_empty() {
            return Ok(());
        }
        let mut changes = Changes::default();
        changes.remember(&self.workspace.root.join("Cargo.lock"))?;
        // In this order, the workspace loads at every moment.
        for Draft { place, manifest, sources, data } in &self.planned {
            changes.create_folder(&place.data)?;
            for (name, content) in data {
                changes.create(&place.data.join(name), content)?;
            }
            for (path, content) in &sources.0 {
                changes.create(&place.folder.join(path), content)?;
            }
            changes.create(&place.folder.join(MANIFEST), manifest)?;
        }
        let members: Vec<&str> = self.planned.iter().map(|draft| &*draft.place.member).collect();
        let root_manifest = manifest::with_members(&self.root_manifest, &members);
        changes.replace(&self.workspace.root.join(MANIFEST), &root_manifest)?;

        let grown = Workspace::load()?;
        grown.check_resolved()?;
        for Draft { place, .. } in &self.planned {
            if !grown.members().any(|member| member.name == place.package) {
                return Err(ScaffoldError::NoMember(place.package.clone()).into());
            }
        }
        changes.keep();
        Ok(())
    }
}
