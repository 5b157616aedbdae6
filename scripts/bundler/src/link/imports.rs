//! Gives each module the names that came to it from afar: dependencies, and exported macros by
//! textual scope or `#[macro_use]`. Paths and calls stay as written, so rustc's own scoping still
//! decides about locals and about the calls in a macro's rules.
//!
//! ```text
//! mod solver {                           mod solver {
//!     use algo::Dsu;                         use crate::algo::Dsu;
//!     fn f() { algo::gcd(min!(..)) }   =>    fn f() { algo::gcd(min!(..)) }
//! }                                          use crate::algo;
//!                                            use crate::__algo4_min as min;
//!                                        }
//! ```

use std::collections::{HashMap, HashSet};

use super::patches::Patches;
use super::paths::{import_as, Anchors};
use super::{exports, Modules};
use crate::dependencies::{refusal, SOLUTION};
use crate::error::{Cause, Refusal};
use crate::resolve::{Mention, NodeId, Program, Space, Usage};
use crate::syntax::item::{spelling, ItemKind};
use crate::syntax::{Name, Tokens};

struct Supplier<'a> {
    program: &'a Program<'a>,
    modules: &'a Modules,
    patches: &'a mut Patches,
    /// Each module with the macros of std that it calls.
    std_calls: HashSet<(NodeId, Name)>,
}

pub fn supply(
    program: &Program,
    modules: &Modules,
    anchors: &HashMap<usize, Anchors>,
    patches: &mut Patches,
) -> Result<(), Refusal> {
    let mentions = program.mentions();
    let mut supplier = Supplier { program, modules, patches, std_calls: HashSet::new() };
    for (node, mention) in &mentions {
        if mention.usage == Usage::Call && mention.path.len() == 1 && mention.targets.is_empty() {
            supplier.std_calls.insert((program.module_of(*node), mention.path[0]));
        }
    }
    for (node, mention) in mentions {
        let home = program[node].home;
        let Some(anchors) = anchors.get(&home) else { continue };
        supplier.dependency(node, mention, anchors);
        for &target in &mention.from_afar {
            let supplied = supplier.exported_macro(node, mention, target);
            let place = program[node].site(mention).origin;
            supplied.map_err(|cause| refusal(program.units, home, (place, cause)))?;
        }
    }
    hoist_macro_use(program, modules, patches);
    Ok(())
}

