//! Lets the compiler vouch for a pruned bundle: it must come to the same code as the whole one.

use std::fs;
use std::path::PathBuf;

use cp_bundler::{same_code, Bundle, Layout, Listing, Origin, Pruning, Reach};
use cp_toolchain::diagnostics::Message;
use cp_toolchain::Built;

use super::compile::{line_of, place};
use super::draft::Draft;
use crate::build::Job;
use crate::error::Result;

/// rustc reports errors phase by phase, so it takes a few rounds to hear of all the unfit code.
const MOST_ROUNDS: usize = 6;

pub enum Vouched {
    Same,
    /// Or the compiler would not give its code.
    Different,
    /// The whole bundle has these errors in code that the pruned one has too.
    Broken(Listing, Vec<Message>),
}

pub struct Check<'a> {
    job: &'a Job<'a>,
    pruning: Pruning,
    reach: Reach,
    pruned: String,
    whole: Listing,
}

impl<'a> Check<'a> {
    pub fn new(job: &'a Job, bundle: &Bundle, draft: &Draft) -> Self {
        let pruned = bundle.print(&draft.selection, Layout::Aligned, &[]).text;
        let whole =
            bundle.print(&bundle.select(Pruning::None, Reach::Libraries), Layout::Aligned, &[]);
        Self { job, pruning: draft.pruning, reach: draft.selection.reach, pruned, whole }
    }

    /// The verdict of an earlier run on the same two texts.
    pub fn recall(&self) -> Option<Vouched> {
        if self.pruning == Pruning::None || self.pruned == self.whole.text {
            return Some(Vouched::Same);
        }
        let inputs = (&self.pruned, &self.whole.text, &self.job.flags);
        let is_same = self.job.compiler.recall(&self.cache_name(), &inputs)?.parse().ok()?;
        Some(if is_same { Vouched::Same } else { Vouched::Different })
    }

    /// The compiler's code of the whole text and of the pruned one, unless the answer is known.
    pub fn emit_code(&self) -> [Option<Built>; 2] {
        if self.recall().is_some() {
            return [None, None];
        }
        // One after the other they take about as long as `rustc -O`, and leave it a core of two.
        [&self.whole.text, &self.pruned]
            .map(|text| self.job.compiler.llvm_ir(text, &self.job.flags).ok())
    }

    /// Takes what `emit_code` gave.
    pub fn compare(&self, code: [Option<Built>; 2]) -> Result<Vouched> {
        let [Some(whole), Some(pruned)] = code else {
            return Ok(self.recall().unwrap_or(Vouched::Different));
        };
        let whole = match self.code_of_whole(whole)? {
            Ok(whole) => whole,
            Err(vouched) => return Ok(vouched),
        };
        let is_same = match (fs::read_to_string(whole), pruned.map(fs::read_to_string)) {
            (Ok(whole), Ok(Ok(pruned))) => same_code(&whole, &pruned),
            (Ok(_), Err(errors)) if errors.iter().any(|error| line_of(error).is_some()) => false,
            // The machine is at fault, which is nothing to remember.
            _ => return Ok(Vouched::Different),
        };
        let inputs = (&self.pruned, &self.whole.text, &self.job.flags);
        self.job.compiler.remember(&self.cache_name(), &inputs, &is_same.to_string());
        Ok(if is_same { Vouched::Same } else { Vouched::Different })
    }

    /// Tries again without unused code that does not compile, as may happen in another edition.
    fn code_of_whole(&self, mut built: Built) -> Result<Result<PathBuf, Vouched>> {
        let mut listing = self.whole.clone();
        let mut unfit = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let mut errors = match built {
                Ok(file) => return Ok(Ok(file)),
                Err(messages) => messages,
            };
            errors.retain(|error| error.is_error() && line_of(error).is_some());
            if errors.is_empty() {
                break;
            }
            unfit.extend(errors.iter().filter_map(|error| place(error, &listing)));
            // The two texts have the same lines, which are blank where code is left out.
            let is_kept = |line: usize| {
                self.pruned.lines().nth(line - 1).is_some_and(|text| !text.trim().is_empty())
            };
            errors.retain(|error| line_of(error).is_some_and(is_kept));
            if !errors.is_empty() {
                return Ok(Err(Vouched::Broken(listing, errors)));
            }
            let Some(rest) = self.whole_without(&unfit)? else { break };
            built = self.job.compiler.llvm_ir(&rest.text, &self.job.flags)?;
            listing = rest;
        }
        Ok(Err(Vouched::Different))
    }

    /// `None` if the pruned bundle has some of the code that would go.
    fn whole_without(&self, unfit: &[Origin]) -> Result<Option<Listing>> {
        self.job.with_bundle(|bundle| {
            let rest = bundle.all_but(unfit, &bundle.select(self.pruning, self.reach));
            Ok(rest.map(|rest| bundle.print(&rest, Layout::Aligned, &[])))
        })
    }

    fn cache_name(&self) -> String {
        format!("{}.check-{:?}", self.job.name, self.pruning)
    }
}
