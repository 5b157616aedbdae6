//! Converts integers, four at a time. The longest token of the batch picks the shortest way.

use super::quad::{quads, Number, Quad, Sign, EVEN, ODD};
use super::vector::{Avx2, Vector};
use crate::kernel::{SIGNED_DIGITS, TEN_TO_8, UNKNOWN, UNKNOWN_NATURAL};
use crate::tokens::Tokens;

#[inline(always)]
pub fn integers(cpu: Avx2, tokens: &Tokens, values: &mut [i64]) {
    match tokens.longest {
        0..=8 => integers_up_to::<8>(cpu, tokens, values),
        9..=16 => integers_up_to::<16>(cpu, tokens, values),
        _ => integers_up_to::<24>(cpu, tokens, values),
    }
}

#[inline(always)]
fn integers_up_to<const WIDTH: usize>(cpu: Avx2, tokens: &Tokens, values: &mut [i64]) {
    // Digits alone, too few to overflow, need no sign and no check.
    if tokens.is_plain && tokens.longest <= SIGNED_DIGITS {
        for (quad, values) in quads(cpu, tokens, values) {
            number::<WIDTH>(quad, Sign::None).magnitude.store(values);
        }
        return;
    }
    for (quad, values) in quads(cpu, tokens, values) {
        let Number { magnitude, faults } = number::<WIDTH>(quad, Sign::Minus);
        let is_negative = quad.is_negative();
        // Minus x is !(x - 1). A negative x - 1 means "-0", "-" or an overflow.
        let lowered = magnitude + is_negative;
        let is_known = cpu.each(0).exceeds(lowered).clears(faults.equals(0));
        is_known.select(lowered ^ is_negative, UNKNOWN as u64).store(values);
    }
}

#[inline(always)]
pub fn naturals(cpu: Avx2, tokens: &Tokens, values: &mut [u64]) {
    for (quad, values) in quads(cpu, tokens, values) {
        let Number { magnitude, faults } = up_to_twenty_four(quad, Sign::None);
        faults.equals(0).select(magnitude, UNKNOWN_NATURAL).store(values);
    }
}

#[inline(always)]
fn number<const WIDTH: usize>(quad: Quad, sign: Sign) -> Number {
    match WIDTH {
        8 => Number::from_eights(quad.eights(sign)),
        16 => up_to_sixteen(quad, sign, quad.lengths()),
        _ => up_to_twenty_four(quad, sign),
    }
}

#[inline(always)]
fn up_to_sixteen(quad: Quad, sign: Sign, lengths: Vector) -> Number {
    Number::from_sixteens(quad.sixteens(EVEN, sign, lengths), quad.sixteens(ODD, sign, lengths))
}

/// The last eight digits are converted apart: 12345678901 is 123 * 10^8 + 45678901.
#[inline(always)]
fn up_to_twenty_four(quad: Quad, sign: Sign) -> Number {
    let lengths = quad.lengths();
    let Number { magnitude: upper, faults } = up_to_sixteen(quad, sign, lengths - 8);

    // A short token's tail starts with other text, and maybe with its minus, which counts -1 here.
    let digits = match sign {
        Sign::Minus => lengths + quad.is_negative(),
        Sign::None => lengths,
    };
    let foreign_bits = quad.cpu.each(64).saturating_sub_u16(digits << 3);
    let lower = Number::from_eights(quad.tails() & (quad.cpu.each(u64::MAX) << foreign_bits));

    // AVX2 multiplies only 32 bits by 32.
    let scaled = upper.mul_low_u32(TEN_TO_8) + ((upper >> 32).mul_low_u32(TEN_TO_8) << 32);
    let excess = lengths.saturating_sub_u16(24) | upper.exceeds(u64::MAX / TEN_TO_8 - 1);
    Number { magnitude: scaled + lower.magnitude, faults: faults | lower.faults | excess }
}
