//! What the way a program ended says about it.

mod last_words;

use std::fmt;
use std::time::Duration;

use cp_system::process::{Exit, Limits, Outcome, Stop};
use cp_system::text::{self, mebibytes};

use crate::Verdict;
use last_words::LastWords;

pub use last_words::Panic;

/// Sizes are in bytes.
#[derive(Debug, PartialEq)]
pub enum Fault {
    CpuTime {
        used: Duration,
        limit: Duration,
    },
    /// It slept or waited.
    WallClock {
        limit: Duration,
    },
    Memory {
        used: u64,
        limit: u64,
    },
    Allocation {
        wanted: u64,
        address_space: Option<u64>,
    },
    /// It could not start, or could not start a thread.
    AddressSpace {
        limit: u64,
    },
    Output {
        limit: u64,
    },
    StackOverflow {
        limit: u64,
    },
    ThreadStackOverflow,
    Panic(Panic),
    Exit(Exit),
}

impl Fault {
    /// `None` if the program ended well and within its limits. It printed `output` bytes.
    pub(crate) fn of(outcome: Outcome, output: u64, stderr: &str, limits: &Limits) -> Option<Self> {
        const PANIC_CODE: i32 = 101;
        let Outcome { exit, stop, usage } = outcome;
        let crashed = stop.is_none() && !matches!(exit, Exit::Code(0..=255));
        // Standard error counts only as the last words of a program that the runtime aborted.
        let last_words = if crashed { LastWords::find(stderr) } else { None };
        let stack = limits.stack.min(cp_system::process::largest_stack());

        // A stack overflow comes first, as it is `RE` even past the memory limit.
        Some(match (last_words, exit) {
            (Some(LastWords::MainStackOverflow), _) => Self::StackOverflow { limit: stack },
            (Some(LastWords::ThreadStackOverflow), _) => Self::ThreadStackOverflow,
            (Some(LastWords::Allocation(wanted)), _) => {
                Self::Allocation { wanted, address_space: limits.address_space }
            }
            (None, Exit::StackOverflow) => Self::StackOverflow { limit: stack },
            (None, Exit::SegmentationFault) => Self::Exit(exit),
            _ if stop == Some(Stop::Output) || output > limits.output => {
                Self::Output { limit: limits.output }
            }
            _ if stop == Some(Stop::Memory) || usage.memory > limits.memory => {
                Self::Memory { used: usage.memory, limit: limits.memory }
            }
            _ if stop == Some(Stop::Cpu) || usage.cpu > limits.cpu => {
                Self::CpuTime { used: usage.cpu, limit: limits.cpu }
            }
            _ if stop == Some(Stop::WallClock) => Self::WallClock { limit: limits.wall_clock() },
            (_, Exit::Code(0)) => return None,
            _ if crashed || exit == Exit::Code(PANIC_CODE) => {
                Panic::find(stderr).map_or(Self::Exit(exit), Self::Panic)
            }
            _ => Self::Exit(exit),
        })
    }

    pub fn verdict(&self) -> Verdict {
        match self {
            Self::CpuTime { .. } | Self::WallClock { .. } => Verdict::TimeLimit,
            Self::Memory { .. } | Self::Allocation { .. } | Self::AddressSpace { .. } => {
                Verdict::MemoryLimit
            }
            Self::Output { .. } => Verdict::OutputLimit,
            Self::StackOverflow { .. }
            | Self::ThreadStackOverflow
            | Self::Panic(_)
            | Self::Exit(_) => Verdict::RuntimeError,
        }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::CpuTime { used, limit } => {
                let (used, limit) = (used.as_millis(), limit.as_millis());
                write!(f, "reached {used} ms of CPU time; the limit is {limit} ms")
            }
            Self::WallClock { limit } => {
                let limit = limit.as_millis();
                write!(f, "still sleeping or waiting after {limit} ms of wall-clock time")
            }
            Self::Memory { used, limit } => {
                write!(f, "reached {}; the limit is {}", mebibytes(used), mebibytes(limit))
            }
            Self::Allocation { wanted, address_space } => {
                write!(f, "memory allocation of {wanted} bytes failed")?;
                let Some(limit) = address_space else { return Ok(()) };
                write!(f, "; the address space is limited to {}", mebibytes(limit))
            }
            Self::AddressSpace { limit } => {
                let limit = mebibytes(limit);
                write!(
                    f,
                    "its statics or its threads' stacks do not fit in {limit} of address space"
                )
            }
            Self::Output { limit } => {
                write!(f, "wrote more than the limit of {}", mebibytes(limit))
            }
            Self::StackOverflow { limit } => {
                write!(f, "stack overflow; the stack limit is {}", mebibytes(limit))
            }
            Self::ThreadStackOverflow => {
                write!(f, "stack overflow in a spawned thread, which has only its own `stack_size`")
            }
            Self::Panic(Panic { ref place, ref message }) => {
                write!(f, "panicked at {place}: {}", text::clip(message, 200))
            }
            Self::Exit(exit) => exit.fmt(f),
        }
    }
}
