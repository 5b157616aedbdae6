//! A bundle has one edition, the solution's. For a library of another, this asks the compiler
//! whether the two editions read it differently.

use std::collections::HashSet;
use std::path::Path;

use super::crates::{Crate, SOLUTION};
use super::refusal;
use super::syntax::{keep, Origin, Token, Tokens};
use crate::error::{Error, Result};
use cp_system::files;
use cp_toolchain::{diagnostics, Compiler};

/// Each lint, the edition that makes the change, and whether it is sure to alter behaviour.
const LINTS: [(&str, u16, bool); 10] = [
    ("array_into_iter", 2021, true),
    ("rust_2021_incompatible_closure_captures", 2021, true),
    ("non_fmt_panics", 2021, true),
    ("rust_2021_incompatible_or_patterns", 2021, true),
    ("rust_2021_prelude_collisions", 2021, true),
    ("boxed_slice_into_iter", 2024, true),
    ("rust_2024_prelude_collisions", 2024, true),
    ("if_let_rescope", 2024, false),
    ("tail_expr_drop_order", 2024, false),
    ("edition_2024_expr_fragment_specifier", 2024, false),
];

/// Refuses a sure change in the code that `kept` holds, and returns warnings of possible ones.
pub fn check(crates: &[Crate], kept: &[Token], compiler: &Compiler) -> Result<Vec<String>> {
    let edition = crates[SOLUTION].unit.edition;
    if crates.iter().all(|each| each.unit.edition == edition) {
        return Ok(Vec::new());
    }
    let mut kept_lines = HashSet::new();
    kept.each(&mut |tokens, index| kept_lines.extend([tokens[index].origin]));

    let mut warnings = Vec::new();
    let mut warned = HashSet::new();
    let findings = findings(crates, compiler)?;
    for finding in findings.lines() {
        let [index, lint, line, file] = finding.splitn(4, ' ').collect::<Vec<_>>()[..] else {
            continue;
        };
        let Some(library) = index.parse().ok().and_then(|index: usize| crates.get(index)) else {
            continue;
        };
        let origin = Origin { file: keep(file.into()), line: line.parse().unwrap_or(0) };
        if !kept_lines.contains(&origin) {
            continue;
        }
        let difference = format!(
            "differently in edition {} and in the solution's {edition} (`{lint}`); give both the \
             same edition, with `cargo fix --edition`",
            library.unit.edition
        );
        if LINTS.iter().any(|&(name, _, is_sure)| name == lint && is_sure) {
            return Err(refusal(library.unit, origin, &format!("this code behaves {difference}")));
        }
        if warned.insert((index, lint)) {
            warnings.push(format!(
                "{origin}: `{}` may behave, here and in like places, {difference}",
                library.unit.package
            ));
        }
    }

    Ok(warnings)
}

/// A line `CRATE LINT LINE FILE` for each finding, cached until a library or the compiler changes.
fn findings(crates: &[Crate], compiler: &Compiler) -> Result<String> {
    let inputs: Vec<_> = crates[1..]
        .iter()
        .map(|each| (&each.files, &each.unit.features, each.unit.edition))
        .collect();
    let name = format!("{}.editions", crates[SOLUTION].unit.package);
    compiler.cached_text(&name, &(inputs, crates[SOLUTION].unit.edition), || {
        let mut findings = String::new();
        let mut checked = HashSet::new();
        for index in 1..crates.len() {
            lint(crates, index, compiler, &mut checked, &mut findings)?;
        }
        Ok(findings)
    })
}

/// Checks a library after its dependencies, as the older of the two editions: lints look forward.
fn lint(
    crates: &[Crate],
    index: usize,
    compiler: &Compiler,
    checked: &mut HashSet<usize>,
    findings: &mut String,
) -> Result {
    if !checked.insert(index) {
        return Ok(());
    }
    let unit = crates[index].unit;
    let solution_edition = crates[SOLUTION].unit.edition;
    let (older, newer) = (unit.edition.min(solution_edition), unit.edition.max(solution_edition));
    let metadata = |index: usize| {
        compiler.scratch().join(format!("lib{}-{index}.rmeta", crates[index].unit.name))
    };

    let mut command = compiler.command();
    command.arg(&unit.root).args(["--crate-type=lib", "--emit=metadata", "--cap-lints=allow"]);
    command.args([
        format!("--crate-name={}", unit.name),
        format!("-Cmetadata={index}"),
        format!("--edition={older}"),
    ]);
    command
        .arg("-o")
        .arg(metadata(index))
        .arg("-L")
        .arg(compiler.scratch())
        .envs(&unit.environment);
    command.args(unit.features.iter().map(|feature| format!("--cfg=feature={feature:?}")));
    for &(name, dependency) in &crates[index].dependencies {
        lint(crates, dependency, compiler, checked, findings)?;
        command.arg(format!("--extern={name}={}", metadata(dependency).display()));
    }
    let lints = LINTS.iter().filter(|(_, edition, _)| older < *edition && *edition <= newer);
    command.args(lints.map(|(name, ..)| format!("--force-warn={name}")));

    let (succeeded, messages) = compiler.diagnose(command)?;
    if !succeeded {
        let errors = diagnostics::errors(&messages);
        if older == unit.edition {
            return Err(Error::Compile(errors));
        }
        return Err(Error::Refused(format!(
            "cannot bundle `{}`: it is on edition {newer} and does not compile as the solution's \
             {older}; give both the same edition\n{errors}",
            unit.package
        )));
    }
    for message in messages.iter().filter(|message| LINTS.iter().any(|lint| lint.0 == message.code))
    {
        for (file, line) in &message.places {
            let file = files::resolve(Path::new(file)).unwrap_or_default();
            *findings += &format!("{index} {} {line} {}\n", message.code, file.display());
        }
    }
    Ok(())
}
