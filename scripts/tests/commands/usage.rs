//! Choosing problems, and mistakes on the command line.

use crate::sandbox::{Run, Sandbox, ECHO};

#[test]
fn every_command_has_help_and_a_mistake_gets_the_choices() {
    let sandbox = Sandbox::with_problem("time-limit = 1", ECHO);
    for command in ["bundle", "judge", "stress", "new-problem"] {
        sandbox.run(&[command, "--help"]).expect(0, &[&format!("Usage: cargo {command}")]);
    }
    for (arguments, phrase) in [
        (&["jduge"][..], "choose from bundle, judge, stress, new-problem"),
        (&["judge", "--tset", "x"], "choose from --data, --test, --debug"),
        (&["judge", "--test"], "`--test` needs its NAME"),
        (&["judge", "ap"], "there is no problem `ap`; choose from app"),
        (&["judge"], "app/Cargo.toml: [package.metadata.judge]: unknown key `time-limit`"),
        (&["stress", "--runs", "0"], "`--runs` needs a whole number from 1 up"),
    ] {
        sandbox.run(arguments).expect(2, &[phrase]);
    }
}

#[test]
fn a_broken_problem_does_not_stop_another() {
    let sandbox = Sandbox::with_problem("", ECHO);
    sandbox.members(&["a-broken", "app", "tool"]);
    sandbox.test("case", "1", "1");
    sandbox.package("a-broken", "[package.metadata.judge]");
    sandbox.write("a-broken/src/main.rs", "fn main() { oops }");
    sandbox.package("tool", "");
    sandbox.write("tool/src/main.rs", ECHO);

    sandbox
        .run(&[])
        .expect(1, &["a-broken: CE", "a-broken/src/main.rs:1:13", "app: AC"])
        .without("tool");
    sandbox.run(&["judge", "app/"]).expect(0, &["app: AC"]);
    Run::of(sandbox.scripts(&["judge"]).current_dir(sandbox.root.join("app/src")))
        .expect(0, &["app: AC"]);
    sandbox.run(&["judge", "--test", "case"]).expect(2, &["needs exactly one problem"]);
    sandbox.run(&["judge", "app", "--test", "cas"]).expect(2, &["choose from case"]);
    sandbox.run(&["judge", "tool"]).expect(2, &["[package.metadata.judge]"]);
    sandbox.run(&["bundle", "tool"]).expect(0, &["target/bundles/tool.rs"]);
}
