//! The loops over a whole batch. Each goes to AVX2 if the processor has it, or to portable code.
//!
//! A conversion gives a token the value that `str::parse` gives it, or a mark that leaves it to
//! `str::parse`. So a kernel need only know ordinary numbers, and never judges input.

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;

use super::tokens::Tokens;

/// A conversion needs room for a multiple of this many values. The spare ones mean nothing.
pub const STEP: usize = 4;
/// Every number of this many digits fits an `i64`.
pub const SIGNED_DIGITS: u16 = 18;

/// The marks of integers and of naturals. That of decimals is NaN.
pub const UNKNOWN: i64 = i64::MIN;
pub const UNKNOWN_NATURAL: u64 = u64::MAX;

/// Times a byte, this is that byte in all eight places.
const EACH_U8: u64 = u64::MAX / 0xFF;
/// An exclusive or with these turns digits into 0 to 9, and any other byte into more.
pub const ZEROS: u64 = EACH_U8 * b'0' as u64;
/// Eight points, after that exclusive or.
const POINTS: u64 = EACH_U8 * (b'.' ^ b'0') as u64;
pub const TEN_TO_8: u64 = 100_000_000;

/// Calls a function of the best kernel. The unit tests take the portable one.
macro_rules! best_kernel {
    ($function:ident($($argument:ident),+)) => {{
        #[cfg(all(target_arch = "x86_64", not(test)))]
        if let Some(cpu) = avx2::Avx2::detect() {
            return cpu.enter(#[inline(always)] || avx2::$function(cpu, $($argument),+));
        }
        portable::$function($($argument),+)
    }};
}

/// Finds the tokens in the text, and fills in the other fields.
pub fn find(tokens: &mut Tokens) {
    best_kernel!(find(tokens))
}

/// Converts digits with an optional minus. "-0" is left out, since it is no unsigned number.
pub fn integers(tokens: &Tokens, values: &mut [i64]) {
    best_kernel!(integers(tokens, values))
}

/// Converts digits alone.
pub fn naturals(tokens: &Tokens, values: &mut [u64]) {
    best_kernel!(naturals(tokens, values))
}

/// Converts up to 15 digits in 16 bytes, with an optional minus and point. The digits and the power
/// of ten are both exact as floats, so one division rounds as `str::parse` does.
pub fn decimals(tokens: &Tokens, values: &mut [f64]) {
    best_kernel!(decimals(tokens, values))
}

/// How many bytes have `bits` under `mask`.
#[inline(never)]
pub fn count(text: &[u8], mask: u8, bits: u8) -> usize {
    best_kernel!(count(text, mask, bits))
}

#[cfg(test)]
mod tests;
