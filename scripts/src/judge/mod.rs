//! Runs a program on one input under a problem's limits, and gives the verdict.

pub mod cases;
mod compare;
mod helpers;
mod scanner;
mod test_file;
mod verdict;

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use cp_system::error::{Context, Result};
use cp_system::process::{self, Limits, Usage};
use cp_system::text;
use cp_toolchain::workspace::Comparison;
use test_file::open_text;
use verdict::Tail;

pub use compare::Difference;
pub use test_file::is_blank;
pub use verdict::Verdict;

pub struct Judgement {
    pub verdict: Verdict,
    /// Why, unless it was accepted.
    pub cause: String,
    pub difference: Option<Difference>,
    pub usage: Usage,
    pub stderr: String,
}

pub struct Judge {
    program: PathBuf,
    limits: Limits,
    /// A checker here is ready to run.
    comparison: Comparison,
    is_debug_build: bool,
    /// Programs run here, so that files they write go away with it.
    folder: PathBuf,
    /// Stays open from test to test, which is much quicker than making a file for each.
    output: File,
}

impl Judge {
    pub fn new(
        program: PathBuf,
        limits: Limits,
        comparison: Comparison,
        is_debug_build: bool,
        scratch: &Path,
    ) -> Result<Self> {
        let folder = scratch.join("run");
        fs::create_dir_all(&folder).context("create", &folder)?;
        let path = folder.with_extension("out");
        let output = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(true)
            .open(&path)
            .context("create", &path)?;
        process::release_memory();
        Ok(Self { program, limits, comparison, is_debug_build, folder, output })
    }

    /// Holds what the program printed last.
    pub fn output_path(&self) -> PathBuf {
        self.folder.with_extension("out")
    }

    pub fn judge(&mut self, input: &Path, answer: Option<&Path>) -> Result<Judgement> {
        let output_path = self.output_path();
        let command = self.command(&self.program, open_text(input)?.into());
        let mut stderr = Tail::default();
        self.output.rewind().context("write", &output_path)?;
        let outcome = process::run(command, Some(&self.limits), &mut self.output, &mut stderr)?;
        let length = self.output.stream_position();
        length.and_then(|length| self.output.set_len(length)).context("write", &output_path)?;

        let stderr = stderr.text();
        let mut difference = None;
        let (verdict, cause) = match (verdict::fault(&outcome, &stderr, &self.limits), answer) {
            (_, Some(answer)) if is_blank(answer)? && is_blank(input)? => (
                Verdict::Unjudged,
                "the input and the answer are both empty; paste a sample into them".into(),
            ),
            (Some((Verdict::RuntimeError, cause)), _)
                if self.is_debug_build && verdict::is_in_std(&cause) =>
            {
                (Verdict::RuntimeError, self.cause_by_backtrace(input)?.unwrap_or(cause))
            }
            (Some((Verdict::RuntimeError, cause)), _)
                if verdict::may_lack_address_space(&outcome, &stderr) =>
            {
                self.blame_address_space(input)?.unwrap_or((Verdict::RuntimeError, cause))
            }
            (Some(fault), _) => fault,
            (None, None) => (Verdict::Unjudged, "there is no answer file".into()),
            (None, Some(answer)) => self.check(input, answer, &mut difference)?,
        };
        Ok(Judgement { verdict, cause, difference, usage: outcome.usage, stderr })
    }

    /// `MLE`, if the program ends well once its address space is not limited.
    fn blame_address_space(&self, input: &Path) -> Result<Option<(Verdict, String)>> {
        let Some(limit) = self.limits.address_space else { return Ok(None) };
        let command = self.command(&self.program, open_text(input)?.into());
        let limits = Limits { address_space: None, ..self.limits.clone() };
        let outcome = process::run(command, Some(&limits), &mut io::sink(), &mut io::sink())?;
        let cause = format!(
            "its statics or its threads' stacks do not fit in {} of address space",
            text::mebibytes(limit)
        );
        Ok(outcome.status.success().then_some((Verdict::MemoryLimit, cause)))
    }

    /// A run of its own, since a backtrace takes time and memory that the limits would count.
    fn cause_by_backtrace(&self, input: &Path) -> Result<Option<String>> {
        let mut command = self.command(&self.program, open_text(input)?.into());
        command.env("RUST_BACKTRACE", "1");
        Ok(self.run_helper(command, &mut io::sink())?.2)
    }

    fn check(
        &self,
        input: &Path,
        answer: &Path,
        difference: &mut Option<Difference>,
    ) -> Result<(Verdict, String)> {
        let tolerance = match &self.comparison {
            Comparison::Lines => None,
            Comparison::Floats { tolerance } => Some(*tolerance),
            Comparison::Checker(checker) => return self.ask_checker(checker, input, answer),
        };
        *difference = compare::compare(&open_text(answer)?, &self.output, tolerance)
            .context("read", answer)?;
        let Some(found) = difference else { return Ok((Verdict::Accepted, String::new())) };
        let line =
            if found.actual.text.is_some() { found.actual.line } else { found.expected.line };
        let manner = match tolerance {
            Some(tolerance) => format!(" (the tolerance is {tolerance:e})"),
            None if found.is_only_spacing => ", but only in spacing".into(),
            None => String::new(),
        };
        Ok((Verdict::WrongAnswer, format!("line {line} differs{manner}")))
    }

    fn command(&self, program: &Path, stdin: Stdio) -> Command {
        let mut command = Command::new(program);
        command.stdin(stdin).current_dir(&self.folder);
        // An inherited `RUST_BACKTRACE` would add time and memory to a failing run, and the library
        // path that `cargo run` sets would slow every start. A judge passes on next to nothing.
        if program == self.program {
            command.env_clear();
            command.envs(
                ["PATH", "SystemRoot"]
                    .into_iter()
                    .filter_map(|name| Some((name, std::env::var_os(name)?))),
            );
        } else {
            command.env_remove("RUST_BACKTRACE");
        }
        command
    }
}
