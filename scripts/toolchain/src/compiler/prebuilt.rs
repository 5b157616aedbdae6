//! The libraries that Cargo builds: those that the online judge has, and those with a build step.
//!
//! Cargo goes by the times of files. So a build with any of the user's own crates gets a folder of
//! its own for each content of theirs.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use cp_json::Json;
use cp_system::files;

use super::resolution::PACKAGE;
use super::{cache, with_path, Compiler};
use crate::{cargo, Result, Unit};

/// Whatever the user's profiles say, plain `rustc` must be able to link the result.
const PROFILE: [&str; 5] = [
    "inherits=\"release\"",
    "opt-level=3",
    "build-override.opt-level=0",
    "lto=false",
    "panic=\"unwind\"",
];

#[derive(Default, Hash)]
pub struct Prebuilt {
    pub libraries: Vec<Library>,
    /// Where rustc finds what those depend on.
    folders: Vec<PathBuf>,
}

#[derive(Hash)]
pub struct Library {
    /// Its index among the units.
    pub index: usize,
    name: String,
    /// Its code, and its metadata if that is in a file of its own.
    pub files: Vec<PathBuf>,
    pub stamp: Option<(u64, SystemTime)>,
}

impl Prebuilt {
    /// Builds the units at `wanted`, with the features that the program gives them.
    pub fn build(compiler: &Compiler, units: &[Unit], wanted: &[usize]) -> Result<Self> {
        // The site's crates and the user's are resolved apart, and so built apart.
        let (mut built, mut rest) = (Self::default(), wanted.to_vec());
        while let Some(manifest) = rest.first().map(|&index| &units[index].cargo_manifest) {
            let together: Vec<usize>;
            (together, rest) = rest.iter().partition(|&&it| units[it].cargo_manifest == *manifest);
            built.add(&build_together(compiler, units, &together)?, units, &together);
        }
        Ok(built)
    }

    /// Takes Cargo's `report` of a build.
    fn add(&mut self, report: &str, units: &[Unit], wanted: &[usize]) {
        for event in report.lines().filter_map(|line| Json::parse(line).ok()) {
            self.record(&event, units, wanted);
        }
    }

    fn record(&mut self, event: &Json, units: &[Unit], wanted: &[usize]) {
        let files = event["filenames"].items();
        for folder in files.iter().filter_map(|file| Path::new(file.text()).parent()) {
            if let Err(position) =
                self.folders.binary_search_by(|known| known.as_path().cmp(folder))
            {
                self.folders.insert(position, folder.into());
            }
        }
        // A crate that a build script also uses is built twice, once without optimising.
        let is_for_tools = event["profile"]["opt_level"].text() == "0";
        let root = Path::new(event["target"]["src_path"].text());
        let is_it = |unit: &Unit| unit.root == root && (unit.is_proc_macro || !is_for_tools);
        let is_new = |index| self.libraries.iter().all(|library| library.index != index);
        let index = wanted.iter().copied().find(|&index| is_it(&units[index]) && is_new(index));
        let mut files = Vec::from_iter(files.iter().map(|file| PathBuf::from(file.text())));
        if let (Some(index), Some(code)) = (index, files.first().cloned()) {
            files.retain(|file| *file == code || file.extension() == Some("rmeta".as_ref()));
            let (name, stamp) = (units[index].name.clone(), cache::stamp(&code));
            // Cargo reports in the order in which its jobs end.
            let position = self.libraries.partition_point(|library| library.index < index);
            self.libraries.insert(position, Library { index, name, files, stamp });
        }
    }

    /// The arguments that let code call the unit at `index` by `name`.
    pub(super) fn externs(&self, index: usize, name: &str) -> Vec<OsString> {
        let files = self.libraries.iter().filter(|it| it.index == index).flat_map(|it| &it.files);
        files.map(|file| with_path(&format!("--extern={name}="), file)).collect()
    }

    pub(super) fn search_paths(&self) -> impl Iterator<Item = OsString> + '_ {
        self.folders.iter().map(|folder| with_path("-Ldependency=", folder))
    }

    /// The arguments that let code call each library by the name of its crate.
    pub(super) fn arguments(&self) -> Vec<OsString> {
        let externs = self.libraries.iter().flat_map(|it| self.externs(it.index, &it.name));
        self.search_paths().chain(externs).collect()
    }
}

