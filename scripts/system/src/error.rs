//! Why a command could not go on, and whose fault that is.

use std::io;
use std::path::Path;

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    /// One file cannot hold the solution.
    Refused(String),
    /// The compiler's messages.
    Compile(String),
    /// The call, the workspace, the data or the machine is at fault.
    Setup(String),
    /// By the signal of this number.
    Interrupted(u8),
}

pub trait Context<T> {
    /// Tells a failure as "cannot VERB PATH: cause".
    fn context(self, verb: &str, path: &Path) -> Result<T>;
}

impl<T> Context<T> for io::Result<T> {
    fn context(self, verb: &str, path: &Path) -> Result<T> {
        self.map_err(|cause| {
            Error::Setup(format!("cannot {verb} {}: {cause}", crate::text::path(path)))
        })
    }
}
