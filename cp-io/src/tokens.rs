//! A block of text and the places of its tokens: what the kernels work on.

/// The most text in a batch. It is a power of two, so `% BLOCK` and `% MOST_TOKENS` cost one
/// instruction. They change no length or index, and spare a bounds check.
pub const BLOCK: usize = 4096;
pub const MOST_TOKENS: usize = BLOCK / 2;
/// How far a kernel may reach before the text, and past the end of the text or of a list.
pub const PAD: usize = 64;

/// Any `u16` offset has a block of room after it, so it needs no bounds check.
const REACH: usize = PAD + (1 << u16::BITS) + BLOCK;

/// A number below `BLOCK` for each token.
pub type List = [u16; MOST_TOKENS + PAD];

/// The first `count` entries of each list tell of the tokens.
///
/// ```text
/// text     12 -3  abc 45      count  3, as "45" may go on after the block
/// starts   0  3   7
/// ends       2  5    10
/// lengths  2  2   3
/// ```
#[repr(C, align(32))]
pub struct Tokens {
    pub starts: List,
    pub ends: List,
    pub lengths: List,
    /// `PAD` spaces, `size` bytes of text, and `PAD` zero digits.
    pub padded: Box<[u8; REACH]>,
    pub size: usize,
    pub count: usize,
    /// The length of the longest token.
    pub longest: u16,
    /// Set only if the text has nothing but digits and whitespace.
    pub is_plain: bool,
}

impl Default for Tokens {
    fn default() -> Self {
        let mut padded: Box<[u8; REACH]> = vec![0; REACH].try_into().unwrap();
        padded[..PAD].fill(b' ');
        let list = [0; MOST_TOKENS + PAD];
        Self {
            padded,
            starts: list,
            ends: list,
            lengths: list,
            size: 0,
            count: 0,
            longest: 0,
            is_plain: false,
        }
    }
}

impl Tokens {
    /// Copies the head of `input`, which must not start with whitespace, for a kernel to search.
    pub fn set_text(&mut self, input: &[u8]) {
        self.size = input.len().min(BLOCK);
        // Beyond about 2 KiB at once, glibc copies in a way that is far slower on AMD processors.
        let pieces = input[..self.size].chunks(BLOCK / 2);
        for (piece, target) in pieces.zip(self.padded[PAD..].chunks_mut(BLOCK / 2)) {
            target[..piece.len()].copy_from_slice(piece);
        }
        // A token that runs into these gets no end, and is left out.
        self.padded[PAD + self.size..][..PAD].fill(b'0');
    }

    /// Fills in the rest, once a kernel has found the starts and ends of `count` tokens.
    #[inline(always)]
    pub fn measure(&mut self, count: usize) {
        // Empty tokens round the count up, so that the compiler's vector loop needs no slow tail.
        self.starts[count..][..PAD].fill(0);
        self.ends[count..][..PAD].fill(0);
        let mut longest = 0;
        for token in 0..count.next_multiple_of(PAD).min(MOST_TOKENS) {
            self.lengths[token] = self.ends[token] - self.starts[token];
            longest = longest.max(self.lengths[token]);
        }
        self.longest = longest;
        self.count = count;
    }

    #[inline]
    pub fn get(&self, token: usize) -> Option<&[u8]> {
        if token >= self.count {
            return None;
        }
        let length = usize::from(self.lengths[token % MOST_TOKENS]) % BLOCK;
        Some(&self.after(self.starts[token % MOST_TOKENS])[..length])
    }

    /// The bytes from `offset`.
    #[inline]
    pub fn after(&self, offset: u16) -> &[u8] {
        &self.padded[PAD + usize::from(offset)..]
    }

    /// The `N` bytes that end at `offset`.
    #[inline]
    pub fn before<const N: usize>(&self, offset: u16) -> [u8; N] {
        self.padded[PAD + usize::from(offset) - N..][..N].try_into().unwrap()
    }
}
