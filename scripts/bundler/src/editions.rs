//! A bundle has one edition, the solution's. This judges what that changes in the kept code of a
//! library of another: mostly by what rustc's migration lints found, which the caller has run.
//!
//! ```text
//! [1u8].into_iter()        yields `&u8` in 2018 and `u8` in 2021: refused
//! move || handle.id        holds all of `handle` in 2018, and only `id` in 2021: a warning
//! ```

use std::collections::HashSet;

use cp_toolchain::{Finding, Unit};

use crate::dependencies::{manifest, refusal, SOLUTION};
use crate::error::{Cause, Editions, Refusal, Risk, Warning};
use crate::syntax::role::is_member;
use crate::syntax::{keep, Origin, Token, Tokens};
use crate::{Bundle, Selection};

impl Bundle<'_> {
    /// Refuses a sure change of behaviour in the selected code, and warns of possible ones.
    pub fn judge_editions(
        &self,
        selection: &Selection,
        findings: &[Finding],
    ) -> Result<Vec<Warning>, Refusal> {
        let units = self.program.units;
        let mut warnings = Vec::new();
        for library in &self.linked.libraries {
            let (home, editions) = (library.root, editions_of(units, library.root));
            if editions.library == editions.solution || !selection.kept_nodes[home] {
                continue;
            }
            let mut survey = Survey::default();
            survey.add(&library.tokens, &selection.removed_tokens);
            let mut warn = |place, risk| {
                warnings.push(Warning { package: units[home].package.clone(), place, risk });
            };

            let mut warned = HashSet::new();
            for &Finding { lint, is_sure, ref file, line, .. } in
                findings.iter().filter(|each| each.unit == home)
            {
                let place = Origin { file: keep(file.display().to_string()), line };
                if !survey.lines.contains(&place) {
                    continue;
                } else if is_sure {
                    let cause = Cause::BehavesDifferently { editions, lint };
                    return Err(refusal(units, home, (place, cause)));
                } else if warned.insert(lint) {
                    warn(place, Risk::MayBehaveDifferently { editions, lint });
                }
            }
            // The lint takes an `Rc` for a value whose drop nobody can see.
            let captures_differ = (editions.library < 2021) != (editions.solution < 2021);
            match survey.field_capture {
                Some(place) if captures_differ && survey.has_rc => {
                    warn(place, Risk::CaptureBesideRc(editions))
                }
                _ => {}
            }
        }
        Ok(warnings)
    }

    /// The places among the units of the libraries that are not on the solution's edition.
    pub fn libraries_of_other_editions(&self) -> Vec<usize> {
        let units = self.program.units;
        let mut libraries = self.libraries();
        libraries.retain(|&index| units[index].edition != units[SOLUTION].edition);
        libraries
    }
}

impl Refusal {
    /// Of a library that has `errors` in the solution's edition, the first of them at `place`.
    pub fn of_edition(
        units: &[Unit],
        library: usize,
        place: Option<Origin>,
        errors: String,
    ) -> Self {
        let cause = Cause::DoesNotCompileAs { editions: editions_of(units, library), errors };
        refusal(units, library, (place.unwrap_or_else(|| manifest(&units[library])), cause))
    }
}

fn editions_of(units: &[Unit], library: usize) -> Editions {
    Editions { library: units[library].edition, solution: units[SOLUTION].edition }
}

/// What the kept code of a library holds.
#[derive(Default)]
struct Survey {
    lines: HashSet<Origin>,
    has_rc: bool,
    /// The first `move` closure that reads a field.
    field_capture: Option<Origin>,
}

impl Survey {
    fn add(&mut self, tokens: &[Token], removed: &[bool]) {
        let mut last_origin = Origin::default();
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| !removed[token.id]) {
            if token.origin.line != last_origin.line || token.origin.file != last_origin.file {
                last_origin = token.origin;
                self.lines.insert(token.origin);
            }
            self.has_rc |= matches!(token.text, "Rc" | "Arc");
            if token.text == "move"
                && tokens.text(index + 1) == "|"
                && reads_field(&tokens[index..])
            {
                self.field_capture.get_or_insert(token.origin);
            }
            self.add(token.inner(), removed);
        }
    }
}

/// Looks from the start of a closure to the end of its statement.
fn reads_field(tokens: &[Token]) -> bool {
    let end = tokens.iter().position(|token| token.text == ";").unwrap_or(tokens.len());
    let mut found = false;
    tokens[..end].each(&mut |tokens, index| {
        let is_call = matches!(tokens.text(index + 1), "(" | "::");
        found |= index >= 2 && tokens[index].text != "." && is_member(tokens, index) && !is_call;
    });
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::Crates;
    use crate::{Pruning, Reach};

    /// What becomes of a finding in `line` of a 2018 library, of which the solution uses line 1.
    fn judge(library: &str, line: u32, is_sure: bool) -> Result<Vec<Warning>, Refusal> {
        let mut crates = Crates::with_library("use lib::used;", library);
        crates.units[1].edition = 2018;
        let bundle = crates.bundle();
        let finding =
            Finding { unit: 1, lint: "lint", is_sure, file: bundle.files(1)[0].0.into(), line };
        bundle.judge_editions(&bundle.select(Pruning::Bold, Reach::Libraries), &[finding])
    }

    #[test]
    fn only_findings_in_kept_code_count() {
        let library = "pub fn used() {}\npub fn unused() {}";
        assert!(judge(library, 1, true).is_err());
        assert_eq!(judge(library, 1, false).unwrap().len(), 1);
        assert!(judge(library, 2, true).unwrap().is_empty());
    }

    #[test]
    fn a_field_capture_is_only_a_risk_beside_an_rc() {
        for (body, count) in [("Rc; move || a.b", 1), ("move || a.b", 0), ("Rc; move || a.b()", 0)]
        {
            assert_eq!(
                judge(&format!("pub fn used() {{ {body} }}"), 2, true).unwrap().len(),
                count
            );
        }
    }
}
