//! The files of a new problem: the workspace's `scripts/template`, over the built-in one.

use std::fs;
use std::path::{Path, PathBuf};

use cp_system::Context;

use super::{Destination, NewProblem, MANIFEST};
use crate::error::Result;

#[derive(Clone, Copy, PartialEq)]
pub enum Flavour {
    Plain,
    Interactive,
}

const INTERACTIVE_FOLDER: &str = "interactive";
const EXTENSION: &str = "in";
/// An interactive template's one test, if it has one.
const SAMPLE: &str = "sample";

const OF_BOTH: [(&str, &str); 2] = [
    ("main.rs", include_str!("../../template/main.rs.in")),
    ("generator.rs", include_str!("../../template/generator.rs.in")),
];
const PLAIN: [(&str, &str); 2] = [
    (MANIFEST, include_str!("../../template/Cargo.toml.in")),
    ("reference.rs", include_str!("../../template/reference.rs.in")),
];
const INTERACTIVE: [(&str, &str); 2] = [
    (MANIFEST, include_str!("../../template/interactive/Cargo.toml.in")),
    ("interactor.rs", include_str!("../../template/interactive/interactor.rs.in")),
];

/// Texts by their relative paths.
#[derive(Default)]
pub struct Files(pub Vec<(PathBuf, String)>);

impl Files {
    /// Empty if there is none.
    pub fn take(&mut self, path: &Path) -> String {
        let index = self.0.iter().position(|(other, _)| other == path);
        index.map_or(String::new(), |index| self.0.remove(index).1)
    }

    pub fn set(&mut self, path: &Path, text: String) {
        self.take(path);
        self.0.push((path.into(), text));
    }
}

/// `values` are for the manifest's placeholders, other than `@name@`.
pub fn fill(
    root: &Path,
    flavour: Flavour,
    destination: Destination,
    values: &[(&str, String)],
) -> Result<NewProblem> {
    let name = [("name", destination.package.clone())];
    let mut files = load(root, flavour)?;
    let mut take = |path: &str| files.take(Path::new(path));
    let manifest = substitute(&take(MANIFEST), &[&name, values].concat());
    let data = match flavour {
        Flavour::Plain => {
            vec![("sample-1.in".into(), "".into()), ("sample-1.out".into(), "".into())]
        }
        Flavour::Interactive => vec![("sample-1.in".into(), take(SAMPLE))],
    };

    let mut sources = Files::default();
    for (path, content) in files.0 {
        let folder = match path.to_str() {
            Some("main.rs") => "src",
            Some("generator.rs" | "reference.rs") => "stress",
            _ => "",
        };
        sources.set(&Path::new(folder).join(path), substitute(&content, &name));
    }
    Ok(NewProblem { destination, manifest, sources, data })
}

/// The paths are less their `.in`.
fn load(root: &Path, flavour: Flavour) -> Result<Files> {
    let plain_folder = root.join("scripts").join("template");
    let interactive_folder = plain_folder.join(INTERACTIVE_FOLDER);
    let (built_in, folder) = match flavour {
        Flavour::Plain => (PLAIN, &plain_folder),
        Flavour::Interactive => (INTERACTIVE, &interactive_folder),
    };
    let mut files = Files(
        OF_BOTH.iter().chain(&built_in).map(|&(path, text)| (path.into(), text.into())).collect(),
    );

    let mut pending = Vec::from_iter(Some(folder.clone()).filter(|folder| folder.is_dir()));
    while let Some(current) = pending.pop() {
        for entry in fs::read_dir(&current).context("read the folder", &current)? {
            let entry = entry.context("read the folder", &current)?;
            let path = entry.path();
            if entry.file_type().is_ok_and(|kind| kind.is_dir()) && path != interactive_folder {
                pending.push(path);
            } else if path.is_file() && path.extension() == Some(EXTENSION.as_ref()) {
                let name = path.strip_prefix(folder).unwrap_or(&path).with_extension("");
                files.set(&name, fs::read_to_string(&path).context("read", &path)?);
            }
        }
    }
    Ok(files)
}

/// In one pass, so that a value is never taken for a placeholder. Any other `@` stays.
fn substitute(template: &str, values: &[(&str, String)]) -> String {
    let mut result = String::new();
    let mut rest = template;
    while let Some((before, after)) = rest.split_once('@') {
        let after_placeholder = |key: &str| after.strip_prefix(key)?.strip_prefix('@');
        let found =
            values.iter().find_map(|(key, value)| Some((&**value, after_placeholder(key)?)));
        let (value, after) = found.unwrap_or(("@", after));
        result += before;
        result += value;
        rest = after;
    }
    result + rest
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_known_placeholders_are_replaced() {
        let values = [("name", "@lints@".into()), ("lints", "x".into())];
        assert_eq!(super::substitute("a@b.c @name@@lints@ n @ _", &values), "a@b.c @lints@x n @ _");
    }
}
