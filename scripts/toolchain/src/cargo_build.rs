//! Cargo's own builds, for what is run but never submitted.
//!
//! They have overflow checks and debug assertions. Profiles of their own see to that whatever the
//! user's profiles say, and leave the user's builds as they are.

use std::process::Command;

use cp_json::Json;

use crate::compiler::stack_flag;
use crate::diagnostics::Message;
use crate::{cargo, Built, Compiler, Package, Result, Target, TargetKind};

impl Compiler {
    /// A build whose panics can be traced to a line.
    pub fn build_debug(&self, package: &Package, target: &Target, stack: u64) -> Result<Built> {
        // Libraries are optimised a little, or just reading a million numbers takes seconds. The
        // target is not, or a backtrace may lose its line.
        let settings = ["inherits=\"dev\"", "debug=true", "opt-level=1"];
        let mut command = checked_build(package, target, "judge-debug", &settings);
        command.arg("-Copt-level=0").args(stack_flag(stack));
        self.executable(command, target)
    }

    pub fn build_optimised(&self, package: &Package, target: &Target, stack: u64) -> Result<Built> {
        let mut command = checked_build(package, target, "stress", &["inherits=\"release\""]);
        command.args(stack_flag(stack));
        self.executable(command, target)
    }

    fn executable(&self, command: Command, target: &Target) -> Result<Built> {
        let build = cargo::run(command)?;
        let mut errors = Vec::new();
        for event in build.stdout.lines().filter_map(|line| Json::parse(line).ok()) {
            match event["executable"].as_str() {
                Some(path) if event["target"]["name"].text() == target.name => {
                    return Ok(Ok(path.into()));
                }
                _ if event["message"]["level"].text() == "error" => {
                    errors.push(Message::new(&event["message"]));
                }
                _ => {}
            }
        }
        if errors.is_empty() {
            return Err(cargo::complaint(&build.stderr));
        }
        self.blame_source(errors).map(Err)
    }
}

/// Further arguments go to rustc, for the target alone.
fn checked_build(package: &Package, target: &Target, profile: &str, settings: &[&str]) -> Command {
    let mut command = cargo::command_on(package, "rustc");
    command.args(["--message-format=json", "--profile", profile]);
    for setting in [settings, &["overflow-checks=true", "debug-assertions=true"]].concat() {
        command.arg(format!("--config=profile.{profile}.{setting}"));
    }
    let kind = if target.kind == TargetKind::Example { "--example" } else { "--bin" };
    command.args([kind, &target.name, "--"]);
    command
}
