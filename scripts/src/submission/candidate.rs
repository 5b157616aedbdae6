//! Finds the leanest bundle that the compiler vouches for, and has it tested meanwhile.
//!
//! ```text
//! bold pruning --+-- rustc -O -- tests ------------+-- the same code? -- yes: done
//!                +-- LLVM IR of it and the whole --+         no: careful pruning, then none
//! ```

use std::path::{Path, PathBuf};
use std::thread;

use cp_bundler::{Pruning, Warning};
use cp_system::Snapshot;
use cp_toolchain::diagnostics::{self, Message};
use cp_toolchain::{NewerItems, Target};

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

/// Builds a program that is never submitted, such as a checker.
pub fn compile_whole(task: &Task, name: &str, target: &Target, stack: u64) -> Result<PathBuf> {
    let units = job::units(task, target)?;
    let job = Job::new(task, name, &units, &Snapshot::default(), stack)?;
    let mut draft = Draft::new(&job, Pruning::None, u64::MAX)?;
    job.judge_editions(&draft.selection)?;
    job.compile(&mut draft)?.map_err(|messages| job.compile_error(&draft.listing, &messages))
}

impl Candidate {
    /// Calls `test` with each program that may turn out to be the one, and prints the warnings.
    pub fn find(task: &Task, unused: Unused, test: &mut dyn FnMut(&Path)) -> Result<Self> {
        let units = job::units(task, task.problem.program()?)?;
        units.iter().for_each(|unit| task.sources.watch(&unit.manifest));
        for name in &task.settings.provided_crates {
            if !units.iter().any(|unit| unit.is_provided && job::is_called(unit, name)) {
                console::warn(&format!("`provided-crates` has `{name}`, which is no dependency"));
            }
        }
        let stack = task.settings.limits.stack;
        let job = Job::new(task, &task.problem.name, &units, task.sources, stack)?;

        let prunings =
            if unused == Unused::Remove { &[Pruning::Bold, Pruning::Careful][..] } else { &[] };
        for &pruning in prunings {
            if let Some(candidate) = Self::pruned(task, &job, pruning, test)? {
                return Ok(candidate);
            }
        }
        let draft = Draft::new(&job, Pruning::None, task.settings.source_limit)?;
        let warnings = job.judge_editions(&draft.selection)?;
        let candidate = Self::compile_and_test(task, &job, draft, test)?
            .map_err(|(draft, messages)| job.compile_error(&draft.listing, &messages))?;
        warn(&job, &warnings);
        if unused == Unused::Remove {
            console::warn(
                "unused items were kept, as the compiler did not vouch for their removal",
            );
        }
        Ok(candidate)
    }

    /// `None` if the compiler does not vouch for this much pruning.
    fn pruned(
        task: &Task,
        job: &Job,
        pruning: Pruning,
        test: &mut dyn FnMut(&Path),
    ) -> Result<Option<Self>> {
        let draft = Draft::new(job, pruning, task.settings.source_limit)?;
        let warnings = job.judge_editions(&draft.selection)?;
        let selection = draft.selection.clone();
        let check = Check::new(job, pruning, &selection);
        let (verdict, compiled) = match check.recall() {
            Some(Verdict::Different) => return Ok(None),
            Some(verdict) => (verdict, Self::compile_and_test(task, job, draft, test)?),
            None => thread::scope(|scope| {
                let verdict = scope.spawn(|| check.run());
                let compiled = Self::compile_and_test(task, job, draft, test);
                compiled
                    .map(|compiled| (verdict.join().expect("the check does not panic"), compiled))
            })?,
        };
        match (verdict, compiled) {
            (Verdict::Different | Verdict::Unknown, _) => Ok(None),
            // With whole libraries, the compiler can suggest the name that a typo missed.
            (Verdict::Broken(whole, errors), _) => Err(job.compile_error(&whole, &errors)),
            (Verdict::Same, Err((draft, errors))) => {
                Err(job.compile_error(&draft.listing, &errors))
            }
            (Verdict::Same, Ok(candidate)) => {
                warn(job, &warnings);
                Ok(Some(candidate))
            }
        }
    }

    fn compile_and_test(
        task: &Task,
        job: &Job,
        mut draft: Draft,
        test: &mut dyn FnMut(&Path),
    ) -> Result<Result<Self, (Draft, Vec<Message>)>> {
        let progress = Progress::new();
        progress.show(|| format!("{}: compiling", job.name));
        let program = match job.compile(&mut draft)? {
            Ok(program) => program,
            Err(messages) => return Ok(Err((draft, messages))),
        };
        drop(progress);
        let newer_items = task.problem.package.rust_version.as_deref().map(|version| {
            NewerItems::start(job.compiler, job.name, &draft.listing.text, &job.flags, version)
        });
        test(&program);
        Ok(Ok(Self { draft, program, newer_items }))
    }

    pub fn relocate(&self, message: &str) -> String {
        diagnostics::relocate(message, &|line| job::locate(&self.draft.listing, line))
    }
}

fn warn(job: &Job, of_editions: &[Warning]) {
    for warning in job.bundle.warnings.iter().chain(of_editions).chain(&job.bundle.output_traps()) {
        console::warn(&warning.to_string());
    }
}
