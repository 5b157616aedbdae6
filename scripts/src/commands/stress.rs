//! `cargo stress`

use cp_judge::{Build, Verdict};

use super::KEEP_UNUSED;
use crate::arguments::{Arguments, Flag, Spec};
use crate::error::{Result, Status};
use crate::problem::{Eligible, Selection};
use crate::report::{self, console, Detail, Tested};
use crate::stress::{self, Counterexample, Hunt, Plan, Quarry};
use crate::submission::{self, Unused};
use crate::task::{for_each_problem, Task};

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
    let selection = Selection::new(arguments, Eligible::Problems, &[]);
    for_each_problem(&selection, &|task| stress(task, &plan, super::unused(arguments)))
}

fn stress(task: &Task, plan: &Plan, unused: Unused) -> Result<Status> {
    let (submission, ()) = submission::prove(task, unused, |_| ())?;
    let mut hunt = Hunt::prepare(task, submission.program(), plan.quarry)?;
    let found = hunt.run(plan)?;

    let (heading, runs) = (format!("{}: ", task.problem.name), plan.runs);
    let status = if found.is_some() { Status::SolutionFault } else { Status::Success };
    match found {
        None => {
            let colour = report::colour(Verdict::Accepted);
            console::say_with(&heading, colour, "no counterexample", &format!(" in {runs} runs"));
        }
        Some(Counterexample { trial, test, judgement, .. }) => {
            let saved = stress::save(&task.problem.data_folder(task.workspace), trial.seed, &test)?;
            let colour = report::colour(judgement.cause.verdict());
            let when = format!(" in run {} of {runs}, {trial}", trial.number);
            console::say_with(&heading, colour, "counterexample", &when);

            let tested = Tested::new(&saved, judgement, Detail::Brief);
            tested.print(task, &|message| submission.relocate(message))?;
            let answer = if test.answer.is_some() { "the reference's" } else { "no" };
            console::say(&format!("    saved as a test, with {answer} answer"));
            super::judge::rerun(task, None, Build::Optimised, unused).print(&tested);
        }
    }
    hunt.print_notes();
    if let Some(outdated) = submission::outdated(task.sources) {
        console::say(&format!("  {outdated}"));
    }
    submission.warn_of_newer_items(task);
    Ok(status)
}
