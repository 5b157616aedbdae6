//! `cargo stress`

use cp_judge::{Grading, Judge, Verdict};
use cp_system::{process, text};

use super::arguments::{Arguments, Flag, Spec};
use super::judge::viewer;
use super::{for_each_problem, unless_interrupted, KEEP_UNUSED};
use crate::build::{publish, referees, Job, Quick, Submission};
use crate::console;
use crate::error::{Result, Status};
use crate::problem::{Eligible, Problem};
use crate::report::Viewer;
use crate::screening::Screener;
use crate::stress::{Counterexample, Hunt, Plan, Quarry, Trials};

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
    let job = Job::of_solution(problem)?;
    let quick = Quick::build(&job)?;
    let mut rules = referees::rules(problem)?;
    if plan.quarry == Quarry::Faults {
        rules.grading = Grading::None;
    }
    let trials = Trials::prepare(problem, plan, &rules)?;
    let screener = quick.map(|quick| Screener::new(problem, quick, &rules));
    let mut hunt = Hunt::new(problem, trials, screener);

    let found = unless_interrupted(hunt.with_quick_build())?.flatten();
    let submission = match found {
        Some(_) => None,
        None => unless_interrupted(Submission::build(&job, super::unused(arguments)))?,
    };
    let Some(submission) = submission else {
        let viewer = viewer(problem, arguments, Quick::DESCRIPTION.into(), &text::shorten_paths);
        return conclude(&viewer, plan, &hunt, found);
    };

    let judge = Judge::new(submission.executable.clone(), rules, problem.scratch.path());
    let found = unless_interrupted(hunt.with_bundle(&judge))?.flatten();
    let relocate = |message: &str| submission.relocate(message);
    let status =
        conclude(&viewer(problem, arguments, job.describe(), &relocate), plan, &hunt, found)?;
    if status == Status::Success {
        publish::publish(problem, &submission)?;
    }
    Ok(status)
}

fn conclude(
    viewer: &Viewer,
    plan: &Plan,
    hunt: &Hunt,
    found: Option<Counterexample>,
) -> Result<Status> {
    let (problem, runs) = (viewer.problem, hunt.runs);
    if let Some(Counterexample { trial, judgement }) = &found {
        let saved = trial.store(&problem.data_folder)?;
        viewer.show(&saved, judgement)?;
        let when = format!(" in run {runs} of {}, {trial}", plan.runs);
        viewer.headline(judgement.ruling.verdict(), "counterexample", &when);
        let answer = if saved.answer.is_some() { "the reference's" } else { "no" };
        console::say(&format!("  saved as a test, with {answer} answer"));
    } else if process::interrupt().is_some() {
        let rest = format!(", with no counterexample in {runs} runs");
        viewer.headline(Verdict::Unjudged, "interrupted", &rest);
    } else {
        viewer.headline(Verdict::Accepted, "no counterexample", &format!(" in {runs} runs"));
    }
    hunt.print_notes(&viewer.build, found.is_some());
    Ok(if found.is_some() { Status::SolutionFault } else { Status::Success })
}
