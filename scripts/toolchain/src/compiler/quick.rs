//! The quick build: each crate on its own, as Cargo would build it, with overflow checks.
//!
//! rustc is called directly, so no profile, lint table or `RUSTFLAGS` has a say. A crate is built
//! again when the bytes of one of its files change, whatever the file's time says.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use cp_system::{process, Context, Result, Snapshot};

use super::diagnostics::{self, Message};
use super::{run_leniently, stack_flag, Compiler, Flags};
use crate::provided::extern_argument;
use crate::Unit;

pub struct QuickBuild<'a> {
    pub compiler: &'a Compiler,
    /// What the cache knows the program by.
    pub name: &'a str,
    pub units: &'a [Unit],
    /// The places among `units` of the libraries that some code names.
    pub libraries: &'a [usize],
    pub flags: &'a Flags,
    pub stack: u64,
    /// Nothing is cached once one of these has changed.
    pub sources: &'a Snapshot,
}

pub struct Compiled {
    /// The program or the library, with a hash of all that it was made from. `None` on an error.
    pub file: Option<(PathBuf, u64)>,
    pub messages: Vec<Message>,
}

impl QuickBuild<'_> {
    /// `None` if a library does not compile.
    pub fn run(&self) -> Result<Option<Compiled>> {
        self.with_dependencies(0, &mut vec![None; self.units.len()])
    }

    fn with_dependencies(
        &self,
        index: usize,
        built: &mut [Option<(PathBuf, u64)>],
    ) -> Result<Option<Compiled>> {
        let mut command = self.command(index);
        let mut dependency_keys = Vec::new();
        for &(ref name, dependency) in &self.units[index].dependencies {
            if self.units[dependency].is_provided {
                command.args(self.flags.provided.externs(dependency, name));
                dependency_keys.push((name.as_str(), self.compiler.key(&self.flags.provided)));
            } else if self.libraries.contains(&dependency) {
                if built[dependency].is_none() {
                    built[dependency] =
                        self.with_dependencies(dependency, built)?.and_then(|it| it.file);
                }
                let Some((file, key)) = &built[dependency] else { return Ok(None) };
                command.arg(extern_argument(name, file));
                dependency_keys.push((name.as_str(), *key));
            }
        }
        self.compile(index, command, &dependency_keys).map(Some)
    }

    fn command(&self, index: usize) -> Command {
        let mut command = self.compiler.crate_command(&self.units[index], self.flags);
        command.arg(format!("--edition={}", self.units[index].edition));
        command.args([
            "-Coverflow-checks=on",
            "-Cdebuginfo=line-tables-only",
            "-Cembed-bitcode=no",
        ]);
        if index == 0 {
            let mut incremental = OsString::from("-Cincremental=");
            incremental.push(self.compiler.cache.folder(&format!("{}.incremental", self.name)));
            command.arg("-Copt-level=1").arg(incremental).args(stack_flag(self.stack));
            // That builds about a fifth sooner, and runs about a tenth slower.
            command.arg("-Clto=off");
            // Else rustc waits for `dsymutil`.
            command.args(cfg!(target_os = "macos").then_some("-Csplit-debuginfo=unpacked"));
        } else {
            command.args(["--crate-type=lib", "-Copt-level=3"]);
            // That takes a third less work than the default.
            command.arg("-Ccodegen-units=1");
            command.arg(format!("-Cmetadata={:x}", self.variant(index)));
        }
        command
    }

    /// Tells the builds of one library apart, which problems may want side by side.
    fn variant(&self, index: usize) -> u64 {
        let Unit { root, features, .. } = &self.units[index];
        self.compiler.key(&(root, features))
    }

    fn compile(
        &self,
        index: usize,
        mut command: Command,
        dependency_keys: &[(&str, u64)],
    ) -> Result<Compiled> {
        let compiler = self.compiler;
        let (unit, variant) = (&self.units[index], self.variant(index));
        let stem = format!("{}-{variant:x}", unit.name);
        let (name, file_name, stack) = match index {
            0 => (format!("{}.quick", self.name), format!("{stem}{EXE_SUFFIX}"), self.stack),
            _ => (format!("{}.{variant:x}", unit.package), format!("lib{stem}.rlib"), 0),
        };
        let (log_name, output) = (format!("{name}.log"), compiler.scratch.join(file_name));
        let settings = (variant, unit.edition, &unit.environment, stack);
        let key_of = |log: &str| compiler.key(&(settings, dependency_keys, sources_in(log)));

        if let Some(log) = compiler.recall(&log_name, &settings) {
            let key = key_of(&log);
            if compiler.cache.fetch(&name, key, &output) {
                return Ok(Compiled { file: Some((output, key)), messages: messages_in(&log) });
            }
        }
        command.args(["--emit=link,dep-info", &format!("-Cextra-filename=-{variant:x}")]);
        command.arg("--out-dir").arg(&compiler.scratch);
        let rustc = if index == 0 { process::capture(command)? } else { run_leniently(command)? };
        if !rustc.succeeded() {
            return Ok(Compiled { file: None, messages: diagnostics::parse(&rustc.stderr) });
        }
        let list = compiler.scratch.join(format!("{stem}.d"));
        let log = fs::read_to_string(&list).context("read", &list)? + &rustc.stderr;
        let key = key_of(&log);
        if self.sources.changed().is_none() {
            compiler.cache.store(&name, key, &output);
            compiler.remember(&log_name, &settings, &log);
        }
        Ok(Compiled { file: Some((output, key)), messages: messages_in(&log) })
    }
}

/// A log is rustc's list of the files that it read, for `make`, and then its messages.
fn sources_in(log: &str) -> Vec<Option<Vec<u8>>> {
    let paths = log.lines().filter_map(|line| line.strip_suffix(':'));
    paths.map(|path| fs::read(path.replace("\\ ", " ")).ok()).collect()
}

fn messages_in(log: &str) -> Vec<Message> {
    let mut messages = diagnostics::parse(log);
    messages.retain(|message| !message.is_error());
    messages
}
