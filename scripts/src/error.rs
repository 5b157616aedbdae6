//! Whose fault a failure is, which decides the exit code.

use std::fmt::Display;

use cp_system::process;

use crate::report::{self, console};

/// The exit codes, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Success = 0,
    SolutionFault = 1,
    SetupFault = 2,
}

pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Each module has an error type of its own, which holds the data and says it in words.
pub enum Error {
    /// The call, the workspace, the data or the machine is at fault.
    Setup(Box<dyn Display>),
    /// One file cannot hold the solution.
    Refused(Box<dyn Display>),
    /// With what the compiler said.
    Compile { problem: String, package: String, errors: String },
}

impl Error {
    pub fn setup(cause: impl Display + 'static) -> Self {
        Self::Setup(Box::new(cause))
    }

    /// Prints it, unless it only follows from an interrupt.
    pub fn report(self) -> Status {
        if process::interrupt().is_none() {
            match &self {
                Self::Setup(cause) | Self::Refused(cause) => console::error(&cause.to_string()),
                Self::Compile { problem, package, errors } => {
                    report::compile_error(problem, package, errors);
                }
            }
        }
        match self {
            Self::Setup(_) => Status::SetupFault,
            Self::Refused(_) | Self::Compile { .. } => Status::SolutionFault,
        }
    }
}

macro_rules! setup_faults {
    ($($cause:ty),* $(,)?) => {
        $(impl From<$cause> for Error {
            fn from(cause: $cause) -> Self {
                Self::setup(cause)
            }
        })*
    };
}

setup_faults! {
    cp_companion::BindError,
    cp_judge::Error,
    cp_system::Error,
    cp_toolchain::Error,
    crate::arguments::UsageError,
    crate::helpers::HelperError,
    crate::problem::ChoiceError,
    crate::problem::SettingsError,
    crate::scaffold::ScaffoldError,
    crate::stress::StressError,
}
