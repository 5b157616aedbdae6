//! Why there is no bundle.

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    /// One file cannot hold the solution.
    Refused(String),
    /// The compiler's messages.
    Compile(String),
    Toolchain(cp_toolchain::Error),
}

impl From<cp_toolchain::Error> for Error {
    fn from(error: cp_toolchain::Error) -> Self {
        Self::Toolchain(error)
    }
}
