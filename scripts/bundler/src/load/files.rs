//! Reads the files of one crate into one tree.
//!
//! ```text
//! include!("tables.rs");   =>   /* the items of tables.rs */
//! 2 * include!("sum.rs")   =>   2 * (1 + 2)
//! ```

use std::ops::Range;
use std::path::{Path, PathBuf};

use cp_system::Snapshot;
use cp_toolchain::Unit;

use super::builtins::{is_builtin, Builtins};
use super::{conditions, strip};
use crate::dependencies;
use crate::error::{Cause, Fault};
use crate::syntax::item::{is_boundary, items};
use crate::syntax::lexer::lex;
use crate::syntax::role::Role;
use crate::syntax::{keep, Edits, Group, Name, Origin, Token, Tokens};

/// Files can include each other many times over, so the total needs a bound.
const MAX_CRATE_MIB: usize = 32;

/// Where the tokens at hand are.
#[derive(Clone)]
pub struct Place {
    pub file: PathBuf,
    /// What `#[path]` is relative to.
    pub path_base: PathBuf,
    /// Where `mod name;` looks.
    pub module_base: PathBuf,
    pub depth: usize,
    /// The outermost macro around the tokens, if there is one.
    pub setting: Role,
    pub holds_items: bool,
}

impl Place {
    pub fn of_file(file: PathBuf, depth: usize) -> Self {
        let folder = folder_of(&file).to_path_buf();
        let (path_base, module_base) = (folder.clone(), folder);
        Self { file, path_base, module_base, depth, setting: Role::Code, holds_items: true }
    }
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// Tokens to take out, and those to put in their place.
pub type Edit = (Range<usize>, Vec<Token>);

pub struct Loader<'a> {
    pub unit: &'a Unit,
    snapshot: &'a Snapshot,
    /// Whether comments go, as they do in a library.
    pub strips: bool,
    /// The crate's macros so far that hide one of std's.
    pub hidden_builtins: Vec<Name>,
    /// The path and text of each file read.
    pub files: Vec<(&'static str, &'static str)>,
    open_files: Vec<&'static str>,
    loaded_bytes: usize,
}

impl<'a> Loader<'a> {
    pub fn new(unit: &'a Unit, snapshot: &'a Snapshot) -> Self {
        let (hidden_builtins, files, open_files) = Default::default();
        Self { unit, snapshot, strips: false, hidden_builtins, files, open_files, loaded_bytes: 0 }
    }

    pub fn load_crate(&mut self) -> Result<Group, Fault> {
        let origin = dependencies::manifest(self.unit);
        let mut root = self.load_file(&Place::of_file(self.unit.root.clone(), 0), origin)?;
        if conditions::is_disabled(&root.tokens) {
            root.tokens.clear();
        }
        self.builtins().inline(&mut root);
        Ok(root)
    }

