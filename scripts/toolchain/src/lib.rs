//! What cargo and rustc say and build, and the cache of it. Cargo reads the TOML.
//!
//! It knows nothing of bundling or judging, and never prints.

mod cargo;
mod cargo_build;
mod compiler;
mod error;
mod package;
mod provided;
mod units;
mod workspace;

pub use compiler::{
    diagnostics, Built, Compiler, Finding, Flags, Linted, NewerItem, NewerItems, SOURCE_NAME,
};
pub use error::{Error, Result};
pub use package::{Kind, Package, Target};
pub use provided::Provided;
pub use units::Unit;
pub use workspace::Workspace;
