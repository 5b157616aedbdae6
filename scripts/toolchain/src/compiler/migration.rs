//! Asks rustc's migration lints whether a library would behave differently in another edition.

use std::fs;

use cp_system::Context;

use super::{Compiler, Flags};
use crate::provided::extern_argument;
use crate::{Result, Unit};

/// Tells the libraries' files from those of std.
const EXTENSION: &str = "linted.rs";

/// Each lint of a change in behaviour, and the edition that makes the change.
const LINTS: [(&str, u16); 9] = [
    ("array_into_iter", 2021),
    ("rust_2021_incompatible_closure_captures", 2021),
    ("non_fmt_panics", 2021),
    ("rust_2021_incompatible_or_patterns", 2021),
    ("rust_2021_prelude_collisions", 2021),
    ("boxed_slice_into_iter", 2024),
    ("rust_2024_prelude_collisions", 2024),
    ("tail_expr_drop_order", 2024),
    ("never_type_fallback_flowing_into_unsafe", 2024),
];

pub struct Finding {
    /// The library's place among the units.
    pub unit: usize,
    pub lint: &'static str,
    /// Whether it is about a `Drop` of the program's own, or one that flushes.
    pub names_destructor: bool,
    /// Its line in the library's text, and those of the macro calls that lead there.
    pub lines: Vec<usize>,
}

impl Compiler {
    /// Each library is its place among the units and its text, and follows its dependencies. The
    /// inner error is the first that does not compile.
    pub fn lint_editions(
        &self,
        units: &[Unit],
        libraries: &[(usize, &str)],
        flags: &Flags,
        cache_name: &str,
    ) -> Result<Result<Vec<Finding>, usize>> {
        let builds: Vec<_> = libraries
            .iter()
            .map(|&(index, _)| (units[index].edition, &units[index].dependencies))
            .collect();
        let inputs = (libraries, builds, flags);
        let report = match self.recall(cache_name, &inputs) {
            Some(report) => report,
            None => {
                let report = self.lint(units, libraries, flags)?;
                self.remember(cache_name, &inputs, &report);
                report
            }
        };
        Ok(report
            .parse()
            .map_or_else(|_| Ok(report.lines().filter_map(Finding::parse).collect()), Err))
    }

    /// A line `UNIT LINT NAMES_DESTRUCTOR LINE..` for each finding, or only the `UNIT` that fails.
    fn lint(&self, units: &[Unit], libraries: &[(usize, &str)], flags: &Flags) -> Result<String> {
        let metadata =
            |index: usize| self.scratch().join(format!("lib{}-{index}.rmeta", units[index].name));
        let mut report = String::new();
        for &(index, text) in libraries {
            let (unit, source) = (&units[index], metadata(index).with_extension(EXTENSION));
            fs::write(&source, text).context("write", &source)?;
            // The lints look forward, so a newer library is read as the older edition.
            let (older, newer) = (unit.edition.min(flags.edition), unit.edition.max(flags.edition));
            let mut command = self.command();
            command.arg(&source).args(["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"]);
            command.args(["-Cdebug-assertions=no".into(), format!("--edition={older}")]);
            command.args([format!("--crate-name={}", unit.name), format!("-Cmetadata={index}")]);
            command.arg("-o").arg(metadata(index));
            command.arg("-L").arg(self.scratch()).args(flags.provided.arguments());
            for (name, dependency) in &unit.dependencies {
                if units[*dependency].is_provided {
                    command.args(flags.provided.externs(*dependency, name));
                } else if libraries.iter().any(|library| library.0 == *dependency) {
                    command.arg(extern_argument(name, &metadata(*dependency)));
                }
            }
            let lints = LINTS.iter().filter(|(_, edition)| older < *edition && *edition <= newer);
            command.args(lints.map(|(name, _)| format!("--force-warn={name}")));

            let (succeeded, messages) = self.diagnose(command)?;
            if !succeeded {
                self.blame_source(messages)?;
                return Ok(index.to_string());
            }
            for message in messages {
                let is_visible =
                    |file: &String| file.ends_with(EXTENSION) || file.contains("buffered");
                report += &format!(
                    "{index} {} {}",
                    message.code,
                    message.noted_files.iter().any(is_visible)
                );
                for (_, line) in
                    message.places.iter().filter(|(file, _)| source.as_os_str() == &**file)
                {
                    report += &format!(" {line}");
                }
                report += "\n";
            }
        }
        Ok(report)
    }
}

impl Finding {
    fn parse(line: &str) -> Option<Self> {
        let mut words = line.split(' ');
        let (unit, lint) = (words.next()?.parse().ok()?, words.next()?);
        let (lint, _) = LINTS.iter().find(|(name, _)| *name == lint)?;
        let names_destructor = words.next()? == "true";
        Some(Self {
            unit,
            lint,
            names_destructor,
            lines: words.filter_map(|word| word.parse().ok()).collect(),
        })
    }
}
