//! The macros that one crate defines, calls and imports.

use std::collections::HashMap;

use super::Names;
use crate::crates::Crate;
use crate::syntax::item::{items, Item, ItemKind};
use crate::syntax::role::{is_macro_call, Role};
use crate::syntax::use_tree::{imports, imports_at};
use crate::syntax::{split_at_commas, Token, Tokens};

#[derive(Default)]
pub struct Census {
    pub private: Names,
    /// Each exported macro, with the macros that its rules call.
    pub exported: HashMap<&'static str, Names>,
    /// The exported macros that another macro defines or is given.
    pub generated: Names,
    /// Each macro that exports others, with the names that its rules give them.
    definers: HashMap<&'static str, Names>,
    /// Called, or imported under another name, outside exported rules.
    pub called: Names,
    /// Each name that is imported from a dependency, with that crate.
    pub imported: Vec<(&'static str, usize)>,
    /// What `#[macro_use] extern crate` gives to the whole crate, each with its library.
    pub macro_use: HashMap<&'static str, usize>,
}

impl Census {
    pub fn of_all(crates: &[Crate]) -> Vec<Self> {
        let mut all: Vec<Self> = crates.iter().map(Self::of).collect();
        let calls =
            all.iter().flat_map(|each| each.exported.values().chain([&each.called]).flatten());
        let undefined: Names =
            calls.copied().filter(|name| !all.iter().any(|each| each.defines(name))).collect();
        for (census, each) in all.iter_mut().zip(crates) {
            let mut generated = Names::new();
            each.root.tokens.each(&mut |tokens, index| {
                generated.extend(census.generated_by(tokens, index, &undefined))
            });
            census.generated = generated;
        }
        for user in 0..crates.len() {
            all[user].macro_use = macro_use(crates, &all, user);
        }
        all
    }

    fn of(own: &Crate) -> Self {
        let mut census = Self::default();
        census.add(&own.root.tokens);
        own.root.tokens.each(&mut |tokens, index| {
            for import in imports_at(tokens, index) {
                let source = import.path.iter().find_map(|segment| own.dependency(segment));
                census.imported.extend(source.map(|source| (import.binding(), source)));
            }
        });
        census
    }

    fn add(&mut self, tokens: &[Token]) {
        for (index, token) in tokens.iter().enumerate() {
            if is_macro_call(tokens, index) || tokens.text(index + 1) == "as" {
                self.called.insert(token.name());
            }
            match Role::of(tokens, index) {
                Role::Rules { name, exported: true } => {
                    let mut rules = Self::default();
                    rules.add(token.inner());
                    self.exported.entry(name).or_default().extend(rules.called);
                    continue;
                }
                Role::Rules { name, .. } => {
                    self.private.insert(name);
                    if token.inner().has("macro_export") {
                        self.definers.insert(name, exported_within(token.inner()));
                    }
                }
                _ => {}
            }
            self.add(token.inner());
        }
    }

    /// The macros that the call whose arguments are at `index` exports. Which argument becomes a
    /// name cannot be seen, so this takes those that are `candidates`.
    pub fn generated_by(&self, tokens: &[Token], index: usize, candidates: &Names) -> Names {
        let Role::Arguments(callee) = Role::of(tokens, index) else { return Names::new() };
        let arguments = tokens[index].inner();
        let mut names = exported_within(arguments);
        if let Some(fixed) = self.definers.get(callee) {
            names.extend(fixed);
            names
                .extend(arguments.iter().map(Token::name).filter(|name| candidates.contains(name)));
        }
        names
    }

    pub fn defines(&self, name: &str) -> bool {
        self.private.contains(name)
            || self.exported.contains_key(name)
            || self.generated.contains(name)
    }

    /// Whether `export` gives this macro a unique name.
    pub fn is_renamed(&self, name: &str) -> bool {
        self.exported.contains_key(name) && !self.generated.contains(name)
    }
}

fn exported_within(tokens: &[Token]) -> Names {
    let mut names = Names::new();
    tokens.each(&mut |tokens, index| match Role::of(tokens, index) {
        Role::Rules { name, exported: true } if tokens.behind(index, 2) != "$" => {
            names.extend([name])
        }
        _ => {}
    });
    names
}

fn macro_use(crates: &[Crate], census: &[Census], user: usize) -> HashMap<&'static str, usize> {
    let tokens = &crates[user].root.tokens;
    let mut found = HashMap::new();
    for item in items(tokens).iter().filter(|item| item.kind == ItemKind::ExternCrate) {
        let Some(source) = crates[user].dependency(tokens[item.keyword + 2].name()) else {
            continue;
        };
        for attribute in item.attributes(tokens, "macro_use") {
            let names = match attribute.get(1) {
                Some(list) => split_at_commas(list.inner()).map(|name| name[0].name()).collect(),
                None => offered(crates, census, source),
            };
            found.extend(names.into_iter().map(|name| (name, source)));
        }
    }
    found
}

/// The macros at a library's root: its own, and those that it re-exports.
fn offered(crates: &[Crate], census: &[Census], library: usize) -> Names {
    let mut names: Names =
        census[library].exported.keys().chain(&census[library].generated).copied().collect();
    let tokens = &crates[library].root.tokens;
    let is_reexport = |item: &&Item| item.kind == ItemKind::Use && item.visibility.len() == 1;
    for import in items(tokens).iter().filter(is_reexport).flat_map(|item| imports(tokens, item)) {
        let source = import.path.iter().find_map(|segment| crates[library].dependency(segment));
        let theirs = source.map(|source| offered(crates, census, source)).unwrap_or_default();
        if import.is_glob() {
            names.extend(theirs);
        } else if theirs.contains(import.source()) || names.contains(import.source()) {
            names.insert(import.binding());
        }
    }
    names
}