    fn builtins(&self) -> Builtins<'_> {
        Builtins {
            unit: self.unit,
            snapshot: self.snapshot,
            caller: None,
            hidden: &self.hidden_builtins,
        }
    }

    pub fn load_file(&mut self, place: &Place, asked_at: Origin) -> Result<Group, Fault> {
        let (file, text) = self.read(&place.file).map_err(|cause| (asked_at, cause))?;
        let mut group = lex(text, file, place.depth)
            .map_err(|(origin, error)| (origin, Cause::Syntax(error)))?;
        let first = group.tokens.first_mut().unwrap_or(&mut group.close);
        if place.depth > 0 && first.before.starts_with("#!") {
            first.before = first.before.trim_start_matches(|character| character != '\n');
        }
        conditions::decide(&mut group, self.unit)?;
        if self.strips {
            strip::comments_and_lints(&mut group);
        }
        if !conditions::is_disabled(&group.tokens) {
            self.open_files.push(file);
            self.inline(&mut group, place)?;
            self.open_files.pop();
        }
        Ok(group)
    }

    /// The file's real path, and its text as rustc would lex it.
    fn read(&mut self, path: &Path) -> Result<(&'static str, &'static str), Cause> {
        let unreadable = |error: std::io::Error| Cause::Unreadable(path.into(), error.kind());
        let real_path = cp_system::files::resolve(path).map_err(unreadable)?;
        let file = keep(real_path.display().to_string());
        if self.open_files.contains(&file) {
            return Err(Cause::PartOfItself(real_path));
        }
        let Ok(text) = String::from_utf8(self.snapshot.read(path).map_err(unreadable)?) else {
            return Err(Cause::NotUtf8(real_path));
        };
        let text = keep(text.strip_prefix('\u{FEFF}').unwrap_or(&text).replace("\r\n", "\n"));
        self.loaded_bytes += text.len() + file.len();
        if self.loaded_bytes > MAX_CRATE_MIB << 20 {
            return Err(Cause::TooLarge { limit_mib: MAX_CRATE_MIB });
        }
        self.files.push((file, text));
        Ok((file, text))
    }

    /// Replaces modules' declarations and `include!` with their files.
    pub fn inline(&mut self, group: &mut Group, place: &Place) -> Result<(), Fault> {
        let mut edits = Edits::default();
        let mut index = 0;
        while index < group.tokens.len() {
            let edit = match self.module_at(&group.tokens, index, place)? {
                None => self.include_at(&group.tokens, index, place)?,
                module => module,
            };
            if let Some((range, replacement)) = edit {
                index = range.end;
                edits.replace(range, replacement);
            } else {
                self.enter(&mut group.tokens, index, place)?;
                index += 1;
            }
        }
        edits.apply(group);
        Ok(())
    }

    fn enter(&mut self, tokens: &mut [Token], index: usize, outer: &Place) -> Result<(), Fault> {
        let role = Role::of(tokens, index);
        let previous = tokens.behind(index, 1);
        if role == Role::Rules && is_builtin(previous) {
            self.hidden_builtins.push(previous);
        }
        let Some(inner) = &mut tokens[index].group else { return Ok(()) };
        if role.is_quoted() {
            return Ok(());
        }
        let in_macro = outer.setting.is_macro();
        // Macros such as `cfg_if!` pass on the items in their braces.
        let passes_items = role.is_opaque() || in_macro && matches!(previous, "[" | "else");
        let place = Place {
            depth: outer.depth + 1,
            setting: if in_macro { outer.setting } else { role },
            holds_items: outer.holds_items && passes_items,
            ..outer.clone()
        };
        self.inline(inner, &place)
    }

    /// The edit for an `include!` whose name is at `index`. `Builtins` refuses any that is left.
    fn include_at(
        &mut self,
        tokens: &[Token],
        index: usize,
        place: &Place,
    ) -> Result<Option<Edit>, Fault> {
        if tokens[index].text != "include" || place.setting == Role::Rules {
            return Ok(None);
        }
        let builtins = self.builtins();
        let Some(call) = builtins.call_at(tokens, index) else { return Ok(None) };
        let Ok(path) = builtins.file("include", &tokens[index + 2]) else { return Ok(None) };

        let mut start = call.start;
        while tokens.behind(start, 2) == "#" && tokens.behind(start, 1) == "[" {
            start -= 2;
        }
        let has_semicolon = tokens.text(call.end) == ";";
        let holds_items = place.holds_items
            && is_boundary(tokens, start)
            && (has_semicolon || tokens[index + 2].text == "{");
        let inner = Place { holds_items, ..Place::of_file(path, place.depth + 1) };
        let file = self.load_file(&inner, tokens[index].origin)?;
        if !holds_items {
            return Ok(Some((call, vec![file.enclose("()")])));
        }
        // Each item gets a copy of the call's attributes.
        let mut copies = Vec::new();
        for item in items(&file.tokens) {
            copies.extend_from_slice(&tokens[start..call.start]);
            copies.extend_from_slice(&file.tokens[item.range()]);
        }
        Ok(Some((start..call.end + usize::from(has_semicolon), copies)))
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    #[test]
    fn an_included_file_is_items_or_one_expression() {
        let source = r#"#[cfg(unix)] include!("items"); const C: u8 = 2 * include!("sum");"#;
        let crates = Crates::new(&[("app", source)]);
        crates.write("app/items", "fn a() {} fn b() {}");
        crates.write("app/sum", "1 + 2");
        crates
            .whole()
            .has("#[cfg(unix)] fn a() {} #[cfg(unix)] fn b() {} const C: u8 = 2 * (1 + 2);");
    }
}
