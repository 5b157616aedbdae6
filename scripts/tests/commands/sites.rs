//! A problem is judged by the rules of its own site.

use crate::sandbox::{Run, Sandbox, ECHO};
use crate::verdicts::MISBEHAVING;

const GEN: &str = "fn main() { let gen = 3; print!(\"{gen}\") }";
const LET_CHAIN: &str = "fn main() { if let Some(x) = Some(3) && x > 0 { print!(\"{x}\") } }";

fn on_site(keys: &str, source: &str) -> Sandbox {
    let sandbox = Sandbox::with_problem(keys, source);
    sandbox.test("case", "-", "3");
    sandbox
}

/// The middle number of the local compiler's version.
fn local_rust() -> u32 {
    let version = Run::of(std::process::Command::new("rustc").arg("-V")).stdout;
    version.split('.').nth(1).unwrap().parse().unwrap()
}

/// Else rustup may offer a newer compiler.
fn judged_by_local_rust(sandbox: &Sandbox, problem: &str) -> Run {
    Run::of(sandbox.scripts(&["judge", problem]).env("RUSTC", "rustc"))
}

/// Before 1.85 the missing edition stops the run, and from then on the verdict is `CE`.
#[track_caller]
fn expect_too_old_for_let_chains(judged: Run) {
    judged.expect(if local_rust() < 85 { 2 } else { 1 }, &["rustup toolchain install 1.89"]);
}

#[test]
fn the_sites_edition_counts_unless_a_key_overrides_it() {
    let atcoder = "url = \"https://atcoder.jp/contests/abc300/tasks/abc300_a\"";
    if local_rust() < 88 {
        expect_too_old_for_let_chains(judged_by_local_rust(&on_site(atcoder, LET_CHAIN), "app"));
        return;
    }
    let refused =
        ["app: CE", "by the rules of atcoder", "edition 2024", "set `rust-version` or `edition`"];
    on_site(atcoder, GEN).run(&["judge"]).expect(1, &refused);
    on_site(atcoder, LET_CHAIN).run(&["judge", "--debug"]).expect(1, &["CE"]).without("judge has");
    on_site(atcoder, GEN).run(&["judge", "--debug"]).expect(0, &["AC"]).without("stood in");
    on_site("rust-version = \"1.999\"", "fn main() { 1u8.newer() }")
        .run(&["judge"])
        .expect(1, &["rustup toolchain install 1.999"]);
    on_site("site = \"luogu\"", GEN).run(&["bundle"]).expect(1, &["app: CE"]);
    on_site(atcoder, LET_CHAIN).run(&["judge"]).expect(0, &["passed, by the rules of atcoder"]);
    on_site(&format!("{atcoder}\nedition = \"2021\""), GEN).run(&["judge"]).expect(0, &["AC"]);
    on_site(&format!("{atcoder}\nsite = \"kattis\""), GEN)
        .run(&["judge"])
        .expect(0, &["of kattis"]);

    for (site, code) in [("codeforces", 0), ("kattis", 1)] {
        let sandbox = on_site("", LET_CHAIN);
        sandbox.package(
            "app",
            &format!("edition = \"2024\"\n[package.metadata.judge]\nsite = {site:?}"),
        );
        sandbox.run(&["judge"]).expect(code, &[site]);
    }
    on_site("site = \"codeforces\"", GEN).run(&["judge"]).expect(0, &["edition 2021"]);
}

#[test]
fn a_new_problem_of_a_2024_site_builds_with_cargo_too() {
    let sandbox = Sandbox::with_cp_io(ECHO);
    sandbox.run(&["new-problem", "atcoder/abc300/a"]).expect(0, &[]);
    sandbox.write("judge-data/atcoder-abc300-a/sample-1.out", "3");
    sandbox.write("atcoder/abc300/a/src/main.rs", LET_CHAIN);
    let judged = judged_by_local_rust(&sandbox, "atcoder/abc300/a");
    if local_rust() < 88 {
        expect_too_old_for_let_chains(judged);
    } else {
        judged.expect(0, &["AC", "by the rules of atcoder"]);
        assert_eq!(sandbox.cargo(&["run", "--package=atcoder-abc300-a"]).stdout, "3");
    }
}

