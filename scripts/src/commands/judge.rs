//! `cargo judge`

use std::ffi::OsStr;
use std::path::Path;

use super::arguments::{invocation, Arguments, Flag, Spec, KEEP_UNUSED};
use super::console::{self, Progress};
use super::report::{self, Failure, Tally};
use super::submission::{self, ready_judge, Submission};
use super::{for_each_problem, Selection, Task, PROBLEM_HELP};
use crate::judge::cases::{self, Case};
use crate::judge::{Judge, Verdict};
use cp_system::error::{Error, Result};

use cp_system::files;
use cp_system::text;

pub const SPEC: Spec = Spec {
    name: "judge",
    operands: "[PROBLEM]...",
    summary: "Bundle, compile alone, run the tests, and name the file to submit",
    details: PROBLEM_HELP,
    flags: &[
        Flag {
            name: "--data",
            value: "DIR",
            help: "Take the tests from DIR, not from judge-data/PROBLEM",
        },
        Flag { name: "--test", value: "NAME", help: "Run only the test of this name or path" },
        Flag {
            name: "--debug",
            value: "",
            help: "Run Cargo's build, with overflow checks and debug assertions",
        },
        KEEP_UNUSED,
    ],
    run,
};

/// A debug build needs longer to reach the panic that the user is after.
const DEBUG_TIME_FACTOR: u32 = 5;

fn run(arguments: &Arguments) -> Result<u8> {
    let single = ["--data", "--test"].into_iter().find(|flag| arguments.has(flag));
    let work = if arguments.has("--debug") { judge_debug_build } else { judge_bundle };
    for_each_problem(arguments, Selection { any_binary: false, single }, work)
}

fn judge_bundle(task: &Task) -> Result<u8> {
    let submission = Submission::prepare(task)?;
    let cases = select_cases(task)?;
    let limits = &submission.settings.limits;
    let judge = ready_judge(task, &submission.program, &submission.settings)?;
    let tally = run_cases(task, judge, &cases, &|message| submission.relocate(message))?;

    let build = format!("{}, edition {}", task.compiler.version(), task.problem.edition());
    report::summary(task.problem.name(), &tally, limits, &build);
    if tally.failed.is_empty() {
        let label = if task.arguments.has("--test") {
            "the other tests were not run; the bundle is"
        } else {
            "submit"
        };
        console::say(&format!("  {label} {}", submission.describe(None)));
    }
    submission.warn_of_newer_items(task);
    Ok(tally.exit_code())
}

fn judge_debug_build(task: &Task) -> Result<u8> {
    // The sources are being worked on, and this run will not bring the bundle up to date.
    submission::withdraw(task.workspace, task.problem);
    let mut settings = task.problem.settings()?;
    let cases = select_cases(task)?;
    settings.limits.cpu *= DEBUG_TIME_FACTOR;
    let program = task.problem.build_debug(settings.limits.stack)?;
    let judge = ready_judge(task, &program, &settings)?;
    let tally = run_cases(task, judge, &cases, &str::to_owned)?;
    let build = format!("Cargo's debug build, with {DEBUG_TIME_FACTOR} times the time limit");
    report::summary(task.problem.name(), &tally, &settings.limits, &build);
    Ok(tally.exit_code())
}

fn select_cases(task: &Task) -> Result<Vec<Case>> {
    let stored = task.workspace.data_folder(task.problem.name());
    let found = cases::find(task.arguments.value("--data").map_or(&stored, Path::new))?;
    if let Some(wanted) = task.arguments.value("--test") {
        return Ok(vec![case_named(found.all, wanted)?]);
    }
    if let [first, others @ ..] = &found.strays[..] {
        let more = if others.is_empty() {
            String::new()
        } else {
            format!(", nor for {} more", others.len())
        };
        console::warn(&format!("there is no input for the answer {}{more}", text::path(first)));
    }
    Ok(found.all)
}

fn case_named(mut cases: Vec<Case>, wanted: &OsStr) -> Result<Case> {
    let real = files::resolve(Path::new(wanted)).ok();
    let by_name = cases.iter().position(|case| *wanted == *case.name);
    let by_file = || {
        cases.iter().position(|case| {
            case.input.ends_with(wanted) && !wanted.is_empty()
                || real.is_some() && files::resolve(&case.input).ok() == real
        })
    };
    let Some(index) = by_name.or_else(by_file) else {
        let names = report::list(cases.iter().map(|case| case.name.clone()).collect(), 40);
        return Err(Error::Setup(format!("there is no test {wanted:?}; choose from {names}")));
    };
    Ok(cases.swap_remove(index))
}

fn run_cases(
    task: &Task,
    mut judge: Judge,
    cases: &[Case],
    relocate: &dyn Fn(&str) -> String,
) -> Result<Tally> {
    let mut progress = Progress::new();
    let mut tally = Tally::default();
    for (index, case) in cases.iter().enumerate() {
        progress.show(|| {
            format!("{}: test {} of {}, {}", task.problem.name(), index + 1, cases.len(), case.name)
        });
        let judgement = judge.judge(&case.input, case.answer.as_deref())?;
        if tally.count(&case.name, &judgement) {
            let rerun = rerun_lines(task, &case.name, judgement.verdict);
            tally.shown.push(Failure::new(
                &case.input,
                &judge.output_path(),
                judgement,
                relocate,
                rerun,
            ));
        }
    }
    Ok(tally)
}

/// How to run one test again, and for a crash, how to see where it happens.
pub fn rerun_lines(task: &Task, test: &str, verdict: Verdict) -> Vec<String> {
    let option = |flag: &str, value: &str| {
        format!(" {flag}{}{}", if value.starts_with('-') { '=' } else { ' ' }, text::quote(value))
    };
    let mut command = format!("{} {}", invocation("judge"), task.problem.name());
    command.extend(
        task.arguments.value("--data").map(|folder| option("--data", &folder.to_string_lossy())),
    );
    command += &option("--test", test);
    command.extend(
        ["--keep-unused", "--debug"]
            .iter()
            .filter(|flag| task.arguments.has(flag))
            .map(|flag| format!(" {flag}")),
    );

    let mut lines = vec![format!("rerun:    {command}")];
    if verdict == Verdict::RuntimeError && !task.arguments.has("--debug") {
        lines.push("add --debug for overflow checks and debug assertions".into());
    }
    lines
}
