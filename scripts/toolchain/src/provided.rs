//! Cargo's release build of the crates that the online judge has, for a bundle to link.

use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use cp_json::Json;

use crate::{cargo, Package, Result, Unit};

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
    /// Each one's place among the units, its crate's name, its file, and when that was written.
    libraries: Vec<(usize, String, PathBuf, Option<SystemTime>)>,
    /// Where rustc finds what those depend on.
    folders: Vec<PathBuf>,
}

impl Provided {
    /// Builds the provided ones among `units`, with the features that `package` gives them.
    pub fn build(package: &Package, units: &[Unit]) -> Result<Self> {
        let mut provided = Self::default();
        let wanted: Vec<&Unit> = units.iter().filter(|unit| unit.is_provided).collect();
        if wanted.is_empty() {
            return Ok(provided);
        }
        // The solution's package is only named for the features that it asks for.
        let mut command = cargo::command_on(package, "build");
        command.args(["--lib", "--keep-going", "--message-format=json-render-diagnostics"]);
        command.arg("--profile=provided");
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
            if folder.ends_with("deps") && !self.folders.iter().any(|known| known == folder) {
                self.folders.push(folder.into());
            }
        }
        // A crate that a build script also uses is built twice, once without optimising.
        let is_for_tools = event["profile"]["opt_level"].text() == "0";
        let root = Path::new(event["target"]["src_path"].text());
        let index = units.iter().position(|unit| {
            unit.is_provided && unit.root == root && is_for_tools == unit.is_proc_macro
        });
        if let (Some(index), Some(file)) = (index, files.first()) {
            let file = PathBuf::from(file.text());
            let written = fs::metadata(&file).and_then(|file| file.modified()).ok();
            // Cargo reports in the order in which its jobs end.
            let place = self.libraries.partition_point(|library| library.0 < index);
            self.libraries.insert(place, (index, units[index].name.clone(), file, written));
        }
    }

    /// The built file of the unit at `index`, if that is provided.
    pub(crate) fn file(&self, index: usize) -> Option<&Path> {
        self.libraries.iter().find(|library| library.0 == index).map(|library| &*library.2)
    }

    /// For rustc, so that code can name each by the name of its crate.
    pub(crate) fn arguments(&self) -> Vec<OsString> {
        let mut arguments = Vec::new();
        for folder in &self.folders {
            arguments.extend(["-L".into(), folder.into()]);
        }
        for (_, name, file, _) in &self.libraries {
            arguments.push(extern_argument(name, file));
        }
        arguments
    }
}

pub(crate) fn extern_argument(name: &str, file: &Path) -> OsString {
    let mut argument = OsString::from(format!("--extern={name}="));
    argument.push(file);
    argument
}
