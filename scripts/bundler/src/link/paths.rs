//! Makes paths that start at a crate's root start at the crate's module instead.
//!
//! ```text
//! crate::tree::Node      =>   crate::algo::tree::Node
//! $crate::tree::Node     =>   $crate::algo::tree::Node
//! ::base::Ticket         =>   crate::base::Ticket
//! pub(crate) fn hidden   =>   pub(in crate::algo) fn hidden
//! extern crate base;     =>   use crate::base;
//! ```

use std::collections::HashMap;

use super::Modules;
use crate::dependencies::SOLUTION;
use crate::error::{Cause, Fault};
use crate::resolve::{NodeId, Program};
use crate::syntax::item::{spelling, ItemKind};
use crate::syntax::role::{attribute_before, starts_path, Role};
use crate::syntax::{code, Edits, Group, Token, Tokens};

/// What the outermost names of one crate mean in the bundle.
#[derive(Clone)]
pub struct Anchors {
    pub home: String,
    /// The path for each name of the crate's extern prelude that is not in the bundle's.
    pub externs: HashMap<String, String>,
    /// The same for what `extern crate` can name.
    dependencies: HashMap<String, String>,
    /// Off for rules that several crates call. A method must be hidden even then, or it would win
    /// over a trait's in the other crates.
    pub narrows_all: bool,
}

impl Anchors {
    pub fn new(program: &Program, modules: &Modules, home: usize) -> Self {
        let path_of = |root: NodeId| match (modules.get(&root), program.units.get(root)) {
            (Some(module), _) => Some(format!("crate::{}", spelling(module))),
            (None, Some(unit)) if unit.is_provided => Some(format!("::{}", unit.name)),
            _ if root == SOLUTION => Some("crate".to_owned()),
            _ => None,
        };
        let own_path = path_of(home).unwrap_or_default();
        let mut dependencies = HashMap::new();
        for (name, root) in &program.units[home].dependencies {
            let moved = path_of(*root).filter(|path| path.strip_prefix("::") != Some(name));
            dependencies.extend(moved.map(|path| (name.clone(), path)));
        }

        // `extern crate` in a root adds to the prelude, but only in a root that stays one.
        let mut externs = dependencies.clone();
        let at_root = program[home].names.values().flatten().map(|&id| &program[id]);
        for declaration in at_root.filter(|node| node.kind == ItemKind::ExternCrate) {
            let name = declaration.name;
            match declaration.mentions[0].targets.first().and_then(|&root| path_of(root)) {
                Some(path) => externs.insert(name.into(), path),
                None if home == SOLUTION || matches!(name, "std" | "core") => None,
                None => externs.insert(name.into(), format!("{own_path}::{name}")),
            };
        }
        Self { home: own_path, externs, dependencies, narrows_all: true }
    }

    /// Leaves the rules of macros alone, as there these paths are the caller's.
    pub fn rewrite(&self, group: &mut Group) -> Result<(), Fault> {
        let mut edits = Edits::default();
        let is_library = self.home != "crate";
        let mut index = 0;
        while index < group.tokens.len() {
            let tokens = &mut group.tokens;
            match [tokens.behind(index, 1), tokens.text(index), tokens.text(index + 1)] {
                [_, "extern", "crate"] => index = self.extern_crate(tokens, index, &mut edits),
                ["pub", "(", _] if is_bare_crate(tokens[index].inner()) => {
                    if is_library && (self.narrows_all || is_on_method(tokens, index)) {
                        edits.replace(index..index + 1, code(format!("(in {})", self.home)));
                    }
                }
                [_, "crate", "::" | "as"] | ["in", "crate", _] if is_library => {
                    edits.replace(index..index + 1, code(&self.home));
                }
                [_, "::", name] if starts_path(tokens, index) => {
                    if let Some(path) = self.externs.get(name.trim_start_matches("r#")) {
                        edits.remove(index..index + 1);
                        edits.replace(index + 1..index + 2, code(path));
                    }
                }
                _ => self.enter(tokens, index)?,
            }
            index += 1;
        }
        edits.apply(group);
        Ok(())
    }

