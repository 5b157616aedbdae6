//! The latest file of each name, under the hash of what it was made from.
//!
//! A run works with its own link to an entry, so another run may replace the entry at any time.
//! A cache that cannot be read or written only costs time, so its errors are ignored.

use std::collections::hash_map::DefaultHasher;
use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};

pub fn key(inputs: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    hasher.finish()
}

pub struct Cache {
    folder: PathBuf,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// For a program that keeps files of its own.
    pub fn folder(&self, name: &str) -> PathBuf {
        self.folder.join(name)
    }

    fn entry(&self, name: &str, key: u64) -> PathBuf {
        self.folder.join(name).join(format!("{key:016x}"))
    }

    /// Makes room for a new entry.
    fn replace(&self, name: &str, key: u64) -> PathBuf {
        let _ = fs::remove_dir_all(self.folder.join(name));
        let _ = fs::create_dir_all(self.folder.join(name));
        self.entry(name, key)
    }

    /// Whether there was an entry to put at `destination`.
    pub fn fetch(&self, name: &str, key: u64, destination: &Path) -> bool {
        let entry = self.entry(name, key);
        fs::hard_link(&entry, destination).is_ok() || fs::copy(&entry, destination).is_ok()
    }

    pub fn store(&self, name: &str, key: u64, file: &Path) {
        let (entry, copy) = (self.replace(name, key), file.with_extension("copy"));
        if fs::hard_link(file, &entry).is_err() {
            let _ = fs::copy(file, &copy).and_then(|_| fs::rename(&copy, entry));
        }
    }

    pub fn read(&self, name: &str, key: u64) -> Option<String> {
        fs::read_to_string(self.entry(name, key)).ok()
    }

    pub fn write(&self, name: &str, key: u64, text: &str) {
        let _ = cp_system::files::write_whole(&self.replace(name, key), text.as_bytes());
    }
}
