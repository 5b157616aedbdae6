//! The latest file of each name, under the hash of what it was made from.
//!
//! A name starts with that of a package or of a problem, up to the first dot.
//! A run works with its own link to an entry, so another run may replace the entry at any time.
//! A cache that cannot be read or written only costs time, so its errors are ignored.

use std::collections::hash_map::DefaultHasher;
use std::fs;
use std::hash::{Hash, Hasher};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::Workspace;

const LARGEST_BYTES: u64 = 256 << 20;

pub fn key(inputs: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    inputs.hash(&mut hasher);
    hasher.finish()
}

#[derive(Clone)]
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
        let _ = fs::File::open(&entry).and_then(|used| used.set_modified(SystemTime::now()));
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

impl Workspace {
    /// Drops what is kept for programs that are gone, and then what has been unused for longest.
    pub fn sweep_work_folder(&self) {
        let mut owners = Vec::new();
        for package in &self.packages {
            owners.push(package.name.clone());
            owners.extend(
                package.targets.iter().map(|target| format!("{}-{}", package.name, target.name)),
            );
        }
        owners.sort_unstable();
        let mut kept = Vec::new();
        for path in
            ["cache", "last"].iter().flat_map(|name| entries(&self.work_folder().join(name)))
        {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if owners.binary_search(&name.split('.').next().unwrap_or("").into()).is_ok() {
                kept.push((newest_time_and_size(&path), path));
            } else {
                let _ = fs::remove_dir_all(path);
            }
        }
        kept.sort_unstable();
        let mut total = 0;
        for ((_, size), path) in kept.iter().rev() {
            total += size;
            if total > LARGEST_BYTES {
                let _ = fs::remove_dir_all(path);
            }
        }
    }
}

fn entries(folder: &Path) -> Vec<PathBuf> {
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect()
}

fn newest_time_and_size(path: &Path) -> (Option<SystemTime>, u64) {
    match path.symlink_metadata() {
        Ok(file) if !file.is_dir() => (file.modified().ok(), file.len()),
        _ => entries(path)
            .iter()
            .map(|entry| newest_time_and_size(entry))
            .fold((None, 0), |all, one| (all.0.max(one.0), all.1 + one.1)),
    }
}
