//! Buffered output.

use std::io::{self, Write};

use super::{error::error, Print, Result};

const CAPACITY: usize = 1 << 16;

/// Collects output and writes it to a stream in large pieces.
///
/// Printing returns no result. The first failed write is remembered, and [`run`](crate::run) or
/// [`finish`](Self::finish) reports it. Dropping a writer flushes it.
pub struct Writer<'a> {
    stream: Box<dyn Write + 'a>,
    pending: Vec<u8>,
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
        Self { stream: Box::new(stream), pending: Vec::new(), failure: None }
    }

    /// Prints `value`. [`Print`] lists the types.
    pub fn print(&mut self, value: impl Print) {
        value.print(self);
    }

    /// Prints `value` and a newline.
    #[inline]
    pub fn line(&mut self, value: impl Print) {
        value.print(self);
        self.bytes(b"\n");
    }

    /// Prints `items` with `separator` between them, and no newline.
    pub fn join(&mut self, items: impl IntoIterator<Item = impl Print>, separator: impl Print) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                separator.print(self);
            }
            item.print(self);
        }
    }

    /// Writes bytes as they are, such as a row of a grid.
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        self.room().extend_from_slice(bytes.as_ref());
    }

    /// What `write!` and `writeln!` call, so that they need no import and no `?`.
    pub fn write_fmt(&mut self, arguments: std::fmt::Arguments) {
        if let Err(failure) = self.room().write_fmt(arguments) {
            self.failure.get_or_insert(failure);
        }
    }

    /// Sends everything printed so far, as an interactive problem needs before each read.
    #[cold]
    pub fn flush(&mut self) {
        if self.failure.is_none() {
            self.failure =
                self.stream.write_all(&self.pending).and_then(|()| self.stream.flush()).err();
        }
        self.pending.clear();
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
        let Some(failure) = &self.failure else { return Ok(()) };
        Err(error(format!("cannot write the output: {failure}")))
    }

    /// The buffer, emptied first if it is full.
    #[inline]
    pub(super) fn room(&mut self) -> &mut Vec<u8> {
        if self.pending.len() >= CAPACITY {
            self.flush();
        }
        &mut self.pending
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
