//! The reader's place in the stream.
//!
//! Reading a token only adds one to the batch's `next`. The place in bytes is not kept beside it,
//! but worked out when a line, an error or a new batch needs it.

use std::{io::Read, ops::Range, str::FromStr};

use super::{batch::Batch, buffer::Buffer, error::quote, Error, Result};

pub struct Cursor<'a> {
    buffer: Buffer<'a>,
    pub batch: Batch,
    /// The last line, or the last token that no batch could hold.
    unbatched: Range<u64>,
}

impl<'a> Cursor<'a> {
    pub fn new(stream: Box<dyn Read + 'a>) -> Self {
        Self { buffer: Buffer::new(stream), batch: Batch::default(), unbatched: 0..0 }
    }

    /// Takes a token. `name` says what was expected, if the stream has ended.
    #[inline(always)]
    pub fn token(&mut self, name: &str) -> Result<&[u8]> {
        let mut token = self.batch.next;
        if self.batch.is_spent() {
            self.load_batch(name)?;
            token = 0;
        }
        self.batch.next = token + 1;
        Ok(self.text_of(token))
    }

    /// Takes a token as `quick` finds it in the batch once `convert` has run, or by `str::parse`.
    #[inline(always)]
    pub fn value<T: FromStr>(
        &mut self,
        name: &str,
        convert: fn(&mut Batch),
        quick: fn(&Batch) -> Option<T>,
    ) -> Result<T> {
        let value = match quick(&self.batch) {
            Some(value) => value,
            None => self.peek_value(name, convert, quick)?,
        };
        // With one step after both paths, the caller's loop keeps `next` in a register.
        self.batch.next += 1;
        Ok(value)
    }

    #[cold]
    #[inline(never)]
    fn peek_value<T: FromStr>(
        &mut self,
        name: &str,
        convert: fn(&mut Batch),
        quick: fn(&Batch) -> Option<T>,
    ) -> Result<T> {
        if self.batch.is_spent() {
            self.load_batch(name)?;
        }
        convert(&mut self.batch);
        if let Some(value) = quick(&self.batch).or_else(|| parse(self.text_of(self.batch.next))) {
            return Ok(value);
        }
        self.batch.next += 1;
        Err(self.mismatch(name))
    }

    /// Takes the rest of the line, with its ending. It is empty at the end of the stream.
    pub fn line(&mut self) -> Result<&[u8]> {
        let taken = self.taken();
        let start = taken.end;
        let newline = self.buffer.find(taken, |byte| byte == b'\n')?;
        let end = self.buffer.end().min(newline + 1);
        while self.batch.span(self.batch.next).is_some_and(|token| token.start < end) {
            self.batch.next += 1;
        }
        self.unbatched = start..end;
        Ok(self.buffer.get(start..end))
    }

    pub fn is_inside_line(&self) -> bool {
        !matches!(self.buffer.get(self.taken()), [] | [.., b'\n'])
    }

    #[inline]
    pub fn at_end(&mut self) -> bool {
        self.batch.is_spent() && {
            let found = self.buffer.find(self.taken(), |byte| !byte.is_ascii_whitespace());
            found.is_ok_and(|offset| offset == self.buffer.end())
        }
    }

    pub fn error(&self, message: &str) -> Error {
        self.buffer.error_at(self.taken().start, message)
    }

    #[cold]
    pub fn mismatch(&self, name: &str) -> Error {
        self.error(&format!("expected {name}, found {}", quote(self.buffer.get(self.taken()))))
    }

    /// The last token or line that was taken. What follows it is unread.
    fn taken(&self) -> Range<u64> {
        match self.batch.next.checked_sub(1).and_then(|token| self.batch.span(token)) {
            Some(token) if token.end > self.unbatched.end => token,
            _ => self.unbatched.clone(),
        }
    }

    #[inline]
    fn text_of(&self, token: usize) -> &[u8] {
        self.batch.tokens.get(token).unwrap_or_else(|| self.buffer.get(self.unbatched.clone()))
    }

    /// Starts a batch at the next token. If that is longer than a batch, or reaches the end of what
    /// has arrived, the batch stays empty and the token becomes `unbatched`.
    #[cold]
    #[inline(never)]
    fn load_batch(&mut self, name: &str) -> Result {
        let start = self.skip_whitespace()?;
        self.batch.load(start, self.buffer.get(start..self.buffer.end()));
        if self.batch.is_spent() {
            let end = self.buffer.find(start..start, |byte| byte.is_ascii_whitespace())?;
            self.unbatched = start..end;
            if start == end {
                return Err(self.mismatch(name));
            }
        }
        Ok(())
    }

    /// Moves to the next token or the end of the stream, and keeps none of the whitespace.
    fn skip_whitespace(&mut self) -> Result<u64> {
        let mut offset = self.taken().end;
        loop {
            let unread = self.buffer.get(offset..self.buffer.end());
            offset += unread.iter().take_while(|byte| byte.is_ascii_whitespace()).count() as u64;
            self.unbatched = offset..offset;
            if offset < self.buffer.end() || self.buffer.has_ended {
                return Ok(offset);
            }
            self.buffer.refill(offset..offset)?;
        }
    }
}

pub fn parse<T: FromStr>(token: &[u8]) -> Option<T> {
    std::str::from_utf8(token).ok()?.parse().ok()
}
