//! What a program may use, and what it has used.

use std::time::Duration;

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
    /// How much longer than its CPU time a program may take on a busy machine.
    pub(super) const SLOWDOWN: u32 = 3;

    /// The backstop for a program that sleeps or waits.
    pub fn wall_clock(&self) -> Duration {
        Self::SLOWDOWN * self.cpu + Duration::from_secs(1)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Usage {
    pub cpu: Duration,
    /// Resident.
    pub memory: u64,
}

/// Why a program was killed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Stop {
    Cpu,
    WallClock,
    Memory,
    Output,
    /// Its result no longer matters.
    Unwanted,
}
