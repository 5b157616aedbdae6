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

use super::modules::Modules;
use crate::syntax::{attribute_before, code, spelling, starts_path, ItemKind, Tokens, Visit};
use crate::{CrateId, Graph, NodeId, SOLUTION};

/// What the outermost names of one crate mean in the bundle.
pub struct CratePaths {
    /// The path of the crate's own root.
    pub root: String,
    /// The path for each name of the crate's extern prelude that is not in the bundle's.
    pub externs: HashMap<String, String>,
    /// The same for what `extern crate` can name.
    dependencies: HashMap<String, String>,
}

impl CratePaths {
    pub fn new(graph: &Graph, modules: &Modules, krate: CrateId) -> Self {
        let path_of =
            |root: NodeId| match (modules.name(graph[root].krate), graph.unit(graph[root].krate)) {
                (Some(module), _) => Some(format!("crate::{}", spelling(module))),
                (None, unit) if unit.is_provided => Some(format!("::{}", unit.name)),
                _ if root == SOLUTION.root() => Some("crate".to_owned()),
                _ => None,
            };
        let root = path_of(krate.root()).unwrap_or("crate".into());
        let mut dependencies = HashMap::new();
        for &(ref name, index) in &graph.unit(krate).dependencies {
            let moved =
                path_of(CrateId(index).root()).filter(|path| path.strip_prefix("::") != Some(name));
            dependencies.extend(moved.map(|path| (name.clone(), path)));
        }

        // `extern crate` in a root adds to the prelude, but only in a root that stays one.
        let mut externs = dependencies.clone();
        let at_root = graph[krate.root()].names.values().flatten().map(|&id| &graph[id]);
        for declaration in at_root.filter(|node| node.kind == ItemKind::ExternCrate) {
            let name = declaration.name;
            match declaration.mentions[0].targets.first().and_then(|&root| path_of(root)) {
                Some(path) => externs.insert(name.into(), path),
                None if krate == SOLUTION || matches!(name, "std" | "core") => None,
                None => externs.insert(name.into(), format!("{root}::{name}")),
            };
        }
        Self { root, externs, dependencies }
    }

    /// Rewrites the path that starts at the token at hand. An error says why it cannot.
    pub fn rewrite(&self, at: &mut Visit) -> Result<(), &'static str> {
        match [at.behind(1), at.text(), at.ahead(1)] {
            [_, "extern", "crate"] => self.extern_crate(at),
            // At the start of a list it may be a repetition, as in `$(::$segment)*`.
            [_, "::", "$"]
                if at.index > 0
                    && at.ahead(3) == "::"
                    && starts_path(at.tokens, at.index)
                    && !self.externs.is_empty() =>
            {
                return Err("a macro supplies the crate of this path; leave out its leading `::`");
            }
            [_, "::", name] if starts_path(at.tokens, at.index) => {
                if let Some(path) = self.externs.get(name.trim_start_matches("r#")) {
                    at.remove(at.index..at.index + 1);
                    at.replace(at.index + 1..at.index + 2, code(path));
                }
            }
            _ if self.root == "crate" => {}
            ["pub", "(", _] if matches!(at.token().inner(), [only] if only.text == "crate") => {
                at.replace_token(format!("(in {})", self.root));
            }
            ["extern", "crate", _] => {}
            [_, "crate", "::" | "as"] | ["in", "crate", _] => at.replace_token(&self.root),
            [_, "crate", _] if at.within.opaque_arguments => {
                return Err("a macro is given a bare `crate`, which would become the solution's; \
                    write `$crate` in the macro instead");
            }
            _ => {}
        }
        Ok(())
    }

    /// Turns the declaration at hand into an import.
    fn extern_crate(&self, at: &mut Visit) {
        let (tokens, index) = (&*at.tokens, at.index);
        let end = (index + if at.ahead(3) == "as" { 5 } else { 3 }).min(tokens.len());
        let name = tokens.text(end - 1);
        let mut start = index - usize::from(at.behind(1) == "(");
        start -= usize::from(tokens.behind(start, 1) == "pub");
        let macro_use = attribute_before(tokens, start, "macro_use");
        let path = match at.ahead(2) {
            "self" => Some(&self.root),
            dependency => self.dependencies.get(dependency),
        };
        let is_import = path.is_some_and(|path| !path.starts_with("::"));
        if let (Some(attribute), true) = (macro_use, is_import || self.root != "crate") {
            at.remove(attribute - 1..attribute + 1);
        }
        let Some(path) = path else { return };
        if is_import {
            let allow = if start == index { "#[allow(unused_imports)] " } else { "" };
            at.replace(index..end, code(format!("{allow}use {}", import_as(path, name))));
        } else {
            at.replace(index + 2..end, code(format!("{} as {name}", &path[2..])));
        }
    }
}

/// What follows `use` to import `path` as `name`.
pub fn import_as(path: &str, name: &str) -> String {
    match path.rsplit_once("::") {
        Some((_, last)) if last == name => path.to_owned(),
        _ => format!("{path} as {name}"),
    }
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
    fn a_crate_that_a_macro_supplies_after_leading_colons_is_refused() {
        let solution = "macro_rules! m { ($a:ident) => { let x = ::$a::f(); } } m!(lib);";
        let refusal = Crates::with_library(solution, "").refusal();
        assert!(refusal.contains("root.rs:1: a macro supplies the crate"), "{refusal}");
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
