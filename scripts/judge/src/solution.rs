//! Runs the solution, and looks into a crash whose cause the first run does not show.

use std::process::{Command, Stdio};

use cp_system::process::{Exit, Limits, Outcome};

use crate::{Build, Cause, Fault, Judge, Judgement, Result, Role, RunFiles, Test};

/// How to run the solution once.
pub(crate) struct Conditions {
    pub limits: Limits,
    pub with_backtrace: bool,
}

impl Judge {
    /// A cause of `Accepted` means that the solution ended well, and has yet to be assessed.
    pub(crate) fn run_solution(&self, test: &Test) -> Result<Judgement> {
        let limits = self.rules.limits.clone();
        let mut judgement = self.run_once(test, &Conditions { limits, with_backtrace: false })?;
        if let Some(fault) = self.truer_fault(test, &judgement)? {
            judgement.cause = Cause::Fault(fault);
        }
        Ok(judgement)
    }

    fn run_once(&self, test: &Test, conditions: &Conditions) -> Result<Judgement> {
        if let Some(interactor) = &self.rules.interactor {
            return self.interact(interactor, test, conditions);
        }
        let mut files = RunFiles::new(&self.scratch)?;
        let mut command = self.solution_command(&files, conditions);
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
        let outcome @ Outcome { usage, .. } = files.run(command, &conditions.limits)?;
        let cause = match (files.fault(outcome, &conditions.limits), &self.rules.output_file) {
            (Some(fault), _) => Cause::Fault(fault),
            (None, Some(name)) if !files.output().is_file() => Cause::NoOutputFile(name.clone()),
            (None, _) => Cause::ACCEPTED,
        };
        Ok(Judgement { cause, usage, files })
    }

    /// An inherited `RUST_BACKTRACE` would add time and memory to a failing run, and the library
    /// path that `cargo run` sets would slow every start. A judge passes on next to nothing.
    pub(crate) fn solution_command(&self, files: &RunFiles, conditions: &Conditions) -> Command {
        let mut command = self.solution.command(files.folder());
        command.env_clear();
        for name in ["PATH", "SystemRoot"] {
            command.envs(std::env::var_os(name).map(|value| (name, value)));
        }
        if conditions.with_backtrace {
            command.env("RUST_BACKTRACE", "1");
        }
        command
    }

    /// Runs a crashed solution again, where other conditions may show why it crashed.
    fn truer_fault(&self, test: &Test, first: &Judgement) -> Result<Option<Fault>> {
        let limits = &self.rules.limits;
        match (&first.cause, limits.address_space) {
            (Cause::Fault(Fault::Panic(panic)), _)
                if self.build == Build::Debug && panic.is_in_std() && !lacked_room(first) =>
            {
                // A backtrace takes time and memory that the problem's limits would count.
                let traced = Conditions { limits: Role::limits(limits), with_backtrace: true };
                match self.run_once(test, &traced)?.cause {
                    Cause::Fault(fault @ Fault::Panic(_)) => Ok(Some(fault)),
                    _ => Ok(None),
                }
            }
            (_, Some(limit)) if lacked_room(first) => {
                let limits = Limits { address_space: None, ..limits.clone() };
                match self.run_once(test, &Conditions { limits, with_backtrace: false })?.cause {
                    Cause::Fault(_) => Ok(None),
                    _ => Ok(Some(Fault::AddressSpace { limit })),
                }
            }
            _ => Ok(None),
        }
    }
}

/// Whether the solution died before it began, or could not start a thread.
fn lacked_room(judgement: &Judgement) -> bool {
    const UNSTARTED_BYTES: u64 = 16 << 20;
    match &judgement.cause {
        Cause::Fault(Fault::Exit(exit)) => {
            !matches!(exit, Exit::Code(_)) && judgement.usage.memory < UNSTARTED_BYTES
        }
        Cause::Fault(Fault::Panic(panic)) => panic.is_failed_spawn(),
        _ => false,
    }
}
