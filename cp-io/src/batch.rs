//! The next few hundred tokens. One sweep finds them all, and the first request for a kind of
//! number converts them all. So words cost no conversion, and alternating types repeat none.

use std::{mem::take, ops::Range};

use super::kernel::{self, SIGNED_DIGITS, STEP, UNKNOWN, UNKNOWN_NATURAL};
use super::{buffer::run_length, tokens::Tokens};

/// Each token as one kind of number.
#[derive(Default)]
struct Table<T> {
    /// Empty until the batch is converted.
    values: Vec<T>,
    /// The values of an earlier batch. Overwriting them saves the time to zero new ones.
    spare: Vec<T>,
}

impl<T: Copy + Default> Table<T> {
    fn clear(&mut self) {
        if !self.values.is_empty() {
            self.spare = take(&mut self.values);
        }
    }

    fn fill(&mut self, tokens: &Tokens, convert: fn(&Tokens, &mut [T])) {
        if self.values.is_empty() {
            self.values = take(&mut self.spare);
            self.values.resize(tokens.count.next_multiple_of(STEP), T::default());
            convert(tokens, &mut self.values);
            self.values.truncate(tokens.count);
        }
    }
}

/// Where a method gives `None`, that means "convert, or ask `str::parse`", never "bad input".
#[derive(Default)]
pub struct Batch {
    pub tokens: Tokens,
    /// Where in the stream the text starts.
    origin: u64,
    /// The first unread token.
    pub next: usize,
    integers: Table<i64>,
    /// Stands in for `integers` where a `u64` may be too large for them.
    naturals: Table<u64>,
    decimals: Table<f64>,
}

impl Batch {
    /// Starts over with the tokens at the head of `input` that have whitespace after them.
    pub fn load(&mut self, origin: u64, input: &[u8]) {
        self.tokens.set_text(input);
        kernel::find(&mut self.tokens);
        self.origin = origin;
        self.next = 0;
        self.integers.clear();
        self.naturals.clear();
        self.decimals.clear();
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.next >= self.tokens.count
    }

    /// Where in the stream a token is.
    pub fn span(&self, token: usize) -> Option<Range<u64>> {
        let length = self.tokens.get(token)?.len();
        let start = self.origin + u64::from(self.tokens.starts[token]);
        Some(start..start + length as u64)
    }

    pub fn convert_integers(&mut self) {
        self.integers.fill(&self.tokens, kernel::integers);
    }

    #[inline]
    pub fn integer<T: TryFrom<i64>>(&self) -> Option<T> {
        match *self.integers.values.get(self.next)? {
            UNKNOWN => None,
            value => value.try_into().ok(),
        }
    }

    /// Takes up to `most` converted integers, as far as each `fits`.
    #[inline(always)]
    pub fn take_integers(&mut self, most: usize, fits: fn(i64) -> bool) -> &[i64] {
        let ready = self.integers.values.get(self.next..).unwrap_or_default();
        let ready = &ready[..ready.len().min(most)];
        let length = run_length(ready, |value| (value == UNKNOWN) | !fits(value));
        self.next += length;
        &ready[..length]
    }

    pub fn convert_naturals(&mut self) {
        if self.tokens.longest > SIGNED_DIGITS {
            self.naturals.fill(&self.tokens, kernel::naturals);
        } else {
            self.convert_integers();
        }
    }

    #[inline]
    pub fn natural(&self) -> Option<u64> {
        match self.naturals.values.get(self.next) {
            None => self.integer(),
            Some(&UNKNOWN_NATURAL) => None,
            Some(&value) => Some(value),
        }
    }

    pub fn convert_decimals(&mut self) {
        self.decimals.fill(&self.tokens, kernel::decimals);
    }

    #[inline]
    pub fn double(&self) -> Option<f64> {
        match self.decimals.values.get(self.next) {
            Some(&value) if !value.is_nan() => Some(value),
            _ => None,
        }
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

    #[inline]
    pub fn ascii(&self) -> Option<char> {
        match self.tokens.get(self.next)? {
            &[byte] if byte.is_ascii() => Some(byte.into()),
            _ => None,
        }
    }
}
