//! What a problem's `[package.metadata.judge]` table means.

use std::time::Duration;

use cp_compare::{Rule, Unit};
use cp_json::Json;
use cp_judge::{Check, Convention};
use cp_system::process::Limits;
use cp_system::text;
use cp_toolchain::Package;

use super::table::{self, Flaw, SettingsError, Table};

pub struct Settings {
    pub limits: Limits,
    pub source_limit: u64,
    pub check: Check<HelperKey>,
    pub interactor: Option<HelperKey>,
    pub convention: Convention,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    /// The dependencies that the online judge has.
    pub provided_crates: Vec<String>,
}

/// A checker or an interactor, as the table gives it.
#[derive(Clone, Debug, PartialEq)]
pub enum HelperKey {
    /// Relative to the manifest.
    File(String),
    /// Never empty.
    Command(Vec<String>),
}

const COMPARISON_KEYS: &[&str] = &["float-tolerance", "compare", "ignore-case"];

impl Settings {
    pub fn of(package: &Package) -> Result<Self, SettingsError> {
        Self::parse(&package.judge_table)
            .map_err(|flaw| SettingsError { manifest: package.manifest.clone(), flaw })
    }

    fn parse(json: &Json) -> Result<Self, Flaw> {
        let table = Table::new(json)?;
        table.string("url")?;
        table.string("title")?;
        table.check_replaces("checker", COMPARISON_KEYS)?;
        table.check_replaces("interactor", COMPARISON_KEYS)?;
        table.check_replaces("interactor", &["input-file", "output-file"])?;

        let convention = convention(&table)?;
        let interactor = helper(&table, "interactor")?;
        let needs_answer = table.switch("needs-answer")?.unwrap_or(true);
        let check = match (helper(&table, "checker")?, &interactor) {
            (Some(_), Some(_)) if convention == Convention::Kattis => {
                return Err(Flaw::Replaces { key: "interactor", other: "checker" });
            }
            (Some(program), _) => Check::Checker { program, needs_answer },
            (None, Some(_)) => Check::Nothing,
            (None, None) if needs_answer => Check::Compare(rule(&table)?),
            (None, None) => {
                return Err(Flaw::Needs { setting: "needs-answer = false", other: "a `checker`" });
            }
        };
        let provided = table.read("provided-crates", "a list of crates' names", table::strings)?;
        Ok(Self {
            limits: limits(&table)?,
            source_limit: table.whole("source-limit-bytes")?.unwrap_or(65_535),
            check,
            interactor,
            convention,
            input_file: table.file_name("input-file")?,
            output_file: table.file_name("output-file")?,
            provided_crates: provided.unwrap_or_default(),
        })
    }

    /// Of a value that is allowed, but is mostly a slip.
    pub fn warning(&self, package: &Package) -> Option<String> {
        const SUSPECT_TOLERANCE: f64 = 0.1;
        let Check::Compare(rule) = self.check else { return None };
        let tolerance = rule.tolerance().filter(|&tolerance| tolerance >= SUSPECT_TOLERANCE)?;
        Some(format!(
            "{}: a `float-tolerance` of {tolerance} lets wrong numbers pass; a usual one is 1e-6",
            text::path(&package.manifest)
        ))
    }
}

fn limits(table: &Table) -> Result<Limits, Flaw> {
    let memory = table.mebibytes("memory-limit-mib")?.unwrap_or(256 << 20);
    Ok(Limits {
        cpu: Duration::from_millis(table.whole("time-limit-ms")?.unwrap_or(2000)),
        memory,
        address_space: table.mebibytes("address-space-limit-mib")?,
        stack: table.mebibytes("stack-limit-mib")?.unwrap_or(memory),
        output: table.mebibytes("output-limit-mib")?.unwrap_or(64 << 20),
    })
}

