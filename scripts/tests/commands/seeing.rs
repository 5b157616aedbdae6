//! What `--test` shows of one test, and what a full run says of standard error.

use crate::sandbox::Sandbox;

/// Prints each line of its input to both streams, and panics at `stop`.
const TALKER: &str = r#"fn main() {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        assert!(line != "stop");
        println!("{line}");
        eprintln!("saw {line}");
    }
}"#;

fn numbers(count: usize) -> String {
    (1..=count).fold(String::new(), |text, number| format!("{text}n{number}\n"))
}

#[test]
fn one_test_is_shown_whole_with_its_differences_marked() {
    let sandbox = Sandbox::with_problem("", TALKER);
    sandbox.test("case", &numbers(30), &numbers(31).replace("n7\n", "seven\n"));
    let run =
        sandbox.run(&["judge", "--test=case"]).expect(1, &["  n30\n", "saw n1\n", "saw n30\n"]);
    let rows = run.stdout.lines().filter(|line| line.contains(" |")).skip(1);
    let rows: Vec<Vec<&str>> = rows.map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(rows.len(), 31);
    assert_eq!(rows[29], ["30", "n30", "|", "n30"]);
    let marked: Vec<&[&str]> =
        rows.iter().filter(|row| row[0] == "!").map(|row| &row[1..]).collect();
    assert_eq!(marked, [&["7", "n7", "|", "seven"][..], &["31", "|", "n31"]]);
}

#[test]
fn it_is_shown_whatever_the_verdict() {
    let sandbox = Sandbox::with_problem("", TALKER);
    sandbox.test("passes", "a\n", "a\n");
    sandbox.run(&["judge", "--test=passes"]).expect(0, &["a      | a", "saw a"]).without("!");
    sandbox.test("crashes", "a\nstop\n", "a\nb\n");
    let phrases = ["app: RE", "a      | a", "saw a", "panicked at app/src/main.rs:3"];
    sandbox.run(&["judge", "--test=crashes"]).expect(1, &phrases);
    sandbox.write("judge-data/app/mine.in", "b\n");
    sandbox.run(&["judge", "--test=mine"]).expect(2, &["output:\n      b\n", "saw b"]);
}

#[test]
fn past_a_few_hundred_lines_a_file_has_the_rest() {
    let sandbox = Sandbox::with_problem("", TALKER);
    sandbox.test("case", &numbers(1000), &numbers(1000));
    let [output, stderr] =
        ["output", "stderr"].map(|name| format!("target/cp-scripts/last/app/{name}.txt"));
    let phrases = ["saw n300\n", "rest is in judge-data/app/case.in", &output, &stderr];
    sandbox.run(&["judge", "--test=case"]).expect(0, &phrases).without("n301");
    assert_eq!(sandbox.read(&output), numbers(1000));
    assert_eq!(sandbox.read(&stderr), numbers(1000).replace('n', "saw n"));
}

#[test]
fn a_full_run_mentions_a_passing_solutions_standard_error() {
    let sandbox = Sandbox::with_problem("", TALKER);
    sandbox.test("short", "a\n", "a\n");
    sandbox.test("long", "a\nb\n", "a\nb\n");
    let note = "it wrote to standard error, up to 12 bytes (long)";
    sandbox.run(&["judge"]).expect(0, &[note, "submit"]).without("saw");
}
