//! Rust source as trees of tokens, and as much grammar as the passes need.

pub mod impl_header;
pub mod item;
pub mod lexer;
pub mod neighbours;
mod token;
mod walk;

pub use token::{code, keep, split_at_commas, Group, Name, Origin, Token, TokenKind, Tokens};
pub use walk::{try_walk, walk, Visit};
