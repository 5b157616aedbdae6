//! Tokens and lines. Most tokens come from the batch; the rest come straight from the buffer.

use std::{fmt::Display, io::Read, str::FromStr};

use super::{batch::Batch, buffer::Buffer, error::quote, token::Token, Error, Result, Scan};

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
    #[inline]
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
            let with_ending = self.buffer.unread().len().min(length + 1);
            self.buffer.take(0, with_ending);
            self.batch.skip(with_ending);
            let line = &self.buffer.taken()[..length];
            let line = line.strip_suffix(b"\r").unwrap_or(line);
            if std::mem::take(&mut self.line_has_token) && line.iter().all(u8::is_ascii_whitespace)
            {
                continue;
            }
            return match std::str::from_utf8(line) {
                Ok(text) if with_ending > 0 => Ok(text.into()),
                _ => Err(self.error(format!("expected a line of UTF-8, found {}", quote(line)))),
            };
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
        let pending = self.batch.unsettled().map(|token| self.buffer.cursor + token.start);
        self.buffer.error_at(pending.unwrap_or(self.buffer.mark), &message.to_string())
    }

    /// The next token, if it is in the batch and `quick` accepts it; else through `str::parse`.
    #[inline(always)]
    pub(super) fn parse<T: FromStr>(
        &mut self,
        name: &str,
        quick: fn(Token) -> Option<T>,
    ) -> Result<T> {
        if let Some(token) = self.batch.peek() {
            if let Some(value) = quick(token) {
                self.batch.next += 2;
                return Ok(value);
            }
        }
        self.parse_slowly(name)
    }

    #[cold]
    fn parse_slowly<T: FromStr>(&mut self, name: &str) -> Result<T> {
        let text = std::str::from_utf8(self.token(name)?).ok();
        text.and_then(|text| text.parse().ok()).ok_or_else(|| self.mismatch(name))
    }

    #[inline]
    fn token(&mut self, name: &str) -> Result<&[u8]> {
        if self.batch.is_spent() && !self.next_batch() {
            // The token is longer than a batch, or the buffer ends before it does.
            self.buffer.take_token()?;
            self.line_has_token = true;
            if self.buffer.taken().is_empty() {
                return Err(self.mismatch(name));
            }
            return Ok(self.buffer.taken());
        }
        Ok(self.batch.take())
    }

    #[cold]
    fn next_batch(&mut self) -> bool {
        self.settle();
        self.batch.load(self.buffer.unread());
        !self.batch.is_spent()
    }

    /// Moves the buffer's cursor past the tokens that the batch has handed out.
    fn settle(&mut self) {
        if let Some(token) = self.batch.unsettled() {
            self.buffer.take(token.start, token.end);
            self.batch.settled += token.end;
            self.line_has_token = true;
        }
    }

    #[cold]
    fn mismatch(&mut self, name: &str) -> Error {
        self.settle();
        self.error(format!("expected {name}, found {}", quote(self.buffer.taken())))
    }
}
