//! Reads a crate's files into one tree: conditions decided, modules and includes inlined.

mod builtins;
mod cfg;
mod modules;
mod strip;

use std::ops::Range;
use std::path::{Path, PathBuf};

use super::syntax::item::{is_boundary, items};
use super::syntax::lexer::lex;
use super::syntax::role::Role;
use super::syntax::{code, keep, Edits, Group, Origin, Token, Tokens};
use super::{refusal, Unit};
use crate::error::{Error, Result};
use builtins::Expansion;
use cp_system::Snapshot;

/// Files can include each other many times over, so the total needs a bound.
const MAX_CRATE_MIB: usize = 32;

/// Where the tokens at hand are.
#[derive(Clone)]
struct Place {
    file: PathBuf,
    /// What `#[path]` is relative to.
    path_base: PathBuf,
    /// Where `mod name;` looks.
    module_base: PathBuf,
    depth: usize,
    in_macro: bool,
    holds_items: bool,
}

impl Place {
    fn of_file(file: PathBuf, depth: usize) -> Self {
        let folder = file.parent().map(Path::to_path_buf).unwrap_or_default();
        let (path_base, module_base) = (folder.clone(), folder);
        Self { file, path_base, module_base, depth, in_macro: false, holds_items: true }
    }
}

/// Tokens to take out, and those to put in their place.
type Edit = (Range<usize>, Vec<Token>);

pub struct Loader<'a> {
    unit: &'a Unit,
    is_library: bool,
    sources: &'a Snapshot,
    open_files: Vec<&'static str>,
    /// The crate's macros so far that hide one of std's.
    own_macros: Vec<&'static str>,
    loaded_bytes: usize,
    /// The path and text of each file read.
    pub files: Vec<(&'static str, &'static str)>,
}

impl<'a> Loader<'a> {
    pub fn new(unit: &'a Unit, is_library: bool, sources: &'a Snapshot) -> Self {
        let (open_files, own_macros, files) = Default::default();
        Self { unit, is_library, sources, open_files, own_macros, loaded_bytes: 0, files }
    }

    pub fn load_crate(&mut self) -> Result<Group> {
        let origin = Origin { file: keep(self.unit.root.display().to_string()), line: 1 };
        let mut root = self.load_file(&Place::of_file(self.unit.root.clone(), 0), origin)?;
        if cfg::is_disabled(&root.tokens) {
            root.tokens.clear();
        }
        Ok(root)
    }

    /// Treats the rules of another crate's macro as this crate's code, which is what expanding
    /// them here does.
    pub fn adopt_rules(&mut self, rules: &mut Group) -> Result {
        cfg::decide_conditions(rules, self.unit, true)?;
        self.inline(
            rules,
            &Place { in_macro: true, holds_items: false, ..Place::of_file(PathBuf::new(), 0) },
        )
    }

    fn load_file(&mut self, place: &Place, asked_at: Origin) -> Result<Group> {
        let (file, text) =
            self.read(&place.file).map_err(|message| refusal(self.unit, asked_at, &message))?;
        let mut group = lex(text, file, place.depth).map_err(|error| {
            Error::Compile(format!("error: {}\n --> {}", error.message, error.origin))
        })?;
        let first = group.tokens.first_mut().unwrap_or(&mut group.close);
        if place.depth > 0 && first.before.starts_with("#!") {
            first.before = first.before.trim_start_matches(|character| character != '\n');
        }
        cfg::decide_conditions(&mut group, self.unit, false)?;
        if self.is_library {
            strip::comments_and_lints(&mut group);
        }
        if !cfg::is_disabled(&group.tokens) {
            self.open_files.push(file);
            self.inline(&mut group, place)?;
            self.open_files.pop();
        }
        Ok(group)
    }

    /// The file's real path, and its text as rustc would lex it.
    fn read(&mut self, path: &Path) -> Result<(&'static str, &'static str), String> {
        let unreadable = |error| format!("cannot read {}: {error}", path.display());
        let bytes = self.sources.read(path).map_err(unreadable)?;
        let file = keep(cp_system::files::resolve(path).map_err(unreadable)?.display().to_string());
        if self.open_files.contains(&file) {
            let file = cp_system::text::path(file.as_ref());
            return Err(format!("{file} is a part of itself; break the cycle"));
        }
        let Ok(text) = String::from_utf8(bytes) else {
            return Err(format!("{file} is not UTF-8; save it as UTF-8"));
        };
        let text = keep(text.strip_prefix('\u{FEFF}').unwrap_or(&text).replace("\r\n", "\n"));
        self.loaded_bytes += text.len() + file.len();
        if self.loaded_bytes > MAX_CRATE_MIB << 20 {
            return Err(format!("the crate is over {MAX_CRATE_MIB} MiB; split it"));
        }
        self.files.push((file, text));
        Ok((file, text))
    }

    fn inline(&mut self, group: &mut Group, place: &Place) -> Result {
        let tokens = &mut group.tokens;
        let mut edits = Edits::default();
        let mut index = 0;
        while index < tokens.len() {
            let edit = match self.module_at(tokens, index, place)? {
                None => self.builtin_at(tokens, index, place)?,
                module => module,
            };
            if let Some((range, replacement)) = edit {
                index = range.end;
                edits.replace(range, replacement);
                continue;
            }
            let role = Role::of(tokens, index);
            let previous = tokens.behind(index, 1);
            if let Role::Rules { name, .. } = role {
                self.own_macros.extend(builtins::is_builtin(name).then_some(name));
            }
            if let Some(inner) = tokens[index]
                .group
                .as_mut()
                .filter(|_| !role.is_quoted() && !role.is_exported_rules())
            {
                let in_macro = place.in_macro || role.is_macro();
                // Macros such as `cfg_if!` pass on the items in their braces.
                let holds_items = place.holds_items
                    && (role.is_opaque() || place.in_macro && matches!(previous, "[" | "else"));
                self.inline(
                    inner,
                    &Place { depth: place.depth + 1, in_macro, holds_items, ..place.clone() },
                )?;
            }
            index += 1;
        }
        edits.apply(group);
        Ok(())
    }

    /// The edit for a call of `include!`, `env!` or their kin whose name is at `index`.
    fn builtin_at(
        &mut self,
        tokens: &[Token],
        index: usize,
        place: &Place,
    ) -> Result<Option<Edit>> {
        let Some(call) = builtins::call_at(tokens, index, &self.own_macros) else {
            return Ok(None);
        };
        let path = match builtins::expand(tokens, index, self.unit, &place.file) {
            None => return Ok(None),
            Some(Expansion::Code(text)) => return Ok(Some((call, code(text)))),
            Some(Expansion::File(path)) => path,
        };
        let mut start = call.start;
        while tokens.behind(start, 2) == "#" && tokens.behind(start, 1) == "[" {
            start -= 2;
        }
        let has_semicolon = tokens.text(call.end) == ";";
        let holds_items = place.holds_items
            && is_boundary(tokens, start)
            && (has_semicolon || tokens[index + 2].text == "{");
        let file = self.load_file(
            &Place { holds_items, ..Place::of_file(path, place.depth + 1) },
            tokens[index].origin,
        )?;
        if !holds_items {
            return Ok(Some((call, vec![file.enclose("()")])));
        }
        // Each item gets a copy of the call's attributes.
        let attributes = &tokens[start..call.start];
        let copies = items(&file.tokens)
            .into_iter()
            .flat_map(|item| [attributes, &file.tokens[item.range()]].concat());
        Ok(Some((start..call.end + usize::from(has_semicolon), copies.collect())))
    }
}
