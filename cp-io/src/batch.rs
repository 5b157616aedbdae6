//! The next few hundred tokens. One sweep finds them all, and the first request for a kind of
//! number converts them all. So words cost no conversion, and alternating types repeat none.
//!
//! A batch only saves time. It may be empty, as it always is without AVX2, and it may leave any
//! value unknown. The reader then finds the token byte by byte, or asks `str::parse`. That keeps
//! results exact, and means that no code here ever judges input.

use std::ops::Range;

#[cfg(target_arch = "x86_64")]
use super::avx2;

/// Marks an integer that is left to `str::parse`. For a decimal, NaN does.
pub const UNKNOWN: i64 = i64::MIN;
/// The buffer has at least so many bytes, so a load at any `u16` offset needs no bounds check.
pub const WINDOW: usize = (1 << 16) + 32;

#[derive(Default)]
pub struct Batch {
    /// Where in the buffer each token starts, and then where it ends.
    edges: Vec<u16>,
    /// The first unread token.
    pub next: usize,
    /// Each is empty until the batch is converted to it.
    integers: Vec<i64>,
    decimals: Vec<f64>,
}

// Other processors never get a token, and so convert none.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
impl Batch {
    pub fn clear(&mut self) {
        self.next = 0;
        self.edges.clear();
        self.integers.clear();
        self.decimals.clear();
    }

    /// Fills an empty batch with tokens from the head of `unread`.
    pub fn load(&mut self, text: &[u8], unread: Range<usize>) {
        // This much text, with its edges and values, stays in the fastest cache.
        const BLOCK: usize = 4096;
        let end = unread.end.min(unread.start + BLOCK).min(u16::MAX.into());
        #[cfg(target_arch = "x86_64")]
        if unread.start < end && avx2::is_present() {
            // SAFETY: the processor has AVX2.
            unsafe { avx2::find_tokens(text, unread.start..end, &mut self.edges) };
        }
    }

    /// Where in the buffer a token is.
    #[inline]
    pub fn span(&self, token: usize) -> Option<Range<usize>> {
        let end = *self.edges.get(2 * token + 1)?;
        Some(self.edges[2 * token].into()..end.into())
    }

    pub fn convert_integers(&mut self, text: &[u8]) {
        #[cfg(target_arch = "x86_64")]
        if self.integers.is_empty() && !self.edges.is_empty() {
            // SAFETY: only a processor with AVX2 gets a batch with tokens.
            unsafe { avx2::convert_integers(text, &self.edges, &mut self.integers) };
        }
    }

    /// The next token's value, if that is known and fits.
    #[inline]
    pub fn integer<T: TryFrom<i64>>(&self) -> Option<T> {
        match *self.integers.get(self.next)? {
            UNKNOWN => None,
            value => value.try_into().ok(),
        }
    }

    pub fn convert_decimals(&mut self, text: &[u8]) {
        #[cfg(target_arch = "x86_64")]
        if self.decimals.is_empty() && !self.edges.is_empty() {
            // SAFETY: only a processor with AVX2 gets a batch with tokens.
            unsafe { avx2::convert_decimals(text, &self.edges, &mut self.decimals) };
        }
    }

    #[inline]
    pub fn double(&self) -> Option<f64> {
        self.decimals.get(self.next).copied().filter(|value| !value.is_nan())
    }

    /// Rounding to `f64` and then to `f32` gives what rounding once gives, unless the first lands
    /// halfway between two `f32`s, as 16777217 does.
    #[inline]
    pub fn single(&self) -> Option<f32> {
        const GAP: u64 = 1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS);
        match self.double() {
            Some(value) if value.to_bits() % GAP != GAP / 2 => Some(value as f32),
            _ => None,
        }
    }
}
