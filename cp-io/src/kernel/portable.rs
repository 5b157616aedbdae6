//! The kernel for every other machine: safe code on eight bytes at a time.

use super::{tail_mask, EIGHT_DIGITS};

const EACH_BYTE: u64 = u64::MAX / 0xFF;

#[inline(always)]
fn words(lane: &[u8; 16]) -> [u64; 2] {
    let both = u128::from_le_bytes(*lane);
    [both as u64, (both >> 64) as u64]
}

#[inline(always)]
fn mask(lane: &[u8; 16], wanted: impl Fn(u8) -> bool) -> u16 {
    // The product gathers the low bit of each byte in its top byte.
    let gather = |flags: u64| (flags.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u16;
    let [low, high] = words(&std::array::from_fn(|index| u8::from(wanted(lane[index]))));
    gather(low) | gather(high) << 8
}

#[inline(always)]
pub fn whitespace(lane: &[u8; 16]) -> u16 {
    mask(lane, |byte| byte.is_ascii_whitespace())
}

#[inline(always)]
pub fn points(lane: &[u8; 16]) -> u16 {
    mask(lane, |byte| byte == b'.')
}

#[inline(always)]
pub fn number(lane: &[u8; 16], length: usize) -> Option<u64> {
    let (bytes, mask) = (words(lane), words(tail_mask(length)));
    let half = |index: usize| combine((bytes[index] ^ (EACH_BYTE * 0x30)) & mask[index]);
    Some(half(0)? * EIGHT_DIGITS + half(1)?)
}

#[inline(always)]
pub fn numbers(lanes: [&[u8; 16]; 2], lengths: [usize; 2]) -> Option<[u64; 2]> {
    Some([number(lanes[0], lengths[0])?, number(lanes[1], lengths[1])?])
}

/// Each multiplication joins neighbours: digits into twos, twos into fours, fours into eight.
#[inline(always)]
fn combine(digits: u64) -> Option<u64> {
    let over_nine = (digits.wrapping_add(EACH_BYTE * (127 - 9)) | digits) & (EACH_BYTE << 7);
    let twos = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    (over_nine == 0).then_some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}
