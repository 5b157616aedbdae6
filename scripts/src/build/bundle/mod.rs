//! Finds the leanest bundle that compiles alone, and that the compiler vouches for.
//!
//! ```text
//! bold pruning --+-- rustc -O ---------------------+-- the same code? -- yes: done
//!                +-- LLVM IR of it and the whole --+         no: careful pruning, then none
//!                +-- clippy, for newer std items --+
//! ```

mod check;
mod compile;
mod draft;

use std::path::{Path, PathBuf};
use std::thread;

use cp_bundler::{Pruning, Recipe};
use cp_judge::Executable;
use cp_system::text;
use cp_toolchain::diagnostics;

use super::Job;
use crate::console::{self, Progress};
use crate::error::{Error, Result};
use crate::problem::Problem;
use check::{Comparison, Vouched};
use draft::Draft;

/// What becomes of the items that the solution does not use.
#[derive(Clone, Copy, PartialEq)]
pub enum Unused {
    Remove,
    Keep,
}

/// A bundle that has compiled alone.
pub struct Submission {
    draft: Draft,
    pub executable: Executable,
}

impl Submission {
    /// Prints the warnings of the one that it finds.
    pub fn build(job: &Job, unused: Unused) -> Result<Self> {
        let _progress = Progress::showing(&format!("{}: compiling the bundle", job.name));
        let submission = match unused {
            Unused::Remove => Self::leanest(job)?,
            Unused::Keep => Self::whole(job)?,
        };
        submission.draft.warnings.iter().for_each(|warning| console::warn(warning));
        Ok(submission)
    }

    fn leanest(job: &Job) -> Result<Self> {
        for pruning in [Pruning::Bold, Pruning::Careful] {
            if let Some(submission) = Self::attempt(job, pruning)? {
                return Ok(submission);
            }
        }
        let mut whole = Self::whole(job)?;
        let warning = "unused items were kept, as the compiler did not vouch for their removal";
        whole.draft.warnings.push(warning.into());
        Ok(whole)
    }

    fn whole(job: &Job) -> Result<Self> {
        Ok(Self::attempt(job, Pruning::None)?.expect("the whole bundle is the same as itself"))
    }

    /// `None` if the compiler does not vouch for this much pruning.
    fn attempt(job: &Job, pruning: Pruning) -> Result<Option<Self>> {
        let (mut draft, check) = job.with_bundle(|bundle| {
            let draft = Draft::new(job, bundle, Recipe::new(pruning))?;
            let check = Comparison::new(job, bundle, draft.recipe.clone());
            Ok((draft, check))
        })?;
        if let Some(Vouched::Different) = check.recall() {
            return Ok(None);
        }
        let listing = draft.listing.clone();
        let (built, code, newer_items) = thread::scope(|scope| {
            let code = scope.spawn(|| check.emit_code());
            let newer_items = scope.spawn(|| job.newer_items(&listing));
            let built = job.compile(&mut draft);
            (built, code.join(), newer_items.join())
        });
        let built = built?;
        match (check.compare(code.expect("compiling does not panic"))?, built) {
            (Vouched::Different, _) => Ok(None),
            // With whole libraries, the compiler can suggest the name that a typo missed.
            (Vouched::Broken(whole, errors), _) => Err(job.compile_error(&whole, &errors)),
            (Vouched::Same, Err(errors)) => Err(job.compile_error(&draft.listing, &errors)),
            (Vouched::Same, Ok(path)) => {
                let newer_items = newer_items.expect("linting does not panic");
                if job.is_version_sure && !newer_items.is_empty() {
                    return Err(Error::Compile(newer_items.join("\n")));
                }
                draft.warnings.extend(newer_items);
                let executable = Executable::new(&path);
                Ok(Some(Self { draft, executable }))
            }
        }
    }

    pub fn text(&self) -> &str {
        &self.draft.listing.text
    }

    pub fn append(&mut self, comment: &str) {
        self.draft.listing.text += comment;
    }

    /// Points the places in a panic at the user's own files.
    pub fn relocate(&self, message: &str) -> String {
        diagnostics::relocate(message, &|line| compile::locate(&self.draft.listing, line))
    }

    /// A file that holds it, with its size.
    pub fn describe(&self, problem: &Problem, path: &Path) -> String {
        let [size, limit] =
            [self.text().len() as u64, problem.settings.source_limit].map(text::count);
        let squeezed = match self.draft.unsqueezed {
            Some(size) => format!(", with the libraries squeezed from {}", text::count(size)),
            None => String::new(),
        };
        format!("{} ({size} of {limit} bytes{squeezed})", text::path(path))
    }
}

/// Builds a program that is never submitted, such as a checker.
pub fn compile_whole(job: &Job) -> Result<PathBuf> {
    let mut draft =
        job.with_bundle(|bundle| Draft::new(job, bundle, Recipe::new(Pruning::None)))?;
    job.compile(&mut draft)?.map_err(|errors| job.compile_error(&draft.listing, &errors))
}
