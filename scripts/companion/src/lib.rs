//! Receives problems from the Competitive Companion browser extension, and proposes their folders.
//!
//! All that it reads comes from a web page, so none of it is trusted. It knows nothing of Cargo or
//! of the workspace, writes no file, and never prints.

mod address;
mod http;
mod server;
mod statement;

pub use address::{host_of, Address};
pub use server::Server;
pub use statement::{Sample, Statement, Stream};