/// This uses stand-ins for rustup and for its Rust 1.60, which leave marks.
#[test]
#[cfg(unix)]
fn the_sites_own_compiler_is_taken_from_rustup_and_builds_the_provided_crates() {
    let keys = "site = \"ntucpc\"\nrust-version = \"1.60\"\nprovided-crates = [\"lib\"]
        [dependencies]\nlib.path = \"../lib\"";
    let sandbox = on_site(keys, "fn main() { print!(\"{}\", lib::THREE) }");
    sandbox.package("lib", "");
    sandbox.write("lib/src/lib.rs", "pub const THREE: u8 = 3;");
    let (root, path) = (sandbox.root.display(), std::env::var("PATH").unwrap());
    let rustup = format!(
        "case \"$*\" in
            'toolchain list') printf 'stable-x (default)\\n1.6.0-x\\n1.60.0-x\\n1.600.0-x\\n' ;;
            'which --toolchain 1.60.0-x rustc') echo '{root}/old/rustc' ;;
            *) exit 1 ;;
        esac"
    );
    sandbox.script("bin/rustup", &rustup);
    let rustc = format!(
        "echo \"$*\" >> '{root}/calls'
        case \"$*\" in -vV) rustc -vV | sed '1s/1\\.[0-9]*/1.60/' ;; *) exec rustc \"$@\" ;; esac"
    );
    sandbox.script("old/rustc", &rustc);
    sandbox.script("old/cargo", &format!("exec '{}' \"$@\"", env!("CARGO")));

    let mut judge = sandbox.scripts(&["judge"]);
    judge.env("PATH", format!("{root}/bin:{path}")).env_remove("RUSTC");
    Run::of(&mut judge).expect(0, &["app: AC", "rustc 1.60"]).without("stood in");
    let calls = sandbox.read("calls");
    assert!(calls.contains("bundle.rs") && calls.contains("lib/src/lib.rs"), "{calls}");
    Run::of(judge.env("RUSTC", "rustc")).expect(0, &["stood in for 1.60"]);
}

#[test]
fn each_site_compares_in_its_own_way_and_gives_way_to_keys() {
    let outputs = ["yes 1\n2", "YES  1\n\n2", "YES 1 2"];
    for (keys, codes) in [
        ("", [1, 1, 1]),
        ("site = \"kattis\"", [0, 0, 0]),
        ("site = \"dmoj\"", [1, 0, 1]),
        ("site = \"kattis\"\ncompare = \"lines\"\nignore-case = false", [1, 1, 1]),
        ("site = \"dmoj\"\nchecker = \"check.rs\"", [0, 0, 0]),
    ] {
        let sandbox = Sandbox::with_problem(keys, ECHO);
        sandbox.write("app/check.rs", "fn main() {}");
        for (output, code) in outputs.into_iter().zip(codes) {
            sandbox.test("case", output, "YES 1\n2\n");
            sandbox.run(&["judge"]).expect(code, &[]);
        }
    }
}

#[test]
fn the_sites_limits_hold_for_source_and_output() {
    let long =
        format!("const _: &str = \"{}\";\n{MISBEHAVING}", "x".repeat(55_000)).replace("//!", "//");
    Sandbox::with_problem("site = \"codechef\"", &long)
        .run(&["bundle"])
        .expect(1, &["the limit is 50,000"]);
    let sandbox = Sandbox::with_problem("site = \"kattis\"", &long);
    sandbox.test("case", "flood", "done");
    sandbox.run(&["judge"]).expect(1, &["app: OLE", "8 MiB"]);
}

