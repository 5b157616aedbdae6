//! Four tokens at a time: from their text to their digits, and from those to their values.

use super::vector::{Avx2, Vector, EACH_U16};
use crate::kernel::{EACH_U8, STEP, TEN_TO_8, ZEROS};
use crate::tokens::{Tokens, MOST_TOKENS};

/// A minus, where digits are 0 to 9.
const MINUS: u64 = (b'-' ^ b'0') as u64;
pub const PLACES: &[u8; 16] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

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

/// A token in each lane, with zeros before it and in place of its minus: "-123" is 00000123.
pub struct Eights {
    pub digits: Vector,
    pub is_negative: Vector,
}

/// The same, with a token in each half. `even` has tokens 0 and 2, and `odd` has 1 and 3.
pub struct Sixteens {
    pub even: Vector,
    pub odd: Vector,
    pub is_negative: Vector,
}

/// A token in each lane. One with any bit in `faults` is no number.
pub struct Number {
    pub magnitude: Vector,
    pub is_negative: Vector,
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

    /// A shift drops what follows each token, and brings in the zeros.
    #[inline(always)]
    pub fn eights(self, sign: Sign) -> Eights {
        let bytes = self.heads(0).first_lanes(self.heads(1)) ^ ZEROS;
        let spare_bits = self.cpu.each(64).saturating_sub_u16(self.lengths() << 3);
        let digits = bytes.without(sign, self.cpu.each(MINUS)) << spare_bits;
        Eights { digits, is_negative: (bytes & 0xFF).equals(MINUS) }
    }

    /// The first `lengths` bytes of each token. No shift spans 16 bytes, so they are picked: a
    /// length of 3 takes places -13 to 2, and a negative place gives zero.
    #[inline(always)]
    pub fn sixteens(self, sign: Sign, lengths: Vector) -> Sixteens {
        let (even, odd) = (self.heads(0) ^ ZEROS, self.heads(1) ^ ZEROS);
        let places = self.cpu.load_halves(PLACES, PLACES).sub_u8(EACH_U8 * 16);
        let minus = self.cpu.load(&[MINUS, 0, MINUS, 0]);
        Sixteens {
            even: even.without(sign, minus).pick_u8(places.add_u8(lengths.spread_even())),
            odd: odd.without(sign, minus).pick_u8(places.add_u8(lengths.spread_odd())),
            is_negative: (even.first_lanes(odd) & 0xFF).equals(MINUS),
        }
    }

    /// The eight bytes that end where each token ends.
    #[inline(always)]
    pub fn tails(self) -> Vector {
        let ends = &self.tokens.ends[self.first..];
        let tail = |token: usize| u64::from_le_bytes(self.tokens.before(ends[token]));
        self.cpu.load(&[tail(0), tail(1), tail(2), tail(3)]) ^ ZEROS
    }

    /// The 16 bytes from the start of `token`, and of the next but one.
    #[inline(always)]
    fn heads(self, token: usize) -> Vector {
        let starts = &self.tokens.starts[self.first + token..];
        self.cpu.load_halves(self.tokens.after(starts[0]), self.tokens.after(starts[2]))
    }
}

impl Eights {
    #[inline(always)]
    pub fn number(self) -> Number {
        let Self { digits, is_negative } = self;
        Number { magnitude: digits.fours().join(10_000), is_negative, faults: digits.over_nine() }
    }
}

impl Sixteens {
    #[inline(always)]
    pub fn number(self) -> Number {
        let Self { even, odd, is_negative } = self;
        let eights = even.fours().narrow_u32(odd.fours()).weigh_u16(weights(10_000));
        let greatest = even.first_lanes(odd).max_u8(even.second_lanes(odd));
        Number { magnitude: eights.join(TEN_TO_8), is_negative, faults: greatest.over_nine() }
    }
}

impl Vector {
    /// Zero for each byte that is a digit.
    #[inline(always)]
    pub fn over_nine(self) -> Self {
        self.saturating_sub_u8(EACH_U8 * 9)
    }

    /// The low byte of each even token's lane, all over its half.
    #[inline(always)]
    pub fn spread_even(self) -> Self {
        self.pick_u8(0)
    }

    #[inline(always)]
    pub fn spread_odd(self) -> Self {
        self.pick_u8(EACH_U8 * 8)
    }

    /// Turns a leading minus into a zero. `minus` has one where each token starts, and else zeros.
    #[inline(always)]
    fn without(self, sign: Sign, minus: Self) -> Self {
        match sign {
            Sign::Minus => self.equals_u8(minus).clears(self),
            Sign::None => self,
        }
    }

    /// The value of each four digits, in 32 bits: 1 2 3 4, then 12 34, then 1234.
    #[inline(always)]
    fn fours(self) -> Self {
        self.weigh_u8(EACH_U16 * (1 << 8 | 10)).weigh_u16(weights(100))
    }

    /// The first 32 bits of each lane times `scale`, plus the second 32.
    #[inline(always)]
    fn join(self, scale: u64) -> Self {
        self.mul_low_u32(scale) + (self >> 32)
    }
}

/// For `weigh_u16`: the first of each two counts `scale` times, and the second once.
#[inline]
fn weights(scale: u64) -> u64 {
    (1 << 16 | scale) * (1 << 32 | 1)
}
