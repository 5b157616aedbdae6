//! The crate's one error type.

use std::fmt;

use crate::position::Position;

/// A result whose error is an [`Error`].
pub type Result<T = (), E = Error> = std::result::Result<T, E>;

/// Bad input or a failed write, told in one line.
///
/// ```
/// let error = cp_io::Reader::new(&b"\n 256"[..]).read::<u8>().unwrap_err();
/// assert_eq!(error.to_string(), r#"input line 2, column 2: expected u8, found "256""#);
/// ```
pub struct Error(Box<Message>);

/// Boxed so that an error is one word, and a `Result` of a number travels in registers.
struct Message(String);

impl Error {
    #[cold]
    pub(crate) fn new(message: &str) -> Self {
        let mut line = String::new();
        for character in message.chars() {
            if character.is_control() {
                line.extend(character.escape_debug());
            } else {
                line.push(character);
            }
        }
        Self(Box::new(Message(line)))
    }

    #[cold]
    pub(crate) fn at(position: Position, message: &dyn fmt::Display) -> Self {
        let Position { line, column } = position;
        Self::new(&format!("input line {line}, column {column}: {message}"))
    }

    #[cold]
    pub(crate) fn mismatch(position: Position, expected: &str, found: &[u8]) -> Self {
        const SHOWN_BYTES: usize = 48;
        let shown = &found[..found.len().min(SHOWN_BYTES)];
        let mut quoted = match std::str::from_utf8(shown) {
            Ok(text) => format!("{text:?}"),
            Err(_) => format!("\"{}\"", shown.escape_ascii()),
        };
        if shown.len() < found.len() {
            quoted += &format!("... ({} bytes)", found.len());
        }
        Self::at(position, &format!("expected {expected}, found {quoted}"))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0 .0)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, formatter)
    }
}

impl std::error::Error for Error {}
