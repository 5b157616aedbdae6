//! Screening: running the quick build on a test before the bundle gets it.
//!
//! A failure that the bundle would share ends the command at once. Anything else is a finding,
//! which can become a note but never a verdict.

mod finding;
mod stored;

use cp_judge::{Judge, Judgement, Rules, Test};
use cp_system::text;

use crate::build::Quick;
use crate::error::Result;
use crate::problem::Problem;
use crate::{console, report};

pub use finding::{digest, Finding};
pub use stored::Screening;

/// The quick build at work, and the notes that its findings come to.
pub struct Screener {
    quick: Quick,
    pub judge: Judge,
    /// One overflow with its test, and on how many tests there was one.
    overflows: (String, u64),
    /// A test that passes with another output in the bundle, and how many do.
    differences: (String, u64),
    /// The bundle has failed a test on which this build overflowed its stack.
    may_recurse_for_ever: bool,
}

impl Screener {
    pub fn new(problem: &Problem, quick: Quick, rules: &Rules) -> Self {
        let judge = Judge::new(quick.executable.clone(), rules.clone(), problem.scratch.path());
        let (overflows, differences) = Default::default();
        Self { quick, judge, overflows, differences, may_recurse_for_ever: false }
    }

    /// All but a test's input that its finding depends on.
    fn key(&self) -> String {
        let Rules { limits, interactor, input_file, output_file, .. } = &self.judge.rules;
        let interactor = interactor.as_ref().map(|interactor| digest(&interactor.path));
        format!("{} {limits:?} {interactor:?} {input_file:?} {output_file:?}", self.quick.key)
    }

    /// Whether the bundle would get the same ruling.
    pub fn is_sure(&self, judgement: &Judgement, finding: &Finding) -> bool {
        let Judgement { ruling, usage, elapsed, files, .. } = judgement;
        // A search that watches the clock gets further in the bundle.
        let is_prompt = 2 * usage.cpu.max(*elapsed) <= self.judge.rules.limits.cpu;
        let may_hide_overflow = self.quick.has_panic_hook || files.has_earlier_words();
        matches!(finding, Finding::Output(_) | Finding::Crash)
            && (!ruling.verdict().is_failure() || is_prompt && !may_hide_overflow)
    }

    /// Takes note of a finding on `test`, which the user knows as `label`.
    pub fn note(&mut self, label: &str, test: &Test, finding: &mut Finding) -> Result {
        if let Finding::Overflow(_) = finding {
            self.overflows.1 += 1;
            if self.overflows.1 == 1 {
                self.describe_overflow(label, test, finding)?;
            }
        }
        Ok(())
    }

    /// Takes note of what a finding says of a test that the bundle has passed.
    pub fn note_pass(&mut self, label: &str, finding: &Finding, bundle: &Judgement) {
        let Finding::Output(quick) = *finding else { return };
        if self.judge.rules.interactor.is_none() && quick != digest(bundle.files.output()) {
            self.differences.1 += 1;
            if self.differences.1 == 1 {
                self.differences.0 = label.into();
            }
        }
    }

    /// Takes note of what a finding says of the test that the bundle has failed.
    pub fn note_failure(&mut self, label: &str, test: &Test, finding: &mut Finding) -> Result {
        self.may_recurse_for_ever = *finding == Finding::TooDeep;
        self.describe_overflow(label, test, finding)
    }

    fn describe_overflow(&mut self, label: &str, test: &Test, finding: &mut Finding) -> Result {
        if let Finding::Overflow(panic) = finding {
            self.judge.trace_panic(test, panic)?;
            let place = text::shorten_paths(&panic.place);
            self.overflows.0 = format!("{place}: {}, on {label}", panic.message);
        }
        Ok(())
    }

    pub fn print_notes(&self, has_failed: bool) {
        let with_count = |(first, count): &(String, u64)| match count {
            0 => None,
            1 => Some(first.clone()),
            _ => Some(format!("{first} and {} more", count - 1)),
        };
        if let Some(overflow) = with_count(&self.overflows) {
            report::note(&format!("{overflow}; the bundle wraps around there"));
        }
        if let Some(tests) = with_count(&self.differences) {
            report::note(&format!(
                "two builds print different outputs on {tests}; \
                 that is usually the order of a `HashMap`"
            ));
        }
        if self.may_recurse_for_ever {
            report::note("the quick build runs out of stack, so a recursion may be endless");
        }
        if has_failed {
            self.print_warnings();
        }
    }

    fn print_warnings(&self) {
        const SHOWN: usize = 5;
        let warnings = &self.quick.warnings;
        for warning in warnings.iter().take(SHOWN) {
            console::say(&format!("  warning: {}", text::clip(warning, 200)));
        }
        if warnings.len() > SHOWN {
            console::say(&format!("  and {} more warnings", warnings.len() - SHOWN));
        }
    }
}
