//! The questions that the passes put to the graph.

use cp_toolchain::Unit;

use super::Mention;
use crate::syntax::{ItemKind, Name, Origin};
use crate::{CrateId, Graph, NodeId, Refusal, TokenId};

impl<'a> Graph<'a> {
    /// The nodes that pass `test`, in order.
    pub fn select(&self, test: &dyn Fn(NodeId) -> bool) -> Vec<NodeId> {
        (0..self.nodes.len()).map(NodeId).filter(|&id| test(id)).collect()
    }

    pub fn select_crates(&self, test: &dyn Fn(CrateId) -> bool) -> Vec<CrateId> {
        (0..self.sources.units.len()).map(CrateId).filter(|&krate| test(krate)).collect()
    }

    pub fn depends(&self, user: CrateId, used: CrateId) -> bool {
        self.unit(user).dependencies.iter().any(|&(_, index)| index == used.0)
    }

    pub fn std(&self) -> NodeId {
        NodeId(self.sources.units.len())
    }

    pub fn unit(&self, krate: CrateId) -> &'a Unit {
        &self.sources.units[krate.0]
    }

    pub fn refuse(&self, krate: CrateId, place: Origin, cause: &str) -> Refusal {
        Refusal::new(self.sources.units, krate, place, cause)
    }

    /// The node itself, and all that it is a part of.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The node itself if it is a module, or else the nearest around it.
    pub fn module_of(&self, id: NodeId) -> NodeId {
        self.ancestors(id).find(|&id| self[id].kind == ItemKind::Module).unwrap_or(id)
    }

    /// What the node is an item or a member of, whichever macro calls lie between.
    pub fn holder(&self, id: NodeId) -> Option<NodeId> {
        self.ancestors(id).skip(1).find(|&id| self[id].kind != ItemKind::MacroCall)
    }

    /// The macro of this name that was defined last before `site`, and those that may stand in for
    /// it under other conditions.
    pub fn textual_macros(&self, node: NodeId, site: TokenId, name: Name) -> Vec<NodeId> {
        let mut visible = self.macros.get(name).cloned().unwrap_or_default();
        visible.retain(|&id| {
            self[id].position() <= site
                && self.ancestors(node).any(|own| own == self.textual_scope(id))
        });
        let last_sure = visible.iter().rposition(|&id| !self[id].is_conditional);
        visible.split_off(last_sure.unwrap_or(0))
    }

    /// The module or block at whose end the textual scope of a macro ends.
    fn textual_scope(&self, definition: NodeId) -> NodeId {
        let ends_scope = |&id: &NodeId| match self[id].kind {
            ItemKind::Module => self[id].attribute("macro_use").is_none(),
            kind => kind == ItemKind::Block,
        };
        self.ancestors(definition).find(ends_scope).unwrap_or(self[definition].krate.root())
    }

    /// Whether a node can only stay or go with its parent, being part of a body or an expansion.
    pub fn is_tied(&self, id: NodeId) -> bool {
        self[id].is_in_macro || self.ancestors(id).any(|id| self[id].kind == ItemKind::Block)
    }

    /// The innermost items that are written on a line, and that can go on their own.
    pub fn items_at(&self, place: Origin) -> Vec<NodeId> {
        let mut items = self.select(&|id| self[id].spans(place) && !self.is_tied(id));
        let outer: Vec<NodeId> = items.iter().filter_map(|&id| self[id].parent).collect();
        items.retain(|id| !outer.contains(id));
        items
    }

    /// Each mention in the nodes that pass `test`, with the node that has it.
    pub fn mentions(&self, test: &dyn Fn(NodeId) -> bool) -> Vec<(NodeId, &Mention<'a>)> {
        let mut all = Vec::new();
        for id in self.select(test) {
            all.extend(self[id].mentions.iter().map(|mention| (id, mention)));
        }
        all
    }
}
