//! Gives a path to each macro call that would otherwise find another macro in the bundle, or none.

use std::collections::BTreeSet;

use super::export::unique_name;
use super::{Macros, Names};
use crate::crates::{Crate, SOLUTION};
use crate::error::Result;
use crate::syntax::item;
use crate::syntax::role::{attribute_before, is_macro_call, is_member, is_std_macro, Role};
use crate::syntax::use_tree::{imports_at, Import};
use crate::syntax::{code, Edits, Group, Token, Tokens};
use crate::{refusal, Unit};

pub fn qualify_calls(crates: &mut [Crate], macros: &Macros) -> Result {
    let modules: Vec<&str> = crates.iter().map(|each| each.module).collect();
    let mut leaked = Names::new();
    for (owner, each) in crates.iter_mut().enumerate() {
        let (unit, textual, module) = (each.unit, Vec::new(), Module::default());
        let mut walk =
            Walk { macros, modules: &modules, owner, unit, leaked: &leaked, textual, module };
        walk.module(&mut each.root, Setting::default(), true)?;
        if owner == SOLUTION {
            leaked = walk.textual.iter().map(|(name, _)| *name).collect();
        }
    }
    Ok(())
}

/// What encloses the tokens at hand.
#[derive(Clone, Copy, Default)]
struct Setting {
    rules: Option<Rules>,
    /// A macro of the user's, which may match on a call's tokens or print them.
    in_arguments: bool,
    /// The braces of `use {...}`.
    in_import: bool,
}

#[derive(Clone, Copy)]
struct Rules {
    name: &'static str,
    exported: bool,
    local_inner_macros: bool,
}

/// What is known of the module at hand.
#[derive(Default)]
struct Module {
    is_root: bool,
    /// The imports in scope that may be macros.
    imported: Vec<Import>,
    /// Imports to add, for names that must stay as written.
    additions: BTreeSet<String>,
}

struct Walk<'a> {
    macros: &'a Macros,
    /// The module that holds each crate.
    modules: &'a [&'static str],
    owner: usize,
    unit: &'a Unit,
    /// The solution's macros that are still in textual scope where the libraries begin.
    leaked: &'a Names,
    /// The macros in textual scope, oldest first, and whether each is exported.
    textual: Vec<(&'static str, bool)>,
    module: Module,
}

