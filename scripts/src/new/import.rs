//! Makes problems of the statements that the browser sends.

use std::path::PathBuf;

use cp_companion::{Address, Sample, Statement};
use cp_judge::is_blank;
use cp_system::{files, text};

use super::keys::Keys;
use super::{Destination, Editor, Flavour, NewProblem};
use crate::error::Result;
use crate::problem::{data_folder, Site};

pub(super) const INTERACTOR: &str = "interactor.rs";
const TRANSCRIPT: &str = "transcript.txt";
/// The template's interactor plays another game, whose `AC` would mean nothing here.
const UNWRITTEN: &str =
    "\ncompile_error!(\"write this problem's interactor, and then remove this line\");\n";

/// A problem that the workspace has, or is about to get.
struct Known {
    address: Address,
    folder: PathBuf,
    /// `None` until it is written.
    data: Option<PathBuf>,
}

/// Adds those that are new, and returns a line for each statement that says where it is.
pub fn add(statements: &[Statement]) -> Result<Vec<String>> {
    if statements.is_empty() {
        return Ok(Vec::new());
    }
    let mut editor = Editor::open()?;
    let mut known = known_problems(&editor);
    let mut lines = Vec::new();
    for statement in statements {
        let address = address_of(&statement.url, &statement.title);
        let title = shown(&statement.title);
        if let Some(old) = known.iter().find(|old| old.address.is_same_problem(&address)) {
            let added = match restore_samples(statement, old)? {
                0 => String::new(),
                count => format!("; added {}", samples(count)),
            };
            lines.push(format!("{}  {title} (already there{added})", text::path(&old.folder)));
            continue;
        }
        let keys = Keys::of(statement);
        let problem = new_problem(&editor, statement, &keys, free_destination(&editor, &address)?)?;
        let folder = problem.destination.folder.clone();
        editor.plan(problem);
        lines.push(format!("{}  {title} ({})", text::path(&folder), summary(statement, &keys)));
        known.push(Known { address, folder, data: None });
    }
    editor.commit()?;
    Ok(lines)
}

fn address_of(url: &str, title: &str) -> Address {
    Address::new(url, title, Site::of_url(url).map(|site| site.name))
}

/// A title as part of one line.
pub fn shown(title: &str) -> String {
    text::clip(&text::escape(title.as_bytes()), 60)
}

/// By their keys and not their folders, which the user may have moved.
fn known_problems(editor: &Editor) -> Vec<Known> {
    let mut known = Vec::new();
    for package in editor.workspace.members() {
        let table = &package.judge_table;
        if let Some(url) = table["url"].as_str() {
            known.push(Known {
                address: address_of(url, table["title"].text()),
                folder: package.folder().into(),
                data: Some(data_folder(&editor.workspace, &package.name)),
            });
        }
    }
    known
}

/// The proposed folder, or one nearer the root if a package is in the way, or a numbered one.
fn free_destination(editor: &Editor, address: &Address) -> Result<Destination> {
    const MOST_ALIKE: usize = 999;
    let parts = address.folder();
    for number in 1..MOST_ALIKE {
        let suffix = if number == 1 { String::new() } else { format!("-{number}") };
        for depth in (0..parts.len()).rev() {
            let folders: String = parts[..depth].iter().map(|part| part.clone() + "/").collect();
            if let Ok(destination) =
                editor.destination(&(folders + &parts[depth..].join("-") + &suffix))
            {
                return Ok(destination);
            }
        }
    }
    editor.destination(&parts.join("/"))
}

fn new_problem(
    editor: &Editor,
    statement: &Statement,
    keys: &Keys,
    destination: Destination,
) -> Result<NewProblem> {
    let flavour = if statement.is_interactive { Flavour::Interactive } else { Flavour::Plain };
    let mut problem = editor.fill_template(destination, flavour, Site::of_url(&statement.url))?;
    for (key, value) in &keys.values {
        problem.set_judge_key(key, value);
    }
    if statement.is_interactive {
        problem.data.clear();
        let interactor = problem.sources.take(INTERACTOR.as_ref());
        problem.sources.set(INTERACTOR.as_ref(), interactor + UNWRITTEN);
        problem.sources.set(TRANSCRIPT.as_ref(), transcript(&statement.samples));
    } else if !statement.samples.is_empty() {
        problem.data = statement.samples.iter().enumerate().flat_map(sample_files).collect();
    }
    Ok(problem)
}

/// The answer first, since the input is what makes a test.
fn sample_files((index, sample): (usize, &Sample)) -> [(String, String); 2] {
    let name = |extension| format!("sample-{}.{extension}", index + 1);
    [(name("out"), sample.output.clone()), (name("in"), sample.input.clone())]
}

fn transcript(samples: &[Sample]) -> String {
    let mut note = "The statement's examples. They are conversations, not tests.\n".to_owned();
    for Sample { input, output } in samples {
        note += &format!("\nThe solution reads:\n{input}\nThe solution writes:\n{output}");
    }
    note
}

/// Writes the samples whose files are missing or blank, and returns how many there were.
fn restore_samples(statement: &Statement, problem: &Known) -> Result<usize> {
    let Some(data) = problem.data.as_ref().filter(|_| !statement.is_interactive) else {
        return Ok(0);
    };
    let is_unused = |(name, _): &(String, String)| {
        let path = data.join(name);
        path.symlink_metadata().is_err() || is_blank(&path).unwrap_or(false)
    };
    let mut count = 0;
    for pair in statement.samples.iter().enumerate().map(sample_files) {
        if pair.iter().all(is_unused) {
            files::create_folder(data)?;
            for (name, content) in pair {
                files::write_whole(&data.join(name), content.as_bytes())?;
            }
            count += 1;
        }
    }
    Ok(count)
}

fn summary(statement: &Statement, keys: &Keys) -> String {
    let kind = if statement.is_interactive {
        format!("interactive: write {INTERACTOR}")
    } else {
        samples(statement.samples.len())
    };
    [&[kind], &keys.remarks[..]].concat().join(", ")
}

fn samples(count: usize) -> String {
    format!("{count} sample{}", if count == 1 { "" } else { "s" })
}
