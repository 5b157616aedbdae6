//! What the module of each library is called.
//!
//! ```text
//! cp_io::run(..)    =>   pub mod cp_io { .. }
//! use gcd::gcd;     =>   pub mod gcd_lib { .. }     since the root has a `gcd` of its own
//! ```

use crate::resolve::{MentionKind, Namespace};
use crate::syntax::{keep, Name};
use crate::{CrateId, Graph, SOLUTION};

pub struct Modules(Vec<Option<Name>>);

impl Modules {
    /// Names each as the solution calls its library, unless that name means something else.
    pub fn new(graph: &Graph, libraries: &[CrateId]) -> Self {
        let units = graph.sources.units;
        let provided = units.iter().filter(|unit| unit.is_provided).map(|unit| unit.name.as_str());
        let mut taken: Vec<&str> = provided.chain(["std", "core", "alloc"]).collect();
        let mut names = vec![None; units.len()];
        for &library in libraries {
            let alias =
                graph.unit(SOLUTION).dependencies.iter().find(|(_, index)| *index == library.0);
            let mut name =
                keep(alias.map_or(&graph.unit(library).name, |(alias, _)| alias).clone());
            while means_something_else(graph, name, library) || taken.contains(&name) {
                name = keep(format!("{name}_lib"));
            }
            taken.push(name);
            names[library] = Some(name);
        }
        Self(names)
    }

    /// `None` for the solution, and for a crate that is not in the bundle.
    pub fn name(&self, krate: CrateId) -> Option<Name> {
        self.0[krate]
    }
}

/// Whether the solution has `name` at its root, or starts a path with it that leads elsewhere.
fn means_something_else(graph: &Graph, name: Name, library: CrateId) -> bool {
    let is_bound = |namespace| !graph.lookup(SOLUTION.root(), name, namespace).is_empty();
    let own_nodes = graph.nodes.iter().filter(|node| node.krate == SOLUTION);
    [Namespace::Type, Namespace::Value, Namespace::Macro].into_iter().any(is_bound)
        || own_nodes.flat_map(|node| &node.mentions).any(|mention| {
            mention.path[0] == name
                && (mention.path.len() > 1 || mention.kind == MentionKind::Import)
                && !mention.implicit.contains(&library.root())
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
}
