//! Real misbehaving programs against the limits.

use crate::sandbox::{Run, Sandbox, ECHO};

const MISBEHAVING: &str = include_str!("misbehaving.rs.in");

fn judge_input(sandbox: &Sandbox, input: &str) -> Run {
    sandbox.test("case", input, "done\n");
    sandbox.run(&["judge"])
}

/// The place of the first line of `misbehaving.rs.in` that holds `text`.
fn place_of(text: &str) -> String {
    format!(
        "app/src/main.rs:{}:",
        MISBEHAVING.lines().position(|line| line.contains(text)).unwrap() + 1
    )
}

#[test]
fn time_is_cpu_time_with_a_backstop() {
    let sandbox = Sandbox::with_problem("time-limit-ms = 200", MISBEHAVING);
    judge_input(&sandbox, "spin").expect(1, &["app: TLE", "of CPU time; the limit is 200 ms"]);
    judge_input(&sandbox, "sleep 300").expect(0, &["app: AC"]);
    judge_input(&sandbox, "sleep 60000").expect(1, &["app: TLE", "sleeping or waiting"]);
}

#[test]
fn memory_stack_and_output_have_limits() {
    let sandbox = Sandbox::with_problem("memory-limit-mib = 40\noutput-limit-mib = 1", MISBEHAVING);
    judge_input(&sandbox, "hold 30").expect(0, &["app: AC"]);
    judge_input(&sandbox, "hold 45").expect(1, &["app: MLE", "the limit is 40 MiB"]);
    judge_input(&sandbox, "hoard").expect(1, &["app: MLE"]);
    judge_input(&sandbox, "reserve 1000000000").expect(0, &["app: AC"]);
    judge_input(&sandbox, "recurse 15000").expect(0, &["app: AC"]);
    judge_input(&sandbox, "recurse 1000000000").expect(1, &["app: RE", "stack overflow"]);
    judge_input(&sandbox, "flood").expect(1, &["app: OLE", "1 MiB"]);
    judge_input(&sandbox, "chatter").expect(0, &["app: AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn address_space_and_stack_have_keys_of_their_own() {
    let sandbox =
        Sandbox::with_problem("address-space-limit-mib = 512\nstack-limit-mib = 8", MISBEHAVING);
    judge_input(&sandbox, "reserve 2000000000").expect(1, &["app: MLE", "2000000000 bytes"]);
    judge_input(&sandbox, "reserve 18446744073709551615")
        .expect(1, &["app: RE", "capacity overflow"]);
    judge_input(&sandbox, "recurse 15000").expect(1, &["app: RE", "the stack limit is 8 MiB"]);
    for source in ["static mut A: [u8; 600 << 20] = [0; 600 << 20]; fn main() { std::hint::black_box(unsafe { A[0] }); unsafe { A[std::env::args().len()] = 1 } }",
"fn main() { std::thread::Builder::new().stack_size(1 << 30).spawn(|| ()).unwrap(); }"] {
sandbox.write("app/src/main.rs", source);
judge_input(&sandbox, "-").expect(1, &["app: MLE", "512 MiB of address space"]); }
}

#[test]
fn a_crash_is_told_in_words_and_at_the_users_line() {
    let sandbox = Sandbox::with_problem("", MISBEHAVING);
    let panic = format!("panicked at {}", place_of("gave up"));
    judge_input(&sandbox, "panic")
        .expect(1, &["app: RE", &panic, "gave up", "--debug"])
        .without("\x1B")
        .without("submit");
    judge_input(&sandbox, "exit").expect(1, &["app: RE", "exit code 7"]);
    judge_input(&sandbox, "abort").expect(1, &["app: RE", "aborted"]);
    judge_input(&sandbox, "judge").expect(0, &["app: AC"]);
}

#[test]
fn debug_finds_an_overflow_inside_std_and_names_no_file() {
    let sandbox = Sandbox::with_problem("memory-limit-mib = 16", MISBEHAVING);
    judge_input(&sandbox, "overflow").expect(0, &["submit target/bundles/app.rs"]);
    sandbox
        .run(&["judge", "--debug"])
        .expect(1, &["app: RE", &place_of("pow(2)"), "with overflow"]);
    sandbox.test("case", "nothing", "done");
    sandbox.run(&["judge", "--debug"]).expect(0, &["app: AC"]).without("bundles");
}

#[test]
fn a_wrong_answer_fits_a_screen_and_can_be_run_again() {
    let sandbox = Sandbox::with_problem("", ECHO);
    let long = "same\n".repeat(500);
    for number in 1..=30 {
        sandbox.test(&format!("it's {number}"), &format!("{long}a  b\n"), &format!("{long}a b\n"));
    }
    let run = sandbox.run(&["judge"]).expect(
        1,
        &[
            "app: WA, 0 of 30 tests passed",
            "judge-data/app/it's 1.in: line 501 differs, but only in spacing",
            "expected: \"a b\"",
            "actual:   \"a  b\"",
        ],
    );
    assert!(run.text.lines().count() <= 24, "{}", run.text);
    if cfg!(unix) {
        run.expect(1, &[r"cargo judge app --test 'it'\''s 1'"]);
    }
    sandbox.run(&["judge", "--test", "it's 1"]).expect(1, &["0 of 1 tests"]);
}

#[test]
fn a_tolerance_or_a_checker_replaces_the_comparison() {
    let sandbox = Sandbox::with_problem("float-tolerance = 1e-3", ECHO);
    sandbox.test("close", "1.0004", "1\n");
    sandbox.run(&["judge"]).expect(0, &["app: AC"]);

    sandbox.package("app", "[package.metadata.judge]\nchecker = \"check.rs\"");
    sandbox.run(&["judge"]).expect(2, &["cannot find the checker app/check.rs"]);
    sandbox.write(
        "app/check.rs",
        "mod codes; fn main() {
        let read = |index| std::fs::read_to_string(std::env::args().nth(index).unwrap()).unwrap();
        eprintln!(\"{} gave {} for {}\", read(1), read(2).len(), read(3));
        std::process::exit(codes::CODE);
    }",
    );
    for (checker_code, code, phrase) in
        [(0, 0, "app: AC"), (2, 1, "says: 1.0004 gave 6 for 1"), (3, 2, "failed: exit code 3")]
    {
        sandbox.write("app/codes.rs", format!("pub const CODE: i32 = {checker_code};"));
        sandbox.run(&["judge"]).expect(code, &[phrase]);
    }
    sandbox.write("app/codes.rs", "");
    sandbox.run(&["judge"]).expect(2, &["the checker does not compile"]);
}

#[test]
fn std_items_newer_than_the_judges_compiler_get_a_warning() {
    let sandbox = Sandbox::with_problem("", "fn main() {\n    print!(\"{}\", 3u8.ilog2());\n}");
    sandbox.package("app", "rust-version = \"1.60\"\n[package.metadata.judge]");
    sandbox.test("case", "-", "1");
    let lints = std::process::Command::new("clippy-driver").args(["-W", "help"]).output();
    let has_lint = lints
        .is_ok_and(|lints| String::from_utf8_lossy(&lints.stdout).contains("incompatible-msrv"));
    // On a busy machine the judge gives up on clippy, and says so.
    let mut runs = (0..10).map(|_| sandbox.run(&["judge"]).expect(0, &["app: AC"]));
    let run = runs.find(|run| !run.text.contains("not done in time")).unwrap();
    assert_eq!(
        run.text.contains("warning: app/src/main.rs:2: the problem's rust-version is"),
        has_lint
    );
}

#[cfg(target_os = "linux")]
mod leftovers {
    use std::os::unix::fs::PermissionsExt;
    use std::process::{Command, Stdio};

    use super::*;

    fn assert_all_gone(sandbox: &Sandbox) {
        for pid in sandbox.read("pids").split(' ') {
            assert!(!std::path::Path::new("/proc").join(pid).exists());
        }
        assert_eq!(sandbox.root.join("target/cp-scripts/running").read_dir().unwrap().count(), 0);
    }

    #[test]
    fn nothing_outlives_a_verdict_or_an_interrupt() {
        let sandbox = Sandbox::with_problem("time-limit-ms = 20000", MISBEHAVING);
        let pids = sandbox.root.join("pids");
        judge_input(&sandbox, &format!("escape {}", pids.display())).expect(0, &["app: AC"]);
        assert_all_gone(&sandbox);

        // Reading a named pipe waits until the program is running.
        std::fs::remove_file(&pids).unwrap();
        assert!(Command::new("mkfifo").arg(&pids).status().unwrap().success());
        sandbox.test("case", &format!("escape-and-wait {}", pids.display()), "done");
        let mut judge = sandbox.scripts(&["judge"]).spawn().unwrap();
        let running = sandbox.read("pids");
        Command::new("sh").args(["-c", "kill -INT $0", &judge.id().to_string()]).status().unwrap();
        assert_eq!(judge.wait().unwrap().code(), Some(130));
        std::fs::remove_file(&pids).unwrap();
        sandbox.write("pids", running);
        assert_all_gone(&sandbox);
    }

    #[test]
    fn runs_at_once_agree_and_later_ones_compile_only_what_changed() {
        let sandbox = Sandbox::with_problem("", ECHO);
        (0..20).for_each(|number| {
            sandbox.test(&number.to_string(), &number.to_string(), &number.to_string())
        });
        sandbox.write("rustc", "#!/bin/sh\ncase \"$*\" in *bundle.rs*) printf x >> compiled ;; esac\nexec rustc \"$@\"\n");
        let wrapper = sandbox.root.join("rustc");
        std::fs::set_permissions(&wrapper, PermissionsExt::from_mode(0o755)).unwrap();
        let runs =
            [(); 3].map(|()| sandbox.scripts(&["judge"]).stdout(Stdio::null()).spawn().unwrap());
        assert_eq!(runs.map(|mut run| run.wait().unwrap().code()), [Some(0); 3]);

        let compilations = || {
            Run::of(sandbox.scripts(&["judge"]).env("RUSTC", &wrapper)).expect(0, &["20 of 20"]);
            sandbox.read("compiled").len()
        };
        assert_eq!([compilations(), compilations()], [1, 1]);
        sandbox.write("app/src/main.rs", format!("{ECHO} // edited"));
        assert_eq!(compilations(), 2);
    }
}