    fn enter(&self, tokens: &mut [Token], index: usize) -> Result<(), Fault> {
        let role = Role::of(tokens, index);
        let Some(inner) = &mut tokens[index].group else { return Ok(()) };
        if role.is_opaque() && self.home != "crate" {
            let mut arguments = inner.tokens.split(|token| matches!(token.text, "," | ";" | "=>"));
            if let Some([bare]) = arguments.find(|part| is_bare_crate(part)) {
                return Err((bare.origin, Cause::CrateAsArgument));
            }
        }
        if role == Role::Rules || role.is_quoted() {
            return Ok(());
        }
        self.rewrite(inner)
    }

    /// Turns the declaration at `index` into an import, and returns the index of its last token.
    fn extern_crate(&self, tokens: &[Token], index: usize, edits: &mut Edits) -> usize {
        let length = if tokens.text(index + 3) == "as" { 5 } else { 3 };
        let last = (index + length).min(tokens.len() - 1);
        let mut start = index - usize::from(tokens.behind(index, 1) == "(");
        start -= usize::from(tokens.behind(start, 1) == "pub");
        let path = match tokens.text(index + 2) {
            "self" => Some(&self.home),
            name => self.dependencies.get(name),
        };
        if let Some(provided) = path.and_then(|path| path.strip_prefix("::")) {
            let name = tokens.text(last - 1);
            edits.replace(index + 2..last, code(format!("{provided} as {name}")));
        }
        let path = path.filter(|path| !path.starts_with("::"));
        if path.is_some() || self.home != "crate" {
            if let Some(attribute) = attribute_before(tokens, start, "macro_use") {
                edits.remove(attribute - 1..attribute + 1);
            }
        }
        if let Some(path) = path {
            let allow = if start == index { "#[allow(unused_imports)] " } else { "" };
            let import = import_as(path, tokens.text(last - 1));
            edits.replace(index..last, code(format!("{allow}use {import}")));
        }
        last
    }
}

fn is_bare_crate(tokens: &[Token]) -> bool {
    tokens.len() == 1 && tokens[0].text == "crate"
}

/// Whether the visibility at `index` is that of a function with a receiver.
fn is_on_method(tokens: &[Token], index: usize) -> bool {
    tokens[index..].iter().take(6).any(|next| next.text == "(" && next.inner().has("self"))
}

/// What follows `use` to import `path` as `name`.
pub fn import_as(path: &str, name: &str) -> String {
    match path.rsplit_once("::") {
        Some((_, last)) if last == name => path.to_owned(),
        _ => format!("{path} as {name}"),
    }
}

/// `$crate` always means the crate that defines the macro.
pub fn rewrite_dollar_crate(group: &mut Group, home: &str) {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let role = Role::of(&group.tokens, index);
        let token = &mut group.tokens[index];
        match &mut token.group {
            Some(inner) if !role.is_quoted() => rewrite_dollar_crate(inner, home),
            None if token.text == "$crate" => {
                edits.replace(index..index + 1, code(format!("${home}")))
            }
            _ => {}
        }
    }
    edits.apply(group);
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    #[test]
    fn a_librarys_root_becomes_its_module() {
        let library = "extern crate base as b; pub(crate) fn f() { crate::g(::base::H,
            stringify!(crate::g)) }
        macro_rules! m { () => { $crate::f() } }";
        Crates::new(&[("app", "use lib::f; use crate::g;"), ("lib", library), ("base", "")])
            .whole()
            .has("use lib::f; use crate::g;")
            .has("use crate::base as b;")
            .has(
                "pub(in crate::lib) fn f() { crate::lib::g(crate::base::H, stringify!(crate::g)) }",
            )
            .has("$crate::lib::f()");
    }

    #[test]
    fn a_provided_crate_keeps_its_own_name() {
        let mut crates =
            Crates::new(&[("app", "extern crate a as b; fn f() { a::g() }"), ("a", "")]);
        crates.units[1].name = "real".into();
        crates.units[1].is_provided = true;
        crates.whole().has("extern crate real as b;").has("use ::real as a;").lacks("mod");
    }
}
