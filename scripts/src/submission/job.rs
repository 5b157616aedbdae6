//! One program to bundle and compile.

use std::path::{Path, PathBuf};

use cp_bundler::{Bundle, Cause, Listing, Origin, Refusal, Sources};
use cp_system::{text, Snapshot};
use cp_toolchain::diagnostics::{self, Message};
use cp_toolchain::{Compiler, Finding, Flags, Linted, Provided, Target, Unit, SOURCE_NAME};

use super::draft::Draft;
use crate::error::{Error, Result};
use crate::task::Task;

pub struct Job<'a> {
    pub task: &'a Task<'a>,
    pub compiler: &'a Compiler,
    /// What the cache knows it by.
    pub name: &'a str,
    pub units: Vec<Unit>,
    pub flags: Flags,
    pub source_limit: u64,
    pub stack: u64,
    pub sources: &'a Snapshot,
}

impl<'a> Job<'a> {
    /// With the limits and the sources of the problem's own solution.
    pub fn new(task: &'a Task, name: &'a str, target: &Target) -> Result<Self> {
        let Task { compiler, problem, settings, sources, .. } = task;
        let mut units = task.workspace.units(problem.package, target)?;
        for unit in &mut units[1..] {
            unit.is_provided = settings.provided_crates.iter().any(|name| unit.is_called(name));
        }
        let provided = Provided::build(problem.package, &units)?;
        let flags = Flags { edition: target.edition, provided };
        let (source_limit, stack) = (settings.source_limit, settings.limits.stack);
        Ok(Self { task, compiler, name, units, flags, source_limit, stack, sources })
    }

    /// A bundle is large, and the measured memory of a test starts at this process's. So none is
    /// kept, and the rare second look at one makes it again.
    pub fn with_bundle<T>(&self, work: impl FnOnce(&Bundle) -> Result<T>) -> Result<T> {
        let sources =
            Sources::load(&self.units, self.sources).map_err(|cause| self.refuse(cause))?;
        let bundle = Bundle::new(&sources).map_err(|cause| self.refuse(cause))?;
        work(&bundle)
    }

    /// What the migration lints say of the libraries of other editions.
    pub fn lint_editions(&self, bundle: &Bundle) -> Result<Vec<Finding>> {
        if bundle.libraries_of_other_editions().is_empty() {
            return Ok(Vec::new());
        }
        let Self { compiler, name, units, flags, .. } = self;
        let libraries = bundle.libraries();
        let files: Vec<_> = libraries.iter().map(|&index| bundle.files(index)).collect();
        match compiler.lint_editions(name, units, &libraries, &files, flags)? {
            Linted::Findings(findings) => Ok(findings),
            Linted::Broken { unit, errors } if units[unit].edition > flags.edition => {
                Err(self.refuse(Refusal::of_edition(units, unit, None, errors)))
            }
            Linted::Broken { errors, .. } => Err(self.task.problem.compile_error(errors)),
        }
    }

    /// Compiles `draft` as the judge would. That may add to its text a line that allows lints.
    pub fn compile(&self, draft: &mut Draft) -> Result<Result<PathBuf, Vec<Message>>> {
        loop {
            let Listing { text, library_lines, .. } = &draft.listing;
            let messages =
                match self.compiler.compile_bundle(self.name, text, &self.flags, self.stack)? {
                    Ok(program) => return Ok(Ok(program)),
                    Err(messages) => messages,
                };
            // rustc spares another crate's macros its lints, but here there is only one crate.
            let mut lints = diagnostics::denied_lints(&messages, library_lines);
            lints.retain(|lint| !draft.allowed_lints.contains(lint));
            if lints.is_empty() {
                return Ok(Err(messages));
            }
            lints.append(&mut draft.allowed_lints);
            *draft = self.with_bundle(|bundle| Draft::new(self, bundle, draft.pruning, lints))?;
        }
    }

    /// Errors in a library of another edition are the edition's fault: it has none in its own.
    pub fn compile_error(&self, draft: &Draft, listing: &Listing, messages: &[Message]) -> Error {
        let errors = diagnostics::errors(messages);
        let errors = diagnostics::relocate_errors(&errors, &|line| locate(listing, line));
        let first = messages.iter().find(|message| message.is_error());
        let place = first.and_then(|error| place(error, listing));
        let file = place.map(|place| place.file);
        match draft.files_of_other_editions.iter().find(|(other, _)| Some(*other) == file) {
            Some(&(_, unit)) => self.refuse(Refusal::of_edition(&self.units, unit, place, errors)),
            None => self.task.problem.compile_error(errors),
        }
    }

    pub fn refuse(&self, refusal: Refusal) -> Error {
        match refusal.cause {
            Cause::Syntax(_) => self.task.problem.compile_error(refusal.to_string()),
            _ => Error::Refused(Box::new(refusal)),
        }
    }
}

/// The line of the bundle that a message is about.
pub fn line_of(message: &Message) -> Option<usize> {
    message.places.iter().find(|(file, _)| file == SOURCE_NAME).map(|(_, line)| *line)
}

/// The same in the user's files.
pub fn place(message: &Message, listing: &Listing) -> Option<Origin> {
    listing.origin(line_of(message)?)
}

pub fn locate(listing: &Listing, line: usize) -> Option<(String, u32)> {
    listing.origin(line).map(|origin| (text::path(Path::new(origin.file)), origin.line))
}
