//! Chooses the items that the program needs: those that its `main` leads to by name.
//!
//! ```text
//! fn main() { algo::Dsu::new(4).merge(0, 1); }
//!
//! pub mod dsu {                                      pub mod dsu {
//!     pub struct Dsu(..);                                pub struct Dsu(..);
//!     impl Dsu { fn new.. fn merge.. fn size.. }   =>    impl Dsu { fn new.. fn merge.. }
//!     impl Drop for Dsu { .. }                           impl Drop for Dsu { .. }
//! }                                                  }
//! pub mod flow { .. }
//! ```
//!
//! These rules are bold, and sometimes wrong: code can act without being named. So a choice counts
//! only once the compiler has made the same code of it as of the whole program.

mod facts;
#[cfg(test)]
mod tests;
pub mod unfit;

use crate::dependencies::SOLUTION;
use crate::resolve::{Mention, Node, NodeId, Program, Usage};
use crate::syntax::impl_header::ImplHeader;
use crate::syntax::item::{item_at, ItemKind};
use crate::syntax::{split_at_commas, Token, Tokens};
use facts::{Arity, Fact, Rules};

/// What acts on the whole program, wherever it stands.
const GLOBAL_ATTRIBUTES: [&str; 5] =
    ["global_allocator", "no_mangle", "export_name", "used", "link_section"];

/// How far pruning goes.
#[derive(Clone, Copy)]
pub struct Policy<'a> {
    /// If not, a member stays with its type or trait, and an impl for floats with its trait.
    pub is_bold: bool,
    /// Whether a node of the solution's may go.
    pub cuts_own: &'a dyn Fn(NodeId) -> bool,
    /// By node, the code that one file cannot compile.
    pub unfit: &'a [bool],
    /// Whether a mention keeps what it means.
    pub counts: &'a dyn Fn(&Mention) -> bool,
}

struct Planner<'a> {
    program: &'a Program<'a>,
    policy: Policy<'a>,
    rules: Rules,
}

/// For each node, whether it is kept.
pub fn prune(program: &Program, policy: Policy) -> Vec<bool> {
    let mut planner = Planner { program, policy, rules: Rules::default() };
    planner.keep_if(SOLUTION, &[]);
    for &main in program[SOLUTION].names.get("main").into_iter().flatten() {
        planner.keep_if(main, &[]);
    }
    for id in 0..program.nodes.len() {
        planner.add_needs(id);
        planner.add_reasons(id);
    }
    let facts = planner.rules.conclude();
    (0..program.nodes.len()).map(|id| facts.contains(&Fact::Kept(id))).collect()
}

