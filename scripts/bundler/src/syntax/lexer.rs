//! Text to tokens. Every byte ends up in a token's text or in the spacing before one.

use super::token::{Group, Origin, Token, TokenKind};
use crate::TokenId;

/// How deep delimiters, modules and includes may nest together. The passes recurse this far.
const MAX_DEPTH: usize = 256;

/// An error has its place and its words.
type Lexed<T> = Result<T, (Origin, String)>;

/// Lexes a file that is itself `depth` levels deep in its crate.
pub fn lex(text: &'static str, file: &'static str, depth: usize) -> Lexed<Group> {
    let mut lexer = Lexer { rest: text, origin: Origin { file, line: 1 } };
    let mut open: Vec<(Token, Vec<Token>)> = Vec::new();
    let mut tokens = Vec::new();
    let mut shebang = shebang_length(text);
    loop {
        let token = lexer.token(std::mem::take(&mut shebang))?;
        if depth + open.len() > MAX_DEPTH {
            let error = format!("code is nested more than {MAX_DEPTH} levels deep; flatten it");
            return Err((token.origin, error));
        }
        match token.text {
            "(" | "[" | "{" => open.push((token, std::mem::take(&mut tokens))),
            ")" | "]" | "}" | "" => {
                let Some((mut opener, outer)) = open.pop() else {
                    return match token.text {
                        "" => Ok(Group { tokens, close: token }),
                        text => Err((token.origin, format!("this `{text}` closes nothing"))),
                    };
                };
                if !matches!((opener.text, token.text), ("(", ")") | ("[", "]") | ("{", "}")) {
                    return Err((opener.origin, format!("this `{}` is not closed", opener.text)));
                }
                let inner = std::mem::replace(&mut tokens, outer);
                opener.group = Some(Box::new(Group { tokens: inner, close: token }));
                tokens.push(opener);
            }
            _ => tokens.push(token),
        }
    }
}

struct Lexer {
    rest: &'static str,
    origin: Origin,
}

impl Lexer {
    fn advance(&mut self, length: usize) -> &'static str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        self.origin.line += count_newlines(taken) as u32;
        taken
    }

    /// The next token, whose text is empty at the end. The first `skipped` bytes are spacing.
    fn token(&mut self, skipped: usize) -> Lexed<Token> {
        let before = self.advance(skipped + gap_length(&self.rest[skipped..]));
        let origin = self.origin;
        let (kind, length) =
            measure(self.rest).map_err(|what| (origin, format!("this {what} is not closed")))?;
        Ok(Token { kind, text: self.advance(length), before, origin, id: TokenId(0), group: None })
    }
}

/// The bundler runs unoptimised, where an iterator takes several times as long as this loop.
pub fn count_newlines(text: &str) -> usize {
    let (mut rest, mut count) = (text.as_bytes(), 0);
    while let [first, tail @ ..] = rest {
        count += usize::from(*first == b'\n');
        rest = tail;
    }
    count
}

fn shebang_length(text: &str) -> usize {
    match text.strip_prefix("#!") {
        Some(rest) if !rest[gap_length(rest)..].starts_with('[') => line_length(text),
        _ => 0,
    }
}

fn line_length(text: &str) -> usize {
    text.find('\n').unwrap_or(text.len())
}

fn is_space(character: char) -> bool {
    matches!(
        character,
        '\t'..='\r' | ' ' | '\u{85}' | '\u{200E}' | '\u{200F}' | '\u{2028}' | '\u{2029}'
    )
}

/// Takes any other non-ASCII character for a letter, and leaves the finer rules to rustc.
fn word_length(text: &str) -> usize {
    let mut rest = text.as_bytes();
    while let [b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_', tail @ ..] = rest {
        rest = tail;
    }
    if !matches!(rest, [0x80..=0xFF, ..]) {
        return text.len() - rest.len();
    }
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_' || !letter.is_ascii();
    text.find(|letter| !is_in_word(letter) || is_space(letter)).unwrap_or(text.len())
}

fn gap_length(text: &str) -> usize {
    let mut rest = text;
    loop {
        if !matches!(rest.as_bytes(), [0..=b' ' | b'/' | 0x80..=0xFF, ..]) {
            return text.len() - rest.len();
        }
        rest = rest.trim_start_matches(is_space);
        let is_doc = match rest.as_bytes() {
            [b'/', b'/', b'/', b'/', ..] | [b'/', b'*', b'*', b'*' | b'/', ..] => false,
            [b'/', b'/', b'/' | b'!', ..] | [b'/', b'*', b'*' | b'!', ..] => true,
            _ => false,
        };
        match comment_length(rest) {
            Some(length) if !is_doc => rest = &rest[length..],
            _ => return text.len() - rest.len(),
        }
    }
}

/// `None` if `text` does not start with a whole comment.
fn comment_length(text: &str) -> Option<usize> {
    if text.starts_with("//") {
        return Some(line_length(text));
    }
    let (mut depth, mut length) = (1, 2);
    while text.starts_with("/*") && depth > 0 {
        match text.as_bytes().get(length..length + 2)? {
            b"/*" => (depth, length) = (depth + 1, length + 2),
            b"*/" => (depth, length) = (depth - 1, length + 2),
            _ => length += 1,
        }
    }
    (depth == 0).then_some(length)
}

