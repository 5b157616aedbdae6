//! A bundle has one edition, the solution's, and a library may have another. Each change between
//! them that can alter what a program does is undone or refused, in the used code only.
//!
//! ```text
//! if let Some(x) = memo.borrow().get(..) { .. } else { .. }    rewritten, by `if_let`
//! [1u8].into_iter()                                            refused, as `lints` finds it
//! { cell.borrow().len() } + f(cell)                            refused here, where no lint looks
//! ```
//!
//! Most changes only move a drop, which matters in few programs. `drops` tells in which.

mod drops;
mod if_let;
mod lints;

use cp_toolchain::Unit;

use crate::ids::{CrateId, TokenId, SOLUTION};
use crate::link::Callers;
use crate::prune::Subset;
use crate::refusal::{advice_to_provide, Refusal};
use crate::resolve::{Graph, MentionKind, Node};
use crate::syntax::item::ItemKind;
use crate::syntax::neighbours::{is_member, GroupKind};
use crate::syntax::{split_at_commas, try_walk, Group, Origin, Token, Tokens, Visit};
pub use drops::Drops;

const BIND_TAIL: &str = "give the block's last value a name: `let value = ..; value`";
const BIND_FIELD: &str = "put the field in a variable in front of the closure";
const NAME_ITERATOR: &str = "write `.iter()` or `IntoIterator::into_iter(..)`";
const FORMAT_PANIC: &str = "give the message as `\"{}\", ..`";
const NAME_FRAGMENT: &str = "write `expr_2021` for `expr`, and `pat_param` for `pat`";

/// What the walk over one library knows.
struct Inspector<'a> {
    drops: &'a Drops,
    /// The library's edition and the solution's.
    editions: [u16; 2],
    /// The end of the last macro that another crate calls. No lint sees what that makes.
    unlinted_until: TokenId,
    /// Whether the last method owns its `self`.
    owns_self: bool,
}

/// Rewrites a library for the solution's edition, and refuses the changes that no lint reports.
pub fn carry_over(
    graph: &Graph,
    krate: CrateId,
    root: &mut Group,
    used: &Subset,
    drops: &Drops,
    callers: &Callers,
) -> Result<(), Refusal> {
    let editions = [krate, SOLUTION].map(|krate| graph.unit(krate).edition);
    if editions[0] == editions[1] {
        return Ok(());
    }
    let (unlinted_until, owns_self) = Default::default();
    let mut inspector = Inspector { drops, editions, unlinted_until, owns_self };
    // In an older library, `load` has written the fragment specifiers that keep their meaning.
    for (fragment, edition) in [("pat", 2021), ("expr", 2024)] {
        if editions[1] < edition && edition <= editions[0] {
            check_fragments(graph, krate, used, fragment)?;
        }
    }
    try_walk(root, &mut |at| {
        if at.kind == GroupKind::Rules && callers.include_other_than(at.token().id, krate) {
            inspector.unlinted_until = at.token().last_id().max(inspector.unlinted_until);
        }
        match inspector.remedy(at).filter(|_| used.has_token(at.token().id)) {
            Some(remedy) => Err(refuse(graph, krate, at.token().origin, "", remedy)),
            None => Ok(()),
        }
    })?;
    if inspector.crosses(2024) && drops.can_be_seen() {
        if_let::rewrite(root, editions[0]);
    }
    Ok(())
}

/// Refuses a macro with several rules, if it is given what only its own edition takes for one
/// `fragment`. Another rule might then match.
fn check_fragments(
    graph: &Graph,
    krate: CrateId,
    used: &Subset,
    fragment: &str,
) -> Result<(), Refusal> {
    let is_end = |text| matches!(text, "" | "," | ";" | "=>" | "=");
    let mut is_new = |tokens: &[Token], index| match [
        tokens.behind(index, 1),
        tokens.text(index),
        tokens.text(index + 1),
    ] {
        [before, "|", _] => fragment == "pat" && !is_end(before),
        [before, "_", after] => fragment == "expr" && is_end(before) && is_end(after),
        [_, "const", "{"] => fragment == "expr",
        _ => false,
    };
    let mut calls = graph.mentions();
    calls.retain(|(id, call)| {
        call.kind == MentionKind::Call
            && used.nodes[*id]
            && call.arguments().find(&mut is_new).is_some()
    });
    let called: Vec<&Node> =
        calls.iter().flat_map(|(_, call)| &call.targets).map(|&id| &graph[id]).collect();
    for node in
        graph.nodes.iter().filter(|node| node.kind == ItemKind::MacroRules && node.krate == krate)
    {
        let leads_here = |other: &&Node| other.name == node.name || other.body().has(node.name);
        if node.body().iter().filter(|token| token.text == "=>").count() > 1
            && called.iter().any(leads_here)
        {
            let mut is_specifier = |tokens: &[Token], index| {
                tokens.text(index) == fragment && tokens.behind(index, 3) == "$"
            };
            if let Some(specifier) = node.body().find(&mut is_specifier) {
                return Err(refuse(graph, krate, specifier.origin, "", NAME_FRAGMENT));
            }
        }
    }
    Ok(())
}

