//! Runs the solution, and looks into a crash whose cause the first run does not show.

use std::process::{Command, Stdio};

use cp_system::process::{Exit, Limits, Outcome, Usage};
use cp_system::{text, Result};

use crate::{
    last_words, Fault, FaultKind, Feedback, Judge, Judgement, Panic, Referee, Ruling, RunFiles,
    Test,
};

/// One run of the solution, before its output is graded.
pub(crate) struct Run {
    /// `None` if it ended well.
    pub failure: Option<Ruling>,
    pub usage: Usage,
    pub files: RunFiles,
}

impl Judge {
    pub(crate) fn run_solution(&self, test: &Test, feedback: &Feedback) -> Result<Run> {
        let mut run = self.run_once(test, feedback)?;
        let limits = self.rules.limits;
        let Some(room) = limits.address_space.or(limits.committed) else { return Ok(run) };
        let roomy = || self.with_limits(Limits { address_space: None, committed: None, ..limits });

        // Here threads' stacks count as committed, so there is an allowance for them. Past that,
        // only an allocation that is too large by itself would surely fail on the judge.
        if limits.committed > Some(limits.memory) {
            let may_fit = matches!(run.fault(), Some(&FaultKind::Allocation(bytes)) if bytes <= limits.memory);
            return if may_fit || run.lacked_room() {
                roomy().run_once(test, feedback)
            } else {
                Ok(run)
            };
        }
        if run.lacked_room() {
            let second = roomy().run_once(test, feedback)?;
            if second.fault() == Some(&FaultKind::Exit(Exit::ForbiddenThread)) {
                return Ok(second);
            } else if second.fault().is_none() {
                let room = text::mebibytes(room);
                let words = format!(
                    "its statics or its threads' stacks do not fit in {room} of address space"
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
            let traced = Panic::find(&tracing.judge(test)?.files.last_words());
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

    fn run_once(&self, test: &Test, feedback: &Feedback) -> Result<Run> {
        if let Some(interactor) = &self.rules.interactor {
            return self.interact(interactor, test, feedback);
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
    fn fault(&self) -> Option<&FaultKind> {
        match &self.failure {
            Some(Ruling::Fault(fault)) => Some(&fault.kind),
            _ => None,
        }
    }

    /// Whether the solution died before it began, or could not start a thread.
    fn lacked_room(&self) -> bool {
        const UNSTARTED_BYTES: u64 = 16 << 20;
        match self.fault() {
            None | Some(FaultKind::Exit(Exit::ForbiddenThread)) => false,
            Some(FaultKind::Exit(Exit::Code(_)) | FaultKind::Panic(_)) => {
                last_words::tell_of_failed_spawn(&self.files.last_words())
            }
            Some(FaultKind::Exit(_)) => self.usage.memory < UNSTARTED_BYTES,
            Some(_) => false,
        }
    }
}
