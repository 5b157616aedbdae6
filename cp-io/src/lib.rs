//! Fast input and output for programming contests, with every value checked.
//!
//! ```no_run
//! use cp_io::{Reader, Result, Writer};
//!
//! fn main() {
//!     cp_io::run(solve);
//! }
//!
//! fn solve(input: &mut Reader, output: &mut Writer) -> Result<()> {
//!     let count: usize = input.read()?;
//!     for _ in 0..count {
//!         let (a, b): (u64, u64) = input.read()?;
//!         output.line(a + b);
//!     }
//!     Ok(())
//! }
//! ```
//!
//! A token gives exactly what [`str::parse`] gives, or an [`Error`] that names its line and column.

#![warn(missing_docs)]

mod batch;
mod buffer;
mod cursor;
mod digits;
mod error;
mod fixed;
mod kernel;
mod position;
mod print;
mod reader;
mod scan;
mod tokens;
mod writer;

pub use error::{Error, Result};
pub use {fixed::Fixed, print::Print, reader::Reader, scan::Scan, writer::Writer};

/// Calls `solve` with standard input and output, and flushes, also after an error or a panic.
///
/// An error from `solve`, or a failed write, becomes one line on standard error and exit code 1.
/// No thread is started.
///
/// ```no_run
/// cp_io::run(|input, output| {
///     output.line(input.read::<i64>()? * 2);
///     Ok(())
/// });
/// ```
pub fn run(solve: impl FnOnce(&mut Reader, &mut Writer) -> Result) {
    let mut input = Reader::new(std::io::stdin());
    let mut output = Writer::new(std::io::stdout());
    let solved = solve(&mut input, &mut output);
    if let Err(error) = solved.and(output.finish()) {
        error::fail(error);
    }
}

// Unit tests use the portable kernel, so this runs the whole suite a second time, on that path.
#[cfg(test)]
extern crate self as cp_io;
#[cfg(test)]
#[path = "../tests/suite/main.rs"]
mod portable_suite;
