//! The command line, read against a table that also makes the help.

use std::ffi::{OsStr, OsString};

use cp_system::error::{Error, Result};

pub struct Flag {
    pub name: &'static str,
    /// What its value is called, or nothing if it takes none.
    pub value: &'static str,
    pub help: &'static str,
}

pub const KEEP_UNUSED: Flag = Flag {
    name: "--keep-unused",
    value: "",
    help: "Keep the libraries' unused items in the bundle",
};
const HELP: Flag = Flag { name: "--help", value: "", help: "Print this help" };

pub struct Spec {
    pub name: &'static str,
    pub operands: &'static str,
    pub summary: &'static str,
    pub details: &'static str,
    pub flags: &'static [Flag],
    /// Returns the exit code.
    pub run: fn(&Arguments) -> Result<u8>,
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
    fn all_flags(&self) -> impl Iterator<Item = &Flag> {
        self.flags.iter().chain([&HELP])
    }

    pub fn help(&self) -> String {
        let (call, operands) = (invocation(self.name), self.operands);
        let mut help = format!(
            "{}\n\nUsage: {call} {operands} [OPTIONS]\n\n{}\n\nOptions:",
            self.summary, self.details
        );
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
                arguments.operands.extend(words.by_ref().cloned());
                break;
            } else if !text.starts_with('-') {
                arguments.operands.push(word.clone());
                continue;
            }
            let (name, attached) =
                text.split_once('=').map_or((&*text, None), |(name, value)| (name, Some(value)));
            let name = if name == "-h" { HELP.name } else { name };
            let Some(flag) = self.all_flags().find(|flag| flag.name == name) else {
                let choices: Vec<&str> = self.all_flags().map(|flag| flag.name).collect();
                return Err(Error::Setup(format!(
                    "`{}` has no option `{name}`; choose from {}",
                    self.name,
                    choices.join(", ")
                )));
            };
            let value = match (flag.value, attached) {
                _ if arguments.has(name) => Err("is given twice".into()),
                ("", None) => Ok(OsString::new()),
                ("", Some(_)) => Err("takes no value".into()),
                (_, Some(value)) => Ok(value.into()),
                (wanted, None) => words
                    .next()
                    .filter(|next| !next.as_encoded_bytes().starts_with(b"--"))
                    .cloned()
                    .ok_or(format!("needs its {wanted}")),
            };
            arguments.flags.push((
                flag.name,
                value.map_err(|cause| Error::Setup(format!("`{name}` {cause}")))?,
            ));
        }
        Ok(arguments)
    }
}

impl Arguments {
    pub fn value(&self, flag: &str) -> Option<&OsStr> {
        self.flags.iter().find(|(name, _)| *name == flag).map(|(_, value)| value.as_os_str())
    }

    pub fn has(&self, flag: &str) -> bool {
        self.value(flag).is_some()
    }

    pub fn number(&self, flag: &str, least: u64) -> Result<Option<u64>> {
        let parse = |value: &OsStr| {
            let number =
                value.to_str().and_then(|text| text.parse().ok()).filter(|&number| number >= least);
            number.ok_or_else(|| {
                Error::Setup(format!(
                    "`{flag}` needs a whole number from {least} up, not {value:?}"
                ))
            })
        };
        self.value(flag).map(parse).transpose()
    }
}
