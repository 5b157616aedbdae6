//! Runs other programs, under limits or without, and leaves none of them behind.

#[cfg(unix)]
mod posix;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;

use std::io::Write;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicU8, Ordering};
use std::time::{Duration, Instant};

use crate::error::{Context, Error, Result};

pub use platform::{catch_interrupts, describe, may_be_stack_overflow, release_memory, unenforced};

/// Sizes are in bytes.
#[derive(Clone, Debug)]
pub struct Limits {
    pub cpu: Duration,
    pub memory: u64,
    pub address_space: Option<u64>,
    pub stack: u64,
    pub output: u64,
}

impl Limits {
    /// For a program that sleeps or waits; roomy, so that a busy machine changes no verdict.
    pub fn wall_clock(&self) -> Duration {
        3 * self.cpu + Duration::from_secs(1)
    }

    fn reason_to_stop(&self, usage: Usage, elapsed: Duration) -> Option<Stop> {
        // Endless recursion gets room to overflow its stack, so that it can be named as that.
        if usage.memory > self.memory + self.stack {
            Some(Stop::Memory)
        } else if usage.cpu > self.cpu {
            Some(Stop::Cpu)
        } else {
            (elapsed > self.wall_clock()).then_some(Stop::WallClock)
        }
    }
}

/// How often a running program's use is looked at.
const TICK: Duration = Duration::from_millis(10);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Cpu,
    WallClock,
    Memory,
    Output,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Resident.
    pub memory: u64,
}

#[derive(Debug)]
pub struct Outcome {
    pub status: std::process::ExitStatus,
    /// Why the program was killed, if it was.
    pub stop: Option<Stop>,
    /// The total time and the peak memory.
    pub usage: Usage,
}

/// The signal that asked this process to end, or zero.
static INTERRUPT: AtomicU8 = AtomicU8::new(0);

pub fn check_interrupt() -> Result {
    match INTERRUPT.load(Ordering::Relaxed) {
        0 => Ok(()),
        signal => Err(Error::Interrupted(signal)),
    }
}

/// Where a program's two streams go.
struct Sinks<'a> {
    streams: [&'a mut dyn Write; 2],
    output_left: u64,
}

impl Sinks<'_> {
    /// Stream 0 is standard output, the only one with a limit.
    fn accept(&mut self, stream: usize, bytes: &[u8]) -> std::io::Result<Option<Stop>> {
        if stream == 0 {
            let Some(left) = self.output_left.checked_sub(bytes.len() as u64) else {
                return Ok(Some(Stop::Output));
            };
            self.output_left = left;
        }
        self.streams[stream].write_all(bytes).map(|()| None)
    }
}

/// Runs `command` to its end, and then kills whatever it started.
pub fn run(
    mut command: Command,
    limits: Option<&Limits>,
    stdout: &mut dyn Write,
    stderr: &mut dyn Write,
) -> Result<Outcome> {
    check_interrupt()?;
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let output_left = limits.map_or(u64::MAX, |limits| limits.output);
    let outcome =
        platform::run(&mut command, limits, Sinks { streams: [stdout, stderr], output_left });
    check_interrupt()?;
    outcome.context("run", Path::new(command.get_program()))
}

pub struct Captured {
    pub succeeded: bool,
    pub stdout: String,
    pub stderr: String,
}

/// Runs a tool, such as cargo, for what it prints.
pub fn capture(mut command: Command) -> Result<Captured> {
    let (mut stdout, mut stderr) = (Vec::new(), Vec::new());
    command.stdin(Stdio::null());
    let succeeded = run(command, None, &mut stdout, &mut stderr)?.status.success();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ok(Captured { succeeded, stdout: text(&stdout), stderr: text(&stderr) })
}

/// A tool that works while other programs run, one at a time. Dropping it kills it.
pub struct Background(Child);

impl Background {
    pub fn start(mut command: Command) -> Option<Self> {
        platform::spawn_background(command.stdin(Stdio::null())).ok().map(Self)
    }

    /// Whether it succeeded, or `None` if it is still at work.
    pub fn wait_until(&mut self, deadline: Instant) -> Option<bool> {
        loop {
            match self.0.try_wait() {
                Ok(None) if Instant::now() < deadline && check_interrupt().is_ok() => {
                    std::thread::sleep(TICK / 4)
                }
                Ok(status) => return status.map(|status| status.success()),
                Err(_) => return Some(false),
            }
        }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        if matches!(self.0.try_wait(), Ok(None)) {
            platform::kill_with_descendants(&mut self.0);
            let _ = self.0.wait();
        }
    }
}
