//! Inlines the macros of std that read the machine they are compiled on.
//!
//! ```text
//! env!("CARGO_PKG_NAME")       =>   concat!("algo")
//! include_str!("primes.txt")   =>   concat!("2 3 5\n")
//! env!("HOME")                 =>   ::core::compile_error!("cannot bundle ...")
//! ```

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::{fs, io};

use cp_system::Snapshot;
use cp_toolchain::Unit;

use super::files::folder_of;
use crate::error::Cause;
use crate::syntax::literal::string_value;
use crate::syntax::role::{is_macro_call, std_call_start, Role};
use crate::syntax::{code, split_at_commas, Edits, Group, Name, Token, Tokens};

/// What the calls in some code depend on.
pub struct Builtins<'a> {
    pub unit: &'a Unit,
    pub snapshot: &'a Snapshot,
    /// The file that calls the macro whose rules these are. `None` outside rules.
    pub caller: Option<&'a str>,
    /// The crate's own macros, which hide those of std.
    pub hidden: &'a [Name],
}

impl Builtins<'_> {
    /// Leaves the rules of macros alone, as what they read depends on their callers.
    pub fn inline(&self, group: &mut Group) {
        let mut edits = Edits::default();
        let mut index = 0;
        while index < group.tokens.len() {
            let role = Role::of(&group.tokens, index);
            if let Some(call) = self.call_at(&group.tokens, index) {
                match self.value(group.tokens[index].text, &group.tokens[index + 2]) {
                    Ok(None) => {}
                    Ok(Some(value)) => edits.replace(call, code(value)),
                    Err(cause) => edits.replace(call, code(compile_error(self.unit, &cause))),
                }
                index += 2;
            } else if role != Role::Rules && !role.is_quoted() {
                if let Some(inner) = &mut group.tokens[index].group {
                    self.inline(inner);
                }
            }
            index += 1;
        }
        edits.apply(group);
    }

    /// The tokens of the call whose name is at `index`.
    pub fn call_at(&self, tokens: &[Token], index: usize) -> Option<Range<usize>> {
        let name = tokens[index].text;
        if !is_builtin(name) || !is_macro_call(tokens, index) {
            return None;
        }
        let start = std_call_start(tokens, index)?;
        if start == index && self.hidden.contains(&name) {
            return None;
        }
        Some(start..index + 3)
    }

    /// The file that the arguments of a call name.
    pub fn file(&self, name: Name, arguments: &Token) -> Result<PathBuf, Cause> {
        let path = self.first_argument(arguments).ok_or(Cause::UnknownArgument(name))?;
        let path = folder_of(Path::new(self.caller.unwrap_or(arguments.origin.file))).join(path);
        fs::metadata(&path).map_err(|error| Cause::IncludedFile(error.kind()))?;
        Ok(path)
    }

    /// No value is a bare literal, which might choose another rule of a macro that is given it.
    /// `None` leaves the call to the judge.
    fn value(&self, name: Name, arguments: &Token) -> Result<Option<String>, Cause> {
        let unreadable = |error: io::Error| Cause::IncludedFile(error.kind());
        match name {
            "env" | "option_env" => self.variable(name, arguments),
            "include_str" => {
                let bytes = self.snapshot.read(&self.file(name, arguments)?).map_err(unreadable)?;
                let text = String::from_utf8(bytes)
                    .map_err(|_| Cause::IncludedFile(io::ErrorKind::InvalidData))?;
                Ok(Some(format!("concat!({text:?})")))
            }
            "include_bytes" => {
                let bytes = self.snapshot.read(&self.file(name, arguments)?).map_err(unreadable)?;
                Ok(Some(format!("(b\"{}\")", bytes.escape_ascii())))
            }
            // Loading has replaced every other `include!` whose file is there.
            _ => Err(self.file(name, arguments).err().unwrap_or(Cause::IncludeInRules)),
        }
    }

    fn variable(&self, name: Name, arguments: &Token) -> Result<Option<String>, Cause> {
        let variable = self.first_argument(arguments).ok_or(Cause::UnknownArgument(name))?;
        match self.unit.environment.get(&variable) {
            _ if variable == "CARGO_MANIFEST_DIR" => Err(Cause::MachineVariable(variable)),
            Some(value) if name == "env" => Ok(Some(format!("concat!({value:?})"))),
            Some(value) => Ok(Some(format!("::core::option::Option::Some({value:?})"))),
            None if name == "option_env" && !variable.starts_with("CARGO") => Ok(None),
            None => Err(Cause::MachineVariable(variable)),
        }
    }

    fn first_argument(&self, arguments: &Token) -> Option<String> {
        self.evaluate(split_at_commas(arguments.inner()).next()?)
    }

    fn evaluate(&self, expression: &[Token]) -> Option<String> {
        let last = expression.last()?;
        match expression.behind(expression.len(), 3) {
            "concat" => split_at_commas(last.inner()).map(|part| self.evaluate(part)).collect(),
            "env" => self.unit.environment.get(&self.first_argument(last)?).cloned(),
            _ if expression.len() == 1 => string_value(last),
            _ => None,
        }
    }
}

pub fn is_builtin(name: &str) -> bool {
    matches!(name, "include" | "include_str" | "include_bytes" | "env" | "option_env")
}

/// A refusal that counts only if the code around it is kept and compiled. It may stay in a good
/// bundle, so `cause` must hold no local path.
pub fn compile_error(unit: &Unit, cause: &Cause) -> String {
    format!("::core::compile_error!({:?})", format!("cannot bundle `{}`: {cause}", unit.package))
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    #[test]
    fn files_and_cargos_variables_are_inlined() {
        let source = r#"const A: T = (include_str!("a"), std::include_bytes!("a"),
            env!("CARGO_X"), option_env!("Y"));"#;
        let mut crates = Crates::new(&[("app", source)]);
        crates.write("app/a", "é\n");
        crates.units[0].environment.insert("CARGO_X".into(), "x".into());
        crates.whole().has(r#"(concat!("é\n"), (b"\xc3\xa9\n"), concat!("x"), option_env!("Y"))"#);
    }

    #[test]
    fn a_macro_of_the_crates_own_hides_stds() {
        let source = r#"macro_rules! env { ($a:tt) => {} } env!("HOME"); std::env!("HOME");"#;
        Crates::new(&[("app", source)]).whole().has(r#"env!("HOME"); ::core::compile_error!"#);
    }
}
