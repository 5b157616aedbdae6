//! Finds a module's file by rustc's rules, and puts its text in the declaration's place.
//!
//! ```text
//! #[path = "fast.rs"] mod io;   =>   mod io { /* the text of fast.rs */ }
//! ```

use std::path::PathBuf;

use cp_system::text;

use super::files::{Loader, Nesting};
use super::{builtins, conditions};
use crate::print::text_of;
use crate::syntax::{
    code, is_boundary, item_at, split_at_commas, walk, Group, GroupKind, Item, ItemKind, Name,
    Origin, Token, TokenKind, Visit,
};
use crate::Refusal;

impl Loader<'_> {
    /// Replaces the module whose declaration starts at the token at hand, if there is one.
    pub(super) fn module(&mut self, at: &mut Visit, outer: &Nesting) -> Result<(), Refusal> {
        let (tokens, index) = (&*at.tokens, at.index);
        let first = &tokens[index];
        // In a rule's pattern, the name is followed by its kind and not by `;`.
        if first.text == "mod" && at.ahead(1) == "$" && at.ahead(3) == ";" {
            let cause = "a macro names this module's file; declare the module outside the macro";
            at.replace(index + 3..index + 4, vec![self.refusing_body(cause, first.origin)]);
            return Ok(());
        }
        let may_start = matches!(first.text, "#" | "pub") || first.kind == TokenKind::DocComment;
        if first.text != "mod" && !(may_start && is_boundary(tokens, index)) {
            return Ok(());
        }
        let is_module = |item: &Item| item.kind == ItemKind::Module && item.end == item.keyword + 3;
        let Some(module) = item_at(tokens, index).filter(is_module) else { return Ok(()) };

        let variants = variants(tokens, &module);
        let is_conditional = variants.len() > 1 || module.attributes(tokens, "cfg").count() > 0;
        let mut copies = Vec::new();
        for (predicate, path) in &variants {
            let mut body = tokens[module.body()].clone();
            if let Some(inner) = &mut body.group {
                let base = base_of(module.name, path.as_deref(), outer);
                let (path_base, module_base, depth) = (base.clone(), base, outer.depth + 1);
                if !conditions::is_disabled(&inner.tokens) {
                    self.inline(
                        inner,
                        &Nesting { path_base, module_base, depth, holds_items: true, ..*outer },
                    )?;
                }
            } else {
                body = match locate(module.name, path.as_deref(), outer) {
                    Ok((file, nesting)) => {
                        self.load_file(&file, &nesting, body.origin)?.enclose(" {}")
                    }
                    // Like rustc, mind a missing file only if the module is really compiled.
                    Err(_) if is_conditional || outer.outermost.is_macro() => {
                        self.refusing_body("this module needs exactly one file", body.origin)
                    }
                    Err(cause) => return Err(self.refuse(body.origin, &cause)),
                };
            }
            if !conditions::is_disabled(body.inner()) {
                if variants.len() > 1 {
                    copies.extend(code(format!("\n#[cfg({predicate})]")));
                }
                copies.extend(without_paths(&tokens[module.start..module.body()]));
                copies.push(body);
            }
        }
        at.replace(module.range(), copies);
        Ok(())
    }

    fn refusing_body(&self, cause: &str, origin: Origin) -> Token {
        let mut tokens = code(builtins::compile_error(self.unit, cause) + ";");
        tokens[0].origin = origin;
        Group::of(tokens).enclose(" {}")
    }
}

fn path_in(attribute: &[Token]) -> Option<String> {
    match attribute {
        [key, _equals, value] if key.text == "path" => value.string_value(),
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

/// What `#[path]` names, or else the folder with the module's name.
fn base_of(name: Name, path: Option<&str>, outer: &Nesting) -> PathBuf {
    path.map_or(outer.module_base.join(name), |path| outer.path_base.join(path))
}

/// The file of `mod name;`, or else what is wrong.
fn locate(name: Name, path: Option<&str>, outer: &Nesting) -> Result<(PathBuf, Nesting), String> {
    let base = base_of(name, path, outer);
    let candidates = match path {
        Some(_) => vec![base.clone()],
        None => vec![outer.module_base.join(format!("{name}.rs")), base.join("mod.rs")],
    };
    let either = || candidates.iter().map(|file| text::path(file)).collect::<Vec<_>>().join(" or ");
    let mut files = candidates.iter().filter(|file| file.is_file());
    let file =
        files.next().ok_or_else(|| format!("module `{name}` has no file; create {}", either()))?;
    if files.next().is_some() {
        return Err(format!("module `{name}` has two files; remove {}", either()));
    }
    let mut nesting = Nesting::of_file(file, outer.depth + 1);
    if path.is_none() {
        nesting.module_base = base;
    }
    Ok((file.clone(), nesting))
}

/// A declaration's header, less the attributes that only name its file.
fn without_paths(header: &[Token]) -> Vec<Token> {
    let mut header = Group::of(header.to_vec());
    walk(&mut header, &mut |at| {
        let is_path = match at.tokens[at.index].inner() {
            [name, arguments] if name.text == "cfg_attr" => split_at_commas(arguments.inner())
                .skip(1)
                .all(|attribute| path_in(attribute).is_some()),
            attribute => path_in(attribute).is_some(),
        };
        if is_path && at.kind == GroupKind::Attribute {
            at.remove(at.attribute_range());
        }
    });
    header.tokens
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
            .has("#[cfg(all(unix,))] mod a { fn unix() {} }")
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
