//! Interactive problems, and who gets the blame.

use crate::sandbox::Sandbox;

/// Passes its input to the solution as an order, and accepts the reply `right`.
const INTERACTOR: &str = r#"fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let is_kattis = std::path::Path::new(arguments.last().unwrap()).is_dir();
    let order = std::fs::read_to_string(&arguments[1]).unwrap();
    let start = std::time::Instant::now();
    while order == "wait" && start.elapsed().as_millis() < 1600 {}
    println!("{order}");
    let reply = std::io::stdin().lines().next().map_or("nothing".into(), Result::unwrap);
    assert!(reply != "poison");
    std::fs::write(&arguments[2], &reply).unwrap();
    println!("bye");
    eprintln!("got {reply}");
    std::process::exit(i32::from(reply != "right") + if is_kattis { 42 } else { 0 });
}"#;

/// Does the steps of the order that it reads.
const SOLUTION: &str = r#"use std::io::Write;
fn main() {
    let mut lines = std::io::stdin().lines().map(Result::unwrap);
    for step in lines.next().unwrap().split(' ') {
        match step {
            "crash" => panic!(),
            "spin" => loop { std::hint::black_box(0); },
            "flood" => loop { std::io::stdout().write_all(&[b'x'; 4096]).unwrap() },
            "read" => drop(lines.next().unwrap()),
            "unflushed" => print!("right"),
            "quit" => return,
            "wait" => println!("right"),
            reply => println!("{reply}"),
        }
    }
}"#;

fn problem(keys: &str) -> Sandbox {
    let limits = "time-limit-ms = 100\noutput-limit-mib = 1";
    let sandbox =
        Sandbox::with_problem(&format!("interactor = \"talk.rs\"\n{limits}\n{keys}"), SOLUTION);
    sandbox.write("app/talk.rs", INTERACTOR);
    sandbox
}

#[test]
fn blame_follows_one_order_however_the_two_race() {
    const COPIES: usize = 5;
    for keys in ["", "convention = \"kattis\""] {
        let sandbox = problem(keys);
        for (order, verdict) in [
            ("right read", "AC"),
            ("right extra", "AC"),
            ("wrong", "WA"),
            ("quit", "WA"),
            ("wrong crash", "WA"),
            ("wrong spin", "WA"),
            ("wrong read read", "WA"),
            ("crash", "RE"),
            ("right crash", "RE"),
            ("right read read", "RE"),
            ("spin", "TLE"),
            ("right spin", "TLE"),
            ("right flood", "OLE"),
        ] {
            for copy in 0..COPIES {
                sandbox.write(&format!("judge-data/app/{copy}.in"), order);
            }
            let run = sandbox.run(&["judge", "--all", "--jobs=4"]);
            let others = run.text.matches(&format!("({verdict})")).count();
            run.expect(i32::from(verdict != "AC"), &[&format!("app: {verdict}")]);
            assert!(verdict == "AC" || others == COPIES - 1, "{order}");
        }
    }
}

#[test]
fn a_broken_interactor_comes_before_any_verdict() {
    let sandbox = problem("");
    sandbox.write("judge-data/app/case.in", "poison crash");
    let broken = "the interactor, on judge-data/app/case.in, failed: panicked";
    sandbox.run(&["judge"]).expect(2, &[broken]);
}

#[test]
fn a_deadlock_is_a_time_limit_but_a_slow_interactor_is_none() {
    let sandbox = problem("");
    sandbox.write("judge-data/app/case.in", "unflushed read");
    let phrases = ["app: TLE", "interactor: unflushed read", "flush the output"];
    sandbox.run(&["judge"]).expect(1, &phrases);
    sandbox.write("judge-data/app/case.in", "wait");
    sandbox.run(&["judge"]).expect(0, &["app: AC"]);
}

#[test]
#[cfg(target_os = "linux")]
fn an_interactor_may_work_in_a_child_process() {
    let sandbox = Sandbox::with_problem("interactor = \"talk.sh\"", SOLUTION);
    let counting = "sh -c 'i=0; while [ $i -lt 200000 ]; do i=$((i + 1)); done'";
    sandbox.script("app/talk.sh", &format!("echo wrong crash; read reply; {counting}; exit 1"));
    sandbox.write("judge-data/app/case.in", "-");
    sandbox.run(&["judge"]).expect(1, &["app: WA"]);
}

#[test]
fn the_conversation_is_shown_with_who_said_what() {
    let sandbox = problem("");
    sandbox.write("judge-data/app/case.in", "wrong");
    let phrases = ["the interactor says: got wrong", "solution:   wrong", "interactor: bye"];
    sandbox.run(&["judge"]).expect(1, &phrases);
    sandbox.write("judge-data/app/case.in", "right");
    let whole = "interactor: right\n      solution:   right\n      interactor: bye\n";
    sandbox.run(&["judge", "--test=case"]).expect(0, &[whole]);
}

#[test]
fn a_checker_judges_what_the_interactor_wrote() {
    let sandbox = problem("checker = \"check.rs\"");
    let checker = "fn main() {
        let read = |index| std::fs::read(std::env::args().nth(index).unwrap()).unwrap();
        std::process::exit(i32::from(read(2) != read(3)));
    }";
    sandbox.write("app/check.rs", checker);
    sandbox.write("judge-data/app/case.in", "right");
    sandbox.run(&["judge"]).expect(2, &["there is no answer file"]);
    sandbox.test("case", "right", "right");
    sandbox.run(&["judge"]).expect(0, &["app: AC"]);
    sandbox.test("case", "right", "other");
    sandbox.run(&["judge"]).expect(1, &["the checker rejects it"]);
}
