//! One file for each command: its flags, and then its steps.

mod bundle;
mod judge;
mod listen;
mod new_problem;
mod stress;

use std::ffi::OsString;

use crate::arguments::{invocation, Arguments, Flag, Spec, UsageError, HELP};
use crate::error::{Result, Status};
use crate::report::console;
use crate::submission::Unused;

const COMMANDS: &[&Spec] =
    &[&bundle::SPEC, &judge::SPEC, &stress::SPEC, &new_problem::SPEC, &listen::SPEC];

const PROBLEM_HELP: &str = "\
    PROBLEM is a package's name, any file in its folder or its data folder, or a folder\n\
    that holds several. With none, the current folder chooses; if it holds none, all are taken.";

const KEEP_UNUSED: Flag = Flag {
    name: "--keep-unused",
    value: "",
    help: "Keep the libraries' unused items in the bundle",
};

pub fn run(words: &[OsString]) -> Result<Status> {
    let first = words.first().map(|word| word.to_string_lossy()).unwrap_or_default();
    let (spec, rest) = match COMMANDS.iter().find(|spec| spec.name == first) {
        Some(spec) => (*spec, &words[1..]),
        None if matches!(&*first, "help" | "--help" | "-h") => {
            console::say(&overview());
            return Ok(Status::Success);
        }
        None if words.is_empty() || first.starts_with('-') => (&judge::SPEC, words),
        None => {
            let choices = COMMANDS.iter().map(|spec| spec.name).collect();
            return Err(UsageError::UnknownCommand { word: first.into(), choices }.into());
        }
    };
    let arguments = spec.parse(rest)?;
    if arguments.has(&HELP) {
        console::say(&spec.help());
        return Ok(Status::Success);
    }
    (spec.run)(&arguments)
}

fn overview() -> String {
    let (description, call) = (env!("CARGO_PKG_DESCRIPTION"), invocation("COMMAND"));
    let mut help = format!("{description}.\n\nUsage: {call} [OPTIONS]\n\n");
    for spec in COMMANDS {
        help += &format!("  {:<12} {}\n", spec.name, spec.summary);
    }
    help + "\nEach takes --help. With no command, this judges.\n\
        Exit codes: 0 success, 1 the solution is at fault, 2 the call or the set-up is."
}

fn unused(arguments: &Arguments) -> Unused {
    if arguments.has(&KEEP_UNUSED) {
        Unused::Keep
    } else {
        Unused::Remove
    }
}
