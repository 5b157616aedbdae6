//! One program to bundle and compile.

use std::path::{Path, PathBuf};

use cp_bundler::{Bundle, Cause, Listing, Refusal, Selection, Warning};
use cp_system::{text, Snapshot};
use cp_toolchain::diagnostics::{self, Message};
use cp_toolchain::{Compiler, Finding, Flags, Linted, Provided, Target, Unit};

use super::check::place;
use super::draft::Draft;
use crate::error::{Error, Result};
use crate::problem::Problem;
use crate::task::Task;

pub struct Job<'a> {
    pub compiler: &'a Compiler,
    problem: &'a Problem<'a>,
    /// What the cache knows it by.
    pub name: &'a str,
    pub bundle: Bundle<'a>,
    pub flags: Flags,
    stack: u64,
    /// What the migration lints say of the libraries of other editions.
    findings: Vec<Finding>,
}

/// `target` and its libraries, with those marked that the judge has.
pub fn units(task: &Task, target: &Target) -> Result<Vec<Unit>> {
    let mut units = task.workspace.units(task.problem.package, target)?;
    for unit in &mut units[1..] {
        unit.is_provided = task.settings.provided_crates.iter().any(|name| is_called(unit, name));
    }
    Ok(units)
}

/// By the name of its package or of its crate.
pub fn is_called(unit: &Unit, name: &str) -> bool {
    unit.package == name || unit.name == name.replace('-', "_")
}

impl<'a> Job<'a> {
    pub fn new(
        task: &'a Task,
        name: &'a str,
        units: &'a [Unit],
        sources: &Snapshot,
        stack: u64,
    ) -> Result<Self> {
        let Task { compiler, problem, .. } = task;
        let bundle = Bundle::new(units, sources).map_err(|refusal| refuse(problem, refusal))?;
        let provided = Provided::build(problem.package, units)?;
        let flags = Flags { edition: units[0].edition, provided };

        let libraries = bundle.libraries();
        let mut findings = Vec::new();
        if libraries.iter().any(|&index| units[index].edition != flags.edition) {
            let files: Vec<_> = libraries.iter().map(|&index| bundle.files(index)).collect();
            findings = match compiler.lint_editions(name, units, &libraries, &files, &flags)? {
                Linted::Findings(findings) => findings,
                Linted::Broken { unit, errors } if units[unit].edition > flags.edition => {
                    return Err(refuse(problem, bundle.refuse_edition(unit, None, errors)));
                }
                Linted::Broken { errors, .. } => return Err(problem.compile_error(errors)),
            };
        }
        Ok(Self { compiler, problem, name, bundle, flags, stack, findings })
    }

    /// Refuses selected code that the solution's edition surely changes, and warns of the rest.
    pub fn judge_editions(&self, selection: &Selection) -> Result<Vec<Warning>> {
        let judged = self.bundle.judge_editions(selection, &self.findings);
        judged.map_err(|refusal| refuse(self.problem, refusal))
    }

    /// Compiles `draft` as the judge would. That may add to its text a line that allows lints.
    pub fn compile(&self, draft: &mut Draft) -> Result<Result<PathBuf, Vec<Message>>> {
        loop {
            let (text, lines) = (&draft.listing.text, &draft.listing.library_lines);
            let messages =
                match self.compiler.compile_bundle(self.name, text, &self.flags, self.stack)? {
                    Ok(program) => return Ok(Ok(program)),
                    Err(messages) => messages,
                };
            // rustc spares another crate's macros its lints, but here there is only one crate.
            let mut lints = diagnostics::denied_lints(&messages, lines);
            lints.retain(|lint| !draft.allowed_lints.contains(lint));
            if lints.is_empty() {
                return Ok(Err(messages));
            }
            draft.allow(self, lints)?;
        }
    }

    /// Errors in a library of another edition are that edition's, as its own has none.
    pub fn compile_error(&self, listing: &Listing, messages: &[Message]) -> Error {
        let errors = diagnostics::errors(messages);
        let errors = diagnostics::relocate_errors(&errors, &|line| locate(listing, line));
        let first = messages.iter().find(|message| message.is_error());
        let first = first.and_then(|error| place(error, listing));
        match first.and_then(|place| self.bundle.library_of_another_edition(place)) {
            Some(unit) => refuse(self.problem, self.bundle.refuse_edition(unit, first, errors)),
            None => self.problem.compile_error(errors),
        }
    }
}

fn refuse(problem: &Problem, refusal: Refusal) -> Error {
    match refusal.cause {
        Cause::Syntax(_) => problem.compile_error(refusal.to_string()),
        _ => Error::Refused(Box::new(refusal)),
    }
}

pub fn locate(listing: &Listing, line: usize) -> Option<(String, u32)> {
    listing.origin(line).map(|origin| (text::path(Path::new(origin.file)), origin.line))
}
