//! Stands in for the extern prelude. Each module that names a dependency gets an import for it, so
//! paths stay as written and rustc's own scoping decides about locals of the same name.

use std::collections::HashSet;

use super::crates::{Crate, SOLUTION};
use super::path_starts::PathStarts;
use super::paths::{module_import, Anchors};
use super::scopes::{ModuleId, Scopes};
use super::syntax::item::{items, ItemKind};
use super::syntax::role::Role;
use super::syntax::use_tree::{self, imports};
use super::syntax::{code, keep, Edits, Group, Token};

const STD_MODULES: &str =
    "any array ascii borrow cell cmp collections convert env error fmt fs hash \
    hint io iter mem num ops option path process rc result slice string sync thread time vec";

/// Names each library's module: as the solution calls it, unless that name is taken.
pub fn name_modules(crates: &mut [Crate], scopes: &Scopes) {
    let direct = crates[SOLUTION].dependencies.clone();
    let mut taken = HashSet::from(["std", "core", "alloc"]);
    for (index, library) in crates.iter_mut().enumerate().skip(1) {
        let alias = direct.iter().find(|(_, target)| *target == index);
        let mut name = alias.map_or_else(|| keep(library.unit.name.clone()), |(name, _)| name);
        // The solution may have std's modules by `use std::*`, which a module would hide.
        while alias.is_none() && STD_MODULES.split(' ').any(|module| module == name)
            || scopes.lookup(scopes.roots[SOLUTION], name).is_some()
            || direct.iter().any(|&(other, target)| other == name && target != index)
            || !taken.insert(name)
        {
            name = keep(format!("{name}_lib"));
        }
        library.module = name;
    }
}

pub struct Prelude<'a> {
    pub scopes: &'a Scopes,
    pub anchors: &'a Anchors,
    /// What any macro's body may name, wherever it is called.
    pub named_by_macros: &'a PathStarts,
}

impl Prelude<'_> {
    /// `id` is `None` for a module inside a function or a macro, which `scopes` does not know.
    pub fn supply(&self, module: &mut Group, id: Option<ModuleId>) {
        let mut children = id.map_or(&[][..], |id| self.scopes.children(id)).iter();
        for item in items(&module.tokens) {
            match module.tokens[item.body()].group.as_mut() {
                Some(body) if item.kind == ItemKind::Module => {
                    self.supply(body, children.next().copied())
                }
                _ if item.kind == ItemKind::Module => drop(children.next()),
                _ => self.supply_nested(&mut module.tokens[item.range()]),
            }
        }

        let named = PathStarts::in_module(&module.tokens);
        let calls_macros = calls_macros(&module.tokens);
        let mut additions = String::new();
        for (&name, path) in &self.anchors.externs {
            let is_named =
                named.may_have(name) || calls_macros && self.named_by_macros.may_have(name);
            let is_own_name = path.strip_prefix("crate::") == Some(name);
            let is_present = match id {
                Some(id) if is_own_name && id == self.scopes.roots[SOLUTION] => true,
                Some(id) => self.scopes.lookup(id, name).is_some(),
                None => declares(&module.tokens, name),
            };
            if is_named && !is_present {
                let allow =
                    if self.anchors.home == "crate" { "#[allow(unused_imports)] " } else { "" };
                additions += &format!("\n{allow}use {};", module_import(path, name));
            }
        }
        if let Some(id) = id {
            self.anchor_imports(module, id);
        }
        if !additions.is_empty() {
            module.tokens.append(&mut code(additions));
        }
    }

    fn supply_nested(&self, tokens: &mut [Token]) {
        for index in 0..tokens.len() {
            let role = Role::of(tokens, index);
            match &mut tokens[index].group {
                Some(body) if role == Role::Module => self.supply(body, None),
                Some(inner) if !role.is_quoted() && !role.is_exported_rules() => {
                    self.supply_nested(&mut inner.tokens);
                }
                _ => {}
            }
        }
    }

    /// An added import cannot serve one that re-exports the dependency (`pub use a as b`), nor
    /// live beside one that takes its name (`use a::a`). Those get the full path.
    fn anchor_imports(&self, module: &mut Group, id: ModuleId) {
        let mut edits = Edits::default();
        for item in items(&module.tokens).iter().filter(|item| item.kind == ItemKind::Use) {
            let mut imports = imports(&module.tokens, item);
            let mut changed = false;
            for import in &mut imports {
                let names = import.names();
                let Some(path) = names.first().and_then(|first| self.anchors.externs.get(first))
                else {
                    continue;
                };
                let takes_name =
                    import.binding() == names[0] && self.scopes.lookup(id, names[0]).is_some();
                let is_reexport = names.len() == 1 && !item.visibility.is_empty();
                if (is_reexport || takes_name)
                    && self.scopes.starts_outside(id, &names, import.binding())
                {
                    import.rename = import.rename.or(import.path.last().copied());
                    import.is_self |= names.len() == 1 && path != "crate";
                    import.path.splice(..1, keep(path.clone()).split("::"));
                    changed = true;
                }
            }
            if changed {
                edits.replace(item.keyword + 1..item.body(), use_tree::tree(&imports));
            }
        }
        edits.apply(module);
    }
}

fn calls_macros(tokens: &[Token]) -> bool {
    tokens.iter().enumerate().any(|(index, token)| match Role::of(tokens, index) {
        Role::Module => false,
        role => role.is_macro() || calls_macros(token.inner()),
    })
}

fn declares(tokens: &[Token], name: &str) -> bool {
    items(tokens).iter().any(|item| match item.kind {
        ItemKind::Use => imports(tokens, item).iter().any(|import| import.binding() == name),
        ItemKind::Module | ItemKind::ExternCrate => item.name == name,
        _ => false,
    })
}
