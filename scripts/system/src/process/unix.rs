//! Watches a program from one thread: its pipes and its end all wake the same `poll`.

use std::cell::RefCell;
use std::ffi::c_int;
use std::fs::File;
use std::io::{self, Read, Write};
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, AtomicI32, Ordering};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use super::posix::{self, LinuxOption, Resource, IS_LINUX};
use super::{check_interrupt, Limits, Outcome, Sinks, Stop, Usage, INTERRUPT, TICK};
use crate::text;

pub use posix::release_memory;

/// A signal handler writes to the second end to wake the `poll` on the first.
static WAKE: OnceLock<(UnixStream, UnixStream)> = OnceLock::new();
/// Set while a byte is under way, so that the handler's write can neither block nor fail.
static IS_AWAKE: AtomicBool = AtomicBool::new(false);
/// The one child that is no stray.
static BACKGROUND: AtomicI32 = AtomicI32::new(0);

thread_local! {
    /// Not a local, which would be cleared for each read: after a fork, every page written faults.
    static BUFFER: RefCell<[u8; 1 << 16]> = const { RefCell::new([0; 1 << 16]) };
}

extern "C" fn on_signal(signal: c_int) {
    if signal != posix::SIGCHLD {
        INTERRUPT.store(signal as u8, Ordering::Relaxed);
    }
    if let Some(mut waker) =
        WAKE.get().map(|(_, waker)| waker).filter(|_| !IS_AWAKE.swap(true, Ordering::SeqCst))
    {
        let _ = waker.write(&[0]);
    }
}

/// Turns Ctrl-C and its kin into an error, so that everything is cleaned up on the way out.
pub fn catch_interrupts() {
    if let Ok(pair) = UnixStream::pair() {
        WAKE.get_or_init(|| pair);
    }
    for signal in [posix::SIGCHLD, posix::SIGINT, posix::SIGQUIT, posix::SIGTERM] {
        posix::handle(signal, Some(on_signal));
    }
    let is_under_nohup = posix::handle(posix::SIGHUP, None);
    if !is_under_nohup {
        posix::handle(posix::SIGHUP, Some(on_signal));
    }
}

pub fn unenforced(limits: &Limits) -> Vec<String> {
    let mut notes = Vec::new();
    if limits.address_space.is_some() && !IS_LINUX {
        notes.push("the address-space limit is not enforced on this system".into());
    }
    let stack = posix::hard_limit(Resource::Stack);
    if stack < limits.stack {
        notes.push(format!("this system allows only {} of stack", text::mebibytes(stack)));
    }
    notes
}

pub fn may_be_stack_overflow(status: ExitStatus) -> bool {
    status.signal() == Some(posix::SIGSEGV)
}

pub fn describe(status: ExitStatus) -> String {
    match status.signal() {
        None => format!("exit code {}", status.code().unwrap_or_default()),
        Some(4) => "illegal instruction (SIGILL)".into(),
        Some(6) => "aborted (SIGABRT)".into(),
        Some(8) => "arithmetic fault (SIGFPE)".into(),
        Some(posix::SIGSEGV) => {
            "segmentation fault (SIGSEGV), from a stack overflow or a bad pointer".into()
        }
        Some(_) => format!("killed by {status}"),
    }
}

pub fn spawn_background(command: &mut Command) -> io::Result<Child> {
    let child = command.process_group(0).spawn()?;
    BACKGROUND.store(child.id() as c_int, Ordering::Relaxed);
    Ok(child)
}

pub fn kill_with_descendants(child: &mut Child) {
    posix::kill(-(child.id() as c_int));
}

