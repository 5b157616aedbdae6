//! Faults of the set-up. Code that does not compile is a result, not one of these.

use std::ffi::OsString;
use std::fmt;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    System(cp_system::Error),
    Cargo {
        stderr: String,
    },
    /// It fails whatever the source: it cannot start, link or write.
    BrokenCompiler {
        program: OsString,
        stderr: String,
    },
}

impl From<cp_system::Error> for Error {
    fn from(error: cp_system::Error) -> Self {
        Self::System(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::System(error) => error.fmt(f),
            Self::Cargo { stderr } => {
                write!(f, "cargo says: {}", stderr.trim().trim_start_matches("error: "))
            }
            Self::BrokenCompiler { program, stderr } => {
                write!(f, "{program:?} does not work as a compiler here:\n{stderr}")
            }
        }
    }
}
