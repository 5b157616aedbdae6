//! Reads a crate's files into one tree: conditions decided, modules and includes inlined.

use std::fs;
use std::path::{Path, PathBuf};

use super::builtins::{self, Expansion};
use super::syntax::item::{is_boundary, item_at, Item, ItemKind};
use super::syntax::lexer::lex;
use super::syntax::literal::string_value;
use super::syntax::role::Role;
use super::syntax::{code, keep, split_at_commas, Edits, Group, Origin, Token, Tokens};
use super::{cfg, refusal, strip, Unit};
use crate::error::{Error, Result};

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

pub struct Loader<'a> {
    unit: &'a Unit,
    is_library: bool,
    open_files: Vec<&'static str>,
    /// Macros that the crate defines so far, which hide std's of the same name.
    own_macros: Vec<&'static str>,
    loaded_bytes: usize,
    /// The path and text of each file read.
    pub files: Vec<(&'static str, &'static str)>,
}

impl<'a> Loader<'a> {
    pub fn new(unit: &'a Unit, is_library: bool) -> Self {
        let (open_files, own_macros, files) = Default::default();
        Self { unit, is_library, open_files, own_macros, loaded_bytes: 0, files }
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
        self.inline(rules, &Place { in_macro: true, ..Place::of_file(PathBuf::new(), 0) })
    }

    fn load_file(&mut self, place: &Place, asked_at: Origin) -> Result<Group> {
        let refuse = |message: String| refusal(self.unit, asked_at, &message);
        let unreadable = |error| refuse(format!("cannot read {}: {error}", place.file.display()));
        let path = crate::files::resolve(&place.file).map_err(unreadable)?;
        let file = keep(path.display().to_string());
        if self.open_files.contains(&file) {
            return Err(refuse(format!("{file} is a part of itself; break the cycle")));
        }
        let Ok(text) = String::from_utf8(fs::read(&path).map_err(unreadable)?) else {
            return Err(refuse(format!("{file} is not UTF-8; save it as UTF-8")));
        };
        // rustc makes the same two changes before it lexes.
        let text = keep(text.strip_prefix('\u{FEFF}').unwrap_or(&text).replace("\r\n", "\n"));
        self.loaded_bytes += text.len() + file.len();
        if self.loaded_bytes > MAX_CRATE_MIB << 20 {
            return Err(refuse(format!("the crate is over {MAX_CRATE_MIB} MiB; split it")));
        }
        self.files.push((file, text));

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
        self.open_files.push(file);
        if !cfg::is_disabled(&group.tokens) {
            self.inline(&mut group, place)?;
        }
        self.open_files.pop();
        Ok(group)
    }

