//! `cargo stress`

use cp_judge::Verdict;

use super::arguments::{Arguments, Flag, Spec};
use super::{for_each_problem, KEEP_UNUSED};
use crate::build::{publish, Job, Submission};
use crate::error::{Result, Status};
use crate::problem::{store_test, Eligible, Problem};
use crate::stress::{Counterexample, Hunt, Plan, Quarry};
use crate::{console, report};

pub const SPEC: Spec = Spec {
    name: "stress",
    operands: "[PROBLEM]...",
    summary: "Look for a generated input on which the bundle fails",
    details:
        "The example PROBLEM-generator is called with SEED SIZE, and PROBLEM-reference gives\n\
        the answer. SIZE grows by one every 10 runs, up to 100. A counterexample is saved in\n\
        judge-data/PROBLEM.",
    flags: &[SEED, RUNS, SIZE, NO_REFERENCE, KEEP_UNUSED],
    run,
};

const SEED: Flag =
    Flag { name: "--seed", value: "N", help: "Choose the sequence of inputs (default 0)" };
const RUNS: Flag = Flag { name: "--runs", value: "N", help: "Stop after N inputs (default 1000)" };
const SIZE: Flag = Flag { name: "--size", value: "N", help: "Give every run this SIZE" };
const NO_REFERENCE: Flag =
    Flag { name: "--no-reference", value: "", help: "Look only for TLE, MLE, OLE and RE" };

fn run(arguments: &Arguments) -> Result<Status> {
    let plan = Plan {
        seed: arguments.number(&SEED, 0..=u64::MAX)?.unwrap_or(0),
        runs: arguments.number(&RUNS, 1..=u64::MAX)?.unwrap_or(Plan::RUNS_FOR_ALL_SIZES),
        size: arguments.number(&SIZE, 1..=u64::MAX)?,
        quarry: if arguments.has(&NO_REFERENCE) { Quarry::Faults } else { Quarry::AnyFailure },
    };
    for_each_problem(arguments, Eligible::Problems, &[], &|it| stress(it, &plan, arguments))
}

fn stress(problem: &Problem, plan: &Plan, arguments: &Arguments) -> Result<Status> {
    let submission = Submission::build(&Job::of_solution(problem)?, super::unused(arguments))?;
    publish::publish(problem, &submission)?;
    let mut hunt = Hunt::prepare(problem, plan, submission.executable.clone())?;
    let found = hunt.run()?;

    let runs = plan.runs;
    let status = if found.is_some() { Status::SolutionFault } else { Status::Success };
    match found {
        None => report::headline(
            problem,
            Verdict::Accepted,
            "no counterexample",
            &format!(" in {runs} runs"),
        ),
        Some(Counterexample { trial, judgement }) => {
            let saved = store_test(&problem.data_folder, trial.seed, &trial.test)?;
            let relocate = |message: &str| submission.relocate(message);
            super::judge::viewer(problem, arguments, &relocate).show(&saved, &judgement)?;
            let when = format!(" in run {} of {runs}, {trial}", trial.number);
            report::headline(problem, judgement.ruling.verdict(), "counterexample", &when);
            let answer = if saved.answer.is_some() { "the reference's" } else { "no" };
            console::say(&format!("  saved as a test, with {answer} answer"));
        }
    }
    hunt.print_notes();
    publish::check_unchanged(problem)?;
    Ok(status)
}
