//! Converts integers, four at a time. The longest token of the batch picks the shortest way.

use super::quad::{quads, weights, Quad, MINUS};
use super::vector::{Avx2, Vector};
use crate::kernel::{Values, EACH_U8, TEN_TO_8, UNKNOWN, UNKNOWN_NATURAL};
use crate::tokens::Tokens;

/// What a token may start with, besides a digit.
#[derive(Clone, Copy, PartialEq)]
enum Sign {
    Minus,
    None,
}

struct Numbers {
    magnitudes: Vector,
    is_negative: Vector,
    /// A lane with a byte over 9 here has no number.
    greatest: Vector,
}

pub fn integers(cpu: Avx2, tokens: &Tokens, values: &mut Values<i64>) {
    match (tokens.longest, tokens.is_plain) {
        (0..=8, true) => plain::<8>(cpu, tokens, values),
        (9..=16, true) => plain::<16>(cpu, tokens, values),
        (17..=18, true) => plain::<24>(cpu, tokens, values),
        (0..=8, false) => signed::<8>(cpu, tokens, values),
        (9..=16, false) => signed::<16>(cpu, tokens, values),
        _ => signed::<24>(cpu, tokens, values),
    }
}

/// Digits alone, too few to overflow, need no sign and no check.
fn plain<const WIDTH: usize>(cpu: Avx2, tokens: &Tokens, values: &mut Values<i64>) {
    cpu.enter(
        #[inline(always)]
        || {
            for (quad, values) in quads(cpu, tokens, values) {
                numbers::<WIDTH>(quad, Sign::None).magnitudes.store(values);
            }
        },
    )
}

fn signed<const WIDTH: usize>(cpu: Avx2, tokens: &Tokens, values: &mut Values<i64>) {
    cpu.enter(
        #[inline(always)]
        || {
            for (quad, values) in quads(cpu, tokens, values) {
                let Numbers { magnitudes, is_negative, greatest } =
                    numbers::<WIDTH>(quad, Sign::Minus);
                let signed = (magnitudes ^ is_negative) - is_negative;
                // A sign that comes out wrong means an overflow, "-0" or "-".
                let is_known = (signed ^ is_negative).clears(greatest.all_digits());
                is_known.select(signed, UNKNOWN as u64).store(values);
            }
        },
    )
}

pub fn naturals(cpu: Avx2, tokens: &Tokens, values: &mut Values<u64>) {
    cpu.enter(
        #[inline(always)]
        || {
            for (quad, values) in quads(cpu, tokens, values) {
                let Numbers { magnitudes, greatest, .. } = numbers::<24>(quad, Sign::None);
                greatest.all_digits().select(magnitudes, UNKNOWN_NATURAL).store(values);
            }
        },
    )
}

#[inline(always)]
fn numbers<const WIDTH: usize>(quad: Quad, sign: Sign) -> Numbers {
    match WIDTH {
        8 => up_to_eight(quad, sign),
        16 => up_to_sixteen(quad, sign, quad.lengths()),
        _ => up_to_twenty_four(quad, sign),
    }
}

/// A shift drops what follows the token, and brings in zeros: "-123 45 " becomes 00000123.
#[inline(always)]
fn up_to_eight(quad: Quad, sign: Sign) -> Numbers {
    let bytes = quad.first_eight();
    let spare_bits = quad.cpu.each(64) - (quad.lengths() << 3);
    let digits = without_sign(bytes, sign, quad.cpu.each(MINUS)) << spare_bits;
    Numbers {
        magnitudes: digits.eights(),
        is_negative: bytes.starts_with_minus(),
        greatest: digits,
    }
}

/// Converts the first `lengths` bytes of each token. No shift spans 16 bytes, so these are picked:
/// a length of 3 takes places -13 to 2, and a negative place gives zero.
#[inline(always)]
fn up_to_sixteen(quad: Quad, sign: Sign, lengths: Vector) -> Numbers {
    const PLACES: &[u8; 16] = &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
    let places = quad.cpu.load_halves(PLACES, PLACES).sub_u8(EACH_U8 * 16);
    let minus = quad.cpu.load(&[MINUS, 0, MINUS, 0]);
    let (even, odd) = quad.first_sixteen();
    let is_negative = even.first_lanes(odd).starts_with_minus();

    // In each half, byte 0 has the even token's length and byte 8 the odd one's.
    let even = without_sign(even, sign, minus).pick_u8(places.add_u8(lengths.pick_u8(0)));
    let odd = without_sign(odd, sign, minus).pick_u8(places.add_u8(lengths.pick_u8(EACH_U8 * 8)));

    let eights = even.fours().narrow_u32(odd.fours()).weigh_u16(weights(10_000));
    let greatest = even.first_lanes(odd).max_u8(even.second_lanes(odd));
    Numbers { magnitudes: eights.join(TEN_TO_8), is_negative, greatest }
}

/// The last eight digits are converted apart: 12345678901 is 123 * 10^8 + 45678901.
#[inline(always)]
fn up_to_twenty_four(quad: Quad, sign: Sign) -> Numbers {
    let lengths = quad.lengths();
    let head = up_to_sixteen(quad, sign, lengths - 8);

    // A short token's tail starts with other text, and maybe with its minus, which counts -1 here.
    let digits = if sign == Sign::Minus { lengths + head.is_negative } else { lengths };
    let foreign_bits = quad.cpu.each(64).saturating_sub_u16(digits << 3);
    let tail = quad.last_eight() & (quad.cpu.each(u64::MAX) << foreign_bits);

    let upper = head.magnitudes;
    let is_too_large = lengths.exceeds(24) | upper.exceeds(u64::MAX / TEN_TO_8 - 1);
    // AVX2 multiplies only 32 bits by 32.
    let scaled = upper.mul_low_u32(TEN_TO_8) + ((upper >> 32).mul_low_u32(TEN_TO_8) << 32);
    Numbers {
        magnitudes: scaled + tail.eights(),
        is_negative: head.is_negative,
        greatest: head.greatest.max_u8(tail) | is_too_large,
    }
}

/// Turns a leading minus into a zero. `minus` has one where each token starts, and zeros elsewhere.
#[inline(always)]
fn without_sign(bytes: Vector, sign: Sign, minus: Vector) -> Vector {
    match sign {
        Sign::Minus => bytes.equals_u8(minus).clears(bytes),
        Sign::None => bytes,
    }
}
