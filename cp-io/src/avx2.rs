//! The loops over a batch, for processors with AVX2.
//!
//! Conversion takes four tokens at a time, a "quad", with one lane of 64 bits for each.
//!
//! # Safety
//!
//! Each function may be called only if [`is_present`]. `transmute` only makes vectors of plain
//! numbers, and a comment stands by each pointer.

// The intrinsic that takes a vector already says its type.
#![allow(clippy::missing_transmute_annotations)]

mod decimals;
#[cfg(test)]
mod tests;

use std::arch::x86_64::{_mm256_set1_epi64x as each, *};
use std::{mem::transmute, ops::Range};

use super::batch::{UNKNOWN, WINDOW};
pub use decimals::convert_decimals;

/// A minus, once an exclusive or with `b'0'` has turned digits into 0 to 9.
const MINUS: i64 = (b'-' ^ b'0') as i64;

/// For each mask of eight bits, the places of its ones, in 16 bits each: 1 and 4 for `0b1_0010`.
/// The lowest one goes in front of the entry of the mask without it.
static ONES: [u128; 256] = {
    let mut table = [0; 256];
    let mut mask = 1usize;
    while mask < 256 {
        table[mask] = table[mask & (mask - 1)] << 16 | mask.trailing_zeros() as u128;
        mask += 1;
    }
    table
};

/// The unit tests do without, so that the suite also covers the path that other processors take.
pub fn is_present() -> bool {
    !cfg!(test) && is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")
}

/// Lists the places in `block` where whitespace stops or resumes, in an empty `edges`. Bytes short
/// of a last 32 are left out, and so are tokens short of a last quad, unless there are no others.
///
/// ```text
/// text     12 -3  a
/// blank    00100110
/// changes  10110101
/// edges    0 23 5      "a" may go on, so it is left out
/// ```
#[target_feature(enable = "avx2,popcnt")]
pub unsafe fn find_tokens(text: &[u8], block: Range<usize>, edges: &mut Vec<u16>) {
    // The five whitespace bytes differ in their low four bits, so each finds itself in this table.
    let whitespace = transmute([*b" \0\0\0\0\0\0\0\0\t\n\0\x0C\r\0\0"; 2]);
    let mut offset = _mm_set1_epi16(block.start as i16);
    let (mut count, mut last_blank) = (0, 1);
    edges.reserve(block.len());
    for row in text[block].chunks_exact(32) {
        // SAFETY: a row has 32 bytes.
        let bytes = _mm256_loadu_si256(row.as_ptr().cast());
        let is_blank = _mm256_cmpeq_epi8(_mm256_shuffle_epi8(whitespace, bytes), bytes);
        let blank = _mm256_movemask_epi8(is_blank) as u32;
        for changes in (blank ^ (blank << 1 | last_blank)).to_le_bytes() {
            // Storing all eight needs no branch; the next store overwrites the spare ones.
            let places = _mm_add_epi16(transmute(ONES[usize::from(changes)]), offset);
            // SAFETY: no byte makes more than one edge, and there is room for one for each byte.
            _mm_storeu_si128(edges.as_mut_ptr().add(count).cast(), places);
            count += changes.count_ones() as usize;
            offset = _mm_add_epi16(offset, _mm_set1_epi16(8));
        }
        last_blank = blank >> 31;
    }
    // SAFETY: the first `count` were just written.
    edges.set_len(count - count % if count < 8 { 2 } else { 8 });
}

