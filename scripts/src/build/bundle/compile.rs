//! Bundles a job's sources, compiles the text, and tells whose fault a failure is.

use std::path::{Path, PathBuf};

use cp_bundler::{Bundle, Cause, Listing, Origin, Refusal, Sources};
use cp_system::text;
use cp_toolchain::diagnostics::{self, Message};
use cp_toolchain::{Finding, Linted, SOURCE_NAME};

use super::draft::Draft;
use crate::build::Job;
use crate::error::{Error, Result};

impl Job<'_> {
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
            Linted::Broken { errors, .. } => Err(Error::Compile(errors)),
        }
    }

    /// Compiles `draft` as the judge would. That may add to its text a line that allows lints.
    pub(super) fn compile(&self, draft: &mut Draft) -> Result<Result<PathBuf, Vec<Message>>> {
        loop {
            let Listing { text, library_lines, .. } = &draft.listing;
            let messages =
                match self.compiler.compile_bundle(&self.name, text, &self.flags, self.stack)? {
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
    pub(super) fn compile_error(
        &self,
        draft: &Draft,
        listing: &Listing,
        messages: &[Message],
    ) -> Error {
        let errors = diagnostics::errors(messages);
        let errors = diagnostics::relocate_errors(&errors, &|line| locate(listing, line));
        let first = messages.iter().find(|message| message.is_error());
        let place = first.and_then(|error| place(error, listing));
        let file = place.map(|place| place.file);
        match draft.files_of_other_editions.iter().find(|(other, _)| Some(*other) == file) {
            Some(&(_, unit)) => self.refuse(Refusal::of_edition(&self.units, unit, place, errors)),
            None => Error::Compile(errors),
        }
    }

    /// A warning for each use of a std item that is newer than the problem's Rust.
    pub(super) fn newer_items(&self, listing: &Listing) -> Vec<String> {
        let Some(version) = &self.rust_version else { return Vec::new() };
        let found = self.compiler.newer_items(&self.name, &listing.text, &self.flags, version);
        let warning = |item: &Message| {
            let (file, line) = locate(listing, item.places.first()?.1)?;
            let jargon = "current MSRV (Minimum Supported Rust Version)";
            let text = item.text.replace(jargon, "the problem's rust-version");
            Some(format!("{file}:{line}: {text}, so the judge may not compile it"))
        };
        found.unwrap_or_default().iter().filter_map(warning).collect()
    }

    pub fn refuse(&self, refusal: Refusal) -> Error {
        match refusal.cause {
            Cause::Syntax(_) => Error::Compile(refusal.to_string()),
            _ => Error::Refused(refusal.to_string()),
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
