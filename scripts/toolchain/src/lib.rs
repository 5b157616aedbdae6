//! What cargo and rustc say and build.

pub mod compiler;
pub mod json;
pub mod workspace;
