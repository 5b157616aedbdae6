//! Four tokens, one in each lane of a vector, and the arithmetic on their digits.

use super::vector::{Avx2, Vector};
use crate::kernel::{Values, EACH_U16, EACH_U8, ZEROS};
use crate::tokens::Tokens;

/// A minus, where digits are 0 to 9.
pub const MINUS: u64 = (b'-' ^ b'0') as u64;

/// The bytes that it gives have digits as 0 to 9, and run on past a short token.
#[derive(Clone, Copy)]
pub struct Quad<'a> {
    pub cpu: Avx2,
    tokens: &'a Tokens,
    starts: &'a [u16],
    ends: &'a [u16],
}

/// The tokens in fours, each with the place for its values.
#[inline(always)]
pub fn quads<'a, T>(
    cpu: Avx2,
    tokens: &'a Tokens,
    values: &'a mut Values<T>,
) -> impl Iterator<Item = (Quad<'a>, &'a mut [T])> {
    let spans = tokens.starts.chunks_exact(4).zip(tokens.ends.chunks_exact(4));
    let quads = spans.map(move |(starts, ends)| Quad { cpu, tokens, starts, ends });
    quads.zip(values[..tokens.count.next_multiple_of(4)].chunks_exact_mut(4))
}

impl Quad<'_> {
    #[inline(always)]
    pub fn lengths(self) -> Vector {
        self.cpu.load_widened(self.ends) - self.cpu.load_widened(self.starts)
    }

    /// The first 16 bytes of tokens 0 and 2 in one vector, and of tokens 1 and 3 in another.
    #[inline(always)]
    pub fn first_sixteen(self) -> (Vector, Vector) {
        let text = |token: usize| self.tokens.after(self.starts[token]);
        let even = self.cpu.load_halves(text(0), text(2));
        let odd = self.cpu.load_halves(text(1), text(3));
        (even ^ ZEROS, odd ^ ZEROS)
    }

    #[inline(always)]
    pub fn first_eight(self) -> Vector {
        let (even, odd) = self.first_sixteen();
        even.first_lanes(odd)
    }

    #[inline(always)]
    pub fn last_eight(self) -> Vector {
        let word = |token: usize| u64::from_le_bytes(self.tokens.before(self.ends[token]));
        self.cpu.load(&[word(0), word(1), word(2), word(3)]) ^ ZEROS
    }
}

impl Vector {
    /// All ones in each lane whose first byte is a minus.
    #[inline(always)]
    pub fn starts_with_minus(self) -> Self {
        (self & 0xFF).equals(MINUS)
    }

    /// All ones in each lane whose bytes are all digits.
    #[inline(always)]
    pub fn all_digits(self) -> Self {
        self.saturating_sub_u8(EACH_U8 * 9).equals(0)
    }

    /// The value of each four digits, in 32 bits: 1 2 3 4, then 12 34, then 1234.
    #[inline(always)]
    pub fn fours(self) -> Self {
        self.weigh_u8(EACH_U16 * (1 << 8 | 10)).weigh_u16(weights(100))
    }

    /// The value of each lane's eight digits.
    #[inline(always)]
    pub fn eights(self) -> Self {
        self.fours().join(10_000)
    }

    /// The first 32 bits of each lane times `scale`, plus the second 32.
    #[inline(always)]
    pub fn join(self, scale: u64) -> Self {
        self.mul_low_u32(scale) + (self >> 32)
    }
}

/// For `weigh_u16`: the first of each two counts `scale` times, and the second once.
pub const fn weights(scale: u64) -> u64 {
    (1 << 16 | scale) * (1 << 32 | 1)
}
