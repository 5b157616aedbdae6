//! How often the reference gave each answer. One that has nearly all the share means that the
//! generator tests little.

use std::cmp::Reverse;
use std::collections::hash_map::DefaultHasher;
use std::fs::File;
use std::hash::Hasher;
use std::io::{self, Read};
use std::path::Path;

use cp_system::{text, Context};

use crate::error::Result;
use crate::report::excerpt::Head;

/// Bounds the memory of a long run. An answer that is first seen this late is not common.
const MOST_KINDS: usize = 2000;

#[derive(Default)]
pub struct Answers {
    kinds: Vec<Kind>,
    total: u64,
}

struct Kind {
    hash: u64,
    count: u64,
    start: String,
}

impl Answers {
    pub fn add(&mut self, path: &Path) -> Result {
        let hash = hash_of(path).context("read", path)?;
        self.total += 1;
        if let Some(kind) = self.kinds.iter_mut().find(|kind| kind.hash == hash) {
            kind.count += 1;
        } else if self.kinds.len() < MOST_KINDS {
            let start = text::clip(&Head::of(path, 1).clipped().join(" "), 20);
            self.kinds.push(Kind { hash, count: 1, start });
        }
        Ok(())
    }

    pub fn commonest(&self) -> String {
        let mut kinds: Vec<&Kind> = self.kinds.iter().collect();
        kinds.sort_unstable_by_key(|kind| (Reverse(kind.count), &kind.start));
        let share = |kind: &&Kind| {
            let percent = format!("{:.1}", 100.0 * kind.count as f64 / self.total as f64);
            format!("\"{}\" {}%", kind.start, percent.trim_end_matches(".0"))
        };
        kinds.iter().take(3).map(share).collect::<Vec<_>>().join(", ")
    }
}

fn hash_of(path: &Path) -> io::Result<u64> {
    let mut file = File::open(path)?;
    let (mut hasher, mut buffer) = (DefaultHasher::new(), [0; 1 << 13]);
    while let length @ 1.. = file.read(&mut buffer)? {
        hasher.write(&buffer[..length]);
    }
    Ok(hasher.finish())
}
