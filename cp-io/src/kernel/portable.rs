//! The kernel for any processor. A `u64` holds eight bytes, the first in its lowest.

use super::{Values, EACH_U16, EACH_U8, POINTS, TEN_TO_8, UNKNOWN, UNKNOWN_NATURAL, ZEROS};
use crate::tokens::{Offsets, Tokens, MOST_TOKENS, PAD};

const TOP_BITS: u64 = EACH_U8 << 7;

/// For each mask of eight bits: the places of its first four ones as `u16`s, and its count of ones.
static ONES: [(u64, usize); 256] = {
    let mut table = [(0, 0); 256];
    let mut mask = 1usize;
    while mask < 256 {
        let (later_places, later_count) = table[mask & (mask - 1)];
        table[mask] = (later_places << 16 | mask.trailing_zeros() as u64, later_count + 1);
        mask += 1;
    }
    table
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
pub fn index(tokens: &mut Tokens) {
    let (mut started, mut ended) = (0, 0);
    let mut last_blank = 1;
    let text = &tokens.padded[PAD..][..tokens.length.next_multiple_of(PAD)];
    for (stride, bytes) in text.chunks_exact(PAD).enumerate() {
        let blank = whitespace(bytes);
        let previous = blank << 1 | last_blank;
        last_blank = blank >> (PAD - 1);
        started = append(&mut tokens.starts, started, stride * PAD, previous & !blank);
        ended = append(&mut tokens.ends, ended, stride * PAD, blank & !previous);
    }
    let spans = tokens.starts.iter().zip(&tokens.ends[..ended]);
    tokens.longest = spans.fold(0, |longest, (start, end)| longest.max(end - start));
    tokens.count = ended;
}

/// Bit `i` tells whether byte `i` is whitespace.
#[inline(always)]
fn whitespace(bytes: &[u8]) -> u32 {
    // The product with this has the low bits of all eight bytes in its top byte.
    const GATHER: u64 = 0x0102_0408_1020_4080;
    let mut flags = [0; PAD];
    for (flag, &byte) in flags.iter_mut().zip(bytes) {
        // With no branch, the compiler turns this into vector code.
        let is_control = (byte.wrapping_sub(b'\t') <= b'\r' - b'\t') & (byte != b'\x0B');
        *flag = u8::from(is_control | (byte == b' '));
    }
    let mut mask = 0;
    for start in [0, 8, 16, 24] {
        mask |= (word(&flags[start..]).wrapping_mul(GATHER) >> 56) << start;
    }
    mask as u32
}

/// Adds the places of the ones in `mask` to the `count` offsets in `list`, and gives the new count.
/// Writing four for each eight bits needs no branch; the next step overwrites the spare ones.
#[inline(always)]
fn append(list: &mut Offsets, mut count: usize, origin: usize, mask: u32) -> usize {
    let mut origins = EACH_U16 * origin as u64;
    for bits in mask.to_le_bytes() {
        let (places, found) = ONES[usize::from(bits)];
        for (index, offset) in list[count % MOST_TOKENS..][..4].iter_mut().enumerate() {
            *offset = ((origins + places) >> (16 * index)) as u16;
        }
        count += found;
        origins += EACH_U16 * 8;
    }
    count
}

pub fn integers(tokens: &Tokens, values: &mut Values<i64>) {
    match tokens.longest {
        0..=8 => integers_up_to::<8>(tokens, values),
        9..=16 => integers_up_to::<16>(tokens, values),
        _ => integers_up_to::<24>(tokens, values),
    }
}

fn integers_up_to<const WIDTH: usize>(tokens: &Tokens, values: &mut Values<i64>) {
    for (token, value) in values.iter_mut().enumerate().take(tokens.count) {
        let (start, end) = (tokens.starts[token], tokens.ends[token]);
        let is_negative = tokens.after(start)[0] == b'-';
        let length = end - start - u16::from(is_negative);
        *value = match magnitude::<WIDTH>(tokens, end, length.into()).map(i64::try_from) {
            // "-0" and "-" fail this test.
            Some(Ok(size)) if size >= is_negative.into() => size * (1 - 2 * i64::from(is_negative)),
            _ => UNKNOWN,
        };
    }
}

pub fn naturals(tokens: &Tokens, values: &mut Values<u64>) {
    for (token, value) in values.iter_mut().enumerate().take(tokens.count) {
        let (start, end) = (tokens.starts[token], tokens.ends[token]);
        *value = magnitude::<24>(tokens, end, (end - start).into()).unwrap_or(UNKNOWN_NATURAL);
    }
}

/// The value of the `length` digits before `end`. It takes `WIDTH` bytes whatever the length, and
/// clears those before the number: "5 67 123" is read as 00000123.
#[inline(always)]
fn magnitude<const WIDTH: usize>(tokens: &Tokens, end: u16, length: usize) -> Option<u64> {
    let bytes = tokens.before::<WIDTH>(end);
    let mask = &LAST_BYTES[WIDEST - WIDTH.checked_sub(length)?..];
    let mut value = 0u64;
    for start in (0..WIDTH).step_by(8) {
        let group = eight_digits((word(&bytes[start..]) ^ ZEROS) & word(&mask[start..]))?;
        value = value.checked_mul(TEN_TO_8)?.checked_add(group)?;
    }
    Some(value)
}

const WIDEST: usize = 24;
/// From `WIDEST - n` on, this masks out the first `n` bytes.
static LAST_BYTES: [u8; 2 * WIDEST] = {
    let mut table = [0; 2 * WIDEST];
    let mut index = WIDEST;
    while index < 2 * WIDEST {
        table[index] = u8::MAX;
        index += 1;
    }
    table
};

pub fn decimals(tokens: &Tokens, values: &mut Values<f64>) {
    for (token, value) in values.iter_mut().enumerate().take(tokens.count) {
        *value = decimal(tokens, tokens.starts[token], tokens.ends[token]).unwrap_or(f64::NAN);
    }
}

/// "-12.625" is 12 and 625, with three places: 12625 / 1000, and the sign.
#[inline(always)]
fn decimal(tokens: &Tokens, start: u16, end: u16) -> Option<f64> {
    const POWERS: [f64; 16] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15];
    let is_negative = tokens.after(start)[0] == b'-';
    let length = usize::from(end - start - u16::from(is_negative));
    let last = tokens.before::<16>(end);
    let points = u128::from(points(&last[8..])) << 64 | u128::from(points(&last));
    let places = points.leading_zeros() as usize / 8;
    let size = if !(1..=16).contains(&length) || places + 1 == length {
        return None;
    } else if places >= length {
        magnitude::<16>(tokens, end, length)? as f64
    } else {
        let whole = magnitude::<16>(tokens, end - places as u16 - 1, length - places - 1)?;
        let fraction = magnitude::<16>(tokens, end, places)?;
        (whole as f64 * POWERS[places] + fraction as f64) / POWERS[places]
    };
    Some(f64::from_bits(size.to_bits() | u64::from(is_negative) << 63))
}

