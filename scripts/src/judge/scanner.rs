//! Reads a text of any size in constant memory, less its byte order mark and final Ctrl-Z.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};

use cp_system::text;

pub const BYTE_ORDER_MARK: &[u8] = b"\xEF\xBB\xBF";

pub fn is_space(byte: u8) -> bool {
    byte.is_ascii_whitespace()
}

pub struct Scanner<R> {
    reader: BufReader<R>,
    start: u64,
    offset: u64,
    end: u64,
}

/// A place in a text, and what stands there.
#[derive(Debug, PartialEq)]
pub struct Excerpt {
    pub line: u64,
    /// Quoted and escaped, or `None` past the end of the text.
    pub text: Option<String>,
}

impl<R: Read + Seek> Scanner<R> {
    pub fn new(mut source: R) -> io::Result<Self> {
        let mut end = source.seek(SeekFrom::End(0))?;
        let mut tail = vec![0; end.min(3) as usize];
        source.seek(SeekFrom::Start(end - tail.len() as u64))?;
        source.read_exact(&mut tail)?;
        if let Some(index) = tail.iter().position(|&byte| byte == 0x1A) {
            if matches!(tail[index + 1..], [] | [b'\n'] | [b'\r', b'\n']) {
                end -= (tail.len() - index) as u64;
            }
        }
        source.rewind()?;
        let mut scanner = Self { reader: BufReader::new(source), start: 0, offset: 0, end };
        if scanner.window()?.starts_with(BYTE_ORDER_MARK) {
            scanner.advance(BYTE_ORDER_MARK.len());
            scanner.start = scanner.offset;
        }
        Ok(scanner)
    }

    pub fn offset(&self) -> u64 {
        self.offset
    }

    pub fn rewind(&mut self) -> io::Result<()> {
        self.go_to(self.start)
    }

    fn go_to(&mut self, offset: u64) -> io::Result<()> {
        self.offset = self.reader.seek(SeekFrom::Start(offset))?;
        Ok(())
    }

    /// The next bytes; none only at the end.
    pub fn window(&mut self) -> io::Result<&[u8]> {
        let bytes = self.reader.fill_buf()?;
        Ok(&bytes[..(self.end - self.offset).min(bytes.len() as u64) as usize])
    }

    pub fn advance(&mut self, length: usize) {
        self.reader.consume(length);
        self.offset += length as u64;
    }

    /// Passes the bytes that `skips` accepts, and peeks at the one after them.
    pub fn skip(&mut self, mut skips: impl FnMut(u8) -> bool) -> io::Result<Option<u8>> {
        loop {
            let window = self.window()?;
            let length = window.iter().take_while(|&&byte| skips(byte)).count();
            let next = window.get(length).copied();
            self.advance(length);
            if next.is_some() || length == 0 {
                return Ok(next);
            }
        }
    }

    /// The line around `offset`, cut to a width that fits a screen.
    pub fn excerpt(&mut self, offset: u64) -> io::Result<Excerpt> {
        const BEFORE: u64 = 30;
        const WIDTH: usize = 70;
        self.rewind()?;
        let (mut line, mut line_start, mut position) = (1, self.start, self.start);
        self.skip(|byte| {
            position += 1;
            if byte == b'\n' && position <= offset {
                (line, line_start) = (line + 1, position);
            }
            position <= offset
        })?;
        if line_start >= self.end {
            return Ok(Excerpt { line, text: None });
        }

        let from = line_start.max(offset.saturating_sub(BEFORE));
        self.go_to(from)?;
        let is_within_character = |byte: u8| matches!(byte, 0x80..=0xBF);
        if from > line_start {
            let mut steps = 0..3;
            self.skip(|byte| is_within_character(byte) && steps.next().is_some())?;
        }
        let mut bytes = Vec::new();
        let next = self.skip(|byte| {
            let fits = bytes.len() < WIDTH + 3 * usize::from(is_within_character(byte));
            bytes.extend((fits && byte != b'\n').then_some(byte));
            fits && byte != b'\n'
        })?;
        let dots = |is_cut| if is_cut { "..." } else { "" };
        let (head, tail) = (dots(from > line_start), dots(next.is_some_and(|byte| byte != b'\n')));
        let shown = text::escape(bytes.strip_suffix(b"\r").unwrap_or(&bytes));
        Ok(Excerpt { line, text: Some(format!("{head}\"{shown}\"{tail}")) })
    }
}
