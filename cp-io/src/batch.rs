//! The next few hundred tokens. One sweep finds them all, and the first request for a kind of
//! number converts them all. So words cost no conversion, and alternating types repeat none.

use std::ops::Range;

use super::kernel::{self, Values, UNKNOWN, UNKNOWN_NATURAL};
use super::tokens::{Tokens, MOST_TOKENS};

/// Every number of this many digits fits an `i64`.
const SIGNED_DIGITS: u16 = 18;

/// Each token as one kind of number.
struct Table<T> {
    values: Box<Values<T>>,
    /// Zero until the batch is converted.
    count: usize,
}

impl<T: Copy + Default> Table<T> {
    fn new() -> Self {
        Self { values: Box::new([T::default(); MOST_TOKENS]), count: 0 }
    }

    #[inline(always)]
    fn get(&self, token: usize) -> Option<T> {
        if token < self.count {
            Some(self.values[token % MOST_TOKENS])
        } else {
            None
        }
    }

    fn fill(&mut self, tokens: &Tokens, convert: fn(&Tokens, &mut Values<T>)) {
        if self.count < tokens.count {
            convert(tokens, &mut self.values);
            self.count = tokens.count;
        }
    }
}

/// Where a method gives `None`, that means "convert, or ask `str::parse`", never "bad input".
pub struct Batch {
    tokens: Tokens,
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
    pub(super) fn new() -> Self {
        Self {
            tokens: Tokens::new(),
            origin: 0,
            next: 0,
            integers: Table::new(),
            naturals: Table::new(),
            decimals: Table::new(),
        }
    }

    /// Starts over with the tokens at the head of `input` that have whitespace after them.
    pub fn load(&mut self, origin: u64, input: &[u8]) {
        self.tokens.set_text(input);
        kernel::index(&mut self.tokens);
        self.origin = origin;
        self.next = 0;
        self.integers.count = 0;
        self.naturals.count = 0;
        self.decimals.count = 0;
    }

    #[inline(always)]
    pub fn is_spent(&self) -> bool {
        self.next >= self.tokens.count
    }

    #[inline(always)]
    pub fn token(&self, token: usize) -> Option<&[u8]> {
        if token < self.tokens.count {
            Some(self.tokens.get(token))
        } else {
            None
        }
    }

    /// Where in the stream a token is.
    pub fn span(&self, token: usize) -> Option<Range<u64>> {
        let length = self.token(token)?.len();
        let start = self.origin + u64::from(self.tokens.starts[token]);
        Some(start..start + length as u64)
    }

    pub fn convert_integers(&mut self) {
        self.integers.fill(&self.tokens, kernel::integers);
    }

    #[inline(always)]
    pub fn integer<T: TryFrom<i64>>(&self) -> Option<T> {
        narrow(self.integers.get(self.next)?)
    }

    /// The converted integers from `token` on, for [`narrow`].
    #[inline]
    pub fn integers_from(&self, token: usize) -> &[i64] {
        self.integers.values.get(token..self.integers.count).unwrap_or_default()
    }

    pub fn convert_naturals(&mut self) {
        if self.tokens.longest > SIGNED_DIGITS {
            self.naturals.fill(&self.tokens, kernel::naturals);
        } else {
            self.convert_integers();
        }
    }

    #[inline(always)]
    pub fn natural(&self) -> Option<u64> {
        match self.naturals.get(self.next) {
            None => self.integer(),
            Some(UNKNOWN_NATURAL) => None,
            known => known,
        }
    }

    pub fn convert_decimals(&mut self) {
        self.decimals.fill(&self.tokens, kernel::decimals);
    }

    #[inline(always)]
    pub fn double(&self) -> Option<f64> {
        match self.decimals.get(self.next) {
            Some(value) if !value.is_nan() => Some(value),
            _ => None,
        }
    }

    /// Rounding to `f64` and then to `f32` gives what rounding once gives, unless the first lands
    /// halfway between two `f32`s, as 16777217 does.
    #[inline(always)]
    pub fn single(&self) -> Option<f32> {
        const STEP: u64 = 1 << (f64::MANTISSA_DIGITS - f32::MANTISSA_DIGITS);
        match self.double() {
            Some(value) if value.to_bits() % STEP != STEP / 2 => Some(value as f32),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn ascii(&self) -> Option<char> {
        match self.token(self.next)? {
            &[byte] if byte.is_ascii() => Some(byte.into()),
            _ => None,
        }
    }
}

/// A converted integer as a `T`, if it is known and fits.
#[inline(always)]
pub fn narrow<T: TryFrom<i64>>(value: i64) -> Option<T> {
    match T::try_from(value) {
        Ok(narrowed) if value != UNKNOWN => Some(narrowed),
        _ => None,
    }
}
