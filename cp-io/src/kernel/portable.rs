//! The kernel for any processor. A `u64` holds eight bytes, the first in its lowest.

use super::{EACH_U8, POINTS, TEN_TO_8, UNKNOWN, UNKNOWN_NATURAL, ZEROS};
use crate::tokens::{List, Tokens, MOST_TOKENS, PAD};

const TOP_BITS: u64 = EACH_U8 << 7;
/// The bytes that one mask covers.
const STRIDE: usize = 64;
/// The most bytes that an integer is read from.
const WIDEST: usize = 24;

/// From `WIDEST - n` on, this masks out the first `n` bytes.
const MASKS: &[u8; 2 * WIDEST] = &{
    let mut masks = [0; 2 * WIDEST];
    let mut index = WIDEST;
    while index < 2 * WIDEST {
        masks[index] = u8::MAX;
        index += 1;
    }
    masks
};

/// A token starts where whitespace stops, and ends where it resumes:
///
/// ```text
/// text      12 -3  a
/// blank     00100110
/// previous  10010011
/// starts    10010001
/// ends      00100100
/// ```
pub fn find(tokens: &mut Tokens) {
    let (mut started, mut ended, mut last_blank) = (0, 0, 1);
    for origin in (0..tokens.size).step_by(STRIDE) {
        let blank = whitespace(&tokens.padded[PAD + origin..][..STRIDE]);
        let previous = blank << 1 | last_blank;
        last_blank = blank >> (STRIDE - 1);
        append(&mut tokens.starts, &mut started, origin, previous & !blank);
        append(&mut tokens.ends, &mut ended, origin, blank & !previous);
    }
    tokens.measure(ended);
}

/// Bit `i` tells whether byte `i` is whitespace.
fn whitespace(bytes: &[u8]) -> u64 {
    // The product with this has the low bits of all eight bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; STRIDE];
    for (flag, &byte) in flags.iter_mut().zip(bytes) {
        // Rust 1.75 turns this into vector code, and `is_ascii_whitespace` into slower code.
        let is_control = (byte.wrapping_sub(b'\t') <= b'\r' - b'\t') & (byte != b'\x0B');
        *flag = u8::from(is_control | (byte == b' '));
    }
    flags.rchunks(8).fold(0, |mask, flags| mask << 8 | word(flags).wrapping_mul(GATHER) >> 56)
}

/// Adds the places of the ones in `mask` to the `count` offsets in `list`.
fn append(list: &mut List, count: &mut usize, origin: usize, mut mask: u64) {
    while mask != 0 {
        list[*count % MOST_TOKENS] = origin as u16 + mask.trailing_zeros() as u16;
        *count += 1;
        mask &= mask - 1;
    }
}

pub fn integers(tokens: &Tokens, values: &mut [i64]) {
    match tokens.longest {
        0..=8 => integers_up_to::<8>(tokens, values),
        9..=16 => integers_up_to::<16>(tokens, values),
        _ => integers_up_to::<WIDEST>(tokens, values),
    }
}

fn integers_up_to<const WIDTH: usize>(tokens: &Tokens, values: &mut [i64]) {
    for (token, value) in (0..MOST_TOKENS).zip(values) {
        let (is_negative, length) = sign_and_length(tokens, token);
        let size = magnitude::<WIDTH>(tokens.before(tokens.ends[token]), length);
        // Minus x is !(x - 1). A negative x - 1 means "-0", "-" or an overflow.
        let sign = -i64::from(is_negative);
        *value = match size.map(|size| sign.wrapping_add_unsigned(size)) {
            Some(lowered @ 0..) => lowered ^ sign,
            _ => UNKNOWN,
        };
    }
}

pub fn naturals(tokens: &Tokens, values: &mut [u64]) {
    for (token, value) in (0..MOST_TOKENS).zip(values) {
        let bytes = tokens.before::<WIDEST>(tokens.ends[token]);
        *value = magnitude(bytes, tokens.lengths[token].into()).unwrap_or(UNKNOWN_NATURAL);
    }
}

pub fn decimals(tokens: &Tokens, values: &mut [f64]) {
    for (token, value) in (0..MOST_TOKENS).zip(values) {
        let (is_negative, length) = sign_and_length(tokens, token);
        let size = decimal(tokens.before(tokens.ends[token]), length).unwrap_or(f64::NAN);
        *value = f64::from_bits(size.to_bits() | u64::from(is_negative) << 63);
    }
}

/// The length leaves out a minus.
fn sign_and_length(tokens: &Tokens, token: usize) -> (bool, usize) {
    let is_negative = tokens.after(tokens.starts[token])[0] == b'-';
    (is_negative, usize::from(tokens.lengths[token]).wrapping_sub(is_negative.into()))
}

/// The bytes before the point move on by one, over it: "12.625" is 12625, divided by 10^3.
fn decimal(bytes: [u8; 16], length: usize) -> Option<f64> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let points = u128::from(points(&bytes[8..])) << 64 | u128::from(points(&bytes));
    let places = points.leading_zeros() as usize / 8;
    if length == 0 || length > 16 || length == places + 1 {
        return None;
    }
    if places >= length {
        return Some(magnitude(bytes, length)? as f64);
    }
    let (open, moves) = (u128::from_le_bytes(bytes), u128::MAX >> (8 * places));
    let closed = (open & !moves) | (open << 8 & moves);
    Some(magnitude(closed.to_le_bytes(), length - 1)? as f64 / POWERS[places])
}

/// The top bit of each of eight bytes that is a point. Only zero stays below 128 when 127 is added.
fn points(bytes: &[u8]) -> u64 {
    let others = word(bytes) ^ ZEROS ^ POINTS;
    !(((others & !TOP_BITS) + !TOP_BITS) | others) & TOP_BITS
}

/// The value of the last `length` bytes. The others are cleared, so that the length needs no
/// branch: "5 67 123" is read as 00000123.
#[inline(always)]
fn magnitude<const WIDTH: usize>(bytes: [u8; WIDTH], length: usize) -> Option<u64> {
    let mask = &MASKS[WIDEST - WIDTH.checked_sub(length)?..];
    let mut value = 0u64;
    for start in (0..WIDTH).step_by(8) {
        let group = eight_digits((word(&bytes[start..]) ^ ZEROS) & word(&mask[start..]))?;
        value = value.checked_mul(TEN_TO_8)?.checked_add(group)?;
    }
    Some(value)
}

/// The value of eight bytes, if each is at most 9. Each product joins neighbours:
/// 1 2 3 4 5 6 7 8, then 12 34 56 78, then 1234 5678, then 12345678.
fn eight_digits(ones: u64) -> Option<u64> {
    if (ones.wrapping_add(EACH_U8 * (127 - 9)) | ones) & TOP_BITS != 0 {
        return None;
    }
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes[..8].try_into().unwrap())
}

/// Counts in runs whose total fits a byte, which the compiler turns into vector code.
pub fn count(text: &[u8], mask: u8, bits: u8) -> usize {
    let in_run = |run: &[u8]| run.iter().map(|byte| u8::from(byte & mask == bits)).sum::<u8>();
    text.chunks(128).map(|run| usize::from(in_run(run))).sum()
}
