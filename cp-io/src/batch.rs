//! The next few hundred tokens, found in one sweep so that parsing one never waits for another.

use std::ops::Range;

use crate::kernel;
use crate::token::{Token, WINDOW};

/// A power of two: `% BLOCK` changes no offset, costs one instruction and spares a bounds check.
const BLOCK: usize = 4096;
const STRIDE: usize = 64;

/// For each mask of eight bits: where its ones are, and how many.
static ONES: ([[u16; 8]; 256], [u8; 256]) = {
    let (mut places, mut counts) = ([[0; 8]; 256], [0; 256]);
    let mut step = 0;
    while step < 256 * 8 {
        let (mask, bit) = (step / 8, step % 8);
        places[mask][counts[mask] as usize] = bit as u16;
        counts[mask] += (mask >> bit) as u8 & 1;
        step += 1;
    }
    (places, counts)
};

pub struct Batch {
    /// A copy of the input, after enough padding for the first token's window.
    text: [u8; WINDOW + BLOCK],
    /// The start and the end of each whole token, in turn; `edges[next..count]` are unread.
    edges: [u16; BLOCK + 8],
    next: usize,
    count: usize,
    /// How far into the copy the buffer's own cursor is.
    settled: usize,
}

impl Batch {
    pub fn new() -> Self {
        Self { text: [0; WINDOW + BLOCK], edges: [0; BLOCK + 8], next: 0, count: 0, settled: 0 }
    }

    pub fn is_spent(&self) -> bool {
        self.next >= self.count
    }

    /// Starts over with the tokens at the head of `input` that have whitespace after them.
    pub fn load(&mut self, input: &[u8]) {
        let length = input.len().min(BLOCK);
        let text = &mut self.text[WINDOW..][..length.next_multiple_of(STRIDE)];
        text[..length].copy_from_slice(&input[..length]);
        text[length..].fill(b'x');

        let (mut count, mut follows_space) = (0, 1);
        let mut offsets = [0; 8];
        for stride in text.chunks_exact(STRIDE) {
            let mut spaces = 0;
            for (index, lane) in stride.chunks_exact(16).enumerate() {
                spaces |= u64::from(kernel::whitespace(lane.try_into().unwrap())) << (16 * index);
            }
            let changes = spaces ^ (spaces << 1 | follows_space);
            follows_space = spaces >> 63;
            // Writing all eight places needs no branch; the next step overwrites the spare ones.
            for mask in changes.to_le_bytes().map(usize::from) {
                let edges: [u16; 8] = std::array::from_fn(|one| ONES.0[mask][one] + offsets[one]);
                self.edges[count % BLOCK..][..8].copy_from_slice(&edges);
                count += usize::from(ONES.1[mask]);
                offsets = offsets.map(|offset| offset + 8);
            }
        }
        (self.next, self.count, self.settled) = (0, count - count % 2, 0);
    }

    #[inline(always)]
    fn span(&self, edge: usize) -> Range<usize> {
        let edges = &self.edges[edge % BLOCK..];
        usize::from(edges[0]) % BLOCK..usize::from(edges[1]) % BLOCK
    }

    /// Consumes the next token if there is one and `convert` accepts it.
    #[inline(always)]
    pub fn take<T>(&mut self, convert: impl Fn(Token) -> Option<T>) -> Option<T> {
        if self.is_spent() {
            return None;
        }
        let Range { start, end } = self.span(self.next);
        let value = convert(Token {
            window: self.text[end..][..WINDOW].try_into().unwrap(),
            first: self.text[WINDOW + start],
            length: end - start,
        })?;
        self.next += 2;
        Some(value)
    }

    /// Consumes the next token, which must exist.
    #[inline(always)]
    pub fn take_bytes(&mut self) -> &[u8] {
        let span = self.span(self.next);
        self.next += 2;
        &self.text[WINDOW..][span]
    }

    /// The last token taken, counted from the buffer's cursor, unless the cursor has passed it.
    pub fn unsettled(&self) -> Option<Range<usize>> {
        let Range { start, end } = self.span(self.next.checked_sub(2)?);
        Some(start.checked_sub(self.settled)?..end - self.settled)
    }

    /// Notes that the buffer's cursor moved on by `length`, and drops the tokens that it passed.
    pub fn settle(&mut self, length: usize) {
        self.settled += length;
        while !self.is_spent() && self.span(self.next).start < self.settled {
            self.next += 2;
        }
    }
}
