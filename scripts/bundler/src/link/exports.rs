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
use super::Modules;
use crate::print::text_of;
use crate::resolve::{NodeId, Program};
use crate::syntax::item::{is_boundary, spelling, ItemKind};
use crate::syntax::role::{attribute_before, rules_start, Role};
use crate::syntax::{code, Edits, Group, Token, Tokens};

pub fn rename(program: &Program, modules: &Modules, patches: &mut Patches) {
    for (id, node) in program.nodes.iter().enumerate() {
        if !node.is_exported_macro() || !modules.contains_key(&node.home) {
            continue;
        }
        let (conditions, name) = (conditions(program, id), spelling(node.name));
        if node.is_in_macro {
            let around = program.ancestors(id).filter(|&id| program[id].kind == ItemKind::Module);
            for module in around {
                let Some(parent) = program[module].parent else { continue };
                let path = format!("self::{}::{name}", spelling(program[module].name));
                let import = format!("{conditions}pub(crate) use {path};");
                patches.append(&program[program.module_of(parent)], import, id);
            }
        } else if let Some(bang) = node.tokens.iter().position(|token| token.text == "!") {
            let unique = unique_name(&modules[&node.home], node.name);
            let import = format!("{conditions}pub use crate::{unique} as {name};");
            patches.append(&program[node.home], import, id);
            patches.replace(&node.tokens[bang + 1], unique);
        }
    }
}

/// The path in the bundle of a library's exported macro. `None` for any other node.
pub fn path_of(program: &Program, modules: &Modules, id: NodeId) -> Option<String> {
    let node = &program[id];
    if !node.is_exported_macro() {
        return None;
    }
    let module = modules.get(&node.home)?;
    Some(if node.is_in_macro {
        format!("crate::{}::{}", spelling(module), spelling(node.name))
    } else {
        format!("crate::{}", unique_name(module, node.name))
    })
}

/// The length keeps `a_b` with `c` apart from `a` with `b_c`.
fn unique_name(module: &str, name: &str) -> String {
    format!("__{module}{}_{name}", module.len())
}

/// The `#[cfg]`s that are written on a node and on all around it.
fn conditions(program: &Program, id: NodeId) -> String {
    let written = program.ancestors(id).filter(|&id| !program[id].is_in_macro);
    as_conditions(&mut written.flat_map(|id| program[id].attributes()))
}

fn as_conditions(attributes: &mut dyn Iterator<Item = &[Token]>) -> String {
    let conditions = attributes.filter(|attribute| attribute.text(0) == "cfg");
    conditions.map(|condition| ["#[", &text_of(condition), "] "].concat()).collect()
}

/// Treats the exported macros within the rules and arguments of other macros.
pub fn share_generated(group: &mut Group) {
    for index in 0..group.tokens.len() {
        let role = Role::of(&group.tokens, index);
        match &mut group.tokens[index].group {
            Some(inner) if role.is_macro() => share_in_place(inner),
            Some(inner) => share_generated(inner),
            None => {}
        }
    }
}

fn share_in_place(group: &mut Group) {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        if let Some(inner) = &mut group.tokens[index].group {
            share_in_place(inner);
        }
        let tokens = &group.tokens;
        if Role::of(tokens, index) != Role::Rules {
            continue;
        }
        let keyword = rules_start(tokens, index);
        let Some(export) = attribute_before(tokens, keyword, "macro_export") else { continue };
        edits.remove(export - 1..export + 1);

        let start = (0..keyword).rev().find(|&start| is_boundary(tokens, start)).unwrap_or(0);
        let conditions = as_conditions(&mut tokens[start..keyword].iter().map(Token::inner));
        let import =
            format!(" {conditions}pub(crate) use{};", text_of(&tokens[keyword + 2..index]));
        let last = index + usize::from(tokens.text(index + 1) == ";");
        edits.replace(last..last + 1, [vec![tokens[last].clone()], code(import)].concat());
    }
    edits.apply(group);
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
