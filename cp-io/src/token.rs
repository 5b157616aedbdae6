//! Quick conversions of ordinary numbers. `None` means "ask `str::parse`", never "bad input".

use super::kernel;

pub type Lane = [u8; 16];

pub const WINDOW: usize = 32;
pub const EIGHT_DIGITS: u64 = 100_000_000;

/// The `WINDOW` bytes from offset `n` mask the last `n` bytes of a window.
const RAMP: &[u8; 2 * WINDOW] = &{
    let (mut ramp, mut index) = ([0; 2 * WINDOW], WINDOW);
    while index < 2 * WINDOW {
        ramp[index] = 0xFF;
        index += 1;
    }
    ramp
};
const POWERS: [f64; 16] =
    [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];

pub struct Token<'a> {
    /// The bytes of the input that end where the token ends.
    pub window: &'a [u8; WINDOW],
    pub first: u8,
    pub length: usize,
}

#[inline]
pub fn lane(bytes: &[u8], start: usize) -> &Lane {
    bytes[start..start + 16].try_into().unwrap()
}

impl Token<'_> {
    /// Takes off a minus sign and tells whether there was one, without a branch to mispredict.
    /// `None` if nothing is left.
    #[inline]
    pub fn strip_minus(&mut self) -> Option<bool> {
        let negative = self.first == b'-';
        self.length -= usize::from(negative);
        (self.length > 0).then_some(negative)
    }

    /// The value of 1 to 16 digits, or of 24 if `is_wide`.
    #[inline(always)]
    pub fn number(&self, is_wide: bool) -> Option<u64> {
        if self.length > if is_wide { 24 } else { 16 } {
            return None;
        }
        let part = |start| [lane(self.window, start), lane(RAMP, start + self.length)];
        let [high, low, _, top] = kernel::eights(part(16), part(if is_wide { 0 } else { 16 }))?;
        let top = if is_wide { top.checked_mul(EIGHT_DIGITS * EIGHT_DIGITS)? } else { 0 };
        top.checked_add(high * EIGHT_DIGITS + low)
    }
}

/// A plain decimal of up to 15 digits. They and the power of ten are both exact as floats, so
/// one division rounds as `str::parse` does.
#[inline(always)]
pub fn decimal(mut token: Token) -> Option<f64> {
    let sign = u64::from(token.strip_minus()?) << 63;
    let last = lane(token.window, 16);
    let places = kernel::points(last).leading_zeros() as usize;
    let magnitude = if (2..=16).contains(&token.length) && places < token.length {
        let whole = token.length - places - 1;
        let before = [lane(token.window, 15 - places), lane(RAMP, 16 + whole)];
        let [a, b, c, d] = kernel::eights(before, [last, lane(RAMP, 16 + places)])?;
        let join = |high, low| (high * EIGHT_DIGITS + low) as f64;
        (join(a, b) * POWERS[places] + join(c, d)) / POWERS[places]
    } else {
        token.number(false)? as f64
    };
    Some(f64::from_bits(magnitude.to_bits() | sign))
}
