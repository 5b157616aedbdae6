//! From a problem's sources to the file to submit, and the program that it compiles to.

use std::fs;
use std::path::{Path, PathBuf};

use super::console::{self, Progress};
use super::Task;
use crate::judge::Judge;
use cp_bundler::{Bundle, Listing};
use cp_system::error::{Context, Error, Result};
use cp_system::files;
use cp_system::text;
use cp_toolchain::compiler::{diagnostics, NewerItems};
use cp_toolchain::workspace::{Comparison, Package, Settings, Unit, Workspace};

pub struct Submission {
    pub settings: Settings,
    pub listing: Listing,
    pub program: PathBuf,
    /// The files that it was made from.
    pub sources: Vec<&'static str>,
    path: PathBuf,
    /// The size before squeezing, if it had to be squeezed.
    unsqueezed: Option<usize>,
    warnings: Vec<String>,
    newer_items: Option<NewerItems>,
}

fn bundle_path(workspace: &Workspace, problem: Package) -> PathBuf {
    workspace.target_folder().join("bundles").join(format!("{}.rs", problem.name()))
}

/// Removes a bundle that no longer stands for the sources, so that nobody submits it.
pub fn withdraw(workspace: &Workspace, problem: Package) {
    if let Err(Error::Setup(message)) = files::remove_if_present(&bundle_path(workspace, problem)) {
        console::warn(&format!("{message}; it is out of date"));
    }
}

impl Submission {
    /// Bundles, compiles, and only then writes `target/bundles/PROBLEM.rs`.
    pub fn prepare(task: &Task) -> Result<Self> {
        let mut progress = Progress::new();
        progress.show(|| format!("{}: compiling", task.problem.name()));
        let prepared = Self::build(task).and_then(|submission| {
            let folder = submission.path.parent().unwrap_or(Path::new("."));
            fs::create_dir_all(folder).context("create", folder)?;
            if fs::read(&submission.path)
                .map_or(true, |old| old != submission.listing.text.as_bytes())
            {
                files::write_whole(&submission.path, submission.listing.text.as_bytes())?;
            }
            Ok(submission)
        });
        drop(progress);
        match &prepared {
            Ok(submission) => submission.warnings.iter().for_each(|warning| console::warn(warning)),
            Err(_) => withdraw(task.workspace, task.problem),
        }
        prepared
    }

    fn build(task: &Task) -> Result<Self> {
        let keep_unused = task.arguments.has("--keep-unused");
        let settings = task.problem.settings()?;
        let units = task.workspace.units(task.problem)?;
        let attempt =
            |keep_unused, is_trial| Self::attempt(task, &settings, &units, keep_unused, is_trial);
        let errors = match attempt(keep_unused, false) {
            Err(Error::Compile(errors)) if !keep_unused => errors,
            other => return other,
        };
        // With whole libraries, the compiler can suggest the name that a typo missed.
        match attempt(true, true) {
            Ok(_) => {
                let mut whole = attempt(true, false)?;
                whole.warnings.push(
                    "unused items were kept, as the bundle did not compile without them".into(),
                );
                Ok(whole)
            }
            Err(Error::Compile(better)) if !better.contains("cannot bundle") => {
                Err(Error::Compile(better))
            }
            Err(Error::Interrupted(signal)) => Err(Error::Interrupted(signal)),
            Err(_) => Err(Error::Compile(errors)),
        }
    }

