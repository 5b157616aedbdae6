//! Finds the mentions in a node's tokens, and the blocks there that declare items.
//!
//! ```text
//! a::B::new(x).len();   =>   Path `a::B::new`, Path `x`, Member `len`
//! own!(x.len);          =>   Call `own`, Word `x`, Word `len`
//! ```

use super::{Mention, NodeId, Program, Usage};
use crate::load::conditions::is_compiled;
use crate::syntax::item::{
    after_attributes, end_of_statement, is_boundary, item_at, Item, ItemKind,
};
use crate::syntax::role::{is_macro_call, is_member, path_at, starts_path, Role};
use crate::syntax::{Kind, Name, Token, Tokens};

/// What encloses the tokens at hand.
#[derive(Clone, Copy, Default)]
pub struct Setting {
    /// In rules or arguments that are not expanded, where a word's neighbours say little about it.
    pub is_in_macro: bool,
    pub is_conditional: bool,
}

impl Setting {
    pub const IN_MACRO: Self = Self { is_in_macro: true, is_conditional: false };
}

impl<'a> Program<'a> {
    pub(super) fn scan(&mut self, node: NodeId, tokens: &'a [Token], outer: Setting) {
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
                match is_compiled(&tokens[index..], &self.units[self[node].home]) {
                    Some(true) => {}
                    Some(false) => {
                        index = end_of_guarded(tokens, index, outer);
                        continue;
                    }
                    None => conditional_until = end_of_guarded(tokens, index, outer),
                }
            }
            if tests_condition(tokens, index) {
                conditional_until =
                    end_of_statement(tokens, index).unwrap_or(0).max(conditional_until);
            }
            let is_conditional = outer.is_conditional || index < conditional_until;
            index = self.scan_at(node, tokens, index, Setting { is_conditional, ..outer });
        }
    }

    /// Returns the index past the path or the token at `index`.
    fn scan_at(
        &mut self,
        node: NodeId,
        tokens: &'a [Token],
        index: usize,
        setting: Setting,
    ) -> usize {
        let token = &tokens[index];
        let mut mention = |path, usage| {
            let is_conditional = setting.is_conditional;
            let mention = Mention { is_conditional, ..Mention::new(tokens, index, path, usage) };
            self.nodes[node].mentions.push(mention);
        };
        if is_float_literal(tokens, index) {
            mention(vec!["f64"], Usage::Path);
        } else if token.kind == Kind::Literal && token.text.ends_with(['"', '#']) {
            format_arguments(token).into_iter().for_each(|name| mention(vec![name], Usage::Path));
        } else if token.group.is_some() {
            let role = Role::of(tokens, index);
            let is_own_macro =
                matches!(role, Role::Arguments(name) if self.macros.contains_key(name));
            if is_own_macro || !role.is_quoted() {
                let is_in_macro = setting.is_in_macro || is_own_macro || role.is_opaque();
                self.scan_group(node, token, Setting { is_in_macro, ..setting });
            }
        } else if let Some((path, usage, end)) = mention_at(tokens, index, setting) {
            mention(path, usage);
            return end;
        }
        index + 1
    }

    pub(super) fn scan_group(&mut self, node: NodeId, group: &'a Token, setting: Setting) {
        let tokens = group.inner();
        if !(0..tokens.len()).any(|index| nested_item(tokens, index, setting).is_some()) {
            return self.scan(node, tokens, setting);
        }
        let block = self.add_node(node, ItemKind::Block, "", std::slice::from_ref(group));
        self.nodes[block].is_conditional |= setting.is_conditional;
        self.nodes[block].is_in_macro |= setting.is_in_macro;
        self.scan(block, tokens, setting);
    }
}

/// The item at `index` in a block, if it may change what a path or a type means. One with a
/// macro's variable in it is only words.
fn nested_item(tokens: &[Token], index: usize, setting: Setting) -> Option<Item> {
    #[rustfmt::skip]
    let may_start = matches!(tokens[index].text,
        "#" | "pub" | "use" | "extern" | "mod" | "struct" | "enum" | "trait" | "type" | "impl"
        | "unsafe" | "macro_rules") || tokens[index].kind == Kind::DocComment;
    if !may_start || !is_boundary(tokens, index) {
        return None;
    }
    let item = item_at(tokens, index)?;
    let is_item = match item.kind {
        ItemKind::MacroCall | ItemKind::Other => false,
        _ if !setting.is_in_macro => true,
        ItemKind::Use | ItemKind::ExternCrate | ItemKind::Module => {
            !tokens[index..item.body()].has("$")
        }
        _ => false,
    };
    if is_item {
        Some(item)
    } else {
        None
    }
}

/// Whether `if cfg!(..)` starts at `index`, or what loading has made of it.
fn tests_condition(tokens: &[Token], index: usize) -> bool {
    let operand = |at: usize| tokens.text(at + usize::from(tokens.text(at) == "!"));
    tokens[index].text == "if" && matches!(operand(index + 1), "cfg" | "true" | "false")
}

/// How far the condition at `start` surely reaches.
fn end_of_guarded(tokens: &[Token], start: usize, setting: Setting) -> usize {
    let head = after_attributes(tokens, start);
    match end_of_statement(tokens, start) {
        Some(end) if is_boundary(tokens, start) => end,
        _ if setting.is_in_macro => head,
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
    setting: Setting,
) -> Option<(Vec<Name>, Usage, usize)> {
    let token = &tokens[index];
    let is_start = token.kind == Kind::Ident || token.text == "::" && starts_path(tokens, index);
    if !is_start {
        return None;
    }
    let previous = tokens.behind(index, 1);
    let is_field = is_member(tokens, index) && !matches!(tokens.text(index + 1), "(" | "::");
    if previous == "$" || !setting.is_in_macro && (previous == "fn" || is_field) {
        return None;
    }
    let (path, end) = path_at(tokens, index);
    let usage = if end == index {
        return None;
    } else if is_macro_call(tokens, end - 1) {
        Usage::Call
    } else if setting.is_in_macro {
        Usage::Word
    } else if previous == "::" || is_member(tokens, index) {
        Usage::Member
    } else {
        Usage::Path
    };
    Some((path, usage, end))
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
