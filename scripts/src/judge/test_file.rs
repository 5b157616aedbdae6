//! Opens inputs and answers, however they were saved.

use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;

use super::scanner::{is_space, Scanner, BYTE_ORDER_MARK};
use cp_system::error::{Context, Error, Result};
use cp_system::text;

/// Opens a test's file just after its byte order mark, if it has one.
pub fn open_text(path: &Path) -> Result<File> {
    // Opening a pipe would wait for a writer.
    if !fs::metadata(path).context("read", path)?.is_file() {
        return Err(Error::Setup(format!("{} is not a plain file", text::path(path))));
    }
    let mut file = File::open(path).context("read", path)?;
    let mut head = [0; 3];
    let length = file.read(&mut head).context("read", path)?;
    if matches!(
        head[..length],
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 1..=255, ..] | [1..=255, 0, ..]
    ) {
        return Err(Error::Setup(format!("{} is UTF-16; save it as UTF-8", text::path(path))));
    }
    let start = if head == BYTE_ORDER_MARK { length } else { 0 };
    file.seek(SeekFrom::Start(start as u64)).context("read", path)?;
    Ok(file)
}

pub fn is_blank(path: &Path) -> Result<bool> {
    let first = Scanner::new(open_text(path)?).and_then(|mut text| text.skip(is_space));
    Ok(first.context("read", path)?.is_none())
}
