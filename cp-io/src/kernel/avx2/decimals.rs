//! Converts decimals, four at a time. Each becomes 16 digits, with no point and zeros for the rest:
//!
//! ```text
//! bytes     -12.625 7 8.5 99
//! cleared   012.625000000000
//! is late   0001111111111111    13 places
//! digits    0126250000000000    divided by 10^13, and given the sign
//! ```
//!
//! 16 digits can pass 2^53. But if there are places, the last digit is zero, and any even number
//! below 2^54 is exact. If there are none, the division is by one, and only the sum rounds.

use super::quad::{quads, Quad, MINUS};
use super::vector::{Avx2, Vector};
use crate::kernel::{Values, POINTS};
use crate::tokens::Tokens;

/// The bits of the floats 1, 10^8, 2^52 and -2^52.
const ONE: u64 = 0x3FF0_0000_0000_0000;
const TEN_TO_8: u64 = 0x4197_D784_0000_0000;
const TWO_TO_52: u64 = 0x4330_0000_0000_0000;
const MINUS_TWO_TO_52: u64 = 1 << 63 | TWO_TO_52;

pub fn decimals(cpu: Avx2, tokens: &Tokens, values: &mut Values<f64>) {
    match tokens.longest {
        0..=8 => decimals_up_to::<8>(cpu, tokens, values),
        _ => decimals_up_to::<16>(cpu, tokens, values),
    }
}

fn decimals_up_to<const WIDTH: usize>(cpu: Avx2, tokens: &Tokens, values: &mut Values<f64>) {
    cpu.enter(
        #[inline(always)]
        || {
            for (quad, values) in quads(cpu, tokens, values) {
                convert::<WIDTH>(quad).store(values);
            }
        },
    )
}

/// `head` has the first eight bytes of each token, and `tail` the second eight.
#[inline(always)]
fn convert<const WIDTH: usize>(quad: Quad) -> Vector {
    let cpu = quad.cpu;
    let bits = quad.lengths() << 3;
    let tail_bits = if WIDTH > 8 { bits.saturating_sub_u16(64) } else { cpu.each(0) };
    let (even, odd) = quad.first_sixteen();
    let head = even.first_lanes(odd);
    let is_negative = head.starts_with_minus();
    let (head, head_is_late) = cut(cpu, head.equals_u8(MINUS).clears(head), bits);
    let (tail, tail_is_late) = cut(cpu, even.second_lanes(odd), tail_bits);
    let tail_is_late = tail_is_late | cpu.each(0).exceeds(head_is_late);

    // The late bytes move up by one, over the point.
    let head = head_is_late.clears(head) | (head_is_late & (head >> 8 | tail << 56));
    let tail = tail_is_late.clears(tail) | (tail_is_late & (tail >> 8));
    let places = cpu.each(0).sub_u8(head_is_late.add_u8(tail_is_late)).distance_u8(0);

    // ".5" is left out along with ".", "-" and "-.".
    let has_no_whole_part = (places - is_negative).exceeds(15);
    let is_unusual = has_no_whole_part | bits.exceeds(128);
    let is_known = (head.max_u8(tail) | is_unusual).all_digits();

    let digits = float(head.eights()).mul_f64(TEN_TO_8).add_f64(float(tail.eights()));
    let magnitude = digits.div_f64(power_of_ten(cpu, places));
    // All ones make a NaN.
    magnitude | is_negative << 63 | is_known.clears(u64::MAX)
}

/// Clears all but the first `bits` of each lane. Also marks the bytes from the first point on, or
/// else the cleared ones: `x | -x` sets every bit from the lowest one of `x` up.
#[inline(always)]
fn cut(cpu: Avx2, bytes: Vector, bits: Vector) -> (Vector, Vector) {
    let is_outside = cpu.each(u64::MAX) << bits;
    let inside = is_outside.clears(bytes);
    let stops = inside.equals_u8(POINTS) | is_outside;
    (inside, stops | (cpu.each(0) - stops))
}

/// AVX2 cannot convert 64-bit integers. But the float 2^52 + n has n as its low bits.
#[inline(always)]
fn float(integers: Vector) -> Vector {
    (integers | TWO_TO_52).add_f64(MINUS_TWO_TO_52)
}

/// A vector holds eight powers, since their low 32 bits are zero. 10^13 is 10^5 * 10^8.
#[inline(always)]
fn power_of_ten(cpu: Avx2, exponents: Vector) -> Vector {
    let powers = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    let high_bits = powers.map(|power: f64| (power.to_bits() >> 32) as u32);
    let small = cpu.load(&high_bits).pick_u32(exponents) << 32;
    small.mul_f64(exponents.exceeds(7).select(TEN_TO_8, ONE))
}
