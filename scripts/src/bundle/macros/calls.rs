//! Gives a path to each macro call that would otherwise find another macro in the bundle, or none.

use super::{Macros, Names};
use crate::bundle::crates::{Crate, SOLUTION};
use crate::bundle::refusal;
use crate::bundle::syntax::item::{self, is_boundary, item_at};
use crate::bundle::syntax::role::{attribute_before, is_macro_call, is_std_macro, Role};
use crate::bundle::syntax::use_tree::imports;
use crate::bundle::syntax::{code, Edits, Group, Token, Tokens};
use crate::bundle::Unit;
use crate::error::Result;

pub fn qualify_calls(crates: &mut [Crate], macros: &Macros) -> Result {
    let mut leaked = Names::new();
    for (owner, each) in crates.iter_mut().enumerate() {
        let mut walk = Walk {
            macros,
            owner,
            unit: each.unit,
            home: each.home(),
            leaked: &leaked,
            textual: Vec::new(),
            imported: Vec::new(),
        };
        walk.scope(&mut each.root, None)?;
        if owner == SOLUTION {
            leaked = walk.textual.iter().map(|(name, _)| *name).collect();
        }
    }
    Ok(())
}

/// The macro whose rules are being walked.
#[derive(Clone, Copy)]
struct Enclosing {
    name: &'static str,
    exported: bool,
    local_inner_macros: bool,
}

struct Walk<'a> {
    macros: &'a Macros,
    owner: usize,
    unit: &'a Unit,
    home: String,
    /// The solution's macros that are still in textual scope where the libraries begin.
    leaked: &'a Names,
    /// The macros in textual scope, oldest first, and whether each is exported.
    textual: Vec<(&'static str, bool)>,
    /// Imports in scope that may be macros: the name here, and the name at the source.
    imported: Vec<(&'static str, &'static str)>,
}

impl Walk<'_> {
    fn scope(&mut self, group: &mut Group, enclosing: Option<Enclosing>) -> Result {
        let outer_imports = self.imported.len();
        self.note_imports(&group.tokens);
        let mut edits = Edits::default();
        for index in 0..group.tokens.len() {
            let tokens = &mut group.tokens;
            let is_call =
                is_macro_call(tokens, index) && !matches!(tokens.behind(index, 1), "::" | "$");
            let is_import =
                tokens.behind(index, 1) == "use" && matches!(tokens.text(index + 1), ";" | "as");
            let path = match tokens[index].name() {
                name if is_call => self.path_for_call(name, enclosing),
                name if is_import => self.exporter(name),
                _ => None,
            };
            if let Some(path) = path {
                if self.may_pin(&tokens[index], enclosing)? {
                    edits
                        .replace(index..index + 1, code(format!("{path}::{}", tokens[index].text)));
                }
            }
            self.enter(tokens, index, enclosing)?;
        }
        edits.apply(group);
        self.imported.truncate(outer_imports);
        Ok(())
    }

    fn enter(
        &mut self,
        tokens: &mut [Token],
        index: usize,
        mut enclosing: Option<Enclosing>,
    ) -> Result {
        let role = Role::of(tokens, index);
        let mut leaks_macros = role.is_opaque();
        if let Role::Rules { name, exported } = role {
            self.textual.push((name, exported));
            let export = attribute_before(tokens, index - 3, "macro_export");
            let local_inner_macros =
                export.is_some_and(|at| tokens[at].inner().has("local_inner_macros"));
            enclosing = enclosing.or(Some(Enclosing { name, exported, local_inner_macros }));
        } else if role == Role::Module {
            let start = (0..index).rev().find(|&start| is_boundary(tokens, start)).unwrap_or(0);
            let mut attributes = tokens[start..index]
                .iter()
                .map(Token::inner)
                .chain(item::inner_attributes(tokens[index].inner()));
            leaks_macros = attributes.any(|attribute| attribute.text(0) == "macro_use");
        }
        let Some(inner) = tokens[index].group.as_mut().filter(|_| !role.is_quoted()) else {
            return Ok(());
        };

        let outer_macros = self.textual.len();
        let outer_imports = (role == Role::Module).then(|| std::mem::take(&mut self.imported));
        self.scope(inner, enclosing)?;
        if let Some(imports) = outer_imports {
            self.imported = imports;
        }
        if !leaks_macros {
            self.textual.truncate(outer_macros);
        }
        Ok(())
    }

    fn note_imports(&mut self, tokens: &[Token]) {
        let keywords = (0..tokens.len()).filter(|&index| tokens[index].text == "use");
        for import in keywords
            .filter_map(|index| item_at(tokens, index))
            .flat_map(|item| imports(tokens, &item))
        {
            if self.definers(import.source()) > 0 && !matches!(import.path[0], "std" | "core") {
                self.imported.push((import.binding(), import.source()));
            }
        }
    }

    fn definers(&self, name: &str) -> usize {
        self.macros.crates.iter().filter(|census| census.defines(name)).count()
    }

    /// Whether the latest macro of this name in textual scope is exported, if there is one.
    fn in_textual_scope(&self, name: &str) -> Option<bool> {
        self.textual.iter().rev().find(|(other, _)| *other == name).map(|(_, exported)| *exported)
    }

    /// The library that a bare `name` reaches by textual scope or `#[macro_use]`.
    fn exporter(&self, name: &str) -> Option<String> {
        if let Some(exported) = self.in_textual_scope(name) {
            return (exported && self.owner != SOLUTION).then(|| self.home.clone());
        }
        // With a single macro of this name around, an import is that macro or no macro at all.
        let is_rival = |&(binding, source): &(&str, &str)| {
            binding == name && (source != name || self.definers(name) > 1)
        };
        self.macros.crates[self.owner]
            .macro_use
            .get(name)
            .filter(|_| !self.imported.iter().any(is_rival))
            .cloned()
    }

    fn path_for_call(&self, name: &str, enclosing: Option<Enclosing>) -> Option<String> {
        let own = &self.macros.crates[self.owner];
        if let Some(enclosing) = enclosing {
            // Rules are resolved where they are called, so macros defined further on count too.
            let is_own = own.exported.contains_key(name) && !is_std_macro(name);
            if own.private.contains(name)
                && !enclosing.local_inner_macros
                && !self.leaked.contains(name)
            {
                return None;
            }
            if self.owner != SOLUTION
                && (enclosing.local_inner_macros || is_own && !own.private.contains(name))
            {
                return Some(self.home.clone());
            }
        }
        let exporter = self.exporter(name);
        if exporter.is_some()
            || self.in_textual_scope(name).is_some()
            || !self.leaked.contains(name)
        {
            return exporter;
        }
        let is_imported = self.imported.iter().any(|(binding, _)| *binding == name);
        match is_imported || !is_std_macro(name) {
            true if enclosing.is_some() && own.private.contains(name) && !is_imported => None,
            true => Some("self".into()),
            false => Some("::std".into()),
        }
    }

    /// A bare call in exported rules finds the caller's own macro of that name, if there is one.
    fn may_pin(&self, call: &Token, enclosing: Option<Enclosing>) -> Result<bool> {
        let is_open = |outer: &Enclosing| {
            outer.exported && !outer.local_inner_macros && outer.name != call.name()
        };
        let Some(outer) = enclosing.filter(is_open) else { return Ok(true) };
        let users = self.macros.users(self.owner, outer.name);
        let has_own =
            |&&user: &&usize| user != self.owner && self.macros.crates[user].defines(call.name());
        match users.iter().filter(has_own).count() {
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
