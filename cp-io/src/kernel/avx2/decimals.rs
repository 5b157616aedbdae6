//! Converts decimals, four at a time. Each becomes an integer, and is divided by a power of ten:
//!
//! ```text
//! aligned   00012.625
//! distance  987654321    the point is 4 from the end, so there are three places
//! closed    000012625    divided by 10^3, and given the sign
//! ```
//!
//! Only one byte is taken out, so a second point is left, and is no digit.

use super::quad::{quads, Number, Quad, Sign, EVEN, ODD, PLACES};
use super::vector::{Avx2, Vector};
use crate::kernel::POINTS;
use crate::tokens::Tokens;

/// The bits of the floats NaN, 1, 10^8, 2^52 and -2^52.
const NAN: u64 = u64::MAX;
const ONE: u64 = 0x3FF0_0000_0000_0000;
const TEN_TO_8: u64 = 0x4197_D784_0000_0000;
const TWO_TO_52: u64 = 0x4330_0000_0000_0000;
const MINUS_TWO_TO_52: u64 = 1 << 63 | TWO_TO_52;

const DISTANCES: &[u8; 16] = &[16, 15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1];

#[inline(always)]
pub fn decimals(cpu: Avx2, tokens: &Tokens, values: &mut [f64]) {
    if tokens.longest <= 8 {
        for (quad, values) in quads(cpu, tokens, values) {
            up_to_eight(quad).store(values);
        }
    } else {
        for (quad, values) in quads(cpu, tokens, values) {
            up_to_sixteen(quad).store(values);
        }
    }
}

/// The bytes before the point move on by one, over it.
#[inline(always)]
fn up_to_eight(quad: Quad) -> Vector {
    const LAST_DISTANCES: u64 = u64::from_le_bytes([8, 7, 6, 5, 4, 3, 2, 1]);
    let digits = quad.eights(Sign::Minus);
    let distance = (digits.equals_u8(POINTS) & LAST_DISTANCES).distance_u8(0);
    // With no point the shift is huge, and nothing moves.
    let moves = quad.cpu.each(u64::MAX) >> ((distance - 1) << 3);
    let digits = moves.clears(digits) | (moves & digits << 8);
    finish(quad, Number::from_eights(digits), distance)
}

/// The same, by picking: a place up to that of the point takes the byte before it.
#[inline(always)]
fn up_to_sixteen(quad: Quad) -> Vector {
    let even = quad.sixteens(EVEN, Sign::Minus, quad.lengths());
    let odd = quad.sixteens(ODD, Sign::Minus, quad.lengths());
    let distances = quad.cpu.load_halves(DISTANCES, DISTANCES);
    let at_even = even.equals_u8(POINTS) & distances;
    let at_odd = odd.equals_u8(POINTS) & distances;
    let distance = (at_even.first_lanes(at_odd) | at_even.second_lanes(at_odd)).distance_u8(0);

    // With no point this is 127, and nothing moves.
    let fraction = (distance - 1) & 127;
    let places = quad.cpu.load_halves(PLACES, PLACES);
    let even = even.pick_u8(places.add_u8(distances.exceeds_i8(fraction.spread(EVEN))));
    let odd = odd.pick_u8(places.add_u8(distances.exceeds_i8(fraction.spread(ODD))));
    finish(quad, Number::from_sixteens(even, odd), distance)
}

/// `distance` is that of the point from the end, or zero if there is none.
#[inline(always)]
fn finish(quad: Quad, number: Number, distance: Vector) -> Vector {
    let Number { magnitude, faults } = number;
    let is_negative = quad.is_negative();
    // ".5" is left out along with ".", "-" and "-.".
    let has_whole_part = (quad.lengths() + is_negative).exceeds(distance);
    let excess = quad.lengths().saturating_sub_u16(16) | magnitude >> 52;
    let is_known = has_whole_part & (faults | excess).equals(0);

    // AVX2 cannot convert 64-bit integers. But the float 2^52 + n has n as its low bits.
    let float = (magnitude | TWO_TO_52).add_f64(MINUS_TWO_TO_52);
    let quotient = float.div_f64(power_of_ten(quad.cpu, distance.saturating_sub_u16(1)));
    is_known.select(quotient | is_negative << 63, NAN)
}

/// A vector holds eight powers, since their low 32 bits are zero. 10^13 is 10^5 * 10^8.
#[inline(always)]
fn power_of_ten(cpu: Avx2, exponents: Vector) -> Vector {
    let powers = [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7];
    let high_bits = powers.map(|power: f64| (power.to_bits() >> 32) as u32);
    let small = cpu.load(&high_bits).pick_u32(exponents) << 32;
    small.mul_f64(exponents.exceeds(7).select(TEN_TO_8, ONE))
}
