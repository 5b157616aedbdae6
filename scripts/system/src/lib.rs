//! Processes and files.

pub mod error;
pub mod files;
pub mod process;
pub mod text;
