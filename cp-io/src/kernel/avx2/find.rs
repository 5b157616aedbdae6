//! Finds tokens and counts bytes, 32 bytes at a time.

use super::vector::{Avx2, Vector, BYTES, EACH_U16};
use crate::kernel::{portable, ZEROS};
use crate::tokens::{List, Tokens, BLOCK, MOST_TOKENS, PAD};

/// For each mask of eight bits, the places of the bytes of the `u16`s that it chooses: 2 3 8 9 for
/// `0b1_0010`. The top bit adds one pair to the entry of the mask without it.
static CHOSEN: [[[u8; 2]; 8]; 256] = {
    let mut table = [[[0; 2]; 8]; 256];
    let mut mask = 1usize;
    while mask < 256 {
        let top = mask.ilog2() as u8;
        table[mask] = table[mask - (1 << top)];
        table[mask][mask.count_ones() as usize - 1] = [2 * top, 2 * top + 1];
        mask += 1;
    }
    table
};

#[inline(always)]
pub fn find(cpu: Avx2, tokens: &mut Tokens) {
    let (text, previous) = (&tokens.padded[PAD..], &tokens.padded[PAD - 1..]);
    let (count, blanks, is_plain) = sweep(cpu, text, previous, tokens.size, &mut tokens.ends);
    if blanks == count {
        // Single blanks part the tokens, so each starts one byte after the last one's end.
        tokens.starts[0] = 0;
        for first in (0..count).step_by(BYTES / 2) {
            let starts = cpu.load(&tokens.ends[first..]).add_u16(EACH_U16);
            starts.store(&mut tokens.starts[first + 1..]);
        }
    } else {
        sweep(cpu, previous, text, tokens.size, &mut tokens.starts);
    }
    tokens.is_plain = is_plain;
    tokens.measure(count);
}

/// Lists each offset at which `blank` has whitespace and `solid`, the same text one byte away, has
/// none. Two neighbouring bytes hold one such edge at most, so a pair needs one bit and one offset:
///
/// ```text
/// text, in pairs  12  _3  4_  56  7_    with _ for a space
/// pair ends        2   4   6   8  10
/// steps back       0  -2  -1   0  -1    their signs are the mask
/// chosen               2   5       9
/// ```
///
/// Gives the number of edges, the number of blanks, and whether all the rest is digits.
#[inline(always)]
fn sweep(
    cpu: Avx2,
    blank: &[u8],
    solid: &[u8],
    size: usize,
    list: &mut List,
) -> (usize, usize, bool) {
    const STEPS: u64 = EACH_U16 * u16::from_le_bytes([2, 1]) as u64;
    let mut pair_ends =
        cpu.load::<u16>(&[2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30, 32]);
    let (mut edges, mut blanks, mut greatest) = (0, cpu.each(0), cpu.each(0));
    for stride in 0..size.min(BLOCK).div_ceil(BYTES) {
        let bytes = cpu.load(&blank[stride * BYTES..]);
        let is_blank = whitespace(cpu, bytes);
        // As in `count`. A block has too few strides to overflow a byte.
        blanks = blanks.sub_u8(is_blank);
        greatest = greatest.max_u8(is_blank.clears(bytes ^ ZEROS));

        let is_edge = whitespace(cpu, cpu.load(&solid[stride * BYTES..])).clears(is_blank);
        let steps_back = cpu.each(STEPS).weigh_u8(is_edge);
        let offsets = pair_ends.add_u16(steps_back);
        pair_ends = pair_ends.add_u16(EACH_U16 * BYTES as u64);

        // Storing all eight offsets needs no branch; the next store overwrites the spare ones.
        let masks = cpu.each(0).narrow_i16(steps_back).top_bits() as usize;
        let (low, high) = (masks >> 8 & 0xFF, masks >> 24);
        let room = &mut list[edges % MOST_TOKENS..];
        offsets.store_picked::<0>(&CHOSEN[low], room);
        offsets.store_picked::<1>(&CHOSEN[high], &mut room[low.count_ones() as usize..]);
        edges += masks.count_ones() as usize;
    }
    let is_plain = greatest.over_nine().equals(0).top_bits() == u32::MAX;
    (edges, sum_of_bytes(blanks), is_plain)
}

/// The five whitespace bytes differ in their low four bits, so each finds itself in this table.
#[inline(always)]
fn whitespace(cpu: Avx2, bytes: Vector) -> Vector {
    const BY_LOW_BITS: &[u8; 16] = b" \0\0\0\0\0\0\0\0\t\n\0\x0C\r\0\0";
    cpu.load_halves(BY_LOW_BITS, BY_LOW_BITS).pick_u8(bytes).equals_u8(bytes)
}

/// A match is all ones, which is -1, so subtracting it counts it. A byte holds 255 of them.
#[inline(always)]
pub fn count(cpu: Avx2, text: &[u8], mask: u8, bits: u8) -> usize {
    let mut total = 0;
    for run in text.chunks(255 * BYTES) {
        let rows = run.chunks_exact(BYTES);
        total += portable::count(rows.remainder(), mask, bits);
        let mut matches = cpu.each(0);
        for row in rows {
            let masked = cpu.load(row) & cpu.load(&[mask; BYTES]);
            matches = matches.sub_u8(masked.equals_u8(cpu.load(&[bits; BYTES])));
        }
        total += sum_of_bytes(matches);
    }
    total
}

#[inline(always)]
fn sum_of_bytes(bytes: Vector) -> usize {
    let mut sums = [0u64; 4];
    bytes.distance_u8(0).store(&mut sums);
    sums.iter().sum::<u64>() as usize
}
