//! Decides the conditions that belong to Cargo, `test` and `feature`, and leaves all others
//! (`windows`, `debug_assertions`, `ONLINE_JUDGE`) to the judge.

use std::ops::Range;

use crate::error::Result;
use crate::syntax::item::{self, is_boundary, item_at};
use crate::syntax::literal::string_value;
use crate::syntax::role::{std_call_start, Role};
use crate::syntax::{code, split_at_commas, Edits, Group, Token, Tokens};
use crate::{refusal, Unit};

/// Settles conditions and deletes disabled items. Anything else that is disabled, such as a
/// field, stays behind `#[cfg(any())]`, as finding its end would take a full parser.
/// In a macro nothing is deleted, since the macro may match on it.
pub fn decide_conditions(group: &mut Group, unit: &Unit, in_macro: bool) -> Result {
    if !in_macro {
        while settle_attributes(group, unit) {}
        remove_disabled_items(group);
    }
    let mut edits = Edits::default();
    for index in 0..group.tokens.len() {
        let role = Role::of(&group.tokens, index);
        let call_start = || std_call_start(&group.tokens, index - 2);
        match role {
            Role::Arguments("cfg") if call_start().is_some() => {
                let start = call_start().unwrap_or(index);
                if let Some(value) = settle_predicate(&mut group.tokens[index], unit)? {
                    edits.replace(start..index + 1, code(value.to_string()));
                }
            }
            Role::Attribute => settle_within_attribute(&mut group.tokens[index], unit)?,
            _ if role.is_quoted() || role.is_exported_rules() => {}
            _ => {
                if let Some(inner) = &mut group.tokens[index].group {
                    decide_conditions(inner, unit, in_macro || role.is_macro())?;
                    if role.is_opaque() {
                        settle_loose_features(inner, unit);
                    }
                }
            }
        }
    }
    edits.apply(group);
    Ok(())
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

fn remove_disabled_items(group: &mut Group) {
    let tokens = &group.tokens;
    let mut edits = Edits::default();
    let mut index = 0;
    while index < tokens.len() {
        match is_boundary(tokens, index).then(|| end_if_disabled(tokens, index)).flatten() {
            Some(end) => {
                edits.remove(index..end);
                index = end;
            }
            None => index += 1,
        }
    }
    edits.apply(group);
}

/// The end of the item or `let` statement at `start`, if a false `cfg` is among its attributes.
fn end_if_disabled(tokens: &[Token], start: usize) -> Option<usize> {
    let head = item::after_attributes(tokens, start);
    tokens[start..head].iter().find(|token| is_false_cfg(token.inner()))?;
    if tokens.text(head) == "let" {
        return (head..tokens.len()).find(|&index| tokens[index].text == ";").map(|last| last + 1);
    }
    item_at(tokens, start).map(|item| item.end)
}

/// Rewrites the predicates in `cfg(...)` and `cfg_attr(...)`, and keeps the attribute's shape.
fn settle_within_attribute(brackets: &mut Token, unit: &Unit) -> Result {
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
fn settle_predicate(arguments: &mut Token, unit: &Unit) -> Result<Option<bool>> {
    let Some(group) = &mut arguments.group else { return Ok(None) };
    let length = group.tokens.iter().take_while(|token| token.text != ",").count();
    let mut predicate = group.tokens[..length].to_vec();
    let value = simplify(&mut predicate, unit);
    if let Some(value) = value {
        predicate = code(if value { "all()" } else { "any()" });
    } else if predicate.has("feature") && !unit.features.is_empty() {
        return Err(refusal(unit, arguments.origin, FEATURE_BY_MACRO));
    }
    group.tokens.splice(..length, predicate);
    Ok(value)
}

const FEATURE_BY_MACRO: &str = "a macro puts this feature test together, so it cannot be decided; \
    write `cfg(feature = \"name\")` in one piece";

/// A macro may put its argument `feature = "name"` into a `cfg`, where the bundle would make it
/// false. For a feature that is off, that is right as it stands.
fn settle_loose_features(arguments: &mut Group, unit: &Unit) {
    let mut edits = Edits::default();
    for index in 0..arguments.tokens.len() {
        let role = Role::of(&arguments.tokens, index);
        let test =
            arguments.tokens.get_mut(index..index + 3).filter(|test| test[0].text == "feature");
        if test.and_then(|test| simplify(test, unit)) == Some(true) {
            edits.replace(index..index + 3, code("all()"));
        } else if let Some(inner) =
            arguments.tokens[index].group.as_mut().filter(|_| !role.is_macro())
        {
            settle_loose_features(inner, unit);
        }
    }
    edits.apply(arguments);
}

/// The predicate's value, or else `None` with its decided operands taken out.
fn simplify(predicate: &mut [Token], unit: &Unit) -> Option<bool> {
    match predicate {
        [atom] if matches!(atom.text, "test" | "doc" | "doctest") => Some(false),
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
            operands.is_empty().then_some(!deciding)
        }
        _ => None,
    }
}
