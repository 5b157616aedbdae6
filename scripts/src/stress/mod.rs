//! Looks for a generated input on which the solution fails.

mod answers;
mod error;
mod samples;
mod saving;

use std::fmt;
use std::path::Path;

use cp_judge::{is_blank, Build, Cause, Check, Judge, Judgement, Program, Rejection, Role};
use cp_judge::{RunFiles, Test, Verdict};
use cp_system::files;

use crate::error::Result;
use crate::helpers;
use crate::report;
use crate::report::console::{self, Progress};
use crate::report::excerpt::Head;
use crate::task::Task;
use answers::Answers;

pub use error::StressError;
pub use saving::save;

pub struct Plan {
    pub seed: u64,
    pub runs: u64,
    /// If it is not to grow.
    pub size: Option<u64>,
    pub quarry: Quarry,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Quarry {
    AnyFailure,
    /// A crash or a passed limit, which takes no answer to see.
    Faults,
}

#[derive(Clone, Copy)]
pub struct Trial {
    /// Counted from 1.
    pub number: u64,
    pub seed: u64,
    pub size: u64,
}

impl Plan {
    const RUNS_PER_SIZE: u64 = 10;
    const LARGEST_SIZE: u64 = 100;
    pub const RUNS_FOR_ALL_SIZES: u64 = Self::RUNS_PER_SIZE * Self::LARGEST_SIZE;
    /// Keeps the sequences of neighbouring seeds apart.
    const SEED_STRIDE: u64 = 1_000_000_000;

    fn trial(&self, index: u64) -> Trial {
        Trial {
            number: index + 1,
            seed: self.seed.wrapping_mul(Self::SEED_STRIDE).wrapping_add(index),
            size: self.size.unwrap_or(1 + index / Self::RUNS_PER_SIZE % Self::LARGEST_SIZE),
        }
    }
}

impl fmt::Display for Trial {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "with seed {} and size {}", self.seed, self.size)
    }
}

pub struct Counterexample {
    pub trial: Trial,
    pub test: Test,
    pub judgement: Judgement,
    /// They hold the test.
    pub _files: (RunFiles, Option<RunFiles>),
}

pub struct Hunt<'a> {
    task: &'a Task<'a>,
    judge: Judge,
    generator: Program,
    /// `None` if no answer is needed.
    reference: Option<Program>,
    answers: Answers,
    checker_printed: bool,
}

impl<'a> Hunt<'a> {
    pub fn prepare(task: &'a Task, solution: &Path, quarry: Quarry) -> Result<Self> {
        let progress = Progress::new();
        progress.show(|| format!("{}: building the other programs", task.problem.name));
        let mut rules = helpers::rules(task)?;
        if quarry == Quarry::Faults {
            rules.check = Check::Nothing;
        }
        let generator = helpers::example(task, Role::Generator)?;
        let mut reference = None;
        if rules.check.needs_answer() {
            reference = Some(helpers::example(task, Role::Reference)?);
        }
        let judge = Judge::new(solution, Build::Optimised, rules, task.compiler.scratch());
        drop(progress);
        samples::check_answers_pass(task, &judge)?;
        if let Some(reference) = &reference {
            samples::check_reference(task, &judge, reference)?;
        }
        let answers = Answers::default();
        Ok(Self { task, judge, generator, reference, answers, checker_printed: false })
    }

    pub fn run(&mut self, plan: &Plan) -> Result<Option<Counterexample>> {
        let progress = Progress::new();
        for trial in (0..plan.runs).map(|index| plan.trial(index)) {
            let (name, Trial { number, size, .. }) = (&self.task.problem.name, trial);
            progress.show(|| format!("{name}: run {number} of {}, size {size}", plan.runs));
            let input = self.generate(trial)?;
            let answer = self.answer(trial, input.output())?;
            let test = Test {
                input: input.output().into(),
                answer: answer.as_ref().map(|answer| answer.output().into()),
            };
            let judgement = self.judge.judge(&test)?;
            self.checker_printed |= report::checker_printed(&judgement.cause);
            let is_found = match judgement.cause.verdict() {
                Verdict::Accepted => false,
                Verdict::WrongAnswer => plan.quarry == Quarry::AnyFailure,
                _ => true,
            };
            if is_found {
                check_blame(trial, &test, &judgement.cause)?;
                return Ok(Some(Counterexample {
                    trial,
                    test,
                    judgement,
                    _files: (input, answer),
                }));
            }
        }
        Ok(None)
    }

    fn generate(&self, trial: Trial) -> Result<RunFiles> {
        let arguments = [trial.seed, trial.size].map(|number| number.to_string().into()).into();
        let generator = Program { arguments, ..self.generator.clone() };
        match self.judge.run_generator(&generator)? {
            Ok(files) if is_blank(files.output())? => Err(StressError::NoInput(trial).into()),
            Ok(files) => Ok(files),
            Err(failure) => Err(StressError::Failed { trial, failure, input: None }.into()),
        }
    }

    fn answer(&mut self, trial: Trial, input: &Path) -> Result<Option<RunFiles>> {
        let Some(reference) = &self.reference else { return Ok(None) };
        let files = self.judge.run_reference(reference, input)?.map_err(|failure| {
            StressError::Failed { trial, failure, input: Some(start_of(input)) }
        })?;
        self.answers.add(files.output())?;
        Ok(Some(files))
    }

    pub fn print_notes(&self) {
        if self.reference.is_some() {
            console::say(&format!("  commonest answers: {}", self.answers.commonest()));
        }
        if self.checker_printed {
            report::note_checker_output();
        }
        report::note_unenforced(&self.task.settings.limits);
    }
}

/// Fails if a helper is more likely at fault than the solution.
fn check_blame(trial: Trial, test: &Test, cause: &Cause) -> Result {
    let is_answer_empty = test.answer.as_ref().is_some_and(|answer| files::size(answer) == 0);
    match cause {
        Cause::Differs(_) | Cause::Rejected(_) if is_answer_empty => {
            Err(StressError::NoAnswer(trial).into())
        }
        Cause::Rejected(Rejection { reason, also_of_answer: true, .. }) => {
            let (reason, input) = (reason.clone(), start_of(&test.input));
            Err(StressError::AnswerRejected { trial, reason, input }.into())
        }
        _ => Ok(()),
    }
}

fn start_of(input: &Path) -> Head {
    Head::of_test_file(input, 10)
}
