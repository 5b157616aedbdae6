//! The first step: each crate as one tree of tokens that depends on no file and on no Cargo.

pub mod builtins;
pub mod conditions;
mod dialects;
mod files;
mod modules;
mod strip;

use std::collections::HashMap;

use cp_system::Snapshot;
use cp_toolchain::Unit;

use crate::dependencies::{self, SOLUTION};
use crate::error::{Cause, Editions, Fault, Refusal};
use crate::syntax::{Arena, Group, Kind, Name, Token};
use files::Loader;

/// Owns the tokens that a `Bundle` borrows. They are freed with it, since the measured memory of a
/// program that is tested starts at that of this process.
pub struct Sources<'a> {
    pub(crate) units: &'a [Unit],
    pub(crate) snapshot: &'a Snapshot,
    /// One for each unit.
    pub(crate) crates: Vec<Crate>,
    /// That of the last token.
    pub(crate) last_id: usize,
    /// Room for what `resolve` makes of macro calls.
    pub(crate) expansions: Arena,
}

#[derive(Default)]
pub struct Crate {
    /// `None` if the bundle cannot or need not hold the crate.
    pub root: Option<Group>,
    /// The path and text of each source file.
    pub files: Vec<(&'static str, &'static str)>,
    /// The crate's macros that hide `env!` or its kin.
    pub hidden_builtins: Vec<Name>,
}

impl<'a> Sources<'a> {
    /// `units` starts with the solution. A dependency is read only if its name occurs in some code,
    /// so a template may list any number of them.
    pub fn load(units: &'a [Unit], snapshot: &'a Snapshot) -> Result<Self, Refusal> {
        if units[SOLUTION].edition < 2018 {
            let fault = (dependencies::manifest(&units[SOLUTION]), Cause::SolutionOn2015);
            return Err(dependencies::refusal(units, SOLUTION, fault));
        } else if dependencies::is_obstacle(&units[SOLUTION]) {
            return Err(dependencies::refuse_obstacle(units, &[SOLUTION]));
        }
        let crates = units.iter().map(|_| Crate::default()).collect();
        let mut sources =
            Self { units, snapshot, crates, last_id: 0, expansions: Arena::default() };
        let all_dependencies = units.iter().flat_map(|unit| &unit.dependencies);
        let mut occurs = all_dependencies.map(|(name, _)| (name.as_str(), false)).collect();

        let mut next = Some(SOLUTION);
        while let Some(index) = next {
            let root =
                sources.read(index).map_err(|fault| dependencies::refusal(units, index, fault))?;
            note_words(&root.tokens, &mut occurs);
            next = sources.next_to_read(&occurs);
        }
        Ok(sources)
    }

    fn read(&mut self, index: usize) -> Result<&Group, Fault> {
        let unit = &self.units[index];
        let mut loader = Loader::new(unit, self.snapshot);
        loader.strips = index != SOLUTION;
        let mut root = loader.load_crate()?;
        let editions = Editions { library: unit.edition, solution: self.units[SOLUTION].edition };
        dialects::respell(&mut root, editions);
        root.number(&mut self.last_id);
        let Loader { files, hidden_builtins, .. } = loader;
        self.crates[index] = Crate { root: None, files, hidden_builtins };
        Ok(self.crates[index].root.insert(root))
    }

    fn next_to_read(&self, occurs: &HashMap<&str, bool>) -> Option<usize> {
        let is_read = |index: usize| self.crates[index].root.is_some();
        for user in (0..self.units.len()).filter(|&index| is_read(index)) {
            for &(ref name, index) in &self.units[user].dependencies {
                if !is_read(index)
                    && occurs[&**name]
                    && dependencies::goes_into_bundle(&self.units[index])
                {
                    return Some(index);
                }
            }
        }
        None
    }
}

fn note_words(tokens: &[Token], occurs: &mut HashMap<&str, bool>) {
    for token in tokens {
        if let Some(group) = &token.group {
            note_words(&group.tokens, occurs);
        } else if token.kind == Kind::Ident {
            occurs.entry(token.name()).and_modify(|occurs| *occurs = true);
        }
    }
}
