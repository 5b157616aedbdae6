//! The bytes of the stream that are not yet consumed, less the marks that Windows adds to a file.

use std::io::{ErrorKind, Read};

use super::{error::error, position::Position, Error, Result};

/// How much one read asks for: what a pipe holds on Linux.
const READ_BYTES: usize = 1 << 16;
/// The longest token or line.
const LIMIT_MIB: usize = 256;
const CTRL_Z: u8 = 0x1A;

pub struct Buffer<'a> {
    stream: Box<dyn Read + 'a>,
    bytes: Vec<u8>,
    /// `bytes[mark..cursor]` is the last token or line, which errors point at, and
    /// `bytes[cursor..visible]` is unread. A Ctrl-Z in `bytes[visible..filled]` is held back until
    /// it turns out not to be the last thing in the stream.
    pub mark: usize,
    pub cursor: usize,
    visible: usize,
    filled: usize,
    /// The position of `bytes[0]`.
    origin: Position,
    /// Set once the first bytes have ruled out UTF-16.
    is_utf8: bool,
    ended: bool,
    failure: Option<String>,
}

impl<'a> Buffer<'a> {
    pub fn new(stream: Box<dyn Read + 'a>) -> Self {
        Self {
            stream,
            bytes: vec![0; READ_BYTES],
            mark: 0,
            cursor: 0,
            visible: 0,
            filled: 0,
            origin: Position { line: 1, column: 1 },
            is_utf8: false,
            ended: false,
            failure: None,
        }
    }

    pub fn unread(&self) -> &[u8] {
        &self.bytes[self.cursor..self.visible]
    }

    /// Consumes a token or line that lies so far ahead.
    pub fn take(&mut self, start: usize, end: usize) {
        self.mark = self.cursor + start;
        self.cursor += end;
    }

    pub fn taken(&self) -> &[u8] {
        &self.bytes[self.mark..self.cursor]
    }

    pub fn error_at(&self, offset: usize, message: &str) -> Error {
        let Position { line, column } = self.origin.after(&self.bytes[..offset]);
        error(format!("input line {line}, column {column}: {message}"))
    }

    /// Consumes the next token, which is empty at the end of the stream.
    pub fn take_token(&mut self) -> Result {
        loop {
            let blank = run_length(self.unread(), |byte| !byte.is_ascii_whitespace());
            self.take(blank, blank);
            if self.cursor < self.visible || self.ended {
                let length = self.measure(|byte| byte.is_ascii_whitespace())?;
                self.take(0, length);
                return Ok(());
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
                self.failure = Some(format!("a token or line is over {LIMIT_MIB} MiB"));
            } else if length < self.unread().len() || self.ended {
                return Ok(length);
            }
            self.refill()?;
        }
    }

    /// Reads once, so as not to wait for bytes that an interactive judge has yet to send.
    fn refill(&mut self) -> Result {
        if let Some(failure) = &self.failure {
            return Err(self.error_at(self.cursor, failure));
        }
        // A few more bytes stay so that the next read lands on a cache line. Off one, the kernel's
        // copy can take seven times as long on AMD processors.
        let spare = self.bytes[self.filled - self.mark..].as_ptr().align_offset(64);
        if self.is_utf8 && self.mark > spare {
            let dropped = self.mark - spare;
            self.mark = spare;
            self.origin = self.origin.after(&self.bytes[..dropped]);
            self.bytes.copy_within(dropped..self.filled, 0);
            self.cursor -= dropped;
            self.visible -= dropped;
            self.filled -= dropped;
        }
        self.bytes.resize(self.bytes.len().max(self.filled + READ_BYTES), 0);
        match self.stream.read(&mut self.bytes[self.filled..][..READ_BYTES]) {
            Ok(length) => self.accept(length),
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => self.failure = Some(format!("cannot read: {error}")),
        }
        Ok(())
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
