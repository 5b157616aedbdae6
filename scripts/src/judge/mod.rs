//! Runs a program on one input under a problem's limits, and gives the verdict.

pub mod cases;
mod compare;
mod scanner;
mod verdict;

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use crate::error::{Context, Error, Result};
use crate::process::{self, Limits, Outcome, Usage};
use crate::text;
use crate::workspace::Comparison;
use scanner::{is_space, Scanner, BYTE_ORDER_MARK};
use verdict::Tail;

pub use compare::Difference;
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

    /// By testlib's convention.
    fn ask_checker(
        &self,
        checker: &Path,
        input: &Path,
        answer: &Path,
    ) -> Result<(Verdict, String)> {
        let mut command = self.command(checker, Stdio::null());
        command.args([
            self.without_mark(input, "in")?,
            self.output_path(),
            self.without_mark(answer, "ans")?,
        ]);
        let (outcome, stderr, fault) = self.run_helper(command, &mut io::sink())?;
        match (outcome.status.code().filter(|_| outcome.stop.is_none()), fault) {
            (Some(0), _) | (_, None) => Ok((Verdict::Accepted, String::new())),
            (Some(1 | 2), _) => {
                let reason = stderr.split_whitespace().collect::<Vec<_>>().join(" ");
                Ok((
                    Verdict::WrongAnswer,
                    match &reason[..] {
                        "" => "the checker rejects it".into(),
                        reason => format!("the checker says: {}", text::clip(reason, 300)),
                    },
                ))
            }
            (_, Some(cause)) => {
                Err(broken(&format!("the checker, on {},", text::path(input)), &cause, &stderr))
            }
        }
    }

    /// A path to the text of `path` that starts after any byte order mark.
    fn without_mark(&self, path: &Path, extension: &str) -> Result<PathBuf> {
        let mut file = open_text(path)?;
        if file.stream_position().context("read", path)? == 0 {
            return crate::files::resolve(path).context("read", path);
        }
        let copy = self.folder.with_extension(extension);
        File::create(&copy)
            .and_then(|mut copy| io::copy(&mut file, &mut copy))
            .context("write", &copy)?;
        Ok(copy)
    }

    /// Runs a generator or a reference, called `title` in errors, into the file `output`.
    pub fn produce(
        &self,
        title: &str,
        program: &Path,
        arguments: &[String],
        input: Option<&Path>,
        output: &Path,
    ) -> Result {
        let stdin = input.map(open_text).transpose()?.map_or(Stdio::null(), Stdio::from);
        let mut command = self.command(program, stdin);
        command.args(arguments);
        // Removing is much quicker than truncating, which some file systems follow with a sync.
        crate::files::remove_if_present(output)?;
        let (_, stderr, fault) =
            self.run_helper(command, &mut File::create(output).context("create", output)?)?;
        fault.map_or(Ok(()), |cause| Err(broken(title, &cause, &stderr)))
    }

    /// Helpers may be naive, so their limits only keep them from hanging or hurting the machine.
    fn run_helper(
        &self,
        command: Command,
        stdout: &mut dyn io::Write,
    ) -> Result<(Outcome, String, Option<String>)> {
        let limits = Limits {
            cpu: (2 * self.limits.cpu).max(Duration::from_secs(10)),
            memory: self.limits.memory.max(1 << 30),
            address_space: None,
            stack: self.limits.stack.max(256 << 20),
            output: self.limits.output.max(256 << 20),
        };
        let mut stderr = Tail::default();
        let outcome = process::run(command, Some(&limits), stdout, &mut stderr)?;
        let fault = verdict::fault(&outcome, &stderr.text(), &limits).map(|(_, cause)| cause);
        Ok((outcome, stderr.text(), fault))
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

fn broken(title: &str, cause: &str, stderr: &str) -> Error {
    let mut last_lines: Vec<String> =
        stderr.trim().lines().rev().take(5).map(|line| text::clip(line, 200)).collect();
    last_lines.reverse();
    Error::Setup(format!("{title} failed: {cause}\n{}", last_lines.join("\n")))
}

/// Opens a test's file just after its byte order mark, if it has one.
fn open_text(path: &Path) -> Result<File> {
    // Opening a pipe would wait for a writer.
    if !fs::metadata(path).context("read", path)?.is_file() {
        return Err(Error::Setup(format!("{} is not a plain file", text::path(path))));
    }
    let mut file = File::open(path).context("read", path)?;
    let mut head = [0; 3];
    let length = file.read(&mut head).context("read", path)?;
    if matches!(
        head[..length],
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [0, 1..=255, ..] | [1..=255, 0, ..]
    ) {
        return Err(Error::Setup(format!("{} is UTF-16; save it as UTF-8", text::path(path))));
    }
    let start = if head == BYTE_ORDER_MARK { length } else { 0 };
    file.seek(SeekFrom::Start(start as u64)).context("read", path)?;
    Ok(file)
}

pub fn is_blank(path: &Path) -> Result<bool> {
    let first = Scanner::new(open_text(path)?).and_then(|mut text| text.skip(is_space));
    Ok(first.context("read", path)?.is_none())
}