fn rule(table: &Table) -> Result<Rule, Flaw> {
    let tolerance = table.read("float-tolerance", "a number from 0 up, such as 1e-6", |value| {
        value.as_number().filter(|&number| number >= 0.0)
    })?;
    let unit =
        table.read("compare", "\"lines\" or \"tokens\"", |value| match value.as_str()? {
            "lines" => Some(Unit::Lines),
            "tokens" => Some(Unit::Tokens { tolerance: None }),
            _ => None,
        })?;
    let unit = match (unit, tolerance) {
        (_, None) => unit.unwrap_or_default(),
        (Some(Unit::Lines), Some(_)) => {
            return Err(Flaw::Needs {
                setting: "float-tolerance",
                other: "`compare = \"tokens\"`",
            });
        }
        (_, Some(_)) => Unit::Tokens { tolerance },
    };
    Ok(Rule { unit, ignore_case: table.switch("ignore-case")?.unwrap_or(false) })
}

fn convention(table: &Table) -> Result<Convention, Flaw> {
    let named =
        table.read("convention", "\"testlib\" or \"kattis\"", |value| match value.as_str()? {
            "testlib" => Some(Convention::Testlib),
            "kattis" => Some(Convention::Kattis),
            _ => None,
        });
    Ok(named?.unwrap_or(Convention::Testlib))
}

fn helper(table: &Table, key: &'static str) -> Result<Option<HelperKey>, Flaw> {
    table.read(
        key,
        "a string, or a list such as [\"python3\", \"check.py\"]",
        |value| match value {
            Json::String(path) => Some(HelperKey::File(path.clone())),
            _ => table::strings(value).filter(|words| !words.is_empty()).map(HelperKey::Command),
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(table: &str) -> Result<Settings, Flaw> {
        Settings::parse(&Json::parse(table).unwrap())
    }

    #[test]
    fn an_empty_table_gives_the_documented_defaults() {
        let Settings { limits, source_limit, check, convention, .. } = parse("{}").unwrap();
        assert_eq!((limits.cpu.as_millis(), limits.address_space), (2000, None));
        assert_eq!([limits.memory, limits.stack, limits.output], [256 << 20, 256 << 20, 64 << 20]);
        assert_eq!((source_limit, convention), (65_535, Convention::Testlib));
        assert_eq!(check, Check::Compare(Rule { unit: Unit::Lines, ignore_case: false }));
        assert_eq!(parse(r#"{"memory-limit-mib": 7}"#).unwrap().limits.stack, 7 << 20);
    }

    #[test]
    fn a_bad_value_is_named_with_what_it_must_be() {
        for (table, expected) in [
            (r#"{"time-limit": 1}"#, "unknown key `time-limit`; choose from url, time-limit-ms,"),
            (r#"{"time-limit-ms": "1s"}"#, "`time-limit-ms` must be a whole number"),
            (r#"{"memory-limit-mib": 0}"#, "`memory-limit-mib` must be a whole number"),
            (r#"{"stack-limit-mib": 1.5}"#, "`stack-limit-mib` must be a whole number"),
            (r#"{"float-tolerance": null}"#, "`float-tolerance` must be a number from 0 up"),
            (r#"{"checker": 1}"#, "`checker` must be a string"),
            (r#"{"interactor": []}"#, "`interactor` must be a string, or a list"),
            (r#"{"convention": "domjudge"}"#, "`convention` must be \"testlib\" or \"kattis\""),
            (r#"{"compare": "words"}"#, "`compare` must be \"lines\" or \"tokens\""),
            (r#"{"ignore-case": "yes"}"#, "`ignore-case` must be true or false"),
            (r#"{"output-file": "../x"}"#, "`output-file` must be a plain file name"),
            (r#"{"provided-crates": "proconio"}"#, "`provided-crates` must be a list"),
            (r#"{"checker": "c", "float-tolerance": 1}"#, "`checker` takes the place of"),
            (r#"{"interactor": "i", "input-file": "x"}"#, "`interactor` takes the place of"),
            (
                r#"{"interactor": "i", "checker": "c", "convention": "kattis"}"#,
                "`interactor` takes the place of `checker`",
            ),
            (r#"{"needs-answer": false}"#, "`needs-answer = false` needs a `checker`"),
            (r#"{"compare": "lines", "float-tolerance": 1}"#, "`float-tolerance` needs"),
            ("true", "this must be a table"),
        ] {
            assert!(parse(table).err().unwrap().to_string().starts_with(expected), "{table}");
        }
    }
}
