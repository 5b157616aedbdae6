//! Asks rustc's migration lints whether a library would behave differently in another edition.

use std::hash::Hash;
use std::path::{Path, PathBuf};

use cp_system::files;

use super::diagnostics::{self, Message};
use super::{Compiler, Flags, JUDGES_CONDITIONS};
use crate::provided::extern_argument;
use crate::{Result, Unit};

/// Each lint, the edition that makes the change, and whether it is sure to alter behaviour.
const LINTS: [(&str, u16, bool); 10] = [
    ("array_into_iter", 2021, true),
    ("rust_2021_incompatible_closure_captures", 2021, true),
    ("non_fmt_panics", 2021, true),
    ("rust_2021_incompatible_or_patterns", 2021, true),
    ("rust_2021_prelude_collisions", 2021, true),
    ("boxed_slice_into_iter", 2024, true),
    ("rust_2024_prelude_collisions", 2024, true),
    ("if_let_rescope", 2024, false),
    ("tail_expr_drop_order", 2024, false),
    ("edition_2024_expr_fragment_specifier", 2024, false),
];

pub struct Finding {
    /// The library's place among the units.
    pub unit: usize,
    pub lint: &'static str,
    /// If not, the lint also fires on much harmless code.
    pub is_sure: bool,
    pub file: PathBuf,
    pub line: u32,
}

pub enum Linted {
    Findings(Vec<Finding>),
    /// The library at `unit` does not compile in the older of its edition and the solution's.
    Broken {
        unit: usize,
        errors: String,
    },
}

struct Linter<'a> {
    compiler: &'a Compiler,
    units: &'a [Unit],
    libraries: &'a [usize],
    flags: &'a Flags,
    done: Vec<usize>,
    /// A line `UNIT LINT LINE FILE` for each.
    findings: String,
}

impl Compiler {
    /// Lints `libraries` for the edition of `flags`. The cache knows the answer by `name`, until
    /// the compiler or `sources` change.
    pub fn lint_editions(
        &self,
        name: &str,
        units: &[Unit],
        libraries: &[usize],
        sources: &impl Hash,
        flags: &Flags,
    ) -> Result<Linted> {
        let builds: Vec<_> = libraries
            .iter()
            .map(|&index| (index, &units[index].features, units[index].edition))
            .collect();
        let (name, inputs) = (format!("{name}.editions"), (sources, builds, flags));
        if let Some(findings) = self.recall(&name, &inputs) {
            return Ok(Linted::Findings(findings.lines().filter_map(Finding::parse).collect()));
        }
        let (done, findings) = Default::default();
        let mut linter = Linter { compiler: self, units, libraries, flags, done, findings };
        for &index in libraries.iter().filter(|&&index| units[index].edition != flags.edition) {
            if let Some(broken) = linter.lint(index)? {
                return Ok(broken);
            }
        }
        self.remember(&name, &inputs, &linter.findings);
        Ok(Linted::Findings(linter.findings.lines().filter_map(Finding::parse).collect()))
    }
}

impl Linter<'_> {
    /// Checks a library after its dependencies, as the older of the two editions: lints look
    /// forward. Returns the first library that does not compile.
    fn lint(&mut self, index: usize) -> Result<Option<Linted>> {
        if self.done.contains(&index) {
            return Ok(None);
        }
        self.done.push(index);
        let unit = &self.units[index];
        let older = unit.edition.min(self.flags.edition);
        let newer = unit.edition.max(self.flags.edition);

        let mut command = self.compiler.command();
        command.arg(&unit.root).args(JUDGES_CONDITIONS).envs(&unit.environment);
        command.args(["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"]);
        command.args([format!("--crate-name={}", unit.name), format!("-Cmetadata={index}")]);
        command.arg(format!("--edition={older}")).arg("-o").arg(self.metadata(index));
        command.arg("-L").arg(self.compiler.scratch()).args(self.flags.provided.arguments());
        command.args(unit.features.iter().map(|feature| format!("--cfg=feature={feature:?}")));
        for (name, dependency) in &unit.dependencies {
            if let Some(file) = self.flags.provided.file(*dependency) {
                command.arg(extern_argument(name, file));
            } else if self.libraries.contains(dependency) {
                if let Some(broken) = self.lint(*dependency)? {
                    return Ok(Some(broken));
                }
                command.arg(extern_argument(name, &self.metadata(*dependency)));
            }
        }
        let lints = LINTS.iter().filter(|(_, edition, _)| older < *edition && *edition <= newer);
        command.args(lints.map(|(name, ..)| format!("--force-warn={name}")));

        let (succeeded, messages) = self.compiler.diagnose(command)?;
        if !succeeded {
            let errors = diagnostics::errors(&self.compiler.blame_source(messages)?);
            return Ok(Some(Linted::Broken { unit: index, errors }));
        }
        for Message { code, places, .. } in messages {
            for (file, line) in places {
                let file = files::resolve(Path::new(&file)).unwrap_or_default();
                self.findings += &format!("{index} {code} {line} {}\n", file.display());
            }
        }
        Ok(None)
    }

    fn metadata(&self, index: usize) -> PathBuf {
        self.compiler.scratch().join(format!("lib{}-{index}.rmeta", self.units[index].name))
    }
}

impl Finding {
    fn parse(text: &str) -> Option<Self> {
        let [unit, lint, line, file] = text.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            return None;
        };
        let &(lint, _, is_sure) = LINTS.iter().find(|(name, ..)| *name == lint)?;
        Some(Self {
            unit: unit.parse().ok()?,
            lint,
            is_sure,
            file: file.into(),
            line: line.parse().ok()?,
        })
    }
}
