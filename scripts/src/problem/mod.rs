//! A problem: one program of a member, with its settings and its tests.

mod choice;
mod data;
mod nearest;
mod settings;
mod side;
mod sites;
mod store;
mod table;

use std::path::PathBuf;

use cp_system::{Scratch, Snapshot};
use cp_toolchain::{Package, Target, Workspace};

use crate::console;
use crate::error::Result;

pub use choice::{choose, Choice, Eligible};
pub use data::{data_folder, Tests, DATA_FOLDER};
pub use settings::Settings;
pub use sites::Site;
pub use store::{holds, numbered, store_test};
pub use table::{is_plain_file_name, LARGEST_NUMBER};

pub struct Problem<'a> {
    /// That of its bundle.
    pub name: String,
    /// What names it on the command line, quoted for the shell.
    pub operand: String,
    pub workspace: &'a Workspace,
    pub package: &'a Package,
    pub program: &'a Target,
    pub data_folder: PathBuf,
    pub settings: Settings,
    /// The files that the solution is made from, as they were read.
    pub sources: &'a Snapshot,
    /// For all the files that last only as long as this run.
    pub scratch: Scratch,
}

impl<'a> Problem<'a> {
    pub fn open(choice: &'a Choice) -> Result<Self> {
        let Choice { workspace, package, sources, .. } = choice;
        let settings = Settings::of(package)?;
        if let Some(warning) = settings.warning(package) {
            console::warn(&warning);
        }
        let running = workspace.work_folder().join("running");
        Scratch::remove_abandoned(&running);
        Ok(Self {
            name: choice.name.clone(),
            operand: choice.operand(),
            workspace,
            package,
            program: choice.program()?,
            data_folder: choice.data_folder(),
            settings,
            sources,
            scratch: Scratch::new(&running)?,
        })
    }

    /// That of the online judge.
    pub fn edition(&self) -> u16 {
        self.settings.edition.unwrap_or(self.settings.site.edition_for(self.program.edition))
    }
}
