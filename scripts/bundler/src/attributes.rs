//! Crate-wide attributes, once all crates share one root.

use std::collections::BTreeSet;

use super::crates::{Crate, SOLUTION};
use super::print::text_of;
use super::syntax::item::{header_length, items, ItemKind};
use super::syntax::literal::string_value;
use super::syntax::{code, split_at_commas, Edits, Group, Token, Tokens};

/// Takes from the libraries what only a root may say, and gives the solution the highest
/// `recursion_limit` that any crate asks for.
pub fn move_to_root(crates: &mut [Crate]) {
    const DEFAULT_LIMIT: u64 = 128;
    let library_limits = crates[1..].iter_mut().flat_map(|library| {
        take(
            &mut library.root,
            &["no_std", "no_main", "crate_name", "crate_type", "type_length_limit"],
        );
        take(&mut library.root, &["recursion_limit"])
    });
    let Some(highest) = library_limits.max() else { return };
    let root = &mut crates[SOLUTION].root;
    let limit =
        take(root, &["recursion_limit"]).into_iter().fold(highest.max(DEFAULT_LIMIT), u64::max);

    add_to_header(root, &format!("#![recursion_limit = \"{limit}\"]"));
}

/// Adds an inner attribute after the solution's own, so that its opening comments stay first.
pub fn add_to_header(root: &mut Group, attribute: &str) {
    let index = header_length(&root.tokens);
    let mut attribute = code(attribute);
    let next = root.tokens.get_mut(index).unwrap_or(&mut root.close);
    attribute[0].before = std::mem::replace(&mut next.before, "\n");
    root.tokens.splice(index..index, attribute);
}

/// Removes the inner attributes of these names, and returns the numbers that they held.
fn take(root: &mut Group, names: &[&str]) -> Vec<u64> {
    let mut edits = Edits::default();
    let mut numbers = Vec::new();
    let header = &root.tokens[..header_length(&root.tokens)];
    for item in items(header).iter().filter(|item| item.kind == ItemKind::InnerAttribute) {
        let attribute = header[item.body()].inner();
        if names.contains(&attribute.text(0)) {
            numbers.extend(
                attribute.get(2).and_then(string_value).and_then(|text| text.parse::<u64>().ok()),
            );
            edits.remove(item.range());
        }
    }
    edits.apply(root);
    numbers
}

/// The solution's lint levels now reach the libraries. This returns the lints that those must
/// allow, and turns `forbid` into `deny`, which an `allow` can lift.
pub fn lints_to_allow(solution: &mut Group) -> Vec<String> {
    fn collect(tokens: &mut [Token], lints: &mut BTreeSet<String>) {
        for index in 0..tokens.len() {
            if matches!(tokens.behind(index, 1), "deny" | "forbid") {
                tokens[index - 1].text = "deny";
                let named =
                    split_at_commas(tokens[index].inner()).filter(|lint| lint.text(1) != "=");
                lints.extend(named.map(|lint| text_of(lint).trim().to_owned()));
            } else if let Some(inner) = &mut tokens[index].group {
                collect(&mut inner.tokens, lints);
            }
        }
    }
    let mut lints = BTreeSet::from(["warnings".to_owned()]);
    let header = header_length(&solution.tokens);
    collect(&mut solution.tokens[..header], &mut lints);
    lints.into_iter().collect()
}
