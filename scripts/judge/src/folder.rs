//! Finds the tests in a folder, in any of the layouts that judges offer for download.

use std::fs;
use std::path::{Path, PathBuf};

use cp_system::{bail, files, text, Context, Result};

use crate::Test;

pub struct Folder {
    /// In natural order.
    pub tests: Vec<Test>,
    /// Answers that belong to no input.
    pub strays: Vec<PathBuf>,
}

/// A file's path below the data folder, as a test's name has it, and its full path.
type Found = (String, PathBuf);

pub fn read_folder(folder: &Path) -> Result<Folder> {
    let mut found = Vec::new();
    list(folder, "", &mut Vec::new(), &mut found)?;
    found.sort_unstable_by(|(left, _), (right, _)| left.cmp(right));
    let place_of = |name: &String| found.binary_search_by(|(other, _)| other.cmp(name)).ok();

    let mut all = Vec::new();
    let mut is_paired = vec![false; found.len()];
    for (name, input) in &found {
        let (candidates, is_surely_input) = answer_names(name);
        let mut answers = Vec::new();
        for place in candidates.iter().filter_map(place_of) {
            is_paired[place] = true;
            answers.push(found[place].1.clone());
        }
        check_agree(input, &answers)?;
        if is_surely_input || !answers.is_empty() {
            let name = name.strip_suffix(".in").unwrap_or(name).into();
            let answer = answers.into_iter().next();
            all.push(Test { name, input: input.clone(), answer });
        }
    }
    all.sort_by_cached_key(|test| natural_order(&test.name));

    let mut strays = Vec::new();
    for ((name, path), is_paired) in found.into_iter().zip(is_paired) {
        let is_answer = name.ends_with(".out") || name.ends_with(".ans") || name.contains(".out.");
        if is_answer && !is_paired {
            strays.push(path);
        }
    }
    Ok(Folder { tests: all, strays })
}

fn check_agree(input: &Path, answers: &[PathBuf]) -> Result {
    let [first, second, ..] = answers else { return Ok(()) };
    if fs::read(first).context("read", first)? == fs::read(second).context("read", second)? {
        return Ok(());
    }
    let [input, first, second] = [input, first, second].map(text::path);
    bail!("{input} has two different answers; remove {first} or {second}")
}

/// `above` holds the real paths of the folders on the way here, to notice a link that loops.
fn list(folder: &Path, prefix: &str, above: &mut Vec<PathBuf>, found: &mut Vec<Found>) -> Result {
    let real = files::resolve(folder).context("read the folder", folder)?;
    if above.contains(&real) {
        return Ok(());
    }
    above.push(real);
    for entry in fs::read_dir(folder).context("read the folder", folder)? {
        let entry = entry.context("read the folder", folder)?;
        // Doubling a backslash keeps names apart that would look the same once escaped.
        let raw = entry.file_name();
        let pieces: Vec<String> =
            raw.as_encoded_bytes().split(|&byte| byte == b'\\').map(text::escape).collect();
        let (name, path) = (pieces.join("\\\\"), entry.path());
        let is_plain_file = entry.file_type().is_ok_and(|kind| kind.is_file());
        if is_clutter(&name) {
            continue;
        } else if !is_plain_file && path.is_dir() {
            list(&path, &format!("{prefix}{name}/"), above, found)?;
        } else {
            found.push((format!("{prefix}{name}"), path));
        }
    }
    above.pop();
    Ok(())
}

/// What editors, archivers and version control leave beside the tests.
fn is_clutter(name: &str) -> bool {
    matches!(name, "__MACOSX" | ".git")
        || ["._", ".#"].iter().any(|start| name.starts_with(start))
        || [".bak", ".orig", ".swp", "~"].iter().any(|end| name.ends_with(end))
}

/// Where the answer to `path` may be, and whether it is an input even if none is there.
fn answer_names(path: &str) -> (Vec<String>, bool) {
    let (folder, file) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
    let mut parts: Vec<&str> = file.split('.').collect();
    let marker =
        parts.iter().rposition(|part| part.eq_ignore_ascii_case("in")).filter(|&index| index > 0);
    let is_number = |text: &str| text.starts_with(|character: char| character.is_ascii_digit());

    // `x.in`, and COCI's `x.in.1a`, but `x.in.other` only if it has an answer.
    let mut is_input = marker.is_some_and(|index| {
        parts.get(index + 1).map_or(true, |&next| is_number(next) || next == "txt")
    });
    let mut files = Vec::new();
    if let Some(index) = marker {
        for ending in ["out", "ans", "OUT", "ANS"] {
            parts[index] = ending;
            files.push(parts.join("."));
        }
    }
    let mut names: Vec<String> = files.iter().map(|file| format!("{folder}{file}")).collect();

    // AtCoder and Library Checker keep `in/` beside `out/`.
    if let Some((above, below)) = format!("/{folder}").rsplit_once("/in/") {
        files.push(file.into());
        names.extend(files.iter().map(|file| format!("{above}/out/{below}{file}")[1..].to_owned()));
        is_input |= (file.ends_with(".txt") || !file.contains('.'))
            && !file.to_lowercase().starts_with("readme");
    }
    // Polygon's `01` and `01.a`.
    if !file.contains('.') {
        names.push(format!("{path}.a"));
        is_input |= file.bytes().all(|byte| byte.is_ascii_digit())
            && !format!("/{folder}").contains("/out/");
    }
    (names, is_input)
}

/// Runs of digits compare by value, so that 2 comes before 10.
fn natural_order(mut name: &str) -> Vec<(String, usize, String)> {
    let mut key = Vec::new();
    while !name.is_empty() {
        let (word, rest) =
            name.split_at(name.find(|c: char| c.is_ascii_digit()).unwrap_or(name.len()));
        let (digits, rest) =
            rest.split_at(rest.find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len()));
        let digits = digits.trim_start_matches('0');
        key.push((word.into(), digits.len(), digits.into()));
        name = rest;
    }
    key
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_of_any_length_sort_by_value() {
        let sorted = ["1", "02", "10", "99999999999999999999999", "a1", "a1b", "g/9", "g/10"];
        let mut names = sorted;
        names.reverse();
        names.sort_by_key(|name| super::natural_order(name));
        assert_eq!(names, sorted);
    }
}
