//! A problem's `[package.metadata.judge]` table.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::json::Json;
use cp_system::process::Limits;

const KEYS: [&str; 9] = [
    "url",
    "time-limit-ms",
    "memory-limit-mib",
    "address-space-limit-mib",
    "stack-limit-mib",
    "output-limit-mib",
    "source-limit-bytes",
    "float-tolerance",
    "checker",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Comparison {
    Lines,
    Floats { tolerance: f64 },
    Checker(PathBuf),
}

#[derive(Clone)]
pub struct Settings {
    pub limits: Limits,
    pub source_limit: u64,
    pub comparison: Comparison,
}

impl Settings {
    /// `table` is `Null` for a member that has none.
    pub(super) fn parse(table: &Json, folder: &Path) -> Result<Self, String> {
        let members = match table {
            Json::Object(members) => &members[..],
            Json::Null => &[],
            _ => return Err("this must be a table".into()),
        };
        if let Some((key, _)) = members.iter().find(|(key, _)| !KEYS.contains(&key.as_str())) {
            return Err(format!("unknown key `{key}`; choose from {}", KEYS.join(", ")));
        }
        // Not by indexing: Cargo gives `null` for `inf` and `nan`, which must not pass for absent.
        let get = |key: &str| members.iter().find(|(name, _)| name == key).map(|(_, value)| value);
        let number = |key: &str, wanted: &str, is_valid: fn(&f64) -> bool| {
            let check = |value: &Json| {
                value.as_number().filter(is_valid).ok_or(format!("`{key}` must be {wanted}"))
            };
            get(key).map(check).transpose()
        };
        let whole = |key: &str| {
            let is_valid = |value: &f64| value.fract() == 0.0 && (1.0..=1e9).contains(value);
            number(key, "a whole number from 1 to 1000000000", is_valid)
                .map(|value| value.map(|value| value as u64))
        };
        let mebibytes = |key: &str| whole(key).map(|value| value.map(|value| value << 20));
        let string = |key: &str| {
            get(key)
                .map(|value| value.as_str().ok_or(format!("`{key}` must be a string")))
                .transpose()
        };

        string("url")?;
        let tolerance =
            number("float-tolerance", "a number from 0 up, such as 1e-6", |value| *value >= 0.0)?;
        let comparison = match (tolerance, string("checker")?) {
            (None, None) => Comparison::Lines,
            (Some(tolerance), None) => Comparison::Floats { tolerance },
            (None, Some(checker)) => Comparison::Checker(folder.join(checker)),
            _ => return Err("`checker` takes the place of `float-tolerance`; remove one".into()),
        };
        let memory = mebibytes("memory-limit-mib")?.unwrap_or(256 << 20);
        let limits = Limits {
            cpu: Duration::from_millis(whole("time-limit-ms")?.unwrap_or(2000)),
            memory,
            address_space: mebibytes("address-space-limit-mib")?,
            stack: mebibytes("stack-limit-mib")?.unwrap_or(memory),
            output: mebibytes("output-limit-mib")?.unwrap_or(64 << 20),
        };
        Ok(Self {
            limits,
            source_limit: whole("source-limit-bytes")?.unwrap_or(65_535),
            comparison,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(table: &str) -> Result<Settings, String> {
        Settings::parse(&Json::parse(table).unwrap(), Path::new("p"))
    }

    #[test]
    fn an_empty_table_gives_the_documented_defaults() {
        let Settings { limits, source_limit, comparison } = parse("{}").unwrap();
        assert_eq!((limits.cpu.as_millis(), limits.address_space), (2000, None));
        assert_eq!([limits.memory, limits.stack, limits.output], [256 << 20, 256 << 20, 64 << 20]);
        assert_eq!((source_limit, comparison), (65_535, Comparison::Lines));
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
            (r#"{"checker": "c", "float-tolerance": 1}"#, "`checker` takes the place of"),
            ("true", "this must be a table"),
        ] {
            assert!(parse(table).err().unwrap().starts_with(expected), "{table}");
        }
    }
}
