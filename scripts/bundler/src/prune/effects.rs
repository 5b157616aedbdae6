//! Code that acts without being named: global attributes, and impls inside macros or functions.

use std::collections::{HashMap, HashSet};

use super::impl_header::ImplHeader;
use crate::syntax::item::end_of_header;
use crate::syntax::role::{is_macro_call, is_std_macro, Role};
use crate::syntax::{Kind, Token, Tokens};

type Name = &'static str;

/// Stands for every macro that gets its name from another's argument.
const UNNAMED: Name = "$";

pub enum Effect {
    None,
    /// An impl needs a type or trait of its own crate, so it is idle until one of these is named.
    OnTypes(Vec<Name>),
    Always,
}

/// What a stretch of tokens holds.
#[derive(Default)]
struct Contents {
    is_global: bool,
    has_outward_impl: bool,
    words: HashSet<Name>,
    calls: HashSet<Name>,
    /// Macros' arguments, which may be macros too.
    passed: HashSet<Name>,
}

#[derive(Default)]
pub struct Effects {
    /// All macros of one name together.
    macros: HashMap<Name, Contents>,
    /// For each `use a as b`, from `b` to `a`.
    renames: HashMap<Name, Vec<Name>>,
    types: HashSet<Name>,
    aliases: HashSet<Name>,
    /// Types that a macro may define.
    pub generated: HashSet<Name>,
    /// Functions, constants and statics.
    pub values: HashSet<Name>,
}

impl Effects {
    pub fn survey(libraries: &[Token]) -> Self {
        let mut effects = Self::default();
        effects.declarations(libraries, Role::Code, false);
        for (name, sources) in &effects.renames {
            if !sources
                .iter()
                .all(|source| effects.macros.contains_key(source) && source.starts_with("__"))
            {
                effects.aliases.insert(name);
            }
        }
        // If some macro writes `type $name`, any type that it is given may be an alias.
        if effects.aliases.contains("$") {
            effects.aliases.extend(&effects.generated);
        }
        effects.types.extend(&effects.generated);
        effects
    }

    pub fn is_macro(&self, name: &str) -> bool {
        self.macros.contains_key(name)
    }

    /// `setting` is the macro that the tokens are in, if any. In an impl, `type` makes no alias.
    fn declarations(&mut self, tokens: &[Token], setting: Role, in_impl: bool) {
        let mut follows_impl = false;
        let mut in_import = false;
        for (index, token) in tokens.iter().enumerate() {
            let name = token.name();
            match tokens.behind(index, 1) {
                "struct" | "enum" | "union" | "trait" if setting.is_macro() => {
                    self.generated.extend([name])
                }
                "struct" | "enum" | "union" | "trait" => self.types.extend([name]),
                "type" if !in_impl => self.aliases.extend([name]),
                "as" if in_import => self.note_rename(tokens, index),
                "fn" | "const" | "static" => self.values.extend([name]),
                _ if setting.is_opaque() && name.starts_with(char::is_uppercase) => {
                    self.generated.extend([name])
                }
                _ => {}
            }
            let role = Role::of(tokens, index);
            if let Role::Rules { name, .. } = role {
                let name = if tokens.behind(index, 2) == "$" { UNNAMED } else { name };
                self.macros.entry(name).or_default().add(token.inner());
            }
            if in_import {
                token.inner().each(&mut |tokens, index| {
                    if tokens.behind(index, 1) == "as" {
                        self.note_rename(tokens, index);
                    }
                });
            } else {
                let is_impl_body = follows_impl && token.text == "{";
                let is_users_macro = role.is_opaque() || matches!(role, Role::Rules { .. });
                let inner = if is_users_macro && !setting.is_opaque() { role } else { setting };
                self.declarations(
                    token.inner(),
                    inner,
                    is_impl_body || in_impl && token.text != "{",
                );
            }
            in_import = name == "use" || in_import && name != ";";
            follows_impl = is_impl_item(tokens, index)
                || name == "trait"
                || follows_impl && !matches!(name, "{" | ";");
        }
    }

    /// `index` is that of `b` in `a as b`.
    fn note_rename(&mut self, tokens: &[Token], index: usize) {
        let source = tokens.behind(index, 2).trim_start_matches("r#");
        self.renames.entry(tokens[index].name()).or_default().push(source);
    }

