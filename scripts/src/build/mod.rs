//! From a problem's sources to programs that can run, and to the file to submit.

mod bundle;
mod job;
pub mod publish;
mod quick;
pub mod referees;
mod survey;

use cp_judge::Executable;
use cp_toolchain::{diagnostics, Compiler};

use crate::error::{Error, Result};
use crate::problem::Problem;

pub use bundle::{Submission, Unused};
pub use job::Job;
pub use quick::Quick;

/// Cargo's own build of the solution, with overflow checks and debug assertions.
pub fn debug(problem: &Problem) -> Result<Executable> {
    let stack = problem.settings.rules.limits.stack;
    match problem.compiler.build_debug(problem.package, problem.program, stack)? {
        Ok(path) => Ok(Executable::new(&path)),
        Err(messages) => Err(Error::Compile(diagnostics::errors(&messages))),
    }
}

fn local_compiler(problem: &Problem) -> Result<Compiler> {
    Ok(Compiler::find(problem.workspace, problem.scratch.path(), None)?)
}
