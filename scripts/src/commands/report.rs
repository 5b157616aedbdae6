//! What the user reads after a run: a few lines if all passed, and one screen if not.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use super::console::{self, Colour};
use super::{SETUP_FAULT, SOLUTION_FAULT, SUCCESS};
use crate::judge::{Judgement, Verdict};
use cp_system::process::{self, Limits, Usage};
use cp_system::text;

const WIDTH: usize = 90;
/// Outputs to show of tests that have no answer.
const UNJUDGED_SHOWN: usize = 3;

#[derive(Default)]
pub struct Tally {
    passed: usize,
    most: Usage,
    pub failed: Vec<Verdict>,
    /// The failures that are told in full.
    pub shown: Vec<Failure>,
    others: Vec<String>,
}

impl Tally {
    /// Returns whether this test is to be told in full.
    pub fn count(&mut self, name: &str, judgement: &Judgement) -> bool {
        let Judgement { verdict, usage, .. } = *judgement;
        self.most =
            Usage { cpu: self.most.cpu.max(usage.cpu), memory: self.most.memory.max(usage.memory) };
        if verdict == Verdict::Accepted {
            self.passed += 1;
            return false;
        }
        self.failed.push(verdict);
        let is_unjudged = verdict == Verdict::Unjudged;
        let alike =
            self.shown.iter().filter(|shown| (shown.verdict == Verdict::Unjudged) == is_unjudged);
        let is_shown = alike.count() < if is_unjudged { UNJUDGED_SHOWN } else { 1 };
        self.others.extend((!is_shown).then(|| format!("{} ({verdict})", text::clip(name, WIDTH))));
        is_shown
    }

    /// That of the first test that the solution failed.
    fn verdict(&self) -> Verdict {
        let verdicts = || self.failed.iter().copied();
        verdicts()
            .find(|&verdict| verdict != Verdict::Unjudged)
            .or(verdicts().next())
            .unwrap_or(Verdict::Accepted)
    }

    pub fn exit_code(&self) -> u8 {
        match self.verdict() {
            Verdict::Accepted => SUCCESS,
            Verdict::Unjudged => SETUP_FAULT,
            _ => SOLUTION_FAULT,
        }
    }
}

pub fn colour(verdict: Verdict) -> Colour {
    match verdict {
        Verdict::Accepted => Colour::Green,
        Verdict::Unjudged => Colour::Yellow,
        _ => Colour::Red,
    }
}

pub fn summary(problem: &str, tally: &Tally, limits: &Limits, build: &str) {
    let (verdict, total) = (tally.verdict(), tally.passed + tally.failed.len());
    let passed = format!(", {} of {total} tests passed", tally.passed);
    console::say_with(&format!("{problem}: "), colour(verdict), &verdict.to_string(), &passed);
    tally.shown.iter().for_each(Failure::print);
    if !tally.others.is_empty() {
        console::say(&format!("  also: {}", list(tally.others.clone(), 4)));
    }
    console::say(&format!(
        "  slowest {} of {} ms, largest {} of {}; {build}",
        tally.most.cpu.as_millis(),
        limits.cpu.as_millis(),
        text::mebibytes(tally.most.memory).trim_end_matches(" MiB"),
        text::mebibytes(limits.memory)
    ));
    unenforced(limits);
}

pub fn unenforced(limits: &Limits) {
    process::unenforced(limits).iter().for_each(|note| console::say(&format!("  note: {note}")));
}

pub fn list(mut items: Vec<String>, most: usize) -> String {
    let left_out = items.len().saturating_sub(most);
    items.truncate(most);
    items.extend((left_out > 0).then(|| format!("and {left_out} more")));
    items.join(", ")
}

