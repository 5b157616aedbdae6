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

use crate::error::Editions;
use crate::syntax::role::{attribute_before, is_macro_call, rules_start, starts_path, Role};
use crate::syntax::{code, keep, Edits, Group, Token, Tokens};

/// Each word with the edition that made it a keyword.
const NEW_KEYWORDS: [(&str, u16); 4] =
    [("async", 2018), ("await", 2018), ("try", 2018), ("gen", 2024)];

pub fn respell(root: &mut Group, editions: Editions) {
    for (keyword, edition) in NEW_KEYWORDS {
        if editions.library < edition && edition <= editions.solution {
            escape(root, keyword);
        }
    }
    spread_leading_colons(root);
    if editions.library == 2015 {
        anchor_paths(root);
    }
    anchor_inner_macros(root);
}

fn escape(group: &mut Group, keyword: &str) {
    for index in 0..group.tokens.len() {
        let is_quoted = Role::of(&group.tokens, index).is_quoted();
        let token = &mut group.tokens[index];
        match &mut token.group {
            Some(inner) if !is_quoted => escape(inner, keyword),
            None if token.text == keyword => token.text = keep(format!("r#{keyword}")),
            _ => {}
        }
    }
}

fn spread_leading_colons(group: &mut Group) {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let tokens = &group.tokens;
        let follows_colons = tokens.behind(index, 1) == "::" && tokens.behind(index, 2) == "use";
        let Some(inner) = &mut group.tokens[index].group else { continue };
        if follows_colons {
            let trees = inner.tokens.split_inclusive(|token| token.text == ",");
            inner.tokens = trees.flat_map(|tree| [code("::"), tree.to_vec()].concat()).collect();
            edits.remove(index - 1..index);
        } else {
            spread_leading_colons(inner);
        }
    }
    edits.apply(group);
}

/// In 2015, imports and paths with a leading `::` start at the root of the crate.
fn anchor_paths(group: &mut Group) {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let tokens = &mut group.tokens;
        let role = Role::of(tokens, index);
        let starts_import = tokens.behind(index, 1) == "use";
        if tokens[index].text == "::" {
            if starts_path(tokens, index) && tokens.get(index + 1).is_some_and(is_at_root) {
                edits.replace(index..index + 1, code("crate::"));
            }
        } else if starts_import && is_at_root(&tokens[index]) {
            let first = Token { before: "", ..tokens[index].clone() };
            edits.replace(index..index + 1, [code("crate::"), vec![first]].concat());
        } else if !role.is_quoted() && export_attribute(tokens, index).is_none() {
            if let Some(inner) = &mut tokens[index].group {
                anchor_paths(inner);
            }
        }
    }
    edits.apply(group);
}

/// Whether a path that starts so needs `crate::`. Any edition finds std without it.
fn is_at_root(first: &Token) -> bool {
    match first.text {
        "{" => first.inner().first().is_some_and(is_at_root),
        "std" | "core" => false,
        _ => first.is_name(),
    }
}

/// The index of the `[macro_export]` on the rules at `index`.
fn export_attribute(tokens: &[Token], index: usize) -> Option<usize> {
    if Role::of(tokens, index) != Role::Rules {
        return None;
    }
    attribute_before(tokens, rules_start(tokens, index), "macro_export")
}

fn anchor_inner_macros(group: &mut Group) {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let tokens = &mut group.tokens;
        if tokens[index].group.is_none() {
            continue;
        }
        let attribute = export_attribute(tokens, index).filter(|&at| tokens[at].inner().len() > 1);
        let Some(inner) = &mut tokens[index].group else { continue };
        anchor_inner_macros(inner);
        if let Some(attribute) = attribute {
            for rule in inner.tokens.split_mut(|token| token.text == ";") {
                if let [_pattern, _arrow, Token { group: Some(body), .. }] = rule {
                    anchor_calls(body);
                }
            }
            edits.replace(attribute..attribute + 1, code("[macro_export]"));
        }
    }
    edits.apply(group);
}

fn anchor_calls(group: &mut Group) {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let tokens = &mut group.tokens;
        let role = Role::of(tokens, index);
        let is_bare = !matches!(tokens.behind(index, 1), "::" | "$");
        if is_bare && is_macro_call(tokens, index) {
            edits.replace(index..index + 1, code(format!("$crate::{}", tokens[index].text)));
        } else if let Some(inner) = &mut tokens[index].group {
            if !role.is_quoted() {
                anchor_calls(inner);
            }
        }
    }
    edits.apply(group);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_rewrites;

    #[track_caller]
    fn assert_respells(library: u16, solution: u16, before: &str, after: &str) {
        assert_rewrites(&|root| respell(root, Editions { library, solution }), before, after);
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
