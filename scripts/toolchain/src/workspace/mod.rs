//! The workspace around the current folder, as `cargo metadata` tells it.

mod build;
mod settings;
mod units;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;

use crate::json::Json;
use cp_system::error::{Error, Result};
use cp_system::files;
use cp_system::process;
use cp_system::text;

pub use settings::{Comparison, Settings};
pub use units::Unit;

pub struct Workspace {
    metadata: Json,
    /// Why dependencies could not be resolved, which matters only once they are needed.
    unresolved: Option<String>,
}

#[derive(Clone, Copy)]
pub struct Package<'a>(&'a Json);

fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--color=never"]);
    command
}

fn cargo_failure(stderr: &str) -> String {
    format!("cargo says: {}", stderr.trim().trim_start_matches("error: "))
}

impl Workspace {
    pub fn load() -> Result<Self> {
        let ask = |flags: &[&str]| -> Result<Result<Json, String>> {
            let mut command = cargo("metadata");
            command.args(["--quiet", "--format-version=1"]).args(flags);
            let answer = process::capture(command)?;
            Ok(Json::parse(&answer.stdout)
                .filter(|_| answer.succeeded)
                .ok_or_else(|| cargo_failure(&answer.stderr)))
        };
        match ask(&[])? {
            Ok(metadata) => Ok(Self { metadata, unresolved: None }),
            Err(cause) => Ok(Self {
                metadata: ask(&["--no-deps"])?.map_err(Error::Setup)?,
                unresolved: Some(cause),
            }),
        }
    }

    pub fn check_resolved(&self) -> Result {
        self.unresolved.clone().map_or(Ok(()), |cause| Err(Error::Setup(cause)))
    }

    pub fn root(&self) -> &Path {
        Path::new(self.metadata["workspace_root"].text())
    }

    pub fn target_folder(&self) -> &Path {
        Path::new(self.metadata["target_directory"].text())
    }

    pub fn data_folder(&self, problem: &str) -> PathBuf {
        self.root().join("judge-data").join(problem)
    }

    /// The members and all that they depend on.
    pub fn packages(&self) -> impl Iterator<Item = Package<'_>> {
        self.metadata["packages"].items().iter().map(Package)
    }

    /// The manifests, and the main file of each target.
    pub fn own_files(&self) -> impl Iterator<Item = PathBuf> + '_ {
        let of_packages = self.packages().flat_map(|package| {
            let targets = package.0["targets"].items().iter();
            targets
                .map(|target| target["src_path"].text().into())
                .chain([package.manifest().into()])
        });
        of_packages.chain([self.root().join("Cargo.toml")])
    }

    /// By name.
    pub fn members(&self) -> Vec<Package<'_>> {
        let ids = self.metadata["workspace_members"].items();
        let mut members: Vec<_> =
            self.packages().filter(|package| ids.contains(&package.0["id"])).collect();
        members.sort_by_key(|package| package.name());
        members
    }

    /// The named problems; with no name, the one that the current folder is in, else all.
    /// `any_binary` admits members that have no `[package.metadata.judge]` table.
    pub fn select(
        &self,
        names: &[impl AsRef<OsStr>],
        any_binary: bool,
    ) -> Result<Vec<Package<'_>>> {
        let mut members = self.members();
        members.retain(|member| member.is_problem() || member.targets("bin").next().is_some());
        let problems: Vec<Package> =
            members.iter().copied().filter(|member| member.is_problem()).collect();
        let usual = if any_binary && problems.is_empty() { &members } else { &problems };
        let choices =
            match usual.iter().map(|package| package.name()).collect::<Vec<_>>().join(", ") {
                none if none.is_empty() => "no member has a [package.metadata.judge] table".into(),
                all => format!("choose from {all}"),
            };
        let real_folder = |package: &Package| files::resolve(package.folder()).unwrap_or_default();

        let mut chosen: Vec<Package> = Vec::new();
        for name in names.iter().map(Path::new) {
            let by_name = members.iter().find(|member| Path::new(member.name()) == name);
            let by_folder = || {
                members.iter().find(|member| {
                    files::resolve(name).is_ok_and(|path| path == real_folder(member))
                })
            };
            let shown = text::path(name);
            match by_name.or_else(by_folder) {
                None => {
                    return Err(Error::Setup(format!("there is no problem `{shown}`; {choices}")))
                }
                Some(member) if !any_binary && !member.is_problem() => {
                    return Err(Error::Setup(format!(
                        "`{shown}` is no problem until it has a [package.metadata.judge] table"
                    )));
                }
                Some(member) if chosen.iter().any(|other| other.name() == member.name()) => {}
                Some(member) => chosen.push(*member),
            }
        }
        if !chosen.is_empty() {
            return Ok(chosen);
        }
        let here = files::resolve(Path::new(".")).unwrap_or_default();
        let around = usual.iter().filter(|package| here.starts_with(real_folder(package)));
        match around.max_by_key(|package| package.folder().as_os_str().len()) {
            Some(package) => Ok(vec![*package]),
            None if usual.is_empty() => {
                Err(Error::Setup(format!("there is no problem here: {choices}")))
            }
            None => Ok(usual.clone()),
        }
    }
}

impl<'a> Package<'a> {
    pub fn name(self) -> &'a str {
        self.0["name"].text()
    }

    pub fn manifest(self) -> &'a Path {
        Path::new(self.0["manifest_path"].text())
    }

    pub fn folder(self) -> &'a Path {
        self.manifest().parent().unwrap_or(Path::new(""))
    }

    pub fn rust_version(self) -> Option<&'a str> {
        self.0["rust_version"].as_str()
    }

    pub fn edition(self) -> u16 {
        edition_of(self.0)
    }

    /// Such as `git+URL#COMMIT`. `None` for a package in a local folder.
    pub fn source(self) -> Option<&'a str> {
        self.0["source"].as_str()
    }

    pub fn settings(self) -> Result<Settings> {
        Settings::parse(&self.0["metadata"]["judge"], self.folder()).map_err(|cause| {
            Error::Setup(format!(
                "{}: [package.metadata.judge]: {cause}",
                text::path(self.manifest())
            ))
        })
    }

    /// A Cargo command on this package alone.
    fn cargo(self, subcommand: &str) -> Command {
        let mut command = cargo(subcommand);
        command.arg("--manifest-path").arg(self.manifest());
        command.args(["--package", &format!("{}@{}", self.name(), self.0["version"].text())]);
        command
    }

    fn is_problem(self) -> bool {
        self.0["metadata"]["judge"] != Json::Null
    }

    fn targets(self, kind: &'a str) -> impl Iterator<Item = &'a Json> {
        let targets = self.0["targets"].items().iter();
        targets.filter(move |target| target["kind"].items().iter().any(|each| each.text() == kind))
    }

    fn binary(self) -> Result<&'a Json> {
        let binaries: Vec<&Json> = self.targets("bin").collect();
        let wanted = self.0["default_run"].as_str().unwrap_or(self.name());
        let named = binaries.iter().find(|binary| binary["name"].text() == wanted);
        named.or(binaries.first().filter(|_| binaries.len() == 1)).copied().ok_or_else(|| {
            let advice = if binaries.is_empty() {
                "add src/main.rs"
            } else {
                "choose one with `default-run`"
            };
            Error::Setup(format!(
                "{}: found {} binaries; {advice}",
                text::path(self.manifest()),
                binaries.len()
            ))
        })
    }
}

fn edition_of(package_or_target: &Json) -> u16 {
    package_or_target["edition"].text().parse().unwrap_or(u16::MAX)
}
