//! Makes problems of the statements that the browser sends.

use std::fs;
use std::path::{Path, PathBuf};

use cp_companion::{Address, Sample, Statement};
use cp_system::{files, text, Context};

use super::keys::Keys;
use super::{Destination, Editor, Flavour, NewProblem};
use crate::error::Result;
use crate::problem::{data_folder, holds, numbered, store_test, Site};

pub(super) const INTERACTOR: &str = "interactor.rs";

/// A problem that the workspace has, or is about to get.
struct Known {
    address: Address,
    folder: PathBuf,
    /// `None` until it is written.
    data: Option<PathBuf>,
}

/// Adds those that are new, and returns each statement's folder with what became of it.
pub fn add(statements: &[Statement]) -> Result<Vec<(PathBuf, String)>> {
    if statements.is_empty() {
        return Ok(Vec::new());
    }
    let mut editor = Editor::open()?;
    let mut known = known_problems(&editor);
    let mut imported = Vec::new();
    for statement in statements {
        let address = address_of(&statement.url, &statement.title);
        if let Some(old) = known.iter().find(|old| old.address.is_same_problem(&address)) {
            let mut remarks = vec!["already there".into()];
            if let Some(data) = &old.data {
                remarks.extend(update_samples(statement, data)?);
            }
            imported.push((old.folder.clone(), remarks.join("; ")));
            continue;
        }
        let keys = Keys::of(statement);
        let destination = free_destination(&editor, &address)?;
        let mut problem = new_problem(&editor, statement, &keys, destination.clone())?;
        let Destination { folder, data, .. } = destination;
        let mut remarks = vec![summary(statement, &keys)];
        // The problem was deleted, and its tests were not.
        if data.exists() {
            problem.data.clear();
            remarks.push(format!("kept the tests in {}", text::path(&data)));
            remarks.extend(update_samples(statement, &data)?);
        }
        editor.plan(problem);
        imported.push((folder.clone(), remarks.join("; ")));
        known.push(Known { address, folder, data: None });
    }
    editor.commit()?;
    Ok(imported)
}

fn address_of(url: &str, title: &str) -> Address {
    Address::new(url, title, Site::of_url(url).map(|site| site.name))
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
        problem.sources.set("transcript.txt".as_ref(), transcript(&statement.samples));
    } else if !statement.samples.is_empty() {
        problem.data.clear();
        for (number, Sample { input, output }) in (1..).zip(&statement.samples) {
            problem.data.push((format!("sample-{number}.out"), output.clone()));
            problem.data.push((format!("sample-{number}.in"), input.clone()));
        }
    }
    if keys.files != [None, None] {
        let main = Path::new("src").join("main.rs");
        let source = problem.sources.take(&main);
        problem.sources.set(&main, source.replace("cp_io::run(solve);", &opening(&keys.files)));
    }
    Ok(problem)
}

/// The body of a `main` that reads or writes named files.
fn opening([input, output]: &[Option<String>; 2]) -> String {
    let stream = |file: &Option<String>, verb, standard| match file {
        Some(name) => format!("std::fs::File::{verb}({name:?}).unwrap()"),
        None => format!("std::io::{standard}()"),
    };
    let (input, output) = (stream(input, "open", "stdin"), stream(output, "create", "stdout"));
    format!(
        "let mut input = cp_io::Reader::new({input});\n    \
         let mut output = cp_io::Writer::new({output});\n    \
         solve(&mut input, &mut output).unwrap();\n    \
         output.finish().unwrap();"
    )
}

fn transcript(samples: &[Sample]) -> String {
    let mut note = "The statement's examples. They are conversations, not tests.\n".to_owned();
    for Sample { input, output } in samples {
        note += &format!("\nThe solution reads:\n{input}\nThe solution writes:\n{output}");
    }
    note
}

/// Stores the samples that `data` lacks, and says what has changed. No text is lost.
fn update_samples(statement: &Statement, data: &Path) -> Result<Vec<String>> {
    if statement.is_interactive {
        return Ok(Vec::new());
    }
    files::create_folder(data)?;
    let mut remarks = Vec::new();
    let mut stored = cp_judge::read_folder(data)?.tests;
    stored.retain(|test| test.name.starts_with("sample-"));
    for (number, Sample { input, output }) in (1..).zip(&statement.samples) {
        let (input, output) = (input.as_bytes(), output.as_bytes());
        // The statement may have changed the order too.
        let old = stored.iter().position(|test| holds(&test.input, input));
        let stem = old.map_or(format!("sample-{number}"), |index| stored.remove(index).name);
        let answer = data.join(format!("{stem}.out"));
        let is_corrected = old.is_some() && !holds(&answer, output) && !holds(&answer, b"");
        if is_corrected {
            let mut backups = (1..).map(|attempt| data.join(numbered(&stem, attempt) + ".out.bak"));
            let backup = backups.find(|path| holds(path, b"")).unwrap_or_default();
            fs::rename(&answer, &backup).context("rename", &answer)?;
            let backup = text::path(&backup);
            remarks.push(format!("{stem} has a new answer, and the old one is in {backup}"));
        }
        let (test, is_new) =
            store_test(data, &|attempt| numbered(&stem, attempt), input, Some(output))?;
        if is_new && !is_corrected {
            remarks.push(format!("added {}", test.name));
        }
    }
    Ok(remarks)
}

fn summary(statement: &Statement, keys: &Keys) -> String {
    let kind = match statement.samples.len() {
        _ if statement.is_interactive => format!("interactive: write {INTERACTOR}"),
        1 => "1 sample".into(),
        count => format!("{count} samples"),
    };
    [&[kind], &keys.remarks[..]].concat().join(", ")
}
