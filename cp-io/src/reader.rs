//! Tokens and lines. Most tokens come from the batch; the rest come straight from the buffer.

use std::fmt::Display;
use std::io::Read;
use std::str::FromStr;

use crate::batch::Batch;
use crate::buffer::Buffer;
use crate::position::Position;
use crate::token::Token;
use crate::{Error, Result, Scan};

/// Reads whitespace-separated tokens, or lines, from a stream.
///
/// It never waits for a byte that it does not need, so typed and interactive input work. A UTF-8
/// byte order mark and a final Ctrl-Z are dropped. UTF-16 is an error, and so is a token or line
/// over 256 MiB.
pub struct Reader<'a> {
    buffer: Buffer<'a>,
    batch: Batch,
    line_has_token: bool,
}

impl<'a> Reader<'a> {
    /// Reads from `stream`, which needs no buffer of its own.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new("7".as_bytes());
    /// assert_eq!(input.read::<u8>()?, 7);
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    pub fn new(stream: impl Read + 'a) -> Self {
        Self { buffer: Buffer::new(Box::new(stream)), batch: Batch::new(), line_has_token: false }
    }

    /// The next value. [`Scan`] lists the types.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new("-3 x\n0.5 1e3".as_bytes());
    /// assert_eq!(input.read::<(i32, char, [f64; 2])>()?, (-3, 'x', [0.5, 1000.0]));
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    #[inline(always)]
    pub fn read<T: Scan>(&mut self) -> Result<T> {
        T::scan(self)
    }

    /// The next `count` values. Memory grows as they arrive, so a false count is only an error.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new("#.\n.#\n".as_bytes());
    /// assert_eq!(input.read_vec::<Vec<u8>>(2)?, [b"#.", b".#"]);
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    #[inline]
    pub fn read_vec<T: Scan>(&mut self, count: usize) -> Result<Vec<T>> {
        const FIRST_BYTES: usize = 1 << 18;
        let first_step = FIRST_BYTES / std::mem::size_of::<T>().clamp(1, FIRST_BYTES);
        let mut values = Vec::new();
        while values.len() < count {
            let step = (count - values.len()).min(values.len().max(first_step));
            values.reserve_exact(step);
            for _ in 0..step {
                values.push(self.read()?);
            }
        }
        Ok(values)
    }

    /// The next token, borrowed and not checked for UTF-8.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new(" push 3".as_bytes());
    /// assert_eq!(input.word()?, b"push");
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    #[inline(always)]
    pub fn word(&mut self) -> Result<&[u8]> {
        self.token("a word")
    }

    /// The rest of the line, without its ending.
    ///
    /// If a token was read from this line and only spaces remain, this gives the next line.
    /// Otherwise empty lines are returned as they are.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new("2 \r\nAda Lovelace\r\n\r\n".as_bytes());
    /// assert_eq!(input.read::<u8>()?, 2);
    /// assert_eq!(input.line()?, "Ada Lovelace");
    /// assert_eq!(input.line()?, "");
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    pub fn line(&mut self) -> Result<String> {
        self.settle();
        loop {
            let length = self.buffer.measure(|byte| byte == b'\n')?;
            let unread = self.buffer.unread();
            if unread.is_empty() {
                return Err(self.early_end("a line"));
            }
            let with_ending = unread.len().min(length + 1);
            let is_leftover = std::mem::take(&mut self.line_has_token)
                && unread[..length].iter().all(u8::is_ascii_whitespace);
            self.batch.settle(with_ending);
            if is_leftover {
                self.buffer.skip(with_ending);
                continue;
            }
            self.buffer.take(with_ending);
            let line = &self.buffer.taken()[..length];
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            return std::str::from_utf8(line)
                .map(String::from)
                .map_err(|_| Error::mismatch(self.last_position(), "a line of UTF-8", line));
        }
    }

    /// Whether only whitespace remains. It consumes nothing, so it also suits a loop over lines.
    /// If the stream fails, this is `false` and the next read gives the error.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new("1 2 3\n\n".as_bytes());
    /// let mut sum = 0;
    /// while !input.at_end() {
    ///     sum += input.read::<u32>()?;
    /// }
    /// assert_eq!(sum, 6);
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    #[inline]
    pub fn at_end(&mut self) -> bool {
        self.batch.is_spent() && {
            self.settle();
            let blank = self.buffer.measure(|byte| !byte.is_ascii_whitespace());
            blank.is_ok_and(|length| length == self.buffer.unread().len())
        }
    }

    /// The solution's own error, placed at the last token or line that was read.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new("5 0".as_bytes());
    /// input.read::<[u8; 2]>()?;
    /// let error = input.error("cannot divide by zero");
    /// assert_eq!(error.to_string(), "input line 1, column 3: cannot divide by zero");
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    pub fn error(&self, message: impl Display) -> Error {
        Error::at(self.last_position(), &message)
    }

    /// The next token through `quick`, which must give `None` or what `str::parse` would.
    #[inline(always)]
    pub(crate) fn parse<T: FromStr>(
        &mut self,
        expected: &str,
        quick: impl Fn(Token) -> Option<T>,
    ) -> Result<T> {
        match self.batch.take(quick) {
            Some(value) => Ok(value),
            None => self.parse_with_std(expected),
        }
    }

    #[cold]
    pub(crate) fn parse_with_std<T: FromStr>(&mut self, expected: &str) -> Result<T> {
        let token = self.token(expected)?;
        match std::str::from_utf8(token).map(str::parse) {
            Ok(Ok(value)) => Ok(value),
            _ => Err(self.mismatch(expected)),
        }
    }

    #[inline(always)]
    fn token(&mut self, expected: &str) -> Result<&[u8]> {
        if self.batch.is_spent() {
            return self.token_after_batch(expected);
        }
        Ok(self.batch.take_bytes())
    }

    #[cold]
    fn token_after_batch(&mut self, expected: &str) -> Result<&[u8]> {
        self.settle();
        self.batch.load(self.buffer.unread());
        if !self.batch.is_spent() {
            return Ok(self.batch.take_bytes());
        }
        // The token is longer than a batch, or the buffer ends before it does.
        if !self.buffer.skip_whitespace()? {
            return Err(self.early_end(expected));
        }
        let length = self.buffer.measure(|byte| byte.is_ascii_whitespace())?;
        self.buffer.take(length);
        self.line_has_token = true;
        Ok(self.buffer.taken())
    }

    /// Moves the buffer's cursor past the tokens that the batch has handed out.
    fn settle(&mut self) {
        if let Some(token) = self.batch.unsettled() {
            self.buffer.skip(token.start);
            self.buffer.take(token.len());
            self.batch.settle(token.end);
            self.line_has_token = true;
        }
    }

    fn last_position(&self) -> Position {
        match self.batch.unsettled() {
            Some(token) => self.buffer.position_ahead(token.start),
            None => self.buffer.marked_position(),
        }
    }

    fn mismatch(&mut self, expected: &str) -> Error {
        self.settle();
        Error::mismatch(self.last_position(), expected, self.buffer.taken())
    }

    fn early_end(&self, expected: &str) -> Error {
        let message = format!("expected {expected}, found the end of the input");
        Error::at(self.buffer.position_ahead(0), &message)
    }
}
