//! The pieces that a library is cut into, and the removal of those that are not kept.

use std::collections::HashSet;
use std::ops::Range;

use super::facts::Fact;
use crate::syntax::use_tree::{self, Import};
use crate::syntax::{Edits, Group};

/// An item, or a member of an inherent impl.
pub struct Piece {
    pub kept: Fact,
    pub range: Range<usize>,
    pub parts: Parts,
}

pub enum Parts {
    None,
    InBody(Vec<Piece>),
    /// The tokens after `use`, and each import in them.
    Imports(Range<usize>, Vec<(Fact, Import)>),
}

pub fn sweep(group: &mut Group, pieces: Vec<Piece>, facts: &HashSet<Fact>) {
    let mut edits = Edits::default();
    for piece in pieces {
        match piece.parts {
            _ if !facts.contains(&piece.kept) => edits.remove(piece.range),
            Parts::None => {}
            Parts::InBody(parts) => {
                if let Some(body) = &mut group.tokens[piece.range.end - 1].group {
                    sweep(body, parts, facts);
                }
            }
            Parts::Imports(tree, imports) => {
                let count = imports.len();
                let kept = imports.into_iter().filter(|(kept, _)| facts.contains(kept));
                let kept: Vec<Import> = kept.map(|(_, import)| import).collect();
                if kept.len() < count {
                    edits.replace(tree, use_tree::tree(&kept));
                }
            }
        }
    }
    edits.apply(group);
}
