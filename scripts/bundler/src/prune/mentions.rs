//! Every use of a name that some code may make.

use std::collections::HashSet;

use super::facts::Fact;
use crate::syntax::literal::string_value;
use crate::syntax::role::{is_macro_call, is_member, is_std_macro, Role};
use crate::syntax::{keep, Kind, Token, Tokens};

pub struct Mentions {
    /// The names of std's macros that the user also gives to something of their own.
    redefined: HashSet<&'static str>,
}

impl Mentions {
    pub fn new(all_code: [&[Token]; 2]) -> Self {
        let mut redefined = HashSet::new();
        for code in all_code {
            code.each(&mut |tokens, index| {
                let is_named_here =
                    tokens.behind(index, 2) == "macro_rules" || tokens.behind(index, 1) == "as";
                redefined.extend(
                    Some(tokens[index].name()).filter(|name| is_named_here && is_std_macro(name)),
                );
            });
        }
        Self { redefined }
    }

    pub fn of(&self, tokens: &[Token]) -> Vec<Fact> {
        let mut facts = Vec::new();
        self.collect(tokens, false, &mut facts);
        facts
    }

    fn is_opaque(&self, role: Role) -> bool {
        role.is_opaque() || matches!(role, Role::Arguments(name) if self.redefined.contains(name))
    }

    /// With `anything`, a word's neighbours say nothing about what it is.
    fn collect(&self, tokens: &[Token], anything: bool, facts: &mut Vec<Fact>) {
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
                (Kind::Ident, _) if is_member(tokens, index) => {
                    facts.extend(method_use(name, tokens.get(index + 1)))
                }
                (Kind::Ident, "::") => facts.extend([Fact::Name(name), Fact::Member(name)]),
                (Kind::Ident, _) => facts.push(Fact::Name(name)),
                _ => self.collect(
                    token.inner(),
                    anything
                        || self.is_opaque(Role::of(tokens, index))
                        || ends_in_member(tokens, index),
                    facts,
                ),
            }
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
