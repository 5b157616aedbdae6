//! `cargo new-problem`, in a workspace that takes `cp-io` from this one.

use std::process::{Command, Stdio};

use crate::sandbox::{Run, Sandbox, ECHO};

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
    let taken = ["app", "cp_io", "old", "app/x", "judge-data/x", "target", "fn", "nul", "a/con"];
    let misspelt = ["1a", "../x", "/x", "a//b", "a b", "A", "", "a\"b"];
    for name in taken.into_iter().chain(misspelt) {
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

#[test]
fn an_interactive_problem_runs_at_once_and_its_interactor_catches_a_bug() {
    let sandbox = workspace();
    sandbox.run(&["new-problem", "cf/1/a", "--interactive"]).expect(0, &["Added cf-1-a."]);
    sandbox.run(&["judge", "cf/1/a"]).expect(0, &["cf-1-a: AC"]);
    sandbox.run(&["stress", "cf-1-a", "--runs=30"]).expect(0, &["no counterexample"]);
    let solution = sandbox.read("cf/1/a/src/main.rs");
    sandbox.write("cf/1/a/src/main.rs", solution.replace("guess + 1", "guess"));
    sandbox.run(&["stress", "cf-1-a"]).expect(1, &["size 2", "too many guesses"]);
}

#[test]
fn the_workspaces_template_brings_the_users_library_to_any_depth() {
    let sandbox = workspace();
    sandbox.package("mine", "");
    sandbox.write("mine/src/lib.rs", "pub const WORD: &str = \"mine\";");
    let manifest = "[package]\r\nname = \"@name@\"\r\nauthors = [\"me@name\"]\r\n@package@\r\n\
        [package.metadata.judge]\r\n[dependencies]\r\nmine.path = \"../mine\"\r\n";
    for (path, content) in [
        ("Cargo.toml.in", manifest),
        ("main.rs.in", "mod id; fn main() { print!(\"{} {}\", mine::WORD, id::NAME) }"),
        ("src/id.rs.in", "pub const NAME: &str = \"@name@\";"),
        ("README.md", ""),
        ("interactive/extra.in", ""),
    ] {
        sandbox.write(&format!("scripts/template/{path}"), content);
    }
    sandbox.run(&["new-problem", "b", "cf/1/a"]).expect(0, &["Added b, cf-1-a."]);
    for name in ["b", "cf-1-a"] {
        sandbox.write(&format!("judge-data/{name}/sample-1.out"), format!("mine {name}"));
        sandbox.run(&["judge", name]).expect(0, &["AC"]);
    }
    assert!(
        sandbox.has("b/stress/reference.rs") && sandbox.read("b/Cargo.toml").contains("me@name")
    );
    assert!(
        !sandbox.has("b/README.md") && !sandbox.has("b/interactive") && !sandbox.has("b/extra")
    );
}

#[test]
fn any_valid_root_manifest_gets_its_member() {
    let package = "[package]\nname = \"root\"\nversion = \"0.1.0\"\n\
        [lib]\npath = \"app/src/main.rs\"\n[dependencies]\napp.path = \"app\"\n";
    let mut roots = vec![
        "[workspace]\nmembers = [\"app\"]\n# [workspace.lints.clippy]\n".to_owned(),
        "workspace.members = [\"app\"]\n".into(),
        "[ 'workspace' ]\n\"members\" = [\"app\"]\npackage.edition = \"2018\"".into(),
        "workspace = { members = [\"app\"], lints.rust.unused = \"allow\" }\n".into(),
        format!("# An empty [workspace] keeps this apart.\n{package}[workspace]\n"),
        format!("{package}[workspace.package]\nversion = \"1.0.0\"\n"),
    ];
    if Run::of(Command::new("rustc").args(["--edition=2024", "--print=sysroot"])).code == Some(0) {
        roots.push(
            "[workspace]\nmembers = [\"app\"]\n[workspace.package]\nedition = \"2024\"".into(),
        );
    }
    for root in roots {
        let sandbox = Sandbox::with_cp_io(ECHO);
        sandbox.write("app/src/lib.rs", "");
        sandbox.write("Cargo.toml", &root);
        sandbox.run(&["new-problem", "new"]).expect(0, &["Added new"]);
        sandbox.cargo(&["pkgid", "--package=new"]).expect(0, &[]);
    }
}

#[test]
fn runs_at_once_lose_nothing() {
    let sandbox = workspace();
    let names = ["a", "b", "c", "d", "a"];
    let start = |name| {
        sandbox.scripts(&["new-problem", name]).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
    };
    let mut codes = names.map(start).map(|run| run.unwrap().wait().unwrap().code());
    codes.sort();
    assert_eq!(codes, [0, 0, 0, 0, 2].map(Some));
    for name in names {
        sandbox.cargo(&["pkgid", "--package", name]).expect(0, &[]);
    }
}

#[test]
#[cfg(unix)]
fn a_workspace_that_takes_cp_io_from_git_gives_new_problems_the_same_source() {
    let repository = Sandbox::new();
    for library in ["cp-io", "cp-rng"] {
        repository.package(library, "");
        repository.write(&format!("{library}/src/lib.rs"), "pub const ORIGIN: &str = \"git\";");
    }
    let commit = "git init -q -b my/branch && git add . && git -c user.name=a -c user.email=a@b commit -qm a";
    Run::of(&mut repository.command("sh", &["-c", commit])).expect(0, &[]);

    let url = format!("file://{}", repository.root.display());
    let dependency = format!("[dependencies]\ncp-io = {{ git = {url:?}, branch = \"my/branch\" }}");
    let sandbox = Sandbox::with_problem(&dependency, ECHO);
    sandbox.write("scripts/template/main.rs.in", "fn main() { print!(\"{}\", cp_io::ORIGIN) }");
    let run = |arguments| {
        Run::of(sandbox.scripts(arguments).env("CARGO_HOME", repository.root.join("home")))
    };
    run(&["new-problem", "cf/a"]).expect(0, &[]);
    assert_eq!(sandbox.read("cf/a/Cargo.toml").matches("branch = \"my/branch\"").count(), 2);
    sandbox.write("judge-data/cf-a/sample-1.out", "git");
    run(&["judge", "cf-a"]).expect(0, &["cf-a: AC"]);
}
