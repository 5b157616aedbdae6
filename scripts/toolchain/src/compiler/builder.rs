//! Builds every program but the bundle: each crate on its own, as Cargo would.
//!
//! rustc is called directly, so no profile, lint table or `RUSTFLAGS` has a say. A crate is built
//! again when the bytes of one of its files change, whatever the file's time says, and when a
//! library that it links has been built again.

use std::env::consts::EXE_SUFFIX;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use cp_system::process::{self, Limits};
use cp_system::{files, Context, Result};

use super::diagnostics::{self, Message};
use super::{cache, run_leniently, with_path, Built, Compiler, Prebuilt};
use crate::Unit;

/// What a program is built for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Profile {
    /// The judge's program with overflow checks, compiled as soon as may be.
    Quick,
    /// The local program, with all checks and nothing for a debugger to miss.
    Debug,
    /// A generator or a reference, whose slips must not become tests.
    Stress,
    /// A checker or an interactor, built as the online judge would build it.
    Checker,
}

impl Profile {
    fn program_flags(self) -> &'static [&'static str] {
        match self {
            // Without LTO it builds about a fifth sooner, and runs about a tenth slower.
            Self::Quick => {
                &["-Copt-level=1", "-Clto=off", "-Cdebug-assertions=no", "-Coverflow-checks"]
            }
            Self::Debug => &["-Copt-level=0", "-Cdebug-assertions"],
            Self::Stress => &["-Copt-level=3", "-Cdebug-assertions"],
            Self::Checker => &["-Copt-level=3"],
        }
    }

    /// `Quick` and `Stress` have the same, so that they share their libraries.
    fn library_flags(self) -> &'static [&'static str] {
        match self {
            Self::Quick | Self::Stress => &["-Copt-level=3", "-Coverflow-checks"],
            // Unoptimised, just reading a million numbers takes seconds.
            Self::Debug => &["-Copt-level=1", "-Cdebug-assertions"],
            Self::Checker => &["-Copt-level=3"],
        }
    }
}

pub struct Builder<'a> {
    pub compiler: &'a Compiler,
    /// What the cache knows the program by.
    pub name: &'a str,
    pub units: &'a [Unit],
    /// The program's dependencies that its code names. No other is built.
    pub named: &'a [(String, usize)],
    pub profile: Profile,
    pub limits: &'a Limits,
}

pub struct Program {
    pub path: PathBuf,
    pub warnings: Vec<Message>,
    /// It changes whenever a library that the program links does.
    pub libraries: u64,
}

/// A crate that is built.
#[derive(Clone)]
struct Artifact {
    files: Vec<PathBuf>,
    /// The time of the build, rustc's list of the files that it read, and then its messages.
    log: String,
}

