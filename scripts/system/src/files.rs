//! Files that are written whole or not at all, and a folder that cleans up after itself.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use crate::error::{Context, Result};

/// The real path, without the `\\?\` that Windows puts in front.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let real = fs::canonicalize(path)?;
    let plain = real.to_str().and_then(|text| text.strip_prefix(r"\\?\"));
    Ok(plain.filter(|text| !text.starts_with("UNC")).map_or(real.clone(), PathBuf::from))
}

/// A name that no other run uses.
fn unique_name() -> String {
    let nanoseconds =
        SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default().subsec_nanos();
    format!("{}-{nanoseconds}", std::process::id())
}

pub fn write_whole(path: &Path, content: &[u8]) -> Result {
    let path = &resolve(path).unwrap_or_else(|_| path.into());
    // A device or a pipe is to be written to, not replaced.
    if path.exists() && !path.is_file() {
        return fs::write(path, content).context("write", path);
    }
    let temporary = path.with_file_name(format!(".{}.part", unique_name()));
    let written = fs::write(&temporary, content).and_then(|()| fs::rename(&temporary, path));
    if written.is_err() {
        let _ = fs::remove_file(&temporary);
    }
    written.context("write", path)
}

pub fn remove_if_present(path: &Path) -> Result {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other.context("remove", path),
    }
}

/// A folder of this run's own, removed on drop.
pub struct Scratch(PathBuf);

impl Scratch {
    pub fn new(parent: &Path) -> Result<Self> {
        // Only a run that was killed outright leaves its folder behind.
        const ABANDONED_AFTER: Duration = Duration::from_secs(7 * 24 * 60 * 60);
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|data| data.modified()).map(|time| time.elapsed());
            if matches!(age, Ok(Ok(age)) if age > ABANDONED_AFTER) {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let path = parent.join(unique_name());
        fs::create_dir_all(&path).context("create", &path)?;
        Ok(Self(path))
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
