//! A block of text and the places of its tokens: what the kernels work on.

/// The most text in a batch. It is a power of two, so `% BLOCK` changes no offset, costs one
/// instruction and spares a bounds check.
pub const BLOCK: usize = 2048;
pub const MOST_TOKENS: usize = BLOCK / 2;
/// How far a kernel may reach before the text, and past the end of the text or of a list.
pub const PAD: usize = 32;

/// Places in the text, each below `BLOCK`.
pub type Offsets = [u16; MOST_TOKENS + PAD];

/// Token `i` is `starts[i]..ends[i]`, for `i` below `count`.
///
/// ```text
/// text    12 -3  abc 45      count  3, as "45" may go on after the block
/// starts  0  3   7
/// ends      2  5    10
/// ```
#[repr(C, align(32))]
pub struct Tokens {
    /// `PAD` spaces, then the text, then `PAD` zero digits.
    pub padded: [u8; PAD + BLOCK + PAD],
    pub starts: Offsets,
    pub ends: Offsets,
    pub length: usize,
    pub count: usize,
    /// The length of the longest token.
    pub longest: u16,
    /// Set only if the text has nothing but digits and whitespace.
    pub is_plain: bool,
}

impl Tokens {
    pub fn new() -> Self {
        Self {
            padded: [b' '; PAD + BLOCK + PAD],
            starts: [0; MOST_TOKENS + PAD],
            ends: [0; MOST_TOKENS + PAD],
            length: 0,
            count: 0,
            longest: 0,
            is_plain: false,
        }
    }

    /// Copies the head of `input`, which must not start with whitespace, for a kernel to index.
    pub fn set_text(&mut self, input: &[u8]) {
        self.length = input.len().min(BLOCK);
        self.padded[PAD..][..self.length].copy_from_slice(&input[..self.length]);
        // A token that runs into these gets no end, and is left out.
        self.padded[PAD + self.length..][..PAD].fill(b'0');
    }

    #[inline(always)]
    pub fn get(&self, token: usize) -> &[u8] {
        let (start, end) = (self.starts[token % MOST_TOKENS], self.ends[token % MOST_TOKENS]);
        &self.padded[PAD..][usize::from(start)..usize::from(end)]
    }

    /// At least `PAD` bytes that start at `offset`.
    #[inline(always)]
    pub fn after(&self, offset: u16) -> &[u8] {
        &self.padded[PAD + usize::from(offset) % BLOCK..][..PAD]
    }

    /// The `N` bytes that end at `offset`.
    #[inline(always)]
    pub fn before<const N: usize>(&self, offset: u16) -> [u8; N] {
        self.padded[PAD + usize::from(offset) % BLOCK - N..][..N].try_into().unwrap()
    }
}