pub(super) fn run(
    command: &mut Command,
    limits: Option<&Limits>,
    sinks: Sinks,
) -> io::Result<Outcome> {
    if let Some(limits) = limits.cloned() {
        // SAFETY: `confine` only makes system calls; it neither allocates nor locks.
        unsafe { command.pre_exec(move || confine(&limits)) };
    }
    // A tool may leave a server running on purpose, as a compiler cache does.
    posix::set_linux_option(LinuxOption::AdoptOrphans, limits.is_some().into());
    let mut child = command.process_group(0).spawn()?;
    let pid = child.id() as c_int;
    let pipes = [child.stdout.take().map(OwnedFd::from), child.stderr.take().map(OwnedFd::from)];
    let mut watch = Watch { pipes: pipes.map(|pipe| pipe.map(File::from)), sinks, stop: None };

    let watched = watch.until_end(pid, limits);
    posix::kill(-pid);
    let ended = match watched {
        Ok(Some(ended)) => Some(ended),
        _ => {
            posix::kill(pid);
            posix::reap(pid, true)?
        }
    };
    if limits.is_some() {
        kill_strays();
    }
    watched?;
    // What is left fits in the pipes; the deadline is for a writer that got away.
    let deadline = Instant::now() + Duration::from_secs(1);
    while watch.pump(Duration::ZERO)? && Instant::now() < deadline {}
    let (status, usage) = ended.ok_or(io::ErrorKind::NotFound)?;
    Ok(Outcome { status, stop: watch.stop, usage })
}

fn confine(limits: &Limits) -> io::Result<()> {
    posix::set_linux_option(LinuxOption::SignalOnParentsDeath, posix::SIGKILL);
    posix::set_limit(Resource::CpuSeconds, (limits.cpu + 10 * TICK).as_secs() + 1)?;
    posix::set_limit(Resource::FileSize, limits.output)?;
    posix::set_limit(Resource::CoreSize, 0)?;
    posix::set_limit(Resource::Stack, limits.stack)?;
    let address_space = limits.address_space.filter(|_| IS_LINUX);
    address_space.map_or(Ok(()), |bytes| posix::set_limit(Resource::AddressSpace, bytes))
}

/// On Linux, a descendant that left the process group has become a child of this process.
fn kill_strays() {
    loop {
        let children = std::fs::read_to_string("/proc/thread-self/children").unwrap_or_default();
        let mut pids = children.split_whitespace().filter_map(|pid| pid.parse().ok());
        let Some(stray) = pids.find(|&pid| pid != BACKGROUND.load(Ordering::Relaxed)) else {
            return;
        };
        posix::kill(stray);
        if posix::reap(stray, true).is_err() {
            return;
        }
    }
}

struct Watch<'a> {
    pipes: [Option<File>; 2],
    sinks: Sinks<'a>,
    stop: Option<Stop>,
}

impl Watch<'_> {
    /// `None` if the program is still running and must be killed.
    fn until_end(
        &mut self,
        pid: c_int,
        limits: Option<&Limits>,
    ) -> io::Result<Option<(ExitStatus, Usage)>> {
        let start = Instant::now();
        let mut next_look = TICK;
        while self.stop.is_none() && check_interrupt().is_ok() {
            self.pump(TICK)?;
            if let Some(ended) = posix::reap(pid, false)? {
                return Ok(Some(ended));
            }
            let elapsed = start.elapsed();
            if let Some(limits) = limits.filter(|_| elapsed >= next_look) {
                let usage = posix::usage_now(pid).unwrap_or_default();
                self.stop = self.stop.or(limits.reason_to_stop(usage, elapsed));
                next_look = elapsed + TICK;
            }
        }
        Ok(None)
    }

    /// Waits for output or a signal, passes output on, and tells whether anything happened.
    fn pump(&mut self, timeout: Duration) -> io::Result<bool> {
        let [stdout, stderr] =
            [0, 1].map(|stream| self.pipes[stream].as_ref().map_or(-1, File::as_raw_fd));
        let woken = WAKE.get().map(|(woken, _)| woken);
        let ready = posix::poll([stdout, stderr, woken.map_or(-1, UnixStream::as_raw_fd)], timeout);
        if let Some(mut woken) = woken.filter(|_| ready[2]) {
            woken.read_exact(&mut [0])?;
            IS_AWAKE.store(false, Ordering::SeqCst);
        }
        for stream in (0..2).filter(|&stream| ready[stream]) {
            let Some(pipe) = &mut self.pipes[stream] else { continue };
            let (length, stop) = BUFFER.with_borrow_mut(|buffer| {
                let length = pipe.read(buffer)?;
                io::Result::Ok((length, self.sinks.accept(stream, &buffer[..length])?))
            })?;
            self.stop = self.stop.or(stop);
            if length == 0 {
                self.pipes[stream] = None;
            }
        }
        Ok(self.pipes.iter().any(Option::is_some) && ready.contains(&true))
    }
}
