//! The trait and the type in `impl<...> Trait for Type`.

use crate::syntax::{Kind, Token, Tokens};

pub struct ImplHeader<'a> {
    pub generics: &'a [Token],
    /// Empty in an inherent impl.
    pub trait_part: &'a [Token],
    pub type_part: &'a [Token],
}

impl<'a> ImplHeader<'a> {
    /// Takes the tokens between `impl` and the body.
    pub fn parse(tokens: &'a [Token]) -> Self {
        let mut depth = 0;
        let depth_after = |token: &Token| {
            depth += i32::from(token.text == "<") - i32::from(token.text == ">");
            depth
        };
        let depths: Vec<i32> = tokens.iter().map(depth_after).collect();
        let outside = |text: &str| {
            (0..tokens.len()).find(|&index| {
                depths[index] == 0
                    && tokens[index].text == text
                    && (text != "for" || tokens.text(index + 1) != "<")
            })
        };
        let start = outside(">").filter(|_| tokens.text(0) == "<").map_or(0, |close| close + 1);
        let end = outside("where").unwrap_or(tokens.len()).max(start);
        let (trait_part, type_part) =
            match outside("for").filter(|index| (start..end).contains(index)) {
                Some(index) => (&tokens[start..index], &tokens[index + 1..end]),
                None => (&[][..], &tokens[start..end]),
            };
        Self { generics: &tokens[..start], trait_part, type_part }
    }

    /// The path in `&'a mut a::B<C>`. `None` for a parameter, and for any less plain type.
    pub fn head(&self, part: &[Token]) -> Option<Vec<&'static str>> {
        let is_prefix = |token: &&Token| {
            matches!(token.text, "&" | "mut" | "dyn") || token.kind == Kind::Lifetime
        };
        let path: Vec<&Token> =
            part.iter().skip_while(is_prefix).take_while(|token| token.text != "<").collect();
        let is_plain = path.first()?.kind == Kind::Ident
            && path.iter().all(|token| token.kind == Kind::Ident || token.text == "::")
            && !part.iter().any(|token| token.text == "for");
        let is_parameter = (1..self.generics.len()).any(|index| {
            self.generics[index].text == path[0].text
                && matches!(self.generics.behind(index, 1), "<" | ",")
        });
        let segments = path.iter().filter(|token| token.text != "::").map(|token| token.name());
        (is_plain && !is_parameter).then(|| segments.collect())
    }
}
