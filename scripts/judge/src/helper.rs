//! Runs generators and references, and sets up any program that helps to judge.

use std::path::Path;
use std::process::{Command, Stdio};

use cp_system::process::{Limits, Outcome};

use crate::{HelperFailure, Judge, Program, Result, Role, RunFiles};

/// A helper's output, or how it failed.
pub type Produced = Result<RunFiles, HelperFailure>;

impl Judge {
    pub fn run_generator(&self, generator: &Program) -> Result<Produced> {
        let mut files = RunFiles::new(&self.scratch)?;
        let mut command = helper_command(generator, &files);
        command.stdin(Stdio::null());
        let outcome = files.run(command, &self.helper_limits())?;
        Ok(self.produced(Role::Generator, files, outcome))
    }

    /// A reference may use the problem's named files, as the solution does, or the standard streams.
    pub fn run_reference(&self, reference: &Program, input: &Path) -> Result<Produced> {
        let mut files = RunFiles::new(&self.scratch)?;
        let mut command = helper_command(reference, &files);
        command.stdin(files.stdin(input)?);
        if let Some(name) = &self.rules.input_file {
            files.copy_in(Some(input), name)?;
        }
        let outcome = files.run(command, &self.helper_limits())?;
        let named = self.rules.output_file.as_ref().map(|name| files.folder().join(name));
        if let Some(path) = named.filter(|path| path.is_file()) {
            files.set_output(path);
        }
        Ok(self.produced(Role::Reference, files, outcome))
    }

    fn produced(&self, role: Role, files: RunFiles, outcome: Outcome) -> Produced {
        match files.fault(outcome, &self.helper_limits()) {
            None => Ok(files),
            Some(fault) => Err(HelperFailure { role, fault, stderr: files.last_words() }),
        }
    }

    pub(crate) fn helper_limits(&self) -> Limits {
        Role::limits(&self.rules.limits)
    }
}

/// A helper has the user's environment, which an interpreter may need.
pub(crate) fn helper_command(program: &Program, files: &RunFiles) -> Command {
    let mut command = program.command(files.folder());
    // A backtrace would push the reason out of the last words.
    command.env_remove("RUST_BACKTRACE");
    command
}
