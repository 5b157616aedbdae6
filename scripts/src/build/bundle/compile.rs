//! Bundles a job's sources, compiles the text, and tells whose fault a failure is.

use std::path::{Path, PathBuf};

use cp_bundler::{Bundle, Listing, Origin, Refusal, Sources};
use cp_system::text;
use cp_toolchain::diagnostics::{self, Message};
use cp_toolchain::SOURCE_NAME;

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

    /// Refuses what the migration lints find in the used code of the libraries of other editions.
    /// Returns a library that they could not be run on.
    pub(super) fn lint_editions(&self, bundle: &Bundle) -> Result<Option<usize>> {
        let mut unlinted = None;
        for is_whole in [true, false] {
            let libraries = bundle.libraries_to_lint(is_whole);
            if libraries.is_empty() {
                break;
            }
            let texts: Vec<_> =
                libraries.iter().map(|(unit, listing)| (*unit, &*listing.text)).collect();
            let cache_name = format!("{}.editions-{is_whole}", self.name);
            match self.compiler.lint_editions(&self.units, &texts, &self.flags, &cache_name)? {
                Err(unit) => unlinted = Some(unit),
                Ok(findings) => {
                    for (unit, listing) in &libraries {
                        let mut own = findings.iter().filter(|finding| finding.unit == *unit);
                        own.try_for_each(|finding| bundle.judge_finding(finding, listing))?;
                    }
                    return Ok(None);
                }
            }
        }
        Ok(unlinted)
    }

    /// Compiles `draft` as the judge would. That may take unused code with errors out of its text,
    /// or add a line that allows lints.
    pub(super) fn compile(&self, draft: &mut Draft) -> Result<Result<PathBuf, Vec<Message>>> {
        loop {
            let Listing { text, library_lines, .. } = &draft.listing;
            let built = self.compiler.compile_bundle(&self.name, text, &self.flags, self.stack)?;
            let messages = match (built, draft.unlinted) {
                (Ok(program), None) => return Ok(Ok(program)),
                (Ok(_), Some(unit)) => {
                    return self.with_bundle(|bundle| Err(bundle.refuse_unlinted(unit).into()))
                }
                (Err(messages), _) => messages,
            };
            // rustc spares another crate's macros its lints, but here there is only one crate.
            let mut lints = diagnostics::denied_lints(&messages, library_lines);
            lints.retain(|lint| !draft.recipe.allowed_lints.contains(lint));
            let mut recipe = draft.recipe.clone();
            if lints.is_empty() {
                let errors = messages.iter().filter(|message| message.is_error());
                if !errors
                    .flat_map(|error| &error.places)
                    .any(|(_, line)| library_lines.contains(line))
                {
                    return Ok(Err(messages));
                }
                recipe.errors.extend(error_places(&messages, &draft.listing));
            }
            recipe.allowed_lints.append(&mut lints);
            let next = self.with_bundle(|bundle| Draft::new(self, bundle, recipe))?;
            if next.listing.text == draft.listing.text {
                return Ok(Err(messages));
            }
            *draft = next;
        }
    }

    /// A refusal if the errors come from bundling, and else a compile error.
    pub(super) fn compile_error(
        &self,
        draft: &Draft,
        listing: &Listing,
        messages: &[Message],
    ) -> Error {
        let errors = diagnostics::errors(messages);
        let errors = diagnostics::relocate_errors(&errors, &|line| locate(listing, line));
        let place = error_places(messages, listing).first().copied();
        let explain = |place| {
            self.with_bundle(|bundle| Ok(bundle.explain(place, &errors, draft.unlinted))).ok()?
        };
        place.and_then(explain).map_or(Error::Compile(errors), Error::from)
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
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        match refusal.is_syntax_error {
            true => Self::Compile(refusal.to_string()),
            false => Self::Refused(refusal.to_string()),
        }
    }
}

/// The lines of the user's files that the errors among `messages` are about.
pub fn error_places(messages: &[Message], listing: &Listing) -> Vec<Origin> {
    let places =
        messages.iter().filter(|message| message.is_error()).flat_map(|error| &error.places);
    let in_bundle = places.filter(|(file, _)| file == SOURCE_NAME);
    in_bundle.filter_map(|&(_, line)| listing.origin(line)).collect()
}

pub fn locate(listing: &Listing, line: usize) -> Option<(String, u32)> {
    listing.origin(line).map(|origin| (text::path(Path::new(origin.file)), origin.line))
}