/// Returns Cargo's report. One about crates that never change is kept as long as their files are.
fn build_together(compiler: &Compiler, units: &[Unit], wanted: &[usize]) -> Result<String> {
    let mut own_files = Vec::new();
    wanted.iter().for_each(|&index| add_own_files(units, index, &mut own_files));
    let first = &units[wanted[0]];
    let build = compiler.key(&(first.conditions(), &own_files));
    let folder = match own_files.is_empty() {
        true => compiler.work_folder.join("cargo").join(format!("{build:x}")),
        false => compiler.cache.folder(&format!("cargo-{build:x}")),
    };
    let found_in = |report: &str| {
        let mut found = Prebuilt::default();
        found.add(report, units, wanted);
        found
    };
    let roots = Vec::from_iter(wanted.iter().map(|&index| &units[index].root));
    let name = format!("prebuilt-{:x}", compiler.key(&(build, &first.cargo_manifest, roots)));
    let lock = files::checksum(&first.cargo_manifest.with_file_name("Cargo.lock"));
    let stamps =
        |report: &str| Vec::from_iter(found_in(report).libraries.iter().map(|it| it.stamp));
    let key_of = |report: &str| compiler.key(&(lock, stamps(report)));
    if let Some(report) = compiler.cache.fetch(&name, &key_of, None) {
        return Ok(report);
    }

    let mut command = command(compiler, first, &folder);
    for unit in wanted.iter().map(|&index| &units[index]) {
        command.arg(format!("--package={}@{}", unit.package, unit.version));
    }
    let cargo = cargo::run(command)?;
    if found_in(&cargo.stdout).libraries.len() < wanted.len() {
        return Err(cargo::complaint(&cargo.stderr));
    } else if own_files.is_empty() {
        compiler.cache.store(&name, key_of(&cargo.stdout), &cargo.stdout, None);
    }
    Ok(cargo.stdout)
}

/// No flag, wrapper or target in the user's shell or settings reaches this build.
fn command(compiler: &Compiler, unit: &Unit, folder: &Path) -> Command {
    let (mut command, is_local) = (compiler.isolated(&compiler.cargo), unit.is_local_build);
    // An older rustc cannot link a procedural macro if this path has a comma, as ours may.
    command.env_remove("TMPDIR");
    command.env("RUSTC", &compiler.program).env("RUSTC_WRAPPER", "");
    command.env("CARGO_ENCODED_RUSTFLAGS", unit.conditions().join("\x1F"));
    command.env("CARGO_TARGET_DIR", folder).env("CARGO_BUILD_BUILD_DIR", folder);
    command.args(["build", "--lib", "--offline", "--keep-going", "--ignore-rust-version"]);
    command.args(["--color=never", "--message-format=json-render-diagnostics"]);
    command.args(["--profile=prebuilt", "--target", compiler.host()]);
    let checks = ["debug-assertions", "overflow-checks"].map(|key| format!("{key}={is_local}"));
    for setting in PROFILE.into_iter().chain(checks.iter().map(String::as_str)) {
        command.arg(format!("--config=profile.prebuilt.{setting}"));
    }
    // The generated package is only named for the features that it asks for.
    command.arg(with_path("--manifest-path=", &unit.cargo_manifest));
    command.arg(format!("--package={PACKAGE}"));
    command
}

/// Adds each file of the user's that the unit at `index` may be built from, with its checksum.
fn add_own_files(units: &[Unit], index: usize, found: &mut Vec<(PathBuf, Option<u64>)>) {
    let unit = &units[index];
    if unit.is_editable && !found.iter().any(|(path, _)| *path == unit.manifest) {
        add_files_in(files::folder_of(&unit.manifest), found);
        unit.dependencies.iter().for_each(|&(_, used)| add_own_files(units, used, found));
    }
}

fn add_files_in(folder: &Path, found: &mut Vec<(PathBuf, Option<u64>)>) {
    for path in files::entries(folder) {
        let name = path.file_name().unwrap_or_default();
        if name == "target" || name.as_encoded_bytes().starts_with(b".") {
            continue;
        } else if path.is_file() {
            found.push((path.clone(), files::checksum(&path)));
        } else if !path.is_symlink() {
            add_files_in(&path, found);
        }
    }
}
