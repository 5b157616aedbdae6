//! The kernel for every other machine: safe code on eight bytes at a time.

use super::token::Lane;

const EACH: u64 = u64::MAX / 0xFF;
const TOPS: u64 = EACH << 7;

#[inline]
fn word(lane: &Lane, half: usize) -> u64 {
    u64::from_le_bytes(lane[8 * half..][..8].try_into().unwrap())
}

/// Marks the ASCII bytes at which an odd number of `steps` has been reached.
#[inline]
fn mask(lane: &Lane, steps: &[u64]) -> u16 {
    let half = |half| {
        let bytes = word(lane, half);
        let tops = steps.iter().fold(0, |tops, step| tops ^ ((bytes | TOPS) - EACH * step));
        // The product gathers the top bit of each byte in its own top byte.
        ((tops & !bytes & TOPS).wrapping_mul(0x2_0408_1020_4081) >> 56) as u16
    };
    half(0) | half(1) << 8
}

#[inline]
pub fn whitespace(lane: &Lane) -> u16 {
    mask(lane, &[9, 11, 12, 14, 32, 33])
}

#[inline]
pub fn points(lane: &Lane) -> u16 {
    mask(lane, &[46, 47])
}

#[inline(always)]
pub fn eights(first: [&Lane; 2], second: [&Lane; 2]) -> Option<[u64; 4]> {
    Some([eight(first, 0)?, eight(first, 1)?, eight(second, 0)?, eight(second, 1)?])
}

/// Each multiplication joins neighbours: digits into twos, then fours, then eight.
#[inline]
fn eight([lane, mask]: [&Lane; 2], half: usize) -> Option<u64> {
    let ones = (word(lane, half) ^ (EACH * 48)) & word(mask, half);
    let over_nine = (ones.wrapping_add(EACH * (127 - 9)) | ones) & TOPS;
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0xFF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0xFFFF_0000_FFFF;
    (over_nine == 0).then_some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}
