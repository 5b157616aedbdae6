//! How a problem is judged.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use cp_compare::Rule;
use cp_system::process::Limits;

#[derive(Clone)]
pub struct Rules {
    pub limits: Limits,
    pub check: Check,
    pub interactor: Option<Program>,
    pub convention: Convention,
    /// Files in the solution's folder, in place of its standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// What decides on the output: the solution's, or with an interactor what that wrote.
#[derive(Clone, Debug, PartialEq)]
pub enum Check<P = Program> {
    Compare(Rule),
    Checker { program: P, needs_answer: bool },
    Nothing,
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convention {
    Testlib,
    Kattis,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Program {
    pub path: PathBuf,
    /// They come before any that the judge gives.
    pub arguments: Vec<OsString>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Build {
    Optimised,
    /// It can print a backtrace.
    Debug,
}

/// What a program that helps to judge is for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    Checker,
    Interactor,
    Generator,
    Reference,
}

impl<P> Check<P> {
    pub fn needs_answer(&self) -> bool {
        matches!(self, Self::Compare(_) | Self::Checker { needs_answer: true, .. })
    }
}

impl Program {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), arguments: Vec::new() }
    }

    pub(crate) fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).current_dir(folder);
        command
    }
}

impl Role {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Generator => "generator",
            Self::Reference => "reference",
        }
    }

    /// Helpers may be naive, so their limits only keep them from hanging or hurting the machine.
    pub fn limits(of_solution: &Limits) -> Limits {
        Limits {
            cpu: (2 * of_solution.cpu).max(Duration::from_secs(10)),
            memory: of_solution.memory.max(1 << 30),
            address_space: None,
            stack: of_solution.stack.max(256 << 20),
            output: of_solution.output.max(256 << 20),
        }
    }
}
