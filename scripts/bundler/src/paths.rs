//! Makes paths that start at a crate's root start at the crate's module instead.

use std::collections::BTreeMap;

use super::crates::Crate;
use super::syntax::item::{items, ItemKind};
use super::syntax::role::{attribute_before, starts_path, Role};
use super::syntax::{code, Edits, Group, Token, Tokens};

/// What the outermost names of one crate mean in the bundle.
pub struct Anchors {
    pub home: String,
    /// The path for each name in the crate's extern prelude, apart from std's own.
    pub externs: BTreeMap<&'static str, String>,
}

impl Anchors {
    pub fn of(own: &Crate, crates: &[Crate]) -> Self {
        let home = own.home();
        let dependencies = own.dependencies.iter();
        let mut externs: BTreeMap<_, _> =
            dependencies.map(|&(name, index)| (name, crates[index].home())).collect();
        // `extern crate` in a root adds to the prelude, but only in a root that stays one.
        let tokens = &own.root.tokens;
        for item in items(tokens).iter().filter(|item| item.kind == ItemKind::ExternCrate) {
            let path = match tokens[item.keyword + 2].name() {
                _ if item.name == "_" => continue,
                "self" => home.clone(),
                name if externs.contains_key(name) => externs[name].clone(),
                name @ ("std" | "core") if name == item.name => continue,
                _ if own.module.is_empty() => continue,
                _ => format!("{home}::{}", item.name),
            };
            externs.insert(item.name, path);
        }
        Self { home, externs }
    }

    /// Rewrites `crate`, `::dependency` and `extern crate`, but not in exported macros, where they
    /// belong to the caller. `pub(crate)` narrows so that what was hidden stays so; without `narrow`,
    /// only on methods.
    pub fn rewrite(&self, group: &mut Group, narrow: bool) {
        let mut edits = Edits::default();
        let is_library = self.home != "crate";
        let mut index = 0;
        while index < group.tokens.len() {
            let tokens = &mut group.tokens;
            let role = Role::of(tokens, index);
            let texts = [tokens.behind(index, 1), tokens.text(index), tokens.text(index + 1)];
            match texts {
                [_, "extern", "crate"] => index = self.extern_crate(tokens, index, &mut edits),
                ["pub", "(", _] if matches!(tokens[index].inner(), [only] if only.text == "crate") =>
                {
                    // A method that is not hidden would win over a trait's in the other crates.
                    let is_method = (index..index + 6).any(|at| {
                        tokens
                            .get(at)
                            .is_some_and(|next| next.text == "(" && next.inner().has("self"))
                    });
                    if is_library && (narrow || is_method) {
                        edits.replace(index..index + 1, code(format!("(in {})", self.home)));
                    }
                }
                ["$", "crate", _] => {}
                [_, "crate", "::" | "as"] | ["in", "crate", _] if is_library => {
                    edits.replace(index..index + 1, code(&self.home));
                }
                [_, "::", _] if starts_path(tokens, index) => {
                    self.leading_colons(tokens, index, &mut edits)
                }
                _ if role.is_quoted() || role.is_exported_rules() => {}
                _ => {
                    if let Some(inner) = &mut tokens[index].group {
                        self.rewrite(inner, narrow);
                    }
                }
            }
            index += 1;
        }
        edits.apply(group);
    }

    /// Handles `::name`, and `::{name, ...}` in an import.
    fn leading_colons(&self, tokens: &mut [Token], index: usize, edits: &mut Edits) {
        let Some(next) = tokens.get(index + 1) else { return };
        if let Some(path) = self.externs.get(next.name()) {
            let is_whole_import = matches!(tokens.text(index + 2), "" | ";" | ",");
            let new = if is_whole_import { module_import(path, next.text) } else { path.clone() };
            edits.replace(index..index + 2, code(new));
        } else if let Some(group) = tokens[index + 1].group.as_mut() {
            let trees = group.tokens.split_inclusive(|token| token.text == ",");
            group.tokens = trees.flat_map(|tree| [code("::"), tree.to_vec()].concat()).collect();
            edits.remove(index..index + 1);
        }
    }

    /// Turns the declaration at `index` into an import, and returns the index of its last token.
    fn extern_crate(&self, tokens: &[Token], index: usize, edits: &mut Edits) -> usize {
        let last =
            (index + if tokens.text(index + 3) == "as" { 5 } else { 3 }).min(tokens.len() - 1);
        let mut start = index - usize::from(tokens.behind(index, 1) == "(");
        start -= usize::from(tokens.behind(start, 1) == "pub");
        let path = match tokens.text(index + 2) {
            "self" => Some(&self.home),
            "std" | "core" | "alloc" => None,
            name => self.externs.get(name),
        };
        let attribute = attribute_before(tokens, start, "macro_use");
        if let Some(attribute) = attribute.filter(|_| path.is_some() || self.home != "crate") {
            edits.remove(attribute - 1..attribute + 1);
        }
        if let Some(path) = path {
            let allow = if start == index { "#[allow(unused_imports)] " } else { "" };
            edits.replace(
                index..last,
                code(format!("{allow}use {}", module_import(path, tokens.text(last - 1)))),
            );
        }
        last
    }
}

/// Imports the module at `path` as `name`. Without `{self}`, a function or macro of the solution's
/// that has the module's name would come along.
pub fn module_import(path: &str, name: &str) -> String {
    match path.rsplit_once("::") {
        None => format!("{path} as {name}"),
        Some((_, last)) if last == name => format!("{path}::{{self}}"),
        Some(_) => format!("{path}::{{self as {name}}}"),
    }
}

/// `$crate` always means the crate that defines the macro.
pub fn rewrite_dollar_crate(group: &mut Group, home: &str) {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let role = Role::of(&group.tokens, index);
        if group.tokens.behind(index, 1) == "$" && group.tokens.text(index) == "crate" {
            edits.replace(index..index + 1, code(home));
        } else if let Some(inner) = group.tokens[index].group.as_mut().filter(|_| !role.is_quoted())
        {
            rewrite_dollar_crate(inner, home);
        }
    }
    edits.apply(group);
}
