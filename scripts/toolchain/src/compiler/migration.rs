//! Compiles a program's crates one by one from given texts, to ask what another edition changes.

use std::ops::Range;
use std::process::Command;
use std::{fs, thread};

use cp_json::Json;
use cp_system::{files, Context};

use super::behaviour::{self, Difference};
use super::diagnostics::{self, Message};
use super::{run_leniently, with_path, Built, Compiler, Flags, SOURCE_NAME};
use crate::{Result, Unit};

/// One crate in one file. In a list, each follows its dependencies.
#[derive(Hash)]
pub struct CrateText {
    /// Its index among the units.
    pub unit: usize,
    pub text: String,
    /// The edition that it was written in, and the one that it is to have.
    pub editions: [u16; 2],
    pub lints: Vec<&'static str>,
}

/// What a lint reports. Places are in bytes of the crate's text.
pub struct Finding {
    pub lint: String,
    /// Where it is, and the macro calls that lead there.
    pub offsets: Vec<usize>,
    /// The replacements that rustc is sure of, if there are any.
    pub fix: Vec<(Range<usize>, String)>,
}

/// The first crate of a list that does not compile.
pub struct Failure {
    pub index: usize,
    /// The line of its first error, or 0 if that has none.
    pub line: usize,
    pub errors: String,
}

/// Crates that one compiler builds from their texts.
pub struct Migration<'a> {
    pub compiler: &'a Compiler,
    pub flags: &'a Flags,
    pub units: &'a [Unit],
    pub crates: Vec<&'a CrateText>,
}

impl Migration<'_> {
    /// Runs each library's lints. They look forward, so it is read in the older of its editions.
    pub fn lint(&self, name: &str) -> Result<Result<Vec<Vec<Finding>>, Failure>> {
        let Self { compiler, flags, units, crates } = self;
        let Some(last) = crates.last() else { return Ok(Ok(Vec::new())) };
        let builds = crates.iter().map(|it| (&units[it.unit].root, &units[it.unit].dependencies));
        let key = compiler.key(&(Vec::from_iter(builds), flags.edition));
        let name = &format!("{}.{name}.editions-{key:x}", units[last.unit].package);
        let known = compiler.recall(name, &(crates, flags));
        let text = known.clone().map_or_else(|| self.run_lints(), Ok)?;
        let said = Json::parse(&text).map_err(|_| compiler.broken(text.clone()))?;
        if known.is_none() {
            compiler.remember(name, &(crates, flags), &text);
        }
        let read = |(index, messages): (usize, &Json)| {
            let file = &file_name(crates[index].unit);
            let mut errors = Vec::from_iter(messages.items().iter().map(Message::new));
            errors.retain(Message::is_error);
            let Some(first) = errors.first() else { return Ok(Finding::all(messages, file)) };
            let line = first.places.iter().find(|place| place.0 == *file).map_or(0, |it| it.1);
            let errors = diagnostics::errors(&errors).replace(file, SOURCE_NAME);
            Err(Failure { index, line, errors })
        };
        Ok(said.items().iter().enumerate().map(read).collect())
    }

    /// A JSON array with rustc's messages on each library, up to the first that does not compile.
    fn run_lints(&self) -> Result<String> {
        let mut arrays = Vec::new();
        for krate in &self.crates {
            let edition = krate.editions[0].min(krate.editions[1]);
            let mut command = self.command(krate, edition, "linted", "rmeta")?;
            command.arg("--emit=metadata");
            command.args(krate.lints.iter().map(|lint| format!("--force-warn={lint}")));
            let rustc = run_leniently(command)?;
            let errors = self.compiler.errors_of(&rustc)?;
            let errors =
                errors.map(|errors| self.compiler.blame_source(errors, &[])).transpose()?;
            let is_of_lint = |line: &str| {
                let message = Json::parse(line).unwrap_or(Json::Null);
                krate.lints.contains(&message["code"]["code"].text())
            };
            let mut wanted = Vec::from_iter(rustc.stderr.lines());
            wanted.retain(|line| errors.is_some() || is_of_lint(line));
            arrays.push(format!("[{}]", wanted.join(",")));
            if errors.is_some() {
                break;
            }
        }
        Ok(format!("[{}]", arrays.join(",")))
    }

    /// Builds the whole program in its own editions and in the new one, and compares the two.
    pub fn compare(&self, name: &str) -> Result<Built<Option<Difference>>> {
        let (name, inputs) = (&format!("{name}.editions"), (&self.crates, self.flags));
        if self.compiler.recall(name, &inputs).is_some() {
            return Ok(Ok(None));
        }
        let builds = thread::scope(|scope| {
            let builds = [0, 1].map(|side| scope.spawn(move || self.llvm_ir(side)));
            builds.map(|build| build.join().expect("compiling does not panic"))
        });
        let [own, new] = builds;
        let (own, new) = match (own?, new?) {
            (Ok(own), Ok(new)) => (own, new),
            (Err(errors), _) | (_, Err(errors)) => return Ok(Err(errors)),
        };
        let difference = behaviour::first_difference(&own, &new);
        if difference.is_none() {
            self.compiler.remember(name, &inputs, "the same");
        }
        Ok(Ok(difference))
    }

    /// The unoptimised code of each crate, in the first or the second of its editions.
    fn llvm_ir(&self, side: usize) -> Result<Built<Vec<String>>> {
        let (build, mut modules) = (["own-edition", "new-edition"][side], Vec::new());
        for krate in &self.crates {
            let mut command = self.command(krate, krate.editions[side], build, "rlib")?;
            command.arg(if krate.unit == 0 { "--emit=llvm-ir" } else { "--emit=llvm-ir,link" });
            command.args(["-Ccodegen-units=1", "-Cno-prepopulate-passes"]);
            command.args(["-Csymbol-mangling-version=v0", "-Cdebuginfo=line-tables-only"]);
            if let Some(errors) = self.compiler.errors_of(&run_leniently(command)?)? {
                return self.compiler.blame_source(errors, &[]).map(Err);
            }
            let output = self.compiler.scratch.join(build).join(self.stem(krate.unit) + ".ll");
            modules.push(fs::read_to_string(&output).context("read", &output)?);
        }
        Ok(Ok(modules))
    }

    /// A call that finds the crate's dependencies in the folder `build`, as files of one `kind`.
    fn command(&self, krate: &CrateText, edition: u16, build: &str, kind: &str) -> Result<Command> {
        let (unit, provided) = (&self.units[krate.unit], &self.flags.provided);
        let folder = self.compiler.scratch.join(build);
        let source = folder.join(file_name(krate.unit));
        files::create_folder(&folder)?;
        fs::write(&source, &krate.text).context("write", &source)?;
        let mut remap = with_path("--remap-path-prefix=", &folder);
        remap.push("=");

        let mut command = self.compiler.command();
        command.arg(source).arg(remap).arg("--out-dir").arg(&folder).arg("-L").arg(&folder);
        command.arg(if krate.unit == 0 { "--crate-type=bin" } else { "--crate-type=lib" });
        command.args([format!("--crate-name={}", unit.name), format!("-Cmetadata={}", krate.unit)]);
        command.arg(format!("--edition={edition}")).arg("-Cdebug-assertions=no");
        command.arg(format!("-Cextra-filename=-{}", krate.unit)).args(provided.arguments());
        for &(ref name, used) in &unit.dependencies {
            command.args(provided.externs(used, name));
            if self.crates.iter().any(|krate| krate.unit == used) {
                let file = folder.join(format!("lib{}.{kind}", self.stem(used)));
                command.arg(with_path(&format!("--extern={name}="), &file));
            }
        }
        Ok(command)
    }

    /// What the files that rustc makes of a crate are called.
    fn stem(&self, unit: usize) -> String {
        format!("{}-{unit}", self.units[unit].name)
    }
}

