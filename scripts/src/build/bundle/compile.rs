//! Bundles a job's sources, compiles the text, and tells whose fault a failure is.

use std::path::Path;

use cp_bundler::{Bundle, Listing, Origin, Pruning, Recipe, Refusal, Sources};
use cp_system::text;
use cp_toolchain::diagnostics::{self, Message};
use cp_toolchain::{Built, SOURCE_NAME};

use super::draft::Draft;
use crate::build::Job;
use crate::error::{Error, Result};

impl Job<'_> {
    /// A bundle is large, and the measured memory of a test starts at this process's. So none is
    /// kept, and the rare second look at one makes it again.
    pub fn with_bundle<T>(&self, work: impl FnOnce(&Bundle) -> Result<T>) -> Result<T> {
        let sources = Sources::load(&self.units, self.sources)?;
        work(&Bundle::new(&sources)?)
    }

    /// Runs the migration lints on the libraries of other editions, and heeds what they find.
    pub(super) fn lint_editions(&self, bundle: &Bundle, recipe: &mut Recipe) -> Result {
        // All problems share what the cache knows of whole libraries.
        for (pruning, name) in [(Pruning::None, "libraries"), (Pruning::Bold, &self.name)] {
            let libraries = bundle.libraries_to_lint(pruning);
            let texts: Vec<_> =
                libraries.iter().map(|each| (each.unit, &*each.listing.text)).collect();
            match self.compiler.lint_editions(name, &self.units, &texts, &self.flags)? {
                Ok(findings) => {
                    let mut pairs = libraries.iter().zip(findings);
                    return Ok(
                        pairs.try_for_each(|(each, found)| bundle.heed(each, &found, recipe))?
                    );
                }
                Err(_) if pruning == Pruning::None => {}
                Err((index, errors)) => {
                    let errors = relocate(&errors, &libraries[index].listing);
                    let refusal = bundle.explain_lint_errors(&libraries[index], &errors);
                    return Err(refusal.map_or(Error::Compile(errors), Error::from));
                }
            }
        }
        Ok(())
    }

    /// Compiles `draft` as the judge would. That may take unused code with errors out of its text,
    /// or add a line that allows lints.
    pub(super) fn compile(&self, draft: &mut Draft) -> Result<Built> {
        loop {
            let (listing, mut recipe) = (&draft.listing, draft.recipe.clone());
            let built =
                self.compiler.compile_bundle(&self.name, &listing.text, &self.flags, self.stack)?;
            let Err(messages) = &built else { return Ok(built) };
            // rustc spares another crate's macros its lints, but here there is only one crate.
            let mut lints = diagnostics::denied_lints(messages, &listing.library_lines);
            lints.retain(|lint| !recipe.allowed_lints.contains(lint));
            if !lints.is_empty() {
                recipe.allowed_lints.append(&mut lints);
            } else if error_lines(messages).iter().any(|line| listing.library_lines.contains(line))
            {
                recipe.errors.extend(error_places(messages, listing));
            } else {
                return Ok(built);
            }
            let next = self.with_bundle(|bundle| Draft::new(self, bundle, recipe))?;
            if next.listing.text == listing.text {
                return Ok(built);
            }
            *draft = next;
        }
    }

    /// A refusal if the errors come from bundling, and else a compile error.
    pub(super) fn compile_error(&self, listing: &Listing, messages: &[Message]) -> Error {
        let errors = relocate(&diagnostics::errors(messages), listing);
        let explain =
            |&place| self.with_bundle(|bundle| Ok(bundle.explain(place, &errors))).ok()?;
        let refusal = error_places(messages, listing).first().and_then(explain);
        refusal.map_or(Error::Compile(errors), Error::from)
    }

    /// A warning for each use of a std item that is newer than the problem's Rust.
    pub(super) fn newer_items(&self, listing: &Listing) -> Vec<String> {
        let Some(version) = &self.rust_version else { return Vec::new() };
        let found = self.compiler.newer_items(&self.name, &listing.text, &self.flags, version);
        let whose = if self.is_version_sure { "the judge's Rust" } else { "your `rust-version`" };
        let warning = |item: &Message| {
            let (file, line) = locate(listing, item.places.first()?.1)?;
            let jargon = "current MSRV (Minimum Supported Rust Version)";
            Some(format!("{file}:{line}: {}", item.text.replace(jargon, whose)))
        };
        found.unwrap_or_default().iter().filter_map(warning).collect()
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal.is_syntax_error {
            true => Self::Compile(refusal.to_string()),
            false => Self::Refused(refusal.to_string()),
        }
    }
}

/// The lines of the bundle that the errors among `messages` are about.
fn error_lines(messages: &[Message]) -> Vec<usize> {
    let places = messages.iter().filter(|each| each.is_error()).flat_map(|error| &error.places);
    places.filter(|(file, _)| file == SOURCE_NAME).map(|(_, line)| *line).collect()
}

/// The same in the user's files.
pub fn error_places(messages: &[Message], listing: &Listing) -> Vec<Origin> {
    error_lines(messages).into_iter().filter_map(|line| listing.origin(line)).collect()
}

fn relocate(errors: &str, listing: &Listing) -> String {
    diagnostics::relocate_errors(errors, &|line| locate(listing, line))
}

pub fn locate(listing: &Listing, line: usize) -> Option<(String, u32)> {
    listing.origin(line).map(|origin| (text::path(Path::new(origin.file)), origin.line))
}
