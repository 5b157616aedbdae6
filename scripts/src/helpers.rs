//! Gets the programs that help to judge ready to run.

use std::ffi::OsString;
use std::fmt;
use std::fs;
use std::path::{Path, PathBuf};

use cp_judge::{Check, Program, Role, Rules};
use cp_system::{text, Context};
use cp_toolchain::{diagnostics, Kind, Target};

use crate::error::{Error, Result};
use crate::problem::HelperKey;
use crate::submission;
use crate::task::Task;

pub enum HelperError {
    NoExample { role: Role, manifest: PathBuf, name: String },
    DoesNotCompile { role: Role, errors: String },
    IsCppSource { role: Role, path: PathBuf, folder: PathBuf },
}

/// The problem's rules, with its checker and its interactor built.
pub fn rules(task: &Task) -> Result<Rules> {
    let settings = &task.settings;
    let check = match &settings.check {
        Check::Compare(rule) => Check::Compare(*rule),
        Check::Nothing => Check::Nothing,
        Check::Checker { program, needs_answer } => Check::Checker {
            program: from_key(task, Role::Checker, program)?,
            needs_answer: *needs_answer,
        },
    };
    let interactor = settings.interactor.as_ref().map(|key| from_key(task, Role::Interactor, key));
    Ok(Rules {
        limits: settings.limits.clone(),
        check,
        interactor: interactor.transpose()?,
        convention: settings.convention,
        input_file: settings.input_file.clone(),
        output_file: settings.output_file.clone(),
    })
}

fn from_key(task: &Task, role: Role, key: &HelperKey) -> Result<Program> {
    let folder = task.problem.package.folder();
    match key {
        HelperKey::File(name) => {
            let verb =
                if role == Role::Checker { "find the checker" } else { "find the interactor" };
            let path = folder.join(name);
            fs::metadata(&path).context(verb, &path)?;
            Ok(Program::new(&executable(task, role, path)?))
        }
        HelperKey::Command(words) => {
            // It runs in another folder, where a relative path would lead nowhere.
            let mut words = words.iter().map(|word| match folder.join(word) {
                file if file.is_file() => file.into_os_string(),
                _ => OsString::from(word),
            });
            let path = executable(task, role, words.next().unwrap_or_default().into())?;
            Ok(Program { path, arguments: words.collect() })
        }
    }
}

fn executable(task: &Task, role: Role, path: PathBuf) -> Result<PathBuf> {
    match path.extension().and_then(|extension| extension.to_str()) {
        Some("rs") => compile(task, role, path),
        Some("cpp" | "cc" | "cxx") => {
            let folder = task.problem.package.folder().into();
            Err(HelperError::IsCppSource { role, path, folder }.into())
        }
        _ => Ok(path),
    }
}

/// It is bundled like a solution, so it can use the same libraries, and is cached by its text.
fn compile(task: &Task, role: Role, root: PathBuf) -> Result<PathBuf> {
    let edition = task.problem.package.edition;
    let target = Target { name: role.name().into(), kind: Kind::Example, root, edition };
    let name = format!("{}.{}", task.problem.package.name, role.name());
    submission::compile_whole(task, &name, &target, stack(task)).map_err(|error| match error {
        Error::Compile { errors, .. } => HelperError::DoesNotCompile { role, errors }.into(),
        Error::Refused(cause) | Error::Setup(cause) => Error::Setup(cause),
    })
}

/// The example `PROBLEM-generator` or `PROBLEM-reference`. A side target may share its package's.
pub fn example(task: &Task, role: Role) -> Result<Program> {
    let package = task.problem.package;
    let [own, shared] =
        [&task.problem.name, &package.name].map(|owner| format!("{owner}-{}", role.name()));
    let find = |name: &str| package.targets_of(Kind::Example).find(|target| target.name == name);
    let Some(target) = find(&own).or_else(|| find(&shared)) else {
        let manifest = package.manifest.clone();
        return Err(HelperError::NoExample { role, manifest, name: own }.into());
    };
    match task.compiler.build_optimised(package, target, stack(task))? {
        Ok(path) => Ok(Program::new(&path)),
        Err(messages) => {
            Err(HelperError::DoesNotCompile { role, errors: diagnostics::errors(&messages) }.into())
        }
    }
}

fn stack(task: &Task) -> u64 {
    Role::limits(&task.settings.limits).stack
}

impl fmt::Display for HelperError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NoExample { role, manifest, name } => {
                let (role, manifest) = (role.name(), text::path(manifest));
                write!(
                    f,
                    "{manifest}: there is no {role}; add an [[example]] \
                     with name = \"{name}\" and path = \"stress/{role}.rs\""
                )
            }
            Self::DoesNotCompile { role, errors } => {
                write!(f, "the {} does not compile:\n{errors}", role.name())
            }
            Self::IsCppSource { role, path, folder } => {
                let built = path.with_extension(std::env::consts::EXE_EXTENSION);
                let key = text::path(built.strip_prefix(folder).unwrap_or(&built));
                let quote = |path: &Path| text::quote(text::relative(path).as_os_str());
                let (role, source, built) = (role.name(), quote(path), quote(&built));
                write!(
                    f,
                    "the {role} is C++ source; build it with `g++ -O2 -o {built} {source}`, \
                     and set `{role} = {key:?}`"
                )
            }
        }
    }
}
