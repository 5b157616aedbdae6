//! Compiles one file alone, as an online judge would, and never the same file twice.

mod cache;
pub mod diagnostics;
mod environment;
mod migration;
mod msrv;
mod quick;
mod rustup;

use std::ffi::{OsStr, OsString};
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;

use cp_system::process::{self, Captured, Exit};
use cp_system::{files, Context, Error, Result};

use crate::{Provided, Unit, Workspace};
use cache::Cache;
use diagnostics::{Message, ENDLESS_LOOP};

pub use migration::Finding;
pub use quick::{Compiled, QuickBuild};

/// What the compiler and panics call a bundle.
pub const SOURCE_NAME: &str = "bundle.rs";

/// Rust 1.85 brought edition 2024.
pub(crate) const FIRST_WITH_2024: u32 = 85;

const JUDGES_CONDITIONS: [&str; 2] = ["--cfg=ONLINE_JUDGE", "-Cdebug-assertions=no"];

/// The file that the compiler made, or what the compiler said against it.
pub type Built = Result<PathBuf, Vec<Message>>;

/// What a bundle's text alone does not tell the compiler.
#[derive(Hash)]
pub struct Flags {
    pub edition: u16,
    pub provided: Provided,
}

#[derive(Clone)]
pub struct Compiler {
    program: OsString,
    /// Set if the compiler is not the one that the user's Cargo would take.
    own_cargo: Option<PathBuf>,
    /// All that `rustc -vV` prints.
    identity: String,
    environment: Vec<(String, OsString)>,
    cache: Cache,
    /// A folder that lasts as long as this run.
    scratch: PathBuf,
}

impl Compiler {
    /// `$RUSTC`, else Rust 1.`wanted` if rustup has it, else `rustc`. It builds into `scratch`.
    pub fn find(workspace: &Workspace, scratch: &Path, wanted: Option<u32>) -> Result<Self> {
        let chosen = std::env::var_os("RUSTC").filter(|name| !name.is_empty());
        let installed = wanted.filter(|_| chosen.is_none()).and_then(rustup::installed);
        let mut compiler = Self {
            program: chosen.or(installed.clone().map(OsString::from)).unwrap_or("rustc".into()),
            own_cargo: installed.map(|rustc| rustc.with_file_name("cargo")),
            identity: String::new(),
            environment: environment::needed_variables(),
            cache: Cache::new(workspace.work_folder().join("cache")),
            scratch: scratch.into(),
        };
        let mut command = compiler.isolated(&compiler.program);
        command.arg("-vV");
        let version = process::capture(command)?;
        if !version.succeeded() {
            return Err(compiler.broken(version.stderr));
        }
        compiler.identity = version.stdout;
        Ok(compiler)
    }

    /// The middle number of its version.
    pub fn minor_version(&self) -> u32 {
        minor_version(&self.identity)
    }

    pub fn has_edition(&self, edition: u16) -> bool {
        edition < 2024 || self.minor_version() >= FIRST_WITH_2024
    }

    /// Makes a call of Cargo use this compiler. A newer Cargo may pass flags that it lacks.
    pub(crate) fn lend_to_cargo(&self, command: &mut Command) {
        if let Some(cargo) = &self.own_cargo {
            let mut own = Command::new(cargo);
            own.args(command.get_args()).env("RUSTC", &self.program);
            *command = own;
        }
    }

    /// Such as `rustc 1.75.0`.
    pub fn version(&self) -> String {
        self.identity.split_whitespace().take(2).collect::<Vec<_>>().join(" ")
    }

    /// A call of the compiler, for `read_diagnosis`.
    fn command(&self) -> Command {
        let mut command = self.isolated(&self.program);
        command.arg("--error-format=json");
        command
    }

    /// The same for one of Cargo's crates, less its edition and its dependencies.
    fn crate_command(&self, unit: &Unit, flags: &Flags) -> Command {
        let mut command = self.command();
        command.arg(&unit.root).args(JUDGES_CONDITIONS).envs(&unit.environment);
        command.arg(format!("--crate-name={}", unit.name));
        command.arg("-L").arg(&self.scratch).args(flags.provided.arguments());
        command.args(unit.features.iter().map(|feature| format!("--cfg=feature={feature:?}")));
        command
    }

    fn isolated(&self, program: &OsStr) -> Command {
        let mut command = Command::new(program);
        command.env_clear().envs(self.environment.clone());
        command.env(if cfg!(windows) { "TMP" } else { "TMPDIR" }, &self.scratch);
        command
    }

    /// Whether a call of the compiler succeeded, and what it said.
    fn read_diagnosis(&self, captured: &Captured) -> Result<(bool, Vec<Message>)> {
        let messages = diagnostics::parse(&captured.stderr);
        match captured.exit {
            Exit::Code(0) => Ok((true, messages)),
            Exit::Code(1) => Ok((false, messages)),
            exit => Err(self.broken(format!("{}{exit}", diagnostics::errors(&messages)))),
        }
    }

