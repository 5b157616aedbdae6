//! The part of a bundle that is printed: which nodes are kept, and so which tokens are left out.

use crate::dependencies::SOLUTION;
use crate::prune::{prune, unfit, Policy};
use crate::resolve::NodeId;
use crate::syntax::item::ItemKind;
use crate::syntax::{Origin, Token};
use crate::Bundle;

/// How much of the unused code goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Pruning {
    Bold,
    /// Every member of a kept type or trait stays.
    Careful,
    None,
}

/// Whose code may be pruned and squeezed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reach {
    Libraries,
    /// Also the files that the solution declares with `mod`.
    OwnModules,
}

pub struct Selection {
    pub reach: Reach,
    pub(crate) kept_nodes: Vec<bool>,
    pub(crate) removed_tokens: Vec<bool>,
}

impl Bundle<'_> {
    pub fn select(&self, pruning: Pruning, reach: Reach) -> Selection {
        let program = &self.program;
        if pruning == Pruning::None {
            return self.selection(unfit::all_but(program, &self.unfit), reach);
        }
        let is_file = |id: NodeId| {
            let node = &program[id];
            id != SOLUTION
                && node.kind == ItemKind::Module
                && node.body_token().is_some_and(Token::holds_file)
        };
        let cuts_own =
            |id| reach == Reach::OwnModules && program.ancestors(id).skip(1).any(is_file);
        let is_bold = pruning == Pruning::Bold;
        let policy = Policy { is_bold, cuts_own: &cuts_own, unfit: &self.unfit, counts: &|_| true };
        self.selection(prune(program, policy), reach)
    }

    /// The whole bundle, less the items at `errors` and all that names them. `None` if `needed`
    /// has any of that code.
    pub fn all_but(&self, errors: &[Origin], needed: &Selection) -> Option<Selection> {
        let kept_nodes =
            unfit::all_but(&self.program, &unfit::at(&self.program, errors, &self.unfit));
        let is_missing = |id: NodeId| needed.kept_nodes[id] && !kept_nodes[id];
        if (0..kept_nodes.len()).any(is_missing) {
            return None;
        }
        Some(self.selection(kept_nodes, needed.reach))
    }

    fn selection(&self, kept_nodes: Vec<bool>, reach: Reach) -> Selection {
        let mut removed_tokens = vec![false; self.linked.last_id + 1];
        for (id, node) in self.program.nodes.iter().enumerate() {
            let is_outermost = node.parent.is_some_and(|parent| kept_nodes[parent]);
            if !kept_nodes[id] && is_outermost && !node.is_in_macro {
                removed_tokens[node.ids()].fill(true);
            }
        }
        for (token, reasons) in &self.linked.additions {
            removed_tokens[*token] = !reasons.iter().any(|&reason| kept_nodes[reason]);
        }
        Selection { reach, kept_nodes, removed_tokens }
    }
}
