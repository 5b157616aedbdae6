//! Asks clippy, in the background, for std items that the judge's compiler does not have yet.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use super::{diagnostics, judge_flags, Compiler, SOURCE_NAME};
use cp_system::process::Background;

const LINT: &str = "clippy::incompatible_msrv";
/// Counted from clippy's start. It has less to do than the compiler, so it is mostly done first.
const PATIENCE: Duration = Duration::from_millis(1500);

pub struct NewerItems {
    cache_name: String,
    key: u64,
    /// From an earlier run on the same source.
    cached: Option<String>,
    /// Clippy at work, its log, and how long to wait for it.
    running: Option<(Background, PathBuf, Instant)>,
}

impl NewerItems {
    pub fn start(
        compiler: &Compiler,
        name: &str,
        source: &str,
        edition: u16,
        rust_version: &str,
    ) -> Self {
        let cache_name = format!("{name}.msrv");
        let key = compiler.key(&(source, edition, rust_version));
        let start = || {
            let mut command = compiler.isolated(Command::new("clippy-driver"));
            command
                .args(compiler.place_alone(&cache_name, source).ok()?)
                .args(judge_flags(edition));
            command.args(["--emit=metadata", "--cap-lints=allow", "--force-warn", LINT]);
            let folder = compiler.scratch();
            fs::write(folder.join("clippy.toml"), format!("msrv = {rust_version:?}")).ok()?;
            command.env("CLIPPY_CONF_DIR", folder).arg("--out-dir").arg(folder);
            let log = folder.join(format!("{cache_name}.log"));
            command.stdout(Stdio::null()).stderr(File::create(&log).ok()?);
            Some((Background::start(command)?, log, Instant::now() + PATIENCE))
        };
        let cached = compiler.cache.read(&cache_name, key);
        let running = if cached.is_some() { None } else { start() };
        Self { cache_name, key, cached, running }
    }

    /// The warnings, each starting with its place in the bundle. None without a working clippy.
    pub fn finish(self, compiler: &Compiler) -> Vec<String> {
        if let Some((mut clippy, log, deadline)) = self.running {
            match clippy.wait_until(deadline) {
                None => {
                    return vec![
                        "clippy was not done in time, so `rust-version` is unchecked".into()
                    ]
                }
                Some(false) => return Vec::new(),
                Some(true) => {}
            }
            let messages = diagnostics::parse(&fs::read_to_string(log).unwrap_or_default());
            let mut findings = String::new();
            for message in messages.iter().filter(|message| message.code == LINT) {
                let line = message.places.first().map_or(0, |(_, line)| *line);
                let text = message.text.replace(
                    "current MSRV (Minimum Supported Rust Version)",
                    "the problem's rust-version",
                );
                findings +=
                    &format!("{SOURCE_NAME}:{line}: {text}, so the judge may not compile it\n");
            }
            compiler.cache.write(&self.cache_name, self.key, &findings);
            return findings.lines().map(String::from).collect();
        }
        self.cached.unwrap_or_default().lines().map(String::from).collect()
    }
}
