//! What keeps the judge from a verdict. None of it is the solution's fault.

use std::fmt;
use std::path::PathBuf;

use cp_system::text;

use crate::{Fault, Role};

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

#[derive(Debug)]
pub enum Error {
    System(cp_system::Error),
    NotAPlainFile(PathBuf),
    Utf16(PathBuf),
    TwoAnswers {
        input: PathBuf,
        answers: [PathBuf; 2],
    },
    /// A checker or an interactor, on the test with this input.
    Broken {
        input: PathBuf,
        failure: Box<HelperFailure>,
    },
}

#[derive(Debug)]
pub struct HelperFailure {
    pub role: Role,
    pub fault: Fault,
    /// The end of it.
    pub stderr: String,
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
            Self::NotAPlainFile(path) => write!(f, "{} is not a plain file", text::path(path)),
            Self::Utf16(path) => write!(f, "{} is UTF-16; save it as UTF-8", text::path(path)),
            Self::TwoAnswers { input, answers: [first, second] } => {
                let [input, first, second] = [input, first, second].map(|path| text::path(path));
                write!(f, "{input} has two different answers; remove {first} or {second}")
            }
            Self::Broken { input, failure } => {
                write!(f, "the {}, on {}, {failure}", failure.role.name(), text::path(input))
            }
        }
    }
}

impl fmt::Display for HelperFailure {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const LINES: usize = 5;
        write!(f, "failed: {}", self.fault)?;
        let lines: Vec<&str> = self.stderr.trim().lines().collect();
        for line in &lines[lines.len().saturating_sub(LINES)..] {
            write!(f, "\n{}", text::clip(line, 200))?;
        }
        Ok(())
    }
}
