//! The kernel for x86-64. Rust 1.75 has no safe vector operations, hence the `unsafe`.

use std::arch::x86_64::*;

use super::token::Lane;

#[inline]
fn load(lane: &Lane) -> __m128i {
    // SAFETY: the reference covers the 16 bytes, and this load needs no alignment.
    unsafe { _mm_loadu_si128(lane.as_ptr().cast()) }
}

/// Bit `i` tells whether byte `i` is whitespace.
#[inline]
pub fn whitespace(lane: &Lane) -> u16 {
    // SAFETY: every x86-64 processor has SSE2.
    unsafe {
        let is = |byte| _mm_cmpeq_epi8(load(lane), _mm_set1_epi8(byte));
        // The shift makes bytes 9 to 13 the highest. Rust does not count 11 as whitespace.
        let shifted = _mm_add_epi8(load(lane), _mm_set1_epi8(127 - 13));
        let controls = _mm_cmpgt_epi8(shifted, _mm_set1_epi8(127 - 5));
        _mm_movemask_epi8(_mm_xor_si128(controls, _mm_or_si128(is(11), is(32)))) as u16
    }
}

/// Bit `i` tells whether byte `i` is a decimal point.
#[inline]
pub fn points(lane: &Lane) -> u16 {
    // SAFETY: every x86-64 processor has SSE2.
    unsafe { _mm_movemask_epi8(_mm_cmpeq_epi8(load(lane), _mm_set1_epi8(b'.' as i8))) as u16 }
}

/// Takes two lanes, each with a mask of the bytes that count. If those are all digits, gives the
/// value of each run of eight bytes.
#[inline]
pub fn eights(first: [&Lane; 2], second: [&Lane; 2]) -> Option<[u64; 4]> {
    // SAFETY: every x86-64 processor has SSE2.
    let (over_nine, [a, b]) = unsafe {
        let digits = |[lane, mask]: [_; 2]| {
            _mm_and_si128(_mm_xor_si128(load(lane), _mm_set1_epi8(48)), load(mask))
        };
        let (first, second) = (digits(first), digits(second));
        let over_nine = _mm_adds_epu8(_mm_max_epu8(first, second), _mm_set1_epi8(127 - 9));
        // Each multiplication joins neighbours: digits into twos, then fours, then eights.
        let twos = |ones| _mm_srli_epi16(_mm_mullo_epi16(ones, _mm_set1_epi16(10 << 8 | 1)), 8);
        let fours = |ones| _mm_madd_epi16(twos(ones), _mm_set1_epi32(1 << 16 | 100));
        let both = _mm_packs_epi32(fours(first), fours(second));
        let eights = _mm_madd_epi16(both, _mm_set1_epi32(1 << 16 | 10_000));
        (_mm_movemask_epi8(over_nine), std::mem::transmute::<__m128i, [u64; 2]>(eights))
    };
    (over_nine == 0).then_some([a as u32 as u64, a >> 32, b as u32 as u64, b >> 32])
}
