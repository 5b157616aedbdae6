//! Compiles one file alone, as an online judge would, and never the same file twice.

mod cache;
pub mod diagnostics;
mod msrv;

use std::ffi::OsString;
use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::process::Command;

use cache::Cache;
use cp_system::error::{Context, Error, Result};
use cp_system::files::Scratch;
use cp_system::process;
use diagnostics::Message;

pub use msrv::NewerItems;

/// What the compiler and panics call a bundle.
pub const SOURCE_NAME: &str = "bundle.rs";

/// The program, or what the compiler said against it.
pub type Built = Result<PathBuf, Vec<Message>>;

pub struct Compiler {
    program: OsString,
    /// All that `rustc -vV` prints.
    identity: String,
    cache: Cache,
    scratch: Scratch,
}

impl Compiler {
    /// `$RUSTC`, else `rustc`. Its files go under `work_folder`.
    pub fn find(work_folder: &Path) -> Result<Self> {
        let program =
            std::env::var_os("RUSTC").filter(|name| !name.is_empty()).unwrap_or("rustc".into());
        let mut command = Command::new(&program);
        command.arg("-vV");
        let version = process::capture(command)?;
        if !version.succeeded {
            return Err(Error::Setup(format!(
                "{program:?} does not work as a compiler: {}",
                version.stderr
            )));
        }
        let scratch = Scratch::new(&work_folder.join("running"))?;
        Ok(Self {
            program,
            identity: version.stdout,
            cache: Cache::new(work_folder.join("cache")),
            scratch,
        })
    }

    /// Such as `rustc 1.75.0`.
    pub fn version(&self) -> String {
        self.identity.split_whitespace().take(2).collect::<Vec<_>>().join(" ")
    }

    /// A folder that lasts as long as this run.
    pub fn scratch(&self) -> &Path {
        self.scratch.path()
    }

    pub fn command(&self) -> Command {
        self.isolated(Command::new(&self.program))
    }

    /// Without Cargo's variables, which a judge would not have.
    fn isolated(&self, mut command: Command) -> Command {
        for (name, _) in std::env::vars_os() {
            if name.to_str().is_some_and(|name| name.starts_with("CARGO_") && name != "CARGO_HOME")
            {
                command.env_remove(name);
            }
        }
        command.env("TMPDIR", self.scratch()).arg("--error-format=json");
        command
    }

    /// Whether `command` succeeded, and what it said.
    pub fn diagnose(&self, command: Command) -> Result<(bool, Vec<Message>)> {
        let captured = process::capture(command)?;
        Ok((captured.succeeded, diagnostics::parse(&captured.stderr)))
    }

    /// Builds a bundle's text into a program, which the cache knows by `name`.
    pub fn compile_bundle(
        &self,
        name: &str,
        source: &str,
        edition: u16,
        stack: u64,
    ) -> Result<Built> {
        let flags = [judge_flags(edition), stack_flags(stack)].concat();
        let program =
            self.scratch().join(format!("{name}.program{}", std::env::consts::EXE_SUFFIX));
        let key = self.key(&(source, &flags));
        if !self.cache.fetch(name, key, &program) {
            let mut command = self.command();
            command.args(flags).args(self.place_alone(name, source)?);
            if let Err(messages) = self.build(command, &program)? {
                return Ok(Err(messages));
            }
            self.cache.store(name, key, &program);
        }
        Ok(Ok(program))
    }

    /// Builds a file of the user's in place, with whatever modules it declares.
    pub fn compile_file(&self, name: &str, path: &Path, edition: u16) -> Result<Built> {
        let program =
            self.scratch().join(format!("{name}.program{}", std::env::consts::EXE_SUFFIX));
        let listing = self.scratch().join(format!("{name}.d"));
        let key_of = |listing: &Path| {
            let listing = fs::read_to_string(listing).unwrap_or_default();
            let inputs = listing.lines().filter_map(|line| line.strip_suffix(':'));
            let contents: Vec<_> =
                inputs.map(|input| fs::read(input.replace("\\ ", " ")).ok()).collect();
            self.key(&(contents, path, fs::read(path).ok(), edition))
        };
        let (listing_name, listing_key) = (format!("{name}.inputs"), self.key(&path));
        if !(self.cache.fetch(&listing_name, listing_key, &listing)
            && self.cache.fetch(name, key_of(&listing), &program))
        {
            cp_system::files::remove_if_present(&listing)?;
            let mut emit = OsString::from("--emit=dep-info=");
            emit.push(&listing);
            let mut command = self.command();
            command
                .args(["-O", "--crate-name=main", "--emit=link", &format!("--edition={edition}")])
                .arg(emit)
                .arg(path);
            if let Err(messages) = self.build(command, &program)? {
                return Ok(Err(messages));
            }
            self.cache.store(&listing_name, listing_key, &listing);
            self.cache.store(name, key_of(&listing), &program);
        }
        Ok(Ok(program))
    }

    /// What `make` returned the last time that `inputs` and the compiler were the same.
    pub fn cached_text(
        &self,
        name: &str,
        inputs: &impl Hash,
        make: impl FnOnce() -> Result<String>,
    ) -> Result<String> {
        let key = self.key(inputs);
        if let Some(text) = self.cache.read(name, key) {
            return Ok(text);
        }
        let text = make()?;
        self.cache.write(name, key, &text);
        Ok(text)
    }

    fn key(&self, inputs: &impl Hash) -> u64 {
        cache::key(&(&self.program, &self.identity, inputs))
    }

    /// Writes `source` into a folder of its own, and returns the arguments that name it.
    fn place_alone(&self, folder_name: &str, source: &str) -> Result<[OsString; 2]> {
        let folder = self.scratch().join(format!("{folder_name}.source"));
        let path = folder.join(SOURCE_NAME);
        fs::create_dir_all(&folder)
            .and_then(|()| fs::write(&path, source))
            .context("write", &path)?;
        let mut remap = OsString::from("--remap-path-prefix=");
        remap.push(folder);
        remap.push("=");
        Ok([remap, path.into()])
    }

    fn build(&self, mut command: Command, program: &Path) -> Result<Result<(), Vec<Message>>> {
        // The name may still be a link to a cached program.
        cp_system::files::remove_if_present(program)?;
        command.arg("-o").arg(program);
        match self.diagnose(command)? {
            (true, _) => Ok(Ok(())),
            (_, messages)
                if messages.iter().any(|message| message.text.starts_with("linker `")) =>
            {
                Err(Error::Setup(diagnostics::errors(&messages)))
            }
            (_, messages) => Ok(Err(messages)),
        }
    }
}

fn judge_flags(edition: u16) -> Vec<String> {
    ["-O", "--cfg", "ONLINE_JUDGE", "--edition", &edition.to_string()].map(String::from).into()
}

/// Windows fixes the size of the stack when it links; other systems when the program starts.
pub fn stack_flags(bytes: u64) -> Vec<String> {
    match (cfg!(windows), cfg!(target_env = "msvc")) {
        (false, _) => Vec::new(),
        (true, true) => vec![format!("-Clink-arg=/STACK:{bytes}")],
        (true, false) => vec![format!("-Clink-arg=-Wl,--stack,{bytes}")],
    }
}
