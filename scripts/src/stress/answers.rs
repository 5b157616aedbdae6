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
const MOST_TALLIES: usize = 2000;

#[derive(Default)]
pub struct Answers {
    tallies: Vec<Tally>,
    total: u64,
}

struct Tally {
    hash: u64,
    count: u64,
    start: String,
}

impl Answers {
    pub fn add(&mut self, path: &Path) -> Result {
        let hash = hash_of(path).context("read", path)?;
        self.total += 1;
        if let Some(tally) = self.tallies.iter_mut().find(|tally| tally.hash == hash) {
            tally.count += 1;
        } else if self.tallies.len() < MOST_TALLIES {
            let start = text::clip(&Head::of(path, 1).clipped().join(" "), 20);
            self.tallies.push(Tally { hash, count: 1, start });
        }
        Ok(())
    }

    pub fn commonest(&self) -> String {
        let mut tallies: Vec<&Tally> = self.tallies.iter().collect();
        tallies.sort_unstable_by_key(|tally| (Reverse(tally.count), &tally.start));
        let share = |tally: &&Tally| {
            let percent = format!("{:.1}", 100.0 * tally.count as f64 / self.total as f64);
            format!("\"{}\" {}%", tally.start, percent.trim_end_matches(".0"))
        };
        tallies.iter().take(3).map(share).collect::<Vec<_>>().join(", ")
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
