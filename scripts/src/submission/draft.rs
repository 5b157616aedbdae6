//! The text of a bundle, made as readable as the size limit allows.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use cp_bundler::{Layout, Listing, Pruning, Reach, Selection};
use cp_system::text;

use super::job::Job;
use crate::error::{Error, Result};

const MODULES_SHOWN: usize = 5;

pub struct Draft {
    pub listing: Listing,
    /// Shared with the check, which runs while lints may still change the text.
    pub selection: Arc<Selection>,
    pub pruning: Pruning,
    /// The size before squeezing, if it had to be squeezed.
    pub unsqueezed: Option<u64>,
    pub allowed_lints: Vec<String>,
    limit: u64,
}

impl Draft {
    /// Squeezes the libraries if it must, and then prunes and squeezes the solution's own modules.
    pub fn new(job: &Job, pruning: Pruning, limit: u64) -> Result<Self> {
        let selection = Arc::new(job.bundle.select(pruning, Reach::Libraries));
        let listing = job.bundle.print(&selection, Layout::Plain, &[]);
        let allowed_lints = Vec::new();
        let mut draft =
            Self { listing, selection, pruning, unsqueezed: None, allowed_lints, limit };
        draft.squeeze_if_needed(job);
        if draft.size() > limit {
            draft.selection = Arc::new(job.bundle.select(pruning, Reach::OwnModules));
            draft.squeeze_if_needed(job);
        }
        draft.check_size(job)?;
        Ok(draft)
    }

    /// Turns more lints off for the whole file.
    pub fn allow(&mut self, job: &Job, lints: Vec<String>) -> Result {
        self.allowed_lints.extend(lints);
        let layout = if self.unsqueezed.is_some() { Layout::Squeezed } else { Layout::Plain };
        self.listing = job.bundle.print(&self.selection, layout, &self.allowed_lints);
        self.squeeze_if_needed(job);
        self.check_size(job)
    }

    fn size(&self) -> u64 {
        self.listing.text.len() as u64
    }

    fn squeeze_if_needed(&mut self, job: &Job) {
        if self.size() > self.limit {
            self.unsqueezed = self.unsqueezed.or(Some(self.size()));
            self.listing = job.bundle.print(&self.selection, Layout::Squeezed, &self.allowed_lints);
        }
    }

    fn check_size(&self, job: &Job) -> Result {
        if self.size() <= self.limit {
            return Ok(());
        }
        let mut modules = self.listing.module_sizes.clone();
        modules.sort_by_key(|(_, size)| Reverse(*size));
        modules.truncate(MODULES_SHOWN);
        let sizes = [self.unsqueezed.unwrap_or(0), self.size(), self.limit];
        let name = job.name.into();
        Err(Error::Refused(Box::new(TooLarge { name, sizes, modules, pruning: self.pruning })))
    }
}

struct TooLarge {
    name: String,
    /// Plain, squeezed, and the limit.
    sizes: [u64; 3],
    /// The largest, each without the modules in it.
    modules: Vec<(String, usize)>,
    pruning: Pruning,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [plain, squeezed, limit] = self.sizes.map(text::count);
        write!(
            f,
            "the bundle of `{}` has {plain} bytes, and {squeezed} when squeezed, but the limit is \
             {limit}; use less code, or raise `source-limit-bytes` if the judge allows more",
            self.name
        )?;
        if self.pruning == Pruning::None {
            write!(f, "\n  its unused items are kept, by `--keep-unused` or as the compiler did not vouch for their removal")?;
        }
        if !self.modules.is_empty() {
            write!(f, "\n  its largest modules, in bytes:")?;
        }
        for (path, size) in &self.modules {
            write!(f, "\n  {:>9}  {path}", text::count(*size as u64))?;
        }
        Ok(())
    }
}
