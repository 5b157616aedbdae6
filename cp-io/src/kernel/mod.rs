//! Operations on a lane of 16 bytes, with SSE2 or without.
//!
//! - `whitespace` and `points` give a mask whose bit `i` tells whether byte `i` is one.
//! - `number` gives the value of a lane's last `length` bytes, if all are digits.
//! - `numbers` does that for two lanes at once.

#[cfg(any(test, not(target_arch = "x86_64")))]
mod portable;
#[cfg(any(test, not(target_arch = "x86_64")))]
pub use portable::*;

#[cfg(all(not(test), target_arch = "x86_64"))]
mod sse2;
#[cfg(all(not(test), target_arch = "x86_64"))]
pub use sse2::*;

const EIGHT_DIGITS: u64 = 100_000_000;

/// A lane whose last `length` bytes have all bits set.
#[inline(always)]
fn tail_mask(length: usize) -> &'static [u8; 16] {
    static MASKS: [[u8; 16]; 17] = {
        let mut masks = [[0; 16]; 17];
        let mut length = 1;
        while length <= 16 {
            masks[length] = (u128::MAX << (128 - 8 * length)).to_le_bytes();
            length += 1;
        }
        masks
    };
    &MASKS[length]
}
