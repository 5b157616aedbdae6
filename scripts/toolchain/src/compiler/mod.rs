//! The compiler: which one it is, and how it is called. It never compiles the same thing twice.

mod behaviour;
mod builder;
mod bundle;
mod cache;
pub mod diagnostics;
mod environment;
mod migration;
mod msrv;
mod prebuilt;
mod resolution;
mod rustup;

use std::ffi::{OsStr, OsString};
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;

use cp_system::process::{self, Captured, Exit, Limits};
use cp_system::{bail, text, Error, Result};

use crate::Repository;
use cache::Cache;
use diagnostics::{Message, ENDLESS_LOOP};
use prebuilt::Prebuilt;

pub use behaviour::Difference;
pub use builder::{Builder, Profile, Program};
pub use bundle::{Flags, SOURCE_NAME};
pub use cache::sweep;
pub use migration::{CrateText, Failure, Finding, Migration};
pub use resolution::Resolution;

/// Rust 1.85 brought edition 2024.
const FIRST_WITH_2024: u32 = 85;
/// An older compiler lacks flags that these tools pass.
const OLDEST: u32 = 75;

/// The errors about a compiled library that is damaged, missing or of another build.
const LIBRARY_ERRORS: [&str; 6] = ["E0460", "E0461", "E0464", "E0514", "E0519", "E0786"];

/// What the compiler made, or what it said against it.
pub type Built<T = PathBuf> = Result<T, Vec<Message>>;

#[derive(Clone)]
pub struct Compiler {
    program: OsString,
    /// The Cargo that goes with it, since a newer one may pass flags that it lacks.
    cargo: OsString,
    /// All that `rustc -vV` prints.
    identity: String,
    environment: Vec<(String, OsString)>,
    /// Whether it is a nightly one that must refuse `#![feature]`.
    acts_as_stable: bool,
    /// It runs here, since it puts its current folder into what it builds.
    folder: PathBuf,
    work_folder: PathBuf,
    cache: Cache,
    /// A folder that lasts as long as this run.
    scratch: PathBuf,
}

impl Compiler {
    /// `$RUSTC`, else Rust 1.`wanted` if rustup has it, else the local one.
    pub fn find(
        repository: &Repository,
        scratch: &Path,
        wanted: Option<u32>,
        edition: u16,
    ) -> Result<Self> {
        let plain = Self {
            program: "rustc".into(),
            cargo: std::env::var_os("CARGO").map_or("cargo".into(), anchored),
            identity: String::new(),
            acts_as_stable: false,
            environment: environment::needed_variables(),
            folder: repository.root.clone(),
            work_folder: repository.work_folder.clone(),
            cache: Cache::new(&repository.work_folder),
            scratch: scratch.into(),
        };
        if let Some(chosen) = std::env::var_os("RUSTC").filter(|name| !name.is_empty()) {
            return Self { program: anchored(chosen), ..plain }.identified();
        }
        match wanted.and_then(rustup::of_version) {
            Some(rustc) => plain.of_rustup(rustc),
            None => plain.local(edition),
        }
    }

    /// The `rustc` in the user's PATH. Where the repository pins one that is missing or too old
    /// for `edition`, rustup's default takes its place.
    pub fn local(&self, edition: u16) -> Result<Self> {
        match (Self { program: "rustc".into(), ..self.clone() }).identified() {
            Ok(found) if found.minor_version() >= OLDEST && found.has_edition(edition) => Ok(found),
            unfit => rustup::unpinned().map_or(unfit, |rustc| self.of_rustup(rustc)),
        }
    }

    /// A compiler that takes no unstable feature, as no known online judge does.
    pub fn without_features(self) -> Self {
        Self { acts_as_stable: self.version().contains("nightly"), ..self }
    }

    fn of_rustup(&self, rustc: PathBuf) -> Result<Self> {
        let cargo = rustc.with_file_name("cargo").into();
        Self { program: rustc.into(), cargo, ..self.clone() }.identified()
    }

    fn identified(mut self) -> Result<Self> {
        let mut command = self.isolated(&self.program);
        command.arg("-vV");
        let version = process::capture(command)?;
        if !version.succeeded() {
            return Err(self.broken(version.stderr));
        }
        self.identity = version.stdout;
        self.acts_as_stable = false;
        Ok(self)
    }

    /// The middle number of its version.
    pub fn minor_version(&self) -> u32 {
        minor_version(&self.identity)
    }

    pub fn has_edition(&self, edition: u16) -> bool {
        edition < 2024 || self.minor_version() >= FIRST_WITH_2024
    }

    /// Its name and version, such as `rustc 1.75.0`.
    pub fn version(&self) -> String {
        self.identity.split_whitespace().take(2).collect::<Vec<_>>().join(" ")
    }

    /// The target that it builds for.
    fn host(&self) -> &str {
        self.identity.lines().find_map(|line| line.strip_prefix("host: ")).unwrap_or("")
    }

