//! A package and its targets, from `cargo metadata`.

use std::path::{Path, PathBuf};

use cp_json::Json;

pub struct Package {
    pub name: String,
    pub version: String,
    pub manifest: PathBuf,
    pub edition: u16,
    pub rust_version: Option<String>,
    /// Such as `git+URL#COMMIT`. `None` for a package in a local folder.
    pub source: Option<String>,
    pub is_member: bool,
    pub targets: Vec<Target>,
    /// `[package.metadata.judge]`, or `Null`.
    pub judge_table: Json,
    default_run: Option<String>,
    /// The fields that Cargo passes on as `CARGO_PKG_` variables.
    pub(crate) fields: Vec<(&'static str, String)>,
    pub(crate) dependencies: Vec<Dependency>,
    /// Each feature, with what it turns on.
    pub(crate) features: Vec<(String, Vec<String>)>,
    /// The key in the manifest of each optional dependency, and its package.
    pub(crate) optional_dependencies: Vec<(String, String)>,
    /// The name in code of each dependency that only some platforms have.
    pub(crate) platform_dependencies: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub name: String,
    pub kind: TargetKind,
    pub root: PathBuf,
    pub edition: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TargetKind {
    Binary,
    /// A program that may also use the dev-dependencies.
    Example,
    Library,
    ProcMacro,
    BuildScript,
    Other,
}

pub(crate) struct Dependency {
    /// As the dependent's code names it.
    pub name: String,
    /// Its place among the workspace's packages.
    pub package: usize,
    pub is_dev_only: bool,
}

const PASSED_FIELDS: [&str; 9] = [
    "name",
    "version",
    "description",
    "homepage",
    "repository",
    "license",
    "license_file",
    "rust_version",
    "readme",
];

impl Package {
    /// With no dependencies yet, and as no member.
    pub(crate) fn new(json: &Json) -> Self {
        let optional = |key: &str| json[key].as_str().map(String::from);
        let mut fields = Vec::from(PASSED_FIELDS.map(|key| (key, json[key].text().into())));
        let authors: Vec<&str> = json["authors"].items().iter().map(Json::text).collect();
        fields.push(("authors", authors.join(":")));
        let is_for_some_platforms = |dependency: &&Json| {
            dependency["kind"] == Json::Null
                && dependency["target"].as_str().is_some_and(|target| target != "cfg(any())")
        };
        let platform_dependencies =
            json["dependencies"].items().iter().filter(is_for_some_platforms);
        let name_in_code =
            |each: &Json| each["rename"].as_str().unwrap_or(each["name"].text()).replace('-', "_");
        let mut features = Vec::new();
        for (name, turned_on) in json["features"].members() {
            let turned_on = turned_on.items().iter().map(|each| each.text().into());
            features.push((name.clone(), turned_on.collect()));
        }
        let mut optional_dependencies = Vec::new();
        for dependency in json["dependencies"].items() {
            if dependency["optional"] == Json::Bool(true) {
                let package = dependency["name"].text();
                let key = dependency["rename"].as_str().unwrap_or(package);
                optional_dependencies.push((key.into(), package.into()));
            }
        }
        Self {
            name: json["name"].text().into(),
            version: json["version"].text().into(),
            manifest: json["manifest_path"].text().into(),
            edition: edition_of(json),
            rust_version: optional("rust_version"),
            source: optional("source"),
            is_member: false,
            targets: json["targets"].items().iter().map(Target::new).collect(),
            judge_table: json["metadata"]["judge"].clone(),
            default_run: optional("default_run"),
            fields,
            dependencies: Vec::new(),
            features,
            optional_dependencies,
            platform_dependencies: platform_dependencies.map(name_in_code).collect(),
        }
    }

    pub fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(Path::new(""))
    }

    pub fn targets_of(&self, kind: TargetKind) -> impl Iterator<Item = &Target> {
        self.targets.iter().filter(move |target| target.kind == kind)
    }

    /// The one that `default-run` or the package's name picks, else the only one.
    pub fn main_binary(&self) -> Option<&Target> {
        let binaries: Vec<&Target> = self.targets_of(TargetKind::Binary).collect();
        let wanted = self.default_run.as_ref().unwrap_or(&self.name);
        match binaries[..] {
            [only] => Some(only),
            _ => binaries.into_iter().find(|binary| binary.name == *wanted),
        }
    }

    pub(crate) fn library(&self) -> Option<&Target> {
        self.targets
            .iter()
            .find(|target| matches!(target.kind, TargetKind::Library | TargetKind::ProcMacro))
    }
}

impl Target {
    fn new(json: &Json) -> Self {
        let kind_of = |kind: &Json| match kind.text() {
            "bin" => Some(TargetKind::Binary),
            "example" => Some(TargetKind::Example),
            "lib" | "rlib" | "dylib" => Some(TargetKind::Library),
            "proc-macro" => Some(TargetKind::ProcMacro),
            "custom-build" => Some(TargetKind::BuildScript),
            _ => None,
        };
        Self {
            name: json["name"].text().into(),
            kind: json["kind"].items().iter().find_map(kind_of).unwrap_or(TargetKind::Other),
            root: json["src_path"].text().into(),
            edition: edition_of(json),
        }
    }
}

fn edition_of(package_or_target: &Json) -> u16 {
    package_or_target["edition"].text().parse().unwrap_or(u16::MAX)
}
