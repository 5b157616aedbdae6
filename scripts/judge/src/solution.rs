//! Runs the solution, and looks into a crash whose cause the first run does not show.

use std::process::{Command, Stdio};

use cp_system::process::{Exit, Limits, Outcome, Usage};
use cp_system::{text, Result};

use crate::{Fault, FaultKind, Judge, Judgement, Panic, Referee, Ruling, RunFiles, Test};

/// One run of the solution, before its output is graded.
pub(crate) struct Run {
    /// `None` if it ended well.
    pub failure: Option<Ruling>,
    pub usage: Usage,
    pub files: RunFiles,
}

impl Judge {
    pub(crate) fn run_solution(&self, test: &Test) -> Result<Run> {
        let mut run = self.run_once(test)?;
        if let Some(limit) = self.rules.limits.address_space.filter(|_| run.lacked_room()) {
            let roomy = self.with_limits(Limits { address_space: None, ..self.rules.limits });
            if !matches!(roomy.run_once(test)?.failure, Some(Ruling::Fault(_))) {
                let words = format!(
                    "its statics or its threads' stacks do not fit in {} of address space",
                    text::mebibytes(limit)
                );
                run.failure = Some(Ruling::Fault(Fault { kind: FaultKind::Memory, words }));
            }
        }
        Ok(run)
    }

    /// Moves the ruling's panic, if it has one, to the user's own line.
    pub fn trace(&self, test: &Test, judgement: &mut Judgement) -> Result {
        if let Ruling::Fault(Fault { kind: FaultKind::Panic(panic), words }) = &mut judgement.ruling
        {
            self.trace_panic(test, panic)?;
            *words = panic.describe();
        }
        Ok(())
    }

    /// Runs `test` again for a backtrace, if `panic` is inside std. That takes debug information.
    pub fn trace_panic(&self, test: &Test, panic: &mut Panic) -> Result {
        if panic.is_in_std() {
            // A backtrace takes time and memory that the problem's limits would count.
            let mut tracing = self.with_limits(Referee::limits(&self.rules.limits));
            tracing.solution.variables.push("RUST_BACKTRACE");
            let traced = Panic::find(&tracing.run_once(test)?.files.last_words());
            if let Some(traced) = traced.filter(|traced| traced.message == panic.message) {
                *panic = traced;
            }
        }
        Ok(())
    }

    fn with_limits(&self, limits: Limits) -> Self {
        let mut judge = self.clone();
        judge.rules.limits = limits;
        judge
    }

    fn run_once(&self, test: &Test) -> Result<Run> {
        if let Some(interactor) = &self.rules.interactor {
            return self.interact(interactor, test);
        }
        let mut files = RunFiles::new(&self.scratch)?;
        let mut command = self.solution_command(&files);
        match &self.rules.input_file {
            Some(name) => {
                files.copy_in(Some(&test.input), name)?;
                command.stdin(Stdio::null())
            }
            None => command.stdin(files.stdin(&test.input)?),
        };
        if let Some(name) = &self.rules.output_file {
            files.set_output(files.folder().join(name));
        }
        let outcome @ Outcome { usage, .. } = files.run(command, &self.rules.limits)?;
        let unwritten = self.rules.output_file.clone().filter(|_| !files.output().is_file());
        let fault = files.fault(outcome, &self.rules.limits);
        let failure = fault.map(Ruling::Fault).or(unwritten.map(Ruling::NoOutputFile));
        Ok(Run { failure, usage, files })
    }

    /// An inherited `RUST_BACKTRACE` would add time and memory to a failing run, and the library
    /// path that `cargo run` sets would slow every start. A judge passes on next to nothing.
    pub(crate) fn solution_command(&self, files: &RunFiles) -> Command {
        let mut command = self.solution.command(files.folder());
        command.env_clear().envs(self.solution.environment());
        for name in ["PATH", "SystemRoot"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        command
    }
}

impl Run {
    /// Whether the solution died before it began, or could not start a thread.
    fn lacked_room(&self) -> bool {
        const UNSTARTED_BYTES: u64 = 16 << 20;
        let Some(Ruling::Fault(fault)) = &self.failure else { return false };
        match &fault.kind {
            FaultKind::Exit(Exit::Code(_)) => false,
            FaultKind::Exit(_) => self.usage.memory < UNSTARTED_BYTES,
            FaultKind::Panic(panic) => panic.is_failed_spawn(),
            _ => false,
        }
    }
}
