//! Finds a module's file by rustc's rules, and puts its text in the declaration's place.

use std::ops::Range;

use super::{builtins, cfg, Edit, Loader, Place};
use crate::error::Result;
use crate::print::text_of;
use crate::refusal;
use crate::syntax::item::{is_boundary, item_at, Item, ItemKind};
use crate::syntax::literal::string_value;
use crate::syntax::{code, split_at_commas, Edits, Group, Origin, Token, Tokens};

impl Loader<'_> {
    /// The edit for a module whose declaration starts at `index`.
    pub(super) fn module_at(
        &mut self,
        tokens: &[Token],
        index: usize,
        place: &Place,
    ) -> Result<Option<Edit>> {
        if [0, 1, 3].map(|offset| tokens.text(index + offset)) == ["mod", "$", ";"] {
            // In a rule's pattern, the name is followed by its kind and not by `;`.
            let message = "a macro names this module's file; declare the module outside the macro";
            let body = self.refusing_body(message, tokens[index].origin);
            return Ok(Some((index + 3..index + 4, vec![body])));
        }
        let may_start = is_boundary(tokens, index) || tokens[index].text == "mod";
        let is_module = |item: &Item| item.kind == ItemKind::Module && item.end == item.keyword + 3;
        let Some(module) = may_start.then(|| item_at(tokens, index)).flatten().filter(is_module)
        else {
            return Ok(None);
        };

        let variants = variants(tokens, &module);
        let is_conditional = variants.len() > 1 || module.attributes(tokens, "cfg").count() > 0;
        let mut copies = Vec::new();
        for (predicate, path) in &variants {
            let declared = &tokens[module.body()];
            let body = match locate(module.name, path.as_deref(), declared, place) {
                Ok(inner) => self.body(declared, &inner)?,
                // Like rustc, mind a missing file only if the module is really compiled.
                Err(_) if is_conditional || place.in_macro => {
                    self.refusing_body("this module needs exactly one file", declared.origin)
                }
                Err(message) => return Err(refusal(self.unit, declared.origin, &message)),
            };
            if !cfg::is_disabled(body.inner()) {
                if variants.len() > 1 {
                    copies.extend(code(format!("\n#[cfg({predicate})]")));
                }
                copies.extend(without_paths(tokens, module.start..module.body()));
                copies.push(body);
            }
        }
        Ok(Some((module.range(), copies)))
    }

    fn body(&mut self, declared: &Token, place: &Place) -> Result<Token> {
        let mut body = declared.clone();
        match &mut body.group {
            Some(inner) if cfg::is_disabled(&inner.tokens) => {}
            Some(inner) => self.inline(inner, place)?,
            None => body = self.load_file(place, declared.origin)?.enclose(" {}"),
        }
        Ok(body)
    }

    fn refusing_body(&self, message: &str, origin: Origin) -> Token {
        let mut tokens = code(builtins::compile_error(self.unit, message) + ";");
        tokens[0].origin = origin;
        Group { tokens, ..Group::empty() }.enclose(" {}")
    }
}

fn path_in(attribute: &[Token]) -> Option<String> {
    attribute.get(2).filter(|_| attribute.text(0) == "path").and_then(string_value)
}

/// Each `#[path]` that the judge's compiler may choose, with its condition. The last is the default.
fn variants(tokens: &[Token], module: &Item) -> Vec<(String, Option<String>)> {
    let mut variants = Vec::new();
    let mut earlier = Vec::new();
    for attribute in module.attributes(tokens, "cfg_attr") {
        let mut arguments = split_at_commas(attribute.get(1).map_or(&[], Token::inner));
        let predicate = text_of(arguments.next().unwrap_or(&[]));
        if let Some(path) = arguments.find_map(path_in) {
            variants
                .push((format!("all({predicate}, not(any({})))", earlier.join(", ")), Some(path)));
            earlier.push(predicate);
        }
    }
    let default = module.attributes(tokens, "path").find_map(path_in);
    variants.push((format!("not(any({}))", earlier.join(", ")), default));
    variants
}

/// Where the module's own tokens are. `declared` is its inline body, or the `;`.
fn locate(
    name: &str,
    path: Option<&str>,
    declared: &Token,
    outer: &Place,
) -> Result<Place, String> {
    let depth = outer.depth + 1;
    let base = path.map_or(outer.module_base.join(name), |path| outer.path_base.join(path));
    if declared.group.is_some() {
        return Ok(Place {
            path_base: base.clone(),
            module_base: base,
            depth,
            holds_items: true,
            ..outer.clone()
        });
    }
    if path.is_some() {
        let missing = format!("module `{name}` has no file; create {}", base.display());
        return base.is_file().then(|| Place::of_file(base, depth)).ok_or(missing);
    }
    let (beside, within) = (outer.module_base.join(format!("{name}.rs")), base.join("mod.rs"));
    let either =
        format!("{} or {}", cp_system::text::path(&beside), cp_system::text::path(&within));
    match (beside.is_file(), within.is_file()) {
        (true, false) => Ok(Place { module_base: base, ..Place::of_file(beside, depth) }),
        (false, true) => Ok(Place::of_file(within, depth)),
        (true, true) => Err(format!("module `{name}` has two files; remove {either}")),
        (false, false) => Err(format!("module `{name}` has no file; create {either}")),
    }
}

/// A declaration's header, less the attributes that only name its file.
fn without_paths(tokens: &[Token], header: Range<usize>) -> Vec<Token> {
    let mut group = Group { tokens: tokens[header].to_vec(), ..Group::empty() };
    let mut edits = Edits::default();
    for (index, token) in group.tokens.iter().enumerate().filter(|(_, token)| token.text == "[") {
        let is_path = match token.inner() {
            [name, arguments] if name.text == "cfg_attr" => split_at_commas(arguments.inner())
                .skip(1)
                .all(|attribute| path_in(attribute).is_some()),
            attribute => path_in(attribute).is_some(),
        };
        if is_path {
            edits.remove(index - 1..index + 1);
        }
    }
    edits.apply(&mut group);
    group.tokens
}
