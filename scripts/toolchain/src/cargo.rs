//! Calls Cargo.

use std::process::Command;

use cp_system::{process, Error, Result};

use crate::Package;

pub fn command(subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command.args([subcommand, "--color=never", "--quiet"]);
    command
}

/// A command on this package alone.
pub fn command_on(package: &Package, subcommand: &str) -> Command {
    let mut command = command(subcommand);
    command.arg("--manifest-path").arg(&package.manifest);
    command.args(["--package", &format!("{}@{}", package.name, package.version)]);
    command
}

/// What `command` prints, if it succeeds.
pub fn ask(command: Command) -> Result<String> {
    let answer = process::capture(command)?;
    if !answer.succeeded() {
        return Err(complaint(&answer.stderr));
    }
    Ok(answer.stdout)
}

pub fn complaint(stderr: &str) -> Error {
    Error(format!("cargo says: {}", stderr.trim().trim_start_matches("error: ")))
}
