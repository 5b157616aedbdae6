//! `cargo judge`

use std::ffi::{OsStr, OsString};
use std::path::Path;

use cp_judge::{Build, Judge};
use cp_system::process::Limits;
use cp_system::text;
use cp_toolchain::diagnostics;

use super::{KEEP_UNUSED, PROBLEM_HELP};
use crate::arguments::{invocation, Arguments, Flag, Spec};
use crate::error::{Result, Status};
use crate::problem::{Eligible, Selection};
use crate::report::console::{self, Progress};
use crate::report::{Detail, Report, Rerun, Tested};
use crate::submission::{self, Unused};
use crate::task::{for_each_problem, Task};
use crate::{helpers, problem};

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
    build: Build,
    jobs: usize,
    unused: Unused,
}

fn run(arguments: &Arguments) -> Result<Status> {
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = arguments.number(&JOBS, 1..=u64::MAX)?;
    let options = Options {
        data: arguments.value(&DATA).map(Path::new),
        test: arguments.value(&TEST),
        build: if arguments.has(&DEBUG) { Build::Debug } else { Build::Optimised },
        jobs: jobs.map_or(cores.min(MOST_JOBS_BY_DEFAULT), |jobs| jobs as usize),
        unused: super::unused(arguments),
    };
    let selection = Selection::new(arguments, Eligible::Problems, &[DATA, TEST]);
    for_each_problem(&selection, &|task| match options.build {
        Build::Optimised => judge_bundle(task, &options),
        Build::Debug => judge_debug_build(task, &options),
    })
}

fn judge_bundle(task: &Task, options: &Options) -> Result<Status> {
    let limits = &task.settings.limits;
    let (submission, report) = submission::prove(task, options.unused, |program| {
        run_tests(task, options, program, limits)
    })?;
    let report = report?;

    let build = format!("{}, edition {}", task.compiler.version(), task.problem.program()?.edition);
    report.print(task, &build, &|message| submission.relocate(message))?;
    match submission.path() {
        Err(outdated) => console::say(&format!("  {outdated}")),
        Ok(_) if !report.is_fit_to_submit() => {}
        Ok(path) if options.test.is_some() => {
            let bundle = submission.describe(path);
            console::say(&format!("  the other tests were not run; the bundle is {bundle}"));
        }
        Ok(path) => console::say(&format!("  submit {}", submission.describe(path))),
    }
    submission.warn_of_newer_items(task);
    Ok(report.status())
}

fn judge_debug_build(task: &Task, options: &Options) -> Result<Status> {
    // The sources are being worked on, and this run will not bring the bundle up to date.
    submission::withdraw(task.workspace, task.problem, task.sources);
    let mut limits = task.settings.limits.clone();
    limits.cpu *= DEBUG_TIME_FACTOR;
    let program = task
        .compiler
        .build_debug(task.problem.package, task.problem.program()?, limits.stack)?
        .map_err(|messages| task.problem.compile_error(diagnostics::errors(&messages)))?;

    let report = run_tests(task, options, &program, &limits)?;
    let build = format!("Cargo's debug build, with {DEBUG_TIME_FACTOR} times the time limit");
    report.print(task, &build, &str::to_owned)?;
    Ok(report.status())
}

/// Prints nothing but its progress.
fn run_tests(task: &Task, options: &Options, program: &Path, limits: &Limits) -> Result<Report> {
    let rules = cp_judge::Rules { limits: limits.clone(), ..helpers::rules(task)? };
    let judge = Judge::new(program, options.build, rules, task.compiler.scratch());
    let tests = problem::cases::find(task, options.data, options.test)?;

    let detail = if options.test.is_some() { Detail::Everything } else { Detail::Brief };
    let progress = Progress::new();
    let tested = judge.judge_all(&tests.cases, options.jobs, |case, judgement| {
        let (name, total) = (&task.problem.name, tests.cases.len());
        progress.step(|done| format!("{name}: {done} of {total} tests, {}", case.name));
        Tested::new(case, judgement, detail)
    })?;
    let rerun = rerun(task, options.data, options.build, options.unused);
    Ok(Report { tested, omitted: tests.omitted, limits: limits.clone(), rerun })
}

/// The call that judges one test again under the same options.
pub(super) fn rerun(task: &Task, data: Option<&Path>, build: Build, unused: Unused) -> Rerun {
    let mut options = Vec::from_iter(data.map(|folder| (DATA.name, Some(OsString::from(folder)))));
    if unused == Unused::Keep {
        options.push((KEEP_UNUSED.name, None));
    }
    if build == Build::Debug {
        options.push((DEBUG.name, None));
    }
    let call = format!("{} {}", invocation(SPEC.name), text::quote(task.problem.operand()));
    Rerun { call, options, test_flag: TEST.name, build }
}
