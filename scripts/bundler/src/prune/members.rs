//! The rules for impls and members. Without types, only names and arities tell which are used.
//!
//! ```text
//! fn main() { Grid::new().rows(); }
//!
//! impl Grid { fn new() .. fn rows(&self) .. fn rows_of(..) .. }   =>   impl Grid { new, rows }
//! impl Drop for Grid { .. }                                       =>   impl Drop for Grid { .. }
//! impl From<Graph> for Grid { .. }                                =>
//! ```

use super::facts::{Arity, Fact};
use super::Planner;
use crate::dependencies::SOLUTION;
use crate::resolve::{Mention, Node, NodeId, Usage};
use crate::syntax::impl_header::ImplHeader;
use crate::syntax::item::{item_at, ItemKind};
use crate::syntax::{split_at_commas, Token, Tokens};

impl Planner<'_> {
    /// What a mention in `node` asks of members and impls, which no path leads to.
    pub(super) fn add_member_needs(&self, node: &Node, mention: &Mention, needs: &mut Vec<Fact>) {
        let name = mention.last_name();
        let is_item = mention.targets.iter().any(|&target| self.program[target].name == name);
        if mention.member().is_some() && (!is_item || mention.usage == Usage::Word) {
            needs.extend(arities(mention).iter().map(|&arity| Fact::Member(name, arity)));
        }
        let may_be_macro = !matches!(mention.usage, Usage::Path | Usage::Member);
        if may_be_macro && matches!(name, "write" | "writeln") {
            needs.push(Fact::Member("write_fmt", Arity::Other));
        }
        // A library's field may have a type that nothing ever reads or prints.
        let is_in_use = node.home == SOLUTION || node.kind == ItemKind::Value;
        if is_in_use && is_float(mention.path[0]) {
            needs.push(Fact::Floats);
        }
    }

    /// An inherent impl is kept by its members. That of a trait is idle until all that it names is.
    pub(super) fn impl_block(&mut self, id: NodeId) {
        let node = &self.program[id];
        let ImplHeader { trait_part, type_part, .. } = header(node);
        if trait_part.is_empty() {
            return;
        }
        let named = [mentions_in(node, trait_part), mentions_in(node, type_part)].concat();
        let mut conditions = self.subjects(id, &named);
        // Few programs have floats, and the code to read and print them is long.
        if self.policy.is_bold && is_float(type_part.text(0)) {
            conditions.push(Fact::Floats);
        }
        self.keep_if(id, &conditions);
    }

    pub(super) fn impl_member(&mut self, id: NodeId, block: NodeId) {
        let (program, node) = (self.program, &self.program[id]);
        let header = header(&program[block]);
        if !header.trait_part.is_empty() {
            let targets =
                mentions_in(&program[block], header.trait_part).first().map(|path| &path.targets);
            let own_trait = match targets.map(Vec::as_slice) {
                Some(&[only]) if program[only].kind == ItemKind::Trait => Some(only),
                _ => None,
            };
            return self.trait_member(id, block, own_trait);
        }
        // `Graph::new` may choose an impl for `Graph<Edge>`, so the arguments do not count.
        let mut conditions =
            self.subjects(block, &mentions_in(&program[block], header.type_head()));
        if self.is_kept_by_name(node) {
            conditions.push(Fact::Member(node.name, arity(node)));
        }
        if !node.is_expanded {
            self.keep_if(id, &conditions);
        }
    }

    /// A member of the program's own trait is in that trait and in all its impls, or in none.
    pub(super) fn trait_member(&mut self, id: NodeId, holder: NodeId, own_trait: Option<NodeId>) {
        let node = &self.program[id];
        match own_trait {
            Some(own_trait) if self.is_kept_by_name(node) => {
                let declared = Fact::Declared(own_trait, node.name);
                self.rules.add(
                    &[Fact::Kept(own_trait), Fact::Member(node.name, arity(node))],
                    vec![declared],
                );
                self.rules.add(&[Fact::Kept(id)], vec![declared]);
                self.keep_if(id, &[Fact::Kept(holder), declared]);
            }
            _ => self.keep_if(id, &[Fact::Kept(holder)]),
        }
    }

    fn is_kept_by_name(&self, member: &Node) -> bool {
        self.policy.is_bold && member.kind == ItemKind::Value
    }

    /// That the program's own traits and types among `named`, in the header of `block`, are kept.
    fn subjects(&self, block: NodeId, named: &[&Mention]) -> Vec<Fact> {
        let (program, node) = (self.program, &self.program[block]);
        let header = header(node);
        let mut mentions = named.to_vec();
        mentions.retain(|mention| !header.has_parameter(mention.path[0]));

        let mut subjects = Vec::new();
        let mut seen_aliases = Vec::new();
        while let Some(mention) = mentions.pop() {
            // With several targets, conditions choose among them.
            let [target] = mention.targets[..] else { continue };
            match program[target].kind {
                ItemKind::Type | ItemKind::Trait => subjects.push(Fact::Kept(target)),
                ItemKind::Alias if !seen_aliases.contains(&target) => {
                    seen_aliases.push(target);
                    mentions.extend(&program[target].mentions);
                }
                _ => {}
            }
        }
        if subjects.is_empty() {
            subjects.push(Fact::Kept(node.scope));
        }
        subjects
    }
}

/// The functions that a mention of a member may mean.
fn arities(mention: &Mention) -> &'static [Arity] {
    let is_method_call =
        mention.usage == Usage::Member && mention.tokens.behind(mention.index, 1) == ".";
    match mention.tokens.get(mention.index + 1) {
        Some(arguments) if is_method_call && arguments.text == "(" => match arguments.inner() {
            [] => &[Arity::OnlySelf],
            _ => &[Arity::Other],
        },
        _ => &[Arity::OnlySelf, Arity::Other],
    }
}

fn arity(member: &Node) -> Arity {
    let is_only_self = |parameters: &Token| {
        let mut parts = split_at_commas(parameters.inner());
        parts.next().is_some_and(|first| first.iter().any(|token| token.text == "self"))
            && parts.next().is_none()
    };
    // The parameters are the first parentheses outside the generics.
    let mut angles = 0;
    let parameters = member.tokens.iter().skip_while(|token| token.text != "fn").find(|token| {
        angles += i32::from(token.text == "<") - i32::from(token.text == ">");
        angles == 0 && token.text == "("
    });
    if parameters.is_some_and(is_only_self) {
        Arity::OnlySelf
    } else {
        Arity::Other
    }
}

/// Also knows a method such as `as_secs_f64`.
fn is_float(name: &str) -> bool {
    name.ends_with("f32") || name.ends_with("f64")
}

pub fn header<'a>(block: &Node<'a>) -> ImplHeader<'a> {
    let start = item_at(block.tokens, 0).map_or(0, |item| item.keyword + 1);
    ImplHeader::parse(&block.tokens[start..block.tokens.len() - 1])
}

/// The node's mentions that start in `part`, and not in a group within it.
fn mentions_in<'a>(node: &'a Node, part: &[Token]) -> Vec<&'a Mention<'a>> {
    let is_inside =
        |mention: &&Mention| part.as_ptr_range().contains(&(mention.first() as *const Token));
    node.mentions.iter().filter(is_inside).collect()
}
