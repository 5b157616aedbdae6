//! `cp-scripts`: bundle, judge, stress and new-problem. `docs/code-map.md` shows the way around.

mod bundle;
mod commands;
mod compiler;
mod error;
mod files;
mod json;
mod judge;
mod process;
mod text;
mod workspace;

fn main() -> std::process::ExitCode {
    commands::run(std::env::args_os().skip(1).collect()).into()
}
