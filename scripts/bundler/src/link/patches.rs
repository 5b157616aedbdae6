//! Changes to tokens that are known by id, so that a pass can go from a node straight to its text.

use std::collections::HashMap;

use crate::resolve::{Node, NodeId};
use crate::syntax::{code, Edits, Group, Token};

#[derive(Default)]
pub struct Patches {
    replaced: HashMap<usize, String>,
    followed: HashMap<usize, String>,
    /// By the id of a closing delimiter: each item to put in front of it, and its tokens' id.
    appended: HashMap<usize, Vec<(String, usize)>>,
    /// The place in `additions` of each of those, by the same id and its text.
    places: HashMap<(usize, String), usize>,
    /// The id of each appended item's tokens, and the nodes that need it.
    pub additions: Vec<(usize, Vec<NodeId>)>,
    pub last_id: usize,
}

impl Patches {
    pub fn new(last_id: usize) -> Self {
        Self { last_id, ..Self::default() }
    }

    pub fn replace(&mut self, token: &Token, text: String) {
        self.replaced.insert(token.id, text);
    }

    pub fn follow(&mut self, token: &Token, text: String) {
        self.followed.insert(token.id, text);
    }

    /// Puts `item` at the end of `module`, once, for as long as any `reason` for it is kept.
    pub fn append(&mut self, module: &Node, item: String, reason: NodeId) {
        let index =
            *self.places.entry((module.end_id, item.clone())).or_insert(self.additions.len());
        if index == self.additions.len() {
            self.last_id += 1;
            self.additions.push((self.last_id, Vec::new()));
            self.appended.entry(module.end_id).or_default().push((item, self.last_id));
        }
        self.additions[index].1.push(reason);
    }

    pub fn apply(&self, group: &mut Group) {
        let mut edits = Edits::default();
        for index in 0..group.tokens.len() {
            // All the tokens that another pass has put in the place of one have its id.
            let next_id = group.tokens.get(index + 1).map(|next| next.id);
            let token = &mut group.tokens[index];
            if let Some(inner) = &mut token.group {
                self.apply(inner);
            } else if let Some(text) = self.replaced.get(&token.id) {
                let more = self.followed.get(&token.id).map_or("", String::as_str);
                edits.replace(index..index + 1, code(format!("{text}{more}")));
            } else if let Some(more) = self.followed.get(&token.id) {
                if next_id != Some(token.id) {
                    edits.replace(index..index + 1, code(format!("{}{more}", token.text)));
                }
            }
        }
        edits.apply(group);
        for &(ref item, id) in self.appended.get(&group.close.id).into_iter().flatten() {
            group
                .tokens
                .extend(code(format!("\n{item}")).into_iter().map(|token| Token { id, ..token }));
        }
    }
}
