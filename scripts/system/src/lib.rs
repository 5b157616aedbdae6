//! What the tools need of the operating system: programs under limits, and files that are never
//! half written. All `unsafe` of the tools is in `platform`.
//!
//! It knows nothing of Cargo, Rust, tests or verdicts, and never prints.

mod error;
pub mod files;
mod platform;
pub mod process;
mod scratch;
mod snapshot;
pub mod text;

pub use error::{Context, Error, Result};
pub use files::Lock;
pub use scratch::Scratch;
pub use snapshot::Snapshot;
