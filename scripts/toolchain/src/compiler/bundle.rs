//! Compiles one file alone, as an online judge would.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;

use cp_system::process::{self, Limits};
use cp_system::{files, Context, Result};

use super::diagnostics::{self, Message};
use super::{run_leniently, with_path, Built, Compiler, Prebuilt};
use crate::Unit;

/// What the compiler and panics call a bundle.
pub const SOURCE_NAME: &str = "bundle.rs";

/// What a bundle's text alone does not tell the compiler.
#[derive(Hash)]
pub struct Flags {
    pub(super) edition: u16,
    site_conditions: &'static [&'static str],
    pub(super) provided: Prebuilt,
}

impl Flags {
    /// Builds the crates among `units` that the online judge has.
    pub fn new(compiler: &Compiler, units: &[Unit]) -> Result<Self> {
        let provided = Vec::from_iter((0..units.len()).filter(|&index| units[index].is_provided));
        let provided = Prebuilt::build(compiler, units, &provided)?;
        Ok(Self { edition: units[0].edition, site_conditions: units[0].site_conditions, provided })
    }

    pub(super) fn arguments(&self) -> Vec<OsString> {
        let mut arguments = vec![OsString::from("-Cdebug-assertions=no")];
        arguments.push(format!("--edition={}", self.edition).into());
        arguments.extend(self.site_conditions.iter().map(|name| format!("--cfg={name}").into()));
        arguments.extend(self.provided.arguments());
        arguments
    }
}

impl Compiler {
    /// Builds a bundle's text into a program, which the cache knows by `name`.
    pub fn compile_bundle(
        &self,
        name: &str,
        source: &str,
        flags: &Flags,
        limits: &Limits,
    ) -> Result<Built> {
        // `option_env!` can still read the few variables that the compiler gets.
        let mut readable = self.environment.clone();
        readable.retain(|(variable, _)| source.contains(&format!("\"{variable}\"")));
        let key = self.key(&(source, flags, limits.of_linking(), readable));
        let program = self.program_path(name);
        if self.cache.fetch(name, &|_| key, Some(&program)).is_none() {
            let mut arguments = flags.arguments();
            arguments.push("-O".into());
            let link_flags = self.link_flags(limits)?;
            arguments.extend_from_slice(&link_flags);
            if let Err(errors) = self.link_alone(name, source, &arguments)? {
                return self.blame_source(errors, &link_flags).map(Err);
            }
            self.cache.store(name, key, "", Some(&program));
        }
        Ok(Ok(program))
    }

    /// The unoptimised LLVM IR of a bundle, under the judge's conditions.
    pub fn llvm_ir(&self, name: &str, source: &str, flags: &Flags) -> Result<Built<String>> {
        let output = self.scratch.join(format!("{name}.ll"));
        let mut command = self.command();
        command.args(flags.arguments()).args(self.write_alone(name, source)?);
        command.args(["--emit=llvm-ir", "-Ccodegen-units=1", "-Cno-prepopulate-passes"]);
        command.arg("-o").arg(&output);
        match self.errors_of(&run_leniently(command)?)? {
            Some(errors) => Ok(Err(errors)),
            None => fs::read_to_string(&output).context("read", &output).map(Ok),
        }
    }

    /// The errors in a bundle, which is not built. `None` if the `target` is not installed.
    pub fn check(
        &self,
        name: &str,
        source: &str,
        flags: &Flags,
        target: Option<&str>,
    ) -> Option<Vec<Message>> {
        let (name, inputs) = (format!("{name}.{}", target.unwrap_or("host")), (source, flags));
        if self.recall(&name, &inputs).is_some() {
            return Some(Vec::new());
        }
        if let Some(target) = target {
            let mut command = self.isolated(&self.program);
            command.args(["--print=target-libdir", "--target", target]);
            let folder = self.recall(target, &()).or_else(|| {
                let folder = process::capture(command).ok()?.stdout;
                self.remember(target, &(), &folder);
                Some(folder)
            });
            folder.filter(|folder| std::path::Path::new(folder.trim_end()).is_dir())?;
        }
        let mut command = self.command();
        command.args(flags.arguments()).args(self.write_alone(&name, source).ok()?);
        command.args(target.map(|target| format!("--target={target}")));
        command.arg("--emit=metadata").arg(with_path("--out-dir=", &self.scratch));
        let errors = self.errors_of(&run_leniently(command).ok()?).ok()?.unwrap_or_default();
        if errors.is_empty() {
            self.remember(&name, &inputs, "");
        }
        errors.iter().all(Message::has_place).then_some(errors)
    }

    /// Compiles a library of the tools' own into the scratch folder, and returns the file's name.
    pub(super) fn object(&self, name: &str, source: &str) -> Result<String> {
        let file_name = format!("{name}.o");
        let (object, key) = (self.scratch.join(&file_name), self.key(&source));
        if !object.exists() && self.cache.fetch(name, &|_| key, Some(&object)).is_none() {
            let mut command = self.command();
            command.args([
                "--edition=2021",
                "--crate-type=lib",
                "--emit=obj",
                "-O",
                "-Cpanic=abort",
            ]);
            command.args(self.write_alone(name, source)?).arg("-o").arg(&object);
            if let Some(errors) = self.errors_of(&run_leniently(command)?)? {
                return Err(self.broken(diagnostics::errors(&errors)));
            }
            self.cache.store(name, key, "", Some(&object));
        }
        Ok(file_name)
    }

    pub(super) fn link_alone(&self, name: &str, source: &str, flags: &[OsString]) -> Result<Built> {
        let program = self.program_path(name);
        let mut command = self.command();
        command.args(flags).args(self.write_alone(name, source)?).arg("-o").arg(&program);
        Ok(self.errors_of(&process::capture(command)?)?.map_or(Ok(program), Err))
    }

    fn program_path(&self, name: &str) -> PathBuf {
        self.scratch.join(format!("{name}.program{EXE_SUFFIX}"))
    }

    /// Writes `source` into a folder of its own, and returns the arguments that name it.
    pub(super) fn write_alone(&self, folder_name: &str, source: &str) -> Result<[OsString; 2]> {
        let folder = self.scratch.join(format!("{folder_name}.source"));
        let path = folder.join(SOURCE_NAME);
        files::create_folder(&folder)?;
        fs::write(&path, source).context("write", &path)?;
        let mut remap = with_path("--remap-path-prefix=", &folder);
        remap.push("=");
        Ok([remap, path.into()])
    }
}
