//! The program's own input and output, which lose nothing and stay in order.
//!
//! - Unless it is the sole writer, the writer has no buffer. Each piece goes straight to std's,
//!   where `println!` puts its own, and which `process::exit` flushes.
//! - The sole writer holds its output. That is sent when its thread or the program ends.
//! - Either way, the output is flushed before each read of the stream, since that may wait. A file
//!   or a full pipe gives 64 KiB a read, so the writes stay large.

use std::io::{self, stdin, stdout, Read};
use std::{process::exit, sync::Arc, sync::OnceLock};

use super::{writer::Pending, *};

/// The sole writer's output. A second `run` finds this taken, and gets no buffer.
static HELD: OnceLock<Arc<Pending>> = OnceLock::new();

// `process::exit` drops the thread-locals of the thread that calls it, and a writer then flushes.
// That serves where nothing calls `at_exit`. Linux does without, which shortens the compile.
thread_local!(static _LAST_WRITER: Writer<'static> = twin(HELD.get().unwrap()));

/// Calls `solve` with standard input and output.
///
/// The output stays in order with `println!`. It is flushed before the reader waits, and at the end,
/// also after an error, a panic or `process::exit`.
///
/// An error from `solve`, or a failed write, goes to standard error and gives exit code 1. No thread
/// is started.
///
/// ```no_run
/// cp_io::run(|input, output| {
///     output.line(input.read::<i64>()? * 2);
///     Ok(())
/// });
/// ```
pub fn run(solve: impl FnOnce(&mut Reader, &mut Writer) -> Result) {
    let mut output = Writer::new(stdout());
    if is_sole_writer() && HELD.set(output.pending.clone()).is_ok() {
        #[cfg(not(target_os = "linux"))]
        _LAST_WRITER.with(|_| {});
    } else {
        output.pending = Pending::new(0);
    }
    let solved = solve(&mut Reader::new(Input(twin(&output.pending))), &mut output);
    if let Err(error) = solved.and(output.try_flush()) {
        if let Some(caller) = error.1 {
            eprintln!("a read failed at {caller}");
        }
        eprintln!("{error}");
        exit(1);
    }
}

/// A second writer of the same output, to flush it with.
fn twin(pending: &Arc<Pending>) -> Writer<'static> {
    Writer { stream: Box::new(stdout()), pending: pending.clone() }
}

struct Input(Writer<'static>);

impl Read for Input {
    fn read(&mut self, bytes: &mut [u8]) -> io::Result<usize> {
        self.0.flush();
        stdin().read(bytes)
    }
}

/// The system calls this as the program ends, whichever thread ends it. Windows also calls it as
/// any thread ends, which does no harm.
#[allow(dead_code)]
extern "C" fn at_exit() {
    let Some(held) = HELD.get() else { return };
    // Windows first kills the other threads, so a lock that one of them holds would never open.
    if !cfg!(windows) || held.sent.try_lock().is_ok() {
        drop(held.send(&mut stdout()));
    }
}

// This is assembly because `#[link_section]` and `extern` blocks have no spelling that both Rust
// 1.75 and edition 2024 accept. On Linux, the section lists the functions that `exit` calls.
#[cfg(target_os = "linux")]
std::arch::global_asm!(".section .fini_array", ".dc.a {}", ".text", sym at_exit);

// On Windows, it lists those that each thread calls as it starts. This one does
// `FlsSetValue(FlsAlloc(at_exit), 1)`: it makes a fiber-local value whose destructor is `at_exit`.
// Unlike a thread-local's, that also runs on exit under Wine. Once a program has started so many
// threads that no slot is left, both calls fail and do nothing.
#[cfg(all(windows, target_arch = "x86_64"))]
std::arch::global_asm!(
    ".section .CRT$XLB, \"dr\"",
    ".quad 2f",
    ".text",
    "2: sub rsp, 40",
    "lea rcx, [rip + {}]",
    "call FlsAlloc",
    "mov ecx, eax",
    "mov edx, 1",
    "add rsp, 40",
    "jmp FlsSetValue",
    sym at_exit
);
