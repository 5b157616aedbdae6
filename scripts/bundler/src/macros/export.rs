//! Renames a library's exported macros, and re-exports them from its module.

use std::collections::BTreeSet;

use super::{Census, Macros};
use crate::crates::Crate;
use crate::print::text_of;
use crate::syntax::item::{attributes_around, spelling};
use crate::syntax::role::{attribute_before, Role};
use crate::syntax::{code, Edits, Group, Token, Tokens};

/// `index` is the library's place among the crates.
pub fn export(library: &mut Crate, macros: &Macros, index: usize) {
    let mut exporter = Exporter {
        module: library.module,
        census: &macros.crates[index],
        reexports: String::new(),
    };
    exporter.visit(&mut library.root, "");
    library.root.tokens.append(&mut code(exporter.reexports));
}

/// The length keeps `a_b` with `c` apart from `a` with `b_c`.
pub(super) fn unique_name(module: &str, name: &str) -> String {
    format!("__{module}{}_{name}", module.len())
}

struct Exporter<'a> {
    module: &'static str,
    census: &'a Census,
    reexports: String,
}

impl Exporter<'_> {
    /// `conditions` holds the `#[cfg]`s of all that encloses `group`. Returns the macros that other
    /// macros export from there, each with its conditions.
    fn visit(&mut self, group: &mut Group, conditions: &str) -> BTreeSet<(&'static str, String)> {
        let mut edits = Edits::default();
        let mut generated = BTreeSet::new();
        let mut passed_up = String::new();
        for index in 0..group.tokens.len() {
            let tokens = &mut group.tokens;
            let role = Role::of(tokens, index);
            let made = self.census.generated_by(tokens, index, &self.census.generated);
            if !(role == Role::Module
                || role.is_exported_rules()
                || !made.is_empty()
                || tokens[index].inner().has("macro_export"))
            {
                continue;
            }
            let conditions = conditions.to_owned() + &own_conditions(tokens, index);
            generated.extend(made.into_iter().map(|name| (name, conditions.clone())));
            let label = tokens.behind(index, 1);
            match (role, &mut tokens[index].group) {
                (Role::Rules { name, exported: true }, _) => {
                    let unique = unique_name(self.module, name);
                    self.reexports += &format!("\n{conditions}pub use crate::{unique} as {label};");
                    edits.replace(index - 1..index, code(unique));
                    // `local_inner_macros` has done its work, as calls have their paths by now.
                    if let Some(at) = attribute_before(tokens, index - 3, "macro_export") {
                        edits.replace(at..at + 1, code("[macro_export]"));
                    }
                }
                (_, Some(inner)) if role.is_macro() => share_in_place(inner),
                (Role::Module, Some(body)) => {
                    for (name, conditions) in self.visit(body, &conditions) {
                        passed_up += &format!(
                            "\n{conditions}pub(crate) use self::{label}::{};",
                            spelling(name)
                        );
                        generated.insert((name, conditions));
                    }
                }
                (_, Some(inner)) => drop(self.visit(inner, &conditions)),
                (_, None) => {}
            }
        }
        edits.apply(group);
        group.tokens.append(&mut code(passed_up));
        generated
    }
}

/// The `#[cfg]`s on the item that the group at `index` belongs to, and inside the group.
fn own_conditions(tokens: &[Token], index: usize) -> String {
    let all = attributes_around(tokens, index);
    all.filter(|attribute| attribute.text(0) == "cfg")
        .map(|cfg| ["#[", &text_of(cfg), "] "].concat())
        .collect()
}

/// A macro that another macro defines cannot be renamed, and no path may lead to it at the bundle's
/// root. It gets an import right beside it instead, which the modules above pass on.
fn share_in_place(group: &mut Group) {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let tokens = &mut group.tokens;
        if Role::of(tokens, index).is_exported_rules() {
            let name = index - 1 - usize::from(tokens.behind(index, 2) == "$");
            let attribute = attribute_before(tokens, name - 2, "macro_export");
            attribute.into_iter().for_each(|at| edits.remove(at - 1..at + 1));
            let import = format!(
                " {}pub(crate) use {};",
                own_conditions(tokens, index),
                text_of(&tokens[name..index]).trim()
            );
            let last = index + usize::from(tokens.text(index + 1) == ";");
            edits.replace(last..last + 1, [vec![tokens[last].clone()], code(import)].concat());
        } else if let Some(inner) = &mut tokens[index].group {
            share_in_place(inner);
        }
    }
    edits.apply(group);
}
