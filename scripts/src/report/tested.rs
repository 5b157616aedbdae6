//! One judged test, with as much of its files as will be shown.

use cp_judge::cases::Case;
use cp_judge::{Cause, Judgement, RunFiles, Test, Verdict};
use cp_system::process::Usage;
use cp_system::{files, text};

use super::excerpt::{self, Head};
use super::{cause, colour, console, everything, Relocate};
use crate::error::Result;
use crate::task::Task;

const INPUT_LINES: usize = 5;
const OUTPUT_LINES: usize = 4;
const MESSAGE_LINES: usize = 3;
const CONVERSATION_LINES: usize = 6;

#[derive(Clone, Copy)]
pub enum Detail {
    Brief,
    Everything,
}

pub struct Tested {
    pub name: String,
    pub test: Test,
    pub cause: Cause,
    pub usage: Usage,
    pub stderr_bytes: u64,
    evidence: Evidence,
}

enum Evidence {
    None,
    /// Little, since a program's measured memory starts at this process's size.
    Brief {
        output: Vec<String>,
        stderr: Vec<String>,
        conversation: Vec<String>,
    },
    Everything(RunFiles),
}

impl Tested {
    pub fn new(case: &Case, judgement: Judgement, detail: Detail) -> Self {
        let Judgement { cause, usage, files } = judgement;
        let stderr_bytes = files::size(&files.stderr());
        let evidence = match detail {
            Detail::Everything => Evidence::Everything(files),
            Detail::Brief if cause.verdict() == Verdict::Accepted => Evidence::None,
            Detail::Brief => Evidence::Brief {
                output: Head::of(files.output(), OUTPUT_LINES).clipped(),
                stderr: excerpt::last_lines(&files.last_words(), MESSAGE_LINES),
                conversation: excerpt::last_lines(&files.last_exchanges(), CONVERSATION_LINES),
            },
        };
        Self {
            name: case.name.clone(),
            test: case.test.clone(),
            cause,
            usage,
            stderr_bytes,
            evidence,
        }
    }

    pub fn verdict(&self) -> Verdict {
        self.cause.verdict()
    }

    pub fn has_failed(&self) -> bool {
        !matches!(self.verdict(), Verdict::Accepted | Verdict::Unjudged)
    }

    pub fn is_worth_showing(&self) -> bool {
        !matches!(self.evidence, Evidence::None)
    }

    pub fn print(&self, task: &Task, relocate: Relocate) -> Result {
        self.print_cause(task, relocate);
        match &self.evidence {
            Evidence::None => {}
            Evidence::Everything(files) => everything::print(task, self, files, relocate)?,
            Evidence::Brief { output, .. } if !self.has_failed() => labelled("output:", output),
            Evidence::Brief { output, stderr, conversation } => {
                labelled("input:", &Head::of_test_file(&self.test.input, INPUT_LINES).clipped());
                if task.settings.interactor.is_some() && conversation.is_empty() {
                    labelled("talk:", &["(nothing was said)".into()]);
                } else if task.settings.interactor.is_some() {
                    labelled("talk:", conversation);
                } else if matches!(self.cause, Cause::Rejected(_)) {
                    labelled("output:", output);
                }
                labelled("stderr:", &Vec::from_iter(stderr.iter().map(|line| relocate(line))));
            }
        }
        if let Some(hint) = cause::hint(&self.cause, &task.settings) {
            labelled("hint:", &[hint]);
        }
        Ok(())
    }

    fn print_cause(&self, task: &Task, relocate: Relocate) {
        let verdict = self.verdict();
        let why = relocate(&cause::describe(&self.cause, &task.settings));
        let mut headline = format!(" {}: {why}", text::path(&self.test.input));
        if matches!(self.cause, Cause::NoAnswer) {
            headline += &format!("; it took {} ms", self.usage.cpu.as_millis());
        }
        console::say_with("  ", colour(verdict), &verdict.to_string(), &headline);

        match &self.cause {
            Cause::Differs(difference) => {
                labelled("expected:", &[excerpt::quoted(&difference.expected)]);
                labelled("actual:", &[excerpt::quoted(&difference.actual)]);
            }
            Cause::Rejected(rejection) if rejection.reason.contains('\n') => {
                labelled("reason:", &excerpt::last_lines(&rejection.reason, MESSAGE_LINES + 2));
            }
            _ => {}
        }
    }
}

pub fn labelled(label: &str, lines: &[String]) {
    for (index, line) in lines.iter().enumerate() {
        console::say(&format!("    {:<9} {line}", if index == 0 { label } else { "" }));
    }
}
