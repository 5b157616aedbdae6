//! Renames a library's exported macros, and re-exports them from its module.

use crate::bundle::crates::Crate;
use crate::bundle::print::text_of;
use crate::bundle::syntax::item::{inner_attributes, is_boundary};
use crate::bundle::syntax::role::{attribute_before, Role};
use crate::bundle::syntax::{code, Edits, Group, Token, Tokens};

pub fn export(library: &mut Crate) {
    let mut reexports = String::new();
    rename(&mut library.root, library.module, "", &mut reexports);
    library.root.tokens.append(&mut code(reexports));
}

/// `conditions` holds the `#[cfg]`s of all that encloses `group`.
fn rename(group: &mut Group, module: &str, conditions: &str, reexports: &mut String) {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let tokens = &mut group.tokens;
        let role = Role::of(tokens, index);
        if !tokens[index].inner().has("macro_export") && !role.is_exported_rules() {
            continue;
        }
        let conditions = conditions.to_owned() + &own_conditions(tokens, index);
        match role {
            Role::Rules { name, exported: true } => {
                // The length keeps `a_b` with `c` apart from `a` with `b_c`.
                let unique = format!("__{module}{}_{name}", module.len());
                *reexports += &format!(
                    "\n{conditions}pub use crate::{unique} as {};",
                    tokens.text(index - 1)
                );
                edits.replace(index - 1..index, code(unique));
                // `local_inner_macros` has done its work, as calls have their paths by now.
                let attribute = attribute_before(tokens, index - 3, "macro_export");
                attribute
                    .into_iter()
                    .for_each(|at| edits.replace(at..at + 1, code("[macro_export]")));
            }
            _ => match &mut tokens[index].group {
                Some(inner) if role.is_macro() => share_in_place(inner),
                Some(inner) => rename(inner, module, &conditions, reexports),
                None => {}
            },
        }
    }
    edits.apply(group);
}

/// The `#[cfg]`s on the item that the group at `index` belongs to, and inside the group.
fn own_conditions(tokens: &[Token], index: usize) -> String {
    let start = (0..=index).rev().find(|&start| is_boundary(tokens, start)).unwrap_or(0);
    let outer = tokens[start..index].iter().filter(|token| token.text == "[").map(Token::inner);
    let all = outer.chain(inner_attributes(tokens[index].inner()));
    all.filter(|attribute| attribute.text(0) == "cfg")
        .map(|cfg| ["#[", &text_of(cfg), "] "].concat())
        .collect()
}

/// A macro that another macro defines may never come to exist, so its re-export goes right beside
/// it. Other crates then find it if it is defined in the library's root.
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