    /// A trial only finds out whether the bundle compiles, whatever its size.
    fn attempt(
        task: &Task,
        settings: &Settings,
        units: &[Unit],
        keep_unused: bool,
        is_trial: bool,
    ) -> Result<Self> {
        let Task { workspace, compiler, problem, .. } = *task;
        let mut bundle = Bundle::new(units, keep_unused, compiler)?;
        let (name, edition) = (problem.name(), units[0].edition);
        let mut allowed = Vec::new();
        loop {
            let limit = if is_trial { u64::MAX } else { settings.source_limit };
            let (listing, unsqueezed) = fit(&bundle, name, limit)?;
            let rust_version = problem.rust_version().filter(|_| !is_trial);
            let newer_items = rust_version
                .map(|version| NewerItems::start(compiler, name, &listing.text, edition, version));
            let messages = match compiler.compile_bundle(
                name,
                &listing.text,
                edition,
                settings.limits.stack,
            )? {
                Ok(program) => {
                    let (Bundle { sources, warnings, .. }, path) =
                        (bundle, bundle_path(workspace, problem));
                    return Ok(Self {
                        settings: settings.clone(),
                        listing,
                        program,
                        sources,
                        path,
                        unsqueezed,
                        warnings,
                        newer_items,
                    });
                }
                Err(messages) => messages,
            };
            // rustc spares another crate's macros its lints, but here there is only one crate.
            let mut lints = diagnostics::denied_lints(&messages, listing.solution_lines);
            lints.retain(|lint| !allowed.contains(lint));
            if lints.is_empty() {
                let errors = diagnostics::errors(&messages);
                return Err(Error::Compile(diagnostics::relocate_errors(&errors, &|line| {
                    locate(&listing, line)
                })));
            }
            bundle.allow(&lints);
            allowed.append(&mut lints);
        }
    }

    /// Points the places in a panic at the user's own files.
    pub fn relocate(&self, message: &str) -> String {
        diagnostics::relocate(message, &|line| locate(&self.listing, line))
    }

    pub fn describe(&self, path: Option<&Path>) -> String {
        let [size, limit] =
            [self.listing.text.len() as u64, self.settings.source_limit].map(text::count);
        let squeezed = self
            .unsqueezed
            .map(|size| format!(", with the libraries squeezed from {}", text::count(size as u64)));
        format!(
            "{} ({size} of {limit} bytes{})",
            text::path(path.unwrap_or(&self.path)),
            squeezed.unwrap_or_default()
        )
    }

    /// Comes last, so that no verdict waits for clippy.
    pub fn warn_of_newer_items(mut self, task: &Task) {
        let warnings = self.newer_items.take().map(|check| check.finish(task.compiler));
        warnings
            .unwrap_or_default()
            .iter()
            .for_each(|warning| console::warn(&self.relocate(warning)));
    }
}

/// The bundle's text within `limit`, with its size before squeezing if it took that.
fn fit(bundle: &Bundle, name: &str, limit: u64) -> Result<(Listing, Option<usize>)> {
    let plain = bundle.print(false);
    if plain.text.len() as u64 <= limit {
        return Ok((plain, None));
    }
    let squeezed = bundle.print(true);
    if squeezed.text.len() as u64 <= limit {
        return Ok((squeezed, Some(plain.text.len())));
    }
    let [plain, squeezed, limit] =
        [plain.text.len() as u64, squeezed.text.len() as u64, limit].map(text::count);
    Err(Error::Refused(format!(
        "the bundle of `{name}` has {plain} bytes, and {squeezed} when squeezed, but the limit is \
         {limit}; use less code, or raise `source-limit-bytes` if the judge allows more"
    )))
}

fn locate(listing: &Listing, line: usize) -> Option<(String, u32)> {
    listing.origin(line).map(|origin| (text::path(Path::new(origin.file)), origin.line))
}

/// A judge of `program` under `settings`.
pub fn ready_judge(task: &Task, program: &Path, settings: &Settings) -> Result<Judge> {
    let (limits, comparison) = (settings.limits.clone(), ready_comparison(task, settings)?);
    Judge::new(
        program.into(),
        limits,
        comparison,
        task.arguments.has("--debug"),
        task.compiler.scratch(),
    )
}

/// The problem's comparison, with its checker compiled if that is Rust source.
fn ready_comparison(task: &Task, settings: &Settings) -> Result<Comparison> {
    let Comparison::Checker(path) = &settings.comparison else {
        return Ok(settings.comparison.clone());
    };
    fs::metadata(path).context("find the checker", path)?;
    if path.extension() != Some("rs".as_ref()) {
        return Ok(Comparison::Checker(path.clone()));
    }
    let name = format!("{}.checker", task.problem.name());
    let built = task.compiler.compile_file(&name, path, task.problem.edition())?;
    built.map(Comparison::Checker).map_err(|messages| {
        let errors = diagnostics::errors(&messages);
        Error::Setup(format!("the checker does not compile; it may use only std:\n{errors}"))
    })
}
