//! The commands. Only this layer prints or decides the exit code.

mod arguments;
mod bundle;
mod console;
mod judge;
mod new_problem;
mod report;
mod stress;
mod submission;

use std::ffi::OsString;

use arguments::{invocation, Arguments, Spec};
use cp_system::error::{Error, Result};
use cp_system::process;
use cp_toolchain::compiler::Compiler;
use cp_toolchain::workspace::{Package, Workspace};

const SUCCESS: u8 = 0;
const SOLUTION_FAULT: u8 = 1;
const SETUP_FAULT: u8 = 2;

const COMMANDS: [&Spec; 4] = [&bundle::SPEC, &judge::SPEC, &stress::SPEC, &new_problem::SPEC];

const PROBLEM_HELP: &str =
    "PROBLEM is a package's name or folder. With none, this takes the problem that the\n\
    current folder is in, else all of them.";

/// Returns the exit code.
pub fn run(words: Vec<OsString>) -> u8 {
    process::catch_interrupts();
    let code = dispatch(&words).and_then(|code| process::check_interrupt().map(|()| code));
    code.unwrap_or_else(|error| explain("", error))
}

fn dispatch(words: &[OsString]) -> Result<u8> {
    let first = words.first().map(|word| word.to_string_lossy()).unwrap_or_default();
    let (spec, rest) = match COMMANDS.iter().find(|spec| spec.name == first) {
        Some(spec) => (*spec, &words[1..]),
        None if matches!(&*first, "help" | "--help" | "-h") => {
            console::say(&overview());
            return Ok(SUCCESS);
        }
        None if words.is_empty() || first.starts_with('-') => (&judge::SPEC, words),
        None => {
            let choices = COMMANDS.map(|spec| spec.name).join(", ");
            return Err(Error::Setup(format!(
                "there is no command `{first}`; choose from {choices}"
            )));
        }
    };
    let arguments = spec.parse(rest)?;
    if arguments.has("--help") {
        console::say(&spec.help());
        return Ok(SUCCESS);
    }
    (spec.run)(&arguments)
}

fn overview() -> String {
    let mut help = format!(
        "{}.\n\nUsage: {} [OPTIONS]\n\n",
        env!("CARGO_PKG_DESCRIPTION"),
        invocation("COMMAND")
    );
    for spec in COMMANDS {
        help += &format!("  {:<12} {}\n", spec.name, spec.summary);
    }
    help + "\nEach takes --help. With no command, this judges.\n\
        Exit codes: 0 success, 1 the solution is at fault, 2 the call or the set-up is."
}

/// Prints an error that stopped `problem`, and returns its exit code.
fn explain(problem: &str, error: Error) -> u8 {
    match error {
        Error::Interrupted(signal) => return 128 + signal,
        Error::Setup(message) => {
            console::error(&message);
            return SETUP_FAULT;
        }
        Error::Refused(message) => console::error(&message),
        Error::Compile(errors) => report::compile_error(problem, &errors),
    }
    SOLUTION_FAULT
}

/// What the work on one problem has at hand.
struct Task<'a> {
    workspace: &'a Workspace,
    compiler: &'a Compiler,
    problem: Package<'a>,
    arguments: &'a Arguments,
}

/// Which members a command takes.
struct Selection {
    /// Also those that are no problem.
    any_binary: bool,
    /// What needs exactly one problem, if anything does.
    single: Option<&'static str>,
}

/// Does `work` for each chosen problem, even after one fails, and returns the worst exit code.
fn for_each_problem(
    arguments: &Arguments,
    selection: Selection,
    work: impl Fn(&Task) -> Result<u8>,
) -> Result<u8> {
    let workspace = &Workspace::load()?;
    let problems = workspace.select(&arguments.operands, selection.any_binary)?;
    if let Some(what) = selection.single.filter(|_| problems.len() > 1) {
        let names: Vec<&str> = problems.iter().map(|problem| problem.name()).collect();
        return Err(Error::Setup(format!(
            "`{what}` needs exactly one problem; choose from {}",
            names.join(", ")
        )));
    }
    let compiler =
        &Compiler::find(&workspace.target_folder().join("cp-scripts")).map_err(|error| {
            for problem in &problems {
                submission::withdraw(workspace, *problem);
            }
            error
        })?;
    let mut worst = SUCCESS;
    for problem in problems {
        let code = work(&Task { workspace, compiler, problem, arguments });
        worst = worst.max(code.unwrap_or_else(|error| explain(problem.name(), error)));
        process::check_interrupt()?;
    }
    Ok(worst)
}
