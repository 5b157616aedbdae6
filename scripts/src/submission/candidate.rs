//! A bundle that has compiled alone.

use std::fmt;
use std::path::{Path, PathBuf};

use cp_bundler::{Bundle, Listing};
use cp_system::{text, Snapshot};
use cp_toolchain::{diagnostics, NewerItems, Target, Unit};

use super::Unused;
use crate::error::{Error, Result};
use crate::report::console::Progress;
use crate::task::Task;

pub struct Candidate {
    pub listing: Listing,
    pub program: PathBuf,
    /// The size before squeezing, if it had to be squeezed.
    pub unsqueezed: Option<u64>,
    pub warnings: Vec<String>,
    pub newer_items: Option<NewerItems>,
}

/// One program to bundle and compile.
#[derive(Clone, Copy)]
struct Job<'a> {
    task: &'a Task<'a>,
    /// What the cache knows it by.
    name: &'a str,
    units: &'a [Unit],
    sources: &'a Snapshot,
    stack: u64,
    /// For a file that is to be submitted.
    source_limit: Option<u64>,
}

/// Builds a program that is never submitted, such as a checker.
pub fn compile_whole(task: &Task, name: &str, target: &Target, stack: u64) -> Result<PathBuf> {
    let units = &task.workspace.units(task.problem.package, target)?;
    let job = Job { task, name, units, sources: &Snapshot::default(), stack, source_limit: None };
    Ok(job.attempt(Unused::Keep)?.program)
}

impl Candidate {
    pub fn build(task: &Task, unused: Unused) -> Result<Self> {
        let progress = Progress::new();
        progress.show(|| format!("{}: compiling", task.problem.name));
        let units = &task.workspace.units(task.problem.package, task.problem.program()?)?;
        units.iter().for_each(|unit| task.sources.watch(&unit.manifest));
        let job = Job {
            task,
            name: &task.problem.name,
            units,
            sources: task.sources,
            stack: task.settings.limits.stack,
            source_limit: Some(task.settings.source_limit),
        };
        let error = match job.attempt(unused) {
            Err(error @ Error::Compile { .. }) if unused == Unused::Remove => error,
            other => return other,
        };
        // With whole libraries, the compiler can suggest the name that a typo missed.
        match (Job { source_limit: None, ..job }).attempt(Unused::Keep) {
            Ok(_) => {
                let mut whole = job.attempt(Unused::Keep)?;
                let warning = "unused items were kept, as the bundle did not compile without them";
                whole.warnings.push(warning.into());
                Ok(whole)
            }
            Err(better @ Error::Compile { .. }) => Err(better),
            Err(_) => Err(error),
        }
    }

    pub fn relocate(&self, message: &str) -> String {
        diagnostics::relocate(message, &|line| locate(&self.listing, line))
    }
}

impl Job<'_> {
    fn attempt(self, unused: Unused) -> Result<Candidate> {
        let Task { compiler, problem, .. } = self.task;
        let bundle = Bundle::new(self.units, unused == Unused::Keep, compiler, self.sources);
        let mut bundle = bundle.map_err(|error| match error {
            cp_bundler::Error::Refused(cause) => Error::Refused(Box::new(cause)),
            cp_bundler::Error::Compile(errors) => problem.compile_error(errors),
            cp_bundler::Error::Toolchain(error) => error.into(),
        })?;
        let (name, edition) = (self.name, self.units[0].edition);
        let mut allowed = Vec::new();
        loop {
            let (listing, unsqueezed) = self.fit(&bundle)?;
            let rust_version = self.source_limit.and(problem.package.rust_version.as_deref());
            let newer_items = rust_version
                .map(|version| NewerItems::start(compiler, name, &listing.text, edition, version));
            let messages =
                match compiler.compile_bundle(name, &listing.text, edition, self.stack)? {
                    Ok(program) => {
                        let warnings = bundle.warnings;
                        return Ok(Candidate {
                            listing,
                            program,
                            unsqueezed,
                            warnings,
                            newer_items,
                        });
                    }
                    Err(messages) => messages,
                };
            // rustc spares another crate's macros its lints, but here there is only one crate.
            let mut lints = diagnostics::denied_lints(&messages, listing.solution_lines);
            lints.retain(|lint| !allowed.contains(lint));
            if lints.is_empty() {
                let errors = diagnostics::errors(&messages);
                let errors = diagnostics::relocate_errors(&errors, &|line| locate(&listing, line));
                return Err(problem.compile_error(errors));
            }
            bundle.allow(&lints);
            allowed.append(&mut lints);
        }
    }

    /// The bundle's text within the limit, with its size before squeezing if it took that.
    fn fit(self, bundle: &Bundle) -> Result<(Listing, Option<u64>)> {
        let limit = self.source_limit.unwrap_or(u64::MAX);
        let listing = bundle.print(false);
        let plain = listing.text.len() as u64;
        if plain <= limit {
            return Ok((listing, None));
        }
        let listing = bundle.print(true);
        let squeezed = listing.text.len() as u64;
        if squeezed <= limit {
            return Ok((listing, Some(plain)));
        }
        Err(Error::Refused(Box::new(TooLarge { name: self.name.into(), plain, squeezed, limit })))
    }
}

fn locate(listing: &Listing, line: usize) -> Option<(String, u32)> {
    listing.origin(line).map(|origin| (text::path(Path::new(origin.file)), origin.line))
}

struct TooLarge {
    name: String,
    plain: u64,
    squeezed: u64,
    limit: u64,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let [plain, squeezed, limit] = [self.plain, self.squeezed, self.limit].map(text::count);
        write!(
            f,
            "the bundle of `{}` has {plain} bytes, and {squeezed} when squeezed, but the limit is \
             {limit}; use less code, or raise `source-limit-bytes` if the judge allows more",
            self.name
        )
    }
}
