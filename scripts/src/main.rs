//! `cp-scripts`: bundle, judge, stress and new-problem. `docs/code-map.md` shows the way around.

mod commands;
mod judge;

fn main() -> std::process::ExitCode {
    commands::run(std::env::args_os().skip(1).collect()).into()
}
