//! Runs the programs that help to judge: checkers, generators and references.

use std::fs::File;
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use super::test_file::open_text;
use super::verdict::{self, Tail};
use super::{Judge, Verdict};
use cp_system::error::{Context, Error, Result};
use cp_system::process::{self, Limits, Outcome};
use cp_system::text;

impl Judge {
    /// By testlib's convention.
    pub(super) fn ask_checker(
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
            return cp_system::files::resolve(path).context("read", path);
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
        cp_system::files::remove_if_present(output)?;
        let (_, stderr, fault) =
            self.run_helper(command, &mut File::create(output).context("create", output)?)?;
        fault.map_or(Ok(()), |cause| Err(broken(title, &cause, &stderr)))
    }

    /// Helpers may be naive, so their limits only keep them from hanging or hurting the machine.
    pub(super) fn run_helper(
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
}

fn broken(title: &str, cause: &str, stderr: &str) -> Error {
    let mut last_lines: Vec<String> =
        stderr.trim().lines().rev().take(5).map(|line| text::clip(line, 200)).collect();
    last_lines.reverse();
    Error::Setup(format!("{title} failed: {cause}\n{}", last_lines.join("\n")))
}
