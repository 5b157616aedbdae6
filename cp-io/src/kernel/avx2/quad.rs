//! Four tokens at a time: from their text to their digits, and from those to their values.

use super::vector::{Avx2, Vector, EACH_U16};
use crate::kernel::{EACH_U8, STEP, TEN_TO_8, ZEROS};
use crate::tokens::{Tokens, MOST_TOKENS};

/// A minus, where digits are 0 to 9.
const MINUS: u64 = (b'-' ^ b'0') as u64;
const EACH_U32: u64 = u64::MAX / 0xFFFF_FFFF;
pub const PLACES: &[u8; 16] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// At 16 bytes a token, one vector has tokens 0 and 2 in its halves, and another has 1 and 3.
pub const EVEN: usize = 0;
pub const ODD: usize = 1;

/// The bytes that it gives have digits as 0 to 9.
#[derive(Clone, Copy)]
pub struct Quad<'a> {
    pub cpu: Avx2,
    tokens: &'a Tokens,
    first: usize,
}

/// What a token may start with, besides a digit.
#[derive(Clone, Copy)]
pub enum Sign {
    Minus,
    None,
}

/// A value in each lane. One with any bit in `faults` is no number.
pub struct Number {
    pub magnitude: Vector,
    pub faults: Vector,
}

/// The tokens in fours, each with the place for its values.
#[inline]
pub fn quads<'a, T>(
    cpu: Avx2,
    tokens: &'a Tokens,
    values: &'a mut [T],
) -> impl Iterator<Item = (Quad<'a>, &'a mut [T])> {
    let quads = (0..MOST_TOKENS / STEP).map(move |quad| Quad { cpu, tokens, first: quad * STEP });
    quads.zip(values.chunks_exact_mut(STEP))
}

impl Quad<'_> {
    #[inline(always)]
    pub fn lengths(self) -> Vector {
        self.cpu.load_widened(&self.tokens.lengths[self.first..])
    }

    /// All ones for each token that starts with a minus.
    #[inline(always)]
    pub fn is_negative(self) -> Vector {
        (self.heads(EVEN).first_lanes(self.heads(ODD)) & 0xFF).equals(MINUS)
    }

    /// A token in each lane, with zeros before it and in place of its minus: "-123" is 00000123.
    /// A shift drops what follows the token, and brings in the zeros.
    #[inline(always)]
    pub fn eights(self, sign: Sign) -> Vector {
        let bytes = self.heads(EVEN).first_lanes(self.heads(ODD));
        let spare_bits = self.cpu.each(64).saturating_sub_u16(self.lengths() << 3);
        bytes.without(sign, self.cpu.each(MINUS)) << spare_bits
    }

    /// The same in 16 bytes, for the first `lengths` bytes of the even or the odd tokens. No shift
    /// is that wide, so they are picked: 3 bytes are places -13 to 2, and a negative place is zero.
    #[inline(always)]
    pub fn sixteens(self, parity: usize, sign: Sign, lengths: Vector) -> Vector {
        let places = self.cpu.load_halves(PLACES, PLACES).sub_u8(EACH_U8 * 16);
        let bytes = self.heads(parity).without(sign, self.cpu.load(&[MINUS, 0, MINUS, 0]));
        bytes.pick_u8(places.add_u8(lengths.spread(parity)))
    }

    /// The eight bytes that end where each token ends.
    #[inline(always)]
    pub fn tails(self) -> Vector {
        let ends = &self.tokens.ends[self.first..];
        let tail = |token: usize| u64::from_le_bytes(self.tokens.before(ends[token]));
        self.cpu.load(&[tail(0), tail(1), tail(2), tail(3)]) ^ ZEROS
    }

    /// The 16 bytes from the start of each even or odd token.
    #[inline(always)]
    fn heads(self, parity: usize) -> Vector {
        let starts = &self.tokens.starts[self.first + parity..];
        self.cpu.load_halves(self.tokens.after(starts[0]), self.tokens.after(starts[2])) ^ ZEROS
    }
}

impl Number {
    #[inline(always)]
    pub fn from_eights(digits: Vector) -> Self {
        Self { magnitude: digits.fours().join(10_000), faults: digits.over_nine() }
    }

    #[inline(always)]
    pub fn from_sixteens(even: Vector, odd: Vector) -> Self {
        let fours = even.fours().narrow_u32(odd.fours());
        let eights = fours.weigh_u16(EACH_U32 * (1 << 16 | 10_000));
        let greatest = even.first_lanes(odd).max_u8(even.second_lanes(odd));
        Self { magnitude: eights.join(TEN_TO_8), faults: greatest.over_nine() }
    }
}

impl Vector {
    /// Zero for each byte that is a digit.
    #[inline(always)]
    pub fn over_nine(self) -> Self {
        self.saturating_sub_u8(EACH_U8 * 9)
    }

    /// The low byte of each even or odd lane, all over its half.
    #[inline(always)]
    pub fn spread(self, parity: usize) -> Self {
        self.pick_u8(EACH_U8 * 8 * parity as u64)
    }

    /// Turns a leading minus into a zero. `minus` has one where each token starts, and else zeros.
    #[inline(always)]
    fn without(self, sign: Sign, minus: Self) -> Self {
        match sign {
            Sign::Minus => self.equals_u8(minus).clears(self),
            Sign::None => self,
        }
    }

    /// The value of each four digits, in 32 bits: 1 2 3 4, then 12 34, then 1234. The weights
    /// of each pair are 10 and 1, and then 100 and 1.
    #[inline(always)]
    fn fours(self) -> Self {
        self.weigh_u8(EACH_U16 * (1 << 8 | 10)).weigh_u16(EACH_U32 * (1 << 16 | 100))
    }

    /// The first 32 bits of each lane times `scale`, plus the second 32.
    #[inline(always)]
    fn join(self, scale: u64) -> Self {
        self.mul_low_u32(scale) + (self >> 32)
    }
}
