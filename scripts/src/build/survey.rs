//! What the bundler can tell of a program before anything is compiled.

use std::path::{Path, PathBuf};

use cp_bundler::{Pruning, Recipe};
use cp_judge::Executable;

use super::Job;
use crate::error::Result;

#[derive(Default)]
pub struct Survey {
    /// The places among the units of the libraries that some code names.
    pub libraries: Vec<usize>,
    pub own_files: Vec<PathBuf>,
    /// Behind one, an overflow may look like a wrong answer.
    pub has_panic_hook: bool,
    /// Nothing but the writer of `cp_io::run` can reach standard output.
    is_sole_writer: bool,
}

impl Survey {
    pub fn of(job: &Job) -> Result<Self> {
        job.with_bundle(|bundle| {
            Ok(Self {
                libraries: bundle.libraries(),
                own_files: bundle.own_files(),
                has_panic_hook: bundle.print(&Recipe::new(Pruning::Bold)).text.contains("set_hook"),
                is_sole_writer: bundle.is_sole_writer(),
            })
        })
    }

    /// For a build that is no bundle, and so has to be told when `cp-io` may buffer.
    pub fn executable(&self, path: &Path) -> Executable {
        let mut executable = Executable::new(path);
        if self.is_sole_writer {
            executable.variables.push("CP_IO_SOLE_WRITER");
        }
        executable
    }
}
