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

#[cfg(target_arch = "x86_64")]
mod avx2;
mod batch;
mod buffer;
mod cursor;
mod digits;
mod error;
mod fixed;
mod pending;
mod print;
mod reader;
mod scan;
mod standard;
mod writer;

pub use error::{Error, Result};
pub use {fixed::Fixed, print::Print, reader::Reader, scan::Scan, writer::Writer};

/// Calls `solve` with standard input and output.
///
/// The output stays in order with `println!`. It is flushed before the reader waits, and at the end,
/// also after an error, a panic or `process::exit`.
///
/// An error from `solve`, or a failed write, goes to standard error and gives exit code 1. No thread
/// is started.
///
/// ```no_run
/// cp_io::run(|input, output| {
///     output.line(input.read::<i64>()? * 2);
///     Ok(())
/// });
/// ```
pub fn run(solve: impl FnOnce(&mut Reader, &mut Writer) -> Result) {
    let (mut input, mut output) = standard::streams();
    let solved = solve(&mut input, &mut output);
    if let Err(error) = solved.and(output.flush_and_report()) {
        error::fail(error);
    }
}

/// Whether nothing else in the program writes to standard output, so that `run` may hold its own.
/// The bundler replaces this body with its verdict, and the commands set the variable.
fn is_sole_writer() -> bool {
    std::env::var_os("CP_IO_SOLE_WRITER").is_some()
}

// Unit tests do without AVX2, so this runs the whole suite a second time, on that path.
#[cfg(test)]
extern crate self as cp_io;
#[cfg(test)]
#[path = "../tests/suite/main.rs"]
mod portable_suite;
