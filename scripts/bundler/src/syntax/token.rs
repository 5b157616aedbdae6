//! Tokens that remember their spacing and origin, and edits that preserve both.

use std::fmt;
use std::ops::Range;

/// An identifier, without `r#`.
pub type Name = &'static str;

/// Keeps text until the process ends, so that tokens can borrow it without a lifetime.
pub fn keep(text: String) -> &'static str {
    Box::leak(text.into_boxed_str())
}

/// The tokens of a piece of code that the bundler itself writes.
pub fn code(text: impl Into<String>) -> Vec<Token> {
    let file = super::lexer::lex(keep(text.into()), "", 0);
    file.expect("generated code is well formed").tokens
}

/// A place in the user's files. Generated tokens have no file, and a whole file has no line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Origin {
    pub file: &'static str,
    pub line: u32,
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let file = cp_system::text::path(self.file.as_ref());
        match self.line {
            0 => write!(formatter, "{file}"),
            line => write!(formatter, "{file}:{line}"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    /// Also a keyword, and `$crate`.
    Ident,
    Lifetime,
    Literal,
    /// One character, or `::`, `->` or `=>`. A group's opening delimiter is one too.
    Punct,
    DocComment,
}

#[derive(Clone, Debug)]
pub struct Token {
    pub kind: Kind,
    pub text: &'static str,
    /// The whitespace and plain comments in front of the token.
    pub before: &'static str,
    pub origin: Origin,
    /// Counts through the loaded program from 1, so that a pass can find what `resolve` saw.
    pub id: usize,
    /// What follows an opening delimiter.
    pub group: Option<Box<Group>>,
}

/// The inside of a pair of delimiters, or a whole file, whose `close` has no text.
#[derive(Clone, Debug)]
pub struct Group {
    pub tokens: Vec<Token>,
    pub close: Token,
}

impl Token {
    /// An identifier's name, which is the same with and without `r#`.
    pub fn name(&self) -> Name {
        match self.text.as_bytes() {
            [b'r', b'#', ..] if self.kind == Kind::Ident => &self.text[2..],
            _ => self.text,
        }
    }

    /// Whether this is an identifier and no keyword.
    pub fn is_name(&self) -> bool {
        #[rustfmt::skip]
        let is_keyword = matches!(self.text,
            "as" | "async" | "await" | "break" | "const" | "continue" | "crate" | "dyn" | "else"
            | "enum" | "extern" | "false" | "fn" | "for" | "if" | "impl" | "in" | "let" | "loop"
            | "match" | "mod" | "move" | "mut" | "pub" | "ref" | "return" | "self" | "Self"
            | "static" | "struct" | "super" | "trait" | "true" | "type" | "unsafe" | "use"
            | "where" | "while" | "$crate");
        self.kind == Kind::Ident && !is_keyword
    }

    pub fn inner(&self) -> &[Token] {
        self.group.as_ref().map_or(&[], |group| &group.tokens)
    }

    /// Whether this is a group that `enclose` put around a file.
    pub fn holds_file(&self) -> bool {
        self.group.is_some() && self.origin.file.is_empty()
    }

    /// The id of the closing delimiter, or else the token's own.
    pub fn last_id(&self) -> usize {
        self.group.as_ref().map_or(self.id, |group| group.close.id)
    }
}

impl Group {
    pub fn empty() -> Self {
        let close = Token {
            kind: Kind::Punct,
            text: "",
            before: "",
            origin: Origin::default(),
            id: 0,
            group: None,
        };
        Self { tokens: Vec::new(), close }
    }

    /// Gives each token the id that follows `last_id`.
    pub fn number(&mut self, last_id: &mut usize) {
        for token in &mut self.tokens {
            *last_id += 1;
            token.id = *last_id;
            if let Some(inner) = &mut token.group {
                inner.number(last_id);
            }
        }
        *last_id += 1;
        self.close.id = *last_id;
    }

    /// This file's tokens between `delimiters`, on lines of their own.
    pub fn enclose(mut self, delimiters: &str) -> Token {
        let mut open = code(delimiters).remove(0);
        let group = open.group.as_mut().expect("delimiters make a group");
        if let Some(first) = self.tokens.first_mut() {
            first.before = keep(format!("\n{}", first.before.trim_start_matches('\n')));
        }
        group.close.before = keep(format!("{}\n", self.close.before.trim_end()));
        group.tokens = self.tokens;
        open
    }
}

/// Looking around a token without minding the ends of the list.
pub trait Tokens {
    /// The text at `index`, or nothing past the end.
    fn text(&self, index: usize) -> &'static str;
    /// The text `distance` tokens before `index`, or nothing before the start.
    fn behind(&self, index: usize, distance: usize) -> &'static str;
    /// Calls `visit` with each token's list and index, at every depth.
    fn each(&self, visit: &mut dyn FnMut(&[Token], usize));
    /// Whether a token at any depth is `text`.
    fn has(&self, text: &str) -> bool;
}

impl Tokens for [Token] {
    fn text(&self, index: usize) -> &'static str {
        if index < self.len() {
            self[index].text
        } else {
            ""
        }
    }

    fn behind(&self, index: usize, distance: usize) -> &'static str {
        self.text(index.wrapping_sub(distance))
    }

    fn each(&self, visit: &mut dyn FnMut(&[Token], usize)) {
        for (index, token) in self.iter().enumerate() {
            visit(self, index);
            token.inner().each(visit);
        }
    }

    fn has(&self, text: &str) -> bool {
        self.iter().any(|token| token.text == text || token.inner().has(text))
    }
}

pub fn split_at_commas(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.split(|token| token.text == ",").filter(|part| !part.is_empty())
}

/// Changes to one list of tokens, made together so that indices hold while a pass looks around.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, Vec<Token>)>);

impl Edits {
    /// Ranges must not overlap. The replacement takes over the spacing, place and id of what it
    /// replaces.
    pub fn replace(&mut self, range: Range<usize>, replacement: Vec<Token>) {
        self.0.push((range, replacement));
    }

    pub fn remove(&mut self, range: Range<usize>) {
        self.replace(range, Vec::new());
    }

    pub fn apply(mut self, group: &mut Group) {
        if self.0.is_empty() {
            return;
        }
        self.0.sort_by_key(|(range, _)| range.start);
        let mut old = std::mem::take(&mut group.tokens).into_iter();
        let mut position = 0;
        for (range, mut replacement) in self.0 {
            group.tokens.extend(old.by_ref().take(range.start - position));
            let first = old.by_ref().take(range.len()).reduce(|first, _| first);
            let first = first.expect("an edit covers at least one token");
            position = range.end;
            replacement.iter_mut().for_each(|new| new.id = first.id);
            match (replacement.first_mut(), old.as_mut_slice().first_mut()) {
                (Some(new), _) => (new.before, new.origin) = (first.before, first.origin),
                (None, Some(next)) => next.before = join_gaps(first.before, next.before),
                (None, None) if first.before.trim().is_empty() => {}
                (None, None) => group.close.before = join_gaps(first.before, group.close.before),
            }
            group.tokens.append(&mut replacement);
        }
        group.tokens.extend(old);
    }
}

/// Closes the hole that removed tokens leave, and keeps the comments on both sides.
fn join_gaps(first: &'static str, second: &'static str) -> &'static str {
    let lines = |gap: &str| gap.matches('\n').count();
    if first.trim().is_empty() && lines(second) > lines(first) {
        second
    } else if second.trim().is_empty() {
        first
    } else {
        keep(format!("{first}{}", second.trim_start()))
    }
}
