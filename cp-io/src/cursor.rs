//! How the reader moves through the stream.
//!
//! Taking a token only adds one to the batch's `next`. The buffer's `taken` is not kept in step,
//! but brought up to date when a line, an error or a new batch needs it.

use std::{ops::Range, str::FromStr};

use super::{batch::Batch, error::quote, Error, Reader, Result};

/// Converts a batch, given the buffer's bytes.
type Convert = fn(&mut Batch, &[u8]);

impl Reader<'_> {
    /// Takes a token. `name` says what was expected, if the stream has ended.
    #[inline(always)]
    pub(super) fn token(&mut self, name: &str) -> Result<&[u8]> {
        let span = self.batch.span(self.batch.next).map_or_else(|| self.load_batch(name), Ok)?;
        self.batch.next += 1;
        Ok(&self.buffer.bytes[span])
    }

    /// Takes a token through `str::parse`.
    pub(super) fn parsed<T: FromStr>(&mut self, name: &str) -> Result<T> {
        let text = std::str::from_utf8(self.token(name)?).ok();
        text.and_then(|text| T::from_str(text).ok()).ok_or_else(|| self.mismatch(name))
    }

    /// Takes a token whose value the batch may have `known`.
    #[inline(always)]
    pub(super) fn number<T: FromStr>(
        &mut self,
        name: &str,
        known: Option<T>,
        convert: Convert,
    ) -> Result<T> {
        let value = known.map_or_else(|| self.peek(name, convert), Ok)?;
        // With one step after both paths, the caller's loop keeps `next` in a register.
        self.batch.next += 1;
        Ok(value)
    }

    /// Parses the next token, and converts its batch for the tokens that follow.
    #[cold]
    #[inline(never)]
    fn peek<T: FromStr>(&mut self, name: &str, convert: Convert) -> Result<T> {
        let value = self.parsed(name)?;
        self.batch.next -= 1;
        convert(&mut self.batch, &self.buffer.bytes);
        Ok(value)
    }

    /// Starts a batch at the next token, and gives that token's place. If the batch stays empty,
    /// the token is found byte by byte.
    #[cold]
    fn load_batch(&mut self, name: &str) -> Result<Range<usize>> {
        self.drop_batch();
        let buffer = &mut self.buffer;
        buffer.skip_whitespace()?;
        self.batch.load(&buffer.bytes, buffer.taken.end..buffer.end);
        if let Some(span) = self.batch.span(0) {
            return Ok(span);
        }
        buffer.taken.end = buffer.find(|byte| byte.is_ascii_whitespace())?;
        if buffer.taken.is_empty() {
            return Err(self.mismatch(name));
        }
        Ok(self.taken())
    }

    /// Takes the rest of the line, with its ending. It is empty at the end of the stream.
    pub(super) fn take_line(&mut self) -> Result {
        self.buffer.taken = self.taken();
        let mut newline = self.buffer.search(self.buffer.taken.end, |byte| byte == b'\n');
        if newline == self.buffer.end {
            self.drop_batch();
            newline = self.buffer.find(|byte| byte == b'\n')?;
        }
        self.buffer.taken = self.buffer.taken.end..self.buffer.end.min(newline + 1);
        while self.batch.span(self.batch.next).is_some_and(|token| token.start < newline) {
            self.batch.next += 1;
        }
        Ok(())
    }

    /// Must come before the buffer reads on, as that moves the text from under the batch.
    pub(super) fn drop_batch(&mut self) {
        self.buffer.taken = self.taken();
        self.batch.clear();
    }

    /// Where the last token or line lies. What follows it is unread.
    pub(super) fn taken(&self) -> Range<usize> {
        match self.batch.next.checked_sub(1).and_then(|token| self.batch.span(token)) {
            Some(token) if token.end > self.buffer.taken.end => token,
            _ => self.buffer.taken.clone(),
        }
    }

    fn mismatch(&self, name: &str) -> Error {
        let found = quote(&self.buffer.bytes[self.taken()]);
        self.buffer.error_at(self.taken().start, &format!("expected {name}, found {found}"))
    }
}
