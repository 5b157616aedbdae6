//! Finds a module's file by rustc's rules, and puts its text in the declaration's place.
//!
//! ```text
//! #[path = "fast.rs"] mod io;   =>   mod io { /* the text of fast.rs */ }
//! ```

use std::ops::Range;

use super::files::{Edit, Loader, Place};
use super::{builtins, conditions};
use crate::error::{Cause, Fault};
use crate::print::text_of;
use crate::syntax::item::{is_boundary, item_at, Item, ItemKind};
use crate::syntax::literal::string_value;
use crate::syntax::{code, split_at_commas, Edits, Group, Kind, Name, Origin, Token, Tokens};

impl Loader<'_> {
    /// The edit for a module whose declaration starts at `index`.
    pub(super) fn module_at(
        &mut self,
        tokens: &[Token],
        index: usize,
        place: &Place,
    ) -> Result<Option<Edit>, Fault> {
        if tokens[index].text == "mod"
            && tokens.text(index + 1) == "$"
            && tokens.text(index + 3) == ";"
        {
            // In a rule's pattern, the name is followed by its kind and not by `;`.
            let body = self.refusing_body(&Cause::ModuleNamedByMacro, tokens[index].origin);
            return Ok(Some((index + 3..index + 4, vec![body])));
        }
        let first = &tokens[index];
        let may_start = matches!(first.text, "#" | "pub") || first.kind == Kind::DocComment;
        if first.text != "mod" && !(may_start && is_boundary(tokens, index)) {
            return Ok(None);
        }
        let is_module = |item: &Item| item.kind == ItemKind::Module && item.end == item.keyword + 3;
        let Some(module) = item_at(tokens, index).filter(is_module) else { return Ok(None) };

        let variants = variants(tokens, &module);
        let is_conditional = variants.len() > 1 || module.attributes(tokens, "cfg").count() > 0;
        let mut copies = Vec::new();
        for (predicate, path) in &variants {
            let declared = &tokens[module.body()];
            let body = match locate(module.name, path.as_deref(), declared, place) {
                Ok(inner) => self.body(declared, &inner)?,
                // Like rustc, mind a missing file only if the module is really compiled.
                Err(_) if is_conditional || place.setting.is_macro() => {
                    self.refusing_body(&Cause::ConditionalModuleFile, declared.origin)
                }
                Err(cause) => return Err((declared.origin, cause)),
            };
            if !conditions::is_disabled(body.inner()) {
                if variants.len() > 1 {
                    copies.extend(code(format!("\n#[cfg({predicate})]")));
                }
                copies.extend(without_paths(tokens, module.start..module.body()));
                copies.push(body);
            }
        }
        Ok(Some((module.range(), copies)))
    }

    fn body(&mut self, declared: &Token, place: &Place) -> Result<Token, Fault> {
        let mut body = declared.clone();
        match &mut body.group {
            Some(inner) if conditions::is_disabled(&inner.tokens) => {}
            Some(inner) => self.inline(inner, place)?,
            None => body = self.load_file(place, declared.origin)?.enclose(" {}"),
        }
        Ok(body)
    }

    fn refusing_body(&self, cause: &Cause, origin: Origin) -> Token {
        let mut tokens = code(builtins::compile_error(self.unit, cause) + ";");
        tokens[0].origin = origin;
        Group { tokens, ..Group::empty() }.enclose(" {}")
    }
}

fn path_in(attribute: &[Token]) -> Option<String> {
    match attribute {
        [key, _equals, value] if key.text == "path" => string_value(value),
        _ => None,
    }
}

/// Each `#[path]` that the judge's compiler may choose, with its condition, and the default.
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
fn locate(name: Name, path: Option<&str>, declared: &Token, outer: &Place) -> Result<Place, Cause> {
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
        if !base.is_file() {
            return Err(Cause::NoModuleFile { name, candidates: vec![base] });
        }
        return Ok(Place::of_file(base, depth));
    }
    let (beside, within) = (outer.module_base.join(format!("{name}.rs")), base.join("mod.rs"));
    match (beside.is_file(), within.is_file()) {
        (true, false) => Ok(Place { module_base: base, ..Place::of_file(beside, depth) }),
        (false, true) => Ok(Place::of_file(within, depth)),
        (true, true) => Err(Cause::TwoModuleFiles { name, files: vec![beside, within] }),
        (false, false) => Err(Cause::NoModuleFile { name, candidates: vec![beside, within] }),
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

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    #[test]
    fn each_file_that_the_judge_may_choose_becomes_a_module() {
        let crates = Crates::new(&[("app", r#"#[cfg_attr(unix, path = "other.rs")] mod a;"#)]);
        crates.write("app/other.rs", "fn unix() {}");
        crates.write("app/a.rs", "mod b;");
        crates.write("app/a/b/mod.rs", "fn deep() {}");
        crates
            .whole()
            .has("#[cfg(all(unix, not(any())))] mod a { fn unix() {} }")
            .has("#[cfg(not(any(unix)))] mod a { mod b { fn deep() {} } }");
    }

    #[test]
    fn a_module_with_two_files_is_refused() {
        let crates = Crates::new(&[("app", "mod a;")]);
        crates.write("app/a.rs", "");
        crates.write("app/a/mod.rs", "");
        assert!(crates.refusal().contains("root.rs:1: module `a` has two files"));
    }
}
