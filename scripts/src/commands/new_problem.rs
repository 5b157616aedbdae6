//! `cargo new-problem`

use std::path::PathBuf;

use cp_system::{bail, text};

use super::arguments::{invocation, Arguments, Flag, Spec};
use crate::console;
use crate::error::{Result, Status};
use crate::new::{Destination, Editor, Flavour};
use crate::problem::Site;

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
        bail!("something is missing; call `{}`", SPEC.usage());
    }
    let flavour = if arguments.has(&INTERACTIVE) { Flavour::Interactive } else { Flavour::Plain };
    let mut editor = Editor::open()?;
    let mut destinations = Vec::new();
    for name in &arguments.operands {
        let destination = editor.destination(&name.to_string_lossy())?;
        if destination.data.symlink_metadata().is_ok() {
            bail!("cannot add {name:?}: {} already exists", text::path(&destination.data));
        }
        let site = destination.member.split_once('/').and_then(|(folder, _)| Site::named(folder));
        let mut problem = editor.fill_template(destination.clone(), flavour, site)?;
        if let Some(site) = site {
            problem.set_judge_key("site", &format!("\"{}\"", site.name));
        }
        editor.plan(problem);
        destinations.push(destination);
    }
    editor.commit()?;

    let names: Vec<&str> = destinations.iter().map(|destination| &*destination.package).collect();
    console::say(&format!(
        "Added {}. Next:\n{}",
        names.join(", "),
        next_steps(&destinations[0], flavour)
    ));
    Ok(Status::Success)
}

fn next_steps(destination: &Destination, flavour: Flavour) -> String {
    let own =
        |path: &str| text::path(&destination.folder.join(PathBuf::from_iter(path.split('/'))));
    let [manifest, solution, interactor] = ["Cargo.toml", "src/main.rs", "interactor.rs"].map(own);
    let [add_test, judge] = ["add-test", "judge"]
        .map(|command| format!("{} {}", invocation(command), destination.package));
    let first = match flavour {
        Flavour::Plain => "Paste a sample".into(),
        Flavour::Interactive => format!("Write {interactor}, and paste an input for it"),
    };
    format!(
        "  1. {first} into `{add_test}`.\n  \
         2. Set the limits in {manifest}, and solve it in {solution}.\n  \
         3. Run `{judge}`, and submit the file that it names."
    )
}
