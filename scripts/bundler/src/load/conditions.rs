//! Decides `test`, `feature` and `ONLINE_JUDGE`, and leaves all other conditions to the judge.
//!
//! ```text
//! #[cfg(test)] mod tests {}                        =>
//! #[cfg(all(ONLINE_JUDGE, unix))] fn fast() {}     =>   #[cfg(all(unix))] fn fast() {}
//! let wide = cfg!(feature = "wide");               =>   let wide = true;
//! ```

use std::ops::Range;

use cp_toolchain::Unit;

use crate::error::{Cause, Fault};
use crate::syntax::item::{self, is_boundary};
use crate::syntax::literal::string_value;
use crate::syntax::role::{std_call_start, Role};
use crate::syntax::{code, split_at_commas, Edits, Group, Token, Tokens};

/// Settles conditions and deletes disabled items and statements. Anything else that is disabled,
/// such as a field, stays behind `#[cfg(any())]`, as finding its end would take a full parser.
pub fn decide(group: &mut Group, unit: &Unit) -> Result<(), Fault> {
    while settle_attributes(group, unit) {}
    remove_disabled(group);
    settle_predicates(group, unit, decide)
}

/// Deletes nothing, since the macro may match on it.
pub fn decide_in_macro(group: &mut Group, unit: &Unit) -> Result<(), Fault> {
    settle_predicates(group, unit, decide_in_macro)
}

/// Leaves the rules of macros alone, as their conditions are their callers'.
fn settle_predicates(
    group: &mut Group,
    unit: &Unit,
    decide_inner: fn(&mut Group, &Unit) -> Result<(), Fault>,
) -> Result<(), Fault> {
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let role = Role::of(&group.tokens, index);
        if role == Role::Attribute {
            settle_within_attribute(&mut group.tokens[index], unit)?;
        } else if role == Role::Arguments("cfg") {
            let Some(start) = std_call_start(&group.tokens, index - 2) else { continue };
            if let Some(value) = settle_predicate(&mut group.tokens[index], unit)? {
                edits.replace(start..index + 1, code(value.to_string()));
            }
        } else if let Some(inner) = &mut group.tokens[index].group {
            match role {
                Role::Code | Role::Module => decide_inner(inner, unit)?,
                Role::Arguments(_) if !role.is_quoted() => decide_in_macro(inner, unit)?,
                _ => {}
            }
            if role.is_opaque() {
                settle_loose_tests(inner, unit)?;
            }
        }
    }
    edits.apply(group);
    Ok(())
}

/// Whether the outer attributes at the start of `tokens` let the code behind them be compiled.
/// `None` if only the judge can tell.
pub fn is_compiled(tokens: &[Token], unit: &Unit) -> Option<bool> {
    let mut verdict = Some(true);
    for brackets in &tokens[..item::after_attributes(tokens, 0)] {
        let [name, predicate] = brackets.inner() else { continue };
        if name.text == "cfg" {
            match simplify(&mut predicate.inner().to_vec(), unit) {
                Some(true) => {}
                Some(false) => return Some(false),
                None => verdict = None,
            }
        }
    }
    verdict
}

/// Whether a file or a module's body turns itself off with `#![cfg(...)]`.
pub fn is_disabled(body: &[Token]) -> bool {
    item::inner_attributes(body).any(is_false_cfg)
}

fn is_false_cfg(attribute: &[Token]) -> bool {
    let [name, predicate] = attribute else { return false };
    name.text == "cfg"
        && matches!(predicate.inner(), [any, none] if any.text == "any" && none.inner().is_empty())
}

