//! Folders that clean up after themselves.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::{files, Result};

/// A name that no other call gives, in this process or another.
pub(crate) fn unique_name() -> String {
    static CALLS: AtomicU64 = AtomicU64::new(0);
    // Process numbers repeat between containers that share a folder.
    let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().subsec_nanos();
    format!("{}-{now}-{}", std::process::id(), CALLS.fetch_add(1, Ordering::Relaxed))
}

/// A new, empty folder that is removed on drop.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(parent: &Path) -> Result<Self> {
        let path = parent.join(unique_name());
        files::create_folder(&path)?;
        Ok(Self(path))
    }

    /// Removes the folders that runs left in `parent` when they were killed outright.
    pub fn remove_abandoned(parent: &Path) {
        const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 60 * 60);
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|data| data.modified()).map(|time| time.elapsed());
            if matches!(age, Ok(Ok(age)) if age > ABANDONED_AFTER) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}
