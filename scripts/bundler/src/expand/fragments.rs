//! How far a fragment such as `$t:ty` reaches, told without a parser by what may follow it.

use crate::syntax::{item_at, Group, Token, TokenKind, Tokens};

/// The delimiter of a fragment that one macro passes to the next. No source has it.
pub const WRAPPED: &str = "\0";

/// Makes `tokens` one token, which no literal in a rule matches. `place` is that of the variable.
pub fn wrap(tokens: &[Token], place: &Token) -> Token {
    let delimiter = Token { text: WRAPPED, group: None, ..*place };
    let group = Group { tokens: tokens.to_vec(), close: delimiter.clone() };
    Token { group: Some(Box::new(group)), ..delimiter }
}

/// The number of tokens that a fragment of this kind takes from the start of `input`.
pub fn length(kind: &str, input: &[Token]) -> Option<usize> {
    let Some(first) = input.first() else { return if kind == "vis" { Some(0) } else { None } };
    if first.text == WRAPPED && !matches!(kind, "tt" | "ident" | "lifetime") {
        // It can only be this fragment if what it holds begins like one.
        if length(kind, first.inner())? < first.inner().len() {
            return if kind == "vis" { Some(0) } else { None };
        } else if matches!(kind, "vis" | "literal" | "block" | "item") {
            return Some(1);
        }
    }
    let is_restriction = |token: &Token| {
        token.text == "(" && matches!(token.inner().text(0), "crate" | "super" | "self" | "in")
    };
    match kind {
        "tt" => Some(glued_length(input)),
        "ident" if first.kind == TokenKind::Ident && first.text != "_" => Some(1),
        "lifetime" if first.kind == TokenKind::Lifetime => Some(1),
        "block" if first.text == "{" => Some(1),
        "literal" if first.text == "-" => Some(1 + length(kind, &input[1..])?),
        "literal" if is_literal(first) => Some(glued_length(input)),
        "vis" if first.text != "pub" => Some(0),
        "vis" => Some(1 + usize::from(input.get(1).is_some_and(is_restriction))),
        "item" => item_length(input),
        "ty" if !is_literal(first) && first.text != "{" => type_length(input),
        "path" if first.kind == TokenKind::Ident || matches!(first.text, "::" | WRAPPED) => {
            type_length(input)
        }
        "pat" => phrase_length(input, &["=", "if", "in"]),
        "pat_param" => phrase_length(input, &["=", "if", "in", "|"]),
        "expr" | "expr_2021" | "meta" => phrase_length(input, &[":"]),
        "stmt" => phrase_length(input, &[]),
        _ => None,
    }
}

fn is_literal(token: &Token) -> bool {
    token.kind == TokenKind::Literal || matches!(token.text, "true" | "false")
}

/// The lexer leaves operators such as `<<=`, and numbers such as `1.5`, in pieces.
fn glued_length(input: &[Token]) -> usize {
    let touching = 1 + input[1..].iter().take(2).take_while(|next| next.before.is_empty()).count();
    let is_one_token = |length: &usize| {
        let text: String = input[..*length].iter().map(|token| token.text).collect();
        let operators = "<<= >>= ..= ... .. << >> <= >= == != && || += -= *= /= %= ^= &= |=";
        let is_fraction = *length == 3 && input[1].text == "." && is_literal(&input[2]);
        is_fraction && is_literal(&input[0]) || operators.split(' ').any(|each| each == text)
    };
    if input[0].kind == TokenKind::Ident || input[0].group.is_some() {
        return 1;
    }
    (2..=touching).rev().find(is_one_token).unwrap_or(1)
}

fn item_length(input: &[Token]) -> Option<usize> {
    if let Some(item) = item_at(input, 0) {
        return Some(item.end);
    }
    // Attributes or a visibility in front of a wrapped item, or a wrapped name, hide its shape.
    let is_last = |token: &Token| {
        matches!(token.text, ";" | "{")
            || token.text == WRAPPED && item_at(token.inner(), 0).is_some()
    };
    let last = input.iter().position(is_last)?;
    input[..=last].iter().find(|token| token.text == WRAPPED).map(|_| last + 1)
}

fn type_length(input: &[Token]) -> Option<usize> {
    let mut angles = 0;
    let ends = |&index: &usize| {
        let text = input[index].text;
        let is_follower =
            matches!(text, "," | ";" | "=>" | "=" | "|" | ">" | ":" | "{" | "as" | "where");
        let is_end = angles == 0 && (is_follower || starts_another(input, index));
        angles += i32::from(text == "<") - i32::from(text == ">");
        is_end
    };
    non_empty(input, (0..input.len()).find(ends))
}

/// An expression or the like, which a `,`, `;`, `=>` or one of `followers` ends.
fn phrase_length(input: &[Token], followers: &[&str]) -> Option<usize> {
    let mut angles = 0;
    let mut in_parameters = false;
    let ends = |&index: &usize| {
        let (previous, text) = (input.behind(index, 1), input[index].text);
        let is_nested = angles > 0 || in_parameters;
        match text {
            "<" if angles > 0 || matches!(previous, "::" | "") => angles += 1,
            ">" if angles > 0 => angles -= 1,
            "|" if in_parameters || matches!(previous, "" | "move") => in_parameters ^= true,
            _ => {}
        }
        let is_follower =
            matches!(text, "," | ";" | "=>") || followers.contains(&text) && previous != ".";
        !is_nested && (is_follower || starts_another(input, index))
    };
    non_empty(input, (0..input.len()).find(ends))
}

/// Two operands side by side, as in `u8 Vec<u8> u16`, belong to two fragments.
fn starts_another(input: &[Token], index: usize) -> bool {
    let is_operand = |token: &Token| token.is_name() || is_literal(token) || token.text == WRAPPED;
    let closes_generics = input.behind(index, 1) == ">" && input[index - 1].before.is_empty();
    index > 0 && is_operand(&input[index]) && (is_operand(&input[index - 1]) || closes_generics)
}

/// The length up to `end`, or of all the input, unless it starts as no type or expression can.
fn non_empty(input: &[Token], end: Option<usize>) -> Option<usize> {
    let is_false_start = matches!(
        input[0].text,
        "@" | "#" | "$" | "+" | "=" | "pub" | "struct" | "enum" | "trait" | "mod" | "use" | "type"
    );
    if is_false_start || end == Some(0) {
        return None;
    }
    Some(end.unwrap_or(input.len()))
}
