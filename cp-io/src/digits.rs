//! Numbers as text, eight digits at a time.

/// Enough for two numbers, and for the bytes that printing writes beyond their end.
pub const ROOM: usize = 64;

const TEN_TO_8: u64 = 100_000_000;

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
pub fn put_number(room: &mut [u8], is_negative: bool, size: u64) -> usize {
    // This one check spares all the others.
    let room = &mut room[..32];
    // With no sign the digits overwrite it, so there is no branch to mispredict.
    room[0] = b'-';
    let mut end = is_negative.into();
    let mut put = |group: u64, is_head| {
        let four = |value| u64::from(FOUR_DIGITS[value as usize]);
        let digits = four(group / 10_000) | four(group % 10_000) << 32;
        // The head loses its leading zeros, but never its last digit, so that zero is printed.
        let zeros = if is_head { (digits | 1 << 56).trailing_zeros() as usize / 8 } else { 0 };
        let text = digits >> (8 * zeros) | u64::from_le_bytes([b'0'; 8]);
        // Always writing eight bytes is quicker than a copy of any length.
        room[end..end + 8].copy_from_slice(&text.to_le_bytes());
        end += 8 - zeros;
    };
    let mut head = size;
    while head >= TEN_TO_8 {
        head /= TEN_TO_8;
    }
    put(head, true);
    for upper in [size / TEN_TO_8, size] {
        if upper >= TEN_TO_8 {
            put(upper % TEN_TO_8, false);
        }
    }
    end
}