    /// Builds a bundle's text into a program, which the cache knows by `name`.
    pub fn compile_bundle(
        &self,
        name: &str,
        source: &str,
        flags: &Flags,
        stack: u64,
    ) -> Result<Built> {
        let mut arguments = flags.arguments();
        arguments.push("-O".into());
        arguments.extend(stack_flag(stack).map(OsString::from));
        // `option_env!` can still read the few variables that the compiler gets.
        let mut readable = self.environment.clone();
        readable.retain(|(variable, _)| source.contains(&format!("\"{variable}\"")));
        let key = self.key(&(source, flags, stack, readable));

        let program = self.program_path(name);
        // The name may still be a link to a cached program.
        files::remove_if_present(&program)?;
        if !self.cache.fetch(name, key, &program) {
            if let Err(messages) = self.build(name, source, &arguments)? {
                return self.blame_source(messages).map(Err);
            }
            self.cache.store(name, key, &program);
        }
        Ok(Ok(program))
    }

    /// A file with the unoptimised LLVM IR of a bundle, under the judge's conditions.
    pub fn llvm_ir(&self, source: &str, flags: &Flags) -> Result<Built> {
        let name = format!("{:x}", self.key(&(source, flags)));
        let output = self.scratch.join(format!("{name}.ll"));
        if !output.exists() {
            let mut command = self.command();
            command.args(flags.arguments()).args(self.place_alone(&name, source)?);
            command.args(["--emit=llvm-ir", "-Ccodegen-units=1"]);
            command.arg("-Cno-prepopulate-passes").arg("-o").arg(&output);
            if let (false, messages) = self.read_diagnosis(&run_leniently(command)?)? {
                return Ok(Err(messages));
            }
        }
        Ok(Ok(output))
    }

    fn build(&self, name: &str, source: &str, flags: &[OsString]) -> Result<Built> {
        let program = self.program_path(name);
        let mut command = self.command();
        command.args(flags).args(self.place_alone(name, source)?).arg("-o").arg(&program);
        let (succeeded, messages) = self.read_diagnosis(&process::capture(command)?)?;
        Ok(if succeeded { Ok(program) } else { Err(messages) })
    }

    /// Gives `messages` back if the source is to blame for them, and not the machine.
    ///
    /// A linker's error has no place, whether the source names an unknown symbol or the disk is
    /// full. Only in the first case does an empty program build.
    pub(crate) fn blame_source(&self, messages: Vec<Message>) -> Result<Vec<Message>> {
        if messages.iter().any(|message| message.is_error() && !message.places.is_empty()) {
            return Ok(messages);
        }
        match self.build("empty", "fn main() {}", &[])? {
            Ok(_) => Ok(messages),
            Err(messages) => Err(self.broken(diagnostics::errors(&messages))),
        }
    }

    /// What `remember` was last told under `name`, if `inputs` and the compiler were the same.
    pub fn recall(&self, name: &str, inputs: &impl Hash) -> Option<String> {
        self.cache.read(name, self.key(inputs))
    }

    pub fn remember(&self, name: &str, inputs: &impl Hash, text: &str) {
        self.cache.write(name, self.key(inputs), text);
    }

    fn key(&self, inputs: &impl Hash) -> u64 {
        cache::key(&(&self.program, &self.identity, inputs))
    }

    fn program_path(&self, name: &str) -> PathBuf {
        self.scratch.join(format!("{name}.program{}", std::env::consts::EXE_SUFFIX))
    }

    /// Writes `source` into a folder of its own, and returns the arguments that name it.
    fn place_alone(&self, folder_name: &str, source: &str) -> Result<[OsString; 2]> {
        let folder = self.scratch.join(format!("{folder_name}.source"));
        let path = folder.join(SOURCE_NAME);
        files::create_folder(&folder)?;
        fs::write(&path, source).context("write", &path)?;
        let mut remap = OsString::from("--remap-path-prefix=");
        remap.push(folder);
        remap.push("=");
        Ok([remap, path.into()])
    }

    /// It fails whatever the source: it cannot start, link or write.
    fn broken(&self, stderr: String) -> Error {
        Error(format!("{:?} does not work as a compiler here:\n{stderr}", self.program))
    }
}

impl Flags {
    fn arguments(&self) -> Vec<OsString> {
        let mut arguments = vec![OsString::from("-Cdebug-assertions=no")];
        arguments.push(format!("--edition={}", self.edition).into());
        arguments.extend(self.provided.arguments());
        arguments
    }
}

/// 75 for `rustc 1.75.0`.
pub(crate) fn minor_version(identity: &str) -> u32 {
    identity.split('.').nth(1).and_then(|minor| minor.parse().ok()).unwrap_or(u32::MAX)
}

/// Runs a compiler that no lint may stop, but for the one that ends an endless loop in a constant.
fn run_leniently(mut command: Command) -> Result<Captured> {
    command.args(["--cap-lints=warn", "-Aunused", "-Anonstandard_style"]);
    process::capture_while(command, |line| !line.contains(&format!("\"code\":\"{ENDLESS_LOOP}\"")))
}

/// For the systems that fix the size of the stack when they link.
pub(crate) fn stack_flag(bytes: u64) -> Option<String> {
    process::stack_link_argument(bytes).map(|argument| format!("-Clink-arg={argument}"))
}
