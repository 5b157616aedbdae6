//! `cargo new-problem`, in a workspace that takes `cp-io` from this one.

use crate::sandbox::{Sandbox, ECHO};

fn workspace() -> Sandbox {
    let sandbox = Sandbox::with_cp_io(ECHO);
    sandbox.cargo(&["generate-lockfile"]).expect(0, &[]);
    sandbox
}

#[test]
fn a_new_problem_works_with_every_command() {
    let sandbox = workspace();
    sandbox.run(&["new-problem", "abc123-a"]).expect(0, &["judge-data/abc123-a/sample-1.in"]);
    sandbox.run(&["judge", "abc123-a"]).expect(2, &["paste a sample"]);
    sandbox.write("judge-data/abc123-a/sample-1.in", "2\n3 -5\n");
    sandbox.write("judge-data/abc123-a/sample-1.out", "-2\n");
    sandbox.run(&["judge", "abc123-a"]).expect(0, &["abc123-a: AC"]);
    sandbox.run(&["stress", "abc123-a", "--runs=20"]).expect(0, &["no counterexample"]);
}

#[test]
fn a_refusal_or_a_failure_leaves_nothing_behind() {
    let sandbox = workspace();
    sandbox.write("judge-data/old/1.in", "");
    for name in ["app", "cp_io", "old", "1a", "../x", "a b", "A", "fn", "target", "nul", "", "a\"b"]
    {
        sandbox.run(&["new-problem", name]).expect(2, &["cannot add"]);
    }
    let manifests = || [sandbox.read("Cargo.toml"), sandbox.read("Cargo.lock")];
    let before = manifests();
    sandbox.run(&["new-problem", "fine", "app"]).expect(2, &["cannot add \"app\""]);
    sandbox.write("scripts/template/Cargo.toml.in", "[package]\nname = \"@name@\"\nedition = 7");
    sandbox.run(&["new-problem", "fine", "deep/er"]).expect(2, &["cargo says", "edition"]);
    assert_eq!(manifests(), before);
    for path in ["fine", "deep", "judge-data/fine", "judge-data/deep-er"] {
        assert!(!sandbox.has(path), "{path}");
    }
}
