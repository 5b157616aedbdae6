//! Checkers, by both conventions.

use crate::sandbox::{Sandbox, ECHO};

/// Tells what it was given, spoils its files, and exits with the code that the output gives.
const TESTLIB: &str = r#"fn main() {
    let paths: Vec<String> = std::env::args().skip(1).collect();
    let texts: Vec<String> = paths.iter().map(|path| std::fs::read_to_string(path).unwrap()).collect();
    eprintln!("{texts:?}");
    paths.iter().for_each(|path| std::fs::write(path, "spoilt").unwrap());
    std::process::exit(texts[1].parse().unwrap_or(0));
}"#;

fn with_checker(keys: &str, checker: &str) -> Sandbox {
    let sandbox = Sandbox::with_cp_io(ECHO);
    sandbox.add_keys(&format!("checker = \"check.rs\"\n{keys}"));
    sandbox.write("app/check.rs", checker);
    sandbox
}

#[test]
fn testlibs_codes_are_verdicts_and_the_stored_files_are_safe() {
    let sandbox = with_checker("", TESTLIB);
    for code in ["0", "1", "2", "4", "7", "8"] {
        sandbox.test(code, code, "\u{FEFF}answer");
    }
    let phrases = [
        r#"1.in: the checker says: ["1", "1", "answer"]"#,
        "output:   1",
        "also: 2 (WA), 4 (WA), 7 (WA), 8 (WA)",
    ];
    sandbox.run(&["judge", "--all"]).expect(1, &phrases).without("broken");
    assert_eq!(
        [sandbox.read("judge-data/app/1.in"), sandbox.read("judge-data/app/1.out")],
        ["1", "\u{FEFF}answer"]
    );
    sandbox.test("3", "3", "answer");
    sandbox
        .run(&["judge", "--all"])
        .expect(2, &["the checker, on judge-data/app/3.in, failed: exit code 3"]);
}

#[test]
fn a_checker_that_rejects_the_answer_too_is_broken_or_doubted() {
    let sandbox = with_checker("", TESTLIB);
    for code in ["1", "2"] {
        sandbox.test("case", "1", code);
        let broken =
            format!("the checker is broken: on judge-data/app/case.in, it exits with {code}");
        sandbox.run(&["judge"]).expect(2, &[&broken]).without("WA");
    }
    sandbox.test("case", "1", "\n");
    sandbox.run(&["judge"]).expect(1, &["app: WA"]).without("broken");
    sandbox.test("case", "1", "4");
    sandbox.run(&["judge"]).expect(1, &["app: WA", "the checker may be broken"]);

    sandbox.write("app/examples/app-generator.rs", "fn main() { print!(\"1\") }");
    sandbox.write("app/examples/app-reference.rs", ECHO);
    sandbox.run(&["stress"]).expect(2, &["the checker is broken"]);
    assert!(!sandbox.has("judge-data/app/stress-0.in"));
}

