//! Finds the mentions in a node's tokens, and the blocks there that declare items.
//!
//! ```text
//! a::B::new(x).len();   =>   Path `a::B::new`, Path `x`, Member `len`
//! own!(x.len);          =>   Call `own`, Word `x`, Word `len`
//! ```

use super::{Graph, Mention, MentionKind};
use crate::ids::NodeId;
use crate::load::conditions::is_compiled;
use crate::syntax::item::{
    after_attributes, end_of_statement, is_boundary, item_at, Item, ItemKind,
};
use crate::syntax::neighbours::{is_macro_call, is_member, path_at, starts_path, GroupKind};
use crate::syntax::{Name, Token, TokenKind, Tokens};

/// What encloses the tokens at hand.
#[derive(Clone, Copy, Default)]
pub struct Surroundings {
    /// In rules or arguments that are not expanded, where a word's neighbours say little about it.
    pub is_in_macro: bool,
    pub is_conditional: bool,
}

impl Surroundings {
    pub const IN_MACRO: Self = Self { is_in_macro: true, is_conditional: false };
}

impl<'a> Graph<'a> {
    pub(super) fn scan(&mut self, node: NodeId, tokens: &'a [Token], outer: Surroundings) {
        let is_block = self[node].kind == ItemKind::Block;
        let mut conditional_until = 0;
        let mut index = 0;
        while index < tokens.len() {
            let item = if is_block { nested_item(tokens, index, outer) } else { None };
            if let Some(item) = item {
                self.add_item(node, tokens, &item);
                index = item.end;
                continue;
            }
            if tokens[index].text == "#" {
                match is_compiled(&tokens[index..], self.unit(self[node].krate)) {
                    Some(true) => {}
                    Some(false) => {
                        index = end_of_guarded(tokens, index, outer);
                        continue;
                    }
                    None => conditional_until = end_of_guarded(tokens, index, outer),
                }
            }
            let is_conditional = outer.is_conditional || index < conditional_until;
            index = self.scan_at(node, tokens, index, Surroundings { is_conditional, ..outer });
        }
    }

    /// Returns the index past the path or the token at `index`.
    fn scan_at(
        &mut self,
        node: NodeId,
        tokens: &'a [Token],
        index: usize,
        around: Surroundings,
    ) -> usize {
        let token = &tokens[index];
        let mut mention = |path, kind| {
            let is_conditional = around.is_conditional;
            let mention = Mention { is_conditional, ..Mention::new(tokens, index, path, kind) };
            self.nodes[node].mentions.push(mention);
        };
        if is_float_literal(tokens, index) {
            // Pruning keeps the impls for floats only in a program that has one.
            mention(vec!["f64"], MentionKind::Path);
        } else if token.kind == TokenKind::Literal && token.text.ends_with(['"', '#']) {
            format_arguments(token)
                .into_iter()
                .for_each(|name| mention(vec![name], MentionKind::Path));
        } else if token.group.is_some() {
            let kind = GroupKind::of(tokens, index);
            let is_own_macro =
                matches!(kind, GroupKind::Arguments(name) if self.macros.contains_key(name));
            if is_own_macro || !kind.is_quoted() {
                let is_in_macro = around.is_in_macro || is_own_macro || kind.is_opaque();
                self.scan_group(node, token, Surroundings { is_in_macro, ..around });
            }
        } else if let Some((path, kind, end)) = mention_at(tokens, index, around) {
            mention(path, kind);
            return end;
        }
        index + 1
    }

    pub(super) fn scan_group(&mut self, node: NodeId, group: &'a Token, around: Surroundings) {
        let tokens = group.inner();
        if !(0..tokens.len()).any(|index| nested_item(tokens, index, around).is_some()) {
            return self.scan(node, tokens, around);
        }
        let block = self.add_node(node, ItemKind::Block, "", std::slice::from_ref(group));
        self.nodes[block].is_conditional |= around.is_conditional;
        self.nodes[block].is_in_macro |= around.is_in_macro;
        self.scan(block, tokens, around);
    }
}

/// The item at `index` in a block, if it may change what a path or a type means. One with a
/// macro's variable in it is only words.
fn nested_item(tokens: &[Token], index: usize, around: Surroundings) -> Option<Item> {
    #[rustfmt::skip]
    let may_start = matches!(tokens[index].text,
        "#" | "pub" | "use" | "extern" | "mod" | "struct" | "enum" | "trait" | "type" | "impl"
        | "unsafe" | "macro_rules") || tokens[index].kind == TokenKind::DocComment;
    if !may_start || !is_boundary(tokens, index) {
        return None;
    }
    item_at(tokens, index).filter(|item| match item.kind {
        ItemKind::MacroCall | ItemKind::Other => false,
        _ if !around.is_in_macro => true,
        ItemKind::Use | ItemKind::ExternCrate | ItemKind::Module => {
            !tokens[index..item.body()].has("$")
        }
        _ => false,
    })
}

/// How far the condition at `start` surely reaches.
fn end_of_guarded(tokens: &[Token], start: usize, around: Surroundings) -> usize {
    let head = after_attributes(tokens, start);
    match end_of_statement(tokens, start) {
        Some(end) if is_boundary(tokens, start) => end,
        _ if around.is_in_macro => head,
        // A field, an arm or an element.
        _ => (head..tokens.len())
            .find(|&index| matches!(tokens[index].text, "," | ";" | "{"))
            .map_or(tokens.len(), |last| last + 1),
    }
}

/// The path, usage and end of the mention that starts at `index`.
fn mention_at(
    tokens: &[Token],
    index: usize,
    around: Surroundings,
) -> Option<(Vec<Name>, MentionKind, usize)> {
    let token = &tokens[index];
    let is_start =
        token.kind == TokenKind::Ident || token.text == "::" && starts_path(tokens, index);
    if !is_start {
        return None;
    }
    let previous = tokens.behind(index, 1);
    let is_field = is_member(tokens, index) && !matches!(tokens.text(index + 1), "(" | "::");
    if previous == "$" || !around.is_in_macro && (previous == "fn" || is_field) {
        return None;
    }
    let (path, end) = path_at(tokens, index);
    let kind = if end == index {
        return None;
    } else if is_macro_call(tokens, end - 1) {
        MentionKind::Call
    } else if around.is_in_macro {
        MentionKind::Word
    } else if previous == "::" || is_member(tokens, index) {
        MentionKind::Member
    } else {
        MentionKind::Path
    };
    Some((path, kind, end))
}

/// Knows `1.5`, `1e9` and `1f64`.
fn is_float_literal(tokens: &[Token], index: usize) -> bool {
    let is_number = |at| matches!(tokens.text(at).as_bytes(), [b'0'..=b'9', ..]);
    if !is_number(index) || is_member(tokens, index) {
        return false;
    }
    let suffix =
        tokens[index].text.trim_start_matches(|digit: char| digit.is_ascii_digit() || digit == '_');
    suffix.starts_with(['e', 'f']) || tokens.text(index + 1) == "." && is_number(index + 2)
}

/// The words between braces, as in `"{VALUE:WIDTH$}"`.
fn format_arguments(literal: &Token) -> Vec<Name> {
    let fields = literal.text.split('{').skip(1).filter_map(|rest| rest.split('}').next());
    let is_gap = |character: char| !character.is_alphanumeric() && character != '_';
    // A width may follow the zero flag.
    let words =
        fields.flat_map(|field| field.split(is_gap)).map(|word| word.trim_start_matches('0'));
    words.filter(|word| !word.is_empty()).collect()
}
