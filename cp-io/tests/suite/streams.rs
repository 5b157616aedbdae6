//! Streams that deliver their bytes in awkward ways.

use std::io::{self, Read};

use cp_io::Reader;
use cp_rng::Rng;

/// Hands out as many bytes a read as `next_length` says.
struct Pieces<'a, F> {
    rest: &'a [u8],
    next_length: F,
}

impl<F: FnMut() -> usize> Read for Pieces<'_, F> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = (self.next_length)().min(buffer.len());
        self.rest.read(&mut buffer[..length])
    }
}

pub fn in_pieces(text: &[u8], longest: usize, seed: u64) -> Reader<'_> {
    let mut rng = Rng::new(seed);
    Reader::new(Pieces { rest: text, next_length: move || rng.range(1..=longest) })
}

/// Readers of `text`: byte by byte, and cut in two at every place.
pub fn every_cut(text: &[u8]) -> impl Iterator<Item = Reader<'_>> {
    let halves = (0..text.len()).map(|cut| Reader::new(text[..cut].chain(&text[cut..])));
    halves.chain([in_pieces(text, 1, 0)])
}

/// Stands for a pipe that is left open: reading it would hang.
pub struct Silence;

impl Read for Silence {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        panic!("waited for bytes that were not needed");
    }
}

/// Fails once, then ends.
pub struct FailsOnce(pub Option<io::ErrorKind>);

impl Read for FailsOnce {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        self.0.take().map_or(Ok(0), |kind| Err(io::Error::new(kind, "unplugged")))
    }
}
