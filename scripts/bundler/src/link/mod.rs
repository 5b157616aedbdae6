//! Rewrites the crates so that each name means in one file what it meant in several.
//!
//! Each pass consults `resolve` and changes a copy of the tokens. None reads another's work.

mod attributes;
mod crates;
mod exports;
mod imports;
mod patches;
mod paths;
mod rules;

use std::collections::{BTreeSet, HashMap};

use crate::dependencies::{refusal, SOLUTION};
use crate::error::Refusal;
use crate::load::Sources;
use crate::resolve::{NodeId, Program, Usage};
use crate::syntax::item::spelling;
use crate::syntax::{code, Group, Token};
pub use crates::Namings;
use patches::Patches;
use paths::Anchors;

/// The whole program as one crate.
pub struct Linked {
    pub solution: Group,
    pub libraries: Vec<Library>,
    /// Whether a macro of the solution's would otherwise capture a library's calls.
    pub libraries_go_first: bool,
    /// The id that the tokens of each added import share, and the nodes that need it.
    pub additions: Vec<(usize, Vec<NodeId>)>,
    pub last_id: usize,
}

pub struct Library {
    pub root: NodeId,
    /// Its name, version and licence, and the lints that it allows.
    pub heading: String,
    /// One `mod` item.
    pub tokens: Vec<Token>,
}

/// The name of the module that holds each library of the bundle, by the library's root.
type Modules = HashMap<NodeId, String>;

/// `homes` has the places among the units of the libraries to hold.
pub fn link(
    program: &Program,
    homes: &BTreeSet<usize>,
    sources: &Sources,
) -> Result<Linked, Refusal> {
    let modules = crates::module_names(program, homes);
    let mut anchors = HashMap::new();
    for &home in [SOLUTION].iter().chain(homes) {
        anchors.insert(home, Anchors::new(program, &modules, home));
    }

    let mut patches = Patches::new(sources.last_id);
    exports::rename(program, &modules, &mut patches);
    imports::supply(program, &modules, &anchors, &mut patches)?;
    let rules = rules::Callers::new(program, &anchors, sources.snapshot);

    let rewrite = |home: usize| {
        let mut root = program.crates[home].root.clone().unwrap_or_else(Group::empty);
        let refuse = |fault| refusal(program.units, home, fault);
        anchors[&home].rewrite(&mut root).map_err(refuse)?;
        rules.settle(&mut root, home).map_err(refuse)?;
        if home != SOLUTION {
            paths::rewrite_dollar_crate(&mut root, &anchors[&home].home);
            exports::share_generated(&mut root);
        }
        patches.apply(&mut root);
        Ok(root)
    };
    let mut solution = rewrite(SOLUTION)?;
    let mut libraries = Vec::new();
    for &home in homes {
        let mut root = rewrite(home)?;
        attributes::move_to_root(&mut root, &mut solution);
        let allowed = attributes::lints_to_allow(&mut solution).join(", ");
        let heading = format!("\n// {}\n#[allow({allowed})]\n", title(program, home));
        let mut tokens = code(format!("pub mod {}", spelling(&modules[&home])));
        tokens.push(root.enclose(" {}"));
        libraries.push(Library { root: home, heading, tokens });
    }
    let libraries_go_first = solution_macro_would_leak(program, &modules);
    let Patches { additions, last_id, .. } = patches;
    Ok(Linked { solution, libraries, libraries_go_first, additions, last_id })
}

fn title(program: &Program, home: usize) -> String {
    let unit = &program.units[home];
    let mut title = format!("{} {}", unit.package, unit.version);
    if let Some(license) = &unit.license {
        title += &format!(", licence: {license}");
    }
    title.replace(|character: char| !character.is_ascii_graphic(), " ")
}

/// Textual scope runs to the end of the file, past the end of the solution.
fn solution_macro_would_leak(program: &Program, modules: &Modules) -> bool {
    program.mentions().into_iter().any(|(node, mention)| {
        modules.contains_key(&program[node].home)
            && matches!(mention.usage, Usage::Call | Usage::Word | Usage::Import)
            && mention.path.len() == 1
            && !program.textual_macros(SOLUTION, usize::MAX, mention.path[0]).is_empty()
    })
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    #[test]
    fn the_libraries_go_first_only_if_the_solution_has_a_macro_that_they_call() {
        let solution = "#![allow(unused)] macro_rules! vec { () => {} } use lib::f;";
        Crates::with_library(solution, "pub fn f() { vec![] }")
            .whole()
            .has("#![allow(unused)] #[allow(warnings)] pub mod lib");
        Crates::with_library(solution, "pub fn f() {}")
            .whole()
            .has("#![allow(unused)] macro_rules! vec");
    }
}
