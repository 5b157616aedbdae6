//! Finds a compiler among those that rustup has installed. Nothing is ever downloaded.

use std::path::PathBuf;
use std::process::Command;

use cp_system::process;

/// The path of Rust 1.`minor`'s rustc.
pub fn installed(minor: u32) -> Option<PathBuf> {
    let list = ask(&["toolchain", "list"])?;
    let mut names = list.lines().filter_map(|line| line.split_whitespace().next());
    let name = names.rfind(|name| name.split(['.', '-']).take(2).eq(["1", &minor.to_string()]))?;
    Some(ask(&["which", "--toolchain", name, "rustc"])?.trim_end().into())
}

fn ask(arguments: &[&str]) -> Option<String> {
    let mut rustup = Command::new("rustup");
    rustup.args(arguments).env("RUSTUP_AUTO_INSTALL", "0");
    Some(process::capture(rustup).ok().filter(|answer| answer.succeeded())?.stdout)
}