    /// What `tokens` do even if nothing names them, with the macros that they call.
    pub fn of(&self, tokens: &[Token]) -> Effect {
        let own = Contents::of(tokens);
        let all = self.with_callees(&own);
        if all.iter().any(|contents| contents.is_global) {
            Effect::Always
        } else if all.iter().any(|contents| contents.has_outward_impl) {
            self.of_impl(all.iter().flat_map(|contents| contents.words.iter().copied()))
        } else {
            Effect::None
        }
    }

    /// Whether `tokens` may define a macro, whose name then stands nowhere after `macro_rules!`.
    pub fn may_define_macros(&self, tokens: &[Token]) -> bool {
        self.with_callees(&Contents::of(tokens))
            .iter()
            .any(|contents| contents.words.contains("macro_rules"))
    }

    fn with_callees<'a>(&'a self, own: &'a Contents) -> Vec<&'a Contents> {
        let callees = |contents: &'a Contents| {
            let is_unknown = |name: &&str| {
                !self.is_macro(name) && !self.renames.contains_key(name) && !is_std_macro(name)
            };
            let unnamed = contents.calls.iter().any(is_unknown).then_some(UNNAMED);
            contents.calls.iter().chain(&contents.passed).copied().chain(unnamed)
        };
        let mut all = vec![own];
        let mut seen = HashSet::new();
        let mut pending: Vec<Name> = callees(own).collect();
        while let Some(name) = pending.pop() {
            if seen.insert(name) {
                pending.extend(self.renames.get(name).into_iter().flatten());
                pending.extend(self.macros.get(name).into_iter().flat_map(callees));
                all.extend(self.macros.get(name));
            }
        }
        all
    }

    /// The effect of an impl whose header is made of some of `words`.
    pub fn of_impl(&self, words: impl Iterator<Item = Name>) -> Effect {
        let mut types = Vec::new();
        for word in words {
            if self.aliases.contains(word) {
                return Effect::Always;
            }
            types.extend(self.types.get(word));
        }
        if types.is_empty() {
            return Effect::Always;
        }
        Effect::OnTypes(types)
    }
}

impl Contents {
    fn of(tokens: &[Token]) -> Self {
        let mut contents = Self::default();
        contents.add(tokens);
        contents
    }

    fn add(&mut self, tokens: &[Token]) {
        tokens.each(&mut |tokens, index| {
            let token = &tokens[index];
            match Role::of(tokens, index) {
                Role::Attribute => {
                    self.is_global |= GLOBAL_ATTRIBUTES.iter().any(|name| token.inner().has(name))
                }
                Role::Arguments("global_asm") => self.is_global = true,

                role if role.is_opaque() => {
                    self.passed.extend(token.inner().iter().map(Token::name))
                }
                _ => {}
            }
            if token.kind == Kind::Ident {
                self.words.insert(token.name());
                self.calls.extend(is_macro_call(tokens, index).then_some(token.name()));
            }
            self.has_outward_impl |=
                is_impl_item(tokens, index) && !is_on_a_neighbour(tokens, index);
        });
    }
}

const GLOBAL_ATTRIBUTES: [&str; 6] =
    ["global_allocator", "no_mangle", "export_name", "used", "link_section", "panic_handler"];

/// Tells an impl from `impl Trait` as a type.
fn is_impl_item(tokens: &[Token], index: usize) -> bool {
    tokens[index].text == "impl"
        && !matches!(tokens.behind(index, 1), ":" | "->" | "&" | "mut" | "<" | "=")
}

/// Whether the impl at `index` is on a type that is declared beside it, and so goes where it goes.
fn is_on_a_neighbour(tokens: &[Token], index: usize) -> bool {
    let Some(body) = end_of_header(tokens, index) else { return false };
    let own_type = ImplHeader::parse(&tokens[index + 1..body]).type_part;
    let length = 1 + usize::from(own_type.text(0) == "$");
    matches!(own_type.text(length), "" | "<")
        && tokens.windows(length + 1).any(|declaration| {
            matches!(declaration[0].text, "struct" | "enum" | "union")
                && (0..length).all(|offset| declaration[offset + 1].text == own_type.text(offset))
        })
}
