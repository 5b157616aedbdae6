//! The command line, read against a table that also makes the help.

use std::ffi::{OsStr, OsString};
use std::fmt;
use std::ops::RangeInclusive;

use crate::error::{Result, Status};

pub struct Flag {
    pub name: &'static str,
    /// What its value is called, or nothing if it takes none.
    pub value: &'static str,
    pub help: &'static str,
}

pub const HELP: Flag = Flag { name: "--help", value: "", help: "Print this help" };

pub struct Spec {
    pub name: &'static str,
    pub operands: &'static str,
    pub summary: &'static str,
    pub details: &'static str,
    pub flags: &'static [Flag],
    pub run: fn(&Arguments) -> Result<Status>,
}

#[derive(Default)]
pub struct Arguments {
    pub operands: Vec<OsString>,
    flags: Vec<(&'static str, OsString)>,
}

pub enum UsageError {
    UnknownCommand { word: String, choices: Vec<&'static str> },
    UnknownFlag { spec: &'static Spec, word: String },
    Repeated(&'static Flag),
    UnwantedValue(&'static Flag),
    MissingValue(&'static Flag),
    BadNumber { flag: &'static Flag, range: RangeInclusive<u64>, value: OsString },
    MissingOperand(&'static Spec),
    UnwantedOperand(&'static Spec),
}

/// How the user calls a command: through Cargo's alias, or installed.
pub fn invocation(command: &str) -> String {
    let is_under_cargo =
        std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    format!("{} {command}", if is_under_cargo { "cargo" } else { env!("CARGO_PKG_NAME") })
}

impl Spec {
    fn all_flags(&self) -> impl Iterator<Item = &'static Flag> {
        self.flags.iter().chain([&HELP])
    }

    fn usage(&self) -> String {
        format!("{} {}", invocation(self.name), self.operands).trim_end().into()
    }

    pub fn help(&self) -> String {
        let Self { summary, details, .. } = self;
        let mut help =
            format!("{summary}\n\nUsage: {} [OPTIONS]\n\n{details}\n\nOptions:", self.usage());
        for flag in self.all_flags() {
            help += &format!("\n  {:<15} {}", format!("{} {}", flag.name, flag.value), flag.help);
        }
        help
    }

    pub fn parse(&'static self, words: &[OsString]) -> Result<Arguments, UsageError> {
        let mut arguments = Arguments::default();
        let mut words = words.iter();
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            if text == "--" {
                arguments.operands.extend(words.cloned());
                break;
            }
            if !text.starts_with('-') {
                arguments.operands.push(word.clone());
                continue;
            }
            let (name, attached) = match text.split_once('=') {
                Some((name, value)) => (name, Some(value)),
                None => (&*text, None),
            };
            let flag = self.flag(name)?;
            if arguments.has(flag) {
                return Err(UsageError::Repeated(flag));
            }
            let value = match (flag.value, attached) {
                ("", None) => OsString::new(),
                ("", Some(_)) => return Err(UsageError::UnwantedValue(flag)),
                (_, Some(value)) => value.into(),
                (_, None) => match words.next() {
                    Some(next) if !next.as_encoded_bytes().starts_with(b"--") => next.clone(),
                    _ => return Err(UsageError::MissingValue(flag)),
                },
            };
            arguments.flags.push((flag.name, value));
        }
        Ok(arguments)
    }

    fn flag(&'static self, word: &str) -> Result<&'static Flag, UsageError> {
        let name = if word == "-h" { HELP.name } else { word };
        let flag = self.all_flags().find(|flag| flag.name == name);
        flag.ok_or_else(|| UsageError::UnknownFlag { spec: self, word: word.into() })
    }
}

impl Arguments {
    pub fn value(&self, flag: &Flag) -> Option<&OsStr> {
        self.flags.iter().find(|(name, _)| *name == flag.name).map(|(_, value)| value.as_os_str())
    }

    pub fn has(&self, flag: &Flag) -> bool {
        self.value(flag).is_some()
    }

    pub fn number(
        &self,
        flag: &'static Flag,
        range: RangeInclusive<u64>,
    ) -> Result<Option<u64>, UsageError> {
        let Some(value) = self.value(flag) else { return Ok(None) };
        match value.to_string_lossy().parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => Err(UsageError::BadNumber { flag, range, value: value.into() }),
        }
    }
}

impl fmt::Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::UnknownCommand { word, choices } => {
                write!(f, "there is no command `{word}`; choose from {}", choices.join(", "))
            }
            Self::UnknownFlag { spec, word } => {
                let choices: Vec<&str> = spec.all_flags().map(|flag| flag.name).collect();
                write!(
                    f,
                    "`{}` has no option `{word}`; choose from {}",
                    spec.name,
                    choices.join(", ")
                )
            }
            Self::Repeated(flag) => write!(f, "`{}` is given twice", flag.name),
            Self::UnwantedValue(flag) => write!(f, "`{}` takes no value", flag.name),
            Self::MissingValue(flag) => write!(f, "`{}` needs its {}", flag.name, flag.value),
            Self::BadNumber { flag, range, value } => {
                let end = match *range.end() {
                    u64::MAX => "up".into(),
                    most => format!("to {most}"),
                };
                let (name, least) = (flag.name, range.start());
                write!(f, "`{name}` needs a whole number from {least} {end}, not {value:?}")
            }
            Self::UnwantedOperand(spec) => write!(f, "`{}` takes only options", spec.name),
            Self::MissingOperand(spec) => {
                write!(f, "something is missing; call `{}`", spec.usage())
            }
        }
    }
}
