//! Turns a solution and its libraries into one file, by a row of passes over tokens.

mod attributes;
mod crates;
mod editions;
mod error;
mod load;
mod macros;
mod path_starts;
mod paths;
mod prelude;
mod print;
mod prune;
mod scopes;
mod syntax;

use std::collections::HashMap;

use cp_system::Snapshot;
use cp_toolchain::Compiler;
use cp_toolchain::Unit;
use crates::{Crate, SOLUTION};
use macros::Macros;
use path_starts::PathStarts;
use paths::Anchors;
use prelude::Prelude;
use print::Spacing;
use scopes::Scopes;
use syntax::item::items;
use syntax::{code, Group, Origin};

pub use error::{Error, Result};
pub use print::Listing;

pub struct Bundle {
    solution: Group,
    /// One `mod` item for each library.
    libraries: Group,
    /// What goes above each library's module, by the module's name.
    headings: HashMap<&'static str, String>,
    pub warnings: Vec<String>,
}

impl Bundle {
    /// `units` starts with the solution.
    pub fn new(
        units: &[Unit],
        keep_unused: bool,
        compiler: &Compiler,
        sources: &Snapshot,
    ) -> Result<Self> {
        let (mut crates, named_by_macros) = crates::load(units, sources)?;
        link(&mut crates, &named_by_macros)?;
        let mut bundle = Self::assemble(&mut crates);
        if !keep_unused {
            prune::prune(&bundle.solution.tokens, &mut bundle.libraries);
        }
        bundle.warnings = editions::check(&crates, &bundle.libraries.tokens, compiler)?;
        for each in crates.iter().filter(|each| each.unit.has_platform_dependencies) {
            bundle.warnings.push(format!(
                "`{}` has dependencies for some platforms only; the bundle has this machine's",
                each.unit.package
            ));
        }
        Ok(bundle)
    }

    fn assemble(crates: &mut [Crate]) -> Self {
        attributes::move_to_root(crates);
        let mut libraries = Group::empty();
        let mut headings = HashMap::new();
        let mut solution = std::mem::replace(&mut crates[SOLUTION].root, Group::empty());
        if crates.len() > 1 {
            let allowed = attributes::lints_to_allow(&mut solution).join(", ");
            for library in &mut crates[1..] {
                let Unit { package, version, license, .. } = library.unit;
                let license =
                    license.as_ref().map_or(String::new(), |name| format!(", licence: {name}"));
                let title = format!("{package} {version}{license}")
                    .replace(|c: char| !c.is_ascii_graphic(), " ");
                headings.insert(library.module, format!("\n// {title}\n#[allow({allowed})]\n"));
                let root = std::mem::replace(&mut library.root, Group::empty());
                libraries.tokens.extend(code(format!("pub mod {}", library.module)));
                libraries.tokens.push(root.enclose(" {}"));
            }
        }
        Self { solution, libraries, headings, warnings: Vec::new() }
    }

    /// Turns lints off for the whole file.
    pub fn allow(&mut self, lints: &[String]) {
        attributes::add_to_header(&mut self.solution, &format!("#![allow({})]", lints.join(", ")));
    }

    /// The file's text. Squeezing leaves the solution alone.
    pub fn print(&self, squeeze: bool) -> Listing {
        let mut listing = Listing::default();
        listing.tokens(&self.solution.tokens, Spacing::Kept);
        listing.push(self.solution.close.before.trim_end());
        listing.end_line();
        listing.solution_lines = listing.text.lines().count();
        for library in items(&self.libraries.tokens) {
            listing.push(&self.headings[library.name]);
            let spacing = if squeeze { Spacing::Squeezed } else { Spacing::Kept };
            listing.tokens(&self.libraries.tokens[library.range()], spacing);
            listing.end_line();
        }
        listing
    }
}

/// Rewrites names so that each means in one crate what it meant in several.
fn link(crates: &mut [Crate], named_by_macros: &PathStarts) -> Result {
    let outlines: Vec<_> =
        crates.iter().map(|each| (&each.root.tokens[..], &each.dependencies[..])).collect();
    let scopes = Scopes::new(&outlines);
    prelude::name_modules(crates, &scopes);
    let anchors: Vec<Anchors> = crates.iter().map(|each| Anchors::of(each, crates)).collect();
    let survey = Macros::survey(crates);

    survey.settle_exported(crates, &anchors)?;
    for (each, anchors) in crates.iter_mut().zip(&anchors) {
        anchors.rewrite(&mut each.root, true);
    }
    macros::qualify_calls(crates, &survey)?;
    for (index, (each, anchors)) in crates.iter_mut().zip(&anchors).enumerate() {
        Prelude { scopes: &scopes, anchors, named_by_macros }
            .supply(&mut each.root, Some(scopes.roots[index]));
        if index != SOLUTION {
            paths::rewrite_dollar_crate(&mut each.root, &anchors.home);
            macros::export(each, &survey, index);
        }
    }
    Ok(())
}

fn refusal(unit: &Unit, origin: Origin, message: &str) -> Error {
    Error::Refused(format!("cannot bundle `{}`: {origin}: {message}", unit.package))
}
