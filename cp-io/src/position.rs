//! Lines and columns. They are counted once a refill, so that reading a token need not.

use super::kernel::count;

/// A byte of UTF-8 that starts no character looks like `10xx_xxxx`.
const TOP_TWO_BITS: u8 = 0b1100_0000;
const CONTINUATION: u8 = 0b1000_0000;

/// Both count from 1, and columns count characters.
#[derive(Clone, Copy)]
pub struct Position {
    pub line: u64,
    pub column: u64,
}

impl Position {
    /// Where `text` ends, if it starts here.
    pub fn after(mut self, mut text: &[u8]) -> Self {
        let newlines = count(text, u8::MAX, b'\n');
        if newlines > 0 {
            self.line += newlines as u64;
            self.column = 1;
            text = text.rsplit(|&byte| byte == b'\n').next().unwrap_or(text);
        }
        self.column += (text.len() - count(text, TOP_TWO_BITS, CONTINUATION)) as u64;
        self
    }
}
