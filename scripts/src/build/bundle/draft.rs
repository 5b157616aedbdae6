//! The text of a bundle, made as readable as the size limit allows.

use std::cmp::Reverse;
use std::fmt;

use cp_bundler::{Bundle, Layout, Listing, Pruning, Reach, Selection};
use cp_system::text;

use crate::build::Job;
use crate::error::{Error, Result};

const MODULES_SHOWN: usize = 5;

/// From the most readable to the smallest.
const FORMS: [(Reach, Layout); 3] = [
    (Reach::Libraries, Layout::Plain),
    (Reach::Libraries, Layout::Squeezed),
    (Reach::OwnModules, Layout::Squeezed),
];

pub struct Draft {
    pub listing: Listing,
    pub pruning: Pruning,
    pub selection: Selection,
    /// The size before squeezing, if it had to be squeezed.
    pub unsqueezed: Option<u64>,
    pub allowed_lints: Vec<String>,
    pub warnings: Vec<String>,
    /// Each with its library's place among the units.
    pub files_of_other_editions: Vec<(&'static str, usize)>,
}

impl Draft {
    pub fn new(
        job: &Job,
        bundle: &Bundle,
        pruning: Pruning,
        allowed_lints: Vec<String>,
    ) -> Result<Self> {
        let (selection, listing, unsqueezed) = fit(job, bundle, pruning, &allowed_lints)?;
        let of_editions = bundle.judge_editions(&selection, &job.lint_editions(bundle)?);
        let of_editions = of_editions.map_err(|refusal| job.refuse(refusal))?;
        let traps = bundle.output_traps();
        let warnings = bundle.warnings.iter().chain(&of_editions).chain(&traps);
        let warnings = warnings.map(ToString::to_string).collect();

        let mut files_of_other_editions = Vec::new();
        for library in bundle.libraries_of_other_editions() {
            for (file, _) in bundle.files(library) {
                files_of_other_editions.push((*file, library));
            }
        }
        Ok(Self {
            listing,
            pruning,
            selection,
            unsqueezed,
            allowed_lints,
            warnings,
            files_of_other_editions,
        })
    }
}

/// The first form that is within the limit, with the size of the plain one if it is another.
fn fit(
    job: &Job,
    bundle: &Bundle,
    pruning: Pruning,
    allowed_lints: &[String],
) -> Result<(Selection, Listing, Option<u64>)> {
    let mut sizes = Vec::new();
    let mut modules = Vec::new();
    for (reach, layout) in FORMS {
        let selection = bundle.select(pruning, reach);
        let listing = bundle.print(&selection, layout, allowed_lints);
        if listing.text.len() as u64 <= job.source_limit {
            return Ok((selection, listing, sizes.first().copied()));
        }
        sizes.push(listing.text.len() as u64);
        modules = listing.module_sizes;
    }
    modules.sort_by_key(|(_, size)| Reverse(*size));
    modules.truncate(MODULES_SHOWN);
    let sizes = [sizes[0], sizes[sizes.len() - 1], job.source_limit];
    Err(Error::Refused(TooLarge { name: job.name.clone(), sizes, modules, pruning }.to_string()))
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
            write!(
                f,
                "\n  its unused items are kept, by `--keep-unused` or as the compiler did not \
                 vouch for their removal"
            )?;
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
