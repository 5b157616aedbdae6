//! Numbers as text, eight digits at a time.

/// Enough for two numbers, and for the bytes that printing writes beyond their end.
pub const ROOM: usize = 64;

const TEN_TO_8: u64 = 100_000_000;
const ZEROS: u64 = u64::from_le_bytes([b'0'; 8]);

/// The four digits of each number. Those of 1234 are those of 0123, moved along, and a 4.
static FOUR_DIGITS: [u32; 10_000] = {
    let mut table = [0; 10_000];
    let mut number = 1;
    while number < 10_000 {
        table[number] = table[number / 10] >> 8 | (number as u32 % 10) << 24;
        number += 1;
    }
    table
};

/// Writes a number at the head of `room`, and gives its end. 12345678901 is 123, and then 45678901.
#[inline]
pub fn put_number(room: &mut [u8], is_negative: bool, size: u64) -> usize {
    // With no sign the digits overwrite it, so there is no branch to mispredict.
    room[0] = b'-';
    let mut end = is_negative.into();
    // Always writing eight bytes is quicker than a copy of any length.
    let mut put = |digits: u64, length| {
        room[end..end + 8].copy_from_slice(&(digits | ZEROS).to_le_bytes());
        end += length;
    };
    let upper = size / TEN_TO_8;
    let top = upper / TEN_TO_8;
    let head = eight_digits(if top > 0 {
        top
    } else if upper > 0 {
        upper
    } else {
        size
    });
    // The last digit always counts, so that zero is printed.
    let zeros = (head | 1 << 56).trailing_zeros() as usize / 8;
    put(head >> (8 * zeros), 8 - zeros);
    if top > 0 {
        put(eight_digits(upper % TEN_TO_8), 8);
    }
    if upper > 0 {
        put(eight_digits(size % TEN_TO_8), 8);
    }
    end
}

/// The digits of a value below 10^8, the first in the lowest byte.
#[inline]
fn eight_digits(value: u64) -> u64 {
    let four = |value| u64::from(FOUR_DIGITS[value as usize]);
    four(value / 10_000) | four(value % 10_000) << 32
}
