//! Rewrites the crates so that each name means in one file what it meant in several.
//!
//! ```text
//! app:   mod a { use algo::gcd; }        mod a { use crate::algo::gcd; }
//! algo:  pub use crate::math::gcd;  =>   pub mod algo { pub use crate::algo::math::gcd; }
//! ```
//!
//! Each pass consults `resolve` and edits a copy of the tokens. What cannot be rewritten is refused
//! if the program uses it, and else left for pruning to remove.

mod attributes;
mod calls;
mod exports;
mod imports;
mod modules;
mod no_std;
mod patches;
mod paths;
mod rules;

use crate::editions::{self, Drops};
use crate::ids::{CrateId, NodeId, TokenId, SOLUTION};
use crate::prune::Subset;
use crate::refusal::Refusal;
use crate::resolve::{Graph, MentionKind};
use crate::stdout::cp_io_crates;
use crate::syntax::item::spelling;
use crate::syntax::neighbours::GroupKind;
use crate::syntax::{code, try_walk, Group, Token};
use modules::Modules;
use patches::Patches;
use paths::CratePaths;
pub use rules::Callers;

/// The whole program as one crate.
pub struct Linked {
    pub solution: Group,
    pub libraries: Vec<Library>,
    /// Whether a macro of the solution's would otherwise capture a library's calls.
    pub libraries_go_first: bool,
    /// The nodes that need each added import. Their tokens' ids follow those of the sources.
    pub additions: Vec<Vec<NodeId>>,
}

pub struct Library {
    pub krate: CrateId,
    /// Its name, version and licence, and the lints that it allows.
    pub heading: String,
    /// One `mod` item.
    pub tokens: Vec<Token>,
}

/// What the passes consult.
struct Linker<'a> {
    graph: &'a Graph<'a>,
    used: &'a Subset,
    modules: Modules,
    /// For each crate.
    paths: Vec<CratePaths>,
    callers: Callers,
}

pub fn link(
    graph: &Graph,
    libraries: &[CrateId],
    used: &Subset,
    drops: &Drops,
    is_sole_writer: bool,
) -> Result<Linked, Refusal> {
    let modules = Modules::new(graph, libraries);
    let paths =
        graph.crates().into_iter().map(|krate| CratePaths::new(graph, &modules, krate)).collect();
    let linker = Linker { graph, used, modules, paths, callers: Callers::new(graph, used) };
    linker.check_calls()?;

    let mut patches = Patches::new(graph.sources.last_token);
    linker.rename_exported_macros(&mut patches);
    linker.supply_imports(&mut patches)?;
    for krate in cp_io_crates(graph) {
        let functions = graph[krate.root()].bindings("is_sole_writer").iter();
        for body in functions.filter_map(|&function| graph[function].body_token()) {
            patches.replace(body, format!("{{ {is_sole_writer} }}"));
        }
    }

    let mut solution = linker.rewrite(SOLUTION, &patches)?;
    let mut linked = Vec::new();
    for &krate in libraries {
        let mut root = linker.rewrite(krate, &patches)?;
        no_std::check(graph, krate, used)?;
        editions::carry_over(graph, krate, &mut root, used, drops, &linker.callers)?;
        attributes::move_to_root(&mut root, &mut solution);
        let allowed = attributes::lints_to_allow(&mut solution).join(", ");
        let heading = format!("\n// {}\n#[allow({allowed})]\n", title(graph, krate));
        let mut tokens =
            code(format!("pub mod {}", spelling(linker.modules.name(krate).unwrap_or_default())));
        tokens.push(root.enclose(" {}"));
        linked.push(Library { krate, heading, tokens });
    }
    let libraries_go_first = linker.solution_macro_would_leak();
    Ok(Linked { solution, libraries: linked, libraries_go_first, additions: patches.additions })
}

impl Linker<'_> {
    fn rewrite(&self, krate: CrateId, patches: &Patches) -> Result<Group, Refusal> {
        let mut root = self.graph.sources.crates[krate].root.clone().expect("it has been loaded");
        self.rewrite_code(&mut root, krate, None)?;
        self.rewrite_macros(&mut root, krate)?;
        patches.apply(&mut root);
        Ok(root)
    }

    /// Makes code mean what it does when `krate` compiles it. In a macro's rules that is the crate
    /// that calls it, from the file `caller`, so any rules within are left alone.
    fn rewrite_code(
        &self,
        group: &mut Group,
        krate: CrateId,
        caller: Option<&str>,
    ) -> Result<(), Refusal> {
        let builtins = self.graph.sources.builtins(krate, caller);
        try_walk(group, &mut |at| {
            if at.kind == GroupKind::Rules {
                at.take_over();
            }
            builtins.settle(at);
            match self.paths[krate].rewrite(at) {
                Err(cause) if self.used.has_token(at.token().id) => {
                    Err(self.graph.refuse(krate, at.token().origin, cause))
                }
                _ => Ok(()),
            }
        })
    }

    /// Textual scope runs to the end of the file, past the end of the solution.
    fn solution_macro_would_leak(&self) -> bool {
        let (graph, end) = (self.graph, TokenId(usize::MAX));
        graph.mentions().into_iter().any(|(node, mention)| {
            self.modules.name(graph[node].krate).is_some()
                && matches!(
                    mention.kind,
                    MentionKind::Call | MentionKind::Word | MentionKind::Import
                )
                && mention.path.len() == 1
                && !graph.textual_macros(SOLUTION.root(), end, mention.path[0]).is_empty()
        })
    }
}

fn title(graph: &Graph, krate: CrateId) -> String {
    let unit = graph.unit(krate);
    let mut title = format!("{} {}", unit.package, unit.version);
    if let Some(license) = &unit.license {
        title += &format!(", licence: {license}");
    }
    title.replace(|character: char| !character.is_ascii_graphic(), " ")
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