    fn inline(&mut self, group: &mut Group, place: &Place) -> Result {
        let mut edits = Edits::default();
        let mut index = 0;
        while index < group.tokens.len() {
            let tokens = &mut group.tokens;
            if let Some(module) = module_at(tokens, index) {
                edits.replace(module.range(), self.module(tokens, &module, place)?);
                index = module.end;
                continue;
            }
            if [0, 1, 3].map(|offset| tokens.text(index + offset)) == ["mod", "$", ";"]
                && place.in_macro
            {
                let message = "a macro names this module's file; declare the module outside it";
                let body =
                    code(format!(" {{ {} }}", builtins::compile_error(self.unit, message) + ";"));
                edits.replace(index + 3..index + 4, body);
            }
            let role = Role::of(tokens, index);
            if let Role::Rules { name, .. } = role {
                self.own_macros.extend(builtins::is_builtin(name).then_some(name));
            }
            let call = builtins::call_at(tokens, index, &self.own_macros);
            if let Some((range, expansion)) = call.and_then(|range| {
                Some((range, builtins::expand(tokens, index, self.unit, &place.file)?))
            }) {
                let has_semicolon = tokens.text(range.end) == ";";
                let is_item = place.holds_items && is_boundary_or_attribute(tokens, range.start);
                let (replacement, is_spliced) = match expansion {
                    Expansion::Code(text) => (code(text), false),
                    Expansion::File(path) => {
                        let file = self.load_file(
                            &Place {
                                holds_items: is_item,
                                ..Place::of_file(path, place.depth + 1)
                            },
                            tokens[index].origin,
                        )?;
                        (included(file, is_item, tokens, range.start), is_item)
                    }
                };
                index = range.end + usize::from(is_spliced && has_semicolon);
                edits.replace(range.start..index, replacement);
                continue;
            }
            if let Some(inner) = tokens[index]
                .group
                .as_mut()
                .filter(|_| !role.is_quoted() && !role.is_exported_rules())
            {
                let in_macro = place.in_macro || role.is_macro();
                // Macros such as `cfg_if!` pass on the items in their braces.
                let holds_items = place.holds_items && role.is_opaque();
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

    /// The module with its body inline; one copy for each `#[cfg_attr(..., path = ...)]`.
    fn module(&mut self, tokens: &mut [Token], module: &Item, place: &Place) -> Result<Vec<Token>> {
        let path_of = |attribute: &[Token]| {
            attribute.get(2).filter(|_| attribute.text(0) == "path").and_then(string_value)
        };
        let mut variants = Vec::new();
        let mut others = Vec::new();
        for attribute in module.attributes(tokens, "cfg_attr") {
            let mut arguments = split_at_commas(attribute.get(1).map_or(&[], Token::inner));
            let predicate = super::print::text_of(arguments.next().unwrap_or(&[]));
            if let Some(path) = arguments.find_map(path_of) {
                variants.push((
                    format!("all({predicate}, not(any({})))", others.join(", ")),
                    Some(path),
                ));
                others.push(predicate);
            }
        }
        let path = module.attributes(tokens, "path").find_map(path_of);
        variants.push((format!("not(any({}))", others.join(", ")), path));

        let is_conditional = !others.is_empty() || module.attributes(tokens, "cfg").count() > 0;
        let mut copies = Vec::new();
        for (predicate, path) in variants {
            let mut body = tokens[module.body()].clone();
            if let Some(inner) = &mut body.group {
                let folder = path
                    .map_or(place.module_base.join(module.name), |path| place.path_base.join(path));
                let (path_base, module_base) = (folder.clone(), folder);
                let depth = place.depth + 1;
                self.inline(
                    inner,
                    &Place { path_base, module_base, depth, holds_items: true, ..place.clone() },
                )?;
            } else {
                let file = match locate(module.name, path, place) {
                    Ok(place) => self.load_file(&place, body.origin)?,
                    // Like rustc, mind a missing file only if the module is really compiled.
                    Err(message) if is_conditional || place.in_macro => {
                        let tokens = code(builtins::compile_error(self.unit, &message) + ";");
                        let mut file = Group { tokens, ..Group::empty() };
                        file.tokens[0].origin = body.origin;
                        file
                    }
                    Err(message) => return Err(refusal(self.unit, body.origin, &message)),
                };
                body = file.enclose(" {}");
            }
            if cfg::is_disabled(body.inner()) {
                continue;
            }
            if !others.is_empty() {
                copies.extend(code(format!("\n#[cfg({predicate})]")));
            }
            copies.extend(without_path_attributes(&tokens[module.start..module.body()]));
            copies.push(body);
        }
        Ok(copies)
    }
}

fn module_at(tokens: &[Token], index: usize) -> Option<Item> {
    let may_start = is_boundary(tokens, index) || tokens[index].text == "mod";
    let item = may_start.then(|| item_at(tokens, index))??;
    (item.kind == ItemKind::Module && item.end == item.keyword + 3).then_some(item)
}

fn is_boundary_or_attribute(tokens: &[Token], index: usize) -> bool {
    is_boundary(tokens, index) || Role::of(tokens, index - 1) == Role::Attribute
}

/// Follows rustc's rules for the file of `mod name;`.
fn locate(name: &str, path: Option<String>, place: &Place) -> Result<Place, String> {
    let at = |file| Place::of_file(file, place.depth + 1);
    if let Some(path) = path {
        let file = place.path_base.join(path);
        let missing = format!("module `{name}` has no file; create {}", file.display());
        return file.is_file().then(|| at(file)).ok_or(missing);
    }
    let folder = place.module_base.join(name);
    let (beside, within) = (place.module_base.join(format!("{name}.rs")), folder.join("mod.rs"));
    let shown = format!("{} or {}", beside.display(), within.display());
    match (beside.is_file(), within.is_file()) {
        (true, false) => Ok(Place { module_base: folder, ..at(beside) }),
        (false, true) => Ok(at(within)),
        (true, true) => Err(format!("module `{name}` has two files; remove {shown}")),
        (false, false) => Err(format!("module `{name}` has no file; create {shown}")),
    }
}

/// What stands for the `include!` at `start`: an expression in parentheses, or items.
fn included(file: Group, is_item: bool, tokens: &[Token], start: usize) -> Vec<Token> {
    if !is_item {
        return vec![file.enclose("()")];
    }
    // The first item inherits the call's attributes; every other one needs a copy.
    let mut first = start;
    while first >= 2 && tokens.behind(first, 2) == "#" && tokens.behind(first, 1) == "[" {
        first -= 2;
    }
    let mut spliced = Vec::new();
    for item in super::syntax::item::items(&file.tokens) {
        if item.start > 0 {
            spliced.extend_from_slice(&tokens[first..start]);
        }
        spliced.extend_from_slice(&file.tokens[item.range()]);
    }
    if spliced.is_empty() {
        return code("const _: () = ();");
    }
    spliced
}

fn without_path_attributes(header: &[Token]) -> Vec<Token> {
    let mut group = Group { tokens: header.to_vec(), ..Group::empty() };
    let mut edits = Edits::default();
    for (index, token) in header.iter().enumerate() {
        if Role::of(header, index) == Role::Attribute && token.inner().text(0) == "path" {
            edits.remove(index - 1..index + 1);
        }
    }
    edits.apply(&mut group);
    group.tokens
}
