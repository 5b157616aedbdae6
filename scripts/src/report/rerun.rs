//! The command line that runs one failed test again.

use std::ffi::{OsStr, OsString};

use cp_judge::{Build, Verdict};
use cp_system::text;

use super::tested::labelled;
use super::{console, Tested};

pub struct Rerun {
    /// The command and its problem.
    pub call: String,
    /// Flags, each with its value if it takes one.
    pub options: Vec<(&'static str, Option<OsString>)>,
    pub test_flag: &'static str,
    pub build: Build,
}

impl Rerun {
    pub fn print(&self, tested: &Tested) {
        if !tested.has_failed() {
            return;
        }
        let mut line = self.call.clone();
        for (flag, value) in &self.options {
            line += &option(flag, value.as_deref());
        }
        line += &option(self.test_flag, Some(tested.name.as_ref()));
        labelled("rerun:", &[line]);
        if tested.verdict() == Verdict::RuntimeError && self.build == Build::Optimised {
            console::say("    add --debug for overflow checks and debug assertions");
        }
    }
}

fn option(flag: &str, value: Option<&OsStr>) -> String {
    let Some(value) = value else { return format!(" {flag}") };
    let separator = if value.as_encoded_bytes().starts_with(b"-") { '=' } else { ' ' };
    format!(" {flag}{separator}{}", text::quote(value))
}
