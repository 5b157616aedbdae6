//! The command line, read against a table that also makes the help.

use std::ffi::{OsStr, OsString};
use std::ops::RangeInclusive;

use cp_system::bail;

use crate::error::{Result, Status};

pub struct Flag {
    pub name: &'static str,
    /// What its value is called, or nothing if it takes none.
    pub value: &'static str,
    pub help: &'static str,
}

pub const HELP: Flag = Flag { name: "--help", value: "", help: "Print this help" };
pub const VERSION: Flag = Flag { name: "--version", value: "", help: "Print the version" };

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

/// How the user calls a command: through Cargo's alias, or installed.
pub fn invocation(command: &str) -> String {
    let is_under_cargo =
        std::env::var_os("CARGO_PKG_NAME").is_some_and(|name| name == env!("CARGO_PKG_NAME"));
    format!("{} {command}", if is_under_cargo { "cargo" } else { env!("CARGO_PKG_NAME") })
}

impl Spec {
    fn all_flags(&self) -> impl Iterator<Item = &'static Flag> {
        self.flags.iter().chain([&HELP, &VERSION])
    }

    pub fn usage(&self) -> String {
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

    pub fn parse(&self, words: &[OsString]) -> Result<Arguments> {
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
                bail!("`{name}` is given twice");
            }
            let value = match (flag.value, attached) {
                ("", None) => OsString::new(),
                ("", Some(_)) => bail!("`{name}` takes no value"),
                (_, Some(value)) => value.into(),
                (_, None) => match words.next() {
                    Some(next) if !next.as_encoded_bytes().starts_with(b"--") => next.clone(),
                    _ => bail!("`{name}` needs its {}", flag.value),
                },
            };
            arguments.flags.push((flag.name, value));
        }
        Ok(arguments)
    }

    fn flag(&self, word: &str) -> Result<&'static Flag> {
        let name = if word == "-h" { HELP.name } else { word };
        if let Some(flag) = self.all_flags().find(|flag| flag.name == name) {
            return Ok(flag);
        }
        let choices: Vec<&str> = self.all_flags().map(|flag| flag.name).collect();
        bail!("`{}` has no option `{word}`; choose from {}", self.name, choices.join(", "))
    }
}

impl Arguments {
    pub fn value(&self, flag: &Flag) -> Option<&OsStr> {
        self.flags.iter().find(|(name, _)| *name == flag.name).map(|(_, value)| value.as_os_str())
    }

    pub fn has(&self, flag: &Flag) -> bool {
        self.value(flag).is_some()
    }

    pub fn number(&self, flag: &Flag, range: RangeInclusive<u64>) -> Result<Option<u64>> {
        let Some(value) = self.value(flag) else { return Ok(None) };
        match value.to_string_lossy().parse() {
            Ok(number) if range.contains(&number) => Ok(Some(number)),
            _ => {
                let (name, least, most) = (flag.name, range.start(), *range.end());
                let end = if most == u64::MAX { "up".into() } else { format!("to {most}") };
                bail!("`{name}` needs a whole number from {least} {end}, not {value:?}")
            }
        }
    }
}
