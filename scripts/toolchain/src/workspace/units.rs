//! The crates that one solution is built from, each with the features of that one build.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::PathBuf;

use super::{cargo_failure, edition_of, Package, Workspace};
use crate::json::Json;
use cp_system::error::{Error, Result};
use cp_system::process;

/// One crate, as Cargo would hand it to rustc.
pub struct Unit {
    pub name: String,
    pub package: String,
    pub version: String,
    pub license: Option<String>,
    pub manifest: PathBuf,
    pub root: PathBuf,
    pub edition: u16,
    pub features: BTreeSet<String>,
    /// What `env!` would find.
    pub environment: BTreeMap<String, String>,
    /// The name of each dependency in this crate, and its place among the units.
    pub dependencies: Vec<(String, usize)>,
    pub is_proc_macro: bool,
    pub has_build_script: bool,
    pub has_platform_dependencies: bool,
}

/// For each package of a build, by name and version.
type Features = HashMap<(String, String), BTreeSet<String>>;

impl Workspace {
    /// The solution's binary first, then its libraries.
    pub fn units(&self, solution: Package) -> Result<Vec<Unit>> {
        self.check_resolved()?;
        let mut packages = self.closure(solution, None);
        let has_choices = |package: &Package| {
            package.0["features"] != Json::Object(Vec::new()) || package.has_platform_dependencies()
        };
        let features =
            packages.iter().any(has_choices).then(|| features_of_build(solution)).transpose()?;
        packages = self.closure(solution, features.as_ref());

        // The solution's own library, if it has one, is a unit like any other.
        let libraries: Vec<(Package, &Json)> =
            packages.iter().filter_map(|&package| Some((package, package.library()?))).collect();
        let place = |id: &Json| {
            libraries.iter().position(|(package, _)| package.0["id"] == *id).map(|index| index + 1)
        };
        let mut units = Vec::new();
        for &(package, target) in [(solution, solution.binary()?)].iter().chain(&libraries) {
            let mut unit = Unit::new(package, target);
            unit.features = features
                .as_ref()
                .and_then(|all| all.get(&package.key()))
                .cloned()
                .unwrap_or_default();
            let edges = self
                .edges(package)
                .filter_map(|edge| Some((edge["name"].text().into(), place(&edge["pkg"])?)));
            unit.dependencies = edges.collect();
            units.push(unit);
        }
        if let Some(index) = place(&solution.0["id"]) {
            let name = units[index].name.clone();
            units[0].dependencies.push((name, index));
        }
        Ok(units)
    }

    /// Normal dependencies only: no test or build script goes into a bundle.
    fn edges<'a>(&'a self, package: Package) -> impl Iterator<Item = &'a Json> {
        let node = self.metadata["resolve"]["nodes"]
            .items()
            .iter()
            .find(|node| node["id"] == package.0["id"]);
        let is_normal =
            |edge: &&Json| edge["dep_kinds"].items().iter().any(|kind| kind["kind"] == Json::Null);
        node.into_iter().flat_map(|node| node["deps"].items()).filter(is_normal)
    }

    fn closure<'a>(&'a self, solution: Package<'a>, build: Option<&Features>) -> Vec<Package<'a>> {
        let mut packages = vec![solution];
        let mut next = 0;
        while let Some(&package) = packages.get(next) {
            for edge in self.edges(package) {
                let is_target = |other: &Package| other.0["id"] == edge["pkg"];
                let is_built =
                    |other: &Package| build.map_or(true, |build| build.contains_key(&other.key()));
                if !packages.iter().any(is_target) {
                    packages.extend(self.packages().find(is_target).filter(is_built));
                }
            }
            next += 1;
        }
        packages
    }
}

/// `cargo metadata` merges features across the workspace; `cargo tree` has those of one build.
fn features_of_build(solution: Package) -> Result<Features> {
    let mut command = solution.cargo("tree");
    command.args(["--edges=normal", "--prefix=none", "--format={f}|{p}"]);
    let tree = process::capture(command)?;
    if !tree.succeeded {
        return Err(Error::Setup(cargo_failure(&tree.stderr)));
    }
    let mut build = Features::new();
    // Below a procedural macro, a package may come again with the features of the build tools.
    for (features, package) in tree.stdout.lines().filter_map(|line| line.split_once('|')) {
        let mut words = package.split(' ');
        let (name, version) =
            (words.next().unwrap_or(""), words.next().unwrap_or("").trim_start_matches('v'));
        let features = features.split(',').filter(|feature| !feature.is_empty()).map(String::from);
        build.entry((name.into(), version.into())).or_insert(features.collect());
    }
    Ok(build)
}

impl<'a> Package<'a> {
    fn key(self) -> (String, String) {
        (self.name().into(), self.0["version"].text().into())
    }

    fn library(self) -> Option<&'a Json> {
        ["lib", "rlib", "dylib", "proc-macro"]
            .into_iter()
            .find_map(|kind| self.targets(kind).next())
    }

    fn has_platform_dependencies(self) -> bool {
        let mut dependencies = self.0["dependencies"].items().iter();
        dependencies.any(|each| {
            each["kind"] == Json::Null
                && each["target"].as_str().is_some_and(|target| target != "cfg(any())")
        })
    }
}

impl Unit {
    fn new(package: Package, target: &Json) -> Self {
        let is_kind = |kind: &str| target["kind"].items().iter().any(|each| each.text() == kind);
        let name = target["name"].text().replace('-', "_");
        let version = package.0["version"].text();

        let mut environment = BTreeMap::new();
        let mut set = |key: &str, value: &str| {
            environment.insert(format!("CARGO_{}", key.to_uppercase()), value.into())
        };
        for key in [
            "name",
            "version",
            "description",
            "homepage",
            "repository",
            "license",
            "license_file",
            "rust_version",
            "readme",
        ] {
            set(&format!("pkg_{key}"), package.0[key].text());
        }
        let release = version.split('+').next().unwrap_or(version);
        let (numbers, pre) = release.split_once('-').unwrap_or((release, ""));
        for (part, value) in
            ["major", "minor", "patch", "pre"].into_iter().zip(numbers.split('.').chain([pre]))
        {
            set(&format!("pkg_version_{part}"), value);
        }
        set(
            "pkg_authors",
            &package.0["authors"].items().iter().map(Json::text).collect::<Vec<_>>().join(":"),
        );
        set("manifest_dir", &package.folder().to_string_lossy());
        set("crate_name", &name);
        if is_kind("bin") {
            set("bin_name", target["name"].text());
        }

        Self {
            name,
            package: package.name().into(),
            version: version.into(),
            license: package.0["license"].as_str().map(String::from),
            manifest: package.manifest().into(),
            root: target["src_path"].text().into(),
            edition: edition_of(target),
            features: BTreeSet::new(),
            environment,
            dependencies: Vec::new(),
            is_proc_macro: is_kind("proc-macro"),
            has_build_script: package.targets("custom-build").next().is_some(),
            has_platform_dependencies: package.has_platform_dependencies(),
        }
    }
}
