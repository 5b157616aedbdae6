//! Lets the compiler vouch for a pruned bundle: it must come to the same code as the whole one.

use std::fs;

use cp_bundler::{same_code, Bundle, Listing, Pruning, Recipe};
use cp_toolchain::diagnostics::Message;
use cp_toolchain::Built;

use super::compile::error_places;
use crate::build::Job;
use crate::error::Result;

pub enum Vouched {
    Same,
    /// Or the compiler would not give its code.
    Different,
    /// The whole bundle has these errors in code that the pruned one has too.
    Broken(Listing, Vec<Message>),
}

/// The two texts that the compiler is to compare.
pub struct Comparison<'a> {
    job: &'a Job<'a>,
    recipe: Recipe,
    pruned: Listing,
    whole: Listing,
}

impl<'a> Comparison<'a> {
    pub fn new(job: &'a Job, bundle: &Bundle, recipe: Recipe) -> Self {
        let mut whole = recipe.clone();
        whole.pruning = Pruning::None;
        let whole = bundle.print_aligned(&whole);
        Self { job, pruned: bundle.print_aligned(&recipe), whole, recipe }
    }

    /// The verdict of an earlier run on the same two texts.
    pub fn recall(&self) -> Option<Vouched> {
        if self.pruned.text == self.whole.text {
            return Some(Vouched::Same);
        }
        let inputs = (&self.pruned.text, &self.whole.text, &self.job.flags);
        let is_same = self.job.compiler.recall(&self.cache_name(), &inputs)?.parse().ok()?;
        Some(if is_same { Vouched::Same } else { Vouched::Different })
    }

    /// The compiler's code of the whole text and of the pruned one, unless the answer is known.
    pub fn emit_code(&self) -> [Option<Built>; 2] {
        if self.recall().is_some() {
            return [None, None];
        }
        // One after the other they take about as long as `rustc -O`, and leave it a core of two.
        [&self.whole.text, &self.pruned.text]
            .map(|text| self.job.compiler.llvm_ir(text, &self.job.flags).ok())
    }

    /// Takes what `emit_code` gave.
    pub fn compare(&self, code: [Option<Built>; 2]) -> Result<Vouched> {
        let [Some(mut whole), Some(mut pruned)] = code else {
            return Ok(self.recall().unwrap_or(Vouched::Different));
        };
        // Unused code may not compile, as happens in another edition. rustc reports errors phase by
        // phase, so it takes a few rounds to leave all of that out.
        let (compiler, flags) = (&self.job.compiler, &self.job.flags);
        let (mut recipe, mut listing) = (self.recipe.clone(), self.whole.clone());
        while let Err(errors) = whole {
            let places = error_places(&errors, &listing);
            if places.is_empty() {
                return Ok(Vouched::Different);
            }
            recipe.errors.extend(places);
            let next =
                self.job.with_bundle(|bundle| Ok(Self::new(self.job, bundle, recipe.clone())))?;
            if next.whole.text == listing.text {
                return Ok(Vouched::Broken(listing, errors));
            }
            whole = compiler.llvm_ir(&next.whole.text, flags)?;
            if whole.is_ok() {
                pruned = compiler.llvm_ir(&next.pruned.text, flags)?;
            }
            listing = next.whole;
        }
        let is_same = match (whole.map(fs::read_to_string), pruned.map(fs::read_to_string)) {
            (Ok(Ok(whole)), Ok(Ok(pruned))) => same_code(&whole, &pruned),
            (_, Err(errors)) if !error_places(&errors, &listing).is_empty() => false,
            // The machine is at fault, which is nothing to remember.
            _ => return Ok(Vouched::Different),
        };
        let inputs = (&self.pruned.text, &self.whole.text, flags);
        compiler.remember(&self.cache_name(), &inputs, &is_same.to_string());
        Ok(if is_same { Vouched::Same } else { Vouched::Different })
    }

    fn cache_name(&self) -> String {
        format!("{}.check-{:?}", self.job.name, self.recipe.pruning)
    }
}
