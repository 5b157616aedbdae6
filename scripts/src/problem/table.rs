//! Reads typed values from a `[package.metadata.judge]` table.

use std::fmt;
use std::path::PathBuf;

use cp_json::Json;
use cp_system::text;

const KEYS: &[&str] = &[
    "url",
    "time-limit-ms",
    "memory-limit-mib",
    "address-space-limit-mib",
    "stack-limit-mib",
    "output-limit-mib",
    "source-limit-bytes",
    "float-tolerance",
    "compare",
    "ignore-case",
    "checker",
    "needs-answer",
    "interactor",
    "convention",
    "input-file",
    "output-file",
    "provided-crates",
    "title",
];

pub const LARGEST_NUMBER: u64 = 1_000_000_000;

pub struct SettingsError {
    pub(super) manifest: PathBuf,
    pub(super) flaw: Flaw,
}

#[derive(Debug)]
pub enum Flaw {
    NotATable,
    UnknownKey(String),
    BadValue { key: &'static str, wanted: &'static str },
    Replaces { key: &'static str, other: &'static str },
    Needs { setting: &'static str, other: &'static str },
}

pub struct Table<'a>(&'a Json);

impl<'a> Table<'a> {
    /// `json` is `Null` for a member that has no table.
    pub fn new(json: &'a Json) -> Result<Self, Flaw> {
        if !matches!(json, Json::Object(_) | Json::Null) {
            return Err(Flaw::NotATable);
        }
        match json.members().iter().find(|(key, _)| !KEYS.contains(&key.as_str())) {
            Some((key, _)) => Err(Flaw::UnknownKey(key.clone())),
            None => Ok(Self(json)),
        }
    }

    /// What `convert` makes of the key's value, which must be `wanted`.
    pub fn read<T>(
        &self,
        key: &'static str,
        wanted: &'static str,
        convert: fn(&'a Json) -> Option<T>,
    ) -> Result<Option<T>, Flaw> {
        // Not by indexing: Cargo gives `null` for `inf` and `nan`, which must not pass for absent.
        let Some(value) = self.0.get(key) else { return Ok(None) };
        convert(value).map(Some).ok_or(Flaw::BadValue { key, wanted })
    }

    pub fn whole(&self, key: &'static str) -> Result<Option<u64>, Flaw> {
        self.read(key, "a whole number from 1 to 1000000000", |value| match *value {
            Json::Number(number) if number.fract() == 0.0 => {
                Some(number as u64).filter(|number| (1..=LARGEST_NUMBER).contains(number))
            }
            _ => None,
        })
    }

    /// In bytes.
    pub fn mebibytes(&self, key: &'static str) -> Result<Option<u64>, Flaw> {
        Ok(self.whole(key)?.map(|amount| amount << 20))
    }

    pub fn switch(&self, key: &'static str) -> Result<Option<bool>, Flaw> {
        self.read(key, "true or false", |value| match value {
            Json::Bool(is_on) => Some(*is_on),
            _ => None,
        })
    }

    pub fn string(&self, key: &'static str) -> Result<Option<&'a str>, Flaw> {
        self.read(key, "a string", Json::as_str)
    }

    pub fn file_name(&self, key: &'static str) -> Result<Option<String>, Flaw> {
        self.read(key, "a plain file name, such as \"input.txt\"", |value| {
            value.as_str().filter(|name| is_plain_file_name(name)).map(String::from)
        })
    }

    /// If `key` is given, none of `others` may be.
    pub fn check_replaces(&self, key: &'static str, others: &[&'static str]) -> Result<(), Flaw> {
        match others.iter().find(|other| self.0.get(other).is_some()) {
            Some(other) if self.0.get(key).is_some() => Err(Flaw::Replaces { key, other }),
            _ => Ok(()),
        }
    }
}

pub fn strings(value: &Json) -> Option<Vec<String>> {
    let Json::Array(items) = value else { return None };
    items.iter().map(|item| item.as_str().map(String::from)).collect()
}

/// Whether it stays inside its folder, on every system.
pub fn is_plain_file_name(name: &str) -> bool {
    const LONGEST: usize = 255;
    let is_odd = |character: char| character.is_control() || "/\\:".contains(character);
    !matches!(name, "" | "." | "..") && !name.contains(is_odd) && name.len() <= LONGEST
}

impl fmt::Display for SettingsError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: [package.metadata.judge]: {}", text::path(&self.manifest), self.flaw)
    }
}

impl fmt::Display for Flaw {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotATable => write!(f, "this must be a table"),
            Self::UnknownKey(key) => {
                write!(f, "unknown key `{key}`; choose from {}", KEYS.join(", "))
            }
            Self::BadValue { key, wanted } => write!(f, "`{key}` must be {wanted}"),
            Self::Replaces { key, other } => {
                write!(f, "`{key}` takes the place of `{other}`; remove one")
            }
            Self::Needs { setting, other } => write!(f, "`{setting}` needs {other}"),
        }
    }
}