#[test]
fn a_missing_answer_is_judged_only_if_the_checker_needs_none() {
    let sandbox = with_checker("", TESTLIB);
    sandbox.write("judge-data/app/case.in", "2");
    sandbox.run(&["judge"]).expect(2, &["there is no answer file"]);
    sandbox.add_keys("needs-answer = false");
    sandbox.run(&["judge"]).expect(1, &[r#"says: ["2", "2", ""]"#]).without("broken");

    sandbox.write("app/examples/app-generator.rs", "fn main() { print!(\"4\") }");
    sandbox.test("sample-1", "0", "4");
    sandbox.run(&["stress"]).expect(2, &["it rejects the answer of judge-data/app/sample-1.in"]);
    sandbox.test("sample-1", "0", "0");
    sandbox.run(&["stress"]).expect(1, &["counterexample", "with no answer"]);
    assert!(
        sandbox.has("judge-data/app/stress-0.in") && !sandbox.has("judge-data/app/stress-0.out")
    );
}

#[test]
fn a_kattis_validator_may_use_cp_io_and_modules() {
    let checker = r#"mod codes;
    fn main() {
        let arguments: Vec<String> = std::env::args().collect();
        let read = |path| cp_io::Reader::new(std::fs::File::open(path).unwrap()).read::<i32>().unwrap();
        let output: i32 = cp_io::Reader::new(std::io::stdin()).read().unwrap();
        let message = format!("{} gave {output} for {}", read(&arguments[1]), read(&arguments[2]));
        std::fs::write(arguments[3].clone() + "judgemessage.txt", message).unwrap();
        println!("ignored");
        std::process::exit(codes::BASE + output);
    }"#;
    let sandbox = with_checker("convention = \"kattis\"", checker);
    sandbox.write("app/codes.rs", "pub const BASE: i32 = 40;");
    sandbox.test("1", "2", "2");
    sandbox.test("2", "2", "2");
    let run = sandbox.run(&["judge"]).expect(0, &["app: AC"]);
    assert_eq!(run.text.matches("prints on standard output, which is ignored").count(), 1);
    sandbox.test("2", "3", "2");
    sandbox.run(&["judge"]).expect(1, &["the checker says: 3 gave 3 for 2"]);
    sandbox.write("app/codes.rs", "pub const BASE: i32 = -2;");
    sandbox.run(&["judge"]).expect(2, &["failed: exit code 0"]);
    sandbox.write("app/codes.rs", "");
    sandbox.run(&["judge"]).expect(2, &["the checker does not compile", "app/check.rs:9"]);
}

#[test]
fn a_checker_that_cannot_run_is_named_with_the_cure() {
    let sandbox = Sandbox::with_problem("checker = \"check.cpp\"", ECHO);
    sandbox.test("case", "1", "1");
    sandbox.run(&["judge"]).expect(2, &["cannot find the checker app/check.cpp"]);
    sandbox.write("app/check.cpp", "");
    sandbox.run(&["judge"]).expect(2, &["`g++ -O2 -o app/check", "set `checker = \"check"]);
    for (keys, missing) in [
        ("interactor = [\"sh\", \"talk.sh\"]", "interactor app/talk.sh"),
        ("needs-answer = false\nchecker = [\"python3\", \"-u\", \"a.py\"]", "checker app/a.py"),
    ] {
        let sandbox = Sandbox::with_problem(keys, ECHO);
        sandbox.test("case", "1", "");
        sandbox.run(&["judge"]).expect(2, &[&format!("cannot find the {missing}")]);
    }
}

#[test]
#[cfg(unix)]
fn a_list_is_a_command_whose_words_stay_text() {
    let sandbox = Sandbox::with_problem(r#"checker = ["sh", "check it.sh", "$(two) words"]"#, ECHO);
    let replacing = "echo \"$1\" >&2; tr a b < \"$3\" > new; mv new \"$3\"; cmp -s \"$3\" \"$4\"";
    sandbox.write("app/check it.sh", replacing);
    sandbox.test("1", "a", "b");
    sandbox.test("2", "c", "b");
    let phrases = ["1 of 2", "2.in: the checker says: $(two) words"];
    sandbox.run(&["judge", "--all"]).expect(1, &phrases);
}

#[test]
#[cfg(unix)]
fn a_kattis_validators_flags_follow_the_paths() {
    let validator = "test -d \"$3\" && test \"$4 $5\" = 'float_tolerance 1e-6' && exit 42";
    for start in [r#""./v.sh""#, r#""sh", "-e", "v.sh""#, r#""/bin/sh", "v.sh""#] {
        for key in ["checker", "interactor"] {
            let keys = format!(
                "convention = \"kattis\"\n{key} = [{start}, \"float_tolerance\", \"1e-6\"]"
            );
            let sandbox = Sandbox::with_problem(&keys, "fn main() {}");
            sandbox.script("app/v.sh", validator);
            sandbox.test("case", "1", "1");
            sandbox.run(&["judge"]).expect(0, &["app: AC"]);
        }
    }
}

/// An input is `PASSES WORD`. The validator counts the passes in its folder, and takes an echo.
#[test]
#[cfg(unix)]
fn a_validator_may_ask_for_more_passes_up_to_a_limit() {
    let solution = "fn main() {
        let line = std::io::stdin().lines().next().unwrap().unwrap();
        println!(\"{}\", line.replace(\"1 bad\", \"wrong\"));
    }";
    for (key, greeting) in [("checker", ""), ("interactor", "cat \"$1\";")] {
        let keys = format!("convention = \"kattis\"\n{key} = \"v.sh\"");
        let sandbox = Sandbox::with_problem(&keys, solution);
        let validator = format!(
            r#"read left word < "$1"; {greeting} read reply; printf x >> "$3/count"
            test "$reply" = "$left $word" || {{ cat "$3/count" > "$3/judgemessage.txt"; exit 43; }}
            test $left = 1 || echo "$((left - 1)) $word" > "$3/nextpass.in"; exit 42"#
        );
        sandbox.script("app/v.sh", &validator);
        for (input, code, phrase) in [
            ("16 good\n", 0, "app: AC"),
            ("3 bad\n", 1, "says: xxx\n"),
            ("2 bad\n", 1, "case.in, in pass 2: "),
            ("17 good\n", 2, "asks for more than 16 passes"),
        ] {
            sandbox.test("case", input, "the answer of no pass");
            sandbox.run(&["judge"]).expect(code, &[phrase]).without("broken");
        }
    }
}
