//! The crate through its public interface. `src/lib.rs` includes this too, for the portable path.

mod exactness;
mod messy_input;
mod model;
mod streams;
mod writing;