impl Supplier<'_> {
    fn dependency(&mut self, node: NodeId, mention: &Mention, anchors: &Anchors) {
        let program = self.program;
        if let ["", name] = mention.path[..] {
            // `paths` replaces the name, which the import must still bind.
            if anchors.externs.contains_key(name) && self.is_written_import(node) {
                self.keep_binding(node, name);
            }
        }
        let is_crate = |&id: &NodeId| program[id].parent.is_none();
        if !mention.from_afar.iter().any(is_crate) {
            return;
        }
        let Some(path) = anchors.externs.get(mention.path[0]) else { return };
        let is_at_hand = program.module_of(node) == SOLUTION
            && path.strip_prefix("crate::") == Some(mention.path[0]);
        if !is_at_hand {
            self.import(node, mention, path, Space::Type);
        }
    }

    fn exported_macro(
        &mut self,
        node: NodeId,
        mention: &Mention,
        target: NodeId,
    ) -> Result<(), Cause> {
        let (program, name) = (self.program, mention.path[0]);
        let Some(path) = exports::path_of(program, self.modules, target) else { return Ok(()) };
        let is_textual = program[target].home == program[node].home;
        if is_textual && program[target].is_in_macro {
            return Ok(());
        }
        // Renamed, it hides no earlier macro, and its import hides std's in all of the module.
        let module = program.module_of(node);
        let earlier = program.textual_macros(node, program[target].position() - 1, name);
        let hides_another =
            is_textual && earlier.iter().any(|&id| !program[id].is_exported_macro());
        if hides_another && mention.is_sure() || self.std_calls.contains(&(module, name)) {
            return Err(Cause::TwoMacrosOfOneName(name));
        }
        let is_at_hand = program.lookup(module, name, Space::Macro).contains(&target);
        if mention.usage == Usage::Import || !is_at_hand {
            self.import(node, mention, &path, Space::Macro);
        }
        Ok(())
    }

    /// Makes the first segment of `mention` mean what `path` does.
    fn import(&mut self, node: NodeId, mention: &Mention, path: &str, space: Space) {
        let (program, name) = (self.program, mention.path[0]);
        if self.is_written_import(node) {
            self.patches.replace(mention.first(), path.into());
            if mention.path.len() == 1 && path.rsplit("::").next() != Some(name) {
                self.keep_binding(node, name);
            }
            return;
        }
        let module = program.module_of(node);
        let import = import_as(path, &spelling(name));
        let allow = if program[module].home == SOLUTION { "#[allow(unused_imports)] " } else { "" };
        let item = if program.lookup(module, name, space).is_empty() {
            format!("{allow}use {import};")
        } else {
            // A macro has written `use name::{self}` or the like, and only a glob fits beside that.
            format!("mod __{name} {{ pub use {import}; }} {allow}pub use self::__{name}::*;")
        };
        self.patches.append(&program[module], item, node);
    }

    fn is_written_import(&self, node: NodeId) -> bool {
        self.program[node].kind == ItemKind::Import && !self.program[node].is_in_macro
    }

    /// Adds `as name` to an import of a crate or macro whose path now ends in another name.
    fn keep_binding(&mut self, import: NodeId, name: Name) {
        let tokens = self.program[import].tokens;
        if !tokens.has("as") && !tokens.has("*") {
            let last = tokens.len() - 1 - usize::from(tokens.behind(tokens.len(), 1) == ",");
            self.patches.follow(&tokens[last], format!(" as {}", spelling(name)));
        }
    }
}

/// Only a root may have `#[macro_use] extern crate`, and a provided crate's macros are unknown.
fn hoist_macro_use(program: &Program, modules: &Modules, patches: &mut Patches) {
    for node in program.nodes.iter().filter(|node| node.kind == ItemKind::ExternCrate) {
        let Some(unit) = node.mentions[0].targets.first().and_then(|&id| program.units.get(id))
        else {
            continue;
        };
        if unit.is_provided
            && modules.contains_key(&node.home)
            && node.attribute("macro_use").is_some()
        {
            let item = format!("#[macro_use] extern crate {} as _;", unit.name);
            patches.append(&program[SOLUTION], item, node.home);
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    #[test]
    fn a_written_import_gets_the_full_path_and_other_code_an_import() {
        Crates::with_library("mod a { use lib::f; fn g() { lib::f() } } mod b {}", "pub fn f() {}")
            .whole()
            .has(
                "mod a { use crate::lib::f; fn g() { lib::f() }
            #[allow(unused_imports)] use crate::lib; } mod b {}",
            );
    }

    #[test]
    fn an_import_of_a_renamed_module_keeps_its_name() {
        Crates::with_library("fn lib() {} mod a { use lib; } mod b { use ::lib::{self, *}; }", "")
            .whole()
            .has("mod a { use crate::lib_lib as lib; }")
            .has("mod b { use crate::lib_lib::{self as lib, *}; }");
    }

    #[test]
    fn a_module_that_needs_a_macro_only_through_another_gets_it() {
        let solution = "#[macro_use] extern crate lib; macro_rules! own { () => { m!() } }
            mod a { fn f() { own!() } }";
        Crates::with_library(solution, "#[macro_export] macro_rules! m { () => {} }")
            .whole()
            .has("{ own!() } #[allow(unused_imports)] use crate::__lib_lib7_m as m;");
    }

    #[test]
    fn an_import_that_a_macro_writes_is_served_by_a_glob() {
        Crates::with_library(
            "mod a { macro_rules! m { ($l:ident) => { pub use $l; } } m!(lib); }",
            "",
        )
        .whole()
        .has("mod __lib { pub use crate::lib; } #[allow(unused_imports)] pub use self::__lib::*;");
    }
}
