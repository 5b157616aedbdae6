//! The one error of the tools' libraries. Callers only pass it on, so it is only its words.

use std::fmt;
use std::io;
use std::path::Path;

use crate::text;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// A fault of the call, the workspace, the data or the machine, and never of the solution.
#[derive(Debug)]
pub struct Error(pub String);

/// Returns an `Error` with this formatted message.
#[macro_export]
macro_rules! bail {
    ($($message:tt)*) => {
        return Err($crate::Error(format!($($message)*)).into())
    };
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

pub trait Context<T> {
    /// Says what was tried, and on which file.
    fn context(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error(format!("cannot {verb} {}: {cause}", text::path(path))))
    }
}
