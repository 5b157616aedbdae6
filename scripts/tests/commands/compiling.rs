//! What the judge's compile sees, what it keeps, and whose fault its failure is.
#![cfg(unix)]

use std::process::Stdio;

use crate::sandbox::{Run, Sandbox, ECHO};

fn judge_with(sandbox: &Sandbox, variable: &str, value: impl AsRef<std::ffi::OsStr>) -> Run {
    Run::of(sandbox.scripts(&["judge"]).env(variable, value))
}

/// `PATH`, with the sandbox's `bin` first.
fn path_with_bin(sandbox: &Sandbox) -> String {
    format!("{}:{}", sandbox.root.join("bin").display(), std::env::var("PATH").unwrap())
}

#[test]
fn the_users_environment_does_not_reach_the_compiler() {
    let sandbox =
        Sandbox::with_problem("", r#"fn main() { print!("{:?}", option_env!("LOCAL")) }"#);
    sandbox.test("case", "-", "None");
    judge_with(&sandbox, "LOCAL", "1").expect(0, &["app: AC"]);

    // A nightly compiler takes this either way.
    sandbox.write("app/src/main.rs", "#![feature(never_type)]\nfn main() { print!(\"None\") }");
    let with_bootstrap = judge_with(&sandbox, "RUSTC_BOOTSTRAP", "1");
    let is_nightly = Run::of(&mut sandbox.command("rustc", &["-V"])).text.contains("nightly");
    with_bootstrap.expect(if is_nightly { 0 } else { 1 }, &[]);
}

#[test]
fn runs_at_once_agree_and_later_ones_compile_only_what_changed() {
    let sandbox = Sandbox::with_problem("", ECHO);
    for number in (0..20).map(|number| number.to_string()) {
        sandbox.test(&number, &number, &number);
    }
    let runs = [(); 3].map(|()| sandbox.scripts(&["judge"]).stdout(Stdio::null()).spawn().unwrap());
    assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(0); 3]);

    let counting = "case \"$*\" in *bundle.rs*) printf x >> compiled ;; esac\nexec rustc \"$@\"";
    let wrapper = sandbox.script("rustc", counting);
    let compilations = || {
        judge_with(&sandbox, "RUSTC", &wrapper).expect(0, &["20 of 20"]);
        sandbox.read("compiled").len()
    };
    let first = compilations();
    assert_eq!(compilations(), first);
    sandbox.write("app/src/main.rs", format!("{ECHO} // edited"));
    assert_eq!(compilations(), 2 * first);
}

#[test]
fn a_checker_that_is_saved_during_its_compile_is_compiled_again() {
    let sandbox = Sandbox::with_problem("checker = \"check.rs\"", ECHO);
    sandbox.test("case", "1", "1");
    sandbox.write("app/check.rs", "fn main() {}");
    let saving = "rustc \"$@\" || exit
        case \"$*\" in *checker*) echo 'fn main() { std::process::exit(1) }' > app/check.rs ;; esac";
    let wrapper = sandbox.script("rustc", saving);
    judge_with(&sandbox, "RUSTC", &wrapper).expect(0, &["app: AC"]);
    judge_with(&sandbox, "RUSTC", &wrapper).expect(2, &["the checker is broken"]);
}

#[test]
fn a_link_error_is_the_solutions_only_if_another_program_links() {
    let source = "extern \"C\" { fn absent(); } fn main() { unsafe { absent() } }";
    let sandbox = Sandbox::with_problem("", source);
    sandbox.test("case", "1", "1");
    sandbox.run(&["judge"]).expect(1, &["app: CE", "absent"]);

    sandbox.write("app/src/main.rs", ECHO);
    sandbox.script("bin/cc", "echo 'No space left on device' >&2; exit 1");
    for arguments in [&["judge"][..], &["judge", "--debug"]] {
        Run::of(sandbox.scripts(arguments).env("PATH", path_with_bin(&sandbox)))
            .expect(2, &["does not work as a compiler", "No space left on device"])
            .without("app: CE");
    }
}

