//! A problem: one program of a member, with its settings, its tests and its bundle's name.

pub mod cases;
mod choice_error;
mod selection;
mod settings;
mod table;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use cp_system::text;
use cp_toolchain::{Kind, Package, Target, Workspace};

use crate::error::Error;

pub use choice_error::ChoiceError;
pub use selection::{Eligible, Selection};
pub use settings::{HelperKey, Settings};
pub use table::{is_plain_file_name, SettingsError, LARGEST_NUMBER};

pub const DATA_FOLDER: &str = "judge-data";

pub struct Problem<'a> {
    /// The package's name, and for a side target `-` and that target's.
    pub name: String,
    pub package: &'a Package,
    side: Option<SideTarget<'a>>,
}

/// A program in `src/bin` or `examples` that is not the package's main binary.
#[derive(Clone, Copy)]
struct SideTarget<'a> {
    target: &'a Target,
    /// `src/bin/b.rs`, or the folder of `src/bin/b/main.rs`.
    path: &'a Path,
}

impl<'a> SideTarget<'a> {
    fn all_of(package: &'a Package) -> Vec<Self> {
        let mut all = Vec::new();
        for target in &package.targets {
            let home = match target.kind {
                Kind::Binary if package.main_binary() != Some(target) => "src/bin",
                Kind::Example => "examples",
                _ => continue,
            };
            let home = package.folder().join(home);
            let path = target.root.ancestors().find(|path| path.parent() == Some(&home));
            let is_alone_in =
                |path: &Path| path == target.root || path.join("main.rs") == target.root;
            match path {
                Some(path) if is_alone_in(path) => all.push(Self { target, path }),
                Some(_) => all.push(Self { target, path: &target.root }),
                None => {}
            }
        }
        all
    }

    fn name(self) -> String {
        self.path.file_stem().unwrap_or_default().to_string_lossy().into()
    }
}

impl<'a> Problem<'a> {
    fn new(package: &'a Package, side: Option<SideTarget<'a>>) -> Self {
        let name = match side {
            Some(side) => format!("{}-{}", package.name, side.name()),
            None => package.name.clone(),
        };
        Self { name, package, side }
    }

    pub fn program(&self) -> Result<&'a Target, ChoiceError> {
        let target = self.side.map(|side| side.target).or(self.package.main_binary());
        target.ok_or_else(|| ChoiceError::NoMainBinary {
            manifest: self.package.manifest.clone(),
            binaries: self.package.targets_of(Kind::Binary).count(),
        })
    }

    /// What names it on the command line.
    pub fn operand(&self) -> &OsStr {
        match self.side {
            Some(side) => text::relative(&side.target.root).as_os_str(),
            None => self.name.as_ref(),
        }
    }

    /// A side target's own folder if there is one, else the package's.
    pub fn data_folder(&self, workspace: &Workspace) -> PathBuf {
        let shared = data_folder(workspace, &self.package.name);
        match self.side.map(|side| shared.join(side.name())) {
            Some(own) if own.is_dir() => own,
            _ => shared,
        }
    }

    pub fn compile_error(&self, errors: String) -> Error {
        Error::Compile { problem: self.name.clone(), package: self.package.name.clone(), errors }
    }
}

pub fn data_folder(workspace: &Workspace, package: &str) -> PathBuf {
    workspace.root.join(DATA_FOLDER).join(package)
}

/// Whether a member has a `[package.metadata.judge]` table.
pub fn is_problem(package: &Package) -> bool {
    package.judge_table != cp_json::Json::Null
}
