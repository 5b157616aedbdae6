//! Finds the leanest bundle that the compiler vouches for, and has it tested meanwhile.
//!
//! ```text
//! bold pruning --+-- rustc -O -- tests ------------+-- the same code? -- yes: done
//!                +-- LLVM IR of it and the whole --+         no: careful pruning, then none
//! ```

use std::path::{Path, PathBuf};

use cp_bundler::Pruning;
use cp_system::Snapshot;
use cp_toolchain::{diagnostics, Built, NewerItems, Target};

use super::check::{Check, Verdict};
use super::draft::Draft;
use super::job::{self, Job};
use super::Unused;
use crate::error::Result;
use crate::report::console::{self, Progress};
use crate::task::Task;

/// A bundle that has compiled alone.
pub struct Candidate {
    pub draft: Draft,
    pub program: PathBuf,
    pub newer_items: Option<NewerItems>,
}

/// What is done with each program that may turn out to be the one.
type Test<'a> = &'a mut dyn FnMut(&Path);

/// Builds a program that is never submitted, such as a checker.
pub fn compile_whole(task: &Task, name: &str, target: &Target, stack: u64) -> Result<PathBuf> {
    let sources = &Snapshot::default();
    let job = Job { source_limit: u64::MAX, stack, sources, ..Job::new(task, name, target)? };
    let mut draft =
        job.with_bundle(|bundle| Draft::new(&job, bundle, Pruning::None, Vec::new()))?;
    job.compile(&mut draft)?.map_err(|errors| job.compile_error(&draft, &draft.listing, &errors))
}

impl Candidate {
    /// Prints the warnings of the one that it finds.
    pub fn find(task: &Task, unused: Unused, test: Test) -> Result<Self> {
        let job = Job::new(task, &task.problem.name, task.problem.program()?)?;
        job.units.iter().for_each(|unit| task.sources.watch(&unit.manifest));
        for name in &task.settings.provided_crates {
            if !job.units.iter().any(|unit| unit.is_provided && unit.is_called(name)) {
                console::warn(&format!("`provided-crates` has `{name}`, which is no dependency"));
            }
        }
        let candidate = match unused {
            Unused::Remove => Self::leanest(&job, test)?,
            Unused::Keep => Self::whole(&job, test)?,
        };
        candidate.draft.warnings.iter().for_each(|warning| console::warn(warning));
        Ok(candidate)
    }

    fn leanest(job: &Job, test: Test) -> Result<Self> {
        for pruning in [Pruning::Bold, Pruning::Careful] {
            if let Some(candidate) = Self::pruned(job, pruning, test)? {
                return Ok(candidate);
            }
        }
        let mut whole = Self::whole(job, test)?;
        let warning = "unused items were kept, as the compiler did not vouch for their removal";
        whole.draft.warnings.push(warning.into());
        Ok(whole)
    }

    /// `None` if the compiler does not vouch for this much pruning.
    fn pruned(job: &Job, pruning: Pruning, test: Test) -> Result<Option<Self>> {
        let (mut draft, check) = job.with_bundle(|bundle| {
            let draft = Draft::new(job, bundle, pruning, Vec::new())?;
            let check = Check::new(job, bundle, &draft);
            Ok((draft, check))
        })?;
        let (verdict, (built, newer_items)) = match check.recall() {
            Some(Verdict::Different) => return Ok(None),
            Some(verdict) => (verdict, compile_and_test(job, &mut draft, test)?),
            None => check.beside(|| compile_and_test(job, &mut draft, test))?,
        };
        match (verdict, built) {
            (Verdict::Different, _) => Ok(None),
            // With whole libraries, the compiler can suggest the name that a typo missed.
            (Verdict::Broken(whole, errors), _) => Err(job.compile_error(&draft, &whole, &errors)),
            (Verdict::Same, Err(errors)) => Err(job.compile_error(&draft, &draft.listing, &errors)),
            (Verdict::Same, Ok(program)) => Ok(Some(Self { draft, program, newer_items })),
        }
    }

    fn whole(job: &Job, test: Test) -> Result<Self> {
        let mut draft =
            job.with_bundle(|bundle| Draft::new(job, bundle, Pruning::None, Vec::new()))?;
        match compile_and_test(job, &mut draft, test)? {
            (Ok(program), newer_items) => Ok(Self { draft, program, newer_items }),
            (Err(errors), _) => Err(job.compile_error(&draft, &draft.listing, &errors)),
        }
    }

    pub fn relocate(&self, message: &str) -> String {
        diagnostics::relocate(message, &|line| job::locate(&self.draft.listing, line))
    }
}

/// Also sets clippy to work beside the tests, if the problem has a `rust-version`.
fn compile_and_test(
    job: &Job,
    draft: &mut Draft,
    test: Test,
) -> Result<(Built, Option<NewerItems>)> {
    let progress = Progress::new();
    progress.show(|| format!("{}: compiling", job.name));
    let built = job.compile(draft)?;
    drop(progress);
    let Ok(program) = &built else { return Ok((built, None)) };
    let newer_items = job.task.problem.package.rust_version.as_deref().map(|version| {
        NewerItems::start(job.compiler, job.name, &draft.listing.text, &job.flags, version)
    });
    test(program);
    Ok((built, newer_items))
}
