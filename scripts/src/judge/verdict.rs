//! What the way a program ended says about it.

use std::fmt;
use std::io::{self, Write};

use cp_system::process::{self, Limits, Outcome, Stop};
use cp_system::text;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Verdict {
    Accepted,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    /// The test gives nothing to judge by.
    Unjudged,
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Self::Accepted => "AC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::Unjudged => "not judged",
        })
    }
}

/// The end of a program's standard error, where it tells why it died.
#[derive(Default)]
pub struct Tail(Vec<u8>);

impl Tail {
    const BYTES: usize = 1 << 15;

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes);
        if self.0.len() > 2 * Self::BYTES {
            self.0.drain(..self.0.len() - Self::BYTES);
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The verdict and its cause in words, unless the program ended well and within its limits.
pub fn fault(outcome: &Outcome, stderr: &str, limits: &Limits) -> Option<(Verdict, String)> {
    let Outcome { status, stop, usage } = *outcome;
    // Standard error counts only as the last words of a program that the runtime aborted.
    let crashed = stop.is_none() && !status.success() && !matches!(status.code(), Some(0..=255));
    let last_words =
        |words: &str| stderr.lines().rev().take(4).find(|line| crashed && line.contains(words));

    Some(if let Some(line) = last_words("has overflowed its stack") {
        let cause = match line.contains("'main'") {
            true => format!("stack overflow; the stack limit is {}", text::mebibytes(limits.stack)),
            false => {
                "stack overflow in a spawned thread, which has only its own `stack_size`".into()
            }
        };
        (Verdict::RuntimeError, cause)
    } else if let Some(line) = last_words("memory allocation of") {
        let limit = limits
            .address_space
            .map(|bytes| format!("; the address space is limited to {}", text::mebibytes(bytes)));
        (Verdict::MemoryLimit, format!("{line}{}", limit.unwrap_or_default()))
    } else if crashed && process::may_be_stack_overflow(status) {
        (Verdict::RuntimeError, process::describe(status))
    } else if stop == Some(Stop::Output) {
        (
            Verdict::OutputLimit,
            format!("wrote more than the limit of {}", text::mebibytes(limits.output)),
        )
    } else if stop == Some(Stop::Memory) || usage.memory > limits.memory {
        (
            Verdict::MemoryLimit,
            format!(
                "reached {}; the limit is {}",
                text::mebibytes(usage.memory),
                text::mebibytes(limits.memory)
            ),
        )
    } else if stop == Some(Stop::Cpu) || usage.cpu > limits.cpu {
        (
            Verdict::TimeLimit,
            format!(
                "reached {} ms of CPU time; the limit is {} ms",
                usage.cpu.as_millis(),
                limits.cpu.as_millis()
            ),
        )
    } else if stop == Some(Stop::WallClock) {
        (
            Verdict::TimeLimit,
            format!(
                "still sleeping or waiting after {} ms of wall-clock time",
                limits.wall_clock().as_millis()
            ),
        )
    } else if status.success() {
        return None;
    } else {
        let panic = panic_message(stderr).filter(|_| crashed || status.code() == Some(101));
        (Verdict::RuntimeError, panic.unwrap_or_else(|| process::describe(status)))
    })
}

/// Whether the program died before it began, or could not start a thread.
pub fn may_lack_address_space(outcome: &Outcome, stderr: &str) -> bool {
    const UNSTARTED_BYTES: u64 = 16 << 20;
    outcome.status.code().is_none() && stderr.is_empty() && outcome.usage.memory < UNSTARTED_BYTES
        || stderr.contains("kind: WouldBlock")
}

/// Whether a panic's place is in std's sources, as shipped or as installed by rustup.
pub fn is_in_std(place: &str) -> bool {
    ["core", "alloc", "std"]
        .iter()
        .any(|name| place.replace('\\', "/").contains(&format!("library/{name}/src/")))
}

/// The first panic, since a later one may only pass it on from a thread.
fn panic_message(stderr: &str) -> Option<String> {
    let mut lines = stderr.split_once(" panicked at ")?.1.lines();
    let place = lines.next()?;
    let message = text::clip(lines.next().unwrap_or(""), 200);
    // Inside std, a backtrace may still show the user's own line.
    let is_own = |place: &&str| !is_in_std(place);
    let mut frames = lines.filter_map(|line| line.trim_start().strip_prefix("at "));
    let own = Some(place)
        .filter(is_own)
        .or_else(|| frames.find(|frame| frame.contains(".rs:") && is_own(frame)));
    Some(format!("panicked at {}: {message}", own.unwrap_or(place).trim_end_matches(':')))
}
