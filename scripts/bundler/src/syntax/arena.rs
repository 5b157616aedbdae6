//! Owns lists of tokens that come about while earlier ones are borrowed.

use std::cell::OnceCell;

use super::Token;

#[derive(Default)]
pub struct Arena {
    pub tokens: Vec<Token>,
    next: OnceCell<Box<Arena>>,
}

impl Arena {
    /// Takes the last link of the chain, and returns the new last one.
    pub fn append(&self, tokens: Vec<Token>) -> &Self {
        self.next.get_or_init(|| Box::new(Self { tokens, next: OnceCell::new() }))
    }
}

impl Drop for Arena {
    /// The chain may be too long to drop by recursion.
    fn drop(&mut self) {
        let mut next = self.next.take();
        while let Some(mut link) = next {
            next = link.next.take();
        }
    }
}
