//! Looks for a generated input on which the solution fails.

mod answers;
mod trials;

use cp_judge::{Executable, Grading, Judge, Judgement, Verdict};

use crate::build::referees;
use crate::console::{self, Progress};
use crate::error::Result;
use crate::problem::Problem;
use crate::report::Totals;
use answers::Answers;
use trials::{Trial, Trials};

pub use trials::{Plan, Quarry};

pub struct Counterexample {
    pub trial: Trial,
    pub judgement: Judgement,
}

pub struct Hunt<'a> {
    problem: &'a Problem<'a>,
    plan: &'a Plan,
    judge: Judge,
    trials: Trials,
    answers: Answers,
    totals: Totals,
}

impl<'a> Hunt<'a> {
    pub fn prepare(problem: &'a Problem, plan: &'a Plan, solution: Executable) -> Result<Self> {
        let _progress = Progress::showing(&format!("{}: building the referees", problem.name));
        let mut rules = referees::rules(problem)?;
        if plan.quarry == Quarry::Faults {
            rules.grading = Grading::None;
        }
        let judge = Judge::new(solution, rules, problem.scratch.path());
        let trials = Trials::prepare(problem, &judge)?;
        let (answers, totals) = Default::default();
        Ok(Self { problem, plan, judge, trials, answers, totals })
    }

    pub fn run(&mut self) -> Result<Option<Counterexample>> {
        let (name, runs) = (&self.problem.name, self.plan.runs);
        let mut progress = Progress::showing("");
        for index in 0..runs {
            let trial = self.trials.make(self.plan, index)?;
            progress.show(&format!("{name}: run {} of {runs}, size {}", trial.number, trial.size));
            if let Some(answer) = &trial.test.answer {
                self.answers.add(answer)?;
            }
            let judgement = self.judge.judge(&trial.test)?;
            self.totals.add(&judgement);
            let is_found = match judgement.ruling.verdict() {
                Verdict::Accepted => false,
                Verdict::WrongAnswer => self.plan.quarry == Quarry::AnyFailure,
                _ => true,
            };
            if is_found {
                trial.check_blame(&judgement.ruling)?;
                return Ok(Some(Counterexample { trial, judgement }));
            }
        }
        Ok(None)
    }

    pub fn print_notes(&self) {
        console::say(&format!("  {}", self.totals.describe(&self.judge.rules.limits)));
        if self.judge.rules.grading.needs_answer() {
            console::say(&format!("  commonest answers: {}", self.answers.commonest()));
        }
        self.totals.print_notes(&self.judge.rules.limits);
    }
}