/// The kind and length of the token that starts `text`, or the name of what is left open.
fn measure(text: &str) -> Result<(TokenKind, usize), &'static str> {
    let with_suffix = |length| (TokenKind::Literal, length + word_length(&text[length..]));
    let (word, rest) = text.split_at(word_length(text));
    let hashes = || rest.len() - rest.trim_start_matches('#').len();
    Ok(match (word, rest.as_bytes()) {
        ("" | "b" | "c", [b'"', ..]) => {
            with_suffix(word.len() + quoted_length(rest).ok_or("string")?)
        }
        ("r" | "br" | "cr", _) if rest[hashes()..].starts_with('"') => {
            let ending = format!("\"{}", &rest[..hashes()]);
            let start = word.len() + ending.len();
            with_suffix(start + text[start..].find(&ending).ok_or("raw string")? + ending.len())
        }
        ("" | "b", [b'\'', ..]) if is_character(rest) => {
            with_suffix(word.len() + quoted_length(rest).ok_or("character")?)
        }
        ("", [b'\'', b'r', b'#', ..]) => (TokenKind::Lifetime, 3 + word_length(&text[3..])),
        ("", [b'\'', ..]) => (TokenKind::Lifetime, 1 + word_length(&text[1..])),
        ("", [b'/', b'/' | b'*', ..]) => {
            (TokenKind::DocComment, comment_length(text).ok_or("comment")?)
        }
        ("", [b':', b':', ..] | [b'-' | b'=', b'>', ..]) => (TokenKind::Punct, 2),
        ("", [b'$', ..]) if text[1..][..word_length(&text[1..])] == *"crate" => {
            (TokenKind::Ident, 6)
        }
        ("", _) => (TokenKind::Punct, text.len().min(1)),
        ("r", [b'#', ..]) => (TokenKind::Ident, 2 + word_length(&text[2..])),
        // `1.5e-3` becomes several tokens, which is harmless: no pass parts or joins them.
        _ if word.as_bytes()[0].is_ascii_digit() => (TokenKind::Literal, word.len()),
        _ => (TokenKind::Ident, word.len()),
    })
}

/// Tells `'a'` and `'\n'` from the lifetime `'a`.
fn is_character(text: &str) -> bool {
    let mut characters = text[1..].chars();
    characters.next() == Some('\\') || characters.next() == Some('\'')
}

fn quoted_length(text: &str) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut length = 1;
    while *bytes.get(length)? != bytes[0] {
        length += if bytes[length] == b'\\' { 2 } else { 1 };
    }
    Some(length + 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::print;

    #[test]
    fn each_literal_lifetime_and_comment_form_is_one_token() {
        #[rustfmt::skip]
        let forms = [
            r#""a\"// b\\""#, r###"br##"a"# b"##"###, r#"r"\""#, r#"c"x""#, r#"cr"x""#, "'\"'",
            r"'\''", "b'{'", "'字'", r"'\u{7B}'", "'a", "'r#fn", "r#type", "größe", "0xFFu8",
            "/** a /* b */ */", "/*! a */", "/// a", "//! a", "::", "->", "$crate",
        ];
        for form in forms {
            let text = format!("/* /* ' */ \" */ /**/ /***/ //// x\n{form}\n");
            let file = lex(super::super::keep(text), "", 0).unwrap();
            assert_eq!(file.tokens.iter().map(|token| token.text).collect::<Vec<_>>(), [form]);
            assert_eq!(file.tokens[0].origin.line, 2);
        }
    }

    #[test]
    fn random_text_is_refused_or_kept_to_the_byte() {
        let pieces: Vec<&str> = r#"r b c # ! " ' \ / * ( ) [ ] 1 . é :: x"#.split(' ').collect();
        let pieces = [&pieces[..], &[" ", "\n", "\u{2028}"]].concat();
        let mut rng = cp_rng::Rng::new(0);
        let mut accepted = 0;
        for _ in 0..20_000 {
            let text: String = (0..rng.range(0..=9)).map(|_| *rng.pick(&pieces)).collect();
            if let Ok(file) = lex(super::super::keep(text.clone()), "", 0) {
                assert_eq!(print::text_of(&file.tokens) + file.close.before, text);
                accepted += 1;
            }
        }
        assert!(accepted > 5000);
    }

    #[test]
    fn errors_name_the_line_where_the_trouble_starts() {
        for (text, line, expected) in [
            ("a\n\"b\nc", 2, "this string is not closed"),
            ("\n\n/* /* */", 3, "this comment is not closed"),
            ("{\n(\n}", 2, "this `(` is not closed"),
            ("\n]", 2, "this `]` closes nothing"),
        ] {
            let (origin, error) = lex(text, "", 0).unwrap_err();
            assert_eq!((origin.line, &*error), (line, expected));
        }
    }
}
