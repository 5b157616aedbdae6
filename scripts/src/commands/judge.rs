//! `cargo judge`

use std::ffi::OsStr;
use std::path::Path;

use cp_judge::{Batch, Judge};

use super::arguments::{invocation, Arguments, Flag, Spec};
use super::{for_each_problem, KEEP_UNUSED, PROBLEM_HELP};
use crate::build::{self, publish, referees, Job, Submission, Unused};
use crate::console::{self, Progress};
use crate::error::{Result, Status};
use crate::problem::{Eligible, Problem, Tests};
use crate::report::{self, Detail, Report, Viewer};

pub const SPEC: Spec = Spec {
    name: "judge",
    operands: "[PROBLEM]...",
    summary: "Bundle, compile alone, run the tests, and name the file to submit",
    details: PROBLEM_HELP,
    flags: &[DATA, TEST, DEBUG, JOBS, KEEP_UNUSED],
    run,
};

const DATA: Flag = Flag {
    name: "--data",
    value: "DIR",
    help: "Take the tests from DIR, not from judge-data/PROBLEM",
};
const TEST: Flag = Flag {
    name: "--test",
    value: "NAME",
    help: "Run only the test of this name or path, and show all of it",
};
const DEBUG: Flag = Flag {
    name: "--debug",
    value: "",
    help: "Run Cargo's build, with overflow checks and debug assertions",
};
const JOBS: Flag = Flag {
    name: "--jobs",
    value: "N",
    help: "Run N tests at once (default: one for each core, 8 at most)",
};

const MOST_JOBS_BY_DEFAULT: usize = 8;
/// A debug build needs longer to reach the panic that the user is after.
const DEBUG_TIME_FACTOR: u32 = 5;

struct Options<'a> {
    data: Option<&'a Path>,
    test: Option<&'a OsStr>,
    jobs: usize,
    unused: Unused,
    arguments: &'a Arguments,
}

fn run(arguments: &Arguments) -> Result<Status> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = arguments.number(&JOBS, 1..=u64::MAX)?;
    let options = Options {
        data: arguments.value(&DATA).map(Path::new),
        test: arguments.value(&TEST),
        jobs: jobs.map_or(cores.min(MOST_JOBS_BY_DEFAULT), |jobs| jobs as usize),
        unused: super::unused(arguments),
        arguments,
    };
    let judge = if arguments.has(&DEBUG) { judge_debug_build } else { judge };
    for_each_problem(arguments, Eligible::Problems, &[DATA, TEST], &|it| judge(it, &options))
}

fn judge(problem: &Problem, options: &Options) -> Result<Status> {
    let tests = problem.tests(options.data, options.test)?;
    let job = Job::of_solution(problem)?;
    let submission = Submission::build(&job, options.unused)?;
    let rules = referees::rules(problem)?;

    let judge = Judge::new(submission.executable.clone(), rules, problem.scratch.path());
    let relocate = |message: &str| submission.relocate(message);
    let mut report = Report::new(viewer(problem, options.arguments, &relocate), &tests);
    run_tests(problem, &judge, &tests, options, &mut report)?;
    let build = format!("{}, edition {}", job.compiler.version(), job.flags.edition);
    let status = report.finish(&judge.rules.limits, &build)?;

    if report.is_fit_to_submit() {
        let bundle = submission.describe(&publish::publish(problem, &submission)?);
        console::say(&match options.test {
            Some(_) => format!("  the other tests were not run; the bundle is {bundle}"),
            None => format!("  submit {bundle}"),
        });
    }
    Ok(status)
}

fn judge_debug_build(problem: &Problem, options: &Options) -> Result<Status> {
    let tests = problem.tests(options.data, options.test)?;
    let executable = build::debug(problem)?;
    let mut rules = referees::rules(problem)?;
    rules.limits.cpu *= DEBUG_TIME_FACTOR;

    let judge = Judge::new(executable, rules, problem.scratch.path());
    let mut report = Report::new(viewer(problem, options.arguments, &str::to_owned), &tests);
    run_tests(problem, &judge, &tests, options, &mut report)?;
    let build = format!("Cargo's debug build, with {DEBUG_TIME_FACTOR} times the time limit");
    report.finish(&judge.rules.limits, &build)
}

fn run_tests<'a>(
    problem: &Problem,
    judge: &Judge,
    tests: &'a Tests,
    options: &Options,
    report: &mut Report<'a>,
) -> Result {
    let mut progress = Progress::showing(&format!("{}: running the tests", problem.name));
    let judgements = Batch::new(judge, &tests.all, options.jobs);
    for (index, (test, judgement)) in tests.all.iter().zip(judgements).enumerate() {
        let mut judgement = judgement?;
        if options.arguments.has(&DEBUG) && !report.has_failed() {
            judge.trace(test, &mut judgement)?;
        }
        report.add(test, judgement)?;
        progress.show(&format!("{}: {} of {} tests", problem.name, index + 1, tests.all.len()));
    }
    Ok(())
}

pub(super) fn viewer<'a>(
    problem: &'a Problem,
    arguments: &Arguments,
    relocate: &'a dyn Fn(&str) -> String,
) -> Viewer<'a> {
    let mut rerun = format!("{} {}", invocation(SPEC.name), problem.operand);
    if let Some(folder) = arguments.value(&DATA) {
        rerun += &report::flag_with_value(DATA.name, folder);
    }
    for switch in [KEEP_UNUSED, DEBUG].iter().filter(|switch| arguments.has(switch)) {
        rerun += &format!(" {}", switch.name);
    }
    let detail = if arguments.has(&TEST) { Detail::Everything } else { Detail::Brief };
    Viewer { problem, detail, rerun, relocate }
}
