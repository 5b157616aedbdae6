//! The changes between editions that rustc's lints do not report, found by their tokens.
//!
//! ```text
//! f({ cell.borrow().len() }, g(cell))      the borrow ends at the brace only from 2024 on
//! move || job.name                         the rest of `job`, with its `Rc`, is dropped earlier
//! ($e:expr) => .. ; ($($t:tt)*) => ..      `m!(_)` takes the first rule only from 2024 on
//! ```
//!
//! Nor does a lint see a macro's rules where another crate calls them.

use super::drops::Drops;
use super::{if_let, BIND_FIELD, BIND_TAIL, FORMAT_PANIC, NAME_ITERATOR};
use crate::link::{Linker, Patches};
use crate::resolve::{MentionKind, Node};
use crate::syntax::{
    is_member, split_at_commas, try_walk, At, Group, GroupKind, ItemKind, Token, TokenKind, Tokens,
    Visit,
};
use crate::{CrateId, Refusal, TokenId};

/// Each fragment specifier, the edition from which it matches more, and its older meaning.
const SPECIFIERS: [(&str, u16, &str); 2] =
    [("pat", 2021, "pat_param"), ("expr", 2024, "expr_2021")];

impl Linker<'_> {
    /// Rewrites a library for the solution's edition, or refuses it.
    pub fn carry_over(&self, root: &mut Group, krate: CrateId) -> Result<(), Refusal> {
        let graph = self.graph;
        let (crosses_2021, crosses_2024) = (graph.crosses(krate, 2021), graph.crosses(krate, 2024));
        if !crosses_2021 && !crosses_2024 {
            return Ok(());
        }
        let drops = Drops::new(graph, self.used, krate);
        let mut unlinted_until = TokenId(0);
        try_walk(root, &mut |at| {
            let Token { id, origin, .. } = *at.token();
            if at.kind == GroupKind::Rules && self.callers.include_other_than(id, krate) {
                unlinted_until = unlinted_until.max(at.token().last_id());
            }
            let is_unlinted = at.within.rules && id < unlinted_until;
            // `load` has escaped a new keyword, which another crate's call would not do.
            let is_escaped = is_unlinted && at.text().starts_with("r#") && at.behind(1) != "$";
            match (self.used.has_token(id), at.within.matcher) {
                (true, true) if is_escaped => {
                    return Err(graph.refuse_change(krate, origin, "match on another word"));
                }
                (true, false) => {}
                _ => return Ok(()),
            }
            let of_2021 = change_of_2021(at, &drops, is_unlinted).filter(|_| crosses_2021);
            let of_2024 = change_of_2024(at, &drops, is_unlinted).filter(|_| crosses_2024);
            of_2021
                .or(of_2024)
                .map_or(Ok(()), |remedy| Err(graph.refuse_change(krate, origin, remedy)))
        })?;
        if crosses_2024 && drops.can_be_seen() {
            if_let::rewrite(root, graph.unit(krate).edition);
        }
        Ok(())
    }

    /// Where a specifier's new reach could choose another rule, an older library gets the one with
    /// the older meaning. A newer library is refused.
    pub fn pin_specifiers(&self, krate: CrateId, patches: &mut Patches) -> Result<(), Refusal> {
        let graph = self.graph;
        for (specifier, edition, older) in SPECIFIERS {
            if !graph.crosses(krate, edition) {
                continue;
            }
            for token in self.specifiers_in_doubt(krate, specifier) {
                if !graph.is_older(krate) {
                    return Err(graph.refuse_change(
                        krate,
                        token.origin,
                        &format!("write `{older}`"),
                    ));
                }
                patches.replace(token, older.into());
            }
        }
        Ok(())
    }

    /// Those in macros with several rules, which some call gives what only the newer meaning takes.
    fn specifiers_in_doubt(&self, krate: CrateId, specifier: &str) -> Vec<&Token> {
        let graph = self.graph;
        let mut called: Vec<&Node> = Vec::new();
        for (_, call) in self.used.mentions(graph) {
            let is_new = &mut |at| is_new(at, specifier);
            if call.kind == MentionKind::Call && call.arguments().any(is_new) {
                called.extend(call.targets.iter().map(|&id| &graph[id]));
            }
        }
        let mut tokens = Vec::new();
        for node in graph.nodes.iter().filter(|node| node.kind == ItemKind::MacroRules) {
            let leads_here = |other: &&Node| other.name == node.name || other.body().has(node.name);
            let has_choice = node.body().iter().filter(|token| token.text == "=>").count() > 1;
            if node.krate == krate && has_choice && called.iter().any(leads_here) {
                let is_specifier = |at: At| at.text() == specifier && at.behind(3) == "$";
                node.body().each(&mut |at| tokens.extend(is_specifier(at).then(|| at.token())));
            }
        }
        tokens
    }
}