    /// A call of the compiler, for `errors_of`.
    fn command(&self) -> Command {
        let mut command = self.isolated(&self.program);
        command.arg("--error-format=json");
        command.args(self.acts_as_stable.then_some("-Zallow-features="));
        command
    }

    fn isolated(&self, program: &OsStr) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.environment.clone()).current_dir(&self.folder);
        command.env("RUSTUP_AUTO_INSTALL", "0");
        command.env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, &self.scratch);
        command
    }

    /// `None` if a call of the compiler succeeded.
    fn errors_of(&self, rustc: &Captured) -> Result<Option<Vec<Message>>> {
        if rustc.succeeded() {
            return Ok(None);
        }
        let mut errors = diagnostics::parse(&rustc.stderr);
        errors.retain(Message::is_error);
        if rustc.exit != Exit::Code(1) {
            return Err(self.broken(format!("{}{}", diagnostics::errors(&errors), rustc.exit)));
        }
        if let Some(error) = errors.iter().find(|error| LIBRARY_ERRORS.contains(&&*error.code)) {
            let folder = text::path(&self.work_folder);
            bail!("a compiled library is damaged; delete {folder}\n{}", error.rendered);
        }
        Ok(Some(errors))
    }

    /// Gives `errors` back if the source is to blame for them, and not the machine.
    ///
    /// A linker's error has no place, whether the source names an unknown symbol or the disk is
    /// full. Only in the first case does an empty program build with the same `link_flags`.
    fn blame_source(&self, errors: Vec<Message>, link_flags: &[OsString]) -> Result<Vec<Message>> {
        if errors.iter().any(Message::has_place) {
            return Ok(errors);
        }
        match self.link_alone("empty", "fn main() {}", link_flags)? {
            Ok(_) => Ok(errors),
            Err(errors) => Err(self.broken(diagnostics::errors(&errors))),
        }
    }

    /// What the linker must be told of a program's limits.
    fn link_flags(&self, limits: &Limits) -> Result<Vec<OsString>> {
        let (stack, needs_sparer) = limits.of_linking();
        let for_linker = |argument: &str| OsString::from(format!("-Clink-arg={argument}"));
        let mut flags =
            Vec::from_iter(process::stack_link_argument(stack).map(|it| for_linker(&it)));
        if let Some((source, argument)) = process::STACK_SPARER.filter(|_| needs_sparer) {
            // As a library, it comes before libgcc, which has a `__wrap_pthread_create` of its own.
            // GNU ld would take that one first, and then refuse ours as a duplicate.
            let object = self.object("stack-sparer", source)?;
            flags.push(format!("-lstatic:+verbatim={object}").into());
            flags.extend([with_path("-Lnative=", &self.scratch), for_linker(argument)]);
        }
        Ok(flags)
    }

    /// What `remember` was last told under `name`, if `inputs` and the compiler were the same.
    pub fn recall(&self, name: &str, inputs: &impl Hash) -> Option<String> {
        self.cache.fetch(name, &|_| self.key_of_conclusion(inputs), None)
    }

    pub fn remember(&self, name: &str, inputs: &impl Hash, text: &str) {
        self.cache.store(name, self.key_of_conclusion(inputs), text, None);
    }

    /// Another version of these tools may conclude something else from the same inputs.
    fn key_of_conclusion(&self, inputs: &impl Hash) -> u64 {
        self.key(&(inputs, std::env::current_exe().ok().and_then(|tools| cache::stamp(&tools))))
    }

    fn key(&self, inputs: &impl Hash) -> u64 {
        cache::hash(&(&self.program, &self.identity, self.acts_as_stable, inputs))
    }

    /// It fails whatever the source: it cannot start, link or write.
    fn broken(&self, stderr: String) -> Error {
        Error(format!("{:?} does not work as a compiler here:\n{stderr}", self.program))
    }
}

/// A relative path must lead to the same program from the folder in which that is run.
fn anchored(program: OsString) -> OsString {
    match std::env::current_dir() {
        Ok(folder) if Path::new(&program).components().count() > 1 => folder.join(program).into(),
        _ => program,
    }
}

/// One argument, of a flag and a path.
fn with_path(flag: &str, path: &Path) -> OsString {
    let mut argument = OsString::from(flag);
    argument.push(path);
    argument
}

/// 75 for `rustc 1.75.0`.
fn minor_version(identity: &str) -> u32 {
    identity.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(u32::MAX)
}

/// Runs a compiler that no lint may stop, but for the one that ends an endless loop in a constant.
fn run_leniently(mut command: Command) -> Result<Captured> {
    command.args(["--cap-lints=warn", "-Aunused", "-Anonstandard_style"]);
    process::capture_while(command, |line| !line.contains(&format!("\"code\":\"{ENDLESS_LOOP}\"")))
}