/// On standard error, as standard output may be meant for a bundle.
pub fn compile_error(problem: &str, errors: &str) {
    const LINES: usize = 30;
    let errors = console::shorten_paths(errors);
    let lines: Vec<&str> = errors.trim_end().lines().collect();
    let mut shown: Vec<String> =
        lines.iter().take(LINES).map(|line| text::clip(line, 400)).collect();
    if lines.len() > LINES {
        shown.push(format!(
            "... and {} more lines; `cargo check -p {problem}` shows all",
            lines.len() - LINES
        ));
    }
    console::note_with(
        &format!("{problem}: "),
        Colour::Red,
        "CE",
        &format!(", it does not compile\n{}", shown.join("\n")),
    );
}

pub struct Failure {
    verdict: Verdict,
    headline: String,
    details: Vec<String>,
}

impl Failure {
    /// Takes what it needs from `output` now, since the next test overwrites it.
    pub fn new(
        input: &Path,
        output: &Path,
        judgement: Judgement,
        relocate: &dyn Fn(&str) -> String,
        rerun: Vec<String>,
    ) -> Self {
        let Judgement { verdict, cause, difference, stderr, .. } = judgement;
        let mut details = Vec::new();
        if let Some(difference) = &difference {
            for (label, excerpt) in
                [("expected:", &difference.expected), ("actual:", &difference.actual)]
            {
                details.push(format!(
                    "{label:<9} {}",
                    excerpt.text.as_deref().unwrap_or("nothing more")
                ));
            }
        }
        if verdict != Verdict::Unjudged {
            details.extend(labelled("input:", head(input, 6)));
        }
        if verdict == Verdict::Unjudged || verdict == Verdict::WrongAnswer && difference.is_none() {
            details.extend(labelled("output:", head(output, 5)));
        }
        if verdict != Verdict::Unjudged {
            details.extend(labelled("stderr:", tail(&relocate(&stderr), 4)));
            details.extend(rerun);
        }
        Self { verdict, headline: format!(" {}: {}", text::path(input), relocate(&cause)), details }
    }

    pub fn print(&self) {
        console::say_with("  ", colour(self.verdict), &self.verdict.to_string(), &self.headline);
        self.details.iter().for_each(|line| console::say(&format!("    {line}")));
    }
}

fn labelled(label: &str, lines: Vec<String>) -> impl Iterator<Item = String> + '_ {
    let labels = std::iter::once(label).chain(std::iter::repeat(""));
    labels.zip(lines).map(|(label, line)| format!("{label:<9} {line}"))
}

/// The first lines of a file, with `...` if there is more.
pub fn head(path: &Path, most: usize) -> Vec<String> {
    const BYTES: usize = 1 << 16;
    let mut bytes = Vec::new();
    let _ = File::open(path).and_then(|file| file.take(BYTES as u64).read_to_end(&mut bytes));
    let content = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&bytes);
    let mut lines = content.split_inclusive(|&byte| byte == b'\n');
    let show = |line: &[u8]| {
        let line = line.strip_suffix(b"\r\n").or(line.strip_suffix(b"\n")).unwrap_or(line);
        text::clip(&text::escape(&line[..line.len().min(8 * WIDTH)]), WIDTH)
    };
    let mut shown: Vec<String> = lines.by_ref().take(most).map(show).collect();
    if shown.is_empty() {
        shown.push("(empty)".into());
    } else if lines.next().is_some() || bytes.len() == BYTES {
        shown.push("...".into());
    }
    shown
}

/// The last lines of standard error, less the runtime's advice on backtraces.
fn tail(stderr: &str, most: usize) -> Vec<String> {
    let lines = stderr
        .lines()
        .filter(|line| !line.is_empty() && !line.starts_with("note: run with `RUST_BACKTRACE"));
    let mut shown: Vec<String> = lines
        .rev()
        .take(most + 1)
        .map(|line| text::clip(&text::escape(line.as_bytes()), WIDTH))
        .collect();
    if shown.len() > most {
        shown[most] = "...".into();
    }
    shown.reverse();
    shown
}
