//! The bytes of the stream that are not yet consumed, less the marks that Windows adds to a file.

use std::io::{ErrorKind, Read};

use crate::position::Position;
use crate::{Error, Result};

/// How much one read asks for: what a pipe holds on Linux.
const READ_BYTES: usize = 1 << 16;
/// The longest token or line.
const LIMIT_MIB: usize = 256;
const CTRL_Z: u8 = 0x1A;

pub struct Buffer<'a> {
    stream: Box<dyn Read + 'a>,
    bytes: Vec<u8>,
    /// `bytes[cursor..visible]` is unread. A Ctrl-Z in `bytes[visible..filled]` is held back until
    /// it turns out not to be the last thing in the stream.
    cursor: usize,
    visible: usize,
    filled: usize,
    /// The position of `bytes[0]`.
    origin: Position,
    /// Where the last token or line starts: an offset, which becomes a position when it is dropped.
    mark: Option<usize>,
    dropped_mark: Position,
    encoding_known: bool,
    ended: bool,
    failure: Option<String>,
}

impl<'a> Buffer<'a> {
    pub fn new(stream: Box<dyn Read + 'a>) -> Self {
        Self {
            stream,
            bytes: vec![0; READ_BYTES],
            cursor: 0,
            visible: 0,
            filled: 0,
            origin: Position::START,
            mark: None,
            dropped_mark: Position::START,
            encoding_known: false,
            ended: false,
            failure: None,
        }
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.cursor..self.visible]
    }

    pub fn skip(&mut self, length: usize) {
        self.cursor += length;
    }

    /// Consumes a token or line, and marks its start for errors.
    pub fn take(&mut self, length: usize) {
        self.mark = Some(self.cursor);
        self.cursor += length;
    }

    /// What was consumed since the mark.
    pub fn taken(&self) -> &[u8] {
        &self.bytes[self.mark.unwrap_or(self.cursor)..self.cursor]
    }

    pub fn position_ahead(&self, offset: usize) -> Position {
        self.origin.after(&self.bytes[..self.cursor + offset])
    }

    pub fn marked_position(&self) -> Position {
        match self.mark {
            Some(mark) => self.origin.after(&self.bytes[..mark]),
            None => self.dropped_mark,
        }
    }

    /// Consumes whitespace, and tells whether anything follows it.
    pub fn skip_whitespace(&mut self) -> Result<bool> {
        loop {
            self.cursor += run_length(self.unread(), |byte| !byte.is_ascii_whitespace());
            if self.cursor < self.visible || self.ended {
                return Ok(self.cursor < self.visible);
            }
            self.refill()?;
        }
    }

    /// The number of unread bytes before the first that `ends` accepts, or before the stream's end.
    pub fn measure(&mut self, ends: impl Fn(u8) -> bool + Copy) -> Result<usize> {
        let mut length = 0;
        loop {
            length += run_length(&self.unread()[length..], ends);
            if length > LIMIT_MIB << 20 {
                self.failure = Some(format!("a token or line is longer than {LIMIT_MIB} MiB"));
            } else if length < self.unread().len() || self.ended {
                return Ok(length);
            }
            self.refill()?;
        }
    }

    /// Reads once, so as not to wait for bytes that an interactive judge has yet to send.
    fn refill(&mut self) -> Result {
        if let Some(failure) = &self.failure {
            return Err(Error::at(self.position_ahead(0), failure));
        }
        if self.encoding_known && self.cursor > 0 {
            self.drop_consumed();
        }
        if self.bytes.len() < self.filled + READ_BYTES {
            self.bytes.resize(self.filled + READ_BYTES, 0);
        }
        match self.stream.read(&mut self.bytes[self.filled..][..READ_BYTES]) {
            Ok(length) => self.accept(length),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => self.failure = Some(format!("cannot read: {error}")),
        }
        Ok(())
    }

    fn drop_consumed(&mut self) {
        let mut consumed = &self.bytes[..self.cursor];
        if let Some(mark) = self.mark.take() {
            self.origin = self.origin.after(&consumed[..mark]);
            self.dropped_mark = self.origin;
            consumed = &consumed[mark..];
        }
        self.origin = self.origin.after(consumed);
        self.bytes.copy_within(self.cursor..self.filled, 0);
        self.visible -= self.cursor;
        self.filled -= self.cursor;
        self.cursor = 0;
    }

    fn accept(&mut self, length: usize) {
        self.filled += length;
        if !self.encoding_known {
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
                    self.encoding_known = true;
                }
                _ => self.encoding_known = self.filled > 1,
            }
        }
        self.ended = length == 0;
        self.visible = match &self.bytes[..self.filled] {
            [text @ .., CTRL_Z]
            | [text @ .., CTRL_Z, b'\r' | b'\n']
            | [text @ .., CTRL_Z, b'\r', b'\n'] => text.len(),
            text => text.len(),
        };
    }
}

/// Like `position`, but tests whole chunks first, which the compiler turns into vector code.
fn run_length(text: &[u8], ends: impl Fn(u8) -> bool) -> usize {
    const CHUNK: usize = 32;
    let is_clear = |chunk: &&[u8]| !chunk.iter().fold(false, |found, &byte| found | ends(byte));
    let clear = CHUNK * text.chunks_exact(CHUNK).take_while(is_clear).count();
    clear + text[clear..].iter().take_while(|&&byte| !ends(byte)).count()
}
