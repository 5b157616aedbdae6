//! Buffered output.

use std::io::{self, Write};

use super::error::{error, fail};
use super::{digits::ROOM, Print, Result};

const CAPACITY: usize = 1 << 16;

/// Collects output and writes it to a stream in large pieces.
///
/// Printing returns no result. The first failed write is remembered, and [`run`](crate::run) or
/// [`finish`](Self::finish) reports it. Dropping a writer flushes it.
pub struct Writer<'a> {
    stream: Box<dyn Write + 'a>,
    /// `pending[..length]` is not yet sent.
    pending: Box<[u8; CAPACITY + ROOM]>,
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
        let pending = vec![0; CAPACITY + ROOM].try_into().unwrap();
        Self { stream: Box::new(stream), pending, length: 0, failure: None }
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

    /// Prints `items` with `separator` between them, and a newline.
    ///
    /// ```
    /// let mut text = Vec::new();
    /// cp_io::Writer::new(&mut text).join_line((1..=3).rev(), ' ');
    /// assert_eq!(text, b"3 2 1\n");
    /// ```
    pub fn join_line(
        &mut self,
        items: impl IntoIterator<Item = impl Print>,
        separator: impl Print,
    ) {
        self.join(items, separator);
        self.bytes(b"\n");
    }

    /// Writes bytes as they are, such as a row of a grid.
    #[inline]
    pub fn bytes(&mut self, bytes: impl AsRef<[u8]>) {
        let bytes = bytes.as_ref();
        let end = self.length + bytes.len();
        if end <= CAPACITY {
            self.pending[self.length..end].copy_from_slice(bytes);
            self.length = end;
        } else {
            self.send(bytes);
        }
    }

    /// What `write!` and `writeln!` call, so that they need no import and no `?`.
    pub fn write_fmt(&mut self, arguments: std::fmt::Arguments) {
        if let Err(failure) = Pieces(self).write_fmt(arguments) {
            self.failure.get_or_insert(failure);
        }
    }

    /// Sends everything printed so far, as an interactive problem needs before each read.
    pub fn flush(&mut self) {
        self.send(&[]);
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
        self.flush_and_report()
    }

    /// Flushes and ends the program, for an answer that is found deep in a recursion. The exit code
    /// is 0, unless a write has failed: that is one line on standard error, and exit code 1.
    ///
    /// ```no_run
    /// cp_io::run(|_, output| {
    ///     output.line("YES");
    ///     output.exit()
    /// });
    /// ```
    pub fn exit(&mut self) -> ! {
        match self.flush_and_report() {
            Ok(()) => std::process::exit(0),
            Err(error) => fail(error),
        }
    }

    fn flush_and_report(&mut self) -> Result {
        self.flush();
        let Some(failure) = &self.failure else { return Ok(()) };
        Err(error(format!("cannot write the output: {failure}")))
    }

    /// Lets `write` use the next bytes of the buffer, and keeps as many as it says.
    #[inline(always)]
    pub(super) fn fill(&mut self, write: impl FnOnce(&mut [u8; ROOM]) -> usize) {
        let mut length = self.length;
        if length >= CAPACITY {
            self.flush();
            length = 0;
        }
        self.length = length + write((&mut self.pending[length..][..ROOM]).try_into().unwrap());
    }

    /// Sends what is pending, and then `last`, which so needs no copy however long it is.
    #[cold]
    fn send(&mut self, last: &[u8]) {
        if self.failure.is_none() {
            let pieces = [&self.pending[..self.length], last];
            let written = pieces.iter().try_for_each(|piece| self.stream.write_all(piece));
            self.failure = written.and_then(|()| self.stream.flush()).err();
        }
        self.length = 0;
    }
}

/// Takes the pieces of a format. If `Writer` were `Write` itself, `write!` could need a `?`.
struct Pieces<'w, 'a>(&'w mut Writer<'a>);

impl Write for Pieces<'_, '_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.bytes(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Writer<'_> {
    fn drop(&mut self) {
        self.flush();
    }
}
