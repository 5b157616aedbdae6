//! Gives rare and old spellings their usual form, so that no later pass knows of them.
//!
//! ```text
//! use tree::Node;  ::tree::new()   =>   use crate::tree::Node;  crate::tree::new()    (2015)
//! use ::{a, b::c};                 =>   use {::a, ::b::c};
//! fn gen()                         =>   fn r#gen()                            (before 2024)
//!
//! #[macro_export(local_inner_macros)]   =>   #[macro_export]
//! macro_rules! a { () => { b!() } }          macro_rules! a { () => { $crate::b!() } }
//! ```

use crate::syntax::{
    attribute_before, code, is_macro_call, keep, rules_start, starts_path, walk, Group, GroupKind,
    Token, Visit,
};

/// `edition` is the crate's own, and `bundled` that of the bundle.
pub fn respell(root: &mut Group, edition: u16, bundled: u16) {
    let is_new = |change: u16| edition < change && change <= bundled;
    walk(root, &mut |at| match at.text() {
        "async" | "await" | "try" if is_new(2018) => escape(at.token()),
        "gen" if is_new(2024) => escape(at.token()),
        "{" if at.behind(1) == "::" && at.behind(2) == "use" => spread_leading_colons(at),
        _ if at.kind == GroupKind::Rules => qualify_inner_macros(at),
        _ => {}
    });
    if edition == 2015 {
        walk(root, &mut start_path_at_root);
    }
}

fn escape(word: &mut Token) {
    word.text = keep(format!("r#{}", word.text));
}

fn spread_leading_colons(at: &mut Visit) {
    if let Some(inner) = &mut at.token().group {
        let trees = inner.tokens.split_inclusive(|token| token.text == ",");
        inner.tokens = trees.flat_map(|tree| [code("::"), tree.to_vec()].concat()).collect();
    }
    at.remove(at.index - 1..at.index);
}

/// In 2015, imports and paths with a leading `::` start at the root of the crate.
fn start_path_at_root(at: &mut Visit) {
    let (tokens, index) = (&*at.tokens, at.index);
    if at.text() == "::" {
        if starts_path(tokens, index) && tokens.get(index + 1).is_some_and(is_at_root) {
            at.replace_token("crate::");
        }
    } else if at.behind(1) == "use" && is_at_root(&tokens[index]) {
        let first = Token { before: "", ..tokens[index].clone() };
        at.replace(index..index + 1, [code("crate::"), vec![first]].concat());
    } else if export_attribute(at).is_some() {
        at.take_over();
    }
}

/// Whether a path that starts so needs `crate::`. Any edition finds std without it.
fn is_at_root(first: &Token) -> bool {
    match first.text {
        "{" => first.inner().first().is_some_and(is_at_root),
        "std" | "core" => false,
        _ => first.is_name(),
    }
}

/// The index of the `[macro_export]` on the rules at hand.
fn export_attribute(at: &Visit) -> Option<usize> {
    if at.kind != GroupKind::Rules {
        return None;
    }
    attribute_before(at.tokens, rules_start(at.tokens, at.index), "macro_export")
}

/// Does what `local_inner_macros` on the rules at hand asks for.
fn qualify_inner_macros(at: &mut Visit) {
    let has_argument = |&attribute: &usize| at.tokens[attribute].inner().len() > 1;
    let Some(attribute) = export_attribute(at).filter(has_argument) else { return };
    at.replace(attribute..attribute + 1, code("[macro_export]"));
    let Some(rules) = &mut at.token().group else { return };
    for rule in rules.tokens.split_mut(|token| token.text == ";") {
        let [_matcher, _arrow, Token { group: Some(body), .. }] = rule else { continue };
        walk(body, &mut |at| {
            if !matches!(at.behind(1), "::" | "$") && is_macro_call(at.tokens, at.index) {
                at.replace_token(format!("$crate::{}", at.text()));
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_rewrites;

    #[track_caller]
    fn assert_respells(library: u16, solution: u16, before: &str, after: &str) {
        assert_rewrites(&|root| respell(root, library, solution), before, after);
    }

    #[test]
    fn paths_of_2015_start_at_the_root_unless_they_are_stds() {
        let before =
            "use a::b; use {c, d}; use std::e; use self::f; fn g() { ::h(::std::i, j::k) }";
        let after = "use crate::a::b; use crate::{c, d}; use std::e; use self::f;
            fn g() { crate::h(::std::i, j::k) }";
        assert_respells(2015, 2021, before, after);
        assert_respells(2018, 2021, before, before);
    }

    #[test]
    fn only_words_that_become_keywords_are_escaped() {
        assert_respells(2015, 2024, "try!(gen(stringify!(gen)))", "r#try!(r#gen(stringify!(gen)))");
        assert_respells(2018, 2021, "async { gen().await }", "async { gen().await }");
    }

    #[test]
    fn local_inner_macros_reaches_calls_but_not_patterns() {
        let before =
            "#[macro_export(local_inner_macros)] macro_rules! a { ($m:ident!()) => { b!($m!()) } }";
        let after = "#[macro_export] macro_rules! a { ($m:ident!()) => { $crate::b!($m!()) } }";
        assert_respells(2021, 2021, before, after);
    }
}
