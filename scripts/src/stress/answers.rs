//! How often the reference gave each answer. One that has nearly all the share means that the
//! generator tests little.

use std::cmp::Reverse;
use std::path::Path;

use cp_system::text;

use crate::console;
use crate::report::excerpt::Head;
use crate::screening::digest;

/// Bounds the memory of a long run. An answer that is first seen this late is not common.
const MOST_TALLIES: usize = 2000;

#[derive(Default)]
pub struct Answers {
    tallies: Vec<Tally>,
    total: u64,
}

struct Tally {
    digest: u64,
    count: u64,
    start: String,
}

impl Answers {
    pub fn add(&mut self, path: &Path) {
        let digest = digest(path);
        self.total += 1;
        if let Some(tally) = self.tallies.iter_mut().find(|tally| tally.digest == digest) {
            tally.count += 1;
        } else if self.tallies.len() < MOST_TALLIES {
            let start = text::clip(&Head::of(path, 1).clipped().join(" "), 20);
            self.tallies.push(Tally { digest, count: 1, start });
        }
    }

    pub fn print_commonest(&self) {
        let mut tallies: Vec<&Tally> = self.tallies.iter().collect();
        tallies.sort_unstable_by_key(|tally| (Reverse(tally.count), &tally.start));
        let share = |tally: &&Tally| {
            let percent = format!("{:.1}", 100.0 * tally.count as f64 / self.total as f64);
            format!("\"{}\" {}%", tally.start, percent.trim_end_matches(".0"))
        };
        let shares: Vec<String> = tallies.iter().take(3).map(share).collect();
        if !shares.is_empty() {
            console::say(&format!("  commonest answers: {}", shares.join(", ")));
        }
    }
}
