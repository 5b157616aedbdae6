//! `cp_io::run` on real standard streams, which only a process of its own can show.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::sandbox::{Run, Sandbox};

const DIVIDER: &str = "fn main() {
    cp_io::run(|input, output| {
        while !input.at_end() {
            output.line(12 / input.read::<u8>()?);
        }
        Ok(())
    });
}";

#[test]
fn output_survives_errors_and_panics_and_a_dialogue_needs_no_flush() {
    let sandbox = Sandbox::with_cp_io(DIVIDER);
    sandbox.cargo(&["build", "--quiet"]).expect(0, &[]);
    let program = || Command::new(sandbox.root.join("target/debug/app"));
    let with_input = |text: &str| {
        sandbox.write("input", text);
        let mut command = program();
        command.stdin(File::open(sandbox.root.join("input")).unwrap());
        command
    };
    let failed = Run::of(&mut with_input("4\n x")).expect(1, &[]);
    assert_eq!(failed.text, "3\na read failed at app/src/main.rs:4:36\ninput line 2, column 2: expected u8, found \"x\"\n");
    assert_eq!(Run::of(&mut with_input("4 0")).expect(101, &["divide by zero"]).stdout, "3\n");
    if cfg!(target_os = "linux") {
        let full = File::options().write(true).open("/dev/full").unwrap();
        Run::of(with_input("4").stdout(full)).expect(1, &["cannot write the output"]);
    }

    let mut child = program().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, reply) in [("6\n", "2"), ("2\n", "6")] {
        child.stdin.as_ref().unwrap().write_all(question.as_bytes()).unwrap();
        assert_eq!(replies.next().unwrap().unwrap(), reply);
    }
    assert!(child.wait().unwrap().success());
}

const LIBRARY: &str = "pub use std::process::exit as quit;
pub fn quit_on_a_thread() { std::thread::spawn(|| quit(0)).join().unwrap() }
pub fn say(number: u8) { print!(\"{number} \") }";

/// Cargo's build, the quick build and the bundle must each print `expected`.
fn assert_prints_everywhere(statements: &str, expected: &str, is_sole_writer: bool) {
    let source = format!("fn main() {{ cp_io::run(|_, output| {{ {statements}; Ok(()) }}) }}");
    let sandbox = Sandbox::with_cp_io(&source);
    sandbox.members(&["app", "library"]);
    sandbox.package("library", "");
    sandbox.write("library/src/lib.rs", LIBRARY);
    let manifest = sandbox.read("app/Cargo.toml") + "library.path = \"../library\"\n";
    sandbox.write("app/Cargo.toml", manifest);
    sandbox.test("case", "", expected);

    assert_eq!(sandbox.cargo(&["run", "--quiet", "-p", "app"]).expect(0, &[]).stdout, expected);
    sandbox.run(&["judge"]).expect(0, &["app: AC"]).without("warning");
    let verdict = format!("fn is_sole_writer() -> bool {{ {is_sole_writer} }}");
    assert!(sandbox.read("target/bundles/app.rs").contains(&verdict));
}

#[test]
#[cfg(any(windows, target_os = "linux"))]
fn a_librarys_exit_on_another_thread_loses_no_held_output() {
    assert_prints_everywhere("output.print(1); library::quit_on_a_thread()", "1", true);
}

#[test]
fn a_librarys_print_stays_in_order_up_to_a_renamed_exit() {
    let statements = "output.print((1, \"\")); library::say(2); output.print(3);
        if std::env::args().len() > 0 { library::quit(0) }";
    assert_prints_everywhere(statements, "1 2 3", false);
}
