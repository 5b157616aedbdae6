//! Cargo's release build of the crates that the online judge has, for a bundle to link.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cp_json::Json;

use crate::{cargo, Compiler, Package, Result, Unit};

/// A profile of its own leaves the user's builds alone, and plain `rustc` can link its output.
const PROFILE: [&str; 5] = [
    "inherits=\"release\"",
    "opt-level=3",
    "build-override.opt-level=0",
    "lto=false",
    "panic=\"unwind\"",
];

#[derive(Default, Hash)]
pub struct Provided {
    libraries: Vec<Library>,
    /// Where rustc finds what those depend on.
    folders: Vec<PathBuf>,
}

#[derive(Hash)]
struct Library {
    /// Its place among the units.
    index: usize,
    name: String,
    /// Its code, and its metadata if that is in a file of its own.
    files: Vec<PathBuf>,
    written: Option<SystemTime>,
}

impl Provided {
    /// Builds the provided ones among `units`, with the features that `package` gives them.
    pub fn build(compiler: &Compiler, package: &Package, units: &[Unit]) -> Result<Self> {
        let mut provided = Self::default();
        let wanted: Vec<&Unit> = units.iter().filter(|unit| unit.is_provided).collect();
        if wanted.is_empty() {
            return Ok(provided);
        }
        // The solution's package is only named for the features that it asks for.
        let mut command = cargo::command_on(package, "build");
        compiler.lend_to_cargo(&mut command);
        command.args(["--lib", "--keep-going", "--message-format=json-render-diagnostics"]);
        command.args(["--profile=provided", "--ignore-rust-version"]);
        command.args(PROFILE.map(|setting| format!("--config=profile.provided.{setting}")));
        for unit in &wanted {
            command.arg(format!("--package={}@{}", unit.package, unit.version));
        }
        let build = cargo::run(command)?;
        for event in build.stdout.lines().filter_map(|line| Json::parse(line).ok()) {
            provided.note(&event, units);
        }
        if provided.libraries.len() < wanted.len() {
            return Err(cargo::complaint(&build.stderr));
        }
        Ok(provided)
    }

    fn note(&mut self, event: &Json, units: &[Unit]) {
        let files = event["filenames"].items();
        for folder in files.iter().filter_map(|file| Path::new(file.text()).parent()) {
            if let Err(place) = self.folders.binary_search_by(|known| known.as_path().cmp(folder)) {
                self.folders.insert(place, folder.into());
            }
        }
        // A crate that a build script also uses is built twice, once without optimising.
        let is_for_tools = event["profile"]["opt_level"].text() == "0";
        let root = Path::new(event["target"]["src_path"].text());
        let index = units.iter().position(|unit| {
            unit.is_provided && unit.root == root && is_for_tools == unit.is_proc_macro
        });
        let mut files = Vec::from_iter(files.iter().map(|file| PathBuf::from(file.text())));
        if let (Some(index), Some(code)) = (index, files.first().cloned()) {
            files.retain(|file| *file == code || file.extension() == Some("rmeta".as_ref()));
            let written = fs::metadata(code).and_then(|file| file.modified()).ok();
            // Cargo reports in the order in which its jobs end.
            let place = self.libraries.partition_point(|library| library.index < index);
            self.libraries
                .insert(place, Library { index, name: units[index].name.clone(), files, written });
        }
    }

    /// For rustc, so that code can call the unit at `index` by `name`. None unless it is provided.
    pub(crate) fn externs(&self, index: usize, name: &str) -> Vec<OsString> {
        let files = self.libraries.iter().filter(|it| it.index == index).flat_map(|it| &it.files);
        files.map(|file| extern_argument(name, file)).collect()
    }

    /// For rustc, so that code can name each by the name of its crate.
    pub(crate) fn arguments(&self) -> Vec<OsString> {
        let mut arguments = Vec::new();
        for folder in &self.folders {
            let mut search = OsString::from("-Ldependency=");
            search.push(folder);
            arguments.push(search);
        }
        for library in &self.libraries {
            arguments.extend(self.externs(library.index, &library.name));
        }
        arguments
    }
}

pub(crate) fn extern_argument(name: &str, file: &Path) -> OsString {
    let mut argument = OsString::from(format!("--extern={name}="));
    argument.push(file);
    argument
}