#[test]
#[cfg(target_os = "linux")]
fn untouched_memory_and_threads_count_where_the_site_counts_them() {
    let program = |stack_mib: u32, untouched_mib: &[u32]| {
        let work = format!(
            "let held = {untouched_mib:?}.map(|size: usize| vec![0u8; size << 20]);
            std::hint::black_box(&held); print!(\"3\")"
        );
        match stack_mib {
            0 => format!("fn main() {{ {work} }}"),
            _ => format!(
                "fn main() {{ std::thread::Builder::new().stack_size({stack_mib} << 20)
                    .spawn(|| {{ {work} }}).unwrap().join().unwrap() }}"
            ),
        }
    };
    for (site, stack_mib, untouched_mib, verdict) in [
        ("codechef", 0, &[300][..], "AC"),
        ("kattis", 0, &[300], "MLE"),
        ("kattis", 256, &[1], "MLE"),
        ("dmoj", 0, &[240], "AC"),
        ("dmoj", 0, &[300], "MLE"),
        ("codeforces", 0, &[240], "AC"),
        ("codeforces", 0, &[150, 150], "MLE"),
        ("codeforces", 256, &[240], "AC"),
        ("codeforces", 400, &[240], "AC"),
        ("codeforces", 1024, &[240], "AC"),
        ("codeforces", 256, &[300], "MLE"),
        ("codeforces", 256, &[150, 150], "MLE"),
        ("codeforces", 64, &[240], "AC"),
        ("codeforces", 64, &[250, 250], "MLE"),
        ("dmoj", 1, &[1], "starts a thread, which this judge forbids"),
        ("dmoj", 1024, &[1], "starts a thread, which this judge forbids"),
        ("ntucpc", 256, &[1], "starts a thread, which this judge forbids"),
    ] {
        let sandbox = on_site(&format!("site = {site:?}"), &program(stack_mib, untouched_mib));
        sandbox.run(&["judge"]).expect(i32::from(verdict != "AC"), &[verdict]);
    }
    let named = format!("// No zombies spawn here.\n{}", program(0, &[150, 150]));
    on_site("site = \"codeforces\"", &named).run(&["judge"]).expect(1, &["MLE"]);
    let unstarted =
        "fn main() { if std::env::args().len() > 1 { std::thread::spawn(|| ()); } print!(\"3\") }";
    on_site("site = \"dmoj\"", unstarted).run(&["judge"]).expect(0, &["app: AC"]);
}

#[test]
fn a_sites_condition_holds_in_every_build_and_is_decided_in_the_bundle() {
    let source = "fn main() { #[cfg(not(atcoder))] print!(\"local\"); print!(\"{}\", 2 + cfg!(atcoder) as u8) }";
    let sandbox = on_site("site = \"atcoder\"\nedition = \"2021\"", source);
    sandbox.run(&["judge", "--debug"]).expect(0, &["AC"]);
    sandbox.run(&["judge"]).expect(0, &["AC"]).without("different outputs");
    assert!(!sandbox.read("target/bundles/app.rs").contains("atcoder"));
}