/// Whether only the newer meaning of `specifier` takes this token of a macro's arguments.
fn is_new(at: At, specifier: &str) -> bool {
    let is_end = |text| matches!(text, "" | "," | ";" | "=>" | "=");
    match (specifier, at.text()) {
        ("pat", "|") => !is_end(at.behind(1)),
        ("expr", "_") => {
            is_end(at.ahead(1)) && !matches!(at.behind(1), "let" | "<" | "|" | "as" | "->")
        }
        ("expr", "const") => at.ahead(1) == "{",
        _ => false,
    }
}

/// What to write instead of the code at hand, if edition 2021 may change what it does.
fn change_of_2021(at: &Visit, drops: &Drops, is_unlinted: bool) -> Option<&'static str> {
    // The lint takes an `Rc` for a value whose drop nobody can see.
    let hides_drop = drops.counts_references || is_unlinted && drops.can_be_seen();
    match at.text() {
        "into_iter" if is_unlinted && at.behind(1) == "." => Some(NAME_ITERATOR),
        "|" if hides_drop && captures_part(at) => Some(BIND_FIELD),
        _ if is_unlinted && has_lone_message(at) => Some(FORMAT_PANIC),
        _ => None,
    }
}

/// The same for 2024.
fn change_of_2024(at: &Visit, drops: &Drops, is_unlinted: bool) -> Option<&'static str> {
    match at.text() {
        "into_iter" if is_unlinted && at.behind(1) == "." && drops.has_box => Some(NAME_ITERATOR),
        "if" if if_let::is_unclear(&at.tokens[at.index..]) && drops.makes_guard(statement(at)) => {
            Some("write a `match` for the `if let`")
        }
        "{" if at.kind == GroupKind::Code => {
            let block = at.tokens[at.index].inner();
            // The lint compares the last value with the block's variables, but passes over an `Rc`.
            let hides_rc = drops.counts_references && drops.may_be_given_destructor;
            let is_missed =
                is_unlinted && at.index == 0 || (is_unlinted || hides_rc) && block.has("let");
            let tail = block.rsplit(|token| token.text == ";").next()?;
            let is_changed = match is_operand(at) {
                true => drops.may_borrow_guard(tail),
                false => is_missed && drops.makes_guard(tail),
            };
            is_changed.then_some(BIND_TAIL)
        }
        _ => None,
    }
}

/// From the token at hand to the next `;`.
fn statement<'a>(at: &'a Visit) -> &'a [Token] {
    at.tokens[at.index..].split(|token| token.text == ";").next().unwrap_or(&[])
}

/// Whether a closure starts here that takes apart a variable from outside.
fn captures_part(bar: &Visit) -> bool {
    let parameters = bar.tokens[bar.index + 1..].split(|token| token.text == "|").next();
    let mut takes_part = |at: At| {
        let is_variable = at.token().is_name() || at.text() == "self";
        let is_parameter = parameters.is_some_and(|parameters| parameters.has(at.text()));
        let is_method = matches!(at.ahead(3), "(" | "::");
        let has_field = at.ahead(1) == "." && at.ahead(2) != "." && !is_method;
        let is_matched = matches!((at.behind(1), at.ahead(1)), ("=" | "match", ";" | "{"));
        is_variable && !is_member(at.tokens, at.index) && !is_parameter && (has_field || is_matched)
    };
    opens_closure(bar.tokens, bar.index) && statement(bar).any(&mut takes_part)
}

/// Whether the `|` at `index` has no operand in front of it.
fn opens_closure(tokens: &[Token], index: usize) -> bool {
    let previous = tokens.behind(index, 1);
    matches!(previous, "" | "return" | "move" | "," | ";" | "=" | "=>" | ":" | "&" | "mut")
}

