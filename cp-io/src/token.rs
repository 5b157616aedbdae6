//! Quick conversions of ordinary numbers. `None` means "ask `str::parse`", never "bad input".

use crate::kernel;

pub const WINDOW: usize = 2 * LANE;
const LANE: usize = 16;

const POWERS_OF_TEN: [u64; LANE + 1] = {
    let mut powers = [1; LANE + 1];
    let mut exponent = 1;
    while exponent <= LANE {
        powers[exponent] = 10 * powers[exponent - 1];
        exponent += 1;
    }
    powers
};

#[derive(Clone, Copy)]
pub struct Token<'a> {
    /// The bytes of the input that end where the token ends.
    pub(crate) window: &'a [u8; WINDOW],
    pub(crate) first: u8,
    pub(crate) length: usize,
}

impl Token<'_> {
    /// The bytes that end `back` bytes before the token does.
    #[inline(always)]
    fn lane(&self, back: usize) -> &[u8; LANE] {
        self.window[LANE - back..][..LANE].try_into().unwrap()
    }

    /// Takes off a minus sign and tells whether there was one, without a branch to mispredict.
    #[inline(always)]
    pub(crate) fn strip_minus(&mut self) -> bool {
        let negative = self.first == b'-';
        self.length -= usize::from(negative);
        negative
    }

    /// The value of up to 16 digits.
    #[inline(always)]
    pub(crate) fn short_number(self) -> Option<u64> {
        if !(1..=LANE).contains(&self.length) {
            return None;
        }
        kernel::number(self.lane(0), self.length)
    }

    /// The value of up to 32 digits, if it fits.
    #[inline(always)]
    pub(crate) fn long_number(self) -> Option<u64> {
        if !(1..=WINDOW).contains(&self.length) {
            return None;
        }
        let low_length = self.length.min(LANE);
        let lanes = [self.lane(LANE), self.lane(0)];
        let [high, low] = kernel::numbers(lanes, [self.length - low_length, low_length])?;
        high.checked_mul(POWERS_OF_TEN[LANE])?.checked_add(low)
    }

    /// A plain decimal of up to 15 digits. They and the power of ten are both exact as floats, so
    /// one division rounds as `str::parse` does.
    #[inline(always)]
    pub(crate) fn decimal(mut self) -> Option<f64> {
        let sign = u64::from(self.strip_minus()) << 63;
        let places = kernel::points(self.lane(0)).leading_zeros() as usize;
        let magnitude = if places < self.length && (2..=LANE).contains(&self.length) {
            let lanes = [self.lane(places + 1), self.lane(0)];
            let [whole, fraction] = kernel::numbers(lanes, [self.length - places - 1, places])?;
            let scale = POWERS_OF_TEN[places];
            (whole * scale + fraction) as i64 as f64 / scale as i64 as f64
        } else {
            self.short_number()? as f64
        };
        Some(f64::from_bits(magnitude.to_bits() | sign))
    }
}
