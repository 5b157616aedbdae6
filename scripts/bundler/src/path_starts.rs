//! The words in some code that may stand for a crate.

use std::collections::HashMap;

use super::syntax::role::{starts_path, Role};
use super::syntax::{Token, Tokens};

/// For each word, whether it surely starts a path. If not, it is only a macro's argument.
#[derive(Default)]
pub struct PathStarts(HashMap<&'static str, bool>);

#[derive(Clone, Copy, Default)]
struct Setting {
    enters_modules: bool,
    in_arguments: bool,
    in_import: bool,
}

impl PathStarts {
    pub fn in_crate(tokens: &[Token]) -> Self {
        let mut starts = Self::default();
        starts.add(tokens, Setting { enters_modules: true, ..Setting::default() });
        starts
    }

    /// Without the modules inside.
    pub fn in_module(tokens: &[Token]) -> Self {
        let mut starts = Self::default();
        starts.add(tokens, Setting::default());
        starts
    }

    /// Adds those in macros' rules, which resolve where the macro is called.
    pub fn add_rules(&mut self, tokens: &[Token]) {
        tokens.each(&mut |tokens, index| {
            if matches!(Role::of(tokens, index), Role::Rules { .. }) {
                self.add(
                    tokens[index].inner(),
                    Setting { enters_modules: true, ..Setting::default() },
                );
            }
        });
    }

    pub fn surely_has(&self, name: &str) -> bool {
        self.0.get(name) == Some(&true)
    }

    pub fn may_have(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    fn add(&mut self, tokens: &[Token], outer: Setting) {
        let mut setting = outer;
        for (index, token) in tokens.iter().enumerate() {
            match token.text {
                "use" | "extern" => setting.in_import = true,
                ";" | "fn" => setting.in_import = outer.in_import,
                _ => {}
            }
            if tokens.behind(index, 1) == "::" && !starts_path(tokens, index - 1) {
                continue;
            }
            let is_sure = setting.in_import || tokens.text(index + 1) == "::";
            if token.is_name() && (is_sure || setting.in_arguments) {
                *self.0.entry(token.name()).or_default() |= is_sure;
            }
            let role = Role::of(tokens, index);
            if setting.enters_modules || role != Role::Module {
                self.add(
                    token.inner(),
                    Setting { in_arguments: setting.in_arguments || role.is_opaque(), ..setting },
                );
            }
        }
    }
}