/// Whether the block at hand is a part of a longer expression. After a sign it is, unless it is
/// surely a statement, the body of an item, a closure or an arm, or all that is assigned.
fn is_operand(at: &Visit) -> bool {
    let start = at.index - usize::from(at.behind(1) == "unsafe");
    let goes_on = matches!(at.ahead(1), "." | "?");
    let Some((previous, earlier)) = at.tokens[..start].split_last() else {
        return goes_on || matches!(at.delimiter, "(" | "[");
    };
    let is_spaced = !previous.before.is_empty();
    let is_sign = |token: &Token| token.kind == TokenKind::Punct && token.group.is_none();
    match previous.text {
        "match" | "if" | "in" | "mut" => true,
        "," => goes_on || matches!(at.delimiter, "(" | "["),
        ";" | "{" | "=>" => goes_on,
        "=" if is_spaced || !earlier.last().is_some_and(is_sign) => {
            !matches!(at.ahead(1), "" | ";")
        }
        "|" => {
            let other = earlier.iter().rposition(|token| token.text == "|");
            !other.is_some_and(|index| index + 1 == earlier.len() || opens_closure(earlier, index))
        }
        ">" => {
            is_spaced
                || !earlier.iter().rev().take_while(|it| it.text != ";").any(|it| it.text == "<")
        }
        "::" | "?" => false,
        _ => is_sign(previous) && earlier.behind(earlier.len(), 1) != "->",
    }
}

/// Before 2021, a panic's message is no format string unless arguments follow it.
fn has_lone_message(at: &Visit) -> bool {
    let conditions = match at.kind {
        GroupKind::Arguments("panic" | "unreachable") => 0,
        GroupKind::Arguments("assert" | "debug_assert") => 1,
        _ => return false,
    };
    let mut rest = split_at_commas(at.tokens[at.index].inner()).skip(conditions);
    let (Some(message), None) = (rest.next(), rest.next()) else { return false };
    message[0].string_value().map_or(true, |text| text.contains(['{', '}']))
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    /// A solution of 2024 that calls a macro of 2021 with one rule.
    fn calling(rule: &str, statements: &str) -> Crates {
        let library = format!("#[macro_export] macro_rules! m {{ {rule} }}");
        let solution = format!("fn main() {{ {statements} lib::m!() }}");
        let mut crates = Crates::with_library(&solution, &library);
        crates.units[0].edition = 2024;
        crates
    }

    #[test]
    fn a_macro_that_no_lint_sees_is_refused_only_if_the_program_could_tell() {
        for (rule, trigger, remedy) in [
            ("($v:expr) => { $v.into_iter() }", "Box::new(1);", "write `.iter()`"),
            ("($b:block) => { if let A = c.borrow() $b else {}; }", "RefCell;", "write a `match`"),
            ("() => {{ *c.borrow() }}", "RefCell;", "give the block's last value a name"),
        ] {
            calling(rule, "").whole().has(rule);
            let refusal = calling(rule, trigger).refusal();
            assert!(refusal.contains(remedy), "{refusal}");
        }
    }

    #[test]
    fn a_borrow_that_ends_a_block_is_refused_wherever_the_block_is_an_operand() {
        let library = |body: &str| {
            let body = body.replace("BLOCK", "{ *c.borrow() }");
            let library =
                format!("use std::cell::{{Ref, RefCell}}; pub fn f(c: RefCell<Ref>) {{ {body} }}");
            let mut crates = Crates::with_library("fn main() { lib::f() }", &library);
            crates.units[0].edition = 2024;
            crates
        };
        for body in [
            "let x = 1 | BLOCK | g();",
            "let x = S { a: BLOCK, b: g() };",
            "let x = a > BLOCK && g();",
            "let x = a>>BLOCK + g();",
            "let x = !BLOCK & g();",
            "let x = 0..BLOCK + g();",
            "x += BLOCK;",
            "h(&mut BLOCK, g());",
            "g(); BLOCK.h(g());",
        ] {
            assert!(library(body).refusal().contains("give the block's last value"), "{body}");
        }
        for body in [
            "let x: Vec<u8> = BLOCK;",
            "h(|a, b| BLOCK, move || BLOCK);",
            "if a > b BLOCK else BLOCK;",
            "match a { 1 => BLOCK _ => BLOCK };",
            "fn g() -> Vec<Vec<u8>> BLOCK fn h() -> ! BLOCK g();",
        ] {
            library(body).whole().has("c.borrow()");
        }
    }

    #[test]
    fn a_writer_of_the_programs_own_has_a_drop_that_can_be_seen() {
        let rule = "() => { if let A = b() {} else {}; }";
        calling(rule, "").whole().has("if let A");
        calling(rule, "cp_io::Writer::new(file);").whole().has("match b()");
    }

    #[test]
    fn what_a_rule_only_matches_is_no_code() {
        let rule = "(if let A = b() {} else {}) => { 1 }";
        calling(rule, "BufWriter;").whole().has(rule);
    }
}
