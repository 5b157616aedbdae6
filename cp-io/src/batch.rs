//! The next few hundred tokens, found in one sweep so that parsing one never waits for another.

use std::ops::Range;

use super::{kernel, token::*};

/// A power of two: `% BLOCK` changes no offset, costs one instruction and spares a bounds check.
const BLOCK: usize = 4096;
const STRIDE: usize = 64;

/// For each mask of eight bits: where its ones are, and how many.
static ONES: [([u16; 8], usize); 256] = {
    let (mut ones, mut step) = ([([0; 8], 0); 256], 0);
    while step < 256 * 8 {
        let (mask, bit) = (step / 8, step % 8);
        ones[mask].0[ones[mask].1] = bit as u16;
        ones[mask].1 += mask >> bit & 1;
        step += 1;
    }
    ones
};

pub struct Batch {
    /// A copy of the input, after enough padding for the first token's window.
    text: [u8; WINDOW + BLOCK],
    /// The start and the end of each whole token, in turn; `edges[next..count]` are unread.
    edges: [u16; BLOCK + 8],
    pub next: usize,
    count: usize,
    /// How far into the copy the buffer's own cursor is.
    pub settled: usize,
}

impl Batch {
    pub fn new() -> Self {
        Self { text: [0; WINDOW + BLOCK], edges: [0; BLOCK + 8], next: 0, count: 0, settled: 0 }
    }

    #[inline]
    pub fn is_spent(&self) -> bool {
        self.next >= self.count
    }

    /// Starts over with the tokens at the head of `input` that have whitespace after them.
    pub fn load(&mut self, input: &[u8]) {
        let length = input.len().min(BLOCK);
        let text = &mut self.text[WINDOW..][..length.next_multiple_of(STRIDE)];
        text[..length].copy_from_slice(&input[..length]);
        // Any non-space will do: a token that runs into it gets no end, and is left out.
        text[length..].fill(b'x');

        // If the compiler sees that the offsets are equal, it rebuilds their vector at every step.
        let (mut count, mut follows_space, mut offsets) = (0, 1, std::hint::black_box([0; 8]));
        for stride in text.chunks_exact(STRIDE) {
            let mut spaces = 0;
            for start in [0, 16, 32, 48] {
                spaces |= u64::from(kernel::whitespace(lane(stride, start))) << start;
            }
            let changes = spaces ^ (spaces << 1 | follows_space);
            follows_space = spaces >> 63;
            // Writing all eight places needs no branch; the next step overwrites the spare ones.
            for mask in changes.to_le_bytes() {
                let (places, found) = &ONES[usize::from(mask)];
                let edges: [u16; 8] = std::array::from_fn(|one| places[one] + offsets[one]);
                self.edges[count % BLOCK..][..8].copy_from_slice(&edges);
                count += found;
                offsets = offsets.map(|offset| offset + 8);
            }
        }
        (self.next, self.count, self.settled) = (0, count - count % 2, 0);
    }

    #[inline]
    fn span(&self, edge: usize) -> Range<usize> {
        self.edges[edge % BLOCK].into()..self.edges[edge % BLOCK + 1].into()
    }

    #[inline]
    pub fn peek(&self) -> Option<Token<'_>> {
        let Range { start, end } = (!self.is_spent()).then(|| self.span(self.next))?;
        let window = self.text[end % BLOCK..][..WINDOW].try_into().unwrap();
        Some(Token { window, first: self.text[WINDOW + start % BLOCK], length: end - start })
    }

    /// Consumes the next token, which must exist.
    #[inline]
    pub fn take(&mut self) -> &[u8] {
        self.next += 2;
        &self.text[WINDOW..][self.span(self.next - 2)]
    }

    /// The last token taken, counted from the buffer's cursor, unless the cursor has passed it.
    pub fn unsettled(&self) -> Option<Range<usize>> {
        let Range { start, end } = self.span(self.next.checked_sub(2)?);
        Some(start.checked_sub(self.settled)?..end - self.settled)
    }

    /// Notes that the buffer's cursor moved on by `length`, and drops the tokens that it passed.
    pub fn skip(&mut self, length: usize) {
        self.settled += length;
        while !self.is_spent() && self.span(self.next).start < self.settled {
            self.next += 2;
        }
    }
}