/// Drops true `cfg`s and unfolds decided `cfg_attr`s. Tells whether that uncovered more attributes.
fn settle_attributes(group: &mut Group, unit: &Unit) -> bool {
    let mut edits = Edits::default();
    let mut uncovered = false;
    for index in
        (0..group.tokens.len()).filter(|&index| Role::of(&group.tokens, index) == Role::Attribute)
    {
        let range = attribute_range(&group.tokens, index);
        let with_body = |body: &[Token]| {
            let mut attribute = group.tokens[range.clone()].to_vec();
            let brackets = attribute.last_mut().and_then(|last| last.group.as_mut());
            let brackets = brackets.expect("an attribute ends in brackets");
            brackets.tokens = body.to_vec();
            brackets.tokens[0].before = "";
            attribute
        };
        let body = group.tokens[index].inner();
        let arguments: Vec<&[Token]> =
            split_at_commas(body.get(1).map_or(&[], Token::inner)).collect();
        let value = || simplify(&mut arguments.first()?.to_vec(), unit);
        let replacement = match (body.text(0), body.len()) {
            ("test", 1) => with_body(&code("cfg(any())")),
            ("cfg" | "cfg_attr", 2) => match (body.text(0), value()) {
                (_, None) => continue,
                ("cfg", Some(false)) => with_body(&code("cfg(any())")),
                (_, Some(false)) => Vec::new(),
                (_, Some(true)) => {
                    uncovered |= arguments.len() > 1;
                    arguments[1..].iter().flat_map(|body| with_body(body)).collect()
                }
            },
            _ => continue,
        };
        edits.replace(range, replacement);
    }
    edits.apply(group);
    uncovered
}

/// From the `#` to the brackets at `index`.
pub fn attribute_range(tokens: &[Token], index: usize) -> Range<usize> {
    index - 1 - usize::from(tokens.behind(index, 1) == "!")..index + 1
}

fn remove_disabled(group: &mut Group) {
    let tokens = &group.tokens;
    let mut edits = Edits::default();
    let mut index = 0;
    while index < tokens.len() {
        match end_if_disabled(tokens, index) {
            Some(end) => {
                edits.remove(index..end);
                index = end;
            }
            None => index += 1,
        }
    }
    edits.apply(group);
}

/// The end of the item or statement at `start`, if a false `cfg` is among its attributes.
fn end_if_disabled(tokens: &[Token], start: usize) -> Option<usize> {
    if !is_boundary(tokens, start) {
        return None;
    }
    let head = item::after_attributes(tokens, start);
    tokens[start..head].iter().find(|token| is_false_cfg(token.inner()))?;
    item::end_of_statement(tokens, start)
}

/// Rewrites the predicates in `cfg(...)` and `cfg_attr(...)`, and keeps the attribute's shape.
fn settle_within_attribute(brackets: &mut Token, unit: &Unit) -> Result<(), Fault> {
    let Some(group) = &mut brackets.group else { return Ok(()) };
    for index in 1..group.tokens.len() {
        if matches!(group.tokens.behind(index, 1), "cfg" | "cfg_attr") {
            settle_predicate(&mut group.tokens[index], unit)?;
            settle_within_attribute(&mut group.tokens[index], unit)?;
        }
    }
    Ok(())
}

/// Rewrites the first of `arguments`, and gives its value if it is known.
fn settle_predicate(arguments: &mut Token, unit: &Unit) -> Result<Option<bool>, Fault> {
    let Some(group) = &mut arguments.group else { return Ok(None) };
    let length = group.tokens.iter().take_while(|token| token.text != ",").count();
    let mut predicate = group.tokens[..length].to_vec();
    let value = simplify(&mut predicate, unit);
    if let Some(value) = value {
        predicate = code(if value { "all()" } else { "any()" });
    } else if predicate.has("feature") && !unit.features.is_empty() {
        return Err((arguments.origin, Cause::FeatureByMacro));
    }
    group.tokens.splice(..length, predicate);
    Ok(value)
}

