//! The crates of one program: the solution, and each dependency that some code really names.

use std::collections::{BTreeSet, HashMap};

use super::load::Loader;
use super::syntax::role::Role;
use super::syntax::{keep, Group, Kind, Token, Tokens};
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
    /// The path of this crate's root in the bundle.
    pub fn home(&self) -> String {
        match self.module {
            "" => "crate".into(),
            module => format!("crate::{module}"),
        }
    }
}

/// Like rustc, passes over a dependency that is never named, so a template may list any number.
pub fn load(units: &[Unit]) -> Result<Vec<Crate<'_>>> {
    let mut crates = Vec::new();
    let mut named = Vec::new();
    let mut named_by_macros = BTreeSet::new();
    let mut places = HashMap::new();
    let mut pending = vec![SOLUTION];
    while !pending.is_empty() {
        for index in std::mem::take(&mut pending) {
            if places.contains_key(&index) {
                continue;
            }
            places.insert(index, crates.len());
            let loaded = load_one(&units[index], index != SOLUTION)?;
            named.push(path_starts(&loaded.root.tokens, true));
            named_by_macros.append(&mut path_starts_in_rules(&loaded.root.tokens));
            crates.push(loaded);
        }
        for (loaded, named) in crates.iter().zip(&named) {
            let is_named = |name: &str| named.contains(name) || named_by_macros.contains(name);
            let wanted = loaded.unit.dependencies.iter().filter(|(name, _)| is_named(name));
            pending.extend(
                wanted.map(|(_, index)| *index).filter(|index| !places.contains_key(index)),
            );
        }
    }
    for loaded in &mut crates {
        let place =
            |(name, index): &(String, usize)| Some((keep(name.clone()), *places.get(index)?));
        loaded.dependencies = loaded.unit.dependencies.iter().filter_map(place).collect();
    }
    Ok(crates)
}

fn load_one(unit: &Unit, is_library: bool) -> Result<Crate<'_>> {
    let obstacle = if unit.is_proc_macro {
        "it is a procedural macro, which one file cannot hold; use `macro_rules!` or plain code"
    } else if unit.has_build_script {
        "it has a build script, which a judge will not run; use a copy of the crate without one"
    } else if unit.edition < 2018 {
        "it is on edition 2015; move it to a later one with `cargo fix --edition`"
    } else {
        let mut loader = Loader::new(unit, is_library);
        let root = loader.load_crate()?;
        return Ok(Crate { unit, root, dependencies: Vec::new(), files: loader.files, module: "" });
    };
    let manifest = unit.manifest.display();
    Err(Error::Refused(format!("cannot bundle `{}`: {manifest}: {obstacle}", unit.package)))
}

/// The names in `tokens` that may stand for a crate.
pub fn path_starts(tokens: &[Token], enter_modules: bool) -> BTreeSet<&'static str> {
    fn collect(
        tokens: &[Token],
        enter_modules: bool,
        any_name: bool,
        names: &mut BTreeSet<&'static str>,
    ) {
        let mut in_declaration = false;
        for (index, token) in tokens.iter().enumerate() {
            in_declaration =
                matches!(token.text, "use" | "extern") || in_declaration && token.text != ";";
            let is_loose = any_name || in_declaration;
            if token.kind == Kind::Ident && (is_loose || tokens.text(index + 1) == "::") {
                names.insert(token.name());
            }
            let role = Role::of(tokens, index);
            if enter_modules || role != Role::Module {
                collect(token.inner(), enter_modules, is_loose || role.is_opaque(), names);
            }
        }
    }
    let mut names = BTreeSet::new();
    collect(tokens, enter_modules, false, &mut names);
    names
}

/// The same for the bodies of macros, whose paths resolve where the macro is called.
pub fn path_starts_in_rules(tokens: &[Token]) -> BTreeSet<&'static str> {
    let mut names = BTreeSet::new();
    tokens.each(&mut |tokens, index| {
        if matches!(Role::of(tokens, index), Role::Rules { .. }) {
            names.extend(path_starts(tokens[index].inner(), true));
        }
    });
    names
}
