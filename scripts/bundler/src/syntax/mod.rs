//! Rust source as trees of tokens, and as much grammar as the passes need.

mod impl_header;
mod item;
mod lexer;
mod neighbours;
mod token;
mod walk;

pub use {impl_header::*, item::*, lexer::*, neighbours::*, token::*, walk::*};
