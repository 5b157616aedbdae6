//! Facts about what the program needs, and rules that lead from some to others in linear time.

use std::collections::{HashMap, HashSet};

use crate::bundle::scopes::ModuleId;
use crate::bundle::syntax::literal::string_value;
use crate::bundle::syntax::role::{is_macro_call, Role};
use crate::bundle::syntax::{keep, Kind, Token, Tokens};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// Kept code has this word where it may mean a module's item.
    Name(&'static str),
    /// The same for a method or an associated item.
    Member(&'static str),
    /// Kept code calls a method of this name, with arguments or with none. Were a method with the
    /// other shape chosen, the call would not compile, so such a one is never chosen.
    Called(&'static str, bool),
    /// Kept code has this word where it may mean a macro.
    Macro(&'static str),
    /// Kept code lies in this module, or may have a path to it.
    Reached(ModuleId),
    /// The module's type or trait of this name is kept.
    Defined(ModuleId, &'static str),
    /// The piece of code with this number is kept.
    Kept(usize),
}

#[derive(Default)]
pub struct Rules {
    /// For each rule: how many conditions are still open, and what follows when none is.
    rules: Vec<(usize, Vec<Fact>)>,
    waiting: HashMap<Fact, Vec<usize>>,
    known: Vec<Fact>,
}

impl Rules {
    pub fn add(&mut self, conditions: &[Fact], mut consequences: Vec<Fact>) {
        if conditions.is_empty() {
            self.known.append(&mut consequences);
        }
        for &condition in conditions {
            self.waiting.entry(condition).or_default().push(self.rules.len());
        }
        self.rules.push((conditions.len(), consequences));
    }

    pub fn conclude(mut self) -> HashSet<Fact> {
        let mut facts = HashSet::new();
        while let Some(fact) = self.known.pop() {
            facts.insert(fact);
            for rule in self.waiting.remove(&fact).unwrap_or_default() {
                let (open, consequences) = &mut self.rules[rule];
                *open -= 1;
                if *open == 0 {
                    self.known.append(consequences);
                }
            }
        }
        facts
    }
}

/// Every use of a name that `tokens` may make.
pub fn mentions(tokens: &[Token]) -> Vec<Fact> {
    let mut facts = Vec::new();
    collect(tokens, false, &mut facts);
    facts
}

/// With `anything`, a word's neighbours say nothing about what it is.
fn collect(tokens: &[Token], anything: bool, facts: &mut Vec<Fact>) {
    let mut in_import = false;
    for (index, token) in tokens.iter().enumerate() {
        in_import = token.text == "use" || in_import && token.text != ";";
        let anything = anything || in_import;
        let name = token.name();
        match (token.kind, tokens.behind(index, 1)) {
            (Kind::Literal, _) => facts.extend(format_arguments(token)),
            (Kind::Ident, _) if is_macro_call(tokens, index) => {
                facts.push(Fact::Macro(name));
                facts.extend(
                    matches!(name, "write" | "writeln").then_some(Fact::Member("write_fmt")),
                );
            }
            (Kind::Ident, _) if anything => {
                facts.extend([Fact::Name(name), Fact::Member(name), Fact::Macro(name)])
            }
            (Kind::Ident, "fn") => {}
            (Kind::Ident, ".") if tokens.behind(index, 2) != "." => {
                facts.extend(method_use(name, tokens.get(index + 1)))
            }
            (Kind::Ident, "::") => facts.extend([Fact::Name(name), Fact::Member(name)]),
            (Kind::Ident, _) => facts.push(Fact::Name(name)),
            _ => collect(
                token.inner(),
                anything || Role::of(tokens, index).is_opaque() || ends_in_member(tokens, index),
                facts,
            ),
        }
    }
}

/// Whether the group at `index` is a repetition like `$(.name)*`, whose arguments follow outside.
fn ends_in_member(tokens: &[Token], index: usize) -> bool {
    let inner = tokens[index].inner();
    tokens.behind(index, 1) == "$" && inner.behind(inner.len(), 2) == "."
}

/// What `.name` says, given the token after it. With no call, it is a field.
fn method_use(name: &'static str, next: Option<&Token>) -> Option<Fact> {
    let arguments = next?.inner();
    match next?.text {
        // A macro or a condition may supply the arguments, or take them away.
        "(" if !matches!(arguments.text(0), "$" | "#") => {
            Some(Fact::Called(name, !arguments.is_empty()))
        }
        "(" | "::" | "$" => Some(Fact::Member(name)),
        _ => None,
    }
}

/// The words between braces, as in `"{VALUE:WIDTH$}"`.
fn format_arguments(literal: &Token) -> Vec<Fact> {
    let text = string_value(literal).filter(|text| text.contains('{')).map_or("", keep);
    let fields = text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    let words = fields
        .flat_map(|field| field.split(|c: char| c.is_ascii_punctuation() && c != '_' || c == ' '));
    // A width may follow the zero flag.
    words.map(|word| Fact::Name(word.trim_start_matches('0'))).collect()
}
