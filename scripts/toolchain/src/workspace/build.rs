//! Cargo's own builds, for what is run but never submitted.

use std::path::PathBuf;
use std::process::Command;

use super::{cargo_failure, Package};
use crate::compiler;
use crate::json::Json;
use cp_system::error::{Error, Result};
use cp_system::process;
use cp_system::text;

impl Package<'_> {
    /// The solution with overflow checks and debug assertions, whatever the user's profile says.
    pub fn build_debug(self, stack: u64) -> Result<PathBuf> {
        let name = self.binary()?["name"].text();
        let mut command = self.checked_build("rustc", "judge-debug", "dev");
        // Libraries are optimised a little, or just reading a million numbers takes seconds. The
        // solution is not, or a backtrace may lose its line.
        command.args(
            ["debug=true", "opt-level=1"]
                .map(|setting| format!("--config=profile.judge-debug.{setting}")),
        );
        command.args(["--bin", name, "--", "-Copt-level=0"]);
        command.args(compiler::stack_flags(stack));
        executable(command, name)
    }

    /// The example `PROBLEM-role`, optimised and with the same checks.
    pub fn build_example(self, role: &str) -> Result<PathBuf> {
        let name = format!("{}-{role}", self.name());
        if !self.targets("example").any(|example| example["name"].text() == name) {
            return Err(Error::Setup(format!(
                "{}: there is no {role}; add an [[example]] \
                 with name = \"{name}\" and path = \"stress/{role}.rs\"",
                text::path(self.manifest())
            )));
        }
        let mut command = self.checked_build("build", "stress", "release");
        command.args(["--example", &name]);
        executable(command, &name).map_err(|error| match error {
            Error::Compile(errors) => {
                Error::Setup(format!("the {role} does not compile:\n{errors}"))
            }
            other => other,
        })
    }

    /// A profile of its own leaves the user's builds as they are.
    fn checked_build(self, subcommand: &str, profile: &str, base: &str) -> Command {
        let mut command = self.cargo(subcommand);
        command.args(["--quiet", "--message-format=json", "--profile", profile]);
        for setting in
            [&format!("inherits=\"{base}\""), "overflow-checks=true", "debug-assertions=true"]
        {
            command.arg(format!("--config=profile.{profile}.{setting}"));
        }
        command
    }
}

fn executable(command: Command, target: &str) -> Result<PathBuf> {
    let build = process::capture(command)?;
    let events: Vec<Json> = build.stdout.lines().filter_map(Json::parse).collect();
    let mut artifacts = events.iter().filter(|event| event["target"]["name"].text() == target);
    if let Some(path) = artifacts.find_map(|event| event["executable"].as_str()) {
        return Ok(path.into());
    }
    let errors = events
        .iter()
        .map(|event| &event["message"])
        .filter(|message| message["level"].text() == "error");
    match errors.map(|error| error["rendered"].text()).collect::<String>() {
        none if none.is_empty() => Err(Error::Setup(cargo_failure(&build.stderr))),
        errors => Err(Error::Compile(errors)),
    }
}
