//! Numbers as text, eight digits at a time.

use super::kernel::{TEN_TO_8, ZEROS};

/// Enough for any number, and for the bytes that printing it writes beyond its end.
pub const ROOM: usize = 64;

const TEN_TO_4: usize = 10_000;

/// The four digits of each number. Those of 1234 are those of 0123, moved along, and a 4.
static FOUR_DIGITS: [u32; TEN_TO_4] = {
    let mut table = [ZEROS as u32; TEN_TO_4];
    let mut number = 1;
    while number < TEN_TO_4 {
        let last = b'0' as u32 + number as u32 % 10;
        table[number] = table[number / 10] >> 8 | last << 24;
        number += 1;
    }
    table
};

/// Writes a number at the head of `room`, and gives its end.
#[inline]
pub fn put_signed(room: &mut [u8; ROOM], is_negative: bool, size: u64) -> usize {
    // With no sign the digits overwrite it, so there is no branch to mispredict.
    room[0] = b'-';
    put_number(room, is_negative.into(), size)
}

/// Writes `value` from `start` on, and gives its end. 12345678901 is 123, and then 45678901.
#[inline]
pub fn put_number(room: &mut [u8; ROOM], start: usize, value: u64) -> usize {
    // This changes no start, and spares the bounds checks.
    let start = start % (ROOM / 2);
    if value < TEN_TO_8 {
        return put_head(room, start, value);
    }
    let upper = value / TEN_TO_8;
    let end = if upper < TEN_TO_8 {
        put_head(room, start, upper)
    } else {
        let end = put_head(room, start, upper / TEN_TO_8);
        put(room, end, eight_digits(upper % TEN_TO_8))
    };
    put(room, end, eight_digits(value % TEN_TO_8))
}

/// Drops the leading zeros: "00000123" is shifted by five bytes, and three bytes count.
#[inline(always)]
fn put_head(room: &mut [u8; ROOM], start: usize, value: u64) -> usize {
    // This bit keeps the last digit, so that zero is printed.
    const LAST_DIGIT: u64 = 1 << 56;
    let digits = eight_digits(value);
    let zeros = ((digits ^ ZEROS) | LAST_DIGIT).trailing_zeros() as usize / 8;
    put(room, start, digits >> (8 * zeros)) - zeros
}

/// Always writes eight bytes, which is quicker than a copy of any length.
#[inline(always)]
fn put(room: &mut [u8; ROOM], start: usize, bytes: u64) -> usize {
    room[start..][..8].copy_from_slice(&bytes.to_le_bytes());
    start + 8
}

/// The digits of a value below 10^8, the first in the lowest byte.
#[inline(always)]
fn eight_digits(value: u64) -> u64 {
    let value = value as u32 as usize;
    u64::from(FOUR_DIGITS[value / TEN_TO_4]) | u64::from(FOUR_DIGITS[value % TEN_TO_4]) << 32
}
