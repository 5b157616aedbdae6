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
mod members;
#[cfg(test)]
mod tests;
pub mod unfit;

use crate::dependencies::SOLUTION;
use crate::resolve::{Mention, Node, NodeId, Program, Usage};
use crate::syntax::item::ItemKind;
use crate::syntax::{Token, Tokens};
use facts::{Fact, Rules};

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
    for &main in program[SOLUTION].bindings("main") {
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
            if mention.usage == Usage::Word {
                needs.push(Fact::Word(mention.last_name()));
            }
            self.add_member_needs(node, mention, &mut needs);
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
}

/// Whether a node can only stay or go with its parent, as it is part of a body or a macro's work.
fn is_tied(program: &Program, id: NodeId) -> bool {
    program[id].is_in_macro || program.ancestors(id).any(|id| program[id].kind == ItemKind::Block)
}

fn is_global(node: &Node) -> bool {
    let is_marked = |attribute: &&[Token]| GLOBAL_ATTRIBUTES.iter().any(|name| attribute.has(name));
    node.kind == ItemKind::Value && node.attributes().iter().any(is_marked)
}
