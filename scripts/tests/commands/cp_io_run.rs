//! `cp_io::run` on real standard streams, which only a process of its own can show.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};

use crate::sandbox::{Run, Sandbox};

const DIVIDER: &str = "fn main() {
    cp_io::run(|input, output| {
        while !input.at_end() {
            match input.read::<u8>()? {
                100 => output.flush(),
                divisor => output.line(12 / divisor),
            }
        }
        Ok(())
    });
}";

#[test]
fn output_survives_errors_and_panics_and_a_dialogue_works() {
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
    assert_eq!(failed.text, "3\na read failed at app/src/main.rs:4:25\ninput line 2, column 2: expected u8, found \"x\"\n");
    assert_eq!(Run::of(&mut with_input("4 0")).expect(101, &["divide by zero"]).stdout, "3\n");
    if cfg!(target_os = "linux") {
        let full = File::options().write(true).open("/dev/full").unwrap();
        Run::of(with_input("4").stdout(full)).expect(1, &["cannot write the output"]);
    }

    let mut child = program().stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut replies = BufReader::new(child.stdout.take().unwrap()).lines();
    for (question, reply) in [("6 100\n", "2"), ("2 100\n", "6")] {
        child.stdin.as_ref().unwrap().write_all(question.as_bytes()).unwrap();
        assert_eq!(replies.next().unwrap().unwrap(), reply);
    }
    assert!(child.wait().unwrap().success());
}
