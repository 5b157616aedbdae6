//! Makes runs take turns at changing a folder.

use std::fs::File;
use std::path::Path;

use crate::{platform, process, Context, Result};

/// Held until it is dropped, or the process dies.
pub struct Lock {
    _handle: File,
}

impl Lock {
    /// Waits for its turn. It keeps asking, since a blocking call would not notice Ctrl-C.
    pub fn on(folder: &Path) -> Result<Self> {
        loop {
            if let Some(handle) = platform::try_lock(folder).context("lock", folder)? {
                return Ok(Self { _handle: handle });
            }
            process::check_interrupt()?;
            std::thread::sleep(process::TICK);
        }
    }
}
