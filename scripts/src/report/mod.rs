//! What the user reads after a run: a few lines if all passed, and one screen if not.

mod cause;
pub mod console;
mod everything;
pub mod excerpt;
mod rerun;
mod tested;

use cp_judge::{Cause, Verdict};
use cp_system::process::{self, Limits};
use cp_system::text;

use crate::error::{Result, Status};
use crate::problem::cases::Omitted;
use crate::task::Task;
use console::Colour;

pub use cause::describe;
pub use rerun::Rerun;
pub use tested::{Detail, Tested};

/// Points the places in a program's message at the user's own files.
pub type Relocate<'a> = &'a dyn Fn(&str) -> String;

/// Tests that have no answer are shown with their output, unless a failure needs the screen.
const UNJUDGED_SHOWN: usize = 3;

pub struct Report {
    pub tested: Vec<Tested>,
    pub omitted: Omitted,
    pub limits: Limits,
    pub rerun: Rerun,
}

impl Report {
    /// That of the first test that the solution failed.
    fn verdict(&self) -> Verdict {
        match self.tested.iter().find(|tested| tested.has_failed()) {
            Some(failed) => failed.verdict(),
            None if self.count(Verdict::Unjudged) > 0 => Verdict::Unjudged,
            None => Verdict::Accepted,
        }
    }

    fn count(&self, verdict: Verdict) -> usize {
        self.tested.iter().filter(|tested| tested.verdict() == verdict).count()
    }

    pub fn status(&self) -> Status {
        match self.verdict() {
            Verdict::Accepted => Status::Success,
            Verdict::Unjudged => Status::SetupFault,
            _ => Status::SolutionFault,
        }
    }

    pub fn is_fit_to_submit(&self) -> bool {
        self.count(Verdict::Accepted) > 0 && !self.tested.iter().any(Tested::has_failed)
    }

    pub fn print(&self, task: &Task, build: &str, relocate: Relocate) -> Result {
        self.warn_of_strays();
        let (verdict, total) = (self.verdict(), self.tested.len());
        let passed = format!(", {} of {total} tests passed", self.count(Verdict::Accepted));
        let heading = format!("{}: ", task.problem.name);
        console::say_with(&heading, colour(verdict), &verdict.to_string(), &passed);

        let mut room = if verdict == Verdict::Unjudged { UNJUDGED_SHOWN } else { 1 };
        let mut others = Vec::new();
        for tested in self.tested.iter().filter(|tested| tested.is_worth_showing()) {
            if room > 0 && tested.verdict() == verdict {
                room -= 1;
                tested.print(task, relocate)?;
                self.rerun.print(tested);
            } else {
                others.push(format!("{} ({})", text::clip(&tested.name, 90), tested.verdict()));
            }
        }
        if !others.is_empty() {
            console::say(&format!("  also: {}", text::list(&others, 4)));
        }
        self.print_usage(build);
        self.print_notes();
        Ok(())
    }

    fn print_usage(&self, build: &str) {
        let usages = || self.tested.iter().map(|tested| tested.usage);
        let slowest = usages().map(|usage| usage.cpu).max().unwrap_or_default();
        let largest = usages().map(|usage| usage.memory).max().unwrap_or_default();
        console::say(&format!(
            "  slowest {} of {} ms, largest {} of {}; {build}",
            slowest.as_millis(),
            self.limits.cpu.as_millis(),
            text::mebibytes(largest).trim_end_matches(" MiB"),
            text::mebibytes(self.limits.memory)
        ));
    }

    fn print_notes(&self) {
        let passed = self.tested.iter().filter(|tested| tested.verdict() == Verdict::Accepted);
        let noisiest = passed.rev().max_by_key(|tested| tested.stderr_bytes);
        if let Some(Tested { name, stderr_bytes: bytes @ 1.., .. }) = noisiest {
            let bytes = text::count(*bytes);
            note(&format!(
                "it wrote to standard error, up to {bytes} bytes ({name}); that costs time"
            ));
        }
        if self.tested.iter().any(|tested| checker_printed(&tested.cause)) {
            note_checker_output();
        }
        if !self.omitted.foreign.is_empty() {
            let folders: Vec<String> =
                self.omitted.foreign.iter().map(|path| text::path(path)).collect();
            note(&format!("left to the programs of those names: {}", text::list(&folders, 4)));
        }
        note_unenforced(&self.limits);
    }

    fn warn_of_strays(&self) {
        let [first, others @ ..] = &self.omitted.strays[..] else { return };
        let more = match others.len() {
            0 => String::new(),
            count => format!(", nor for {count} more"),
        };
        console::warn(&format!("there is no input for the answer {}{more}", text::path(first)));
    }
}

pub fn colour(verdict: Verdict) -> Colour {
    match verdict {
        Verdict::Accepted => Colour::Green,
        Verdict::Unjudged => Colour::Yellow,
        _ => Colour::Red,
    }
}

pub fn note(message: &str) {
    console::say(&format!("  note: {message}"));
}

pub fn checker_printed(cause: &Cause) -> bool {
    matches!(cause, Cause::Accepted { checker_printed: true })
}

pub fn note_checker_output() {
    note("the checker prints on standard output, which is ignored; only its exit code counts");
}

pub fn note_unenforced(limits: &Limits) {
    if limits.address_space.is_some() && !process::LIMITS_ADDRESS_SPACE {
        note("the address-space limit is not enforced on this system");
    }
    let stack = process::largest_stack();
    if stack < limits.stack {
        note(&format!("this system allows only {} of stack", text::mebibytes(stack)));
    }
}

/// On standard error, as standard output may be meant for a bundle.
pub fn compile_error(problem: &str, package: &str, errors: &str) {
    const LINES: usize = 30;
    let lines: Vec<&str> = errors.trim_end().lines().collect();
    let mut message = ", it does not compile".to_owned();
    for line in lines.iter().take(LINES) {
        message += &format!("\n{}", text::clip(line, 400));
    }
    if lines.len() > LINES {
        let more = lines.len() - LINES;
        message += &format!("\n... and {more} more lines; `cargo check -p {package}` shows all");
    }
    console::note_with(&format!("{problem}: "), Colour::Red, "CE", &message);
}
