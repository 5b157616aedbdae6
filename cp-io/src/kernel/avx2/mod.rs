//! The kernel for processors with AVX2. All its `unsafe` is in `vector`.
//!
//! Vector code is fast only where it is inlined into [`Avx2::enter`]. So every function that it
//! passes through is `#[inline(always)]`, and no other closure touches a vector.

mod decimals;
mod find;
mod integers;
mod quad;
mod vector;

pub use decimals::decimals;
pub use find::{count, find};
pub use integers::{integers, naturals};
pub use vector::Avx2;
