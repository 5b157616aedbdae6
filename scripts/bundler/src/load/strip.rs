//! Takes out of a library what only its authors need: comments, docs and lint levels.
//!
//! ```text
//! /// The largest.
//! #[must_use] #[inline] pub fn top() {} // quick   =>   #[inline] pub fn top() {}
//! ```

use crate::syntax::{split_at_commas, walk, Group, GroupKind, Token, TokenKind, Tokens};

pub fn comments_and_lints(file: &mut Group) {
    file.close.before = without_comments(file.close.before);
    walk(file, &mut |at| {
        let token = at.token();
        token.before = without_comments(token.before);
        if let Some(inner) = &mut token.group {
            inner.close.before = without_comments(inner.close.before);
        }
        // A macro can match on a doc comment in its arguments, as it can on any attribute.
        if at.within.arguments {
            return;
        }
        if at.token().kind == TokenKind::DocComment {
            at.remove(at.index..at.index + 1);
        } else if at.kind == GroupKind::Attribute
            && !at.within.rules
            && is_advice(at.token().inner())
        {
            at.remove(at.attribute_range());
        }
    });
}

/// A plain `allow` stays, since some lints are errors by default.
fn is_advice(attribute: &[Token]) -> bool {
    let mut arguments = split_at_commas(attribute.get(1).map_or(&[], Token::inner));
    match attribute.text(0) {
        "doc" | "warn" | "deny" | "forbid" | "must_use" | "rustfmt" => true,
        "allow" => arguments.all(|lint| lint.text(1) == "::"),
        "cfg_attr" => arguments.skip(1).all(is_advice),
        _ => false,
    }
}

/// Keeps the line break, a blank line and the indentation. That becomes tabs, which saves an
/// eighth of a library's size and reads the same.
fn without_comments(gap: &'static str) -> &'static str {
    const BREAKS_AND_TABS: &str = "\n\n\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t\t";
    let Some((_, last_line)) = gap.rsplit_once('\n') else {
        return if gap.is_empty() { "" } else { " " };
    };
    let indentation = last_line.bytes().take_while(|byte| matches!(byte, b' ' | b'\t'));
    let columns: usize = indentation.map(|byte| if byte == b'\t' { 4 } else { 1 }).sum();
    let end = (2 + columns.div_ceil(4)).min(BREAKS_AND_TABS.len());
    &BREAKS_AND_TABS[usize::from(!gap.contains("\n\n"))..end]
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_rewrites;

    #[test]
    fn docs_and_advice_go_unless_a_macro_may_match_them() {
        let before =
            "/// a\n#[must_use] #[allow(clippy::b)] #[allow(overflowing_literals)] fn f() {}";
        assert_rewrites(&comments_and_lints, before, "#[allow(overflowing_literals)] fn f() {}");
        let call = "m! { /// a\n#[must_use] fn f() {} }";
        assert_rewrites(&comments_and_lints, call, call);
    }

    #[test]
    fn a_gap_keeps_one_blank_line_and_its_depth() {
        assert_eq!(without_comments(" // a\n\n\n        /* b */ "), "\n\n\t\t");
        assert_eq!(without_comments("/* a */"), " ");
    }
}
