//! The calls that read.

use std::{fmt::Display, io::Read, num::NonZeroUsize, str::FromStr};

use super::cursor::{parse, Cursor};
use super::{batch::Batch, error::quote, Error, Result, Scan};

/// Reads whitespace-separated tokens, or lines, from a stream.
///
/// It never waits for a byte that it does not need, so typed and interactive input work. A UTF-8
/// byte order mark and a final Ctrl-Z are dropped. UTF-16 is an error, and so is a token or line
/// over 256 MiB.
pub struct Reader<'a> {
    pub(super) cursor: Cursor<'a>,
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
        Self { cursor: Cursor::new(Box::new(stream)) }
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
            let goal = values.len() + step;
            values.reserve_exact(step);
            while values.len() < goal {
                values.push(self.read()?);
                if let Some(cast) = T::CAST {
                    let run = self.cursor.batch.take_integers(goal - values.len(), cast.fits);
                    values.extend(run.iter().map(|&value| (cast.apply)(value)));
                }
            }
        }
        Ok(values)
    }

    /// The results of `count` calls of `read`, up to its first error. The count reserves no memory.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new("1 2\n2 3\n\n5 6 7\n8 9 0".as_bytes());
    /// let edges = input.read_with(2, |input| Ok((input.index()?, input.index()?)))?;
    /// let matrix = input.read_with(2, |input| input.read_vec::<u8>(3))?;
    /// assert_eq!(edges, [(0, 1), (1, 2)]);
    /// assert_eq!(matrix, [[5, 6, 7], [8, 9, 0]]);
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    #[inline]
    pub fn read_with<T>(
        &mut self,
        count: usize,
        mut read: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut values = Vec::new();
        for _ in 0..count {
            values.push(read(self)?);
        }
        Ok(values)
    }

    /// A number that counts from 1, as an index that counts from 0. Zero is an error.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new("3 0".as_bytes());
    /// assert_eq!(input.index()?, 2);
    /// assert!(input.index().is_err());
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    #[inline(always)]
    pub fn index(&mut self) -> Result<usize> {
        let quick = |batch: &Batch| NonZeroUsize::new(batch.integer()?);
        let number = self.cursor.value("an index from 1", Batch::convert_integers, quick)?;
        Ok(number.get() - 1)
    }

    /// The next token as any type that [`str::parse`] can make. For numbers, `read` is faster.
    ///
    /// ```
    /// let mut input = cp_io::Reader::new("true".as_bytes());
    /// assert!(input.parse::<bool>()?);
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    pub fn parse<T: FromStr>(&mut self) -> Result<T> {
        self.parse_as(std::any::type_name::<T>())
    }

    pub(super) fn parse_as<T: FromStr>(&mut self, name: &str) -> Result<T> {
        parse(self.cursor.token(name)?).ok_or_else(|| self.cursor.mismatch(name))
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
        self.cursor.token("a word")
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
        let follows_token = self.cursor.is_inside_line();
        let mut whole = self.cursor.line()?;
        if follows_token && whole.iter().all(u8::is_ascii_whitespace) {
            whole = self.cursor.line()?;
        }
        let line = whole.strip_suffix(b"\n").unwrap_or(whole);
        let line = line.strip_suffix(b"\r").unwrap_or(line);
        match std::str::from_utf8(line) {
            Ok(text) if !whole.is_empty() => Ok(text.into()),
            _ => {
                let message = format!("expected a line of UTF-8, found {}", quote(line));
                Err(self.cursor.error(&message))
            }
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
        self.cursor.at_end()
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
        self.cursor.error(&message.to_string())
    }
}