/// `evidence` is empty, or names the lint.
fn refuse(graph: &Graph, krate: CrateId, place: Origin, evidence: &str, remedy: &str) -> Refusal {
    let (library, bundled) = (graph.unit(krate), graph.unit(SOLUTION).edition);
    let remedy = if library.is_from_registry { advice_to_provide(library) } else { remedy.into() };
    let cause = format!(
        "this code behaves differently in edition {} and in the solution's {bundled}{evidence}; \
         {remedy}; or {}",
        library.edition,
        advice_to_match(library)
    );
    graph.refuse(krate, place, &cause)
}

fn advice_to_match(library: &Unit) -> String {
    match library.edition {
        2015 => "set the solution's `edition` to 2018, which is the nearest".into(),
        edition => format!("edition {edition} would work for the solution"),
    }
}

impl Inspector<'_> {
    /// Whether `edition` made its changes between the library's and the solution's.
    fn crosses(&self, edition: u16) -> bool {
        (self.editions[0] < edition) != (self.editions[1] < edition)
    }

    /// What to write instead of the code at hand, if it may behave differently.
    fn remedy(&mut self, at: &Visit) -> Option<&'static str> {
        let (token, drops) = (&at.tokens[at.index], self.drops);
        let is_unlinted = at.within.rules && token.id < self.unlinted_until && !at.within.matcher;
        let rest = &at.tokens[at.index..];
        let statement = || rest.split(|token| token.text == ";").next().unwrap_or(rest);
        match token.text {
            "self"
                if at.delimiter == "("
                    && at.index <= 1
                    && matches!(at.ahead(1), "" | "," | ":") =>
            {
                self.owns_self = at.behind(1) != "&";
            }
            "into_iter" if is_unlinted && at.behind(1) == "." => {
                return (self.crosses(2021) || self.crosses(2024) && drops.has_boxed_slice)
                    .then_some(NAME_ITERATOR);
            }
            "(" | "[" | "{" if is_unlinted && self.crosses(2021) && has_unformatted_message(at) => {
                return Some(FORMAT_PANIC);
            }
            // The lint takes an `Rc` for a value whose drop nobody can see.
            "|" if self.crosses(2021)
                && (drops.counts_references || is_unlinted && drops.can_be_seen()) =>
            {
                return (starts_closure(at) && self.captures_part(statement()))
                    .then_some(BIND_FIELD);
            }
            "{" if self.crosses(2024)
                && at.kind == GroupKind::Code
                && (is_unlinted || is_operand(at)) =>
            {
                let tail = token.inner().rsplit(|token| token.text == ";").next()?;
                let is_in_doubt = is_operand(at) || token.inner().has("let");
                return (is_in_doubt && drops.makes_guard(tail)).then_some(BIND_TAIL);
            }
            "if" if self.crosses(2024)
                && if_let::is_unclear(rest)
                && drops.makes_guard(statement()) =>
            {
                return Some("write a `match` for the `if let`");
            }
            _ => {}
        }
        None
    }

    /// Whether a closure takes a variable from outside apart. From 2021 on it captures the part
    /// alone, and the rest is dropped at another time.
    fn captures_part(&self, closure: &[Token]) -> bool {
        let parameters = closure[1..].split(|token| token.text == "|").next().unwrap_or(&[]);
        let mut takes_part = |tokens: &[Token], index: usize| {
            let variable = &tokens[index];
            let is_owned = variable.is_name() || variable.text == "self" && self.owns_self;
            let has_field = tokens.text(index + 1) == "."
                && !matches!(tokens.text(index + 2), "." | "")
                && !matches!(tokens.text(index + 3), "(" | "::");
            let is_matched = matches!(tokens.behind(index, 1), "=" | "match")
                && matches!(tokens.text(index + 1), ";" | "{");
            is_owned
                && !is_member(tokens, index)
                && (has_field || is_matched)
                && !parameters.has(variable.text)
        };
        closure.find(&mut takes_part).is_some()
    }
}

fn starts_closure(at: &Visit) -> bool {
    matches!(at.behind(1), "" | "move" | "return" | "," | ";" | "=" | "=>" | ":" | "&" | "mut")
}

/// Whether the block at hand is a part of a longer expression. Before 2024, the temporaries of its
/// last value live to the end of that.
fn is_operand(at: &Visit) -> bool {
    let before = at.behind(1 + usize::from(at.behind(1) == "unsafe"));
    let goes_on = !matches!(at.ahead(1), "" | ";");
    match before {
        "" => {
            matches!(at.delimiter, "(" | "[")
                || matches!(at.ahead(1), "." | "?")
                || at.within.rules && !goes_on
        }
        "=" => goes_on,
        "," | "match" | "if" | "in" | "&" | "*" | "+" | "-" | "/" | "%" | "^" | "<" => true,
        _ => false,
    }
}

/// Before 2021, a panic's message is no format string unless arguments follow it.
fn has_unformatted_message(at: &Visit) -> bool {
    let skipped = match at.kind {
        GroupKind::Arguments("panic" | "unreachable") => 0,
        GroupKind::Arguments("assert" | "debug_assert") => 1,
        _ => return false,
    };
    let arguments: Vec<&[Token]> =
        split_at_commas(at.tokens[at.index].inner()).skip(skipped).collect();
    match arguments[..] {
        [[literal]] => literal.string_value().map_or(true, |text| text.contains(['{', '}'])),
        [_] => true,
        _ => false,
    }
}
