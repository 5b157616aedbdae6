//! `#[macro_export]` puts a macro at the root of the bundle, where all crates meet. So a library's
//! macro gets a unique name there, and has its own name back at the root of the library.
//!
//! ```text
//! #[macro_export]            =>   #[macro_export]
//! macro_rules! min { .. }         macro_rules! __algo4_min { .. }
//!                                 pub use crate::__algo4_min as min;
//! ```
//!
//! A macro that another macro defines cannot be renamed, and no path may lead to it at the root of
//! the bundle. It gets an import right beside it instead, which the modules around it pass on.
//!
//! ```text
//! #[macro_export] macro_rules! $name { .. }   =>   macro_rules! $name { .. } pub(crate) use $name;
//! ```

use super::patches::Patches;
use super::Linker;
use crate::print::text_of;
use crate::syntax::{
    attribute_before, code, is_boundary, rules_start, spelling, ItemKind, Token, Tokens, Visit,
};
use crate::{Graph, NodeId};

impl Linker<'_> {
    pub(super) fn rename_exported_macros(&self, patches: &mut Patches) {
        let graph = self.graph;
        for id in graph.select(&|id| graph[id].is_exported_macro()) {
            let node = &graph[id];
            let Some(library) = self.modules.name(node.krate) else { continue };
            let (conditions, name) = (conditions(graph, id), spelling(node.name));
            if node.is_in_macro {
                for module in graph.ancestors(id).filter(|&id| graph[id].kind == ItemKind::Module) {
                    let Some(parent) = graph[module].parent else { continue };
                    let path = format!("self::{}::{name}", spelling(graph[module].name));
                    let import = format!("{conditions}pub(crate) use {path};");
                    patches.append(&graph[graph.module_of(parent)], import, id);
                }
            } else if let Some(bang) = node.tokens.iter().position(|token| token.text == "!") {
                let unique = unique_name(library, node.name);
                let import = format!("{conditions}pub use crate::{unique} as {name};");
                patches.append(&graph[node.krate.root()], import, id);
                patches.replace(&node.tokens[bang + 1], unique);
            }
        }
    }

    /// The path in the bundle of a library's exported macro. `None` for any other node.
    pub(super) fn path_of_exported_macro(&self, id: NodeId) -> Option<String> {
        let node = Some(&self.graph[id]).filter(|node| node.is_exported_macro())?;
        let library = self.modules.name(node.krate)?;
        Some(if node.is_in_macro {
            format!("crate::{}::{}", spelling(library), spelling(node.name))
        } else {
            format!("crate::{}", unique_name(library, node.name))
        })
    }
}

/// The length keeps `a_b` with `c` apart from `a` with `b_c`.
fn unique_name(module: &str, name: &str) -> String {
    format!("__{module}{}_{name}", module.len())
}

/// The `#[cfg]`s that are written on a node and on all around it.
fn conditions(graph: &Graph, id: NodeId) -> String {
    let written = graph.ancestors(id).filter(|&id| !graph[id].is_in_macro);
    as_conditions(&mut written.flat_map(|id| graph[id].attributes()))
}

fn as_conditions(attributes: &mut dyn Iterator<Item = &[Token]>) -> String {
    let conditions = attributes.filter(|attribute| attribute.text(0) == "cfg");
    conditions.map(|condition| ["#[", &text_of(condition), "] "].concat()).collect()
}

/// Takes the rules at hand, which are within another macro's rules or arguments.
pub fn share_generated_macro(at: &mut Visit) {
    let (tokens, index) = (&*at.tokens, at.index);
    let keyword = rules_start(tokens, index);
    let Some(export) = attribute_before(tokens, keyword, "macro_export") else { return };
    let start = (0..keyword).rev().find(|&start| is_boundary(tokens, start)).unwrap_or(0);
    let conditions = as_conditions(&mut tokens[start..keyword].iter().map(Token::inner));
    let import = format!(" {conditions}pub(crate) use{};", text_of(&tokens[keyword + 2..index]));
    at.remove(export - 1..export + 1);
    at.insert_after(index + usize::from(at.ahead(1) == ";"), code(import));
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    #[test]
    fn a_macro_is_renamed_and_comes_back_under_its_conditions() {
        Crates::with_library(
            "use lib;",
            "#[cfg(unix)] mod a { #[macro_export] macro_rules! m { () => {} } }",
        )
        .whole()
        .has("#[macro_export] macro_rules! __lib_lib7_m")
        .has("#[cfg(unix)] pub use crate::__lib_lib7_m as m;");
    }

    #[test]
    fn a_generated_macro_is_passed_up_from_where_it_is_made() {
        let library = "macro_rules! make { ($n:ident) =>
            { #[macro_export] macro_rules! $n { () => {} } } } mod a { make!(m); }";
        Crates::with_library("use lib::m;", library)
            .whole()
            .has("macro_rules! $n { () => {} } pub(crate) use $n;")
            .has("pub(crate) use self::a::m;")
            .lacks("macro_export");
    }
}