/// Each crate's file has its own name, so that a place tells its crate.
fn file_name(unit: usize) -> String {
    format!("unit-{unit}.rs")
}

pub(super) fn unit_of_file(name: &str) -> Option<usize> {
    name.strip_prefix("unit-")?.strip_suffix(".rs")?.parse().ok()
}

impl Finding {
    /// A macro that is called twice gets the same fix twice, which must be made only once.
    fn all(messages: &Json, file: &str) -> Vec<Self> {
        let mut findings: Vec<Self> = Vec::new();
        for mut finding in messages.items().iter().map(|message| Self::new(message, file)) {
            if findings.iter().any(|earlier| earlier.fix == finding.fix) {
                finding.fix.clear();
            }
            findings.push(finding);
        }
        findings
    }

    fn new(message: &Json, file: &str) -> Self {
        let offset = |span: &Json, end| span[end].as_number().unwrap_or_default() as usize;
        let is_own = |span: &Json| span["file_name"].text() == file;
        let primary =
            message["spans"].items().iter().find(|it| it["is_primary"] == Json::Bool(true));
        let calls = std::iter::successors(primary, |span| span["expansion"].get("span"));
        let offsets = calls.filter(|span| is_own(span)).map(|span| offset(span, "byte_start"));

        let is_sure = |span: &Json| {
            is_own(span) && span["suggestion_applicability"].text() == "MachineApplicable"
        };
        let mut suggestions = message["children"].items().iter().map(|it| it["spans"].items());
        let fix = suggestions.find(|spans| !spans.is_empty() && spans.iter().all(is_sure));
        let replacement = |span: &Json| {
            let text = span["suggested_replacement"].text().replace('\n', " ");
            (offset(span, "byte_start")..offset(span, "byte_end"), text)
        };
        Self {
            lint: message["code"]["code"].text().into(),
            offsets: offsets.collect(),
            fix: fix.unwrap_or(&[]).iter().map(replacement).collect(),
        }
    }
}
