//! The first step: each crate as one tree of tokens that depends on no file and on no Cargo.

pub mod builtins;
pub mod conditions;
mod dialects;
mod files;
mod modules;
mod strip;

use std::collections::BTreeMap;

use cp_system::Snapshot;
use cp_toolchain::Unit;

use crate::dependencies::{self, SOLUTION};
use crate::error::{Cause, Editions, Fault, Refusal};
use crate::syntax::{Group, Kind, Name, Token};
use files::Loader;

#[derive(Default)]
pub struct Crate {
    /// `None` if the bundle cannot or need not hold the crate.
    pub root: Option<&'static Group>,
    /// The path and text of each source file.
    pub files: Vec<(&'static str, &'static str)>,
    /// The crate's macros that hide `env!` or its kin.
    pub hidden_builtins: Vec<Name>,
}

/// One crate for each unit, and the last id of a token. A dependency is read only if its name
/// occurs in some code, so a template may list any number of them.
pub fn load(units: &[Unit], snapshot: &Snapshot) -> Result<(Vec<Crate>, usize), Refusal> {
    if units[SOLUTION].edition < 2018 {
        let fault = (dependencies::manifest(&units[SOLUTION]), Cause::SolutionOn2015);
        return Err(dependencies::refusal(units, SOLUTION, fault));
    } else if dependencies::is_obstacle(&units[SOLUTION]) {
        return Err(dependencies::refuse_obstacle(units, &[SOLUTION]));
    }
    let mut crates: Vec<Crate> = units.iter().map(|_| Crate::default()).collect();
    let all_dependencies = units.iter().flat_map(|unit| &unit.dependencies);
    let mut occurs: BTreeMap<&str, bool> =
        all_dependencies.map(|(name, _)| (name.as_str(), false)).collect();
    let mut last_id = 0;

    let mut next = Some(SOLUTION);
    while let Some(index) = next {
        let loaded = load_one(units, index, snapshot, &mut last_id);
        crates[index] = loaded.map_err(|fault| dependencies::refusal(units, index, fault))?;
        note_words(crates[index].root.map_or(&[], |root| &root.tokens), &mut occurs);

        let read = units.iter().zip(&crates).filter(|(_, each)| each.root.is_some());
        let named =
            read.flat_map(|(unit, _)| &unit.dependencies).filter(|(name, _)| occurs[&**name]);
        next = named.map(|&(_, index)| index).find(|&index| {
            crates[index].root.is_none() && dependencies::goes_into_bundle(&units[index])
        });
    }
    Ok((crates, last_id))
}

fn load_one(
    units: &[Unit],
    index: usize,
    snapshot: &Snapshot,
    last_id: &mut usize,
) -> Result<Crate, Fault> {
    let unit = &units[index];
    let mut loader = Loader::new(unit, snapshot);
    loader.strips = index != SOLUTION;
    let mut root = loader.load_crate()?;
    dialects::respell(
        &mut root,
        Editions { library: unit.edition, solution: units[SOLUTION].edition },
    );
    root.number(last_id);
    let Loader { files, hidden_builtins, .. } = loader;
    Ok(Crate { root: Some(Box::leak(Box::new(root))), files, hidden_builtins })
}

fn note_words(tokens: &[Token], occurs: &mut BTreeMap<&str, bool>) {
    for token in tokens {
        if let Some(group) = &token.group {
            note_words(&group.tokens, occurs);
        } else if token.kind == Kind::Ident {
            occurs.entry(token.name()).and_modify(|occurs| *occurs = true);
        }
    }
}
