//! Judging, against the bare work.

use std::fs::{self, File};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::sandbox::Sandbox;
use crate::{checkout, compare, compare_times, repository, through_cargo, time, Clock};

fn star_battle() -> (Sandbox, String) {
    let read = |path: &str| fs::read_to_string(repository().join(path)).unwrap();
    let solution = read("star-battle/src/main.rs");
    let sandbox = Sandbox::with_cp_io(&solution);
    let manifest = sandbox.read("app/Cargo.toml");
    sandbox
        .write("app/Cargo.toml", manifest.replace("edition", "rust-version = \"1.75\"\nedition"));
    let [input, answer] =
        ["in", "out"].map(|end| read(&format!("judge-data/star-battle/sample-1.{end}")));
    sandbox.test("0", &input, &answer);
    (sandbox, solution)
}

fn compile(sandbox: &Sandbox, source: &str, program: &str) -> Command {
    sandbox.command("rustc", &["-O", "--edition=2021", source, "-o", program])
}

pub fn edit_to_verdict() {
    let (sandbox, solution) = star_battle();
    let edit_and_judge = |round| {
        sandbox.write("app/src/main.rs", format!("{solution}// Edit {round}\n"));
        through_cargo(&sandbox, &["judge"])
    };
    let alone = |_| compile(&sandbox, "target/bundles/app.rs", "alone");
    compare("An edit to a verdict / rustc -O", Clock::Wall, [&edit_and_judge, &alone]);
}

pub fn tiny_tests() {
    const TESTS: usize = 1000;
    let (sandbox, _) = star_battle();
    let [input, answer] = ["in", "out"].map(|end| sandbox.read(&format!("judge-data/app/0.{end}")));
    (1..TESTS).for_each(|number| sandbox.test(&number.to_string(), &input, &answer));
    time(through_cargo(&sandbox, &["bundle"]), Clock::Wall);
    time(compile(&sandbox, "target/bundles/app.rs", "alone"), Clock::Wall);

    let judge = |_| time(through_cargo(&sandbox, &["judge"]), Clock::Wall);
    let bare_loop = |_| {
        let start = Instant::now();
        for number in 0..TESTS {
            let input =
                File::open(sandbox.root.join(format!("judge-data/app/{number}.in"))).unwrap();
            let mut command = Command::new(sandbox.root.join("alone"));
            assert!(command.stdin(input).stdout(Stdio::null()).status().unwrap().success());
        }
        start.elapsed()
    };
    compare_times(
        "1,000 tiny tests / a bare loop",
        [&judge as &dyn Fn(usize) -> Duration, &bare_loop],
    );
}

pub fn busy_tests() {
    let busy = "fn main() { for step in 0..500_000_000u64 { std::hint::black_box(step); } }";
    let sandbox = Sandbox::with_problem("", busy);
    (0..10).for_each(|number| sandbox.test(&number.to_string(), "-", ""));
    let judge = |jobs| through_cargo(&sandbox, &["judge", "--jobs", jobs]);
    compare("Ten busy tests, --jobs 2 / --jobs 1", Clock::Wall, [&|_| judge("2"), &|_| judge("1")]);
}

/// Here the aliases themselves are called, since Cargo reads every member before it runs one.
pub fn large_workspace() {
    let [large, small] = ["HEAD"; 2].map(checkout);
    let names: Vec<String> =
        (2..300).map(|number| format!("round/{}/p{number}", number / 6)).collect();
    let mut add = large.command(env!("CARGO"), &["new-problem"]);
    add.args(names);
    time(add, Clock::Wall);
    let judge = |sandbox: &Sandbox| sandbox.command(env!("CARGO"), &["judge", "star-battle"]);
    compare(
        "An unchanged problem among 300 / among 2",
        Clock::Wall,
        [&|_| judge(&large), &|_| judge(&small)],
    );
}

pub fn exchanges() {
    let solution =
        "fn main() { for line in std::io::stdin().lines() { println!(\"{}\", line.unwrap()) } }";
    let interactor = "fn main() {
        let mut replies = std::io::stdin().lines();
        for question in 0..100_000 {
            println!(\"{question}\");
            assert_eq!(replies.next().unwrap().unwrap(), question.to_string());
        }
    }";
    let sandbox =
        Sandbox::with_problem("interactor = \"talk.rs\"\ntime-limit-ms = 20000", solution);
    sandbox.write("app/talk.rs", interactor);
    sandbox.write("judge-data/app/case.in", "-");
    time(compile(&sandbox, "app/src/main.rs", "solution"), Clock::Wall);
    time(compile(&sandbox, "app/talk.rs", "interactor"), Clock::Wall);

    let bare = "rm -f back; mkfifo back; ./interactor <back | ./solution >back";
    compare(
        "100,000 exchanges / over two bare pipes",
        Clock::Wall,
        [&|_| through_cargo(&sandbox, &["judge"]), &|_| sandbox.command("sh", &["-c", bare])],
    );
}
