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
    // Valid TOML, but in a form that the command does not edit.
    let root = "workspace = { members = [\"app\"], resolver = \"2\" }\n";
    sandbox.write("Cargo.toml", root);
    let lock = sandbox.read("Cargo.lock");
    sandbox.run(&["new-problem", "fine"]).expect(2, &[]);
    assert_eq!([sandbox.read("Cargo.toml"), sandbox.read("Cargo.lock")], [root, &lock]);
    assert!(!sandbox.has("fine") && !sandbox.has("judge-data/fine"));
}
