//! The macros of std that read the machine they are compiled on: `include!`, `env!` and their kin.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::syntax::literal::string_value;
use crate::syntax::role::{is_macro_call, std_call_start};
use crate::syntax::{split_at_commas, Token, Tokens};
use crate::Unit;

pub enum Expansion {
    Code(String),
    /// Source to be read in the call's place.
    File(PathBuf),
}

pub fn is_builtin(name: &str) -> bool {
    matches!(name, "include" | "include_str" | "include_bytes" | "env" | "option_env")
}

/// The tokens of the call whose name is at `index`, unless one of `own_macros` hides std's.
pub fn call_at(tokens: &[Token], index: usize, own_macros: &[&str]) -> Option<Range<usize>> {
    let name = tokens[index].text;
    if !is_builtin(name) || !is_macro_call(tokens, index) {
        return None;
    }
    let start = std_call_start(tokens, index)?;
    (start < index || !own_macros.contains(&name)).then_some(start..index + 3)
}

/// A refusal that counts only if the code around it is kept and compiled. It may stay in a good
/// bundle, so `message` must hold no local path.
pub fn compile_error(unit: &Unit, message: &str) -> String {
    format!("::core::compile_error!({:?})", format!("cannot bundle `{}`: {message}", unit.package))
}

/// What stands for the call at `index` in `file`. `None` leaves the call to the judge.
pub fn expand(tokens: &[Token], index: usize, unit: &Unit, file: &Path) -> Option<Expansion> {
    let name = tokens[index].text;
    let refuse = |message: &str| Some(Expansion::Code(compile_error(unit, message)));
    let Some(argument) = first_argument(&tokens[index + 2], unit) else {
        return refuse(&format!("the argument of `{name}!` is not known; make it a literal"));
    };
    if name.ends_with("env") {
        let value = unit.environment.get(&argument).filter(|_| argument != "CARGO_MANIFEST_DIR");
        return match (name, value) {
            ("env", Some(value)) => Some(Expansion::Code(format!("{value:?}"))),
            (_, Some(value)) => {
                Some(Expansion::Code(format!("::core::option::Option::Some({value:?})")))
            }
            ("option_env", None) if !argument.starts_with("CARGO") => None,
            _ => {
                refuse(&format!("the judge will not have {argument}; write its value in the code"))
            }
        };
    }

    let path = match file.parent() {
        Some(folder) => folder.join(&argument),
        None if Path::new(&argument).is_absolute() => PathBuf::from(&argument),
        None => {
            return refuse(&format!(
                "{argument} depends on where the macro is called; move `{name}!` out of it"
            ))
        }
    };
    if !path.is_file() {
        return refuse("this file is missing; create it or mend the path");
    }
    if name == "include" {
        return Some(Expansion::File(path));
    }
    match (name, std::fs::read(&path).map(String::from_utf8)) {
        (_, Err(error)) => refuse(&format!("cannot read this file: {error}")),
        ("include_str", Ok(Ok(text))) => Some(Expansion::Code(format!("{text:?}"))),
        ("include_str", _) => refuse("this file is not UTF-8; use `include_bytes!`"),
        (_, Ok(text)) => {
            let bytes = text.map_or_else(|error| error.into_bytes(), String::into_bytes);
            Some(Expansion::Code(format!("b\"{}\"", bytes.escape_ascii())))
        }
    }
}

fn first_argument(arguments: &Token, unit: &Unit) -> Option<String> {
    evaluate(split_at_commas(arguments.inner()).next()?, unit)
}

fn evaluate(expression: &[Token], unit: &Unit) -> Option<String> {
    let last = expression.last()?;
    match expression.behind(expression.len(), 3) {
        "concat" => split_at_commas(last.inner()).map(|part| evaluate(part, unit)).collect(),
        "env" => unit.environment.get(&first_argument(last, unit)?).cloned(),
        _ => string_value(last).filter(|_| expression.len() == 1),
    }
}
