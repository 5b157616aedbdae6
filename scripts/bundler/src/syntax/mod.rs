//! Rust source as trees of tokens, and as much grammar as the passes need.

mod arena;
pub mod impl_header;
pub mod item;
pub mod lexer;
pub mod literal;
pub mod role;
mod token;

pub use arena::Arena;
pub use token::{code, keep, split_at_commas, Edits, Group, Kind, Name, Origin, Token, Tokens};
