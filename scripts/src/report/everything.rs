//! What `--test` shows: the input, the output beside the answer, and standard error.

use std::fs;
use std::path::{Path, PathBuf};

use cp_judge::{RunFiles, Verdict};
use cp_system::{files, text, Context};

use super::console::{self, Colour};
use super::excerpt::Head;
use super::{cause, Relocate, Tested};
use crate::error::Result;
use crate::task::{work_folder, Task};

const MOST_LINES: usize = 300;
/// A pair with a longer line is shown one above the other.
const WIDEST_COLUMN: usize = 50;

pub fn print(task: &Task, tested: &Tested, files: &RunFiles, relocate: Relocate) -> Result {
    let input = Head::of_test_file(&tested.test.input, MOST_LINES);
    print_section("input", &input, &str::to_owned);
    name_rest(&input, &tested.test.input);

    let is_interactive = task.settings.interactor.is_some();
    if is_interactive {
        print_run_file(task, "conversation", &files.conversation(), &str::to_owned)?;
    }
    let has_output = !is_interactive || task.settings.check != cp_judge::Check::Nothing;
    match &tested.test.answer {
        _ if !has_output => {}
        Some(answer) => print_beside_answer(task, tested, files.output(), answer)?,
        None => print_run_file(task, "output", files.output(), &str::to_owned)?,
    }
    if task.settings.output_file.is_some() && files::size(&files.stdout()) > 0 {
        print_run_file(task, "stdout", &files.stdout(), &str::to_owned)?;
    }
    if tested.stderr_bytes > 0 {
        print_run_file(task, "stderr", &files.stderr(), relocate)?;
    }
    Ok(())
}

fn print_run_file(task: &Task, title: &str, path: &Path, relocate: Relocate) -> Result {
    let head = Head::of(path, MOST_LINES);
    print_section(title, &head, relocate);
    if head.is_cut {
        name_rest(&head, &keep(task, title, path)?);
    }
    Ok(())
}

fn print_section(title: &str, head: &Head, relocate: Relocate) {
    console::say(&format!("    {title}:{}", if head.lines.is_empty() { " (empty)" } else { "" }));
    for line in &head.lines {
        console::say(&format!("      {}", relocate(&text::reveal(line))));
    }
}

fn name_rest(head: &Head, path: &Path) {
    if head.is_cut {
        console::say(&format!("      ... the rest is in {}", text::path(path)));
    }
}

/// Moves a run's file to where it stays until the problem's next such run.
fn keep(task: &Task, title: &str, path: &Path) -> Result<PathBuf> {
    let folder = work_folder(task.workspace).join("last").join(&task.problem.name);
    files::create_folder(&folder)?;
    let kept = folder.join(format!("{title}.txt"));
    fs::rename(path, &kept).context("write", &kept)?;
    Ok(kept)
}

fn print_beside_answer(task: &Task, tested: &Tested, output: &Path, answer: &Path) -> Result {
    let (actual, expected) = (Head::of(output, MOST_LINES), Head::of_test_file(answer, MOST_LINES));
    let mut marked = Vec::new();
    if tested.verdict() != Verdict::Accepted {
        let rule = cause::rule(&task.settings);
        marked = cp_compare::differing_lines(&expected.lines, &actual.lines, rule);
        // Past a cut, it is not known what the other text is to be compared with.
        for head in [&actual, &expected].into_iter().filter(|head| head.is_cut) {
            marked.retain(|&index| index < head.lines.len());
        }
    }
    print_columns(&actual, &expected, &marked);
    if actual.is_cut {
        name_rest(&actual, &keep(task, "output", output)?);
    }
    name_rest(&expected, answer);
    Ok(())
}

fn print_columns(actual: &Head, expected: &Head, marked: &[usize]) {
    let cell = |head: &Head, index| {
        head.lines.get(index).map_or(String::new(), |line: &Vec<u8>| text::reveal(line))
    };
    let count = actual.lines.len().max(expected.lines.len());
    let rows: Vec<[String; 2]> =
        (0..count).map(|index| [cell(actual, index), cell(expected, index)]).collect();
    let fits = |row: &[String; 2]| row.iter().all(|cell| cell.chars().count() <= WIDEST_COLUMN);
    let widths = rows.iter().filter(|row| fits(row)).map(|[left, _]| left.chars().count());
    let width = widths.fold("output".len(), usize::max);

    console::say(&format!("    line  {:<width$} | expected", "output"));
    for (index, row @ [left, right]) in rows.iter().enumerate() {
        let number = index + 1;
        let line = if fits(row) {
            format!("{number:>3}  {left:<width$} | {right}")
        } else {
            format!("{number:>3}  output:   {left}\n          expected: {right}")
        };
        if marked.contains(&index) {
            console::say_with("    ", Colour::Red, "!", &line);
        } else {
            console::say(&format!("     {line}"));
        }
    }
}
