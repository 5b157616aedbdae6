//! The macros that `#[macro_use] extern crate` gives to all of a crate.

use std::collections::HashMap;

use super::{Census, Names};
use crate::bundle::crates::Crate;
use crate::bundle::syntax::item::{items, Item, ItemKind};
use crate::bundle::syntax::split_at_commas;
use crate::bundle::syntax::use_tree::imports;

/// Each macro's name, with the path of the library that offers it.
pub(super) fn imported_by(
    crates: &[Crate],
    census: &[Census],
    user: usize,
) -> HashMap<&'static str, String> {
    let tokens = &crates[user].root.tokens;
    let mut found = HashMap::new();
    for item in items(tokens).iter().filter(|item| item.kind == ItemKind::ExternCrate) {
        let Some(source) = dependency(&crates[user], tokens[item.keyword + 2].name()) else {
            continue;
        };
        for attribute in item.attributes(tokens, "macro_use") {
            let names = match attribute.get(1) {
                Some(list) => split_at_commas(list.inner()).map(|name| name[0].name()).collect(),
                None => offered(crates, census, source),
            };
            found.extend(names.into_iter().map(|name| (name, crates[source].home())));
        }
    }
    found
}

fn dependency(user: &Crate, name: &str) -> Option<usize> {
    user.dependencies.iter().find(|(alias, _)| *alias == name).map(|(_, index)| *index)
}

/// The macros at a library's root: its own, and those that it re-exports.
fn offered(crates: &[Crate], census: &[Census], library: usize) -> Names {
    let mut names: Names = census[library].exported.keys().copied().collect();
    let tokens = &crates[library].root.tokens;
    let is_reexport = |item: &&Item| item.kind == ItemKind::Use && item.visibility.len() == 1;
    for import in items(tokens).iter().filter(is_reexport).flat_map(|item| imports(tokens, item)) {
        let source = import.path.iter().find_map(|segment| dependency(&crates[library], segment));
        let theirs = source.map(|source| offered(crates, census, source)).unwrap_or_default();
        if import.is_glob() {
            names.extend(theirs);
        } else if theirs.contains(import.source()) || names.contains(import.source()) {
            names.insert(import.binding());
        }
    }
    names
}
