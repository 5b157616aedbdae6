//! `cargo new-problem`

use std::path::PathBuf;

use cp_system::text;

use crate::arguments::{invocation, Arguments, Flag, Spec, UsageError};
use crate::error::{Result, Status};
use crate::report::console;
use crate::scaffold::{Editor, Flavour, Place};

pub const SPEC: Spec = Spec {
    name: "new-problem",
    operands: "NAME...",
    summary: "Add problems that build at once, from the template",
    details: "NAME has small letters, digits, `-` and `_`, and starts with a letter: abc123-a.\n\
        It may be a path from the workspace's root: codeforces/1900/a is the package\n\
        codeforces-1900-a. All are added, or none.",
    flags: &[INTERACTIVE],
    run,
};

const INTERACTIVE: Flag =
    Flag { name: "--interactive", value: "", help: "Start from a solution with an interactor" };

fn run(arguments: &Arguments) -> Result<Status> {
    if arguments.operands.is_empty() {
        return Err(UsageError::MissingOperand(&SPEC).into());
    }
    let flavour = if arguments.has(&INTERACTIVE) { Flavour::Interactive } else { Flavour::Plain };
    let mut editor = Editor::open()?;
    let mut places = Vec::new();
    for name in &arguments.operands {
        let place = editor.place(&name.to_string_lossy())?;
        editor.plan(editor.draft(place.clone(), flavour)?);
        places.push(place);
    }
    editor.commit()?;

    let names: Vec<&str> = places.iter().map(|place| &*place.package).collect();
    console::say(&format!(
        "Added {}. Next:\n{}",
        names.join(", "),
        next_steps(&places[0], flavour)
    ));
    Ok(Status::Success)
}

fn next_steps(place: &Place, flavour: Flavour) -> String {
    let own = |path: &str| text::path(&place.folder.join(PathBuf::from_iter(path.split('/'))));
    let [manifest, solution, interactor, helpers] =
        ["Cargo.toml", "src/main.rs", "interactor.rs", "stress"].map(own);
    let sample = text::path(&place.data.join("sample-1.in"));
    let first = match flavour {
        Flavour::Plain => format!("Paste a sample into {sample} and sample-1.out"),
        Flavour::Interactive => format!("Adapt {interactor}, and its input {sample}"),
    };
    let [judge, stress] =
        ["judge", "stress"].map(|command| format!("{} {}", invocation(command), place.package));
    format!(
        "  1. {first}.\n  \
         2. Set the limits in {manifest}, and solve it in {solution}.\n  \
         3. Run `{judge}`, and submit the file that it names.\n  \
         4. If the judge disagrees, adapt what is in {helpers} and run `{stress}`."
    )
}
