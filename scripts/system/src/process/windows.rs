//! Watches a program on Windows, with a thread for each pipe and a job for its descendants.

use std::ffi::c_void;
use std::io::{self, Read};
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle, RawHandle};
use std::process::{Child, Command, ExitStatus};
use std::ptr::null;
use std::sync::atomic::Ordering;
use std::sync::mpsc::{sync_channel, RecvTimeoutError, SyncSender};
use std::time::{Duration, Instant};

use super::{check_interrupt, Limits, Outcome, Sinks, Usage, INTERRUPT, TICK};

#[repr(C)]
#[derive(Default)]
struct MemoryCounters {
    size: u32,
    page_faults: u32,
    peak_working_set: usize,
    others: [usize; 7],
}

#[link(name = "kernel32")]
extern "system" {
    fn SetConsoleCtrlHandler(handler: extern "system" fn(u32) -> i32, add: i32) -> i32;
    fn CreateJobObjectW(attributes: *const c_void, name: *const u16) -> HandleOrNull;
    fn AssignProcessToJobObject(job: RawHandle, process: RawHandle) -> i32;
    fn TerminateJobObject(job: RawHandle, exit_code: u32) -> i32;
    fn WaitForSingleObject(handle: RawHandle, milliseconds: u32) -> u32;
    fn GetProcessTimes(
        process: RawHandle,
        created: *mut u64,
        exited: *mut u64,
        kernel: *mut u64,
        user: *mut u64,
    ) -> i32;
    fn K32GetProcessMemoryInfo(process: RawHandle, counters: *mut MemoryCounters, size: u32)
        -> i32;
}

/// Turns Ctrl-C into an error, so that everything is cleaned up on the way out.
pub fn catch_interrupts() {
    extern "system" fn on_event(_: u32) -> i32 {
        const SIGINT: u8 = 2;
        INTERRUPT.store(SIGINT, Ordering::Relaxed);
        1
    }
    // SAFETY: the handler has the right type and lives for ever.
    unsafe { SetConsoleCtrlHandler(on_event, 1) };
}

/// A child's size does not depend on its parent's here.
pub fn release_memory() {}

pub fn unenforced(limits: &Limits) -> Vec<String> {
    let note = "the address-space limit is not enforced on this system";
    limits.address_space.map(|_| note.into()).into_iter().collect()
}

const STACK_OVERFLOW: u32 = 0xC000_00FD;

pub fn may_be_stack_overflow(status: ExitStatus) -> bool {
    status.code() == Some(STACK_OVERFLOW as i32)
}

pub fn describe(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() as u32 {
        0xC000_0005 => "access violation".into(),
        STACK_OVERFLOW => "stack overflow".into(),
        0xC000_0409 => "aborted".into(),
        code => format!("exit code {code}"),
    }
}

pub fn spawn_background(command: &mut Command) -> io::Result<Child> {
    command.spawn()
}

/// Only the tool itself: what it started ends with its own work.
pub fn kill_with_descendants(child: &mut Child) {
    let _ = child.kill();
}

pub(super) fn run(
    command: &mut Command,
    limits: Option<&Limits>,
    mut sinks: Sinks,
) -> io::Result<Outcome> {
    // SAFETY: null asks for default attributes and no name.
    let job = OwnedHandle::try_from(unsafe { CreateJobObjectW(null(), null()) });
    let job = job.map_err(|_| io::Error::last_os_error())?;
    let mut child = command.spawn()?;
    // SAFETY: both handles are open.
    unsafe { AssignProcessToJobObject(job.as_raw_handle(), child.as_raw_handle()) };

    let (sender, chunks) = sync_channel(4);
    forward(0, child.stdout.take(), sender.clone());
    forward(1, child.stderr.take(), sender);

    let start = Instant::now();
    let mut stop = Ok(None);
    while matches!(stop, Ok(None))
        && check_interrupt().is_ok()
        && matches!(child.try_wait(), Ok(None))
    {
        match chunks.recv_timeout(TICK) {
            Ok((stream, chunk)) => stop = sinks.accept(stream, &chunk),
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                // SAFETY: the handle is open.
                unsafe { WaitForSingleObject(child.as_raw_handle(), TICK.as_millis() as u32) };
            }
        }
        let exceeded =
            limits.and_then(|limits| limits.reason_to_stop(usage(&child), start.elapsed()));
        stop = stop.map(|stop| stop.or(exceeded));
    }
    // SAFETY: the handle is open.
    unsafe { TerminateJobObject(job.as_raw_handle(), 1) };
    let _ = child.kill();
    let status = child.wait()?;

    let mut stop = stop?;
    let deadline = Instant::now() + Duration::from_secs(1);
    while let Ok((stream, chunk)) =
        chunks.recv_timeout(deadline.saturating_duration_since(Instant::now()))
    {
        stop = stop.or(sinks.accept(stream, &chunk)?);
    }
    Ok(Outcome { status, stop, usage: usage(&child) })
}

fn forward(
    stream: usize,
    pipe: Option<impl Read + Send + 'static>,
    sender: SyncSender<(usize, Vec<u8>)>,
) {
    let Some(mut pipe) = pipe else { return };
    std::thread::spawn(move || {
        let mut buffer = [0; 1 << 16];
        while let Ok(length @ 1..) = pipe.read(&mut buffer) {
            if sender.send((stream, buffer[..length].to_vec())).is_err() {
                return;
            }
        }
    });
}

fn usage(child: &Child) -> Usage {
    let [mut created, mut exited, mut kernel, mut user] = [0; 4];
    // SAFETY: the handle is open, and each `u64` can hold a `FILETIME`.
    unsafe {
        GetProcessTimes(child.as_raw_handle(), &mut created, &mut exited, &mut kernel, &mut user)
    };
    let size = std::mem::size_of::<MemoryCounters>() as u32;
    let mut counters = MemoryCounters { size, ..MemoryCounters::default() };
    // SAFETY: the handle is open, and `counters` has the layout of `PROCESS_MEMORY_COUNTERS`.
    unsafe { K32GetProcessMemoryInfo(child.as_raw_handle(), &mut counters, size) };
    Usage {
        cpu: Duration::from_nanos(100 * (kernel + user)),
        memory: counters.peak_working_set as u64,
    }
}
