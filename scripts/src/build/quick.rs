//! The solution with overflow checks, built in a fraction of the time that its bundle takes.

use std::path::Path;

use cp_judge::Executable;
use cp_system::{files, text};
use cp_toolchain::diagnostics::{self, Message};
use cp_toolchain::{Compiled, QuickBuild};

use super::survey::Survey;
use super::Job;
use crate::console::Progress;
use crate::error::{Error, Result};

/// The errors that the bundle may not have: an overflow in a constant, the rules for another
/// crate's types, and a denied lint that the bundle allows.
const NOT_IN_BUNDLE: [&str; 8] =
    ["E0080", "E0116", "E0117", "E0119", "E0210", "E0638", "E0639", "unused_imports"];

pub struct Quick {
    pub executable: Executable,
    /// A hash of all that it was made from.
    pub key: u64,
    /// rustc's, about the solution's own files, with the likeliest cause of a failure first.
    pub warnings: Vec<String>,
    pub has_panic_hook: bool,
}

impl Quick {
    pub const DESCRIPTION: &'static str = "the quick build, with overflow checks";

    /// `None` if it does not compile, but the bundle might.
    pub fn build(job: &Job) -> Result<Option<Self>> {
        let _progress = Progress::showing(&format!("{}: compiling", job.name));
        let Job { compiler, name, units, flags, sources, .. } = job;
        let survey = Survey::of(job)?;
        let libraries = &survey.libraries;
        let build =
            QuickBuild { compiler, name, units, libraries, flags, stack: job.stack, sources };
        let Some(Compiled { file, mut messages }) = build.run()? else { return Ok(None) };

        let is_own = |message: &Message| {
            let file = message.places.first().map(|(file, _)| files::resolve(Path::new(file)));
            matches!(file, Some(Ok(file)) if survey.own_files.contains(&file))
        };
        let Some((path, key)) = file else {
            messages.retain(Message::is_error);
            if messages.iter().any(is_own) && !messages.iter().any(may_be_absent_in_bundle) {
                return Err(Error::Compile(text::shorten_paths(&diagnostics::errors(&messages))));
            }
            return Ok(None);
        };
        messages.retain(is_own);
        let (executable, warnings) = (survey.executable(&path), warnings(&messages));
        Ok(Some(Self { executable, key, warnings, has_panic_hook: survey.has_panic_hook }))
    }
}

fn may_be_absent_in_bundle(error: &Message) -> bool {
    NOT_IN_BUNDLE.contains(&&*error.code) || error.rendered.contains("marked as non-exhaustive")
}

fn warnings(messages: &[Message]) -> Vec<String> {
    let is_of_tidiness = |Message { code, .. }: &&Message| {
        code.starts_with("unused") || code.starts_with("non_") || code == "dead_code"
    };
    let (slight, grave): (Vec<_>, Vec<_>) = messages.iter().partition(is_of_tidiness);
    let line = |message: &&Message| {
        let (file, line) = &message.places[0];
        format!("{}:{line}: {}", text::path(Path::new(file)), message.text)
    };
    grave.iter().chain(&slight).map(line).collect()
}
