//! From a new problem's name to its package and its folders.

use std::path::{Path, PathBuf};

use cp_system::{bail, text, Result};
use cp_toolchain::Workspace;

use crate::problem::{data_folder, DATA_FOLDER};

const LONGEST_NAME: usize = 64;

/// Rust's keywords and crates, and Cargo's folders.
const NO_PACKAGE: &str = "abstract as async await become box break const continue crate do dyn \
    else enum extern false final fn for gen if impl in let loop macro match mod move mut override \
    priv pub ref return self static struct super trait true try type typeof unsafe unsized use \
    virtual where while yield alloc core proc_macro std test build deps examples incremental \
    judge_data";
const NO_TOP_FOLDER: [&str; 3] = ["target", "docs", DATA_FOLDER];
/// Windows' devices.
const NO_FOLDER: &str = "aux con nul prn com1 com2 com3 com4 com5 com6 com7 com8 com9 \
    lpt1 lpt2 lpt3 lpt4 lpt5 lpt6 lpt7 lpt8 lpt9";

#[derive(Clone)]
pub struct Destination {
    /// As in `codeforces-1900-a`.
    pub package: String,
    /// As in `codeforces/1900/a`.
    pub member: String,
    pub folder: PathBuf,
    pub data: PathBuf,
}

impl Destination {
    pub(super) fn new(name: &str, workspace: &Workspace, planned: &[&Destination]) -> Result<Self> {
        let member = if cfg!(windows) { name.replace('\\', "/") } else { name.into() };
        let member = member.strip_suffix('/').unwrap_or(&member).to_owned();
        let package = member.replace('/', "-");
        check_spelling(&member, &package)?;
        let mut folder = workspace.root.clone();
        folder.extend(member.split('/'));
        let destination = Self { data: data_folder(workspace, &package), folder, package, member };

        for other in &workspace.packages {
            destination.check_apart(&other.name, other.folder(), workspace)?;
        }
        for other in planned {
            destination.check_apart(&other.package, &other.folder, workspace)?;
            if other.folder.starts_with(&destination.folder) {
                bail!("{} already exists", text::path(&destination.folder));
            }
        }
        let is_taken = |path: &&Path| {
            path.is_file() || *path == destination.folder && path.symlink_metadata().is_ok()
        };
        if let Some(path) = destination.folder.ancestors().find(is_taken) {
            bail!("{} already exists", text::path(path));
        }
        Ok(destination)
    }

    fn check_apart(&self, name: &str, folder: &Path, workspace: &Workspace) -> Result {
        if name.len() == self.package.len() && as_crate(name) == as_crate(&self.package) {
            bail!("the name is taken by the package `{name}`");
        }
        if self.folder.starts_with(folder) && !workspace.root.starts_with(folder) {
            bail!("it would be inside the package `{name}`");
        }
        Ok(())
    }

    /// What the workspace's `members` lists for it. Under a glob, a contest can be deleted without
    /// breaking the workspace; with `/src/..`, the glob passes over folders that are no package.
    pub(super) fn pattern(&self, workspace: &Workspace) -> String {
        // Cargo takes the root's path for a part of the glob.
        let can_glob = !workspace.root.to_string_lossy().contains(['[', '*', '?']);
        match self.member.split_once('/') {
            Some((top, _)) if can_glob => format!("{top}{}/src/..", "/*".repeat(self.depth())),
            _ => self.member.clone(),
        }
    }

    /// How many folders lie between the workspace's root and the problem's folder.
    pub(super) fn depth(&self) -> usize {
        self.member.matches('/').count()
    }
}

fn check_spelling(member: &str, package: &str) -> Result {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || "-_".contains(c);
    if !package.starts_with(|c: char| c.is_ascii_lowercase()) || !package.chars().all(is_allowed) {
        bail!(
            "use small letters, digits, `-`, `_` and `/`, and start with a letter, as in boj-1000"
        );
    }
    if package.len() > LONGEST_NAME || as_crate(package).contains("__") || member.ends_with('/') {
        bail!("use at most 64 characters, with no two of `-`, `_` and `/` in a row");
    }
    let is_in = |list: &str, name: &str| list.split(' ').any(|word| word == name);
    let folders: Vec<&str> = member.split('/').collect();
    if is_in(NO_PACKAGE, &as_crate(package))
        || NO_TOP_FOLDER.contains(&folders[0])
        || folders.iter().any(|folder| is_in(NO_FOLDER, folder))
    {
        bail!("the name is reserved; choose another");
    }
    Ok(())
}

fn as_crate(package: &str) -> String {
    package.to_lowercase().replace('-', "_")
}
