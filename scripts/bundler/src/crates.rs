//! The crates of one program: the solution, and each dependency that some code really names.

use std::collections::{BTreeSet, HashMap};

use cp_system::Snapshot;

use super::load::Loader;
use super::path_starts::PathStarts;
use super::syntax::{keep, Group};
use super::Unit;
use crate::error::{Error, Result};

pub const SOLUTION: usize = 0;

pub struct Crate<'a> {
    pub unit: &'a Unit,
    pub root: Group,
    /// The name of each dependency in this crate, and its place among the crates.
    pub dependencies: Vec<(&'static str, usize)>,
    /// The path and text of each source file.
    pub files: Vec<(&'static str, &'static str)>,
    /// The module that will hold a library. Empty for the solution.
    pub module: &'static str,
}

impl Crate<'_> {
    pub fn dependency(&self, name: &str) -> Option<usize> {
        self.dependencies.iter().find(|(alias, _)| *alias == name).map(|(_, index)| *index)
    }

    /// The path of this crate's root in the bundle.
    pub fn home(&self) -> String {
        match self.module {
            "" => "crate".into(),
            module => format!("crate::{module}"),
        }
    }
}

/// Like rustc, passes over a dependency that is never named, so a template may list any number.
/// Also returns what the crates' macros may name, wherever they are called.
pub fn load<'a>(units: &'a [Unit], sources: &Snapshot) -> Result<(Vec<Crate<'a>>, PathStarts)> {
    let mut crates = Vec::new();
    let mut named = Vec::new();
    let mut named_by_macros = PathStarts::default();
    let mut places = HashMap::new();
    let mut pending = vec![SOLUTION];
    while !pending.is_empty() {
        for index in std::mem::take(&mut pending) {
            if places.contains_key(&index) {
                continue;
            }
            places.insert(index, crates.len());
            let loaded = load_one(&units[index], index != SOLUTION, sources)?;
            named.push(PathStarts::in_crate(&loaded.root.tokens));
            named_by_macros.add_rules(&loaded.root.tokens);
            crates.push(loaded);
        }
        for (loaded, named) in crates.iter().zip(&named) {
            for (name, index) in &loaded.unit.dependencies {
                // A word that a macro is given, such as `num`, is mostly a variable.
                let is_named = |names: &PathStarts| {
                    names.surely_has(name) || names.may_have(name) && is_all_plain(units, *index)
                };
                if !places.contains_key(index) && (is_named(named) || is_named(&named_by_macros)) {
                    pending.push(*index);
                }
            }
        }
    }
    for loaded in &mut crates {
        let place =
            |(name, index): &(String, usize)| Some((keep(name.clone()), *places.get(index)?));
        loaded.dependencies = loaded.unit.dependencies.iter().filter_map(place).collect();
    }
    Ok((crates, named_by_macros))
}

fn load_one<'a>(unit: &'a Unit, is_library: bool, sources: &Snapshot) -> Result<Crate<'a>> {
    if let Some(obstacle) = obstacle(unit) {
        let manifest = cp_system::text::path(&unit.manifest);
        return Err(Error::Refused(format!(
            "cannot bundle `{}`: {manifest}: {obstacle}",
            unit.package
        )));
    }
    let mut loader = Loader::new(unit, is_library, sources);
    let root = loader.load_crate()?;
    Ok(Crate { unit, root, dependencies: Vec::new(), files: loader.files, module: "" })
}

fn obstacle(unit: &Unit) -> Option<&'static str> {
    if unit.is_proc_macro {
        Some("it is a procedural macro, which one file cannot hold; use `macro_rules!` or plain code")
    } else if unit.has_build_script {
        Some("it has a build script, which a judge will not run; use a copy of the crate without one")
    } else {
        (unit.edition < 2018)
            .then_some("it is on edition 2015; move it to a later one with `cargo fix --edition`")
    }
}

/// Whether a unit and all that it depends on can be bundled.
fn is_all_plain(units: &[Unit], start: usize) -> bool {
    let dependencies = |index: usize| units[index].dependencies.iter().map(|(_, index)| *index);
    reachable(start, dependencies).into_iter().all(|index| obstacle(&units[index]).is_none())
}

/// `start`, and all that `next` leads to from there.
pub fn reachable<I: Iterator<Item = usize>>(
    start: usize,
    next: impl Fn(usize) -> I,
) -> BTreeSet<usize> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(index) = pending.pop() {
        if reached.insert(index) {
            pending.extend(next(index));
        }
    }
    reached
}
