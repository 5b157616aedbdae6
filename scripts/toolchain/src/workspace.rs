//! The workspace around the current folder, as `cargo metadata` tells it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cp_json::Json;
use cp_system::{bail, Error, Result};

use crate::compiler::{minor_version, FIRST_WITH_2024};
use crate::package::Dependency;
use crate::{cargo, Package};

pub struct Workspace {
    pub root: PathBuf,
    pub target_folder: PathBuf,
    /// The members, and all that they depend on.
    pub packages: Vec<Package>,
    /// Cargo's complaint about the dependencies, which matters only once they are needed.
    unresolved: Option<Error>,
}

impl Workspace {
    pub fn load() -> Result<Self> {
        match metadata(&[]) {
            Ok(metadata) => Ok(Self::new(&metadata, None)),
            Err(error) => Ok(Self::new(&metadata(&["--no-deps"])?, Some(error))),
        }
    }

    /// The root folder, without reading any member.
    pub fn find_root() -> Result<PathBuf> {
        let mut command = cargo::command("locate-project");
        command.args(["--workspace", "--message-format=plain"]);
        let manifest = cargo::ask(command)?;
        Ok(Path::new(manifest.trim_end()).parent().unwrap_or(Path::new("")).into())
    }

    pub fn cargo_has_edition_2024() -> Result<bool> {
        Ok(minor_version(&cargo::ask(cargo::command("version"))?) >= FIRST_WITH_2024)
    }

    fn new(metadata: &Json, unresolved: Option<Error>) -> Self {
        let mut packages = Vec::new();
        let mut places = BTreeMap::new();
        for package in metadata["packages"].items() {
            places.insert(package["id"].text(), packages.len());
            packages.push(Package::new(package));
        }
        for member in metadata["workspace_members"].items() {
            packages[places[member.text()]].is_member = true;
        }
        for node in metadata["resolve"]["nodes"].items() {
            let edges = node["deps"].items().iter();
            packages[places[node["id"].text()]].dependencies =
                edges.filter_map(|edge| dependency(edge, &places)).collect();
        }
        Self {
            root: metadata["workspace_root"].text().into(),
            target_folder: metadata["target_directory"].text().into(),
            packages,
            unresolved,
        }
    }

    /// Where the tools keep their own files.
    pub fn work_folder(&self) -> PathBuf {
        self.target_folder.join("cp-scripts")
    }

    pub fn check_resolved(&self) -> Result {
        match &self.unresolved {
            None => Ok(()),
            Some(complaint) => bail!("{complaint}"),
        }
    }

    pub fn members(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.is_member)
    }

    pub fn package(&self, name: &str) -> Option<&Package> {
        self.packages.iter().find(|package| package.name == name)
    }
}

fn metadata(flags: &[&str]) -> Result<Json> {
    let mut command = cargo::command("metadata");
    command.arg("--format-version=1").args(flags);
    Json::parse(&cargo::ask(command)?).map_err(|error| cargo::complaint(&error))
}

/// `None` for what only a build script uses.
fn dependency(edge: &Json, places: &BTreeMap<&str, usize>) -> Option<Dependency> {
    let has_kind = |wanted: Option<&str>| {
        edge["dep_kinds"].items().iter().any(|each| each["kind"].as_str() == wanted)
    };
    let is_normal = has_kind(None);
    if !is_normal && !has_kind(Some("dev")) {
        return None;
    }
    let package = *places.get(edge["pkg"].text())?;
    Some(Dependency { name: edge["name"].text().into(), package, is_dev_only: !is_normal })
}
