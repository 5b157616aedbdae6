//! Why one file cannot hold a program, or may behave differently; and the only words for it.

use std::fmt::{self, Display, Formatter};
use std::io;
use std::path::PathBuf;

use cp_system::text;

use crate::syntax::lexer::{SyntaxError, MAX_DEPTH};
use crate::syntax::{Name, Origin};

#[derive(Debug)]
pub struct Refusal {
    /// The packages from the solution to the one at fault, each a dependency of the one before.
    pub chain: Vec<String>,
    pub place: Origin,
    pub cause: Cause,
}

/// A refusal whose crate only the caller knows.
pub type Fault = (Origin, Cause);

#[derive(Debug)]
pub enum Cause {
    /// The source is no Rust at all, so this one counts as a compile error.
    Syntax(SyntaxError),
    ProceduralMacro(Box<Remedy>),
    BuildScript(Box<Remedy>),
    SolutionOn2015,
    Unreadable(PathBuf, io::ErrorKind),
    NotUtf8(PathBuf),
    PartOfItself(PathBuf),
    TooLarge {
        limit_mib: usize,
    },
    NoModuleFile {
        name: Name,
        candidates: Vec<PathBuf>,
    },
    TwoModuleFiles {
        name: Name,
        files: Vec<PathBuf>,
    },
    ConditionalModuleFile,
    ModuleNamedByMacro,
    IncludeInRules,
    IncludedFile(io::ErrorKind),
    UnknownArgument(Name),
    MachineVariable(String),
    FeatureByMacro,
    CrateAsArgument,
    RulesDifferByCaller(Name),
    TwoMacrosOfOneName(Name),
    BehavesDifferently {
        editions: Editions,
        lint: &'static str,
    },
    DoesNotCompileAs {
        editions: Editions,
        errors: String,
    },
}

/// What the user can do about a crate that cannot be bundled.
#[derive(Debug)]
pub struct Remedy {
    /// Whether the crate is not from a registry, and so can be changed.
    pub can_edit: bool,
    /// A package on the way, and its features without which the crate is not built.
    pub features: Option<(String, Vec<String>)>,
    /// The package on the way that a judge is likeliest to have.
    pub providable: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct Editions {
    pub library: u16,
    pub solution: u16,
}

#[derive(Debug)]
pub struct Warning {
    pub package: String,
    pub place: Origin,
    pub risk: Risk,
}

#[derive(Debug)]
pub enum Risk {
    PlatformDependencies,
    AllocatorMayBeUnlinked,
    MayBehaveDifferently { editions: Editions, lint: &'static str },
    CaptureBesideRc(Editions),
    ExitLosesOutput,
    PrintBesideWriter(Name),
}

impl Display for Refusal {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { chain, place, cause } = self;
        if let Cause::Syntax(_) = cause {
            return write!(out, "error: {cause}\n --> {place}");
        }
        write!(out, "cannot bundle `{}`", chain[chain.len() - 1])?;
        if chain.len() > 2 {
            write!(out, " ({})", chain.join(" -> "))?;
        }
        write!(out, ": {place}: {cause}")
    }
}

impl Display for Cause {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(&match self {
            Self::Syntax(SyntaxError::Unclosed(what)) => format!("this {what} is not closed"),
            Self::Syntax(SyntaxError::Unmatched(text)) => format!("this `{text}` is not closed"),
            Self::Syntax(SyntaxError::Stray(text)) => format!("this `{text}` closes nothing"),
            Self::Syntax(SyntaxError::TooDeep) => {
                format!("code is nested more than {MAX_DEPTH} levels deep; flatten it")
            }
            Self::ProceduralMacro(remedy) => format!(
                "it is a procedural macro, which one file cannot hold; {}",
                remedy.advice("use `macro_rules!` or plain code")
            ),
            Self::BuildScript(remedy) => format!(
                "it has a build script, which a judge will not run; {}",
                remedy.advice("put what the script makes into the source")
            ),
            Self::SolutionOn2015 => "it is on edition 2015; set `edition = \"2021\"`".into(),
            Self::Unreadable(path, cause) => format!("cannot read {}: {cause}", text::path(path)),
            Self::NotUtf8(path) => format!("{} is not UTF-8; save it as UTF-8", text::path(path)),
            Self::PartOfItself(path) => {
                format!("{} is a part of itself; break the cycle", text::path(path))
            }
            Self::TooLarge { limit_mib } => format!("the crate is over {limit_mib} MiB; split it"),
            Self::NoModuleFile { name, candidates } => {
                format!("module `{name}` has no file; create {}", either(candidates))
            }
            Self::TwoModuleFiles { name, files } => {
                format!("module `{name}` has two files; remove {}", either(files))
            }
            Self::ConditionalModuleFile => "this module needs exactly one file".into(),
            Self::ModuleNamedByMacro => {
                "a macro names this module's file; declare the module outside the macro".into()
            }
            Self::IncludeInRules => "a macro's rules call `include!`; move it out of them".into(),
            Self::IncludedFile(cause) => {
                format!("cannot include this file ({cause}); mend the path or the file")
            }
            Self::UnknownArgument(name) => {
                format!("the argument of `{name}!` is not known; make it a literal")
            }
            Self::MachineVariable(name) => {
                format!("the judge will not have {name}; write its value in the code")
            }
            Self::FeatureByMacro => "a macro puts this feature test together, so it cannot be \
                decided; write `cfg(feature = \"name\")` in one piece"
                .into(),
            Self::CrateAsArgument => "a macro is given a bare `crate`, which would become the \
                solution's; write `$crate` in the macro instead"
                .into(),
            Self::RulesDifferByCaller(name) => format!(
                "`{name}!` means different things in the crates that call it, or in their folders; \
                 write `$crate::` for its paths, and keep `pub(crate)`, features and files out \
                 of it"
            ),
            Self::TwoMacrosOfOneName(name) => format!(
                "`{name}!` is an exported macro and also another one here; rename one of them, or \
                 call it by a path such as `std::{name}!`"
            ),
            Self::BehavesDifferently { editions, lint } => {
                format!(
                    "this code behaves differently {editions} (`{lint}`); {}",
                    editions.advice()
                )
            }
            Self::DoesNotCompileAs { editions, errors } => format!(
                "it is on edition {} and does not compile as the solution's {}; {}\n{errors}",
                editions.library,
                editions.solution,
                editions.advice()
            ),
        })
    }
}