impl Walk<'_> {
    fn module(&mut self, body: &mut Group, setting: Setting, is_root: bool) -> Result {
        let outer = std::mem::replace(&mut self.module, Module { is_root, ..Module::default() });
        self.scope(body, setting)?;
        let additions = std::mem::replace(&mut self.module, outer).additions;
        body.tokens.extend(additions.into_iter().flat_map(code));
        Ok(())
    }

    fn scope(&mut self, group: &mut Group, setting: Setting) -> Result {
        let outer_imports = self.module.imported.len();
        self.note_imports(&group.tokens);
        let mut edits = Edits::default();
        for index in 0..group.tokens.len() {
            let tokens = &mut group.tokens;
            let name = tokens[index].name();
            let is_bare = tokens[index].is_name()
                && !matches!(tokens.behind(index, 1), "::" | "$")
                && !is_member(tokens, index);
            let is_import = (setting.in_import || tokens.behind(index, 1) == "use")
                && matches!(tokens.text(index + 1), ";" | "as" | "," | "");
            let path = if !is_bare {
                None
            } else if is_import {
                self.exporter(name).map(|library| self.path_in(library, name))
            } else if setting.in_arguments && setting.rules.is_none() && self.try_to_import(name) {
                None
            } else {
                is_macro_call(tokens, index)
                    .then(|| self.path_for_call(name, setting.rules))
                    .flatten()
            };
            if let Some(path) = path {
                if self.may_pin(&tokens[index], setting.rules)? {
                    edits.replace(index..index + 1, code(path));
                }
            }
            self.enter(tokens, index, setting)?;
        }
        edits.apply(group);
        self.module.imported.truncate(outer_imports);
        Ok(())
    }

    fn enter(&mut self, tokens: &mut [Token], index: usize, mut setting: Setting) -> Result {
        let role = Role::of(tokens, index);
        let mut leaks_macros = role.is_opaque();
        setting.in_arguments |= role.is_opaque();
        setting.in_import = tokens.behind(index, 1) == "use";
        if let Role::Rules { name, exported } = role {
            self.textual.push((name, exported));
            let export = attribute_before(tokens, index - 3, "macro_export");
            let local_inner_macros =
                export.is_some_and(|at| tokens[at].inner().has("local_inner_macros"));
            setting.rules = setting.rules.or(Some(Rules { name, exported, local_inner_macros }));
        } else if role == Role::Module {
            let mut attributes = item::attributes_around(tokens, index);
            leaks_macros = attributes.any(|attribute| attribute.text(0) == "macro_use");
        }

        let outer_macros = self.textual.len();
        match &mut tokens[index].group {
            Some(body) if role == Role::Module => self.module(body, setting, false)?,
            Some(inner) if !role.is_quoted() => self.scope(inner, setting)?,
            _ => {}
        }
        if !leaks_macros {
            self.textual.truncate(outer_macros);
        }
        Ok(())
    }

    fn note_imports(&mut self, tokens: &[Token]) {
        let all = (0..tokens.len()).flat_map(|index| imports_at(tokens, index));
        let may_be_macro = |import: &Import| {
            self.macros.definers(import.source()) > 0 && !matches!(import.path[0], "std" | "core")
        };
        self.module.imported.extend(all.filter(may_be_macro));
    }

    fn import_of(&self, name: &str) -> Option<&Import> {
        self.module.imported.iter().rev().find(|import| import.binding() == name)
    }

    /// Whether the latest macro of this name in textual scope is exported, if there is one.
    fn in_textual_scope(&self, name: &str) -> Option<bool> {
        self.textual.iter().rev().find(|(other, _)| *other == name).map(|(_, exported)| *exported)
    }

    fn path_in(&self, library: usize, name: &str) -> String {
        format!("crate::{}::{}", self.modules[library], item::spelling(name))
    }

    /// The library that a bare `name` reaches by textual scope or `#[macro_use]`.
    fn exporter(&self, name: &str) -> Option<usize> {
        let own = &self.macros.crates[self.owner];
        if !own.exported.contains_key(name) && !own.macro_use.contains_key(name) {
            return None;
        }
        if let Some(exported) = self.in_textual_scope(name) {
            return (exported && self.owner != SOLUTION).then_some(self.owner);
        }
        // With a single macro of this name around, an import is that macro or no macro at all.
        let is_rival = |import: &Import| import.source() != name || self.macros.definers(name) > 1;
        own.macro_use.get(name).copied().filter(|_| !self.import_of(name).is_some_and(is_rival))
    }

    /// Lets a bare `name` find its exported macro as it stands, if that can be done.
    fn try_to_import(&mut self, name: &str) -> bool {
        let Some(library) = self.exporter(name) else { return false };
        let is_contested =
            self.leaked.contains(name) || self.macros.crates[self.owner].private.contains(name);
        if is_contested || !self.macros.crates[library].is_renamed(name) {
            return false;
        }
        // A library's root already has its own macros, as re-exports.
        if !(self.module.is_root && library == self.owner || self.import_of(name).is_some()) {
            let (unique, name) = (unique_name(self.modules[library], name), item::spelling(name));
            self.module
                .additions
                .insert(format!("\n#[allow(unused_imports)] use crate::{unique} as {name};"));
        }
        true
    }

    fn path_for_call(&self, name: &str, rules: Option<Rules>) -> Option<String> {
        let own = &self.macros.crates[self.owner];
        // Rules are resolved where they are called, so macros defined further on count too.
        if let Some(rules) = rules {
            let is_own = own.exported.contains_key(name) && !is_std_macro(name);
            if own.private.contains(name)
                && !rules.local_inner_macros
                && self.import_of(name).is_none()
            {
                return None;
            } else if self.owner != SOLUTION && (rules.local_inner_macros || is_own) {
                return Some(self.path_in(self.owner, name));
            }
        }
        if let Some(library) = self.exporter(name) {
            return Some(self.path_in(library, name));
        } else if !self.leaked.contains(name) || self.in_textual_scope(name).is_some() {
            return None;
        }
        Some(match self.import_of(name) {
            Some(import) => import.path.join("::"),
            None if is_std_macro(name) => format!("::std::{name}"),
            None => format!("self::{}", item::spelling(name)),
        })
    }

    /// A bare call in exported rules finds whichever macro of that name the caller has.
    fn may_pin(&self, call: &Token, rules: Option<Rules>) -> Result<bool> {
        let is_open = |rules: &Rules| {
            rules.exported && !rules.local_inner_macros && rules.name != call.name()
        };
        let Some(outer) = rules.filter(is_open) else { return Ok(true) };
        let users = self.macros.users(self.owner, outer.name);
        match users
            .iter()
            .filter(|&&user| self.macros.has_another(user, call.name(), self.owner))
            .count()
        {
            0 => Ok(true),
            count if count == users.len() => Ok(false),
            _ => {
                let message = format!(
                    "`{0}!` means different macros in the crates that call `{1}!`; \
                     write `$crate::{0}!` or `std::{0}!`",
                    call.text, outer.name
                );
                Err(refusal(self.unit, call.origin, &message))
            }
        }
    }
}
