//! Finds tokens, 32 bytes at a time.

use super::vector::{Avx2, Vector, BYTES};
use crate::kernel::{EACH_U16, EACH_U8, ZEROS};
use crate::tokens::{Offsets, Tokens, BLOCK, MOST_TOKENS, PAD};

const OFFSETS_A_VECTOR: usize = BYTES / 2;

/// For each mask of eight bits, the bytes of the `u16`s that it chooses: 2 3 8 9 for `0b1_0010`.
static CHOSEN: [u128; 256] = {
    let mut table = [0; 256];
    let mut mask = 1usize;
    while mask < 256 {
        let low_byte = 2 * mask.trailing_zeros() as u128;
        table[mask] = table[mask & (mask - 1)] << 16 | (low_byte + 1) << 8 | low_byte;
        mask += 1;
    }
    table
};

/// What one sweep over the text found.
struct Sweep {
    edges: usize,
    blanks: u64,
    is_plain: bool,
}

pub fn index(cpu: Avx2, tokens: &mut Tokens) {
    cpu.enter(
        #[inline(always)]
        || {
            let (text, previous) = (&tokens.padded[PAD..], &tokens.padded[PAD - 1..]);
            let ends = sweep(cpu, text, previous, tokens.length, &mut tokens.ends);
            tokens.count = ends.edges;
            tokens.is_plain = ends.is_plain;
            // Where single blanks part the tokens, each starts one byte after the last one's end.
            if ends.blanks == ends.edges as u64 {
                tokens.starts[0] = 0;
                for first in (0..tokens.count).step_by(OFFSETS_A_VECTOR) {
                    let starts = cpu.load(&tokens.ends[first..]) + EACH_U16;
                    starts.store(&mut tokens.starts[first + 1..]);
                }
            } else {
                sweep(cpu, previous, text, tokens.length, &mut tokens.starts);
            }
            tokens.longest = longest(cpu, tokens);
        },
    )
}

/// Lists each offset at which `blank` has whitespace and `solid`, the same text one byte away, has
/// none. Two neighbouring bytes hold one such edge at most, so a pair needs one bit and one offset:
///
/// ```text
/// text, in pairs  12 _3 4_ 56 7_    with _ for a space
/// mask            0  1  1  0  1
/// offsets         0  2  5  6  9     one more if the edge is the pair's second byte
/// chosen          2  5  9
/// ```
#[inline(always)]
fn sweep(cpu: Avx2, blank: &[u8], solid: &[u8], length: usize, list: &mut Offsets) -> Sweep {
    let mut pairs = cpu.load::<u16>(&[0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30]);
    let (mut count, mut blanks, mut greatest) = (0, cpu.each(0), cpu.each(0));
    for stride in 0..length.min(BLOCK).div_ceil(BYTES) {
        let bytes = cpu.load(&blank[stride * BYTES..]);
        let is_blank = whitespace(cpu, bytes);
        blanks = blanks.sub_u8(is_blank);
        greatest = greatest.max_u8(is_blank.clears(bytes ^ ZEROS));

        let is_edge = whitespace(cpu, cpu.load(&solid[stride * BYTES..])).clears(is_blank);
        let offsets = pairs + is_edge.top_bit_u16();
        let masks = is_edge.weigh_u8(EACH_U8).narrow_u16(0).top_bits();
        let [low, _, high, _] = masks.to_le_bytes();
        // Storing all eight offsets needs no branch; the next store overwrites the spare ones.
        offsets.store_picked::<0>(&CHOSEN[usize::from(low)], &mut list[count % MOST_TOKENS..]);
        count += low.count_ones() as usize;
        offsets.store_picked::<1>(&CHOSEN[usize::from(high)], &mut list[count % MOST_TOKENS..]);
        count += high.count_ones() as usize;
        pairs = pairs + EACH_U16 * BYTES as u64;
    }
    let is_plain = greatest.all_digits().top_bits() == u32::MAX;
    Sweep { edges: count, blanks: sum_of_bytes(blanks), is_plain }
}

/// The five whitespace bytes differ in their low four bits, so each finds itself in this table.
#[inline(always)]
fn whitespace(cpu: Avx2, bytes: Vector) -> Vector {
    const BY_LOW_BITS: &[u8; 16] = b" \0\0\0\0\0\0\0\0\t\n\0\x0C\r\0\0";
    cpu.load_halves(BY_LOW_BITS, BY_LOW_BITS).pick_u8(bytes).equals_u8(bytes)
}

#[inline(always)]
fn longest(cpu: Avx2, tokens: &mut Tokens) -> u16 {
    // The last vector is filled up with empty tokens.
    cpu.each(0).store(&mut tokens.starts[tokens.count..]);
    cpu.each(0).store(&mut tokens.ends[tokens.count..]);
    let mut longest = cpu.each(0);
    for first in (0..tokens.count).step_by(OFFSETS_A_VECTOR) {
        let lengths = cpu.load(&tokens.ends[first..]).sub_u16(cpu.load(&tokens.starts[first..]));
        longest = longest.max_u16(lengths);
    }
    let mut lanes = [0; OFFSETS_A_VECTOR];
    longest.store(&mut lanes);
    lanes.into_iter().fold(0, u16::max)
}

/// A match is all ones, which is -1, so subtracting it counts it. A byte holds 255 of them.
pub fn count(cpu: Avx2, text: &[u8], mask: u8, bits: u8) -> u64 {
    let (rows, rest) = text.split_at(text.len() - text.len() % BYTES);
    let mut total = crate::kernel::portable::count(rest, mask, bits);
    cpu.enter(
        #[inline(always)]
        || {
            let (mask, bits) = (cpu.load(&[mask; BYTES]), cpu.load(&[bits; BYTES]));
            for run in rows.chunks(255 * BYTES) {
                let mut matches = cpu.each(0);
                for row in run.chunks_exact(BYTES) {
                    matches = matches.sub_u8((cpu.load(row) & mask).equals_u8(bits));
                }
                total += sum_of_bytes(matches);
            }
            total
        },
    )
}

#[inline(always)]
fn sum_of_bytes(bytes: Vector) -> u64 {
    let mut sums = [0u64; 4];
    bytes.distance_u8(0).store(&mut sums);
    sums[0] + sums[1] + sums[2] + sums[3]
}
