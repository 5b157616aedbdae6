//! Converts integers, four at a time. The longest token of the batch picks the shortest way.

use super::quad::{quads, Eights, Number, Quad, Sign};
use super::vector::Avx2;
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
        let Number { magnitude, is_negative, faults } = number::<WIDTH>(quad, Sign::Minus);
        // Minus x is !(x - 1). The top bit of x - 1 shows "-0" and "-", as well as an overflow.
        let lowered = magnitude + is_negative;
        let is_known = lowered.clears(faults.equals(0));
        is_known.select(lowered ^ is_negative, UNKNOWN as u64).store(values);
    }
}

#[inline(always)]
pub fn naturals(cpu: Avx2, tokens: &Tokens, values: &mut [u64]) {
    for (quad, values) in quads(cpu, tokens, values) {
        let Number { magnitude, faults, .. } = up_to_twenty_four(quad, Sign::None);
        faults.equals(0).select(magnitude, UNKNOWN_NATURAL).store(values);
    }
}

#[inline(always)]
fn number<const WIDTH: usize>(quad: Quad, sign: Sign) -> Number {
    match WIDTH {
        8 => quad.eights(sign).number(),
        16 => quad.sixteens(sign, quad.lengths()).number(),
        _ => up_to_twenty_four(quad, sign),
    }
}

/// The last eight digits are converted apart: 12345678901 is 123 * 10^8 + 45678901.
#[inline(always)]
fn up_to_twenty_four(quad: Quad, sign: Sign) -> Number {
    let lengths = quad.lengths();
    let upper = quad.sixteens(sign, lengths - 8).number();
    let Number { magnitude, is_negative, .. } = upper;

    // A short token's tail starts with other text, and maybe with its minus, which counts -1 here.
    let digit_count = match sign {
        Sign::Minus => lengths + is_negative,
        Sign::None => lengths,
    };
    let foreign_bits = quad.cpu.each(64).saturating_sub_u16(digit_count << 3);
    let digits = quad.tails() & (quad.cpu.each(u64::MAX) << foreign_bits);
    let lower = Eights { digits, is_negative }.number();

    let excess = lengths.saturating_sub_u16(24) | magnitude.exceeds(u64::MAX / TEN_TO_8 - 1);
    // AVX2 multiplies only 32 bits by 32.
    let scaled = magnitude.mul_low_u32(TEN_TO_8) + ((magnitude >> 32).mul_low_u32(TEN_TO_8) << 32);
    let faults = upper.faults | lower.faults | excess;
    Number { magnitude: scaled + lower.magnitude, is_negative, faults }
}
