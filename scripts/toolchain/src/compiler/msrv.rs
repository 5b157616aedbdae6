//! Asks clippy, in the background, for std items that the judge's compiler does not have yet.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Stdio;

use cp_system::process::{Exit, Running};

use super::{diagnostics, Compiler, Flags};

const LINT: &str = "clippy::incompatible_msrv";

pub struct NewerItem {
    /// In the bundle.
    pub line: usize,
    pub message: String,
}

pub struct NewerItems {
    cache_name: String,
    key: u64,
    /// Clippy at work, and its log. `None` if the answer is cached, or there is no clippy.
    running: Option<(Running, PathBuf)>,
}

impl NewerItems {
    pub fn start(
        compiler: &Compiler,
        name: &str,
        source: &str,
        flags: &Flags,
        rust_version: &str,
    ) -> Self {
        let cache_name = format!("{name}.msrv");
        let key = compiler.key(&(source, flags, rust_version));
        let start_clippy = || {
            let folder = compiler.scratch();
            let log = folder.join(format!("{cache_name}.log"));
            fs::write(folder.join("clippy.toml"), format!("msrv = {rust_version:?}")).ok()?;
            let mut command = compiler.isolated("clippy-driver".as_ref());
            command.args(compiler.place_alone(&cache_name, source).ok()?);
            command.args(flags.arguments()).args(["--error-format=json", "--emit=metadata"]);
            command.args(["--cap-lints=allow", "--force-warn", LINT]);
            command.env("CLIPPY_CONF_DIR", folder).arg("--out-dir").arg(folder);
            command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(File::create(&log).ok()?);
            Some((Running::tool(command).ok()?, log))
        };
        let is_cached = compiler.cache.read(&cache_name, key).is_some();
        let running = if is_cached { None } else { start_clippy() };
        Self { cache_name, key, running }
    }

    /// Finds nothing without a working clippy.
    pub fn finish(self, compiler: &Compiler) -> Vec<NewerItem> {
        if let Some((clippy, log)) = self.running {
            if clippy.wait().is_ok_and(|outcome| outcome.exit == Exit::Code(0)) {
                let log = fs::read_to_string(log).unwrap_or_default();
                compiler.cache.write(&self.cache_name, self.key, &log);
            }
        }
        let log = compiler.cache.read(&self.cache_name, self.key).unwrap_or_default();
        let mut items = Vec::new();
        for finding in diagnostics::parse(&log).into_iter().filter(|message| message.code == LINT) {
            let line = finding.places.first().map_or(0, |(_, line)| *line);
            let jargon = "current MSRV (Minimum Supported Rust Version)";
            let message = finding.text.replace(jargon, "the problem's rust-version");
            items.push(NewerItem { line, message });
        }
        items
    }
}