#[test]
fn a_compiler_that_is_killed_is_no_compile_error() {
    let sandbox = Sandbox::with_problem("", ECHO);
    sandbox.test("case", "1", "1");
    let dying = sandbox
        .script("rustc", "case \"$*\" in *bundle.rs*) kill -9 $$ ;; esac\nexec rustc \"$@\"");
    judge_with(&sandbox, "RUSTC", dying).expect(2, &["killed by signal 9"]);
}

/// This uses a stand-in for clippy, which may not be installed. `.ci/run` tries the real one.
#[test]
fn what_clippy_finds_too_new_is_a_warning_at_the_users_line() {
    let sandbox = Sandbox::with_problem("", "fn main() {\n    print!(\"{}\", 3u8.ilog2());\n}");
    sandbox.package("app", "rust-version = \"1.60\"\n[package.metadata.judge]");
    sandbox.test("case", "-", "1");
    sandbox.script("bin/clippy-driver", "exit 1");
    judge_with(&sandbox, "PATH", path_with_bin(&sandbox))
        .expect(0, &["app: AC"])
        .without("warning");

    let finding = r#"{"level": "warning", "message": "too new: stable since 1.67",
        "spans": [{"is_primary": true,
        "line_start": 2}], "code": {"code": "clippy::incompatible_msrv"}}"#;
    let clippy = format!(
        "grep -q 1.60 \"$CLIPPY_CONF_DIR/clippy.toml\" && echo '{}' >&2",
        finding.replace('\n', "")
    );
    sandbox.script("bin/clippy-driver", &clippy);
    judge_with(&sandbox, "PATH", path_with_bin(&sandbox))
        .expect(0, &["warning: app/src/main.rs:2: too new"]);

    sandbox.add_keys("site = \"ntucpc\"\nrust-version = \"1.60\"");
    judge_with(&sandbox, "PATH", path_with_bin(&sandbox)).expect(
        1,
        &["app: CE", "app/src/main.rs:2: too new", "stood in for 1.60", "set `rust-version`"],
    );
    sandbox
        .package("app", "rust-version = \"1.60\"\n[package.metadata.judge]\nsite = \"codeforces\"");
    judge_with(&sandbox, "PATH", path_with_bin(&sandbox))
        .expect(0, &["of codeforces"])
        .without("too new");
}

#[test]
fn a_provided_crate_finds_its_dependencies_in_any_layout_of_cargos() {
    let keys = "provided-crates = [\"lib\"]\n[dependencies]\nlib.path = \"../lib\"";
    for layout in
        ["NONE", "CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "CARGO_UNSTABLE_NO_EMBED_METADATA"]
    {
        let sandbox = Sandbox::with_problem(keys, "fn main() { print!(\"{}\", lib::three()) }");
        sandbox.package("lib", "[dependencies]\nbase.path = \"../base\"");
        sandbox.write("lib/src/lib.rs", "pub fn three() -> u8 { base::two() + 1 }");
        sandbox.package("base", "");
        sandbox.write("base/src/lib.rs", "pub fn two() -> u8 { 2 }");
        sandbox.test("case", "-", "3");
        // The shell's variables do not reach the build, so a stand-in for Cargo sets them.
        let variables = format!("RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_DIR=true {layout}=true");
        let cargo = format!("{variables} exec '{}' \"$@\"", env!("CARGO"));
        judge_with(&sandbox, "CARGO", sandbox.script("cargo", &cargo))
            .expect(0, &["app: AC"])
            .without("overflow checks ran");
    }
}

#[test]
fn the_cache_drops_what_is_oldest_to_stay_under_its_size() {
    let sandbox = Sandbox::with_problem("", ECHO);
    for (name, age) in [("old", 2000), ("older", 3000)] {
        let path = format!("target/cp-scripts/cache/{name}/file");
        sandbox.write(&path, "");
        let file = std::fs::File::create(sandbox.root.join(path)).unwrap();
        file.set_len(200 << 20).unwrap();
        file.set_modified(std::time::SystemTime::now() - std::time::Duration::from_secs(age))
            .unwrap();
    }
    sandbox.run(&["bundle"]).expect(0, &[]);
    assert!(sandbox.has("target/cp-scripts/cache/old"));
    assert!(!sandbox.has("target/cp-scripts/cache/older"));
}