/// Converts each token of a whole quad as digits with an optional minus, or else to `UNKNOWN`.
/// A token is taken in parts of up to 8, 7 and 7 bytes: 1234567890 is 12345678 * 100 + 90.
#[target_feature(enable = "avx2")]
pub unsafe fn convert_integers(text: &[u8], edges: &[u16], values: &mut Vec<i64>) {
    let text = &text[..WINDOW];
    for quad in edges.chunks_exact(8) {
        // SAFETY: a quad has 16 bytes.
        let spans = _mm256_cvtepu32_epi64(_mm_lddqu_si128(quad.as_ptr().cast()));
        let lengths = _mm256_subs_epu16(_mm256_srli_epi64(spans, 16), spans);
        let [mut size, mut faults, sign] = convert_part(text, quad, lengths, MINUS);
        for offset in [8, 15] {
            let rest = _mm256_subs_epu16(lengths, each(offset as i64));
            if _mm256_testz_si256(rest, rest) == 1 {
                break;
            }
            let count = _mm256_min_epu16(rest, each(7));
            let [part, part_faults, _] = convert_part(&text[offset..], quad, count, 0);
            let powers = transmute([1, 10, 100, 1000, 10_000, 100_000, 1_000_000, 10_000_000]);
            let scale = _mm256_permutevar8x32_epi32(powers, count);
            // AVX2 multiplies only 32 bits by 32.
            let upper = _mm256_mul_epu32(_mm256_srli_epi64(size, 32), scale);
            let lower = _mm256_add_epi64(_mm256_mul_epu32(size, scale), part);
            size = _mm256_add_epi64(_mm256_slli_epi64(upper, 32), lower);
            // Up to 19 digits fit 64 bits.
            let is_too_long = _mm256_cmpgt_epi64(_mm256_add_epi64(lengths, sign), each(19));
            faults = _mm256_or_si256(faults, _mm256_or_si256(part_faults, is_too_long));
        }
        // Minus x is !(x - 1). A negative x - 1 means "-", an overflow, or "-0", which is no
        // unsigned number.
        let lowered = _mm256_add_epi64(size, sign);
        faults = _mm256_or_si256(faults, _mm256_srli_epi64(lowered, 63));
        let is_known = _mm256_cmpeq_epi64(faults, each(0));
        let value = _mm256_blendv_epi8(each(UNKNOWN), _mm256_xor_si256(lowered, sign), is_known);
        values.extend_from_slice(&transmute::<_, [i64; 4]>(value));
    }
}

/// Converts the first `count` bytes of each token, or the first eight. Gives their value, a lane
/// that is not zero if one is no digit, and all ones if the first is `minus`, which counts as a zero.
/// Only a token's first part may have a minus; for the others `minus` is 0, which changes nothing.
#[inline(always)]
unsafe fn convert_part(text: &[u8], quad: &[u16], count: __m256i, minus: i64) -> [__m256i; 3] {
    let start = |token: usize| text[quad[2 * token].into()..][..16].as_ptr().cast();
    // SAFETY: each pointer is to a slice of 16 bytes.
    let even = _mm256_loadu2_m128i(start(2), start(0));
    let bytes = _mm256_unpacklo_epi64(even, _mm256_loadu2_m128i(start(3), start(1)));
    let bytes = _mm256_xor_si256(bytes, _mm256_set1_epi8(b'0' as i8));
    let sign = _mm256_cmpeq_epi64(_mm256_and_si256(bytes, each(0xFF)), each(minus));
    let unsigned = _mm256_xor_si256(bytes, _mm256_and_si256(sign, each(minus)));
    // A shift drops what follows the part, and brings in zeros before it: 123 is 00000123.
    let spare_bits = _mm256_subs_epu16(each(64), _mm256_slli_epi64(count, 3));
    let digits = _mm256_sllv_epi64(unsigned, spare_bits);
    // Each product joins neighbours: 1 2 3 4, then 12 34, then 1234, and so on.
    let twos = _mm256_maddubs_epi16(digits, _mm256_set1_epi16(1 << 8 | 10));
    let fours = _mm256_madd_epi16(twos, _mm256_set1_epi32(1 << 16 | 100));
    let upper = _mm256_mul_epu32(fours, each(10_000));
    let size = _mm256_add_epi64(upper, _mm256_srli_epi64(fours, 32));
    [size, _mm256_subs_epu8(digits, _mm256_set1_epi8(9)), sign]
}
