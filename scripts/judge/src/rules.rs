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
    pub grading: Grading,
    pub interactor: Option<Executable>,
    pub convention: Convention,
    /// Files in the solution's folder, in place of its standard streams.
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

/// What decides on the output: the solution's, or with an interactor what that wrote.
#[derive(Clone, Debug, PartialEq)]
pub enum Grading {
    Compare(Rule),
    Checker {
        checker: Executable,
        needs_answer: bool,
    },
    /// Any output will do.
    None,
}

/// How a checker or an interactor is called, and how it answers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Convention {
    Testlib,
    Kattis,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Executable {
    pub path: PathBuf,
    /// They come before any that the judge gives.
    pub arguments: Vec<OsString>,
    /// A Kattis validator's, which come after those.
    pub flags: Vec<OsString>,
    /// The environment variables that are set to 1 for it.
    pub variables: Vec<&'static str>,
}

/// A program that helps to judge the solution.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Referee {
    Checker,
    Interactor,
    Generator,
    Reference,
}

impl Grading {
    pub fn needs_answer(&self) -> bool {
        matches!(self, Self::Compare(_) | Self::Checker { needs_answer: true, .. })
    }
}

impl Executable {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    pub(crate) fn environment(&self) -> impl Iterator<Item = (&str, &str)> {
        self.variables.iter().map(|&name| (name, "1"))
    }

    pub(crate) fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.path);
        command.args(&self.arguments).envs(self.environment()).current_dir(folder);
        command
    }
}

impl Referee {
    pub fn name(self) -> &'static str {
        match self {
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Generator => "generator",
            Self::Reference => "reference",
        }
    }

    /// Referees may be naive, so their limits only keep them from hanging or hurting the machine.
    pub fn limits(of_solution: &Limits) -> Limits {
        Limits {
            cpu: (2 * of_solution.cpu).max(Duration::from_secs(10)),
            memory: of_solution.memory.max(1 << 30),
            address_space: None,
            committed: None,
            allows_threads: true,
            stack: of_solution.stack.max(256 << 20),
            output: of_solution.output.max(256 << 20),
        }
    }
}
