//! What can be wrong with the choice of a problem or a test.

use std::fmt;
use std::path::{Path, PathBuf};

use cp_system::text;

const NAMES_SHOWN: usize = 5;

pub enum ChoiceError {
    NoProblems,
    /// With all the names, the nearest first.
    NoProblem {
        word: PathBuf,
        names: Vec<String>,
    },
    NoJudgeTable(String),
    NeedsOne {
        flag: &'static str,
        names: Vec<String>,
    },
    NoMainBinary {
        manifest: PathBuf,
        binaries: usize,
    },
    NameTaken {
        name: String,
        file: PathBuf,
        owner: PathBuf,
    },
    NoTests(PathBuf),
    NoTest {
        word: PathBuf,
        names: Vec<String>,
    },
}

impl ChoiceError {
    pub(super) fn no_problem(word: &Path, names: Vec<String>) -> Self {
        let as_name = word.to_string_lossy().replace(['/', '\\'], "-");
        Self::NoProblem { word: word.into(), names: nearest_first(&as_name, names) }
    }

    pub(super) fn no_test(word: &Path, names: Vec<String>) -> Self {
        Self::NoTest { word: word.into(), names: nearest_first(&word.to_string_lossy(), names) }
    }
}

/// Names that hold the word come before those that only look like it.
fn nearest_first(word: &str, mut names: Vec<String>) -> Vec<String> {
    let word = text::clip(&word.to_lowercase(), 100);
    names.sort_by_cached_key(|name| (!name.contains(&word), edit_distance(&word, name)));
    names
}

/// The fewest bytes to insert, remove or replace, to make one into the other.
fn edit_distance(from: &str, to: &str) -> usize {
    let mut previous: Vec<usize> = (0..=to.len()).collect();
    for (row, old) in from.bytes().enumerate() {
        let mut current = vec![row + 1];
        for (column, new) in to.bytes().enumerate() {
            let replaced = previous[column] + usize::from(old != new);
            current.push(replaced.min(previous[column + 1] + 1).min(current[column] + 1));
        }
        previous = current;
    }
    previous[to.len()]
}

impl fmt::Display for ChoiceError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const TABLE: &str = "a [package.metadata.judge] table";
        let choices = |names| format!("choose from {}", text::list(names, NAMES_SHOWN));
        match self {
            Self::NoProblems => write!(f, "there is no problem here: no member has {TABLE}"),
            Self::NoProblem { word, names } if names.is_empty() => {
                write!(f, "there is no problem `{}`; no member has {TABLE}", text::path(word))
            }
            Self::NoProblem { word, names } => {
                write!(f, "there is no problem `{}`; {}", text::path(word), choices(names))
            }
            Self::NoJudgeTable(name) => write!(f, "`{name}` is no problem until it has {TABLE}"),
            Self::NeedsOne { flag, names } => {
                write!(f, "`{flag}` needs exactly one problem; {}", choices(names))
            }
            Self::NoMainBinary { manifest, binaries } => {
                let advice = match binaries {
                    0 => "add src/main.rs",
                    _ => "name the file of one, or choose one with `default-run`",
                };
                write!(f, "{}: found {binaries} binaries; {advice}", text::path(manifest))
            }
            Self::NameTaken { name, file, owner } => {
                let (file, owner) = (text::path(file), text::path(owner));
                write!(f, "{file} would share the bundle `{name}` with {owner}; rename one of them")
            }
            Self::NoTests(folder) => {
                let folder = text::path(folder);
                write!(f, "{folder} holds no test; add NAME.in with its answer in NAME.out")
            }
            Self::NoTest { word, names } => {
                write!(f, "there is no test `{}`; {}", text::path(word), choices(names))
            }
        }
    }
}