#[test]
#[cfg(unix)]
fn code_that_needs_unix_does_not_compile_on_a_site_that_runs_windows() {
    let judge = |items: &str| {
        let source = format!("{items}\nfn main() {{ print!(\"{{}}\", three()) }}");
        on_site("site = \"codeforces\"", &source).run(&["judge"])
    };
    for (statements, place) in [
        ("use std::os::fd::AsRawFd;", "main.rs:1: `std::os::fd`"),
        ("use std::{os::{raw, unix}};", "main.rs:1: `std::os::unix`"),
        ("use std::os as system; use system::*; use unix::io;", "main.rs:1: `std::os::unix`"),
        ("extern \"C\" { fn sbrk(by: isize); } unsafe { sbrk(0) };", "main.rs:1: `sbrk`"),
        ("let _ = std::fs::metadata(\"/dev/fd/0\");", "main.rs:1: \"/dev/fd/0\""),
    ] {
        judge(&format!("fn three() -> i32 {{ {statements} 3 }}"))
            .expect(1, &["app: CE", place, "Windows"]);
    }
    judge("#[cfg(unix)] fn three() -> i32 { 3 }").expect(1, &["main.rs:2", "on Windows"]);
    for statements in [
        "#[cfg(unix)] use std::os::fd::*; mod only { #![cfg(unix)] use std::os::unix; }",
        "match 1 { #[cfg(unix)] 1 => { use std::os::fd; } _ => {} }",
        "macro_rules! never { () => { use std::os::fd; } } trait Own { fn syscall(&self); }",
        "if cfg!(unix) { let _ = std::fs::metadata(\"/dev/stdin\"); }",
        "use std::os::raw::c_int; let (fd, unix): (c_int, _) = (1, 2); format!(\"{fd}{unix:3}\");",
    ] {
        judge(&format!("fn three() -> i32 {{ {statements} 3 }}"))
            .expect(0, &["app: AC"])
            .without("unchecked on");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ended_threads_hide_no_memory_and_take_none() {
    let start = "std::thread::Builder::new().stack_size(200 << 20)";
    let pause = "|| std::thread::sleep(std::time::Duration::from_millis(20))";
    for threads in [
        "for _ in 0..300 { std::thread::scope(|all| { all.spawn(|| ()); }) }".to_owned(),
        "for _ in 0..30 { std::thread::spawn(|| ()).join().unwrap() }".into(),
        format!("std::thread::scope(|all| for _ in 0..3 {{ {start}.spawn_scoped(all, {pause}).unwrap(); }});
            ({pause})();"),
    ] {
        for (mebibytes, verdict) in [(240, "AC"), (270, "MLE")] {
            let source = format!(
                "fn main() {{ {threads} std::hint::black_box(vec![0u8; {mebibytes} << 20]); print!(\"3\") }}"
            );
            let run = on_site("site = \"codeforces\"", &source).run(&["judge", "--all"]);
            run.expect(i32::from(verdict != "AC"), &[verdict]);
        }
    }
}

/// Rust links with GNU ld before 1.90, and on Arm. Unlike lld, it goes by the order of its inputs.
#[test]
#[cfg(target_os = "linux")]
fn a_threads_stack_is_spared_under_gnu_ld_too() {
    let source = "fn main() {
        let mebibytes: usize = std::io::read_to_string(std::io::stdin()).unwrap().parse().unwrap();
        let work = move || drop(std::hint::black_box(vec![0u8; mebibytes << 20]));
        std::thread::Builder::new().stack_size(512 << 20).spawn(work).unwrap().join().unwrap();
        print!(\"3\")
    }";
    let sandbox = on_site("site = \"codeforces\"", source);
    let rustc = sandbox.script("with-gnu-ld", "exec rustc \"$@\" -Clink-arg=-fuse-ld=bfd");
    for (mebibytes, verdict) in [("200", "AC"), ("300", "MLE")] {
        sandbox.test("case", mebibytes, "3");
        for arguments in [&["judge"][..], &["judge", "--all"]] {
            let run = Run::of(sandbox.scripts(arguments).env("RUSTC", &rustc));
            run.expect(i32::from(verdict != "AC"), &[&format!("app: {verdict}")]);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_linker_that_refuses_our_own_flags_is_no_compile_error() {
    let sandbox = on_site("site = \"codeforces\"", "fn main() { print!(\"3\") }");
    let refusing = "case \"$*\" in *--wrap=*) set -- \"$@\" -Clink-arg=-Wl,--unheard-of ;; esac
        exec rustc \"$@\"";
    let rustc = sandbox.script("refusing", refusing);
    for command in ["judge", "bundle"] {
        let run = Run::of(sandbox.scripts(&[command]).env("RUSTC", &rustc));
        run.expect(2, &["does not work as a compiler here", "--unheard-of"]).without("app: CE");
    }
}

#[test]
#[cfg(unix)]
fn a_nightly_compiler_takes_no_feature_for_a_site() {
    let sandbox =
        on_site("site = \"kattis\"", "#![feature(never_type)] fn main() { print!(\"3\") }");
    let nightly = "[ \"$1\" = -vV ] && { rustc -vV | sed '1s/ (/-nightly (/'; exit; }
        RUSTC_BOOTSTRAP=1 exec rustc \"$@\"";
    let nightly = sandbox.script("nightly", nightly);
    Run::of(sandbox.scripts(&["judge"]).env("RUSTC", &nightly))
        .expect(1, &["app: CE", "never_type"]);
    Run::of(sandbox.scripts(&["judge", "--debug"]).env("RUSTC", &nightly)).expect(0, &["app: AC"]);
}

#[test]
#[cfg(unix)]
fn the_verdict_names_a_check_that_could_not_be_made() {
    let sandbox = on_site("rust-version = \"1.60\"", "fn main() { print!(\"3\") }");
    sandbox.script("bin/clippy-driver", "exit 1");
    let path = format!("{}/bin:{}", sandbox.root.display(), std::env::var("PATH").unwrap());
    Run::of(sandbox.scripts(&["judge"]).env("PATH", path)).expect(
        0,
        &["1.60); unchecked for newer items of std, which takes `rustup component add clippy`"],
    );
}

#[test]
fn syntax_that_the_sites_compiler_lacks_is_a_compile_error() {
    let source = "fn main() {\nmatch 1 { 0..2 => print!(\"3\"), _ => {} } }";
    on_site("site = \"ntucpc\"", source).run(&["judge"]).expect(1, &["app: CE", "main.rs:2"]);
}

#[test]
fn an_address_with_no_row_is_said_to_have_no_rules() {
    let sandbox =
        on_site("url = \"https://www.example.org/problem/1\"", "fn main() { print!(\"3\") }");
    sandbox.run(&["judge"]).expect(0, &["passed, with no rules known for example.org"]);
}

#[test]
fn standard_error_counts_where_the_site_limits_it() {
    let noisy = |mebibytes| {
        format!("fn main() {{ eprint!(\"{{}}\", \"x\".repeat({mebibytes} << 20)); print!(\"3\") }}")
    };
    for (site, mebibytes, verdict) in
        [("dmoj", 2, "OLE"), ("kattis", 2, "AC"), ("kattis", 8, "OLE"), ("codechef", 8, "AC")]
    {
        let run = on_site(&format!("site = {site:?}"), &noisy(mebibytes)).run(&["judge"]);
        run.expect(i32::from(verdict != "AC"), &[&format!("app: {verdict}")]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn on_codeforces_a_thread_hides_no_allocation_and_its_stack_is_free() {
    let source = "use std::{hint::black_box, thread::Builder};
        fn main() {
            let text = std::io::read_to_string(std::io::stdin()).unwrap();
            let v: Vec<usize> = text.split(' ').map(|it| it.parse::<usize>().unwrap() << 20).collect();
            let before = black_box(vec![0u8; v[0]]);
            for size in [v[1], v[1], 0].map(|heap| (v[2], heap)).into_iter().chain([(v[2], v[3])]) {
                let work = move || drop(black_box(vec![0u8; size.1]));
                Builder::new().stack_size(size.0).spawn(work).unwrap().join().unwrap();
            }
            print!(\"{}\", 3 + before.len() % 2)
        }";
    let sandbox = on_site("site = \"codeforces\"", source);
    // The heap before any thread and in the first ones, each one's stack, and the last one's heap.
    for (mebibytes, verdict) in [
        ("1 200 1024 200", "AC"),
        ("1 300 64 1", "MLE"),
        ("150 150 64 1", "MLE"),
        ("1 1 256 300", "MLE"),
    ] {
        sandbox.test("case", mebibytes, "3");
        sandbox.run(&["judge"]).expect(i32::from(verdict != "AC"), &[&format!("app: {verdict}")]);
    }
}