/// The top bit of each of eight bytes that is a point. Only a zero stays below 128 when 127 is added.
#[inline(always)]
fn points(bytes: &[u8]) -> u64 {
    let others = word(bytes) ^ ZEROS ^ POINTS;
    !(((others & !TOP_BITS) + !TOP_BITS) | others) & TOP_BITS
}

/// The value of eight bytes, if each is at most 9. Each product joins neighbours:
/// 1 2 3 4 5 6 7 8, then 12 34 56 78, then 1234 5678, then 12345678.
#[inline(always)]
fn eight_digits(ones: u64) -> Option<u64> {
    if (ones.wrapping_add(EACH_U8 * (127 - 9)) | ones) & TOP_BITS != 0 {
        return None;
    }
    let twos = (ones.wrapping_mul(10 << 8 | 1) >> 8) & 0x00FF_00FF_00FF_00FF;
    let fours = (twos.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_FFFF_0000_FFFF;
    Some(fours.wrapping_mul(10_000 << 32 | 1) >> 32)
}

#[inline(always)]
fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(bytes[..8].try_into().unwrap())
}

/// Counts in runs whose total fits a byte, which the compiler turns into vector code.
pub fn count(text: &[u8], mask: u8, bits: u8) -> u64 {
    let in_run = |run: &[u8]| run.iter().map(|byte| u8::from(byte & mask == bits)).sum::<u8>();
    text.chunks(128).map(|run| u64::from(in_run(run))).sum()
}
