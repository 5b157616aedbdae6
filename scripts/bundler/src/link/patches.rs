//! Edits to tokens that are known by id, so that a pass can go from a node straight to its text.
//!
//! ```text
//! mod a { use lib; }   =>   mod a { use crate::lib_lib as lib; use crate::b; }
//!                                       replaced     followed  appended
//! ```

use std::collections::HashMap;

use crate::resolve::Node;
use crate::syntax::{code, walk, Group, Token};
use crate::{NodeId, TokenId};

#[derive(Default)]
pub struct Patches {
    replaced: HashMap<TokenId, String>,
    followed: HashMap<TokenId, String>,
    /// By a module's closing token, the items to put in front of it, with their tokens' id.
    appended: HashMap<TokenId, Vec<(String, TokenId)>>,
    /// The place of each of those in `additions`.
    indices: HashMap<(TokenId, String), usize>,
    /// For each appended item, the nodes that need it.
    pub additions: Vec<Vec<NodeId>>,
    last_of_sources: TokenId,
}

impl Patches {
    pub fn new(last_of_sources: TokenId) -> Self {
        Self { last_of_sources, ..Self::default() }
    }

    pub fn replace(&mut self, token: &Token, text: String) {
        self.replaced.insert(token.id, text);
    }

    pub fn follow(&mut self, token: &Token, text: String) {
        self.followed.insert(token.id, text);
    }

    /// Puts `item` at the end of `module`, once, for as long as any `reason` for it is kept.
    pub fn append(&mut self, module: &Node, item: String, reason: NodeId) {
        let count = self.additions.len();
        let index = *self.indices.entry((module.last_token, item.clone())).or_insert(count);
        if index == count {
            self.additions.push(Vec::new());
            let id = TokenId(self.last_of_sources.0 + 1 + index);
            self.appended.entry(module.last_token).or_default().push((item, id));
        }
        self.additions[index].push(reason);
    }

    pub fn apply(&self, root: &mut Group) {
        self.append_to(root);
        walk(root, &mut |at| {
            let id = at.token().id;
            // All the tokens that another pass has put in the place of one have its id.
            let is_last = at.tokens.get(at.index + 1).map(|next| next.id) != Some(id);
            let more = self.followed.get(&id).filter(|_| is_last).map_or("", String::as_str);
            if let Some(text) = self.replaced.get(&id) {
                at.replace_token(format!("{text}{more}"));
            } else if let Some(inner) = &mut at.token().group {
                self.append_to(inner);
            } else if !more.is_empty() {
                at.replace_token(format!("{}{more}", at.text()));
            }
        });
    }

    fn append_to(&self, module: &mut Group) {
        for &(ref item, id) in self.appended.get(&module.close.id).into_iter().flatten() {
            let tokens = code(format!("\n{item}"));
            module.tokens.extend(tokens.into_iter().map(|token| Token { id, ..token }));
        }
    }
}
