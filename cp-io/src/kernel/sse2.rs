//! The kernel for x86-64. Stable std has no safe vector operations, hence the `unsafe`.

use std::arch::x86_64::*;

use super::{tail_mask, EIGHT_DIGITS};

#[inline(always)]
fn load(lane: &[u8; 16]) -> __m128i {
    // SAFETY: the reference covers the 16 bytes, and this load needs no alignment.
    unsafe { _mm_loadu_si128(lane.as_ptr().cast()) }
}

#[inline(always)]
pub fn whitespace(lane: &[u8; 16]) -> u16 {
    let bytes = load(lane);
    // SAFETY: every x86-64 processor has SSE2.
    unsafe {
        let equal = |bytes, byte: u8| _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte as i8));
        // Tab and carriage return differ in one bit, so one comparison finds both.
        let tab_or_return = equal(_mm_or_si128(bytes, _mm_set1_epi8(4)), b'\r');
        let feeds = _mm_or_si128(equal(bytes, b'\n'), equal(bytes, b'\x0C'));
        let all = _mm_or_si128(_mm_or_si128(tab_or_return, feeds), equal(bytes, b' '));
        _mm_movemask_epi8(all) as u16
    }
}

#[inline(always)]
pub fn points(lane: &[u8; 16]) -> u16 {
    // SAFETY: every x86-64 processor has SSE2.
    unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(load(lane), _mm_set1_epi8(b'.' as i8))) as u16 }
}

#[inline(always)]
pub fn number(lane: &[u8; 16], length: usize) -> Option<u64> {
    let digits = digits(lane, length);
    combine(digits, digits).map(|[value, _]| value)
}

#[inline(always)]
pub fn numbers(lanes: [&[u8; 16]; 2], lengths: [usize; 2]) -> Option<[u64; 2]> {
    combine(digits(lanes[0], lengths[0]), digits(lanes[1], lengths[1]))
}

/// Turns the last `length` bytes from `b'0'..=b'9'` into `0..=9`, and the others into zero.
#[inline(always)]
fn digits(lane: &[u8; 16], length: usize) -> __m128i {
    let (bytes, mask) = (load(lane), load(tail_mask(length)));
    // SAFETY: every x86-64 processor has SSE2.
    unsafe { _mm_and_si128(_mm_xor_si128(bytes, _mm_set1_epi8(b'0' as i8)), mask) }
}

#[inline(always)]
fn combine(first: __m128i, second: __m128i) -> Option<[u64; 2]> {
    // SAFETY: every x86-64 processor has SSE2.
    let over_nine = unsafe {
        _mm_movemask_epi8(_mm_adds_epu8(_mm_max_epu8(first, second), _mm_set1_epi8(127 - 9)))
    };
    // Each multiplication joins neighbours: digits into twos, twos into fours, fours into eights.
    // SAFETY: every x86-64 processor has SSE2.
    let eights = unsafe {
        let twos = |ones| _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
        let fours = |ones| _mm_madd_epi16(twos(ones), _mm_set1_epi32(1 << 16 | 100));
        let both = _mm_packs_epi32(fours(first), fours(second));
        let eights = _mm_madd_epi16(both, _mm_set1_epi32(1 << 16 | 10_000));
        [_mm_cvtsi128_si64(eights), _mm_cvtsi128_si64(_mm_unpackhi_epi64(eights, eights))]
    };
    let join = |halves: i64| u64::from(halves as u32) * EIGHT_DIGITS + (halves as u64 >> 32);
    (over_nine == 0).then_some([join(eights[0]), join(eights[1])])
}
