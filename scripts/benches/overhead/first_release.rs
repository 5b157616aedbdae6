//! The last commit against the first release, each in a checkout of its own.

use crate::sandbox::{Sandbox, ECHO};
use crate::{checkout, compare, Clock};

const COMMITS: [&str; 2] = ["HEAD", "2eda869"];

pub fn first_run() {
    let run = |sandbox: &Sandbox| {
        let _ = std::fs::remove_dir_all(sandbox.root.join("target"));
        sandbox.command(env!("CARGO"), &["run"])
    };
    let [now, then] = COMMITS.map(checkout);
    compare(
        "The first `cargo run` / the first release's (CPU)",
        Clock::Cpu,
        [&|_| run(&now), &|_| run(&then)],
    );
}

pub fn large_outputs() {
    const LINES: usize = (64 << 20) / 12;
    let checkouts = COMMITS.map(checkout);
    for sandbox in &checkouts {
        let root = sandbox.read("Cargo.toml").replace("members = [", "members = [\"app\",");
        sandbox.write("Cargo.toml", root);
    }
    let text = |ending: &str| {
        let line = |index: usize| format!("{}.{:08}{ending}\n", index % 9, index * 7);
        (0..LINES).map(line).collect::<String>()
    };
    for (title, keys, answer) in [
        ("Judging 64 MiB of lines / the first release", "", text("1")),
        ("Judging 64 MiB of close floats / the first release", "float-tolerance = 1e-6", text("2")),
    ] {
        for sandbox in &checkouts {
            sandbox.package("app", &format!("[package.metadata.judge]\n{keys}"));
            sandbox.write("app/src/main.rs", ECHO);
            sandbox.test("large", &text("1"), &answer);
        }
        let judge = |index: usize| checkouts[index].command(env!("CARGO"), &["judge", "app"]);
        compare(title, Clock::Wall, [&|_| judge(0), &|_| judge(1)]);
    }
}