impl Planner<'_> {
    fn keep_if(&mut self, id: NodeId, conditions: &[Fact]) {
        self.rules.add(conditions, vec![Fact::Kept(id)]);
    }

    /// A kept node keeps what it is a part of, and what it mentions.
    fn add_needs(&mut self, id: NodeId) {
        let node = &self.program[id];
        let mut needs: Vec<Fact> = node.parent.into_iter().map(Fact::Kept).collect();
        for mention in node.mentions.iter().filter(|mention| (self.policy.counts)(mention)) {
            needs.extend(mention.needs.iter().map(|&id| Fact::Kept(id)));
            let name = mention.last_name();
            let is_item = |&id: &NodeId| self.program[id].name == name;
            if mention.usage == Usage::Word {
                needs.push(Fact::Word(name));
            } else if mention.targets.iter().any(is_item) {
                continue;
            }
            if matches!(name, "write" | "writeln")
                && !matches!(mention.usage, Usage::Path | Usage::Member)
            {
                needs.push(Fact::Member("write_fmt", Arity::Other));
            }
            if mention.member().is_some() {
                needs.extend(arities(mention).iter().map(|&arity| Fact::Member(name, arity)));
            }
            // A library's field may have a type that nothing ever reads or prints.
            if is_float(mention.path[0]) && (node.home == SOLUTION || node.kind == ItemKind::Value)
            {
                needs.push(Fact::Floats);
            }
        }
        self.rules.add(&[Fact::Kept(id)], needs);
    }

    /// What else than a mention keeps a node.
    fn add_reasons(&mut self, id: NodeId) {
        let (program, node) = (self.program, &self.program[id]);
        let (Some(parent), Some(holder)) = (node.parent, program.holder(id)) else { return };
        if node.kind == ItemKind::CalledRules {
            return;
        }
        if is_tied(program, id) || node.home == SOLUTION && !(self.policy.cuts_own)(id) {
            self.keep_if(id, &[Fact::Kept(parent)]);
        }
        if is_global(node) {
            self.keep_if(id, &[Fact::Kept(node.home)]);
        }
        match (node.kind, program[holder].kind) {
            (ItemKind::Block, _) => {}
            (_, ItemKind::Trait) => self.trait_member(id, holder, Some(holder)),
            (_, ItemKind::Impl) => self.impl_member(id, holder),
            (ItemKind::Impl, _) => self.impl_block(id),
            _ if self.acts_unnamed(id) => self.keep_if(id, &[Fact::Kept(program[holder].scope)]),
            (ItemKind::MacroCall | ItemKind::Use, _) => {}
            _ => self.keep_if(id, &[Fact::Kept(program[holder].scope), Fact::Word(node.name)]),
        }
    }

    /// Whether the code of its module may use the node without having its name.
    fn acts_unnamed(&self, id: NodeId) -> bool {
        let (program, node) = (self.program, &self.program[id]);
        match node.kind {
            ItemKind::MacroCall => !node.is_expanded,
            ItemKind::InnerAttribute | ItemKind::Other => true,
            ItemKind::ExternCrate if node.attribute("macro_use").is_some() => true,
            _ if matches!(node.name, "_" | "*") => true,
            ItemKind::Import if self.policy.unfit[id] => false,
            // The methods of a trait that is foreign or renamed are not followed.
            ItemKind::Import if node.name.starts_with(char::is_uppercase) => {
                let targets = &node.mentions[0].targets;
                targets.is_empty()
                    || targets.iter().any(|&target| match program[target].kind {
                        ItemKind::Trait => program[target].name != node.name,
                        kind => kind == ItemKind::Foreign,
                    })
            }
            _ => false,
        }
    }

    /// An inherent impl is kept by its members. That of a trait is idle until all that it names is.
    fn impl_block(&mut self, id: NodeId) {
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

    fn impl_member(&mut self, id: NodeId, block: NodeId) {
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

    /// A function of the program's own trait is in that trait and in all its impls, or in none.
    fn trait_member(&mut self, id: NodeId, holder: NodeId, own_trait: Option<NodeId>) {
        let node = &self.program[id];
        match own_trait {
            Some(own_trait) if self.is_kept_by_name(node) && node.kind == ItemKind::Value => {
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

fn is_float(name: &str) -> bool {
    matches!(name, "f32" | "f64")
}

/// Whether a node can only stay or go with its parent, as it is part of a body or a macro's work.
fn is_tied(program: &Program, id: NodeId) -> bool {
    program[id].is_in_macro || program.ancestors(id).any(|id| program[id].kind == ItemKind::Block)
}

fn is_global(node: &Node) -> bool {
    let is_marked = |attribute: &&[Token]| GLOBAL_ATTRIBUTES.iter().any(|name| attribute.has(name));
    node.kind == ItemKind::Value && node.attributes().iter().any(is_marked)
}

fn header<'a>(block: &Node<'a>) -> ImplHeader<'a> {
    let start = item_at(block.tokens, 0).map_or(0, |item| item.keyword + 1);
    ImplHeader::parse(&block.tokens[start..block.tokens.len() - 1])
}

/// The node's mentions that start in `part`, and not in a group within it.
fn mentions_in<'a>(node: &'a Node, part: &[Token]) -> Vec<&'a Mention<'a>> {
    let is_inside =
        |mention: &&Mention| part.as_ptr_range().contains(&(mention.first() as *const Token));
    node.mentions.iter().filter(is_inside).collect()
}