fn either(paths: &[PathBuf]) -> String {
    let paths: Vec<String> = paths.iter().map(|path| text::path(path)).collect();
    paths.join(" or ")
}

impl Remedy {
    fn advice(&self, edit: &str) -> String {
        let mut ways = Vec::new();
        if let Some((package, features)) = &self.features {
            ways.push(format!(
                "turn off the feature `{}` of `{package}`",
                features.join("` and `")
            ));
        }
        if self.can_edit {
            ways.push(edit.into());
        }
        if let Some(package) = &self.providable {
            ways.push(format!(
                "if the judge has `{package}`, put `provided-crates = [\"{package}\"]` in \
                 [package.metadata.judge]"
            ));
        }
        ways.join("; or ")
    }
}

impl Editions {
    fn advice(self) -> String {
        match self.library {
            2015 => "set the solution's `edition` to 2018, which is the nearest".into(),
            edition => format!("edition {edition} would work for the solution"),
        }
    }
}

impl Display for Editions {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        write!(out, "in edition {} and in the solution's {}", self.library, self.solution)
    }
}

impl Display for Warning {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let Self { package, place, risk } = self;
        let text = match risk {
            Risk::PlatformDependencies => format!(
                "`{package}` has dependencies for some platforms only; the bundle has this \
                 machine's"
            ),
            Risk::AllocatorMayBeUnlinked => format!(
                "the bundle always has this allocator, but Cargo's build only if `{package}` is \
                 named; write `use {} as _;` with no condition, or drop the dependency",
                package.replace('-', "_")
            ),
            Risk::MayBehaveDifferently { editions, lint } => format!(
                "`{package}` may behave differently {editions}, here and in like places \
                 (`{lint}`); {}",
                editions.advice()
            ),
            Risk::CaptureBesideRc(editions) => format!(
                "this closure of `{package}` captures differently {editions}, so an `Rc` beside \
                 the field may be dropped at another time; {}",
                editions.advice()
            ),
            Risk::ExitLosesOutput => "`process::exit` loses what the writer of `cp_io::run` still \
                holds; call `output.exit()` instead"
                .into(),
            Risk::PrintBesideWriter(name) => format!(
                "`{name}!` overtakes what the writer of `cp_io::run` still holds; print with \
                 `output.line(..)` or `writeln!(output, ..)`, and debug with `eprintln!`"
            ),
        };
        write!(out, "{place}: {text}")
    }
}