/// A macro may put its argument `feature = "name"` into a `cfg`, where the bundle would make it
/// false. For a feature that is off, that is right as it stands. `ONLINE_JUDGE` is much the same.
fn settle_loose_tests(arguments: &mut Group, unit: &Unit) -> Result<(), Fault> {
    let mut edits = Edits::default();
    for index in 0..arguments.tokens.len() {
        let tokens = &mut arguments.tokens;
        let role = Role::of(tokens, index);
        match [0, 1, 2].map(|offset| tokens.text(index + offset)) {
            ["feature", "=", "$"] if !unit.features.is_empty() => {
                return Err((tokens[index].origin, Cause::FeatureByMacro));
            }
            ["feature", "=", name] if !name.is_empty() => {
                if simplify(&mut tokens[index..index + 3], unit) == Some(true) {
                    edits.replace(index..index + 3, code("all()"));
                }
            }
            ["ONLINE_JUDGE", "" | "," | ":" | ";" | "=>", _] => {
                if matches!(tokens.behind(index, 1), "" | ",") {
                    edits.replace(index..index + 1, code("all()"));
                }
            }
            _ if role.is_macro() => {}
            _ => {
                if let Some(inner) = &mut tokens[index].group {
                    settle_loose_tests(inner, unit)?;
                }
            }
        }
    }
    edits.apply(arguments);
    Ok(())
}

/// The predicate's value, or else `None` with its decided operands taken out.
fn simplify(predicate: &mut [Token], unit: &Unit) -> Option<bool> {
    match predicate {
        [atom] if matches!(atom.text, "test" | "doc" | "doctest") => Some(false),
        [atom] if atom.text == "ONLINE_JUDGE" => Some(true),
        [key, equals, name] if key.text == "feature" && equals.text == "=" => {
            Some(unit.features.contains(&string_value(name)?))
        }
        [operator, operands] if matches!(operator.text, "all" | "any" | "not") => {
            let operands = &mut operands.group.as_mut()?.tokens;
            let deciding = operator.text == "any";
            let mut open = Vec::new();
            for operand in operands.split_inclusive_mut(|token| token.text == ",") {
                let length = operand.len() - usize::from(operand.behind(operand.len(), 1) == ",");
                match simplify(&mut operand[..length], unit) {
                    Some(value) if operator.text == "not" => return Some(!value),
                    Some(value) if value == deciding => return Some(value),
                    Some(_) => {}
                    None => open.extend_from_slice(operand),
                }
            }
            *operands = open;
            if let Some(first) = operands.first_mut() {
                first.before = "";
            }
            if operands.is_empty() {
                Some(!deciding)
            } else {
                None
            }
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::assert_rewrites;

    #[track_caller]
    fn assert_decides(before: &str, after: &str) {
        let unit = Unit { features: ["on".into()].into(), ..Unit::default() };
        assert_rewrites(&|group| decide(group, &unit).unwrap(), before, after);
    }

    #[test]
    fn what_is_decided_goes_and_the_rest_is_left_to_the_judge() {
        assert_decides("#[cfg(test)] mod a {} #[cfg(ONLINE_JUDGE)] fn b() {}", "fn b() {}");
        assert_decides(
            r#"#[cfg(all(feature = "on", unix))] fn a() {}"#,
            "#[cfg(all(unix))] fn a() {}",
        );
        assert_decides(
            r#"#[cfg_attr(feature = "on", cold, inline)] fn a() {}"#,
            "#[cold] #[inline] fn a() {}",
        );
        assert_decides(r#"f(cfg!(feature = "off"), std::cfg!(not(test)))"#, "f(false, true)");
    }

    #[test]
    fn a_disabled_statement_goes_but_a_field_only_stays_disabled() {
        assert_decides(
            "{ #[cfg(test)] if a { b() } else { c() } #[cfg(test)] d(); e() }",
            "{ e() }",
        );
        assert_decides("S { #[cfg(test)] a: 1, b: 2 }", "S { #[cfg(any())] a: 1, b: 2 }");
    }

    #[test]
    fn a_macros_arguments_keep_their_shape_and_its_rules_are_left_alone() {
        assert_decides("m!(#[cfg(test)] fn a() {});", "m!(#[cfg(any())] fn a() {});");
        assert_decides(
            r#"m!(feature = "on", not(ONLINE_JUDGE), !ONLINE_JUDGE);"#,
            "m!(all(), not(all()), !ONLINE_JUDGE);",
        );
        let rules = "macro_rules! m { () => { cfg!(test) } }";
        assert_decides(rules, rules);
    }
}
