//! Lets the compiler vouch for a pruned bundle: it must come to the same code as the whole one.

use std::thread;

use cp_bundler::{same_code, Layout, Listing, Origin, Pruning, Reach, Selection};
use cp_toolchain::diagnostics::Message;

use super::job::Job;

/// rustc reports errors phase by phase, so it takes a few rounds to hear of all the unfit code.
const MOST_ROUNDS: usize = 6;

pub enum Verdict {
    Same,
    Different,
    /// The compiler would not give its code.
    Unknown,
    /// The whole bundle has these errors in code that the pruned one has too.
    Broken(Listing, Vec<Message>),
}

pub struct Check<'a> {
    job: &'a Job<'a>,
    selection: &'a Selection,
    cache_name: String,
    pruned: String,
    whole: Listing,
}

impl<'a> Check<'a> {
    pub fn new(job: &'a Job, pruning: Pruning, selection: &'a Selection) -> Self {
        let print = |selection: &Selection| job.bundle.print(selection, Layout::Aligned, &[]);
        let whole = print(&job.bundle.select(Pruning::None, Reach::Libraries));
        let cache_name = format!("{}.check-{pruning:?}", job.name);
        Self { job, selection, cache_name, pruned: print(selection).text, whole }
    }

    /// The verdict of an earlier run on the same two texts.
    pub fn recall(&self) -> Option<Verdict> {
        if self.pruned == self.whole.text {
            return Some(Verdict::Same);
        }
        let inputs = (&self.pruned, &self.whole.text, &self.job.flags);
        match self.job.compiler.recall(&self.cache_name, &inputs)?.parse() {
            Ok(true) => Some(Verdict::Same),
            Ok(false) => Some(Verdict::Different),
            Err(_) => None,
        }
    }

    pub fn run(&self) -> Verdict {
        let Job { compiler, flags, .. } = self.job;
        let (whole, pruned) = thread::scope(|scope| {
            let pruned = scope.spawn(|| compiler.llvm_ir(&self.pruned, flags));
            (self.code_of_whole(), pruned.join().expect("compiling does not panic"))
        });
        let is_same = match (whole, pruned) {
            (Err(verdict), _) => return verdict,
            (Ok(_), Err(_)) => return Verdict::Unknown,
            (Ok(whole), Ok(pruned)) => pruned.is_ok_and(|pruned| same_code(&whole, &pruned)),
        };
        let inputs = (&self.pruned, &self.whole.text, flags);
        compiler.remember(&self.cache_name, &inputs, &is_same.to_string());
        if is_same {
            Verdict::Same
        } else {
            Verdict::Different
        }
    }

    /// Unused code that does not compile in one file, as in the solution's edition, is left out.
    fn code_of_whole(&self) -> Result<String, Verdict> {
        let Job { bundle, compiler, flags, .. } = self.job;
        let mut listing = self.whole.clone();
        let mut unfit = Vec::new();
        for _ in 0..MOST_ROUNDS {
            let mut errors = match compiler.llvm_ir(&listing.text, flags) {
                Ok(Ok(code)) => return Ok(code),
                Ok(Err(messages)) => messages,
                Err(_) => break,
            };
            errors.retain(|error| error.is_error() && place(error, &listing).is_some());
            if errors.is_empty() {
                break;
            }
            unfit.extend(errors.iter().filter_map(|error| place(error, &listing)));
            errors.retain(|error| {
                place(error, &listing).is_some_and(|at| bundle.keeps(self.selection, at))
            });
            if !errors.is_empty() {
                return Err(Verdict::Broken(listing, errors));
            }
            let Some(rest) = bundle.all_but(&unfit, self.selection) else { break };
            listing = bundle.print(&rest, Layout::Aligned, &[]);
        }
        Err(Verdict::Unknown)
    }
}

/// Where in the user's files an error of the bundle is.
pub fn place(error: &Message, listing: &Listing) -> Option<Origin> {
    let (_, line) = error.places.iter().find(|(file, _)| file == cp_toolchain::SOURCE_NAME)?;
    listing.origin(*line)
}
