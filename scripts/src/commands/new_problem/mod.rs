//! `cargo new-problem`

mod manifest;

use std::fs;
use std::path::{Path, PathBuf};

use super::arguments::{invocation, Arguments, Spec};
use super::{console, SUCCESS};
use cp_system::error::{Context, Error, Result};
use cp_system::files;
use cp_system::text;
use cp_toolchain::workspace::Workspace;

pub const SPEC: Spec = Spec {
    name: "new-problem",
    operands: "NAME",
    summary: "Add a problem that builds at once",
    details:
        "NAME has small letters, digits, `-` and `_`, and starts with a letter: abc123-a, boj-1000.",
    flags: &[],
    run,
};

const SOURCES: [(&str, &str); 3] = [
    ("src/main.rs", include_str!("../../../template/main.rs.in")),
    ("stress/generator.rs", include_str!("../../../template/generator.rs.in")),
    ("stress/reference.rs", include_str!("../../../template/reference.rs.in")),
];

/// Rust's keywords and crates, Cargo's folders and this workspace's, and Windows' devices.
const RESERVED: &str = "abstract as async await become box break const continue crate do dyn else \
    enum extern false final fn for gen if impl in let loop macro match mod move mut override priv \
    pub ref return self static struct super trait true try type typeof unsafe unsized use virtual \
    where while yield alloc core proc_macro std test build deps examples incremental target \
    judge_data docs aux con nul prn com1 com2 com3 com4 com5 com6 com7 com8 com9 lpt1 lpt2 lpt3 lpt4 \
    lpt5 lpt6 lpt7 lpt8 lpt9";

fn run(arguments: &Arguments) -> Result<u8> {
    let [name] = &arguments.operands[..] else {
        return Err(Error::Setup(format!(
            "give one NAME, as in `{} abc123-a`",
            invocation("new-problem")
        )));
    };
    let name = &name.to_string_lossy();
    let workspace = Workspace::load()?;
    workspace.check_resolved()?;
    let folder = workspace.root().join(&**name);
    let data = workspace.data_folder(name);
    check_name(name, &workspace, [&folder, &data])?;

    let mut changes = Changes::default();
    let root_path = workspace.root().join("Cargo.toml");
    let root = changes.remember(&root_path)?;
    changes.remember(&workspace.root().join("Cargo.lock"))?;
    changes.create(&folder.join("Cargo.toml"), &manifest::for_problem(name, &root, &workspace)?)?;
    for (path, content) in SOURCES {
        changes.create(&folder.join(path), content)?;
    }
    changes.create(&data.join("sample-1.in"), "")?;
    changes.create(&data.join("sample-1.out"), "")?;
    files::write_whole(&root_path, manifest::with_member(&root, name).as_bytes())?;

    let grown = Workspace::load()?;
    grown.check_resolved()?;
    if !grown.members().iter().any(|member| member.name() == name) {
        return Err(Error::Setup(format!(
            "cannot add to the members in {}; list them as `members = [...]`",
            text::path(&root_path)
        )));
    }
    changes.keep();

    let [folder, data] = [folder, data].map(|path| text::path(&path));
    console::say(&format!(
        "Added {name}. Next:\n  \
         1. Paste a sample into {data}/sample-1.in and sample-1.out.\n  \
         2. Set the limits in {folder}/Cargo.toml, and solve it in {folder}/src/main.rs.\n  \
         3. Run `{} {name}`, and submit the file that it names.\n  \
         4. If the judge disagrees, adapt the two programs in {folder}/stress and run `{} {name}`.",
        invocation("judge"),
        invocation("stress")
    ));
    Ok(SUCCESS)
}

fn check_name(name: &str, workspace: &Workspace, folders: [&Path; 2]) -> Result {
    let as_crate = |name: &str| name.to_lowercase().replace('-', "_");
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-' || c == '_';
    let cause = if !name.starts_with(|c: char| c.is_ascii_lowercase())
        || !name.chars().all(is_allowed)
    {
        "use small letters, digits, `-` and `_`, and start with a letter, as in boj-1000".into()
    } else if name.len() > 64 || as_crate(name).contains("__") {
        "use at most 64 characters, with no two of `-` and `_` in a row".into()
    } else if RESERVED.split(' ').any(|word| word == as_crate(name)) {
        "the name is reserved; choose another".into()
    } else if let Some(package) =
        workspace.packages().find(|package| as_crate(package.name()) == as_crate(name))
    {
        format!("the name is taken by the package `{}`", package.name())
    } else if let Some(folder) = folders.iter().find(|folder| folder.symlink_metadata().is_ok()) {
        format!("{} already exists", text::path(folder))
    } else {
        return Ok(());
    };
    Err(Error::Setup(format!("cannot add {name:?}: {cause}")))
}

/// What was done so far. Dropping it undoes all of it.
#[derive(Default)]
struct Changes {
    originals: Vec<(PathBuf, String)>,
    /// Each after the folder that holds it.
    created: Vec<PathBuf>,
}

impl Changes {
    fn remember(&mut self, path: &Path) -> Result<String> {
        let text = fs::read_to_string(path).context("read", path)?;
        self.originals.push((path.into(), text.clone()));
        Ok(text)
    }

    fn create(&mut self, path: &Path, content: &str) -> Result {
        let missing: Vec<&Path> =
            path.ancestors().skip(1).take_while(|folder| !folder.exists()).collect();
        for folder in missing.into_iter().rev() {
            fs::create_dir(folder).context("create", folder)?;
            self.created.push(folder.into());
        }
        self.created.push(path.into());
        fs::write(path, content).context("write", path)
    }

    fn keep(mut self) {
        self.originals.clear();
        self.created.clear();
    }
}

impl Drop for Changes {
    fn drop(&mut self) {
        for (path, text) in &self.originals {
            let _ = files::write_whole(path, text.as_bytes());
        }
        for path in self.created.iter().rev() {
            let _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}
