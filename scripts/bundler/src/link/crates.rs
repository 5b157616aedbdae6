//! Which crates go into the bundle, and what their modules are called.
//!
//! ```text
//! cp_io::run(..)    =>   pub mod cp_io { .. }
//! use gcd::gcd;     =>   pub mod gcd_lib { .. }     since the root has a `gcd` of its own
//! let num = 1;      =>                              though `num` is a dependency
//! ```

use std::collections::{BTreeSet, HashSet};

use super::Modules;
use crate::dependencies::{is_obstacle, manifest, shortest_way, SOLUTION};
use crate::error::{Risk, Warning};
use crate::resolve::{Program, Space, Usage};
use crate::syntax::{keep, Name};

/// How sure it is that one crate names another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    Never,
    /// By a word that a macro is given.
    Perhaps,
    /// Under a condition that the judge decides.
    Conditionally,
    Always,
}

/// For each crate, those that its code names. rustc links no others.
pub struct Namings<'a> {
    program: &'a Program<'a>,
    by_user: Vec<Vec<Naming>>,
}

impl<'a> Namings<'a> {
    pub fn new(program: &'a Program) -> Self {
        let mut by_user = vec![vec![Naming::Never; program.units.len()]; program.units.len()];
        for (node, mention) in program.mentions() {
            let naming = match mention.is_sure() {
                false => Naming::Perhaps,
                true if mention.is_conditional => Naming::Conditionally,
                true => Naming::Always,
            };
            let user = program[node].home;
            for &id in &mention.needs {
                let used = program[id].home;
                if used != user && used != SOLUTION && !program.units[used].is_provided {
                    by_user[user][used] = naming.max(by_user[user][used]);
                }
            }
        }
        Self { program, by_user }
    }

    /// The crates that the bundle holds beside the solution.
    pub fn libraries(&self) -> BTreeSet<usize> {
        self.reached(Naming::Perhaps)
    }

    /// Whether the bundle cannot hold a crate. A user's library may have parts that it can hold,
    /// but one from a registry stands or falls with what it names.
    pub fn is_barred(&self, index: usize) -> bool {
        let unit = &self.program.units[index];
        is_obstacle(unit) || unit.is_from_registry && self.way_to_obstacle(index).is_some()
    }

    /// From the solution, by way of a barred crate, to the obstacle that bars it.
    pub fn chain_through(&self, barred: usize) -> Vec<usize> {
        let named = |user| self.named_by(user, Naming::Perhaps);
        let mut chain =
            shortest_way(SOLUTION, &named, &|index| index == barred).unwrap_or_default();
        chain.pop();
        chain.extend(self.way_to_obstacle(barred).unwrap_or_default());
        chain
    }

    pub fn warnings(&self) -> Vec<Warning> {
        let (units, libraries) = (self.program.units, self.libraries());
        let mut warnings = Vec::new();
        let mut warn = |home: usize, place, risk| {
            warnings.push(Warning { package: units[home].package.clone(), place, risk });
        };
        for &home in [SOLUTION].iter().chain(&libraries) {
            if units[home].has_platform_dependencies {
                warn(home, manifest(&units[home]), Risk::PlatformDependencies);
            }
        }
        let linked = self.reached(Naming::Always);
        let is_unsure = |home| libraries.contains(&home) && !linked.contains(&home);
        for node in self.program.nodes.iter().filter(|node| is_unsure(node.home)) {
            if node.attribute("global_allocator").is_some() {
                warn(node.home, node.tokens[0].origin, Risk::AllocatorMayBeUnlinked);
            }
        }
        warnings
    }

    fn way_to_obstacle(&self, start: usize) -> Option<Vec<usize>> {
        let named = |user| self.named_by(user, Naming::Conditionally);
        shortest_way(start, &named, &|index| is_obstacle(&self.program.units[index]))
    }

    fn named_by(&self, user: usize, least: Naming) -> Vec<usize> {
        (0..self.by_user.len()).filter(|&used| self.by_user[user][used] >= least).collect()
    }

    /// The libraries that namings at least this sure lead to from the solution.
    fn reached(&self, least: Naming) -> BTreeSet<usize> {
        let mut reached = BTreeSet::new();
        let mut pending = self.named_by(SOLUTION, least);
        while let Some(index) = pending.pop() {
            if !self.is_barred(index) && reached.insert(index) {
                pending.extend(self.named_by(index, least));
            }
        }
        reached
    }
}

/// Names each library's module as the solution calls it, unless that name means something else.
pub fn module_names(program: &Program, libraries: &BTreeSet<usize>) -> Modules {
    let units = program.units;
    let provided = units.iter().filter(|unit| unit.is_provided).map(|unit| unit.name.as_str());
    let mut taken: HashSet<&str> = provided.chain(["std", "core", "alloc"]).collect();
    let mut modules = Modules::new();
    for &library in libraries {
        let alias = units[SOLUTION].dependencies.iter().find(|(_, index)| *index == library);
        let mut name = keep(alias.map_or(&units[library].name, |(alias, _)| alias).clone());
        while means_something_else(program, name, library) || !taken.insert(name) {
            name = keep(format!("{name}_lib"));
        }
        modules.insert(library, name.to_owned());
    }
    modules
}

/// Whether the solution has `name` at its root, or starts a path with it that leads elsewhere.
fn means_something_else(program: &Program, name: Name, library: usize) -> bool {
    let is_bound = |space| !program.lookup(SOLUTION, name, space).is_empty();
    let own_nodes = program.nodes.iter().filter(|node| node.home == SOLUTION);
    [Space::Type, Space::Value, Space::Macro].into_iter().any(is_bound)
        || own_nodes.flat_map(|node| &node.mentions).any(|mention| {
            mention.path[0] == name
                && (mention.path.len() > 1 || mention.usage == Usage::Import)
                && !mention.from_afar.contains(&library)
        })
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    #[test]
    fn a_module_has_its_crates_name_unless_the_solution_has_that_too() {
        Crates::with_library("fn main() { lib::f() }", "").whole().has("pub mod lib {}");
        Crates::with_library("use lib::lib;", "pub fn lib() {}").whole().has("pub mod lib_lib");
    }

    #[test]
    fn a_variable_names_no_crate_and_a_macros_argument_no_obstacle() {
        Crates::with_library("fn main() { let lib = 1; }", "").whole().lacks("mod");
        let mut crates = Crates::with_library("fn main() { m!(lib) }", "");
        crates.whole().has("pub mod lib");
        crates.units[1].has_build_script = true;
        crates.whole().lacks("mod");
    }

    #[test]
    fn a_registry_crate_falls_with_what_it_names_and_the_chain_follows_the_names() {
        let mut crates = Crates::new(&[
            ("app", "use a::f;"),
            ("a", "pub fn f() {} fn g() { b::h() }"),
            ("b", ""),
        ]);
        crates.units[2].has_build_script = true;
        crates.whole().has("fn f").lacks("fn g");
        crates.units[1..].iter_mut().for_each(|unit| unit.is_from_registry = true);
        let refusal = crates.refusal();
        assert!(refusal.starts_with("cannot bundle `b` (app -> a -> b)"), "{refusal}");
        assert!(
            refusal.contains("run; if the judge has `a`, put `provided-crates = [\"a\"]`"),
            "{refusal}"
        );
    }
}
