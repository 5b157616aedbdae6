//! Tokens back to text, with a map from each line to the user's own file and line.

use super::syntax::role::Role;
use super::syntax::{Group, Kind, Origin, Token};

#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    Kept,
    Squeezed,
    /// Inside a macro, where `stringify!` can tell some space from none.
    Narrowed,
}

#[derive(Default)]
pub struct Listing {
    pub text: String,
    /// The libraries start after these.
    pub solution_lines: usize,
    /// For each line but the last.
    origins: Vec<Origin>,
    last_origin: Origin,
    previous: Option<(Kind, &'static str)>,
}

pub fn text_of(tokens: &[Token]) -> String {
    let mut listing = Listing::default();
    listing.tokens(tokens, Spacing::Kept);
    listing.text
}

impl Listing {
    /// Where a line, counted from 1, came from.
    pub fn origin(&self, line: usize) -> Option<Origin> {
        let origin = *self.origins.get(line.checked_sub(1)?)?;
        (!origin.file.is_empty()).then_some(origin)
    }

    pub fn push(&mut self, text: &str) {
        for _ in text.matches('\n') {
            self.origins.push(std::mem::take(&mut self.last_origin));
        }
        self.text += text;
        self.previous = self.previous.filter(|_| text.is_empty());
    }

    pub fn end_line(&mut self) {
        if !self.text.ends_with('\n') {
            self.push("\n");
        }
    }

    pub fn group(&mut self, group: &Group, spacing: Spacing) {
        self.tokens(&group.tokens, spacing);
        self.token(&group.close, spacing);
    }

    pub fn tokens(&mut self, tokens: &[Token], spacing: Spacing) {
        for (index, token) in tokens.iter().enumerate() {
            self.token(token, spacing);
            let Some(group) = &token.group else { continue };
            let role = Role::of(tokens, index);
            let inner = match spacing {
                Spacing::Squeezed if role.is_macro() => Spacing::Narrowed,
                _ => spacing,
            };
            self.group(group, inner);
        }
    }

    fn token(&mut self, token: &Token, spacing: Spacing) {
        self.push(self.gap(token, spacing));
        for (offset, line) in (0..).zip(token.text.split_inclusive('\n')) {
            if self.last_origin.file.is_empty() {
                self.last_origin = Origin { line: token.origin.line + offset, ..token.origin };
            }
            self.push(line);
        }
        self.previous = Some((token.kind, token.text));
    }

    fn gap(&self, token: &Token, spacing: Spacing) -> &'static str {
        let narrow = if token.before.contains('\n') { "\n" } else { " " };
        let Some((kind, text)) = self.previous else {
            return if spacing == Spacing::Kept { token.before } else { "" };
        };
        if text.starts_with("//") && !token.before.starts_with('\n') && !token.text.is_empty() {
            "\n"
        } else if token.before.is_empty() {
            // An edit may have put two words side by side, as when `cfg!(a)as u8` is decided.
            let would_fuse =
                matches!(kind, Kind::Ident | Kind::Literal) && token.kind == Kind::Ident;
            ["", " "][usize::from(would_fuse)]
        } else if spacing == Spacing::Kept {
            token.before
        } else if spacing == Spacing::Squeezed && may_touch((kind, text), (token.kind, token.text))
        {
            ""
        } else {
            narrow
        }
    }
}

/// Whether two tokens stay themselves with no space between them.
fn may_touch(left: (Kind, &str), right: (Kind, &str)) -> bool {
    let stands_alone = |text| matches!(text, "(" | ")" | "[" | "]" | "{" | "}" | "," | ";");
    match (left, right) {
        ((Kind::DocComment, _), _) | (_, (Kind::DocComment, _)) => false,
        ((_, left), (_, right)) if stands_alone(left) || stands_alone(right) => true,
        ((Kind::Punct, _), (Kind::Punct, _)) => false,
        ((Kind::Punct, text), _) | (_, (Kind::Punct, text)) => text != "#" && text != ".",
        _ => false,
    }
}
