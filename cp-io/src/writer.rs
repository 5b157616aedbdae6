//! Buffered output.

use std::fmt;
use std::io::{self, Write};

use crate::{Error, Print, Result};

const CAPACITY: usize = 1 << 16;
/// Room past the capacity, so that one check covers a whole number.
pub const SLACK: usize = 32;

/// Collects output and writes it to a stream in large pieces.
///
/// Printing returns no result. The first failed write is remembered, and [`run`](crate::run) or
/// [`finish`](Self::finish) reports it. Dropping a writer flushes it.
pub struct Writer<'a> {
    stream: Box<dyn Write + 'a>,
    bytes: Box<[u8; CAPACITY + SLACK]>,
    length: usize,
    failure: Option<io::Error>,
}

impl<'a> Writer<'a> {
    /// Writes to `stream`, which needs no buffer of its own.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// let mut output = cp_io::Writer::new(&mut text);
    /// output.print("sum: ");
    /// output.line((1, '+', [2.5, 3.0]));
    /// output.join(1..=3, ", ");
    /// output.bytes(b"\n#.#\n");
    /// writeln!(output, "{:.3}", 2.0 / 3.0);
    /// output.finish()?;
    /// assert_eq!(text, b"sum: 1 + 2.5 3\n1, 2, 3\n#.#\n0.667\n");
    /// # Ok::<(), cp_io::Error>(())
    /// ```
    pub fn new(stream: impl Write + 'a) -> Self {
        let bytes = vec![0; CAPACITY + SLACK].into_boxed_slice().try_into().unwrap();
        Self { stream: Box::new(stream), bytes, length: 0, failure: None }
    }

    /// Prints `value`. [`Print`] lists the types.
    #[inline(always)]
    pub fn print(&mut self, value: impl Print) {
        value.print(self);
    }

    /// Prints `value` and a newline.
    #[inline(always)]
    pub fn line(&mut self, value: impl Print) {
        value.print(self);
        self.bytes(b"\n");
    }

    /// Prints `items` with `separator` between them, and no newline.
    #[inline]
    pub fn join(&mut self, items: impl IntoIterator<Item = impl Print>, separator: impl Print) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                separator.print(self);
            }
            item.print(self);
        }
    }

    /// Writes bytes as they are, such as a row of a grid.
    #[inline(always)]
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        match self.bytes.get_mut(self.length..self.length + bytes.len()) {
            Some(room) => {
                room.copy_from_slice(bytes);
                self.length += bytes.len();
            }
            None => self.send_with(bytes),
        }
    }

    /// What `write!` and `writeln!` call, so that they need no import and no `?`.
    pub fn write_fmt(&mut self, arguments: fmt::Arguments) {
        if fmt::write(&mut Formatted(self), arguments).is_err() {
            self.failure.get_or_insert(io::Error::other("a value failed to format"));
        }
    }

    /// Sends everything printed so far, as an interactive problem needs before each read.
    pub fn flush(&mut self) {
        self.send_with(&[]);
        if self.failure.is_none() {
            self.failure = self.stream.flush().err();
        }
    }

    /// Flushes, and reports the first write that failed.
    ///
    /// ```
    /// let mut too_small = [0; 2];
    /// let mut output = cp_io::Writer::new(&mut too_small[..]);
    /// output.line(100);
    /// assert!(output.finish().is_err());
    /// ```
    pub fn finish(mut self) -> Result {
        self.flush();
        match &self.failure {
            Some(error) => Err(Error::new(&format!("cannot write the output: {error}"))),
            None => Ok(()),
        }
    }

    /// Lets `fill` write at the end of the buffer, and keeps as many bytes as it returns.
    #[inline(always)]
    pub(crate) fn append(&mut self, fill: impl FnOnce(&mut [u8; SLACK]) -> usize) {
        let mut start = self.length;
        if start > CAPACITY {
            self.send_with(&[]);
            start = 0;
        }
        self.length = start + fill((&mut self.bytes[start..][..SLACK]).try_into().unwrap());
    }

    /// Empties the buffer into the stream, and sends `more` after it.
    #[cold]
    fn send_with(&mut self, more: &[u8]) {
        for bytes in [&self.bytes[..std::mem::take(&mut self.length)], more] {
            if self.failure.is_none() {
                self.failure = self.stream.write_all(bytes).err();
            }
        }
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}

struct Formatted<'w, 'a>(&'w mut Writer<'a>);

impl fmt::Write for Formatted<'_, '_> {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.0.bytes(text);
        Ok(())
    }
}
