//! A window on the stream, less the marks that Windows adds to a file. Offsets count from the
//! start of the stream, so they outlast a refill.

use std::io::{ErrorKind, Read};
use std::ops::Range;

use super::{error::error, position::Position, Error, Result};

/// Reads grow with the stream, so that a short one is cheap, up to what a pipe holds on Linux.
const LEAST_READ: u64 = 1 << 12;
const MOST_READ: u64 = 1 << 16;
const CACHE_LINE: usize = 64;
/// The longest token or line.
const LIMIT_MIB: u64 = 256;
const CTRL_Z: u8 = 0x1A;

pub struct Buffer<'a> {
    stream: Box<dyn Read + 'a>,
    bytes: Vec<u8>,
    /// A Ctrl-Z in `bytes[visible..filled]` is held back until it turns out not to be the last
    /// thing in the stream.
    visible: usize,
    filled: usize,
    /// The offset and the position of `bytes[0]`.
    start: u64,
    origin: Position,
    /// Set once the first bytes have ruled out UTF-16.
    is_utf8: bool,
    pub has_ended: bool,
    failure: Option<String>,
}

impl<'a> Buffer<'a> {
    pub fn new(stream: Box<dyn Read + 'a>) -> Self {
        Self {
            stream,
            bytes: vec![],
            visible: 0,
            filled: 0,
            start: 0,
            origin: Position { line: 1, column: 1 },
            is_utf8: false,
            has_ended: false,
            failure: None,
        }
    }

    /// The end of what has arrived.
    pub fn end(&self) -> u64 {
        self.start + self.visible as u64
    }

    pub fn get(&self, span: Range<u64>) -> &[u8] {
        &self.bytes[(span.start - self.start) as usize..(span.end - self.start) as usize]
    }

    pub fn error_at(&self, offset: u64, message: &str) -> Error {
        let Position { line, column } = self.origin.after(self.get(self.start..offset));
        error(format!("input line {line}, column {column}: {message}"))
    }

    /// The first `wanted` byte after `kept`, or the end of the stream.
    pub fn find(&mut self, kept: Range<u64>, wanted: impl Fn(u8) -> bool + Copy) -> Result<u64> {
        let mut offset = kept.end;
        loop {
            offset += run_length(self.get(offset..self.end()), wanted) as u64;
            if offset - kept.end > LIMIT_MIB << 20 {
                self.failure = Some(format!("a token or line is over {LIMIT_MIB} MiB"));
            } else if offset < self.end() || self.has_ended {
                return Ok(offset);
            }
            self.refill(kept.clone())?;
        }
    }

    /// Reads once, so as not to wait for bytes that an interactive judge has yet to send. What
    /// lies before `kept` may be dropped, and an error is placed at its end.
    pub fn refill(&mut self, kept: Range<u64>) -> Result {
        if let Some(failure) = &self.failure {
            return Err(self.error_at(kept.end, failure));
        }
        if self.is_utf8 {
            self.drop_up_to((kept.start - self.start) as usize);
        }
        let end = self.filled + self.end().clamp(LEAST_READ, MOST_READ) as usize;
        self.bytes.resize(self.bytes.len().max(end), 0);
        match self.stream.read(&mut self.bytes[self.filled..end]) {
            Ok(length) => self.accept(length),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => self.failure = Some(format!("cannot read: {error}")),
        }
        Ok(())
    }

    /// A few of the bytes stay, so that the next read lands on a cache line. Off one, the system's
    /// copy can take seven times as long on AMD processors.
    fn drop_up_to(&mut self, length: usize) {
        let spare = self.bytes[self.filled - length..].as_ptr().align_offset(CACHE_LINE);
        if length > spare {
            let dropped = length - spare;
            self.origin = self.origin.after(&self.bytes[..dropped]);
            self.bytes.copy_within(dropped..self.filled, 0);
            self.start += dropped as u64;
            self.visible -= dropped;
            self.filled -= dropped;
        }
    }

    fn accept(&mut self, length: usize) {
        self.filled += length;
        if !self.is_utf8 {
            match self.bytes[..self.filled] {
                [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, _, ..] | [_, 0, ..] => {
                    self.failure = Some("the input is UTF-16; save it as UTF-8".into());
                    return;
                }
                // The UTF-8 byte order mark, in part and whole.
                [0xEF] | [0xEF, 0xBB] if length > 0 => return,
                [0xEF, 0xBB, 0xBF, ..] => {
                    self.bytes.drain(..3);
                    self.filled -= 3;
                    self.is_utf8 = true;
                }
                _ => self.is_utf8 = self.filled > 1,
            }
        }
        self.has_ended = length == 0;
        self.visible = match &self.bytes[..self.filled] {
            [text @ .., CTRL_Z]
            | [text @ .., CTRL_Z, b'\r' | b'\n']
            | [text @ .., CTRL_Z, b'\r', b'\n'] => text.len(),
            text => text.len(),
        };
    }
}

/// Like `position`, but tests whole chunks first, which the compiler turns into vector code.
#[inline(always)]
pub fn run_length<T: Copy>(items: &[T], ends: impl Fn(T) -> bool) -> usize {
    const CHUNK: usize = 32;
    let is_clear = |chunk: &&[T]| !chunk.iter().fold(false, |found, &item| found | ends(item));
    let clear = CHUNK * items.chunks_exact(CHUNK).take_while(is_clear).count();
    clear + items[clear..].iter().take_while(|&&item| !ends(item)).count()
}
