//! `Writer::exit`, which only a process of its own can show. The test starts itself again.

use std::process::{Command, Output};

use cp_io::Writer;

const ROLE: &str = "CP_IO_TEST_ROLE";

fn run_again(role: &str) -> Output {
    let mut command = Command::new(std::env::current_exe().unwrap());
    command.args(["--nocapture", "exit_flushes"]).env(ROLE, role).output().unwrap()
}

fn print_and_exit(mut output: Writer) -> ! {
    output.line("the answer");
    output.exit()
}

#[test]
fn exit_flushes_and_reports_a_failed_write() {
    match std::env::var(ROLE).as_deref() {
        Ok("sound") => print_and_exit(Writer::new(std::io::stdout())),
        Ok(_) => print_and_exit(Writer::new(&mut [0; 4][..])),
        Err(_) => {}
    }
    let sound = run_again("sound");
    assert_eq!(sound.status.code(), Some(0));
    assert!(sound.stdout.ends_with(b"the answer\n"), "{sound:?}");

    let full = run_again("full");
    assert_eq!(full.status.code(), Some(1));
    assert!(full.stderr.starts_with(b"cannot write the output: "), "{full:?}");
}