impl Builder<'_> {
    pub fn run(&self) -> Result<Built<Program>> {
        let (for_rustc, for_cargo) = self.plan();
        let prebuilt = Prebuilt::build(self.compiler, self.units, &for_cargo)?;

        let mut artifacts = vec![None; self.units.len()];
        for library in &prebuilt.libraries {
            let log = format!("{:?}", library.stamp);
            artifacts[library.index] = Some(Artifact { files: library.files.clone(), log });
        }
        files::create_folder(&self.folder())?;
        for index in for_rustc {
            match self.compile(index, &prebuilt, &artifacts)? {
                Ok(artifact) => artifacts[index] = Some(artifact),
                Err(errors) => return Ok(Err(errors)),
            }
        }
        let Artifact { mut files, log } = artifacts[0].take().expect("the program is built last");
        let mut warnings = diagnostics::parse(&log);
        warnings.retain(|message| !message.is_error());
        let libraries = self.key_of_libraries(0, &artifacts);
        Ok(Ok(Program { path: files.remove(0), warnings, libraries }))
    }

    /// The crates that rustc builds, each after its dependencies, and those of Cargo's that they
    /// link.
    fn plan(&self) -> (Vec<usize>, Vec<usize>) {
        let mut all = Vec::new();
        self.add_in_order(0, &mut all);
        // One crate must not be built in two ways, so Cargo also gets all that its own depend on.
        let mut left_to_cargo = Vec::new();
        for &index in all.iter().filter(|&&index| index > 0 && self.units[index].needs_cargo()) {
            self.add_in_order(index, &mut left_to_cargo);
        }
        all.retain(|index| !left_to_cargo.contains(index));
        let is_linked = |library: &usize| {
            all.iter().any(|&user| self.dependencies(user).iter().any(|used| used.1 == *library))
        };
        left_to_cargo.retain(is_linked);
        (all, left_to_cargo)
    }

    fn add_in_order(&self, index: usize, list: &mut Vec<usize>) {
        if !list.contains(&index) {
            self.dependencies(index).iter().for_each(|used| self.add_in_order(used.1, list));
            list.push(index);
        }
    }

    fn dependencies(&self, index: usize) -> &[(String, usize)] {
        match index {
            0 => self.named,
            _ => &self.units[index].dependencies,
        }
    }

    fn folder(&self) -> PathBuf {
        self.compiler.scratch.join(format!("{}.{:?}", self.name, self.profile))
    }

    /// rustc links only the very build of a library that its users were compiled against.
    fn key_of_libraries(&self, index: usize, artifacts: &[Option<Artifact>]) -> u64 {
        let log = |used: usize| artifacts[used].as_ref().map(|it| it.log.lines().next());
        let logs = self.dependencies(index).iter().map(|(name, used)| (name, log(*used)));
        cache::hash(&Vec::from_iter(logs))
    }

    fn compile(
        &self,
        index: usize,
        prebuilt: &Prebuilt,
        artifacts: &[Option<Artifact>],
    ) -> Result<Built<Artifact>> {
        let (compiler, unit, folder) = (self.compiler, &self.units[index], self.folder());
        let flags = self.flags(index);
        // Problems may want several builds of one library side by side.
        let variant = format!("{:x}", compiler.key(&(&unit.root, &flags)));
        let stem = format!("{}-{variant}", unit.name);
        let file = folder.join(match index {
            0 => format!("{stem}{EXE_SUFFIX}"),
            _ => format!("lib{stem}.rlib"),
        });
        let linking = (index == 0).then(|| self.limits.of_linking());
        let settings = (linking, &unit.environment, self.key_of_libraries(index, artifacts));
        let key_of = |log: &str| compiler.key(&(settings, self.inputs_in(log)));
        if let Some(log) = compiler.cache.fetch(&stem, &key_of, Some(&file)) {
            return Ok(Ok(Artifact { files: vec![file], log }));
        }

        let mut command = compiler.command();
        command.arg(&unit.root).args(flags).envs(&unit.environment);
        command.args([format!("-Cmetadata={variant}"), format!("-Cextra-filename=-{variant}")]);
        command.args([with_path("--out-dir=", &folder), with_path("-Ldependency=", &folder)]);
        command.args(prebuilt.search_paths());
        let link_flags = if index == 0 { compiler.link_flags(self.limits)? } else { Vec::new() };
        command.args(&link_flags);
        for (name, used) in self.dependencies(index) {
            let files = artifacts[*used].iter().flat_map(|artifact| &artifact.files);
            command.args(files.map(|file| with_path(&format!("--extern={name}="), file)));
        }
        let start = SystemTime::now();
        let messages = match self.run_rustc(index, command, &stem)? {
            Ok(messages) => messages,
            Err(errors) => return compiler.blame_source(errors, &link_flags).map(Err),
        };
        let list = folder.join(format!("{stem}.d"));
        let list = fs::read_to_string(&list).context("read", &list)?;
        let log = format!("{variant} {start:?}\n{list}{messages}");
        let key = key_of(&log);
        // A file that was saved meanwhile may not be the one that was compiled.
        if !files_in(&log).any(|source| files::has_changed_since(&source, start)) {
            compiler.cache.store(&stem, key, &log, Some(&file));
        }
        Ok(Ok(Artifact { files: vec![file], log }))
    }

    /// Returns what it said, if it succeeded.
    fn run_rustc(&self, index: usize, mut command: Command, stem: &str) -> Result<Built<String>> {
        let incremental = self.compiler.cache.folder(&format!("{stem}.incremental"));
        if index == 0 && self.profile == Profile::Quick {
            command.arg(with_path("-Cincremental=", &incremental));
        }
        let rustc = if index == 0 { process::capture(command)? } else { run_leniently(command)? };
        let errors = self.compiler.errors_of(&rustc);
        // rustc trusts what it keeps there, so damage shows as a crash or as the linker's error.
        if !matches!(&errors, Ok(errors) if errors.iter().flatten().all(Message::has_place)) {
            let _ = fs::remove_dir_all(incremental);
        }
        Ok(errors?.map_or(Ok(rustc.stderr), Err))
    }

    /// All that the compiler is told of a crate, but for paths.
    fn flags(&self, index: usize) -> Vec<String> {
        let unit = &self.units[index];
        let mut flags = vec!["--emit=link,dep-info", "-Cembed-bitcode=no"];
        flags.push(match self.profile {
            Profile::Debug => "-Cdebuginfo=2",
            _ => "-Cdebuginfo=line-tables-only",
        });
        if index == 0 {
            flags.extend(self.profile.program_flags());
            // Else rustc waits for `dsymutil`.
            flags.extend(cfg!(target_os = "macos").then_some("-Csplit-debuginfo=unpacked"));
        } else {
            // One codegen unit takes a third less work than the default.
            flags.extend(["--crate-type=lib", "-Ccodegen-units=1"]);
            flags.extend(self.profile.library_flags());
        }
        let mut flags = Vec::from_iter(flags.into_iter().map(String::from));
        flags
            .extend([format!("--crate-name={}", unit.name), format!("--edition={}", unit.edition)]);
        flags.extend(unit.features.iter().map(|feature| format!("--cfg=feature={feature:?}")));
        flags.extend(unit.conditions());
        flags
    }

    /// The files and the variables that a crate was compiled from, as they are now.
    fn inputs_in(&self, log: &str) -> impl std::hash::Hash {
        let is_read = |(name, _): &&(String, OsString)| log.contains(&format!("env-dep:{name}"));
        let variables = Vec::from_iter(self.compiler.environment.iter().filter(is_read).cloned());
        (Vec::from_iter(files_in(log).map(|path| files::checksum(&path))), variables)
    }
}

/// rustc lists the files that it read as rules for `make`.
fn files_in(log: &str) -> impl Iterator<Item = PathBuf> + '_ {
    let paths = log.lines().filter_map(|line| line.strip_suffix(':'));
    paths.map(|path| Path::new(&path.replace("\\ ", " ")).into())
}
