//! How a call to the system fails.

use std::fmt;
use std::io;
use std::path::{Path, PathBuf};

use crate::text;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    File {
        verb: &'static str,
        path: PathBuf,
        cause: io::Error,
    },
    /// By Ctrl-C or its kin. `process::interrupt` tells which.
    Interrupted,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::File { verb, path, cause } => {
                write!(f, "cannot {verb} {}: {cause}", text::path(path))
            }
            Self::Interrupted => write!(f, "interrupted"),
        }
    }
}

pub trait Context<T> {
    /// Says what was tried, and on which file.
    fn context(self, verb: &'static str, path: &Path) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, verb: &'static str, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::File { verb, path: path.into(), cause })
    }
}
