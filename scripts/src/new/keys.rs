//! The judge table of an imported problem.

use cp_companion::{Statement, Stream};

use super::import::INTERACTOR;
use super::toml::quoted;
use crate::problem::{is_plain_file_name, LARGEST_NUMBER};

/// Some judges give 1 MB, where no Rust program fits.
const LEAST_MEMORY_MIB: u64 = 8;

#[derive(Default)]
pub struct Keys {
    /// Each value is TOML. A key that is left out keeps the template's value.
    pub values: Vec<(&'static str, String)>,
    /// The names of the input and of the output, where they are files.
    pub files: [Option<String>; 2],
    /// For the user.
    pub remarks: Vec<String>,
}

impl Keys {
    pub fn of(statement: &Statement) -> Self {
        let mut keys = Self::default();
        keys.values.push(("title", quoted(&statement.title)));
        keys.values.push(("url", quoted(&statement.url)));
        keys.add_time_limit(whole(statement.time_limit_ms));
        keys.add_memory_limit(whole(statement.memory_limit_mb));
        if statement.is_interactive {
            keys.values.push(("interactor", quoted(INTERACTOR)));
        } else {
            keys.files = [
                keys.add_file("input-file", "reads", &statement.input),
                keys.add_file("output-file", "writes", &statement.output),
            ];
        }
        keys
    }

    fn add_time_limit(&mut self, limit: Option<u64>) {
        match limit {
            Some(limit) => {
                self.values.push(("time-limit-ms", limit.to_string()));
                self.remarks.push(format!("{limit} ms"));
            }
            None => self.remarks.push("no time limit given: the default holds".into()),
        }
    }

    fn add_memory_limit(&mut self, limit: Option<u64>) {
        match limit {
            Some(limit @ LEAST_MEMORY_MIB..) => {
                self.values.push(("memory-limit-mib", limit.to_string()));
                self.remarks.push(format!("{limit} MiB"));
            }
            Some(limit) => {
                self.remarks.push(format!("{limit} MB is too little: the default holds"))
            }
            None => self.remarks.push("no memory limit given: the default holds".into()),
        }
    }

    fn add_file(&mut self, key: &'static str, verb: &str, stream: &Stream) -> Option<String> {
        match stream {
            Stream::Standard => {}
            Stream::File(name) if is_plain_file_name(name) => {
                self.values.push((key, quoted(name)));
                self.remarks.push(format!("{verb} {name}"));
                return Some(name.clone());
            }
            _ => self.remarks.push(format!("{verb} a file with no plain name: set `{key}`")),
        }
        None
    }
}

/// As a key can hold it.
fn whole(limit: Option<f64>) -> Option<u64> {
    Some(limit?.round() as u64).filter(|limit| (1..=LARGEST_NUMBER).contains(limit))
}
