//! Crate-wide attributes, once all crates share one root.
//!
//! ```text
//! library:   #![no_std] #![recursion_limit = "300"]   =>
//! solution:  #![forbid(unsafe_code)]                  =>   #![deny(unsafe_code)]
//!                                                          #![recursion_limit = "300"]
//! ```

use crate::print::text_of;
use crate::syntax::item::{header_length, items};
use crate::syntax::literal::string_value;
use crate::syntax::{code, split_at_commas, Edits, Group, Token, Tokens};

const ONLY_FOR_ROOTS: [&str; 6] =
    ["no_std", "no_main", "crate_name", "crate_type", "type_length_limit", "macro_use"];
const DEFAULT_RECURSION_LIMIT: u64 = 128;

/// Takes from a library what only a root may say, and lets the solution recurse as deep as it.
pub fn move_to_root(library: &mut Group, solution: &mut Group) {
    take(library, &ONLY_FOR_ROOTS);
    if let Some(wanted) = take(library, &["recursion_limit"]) {
        let own = take(solution, &["recursion_limit"]).unwrap_or(DEFAULT_RECURSION_LIMIT);
        add_to_header(solution, &format!("#![recursion_limit = \"{}\"]", own.max(wanted)));
    }
}

/// Adds an inner attribute after the solution's own, so that its opening comments stay first.
fn add_to_header(root: &mut Group, attribute: &str) {
    let index = header_length(&root.tokens);
    let mut attribute = code(attribute);
    let next = root.tokens.get_mut(index).unwrap_or(&mut root.close);
    attribute[0].before = std::mem::replace(&mut next.before, "\n");
    root.tokens.splice(index..index, attribute);
}

/// Removes the inner attributes of these names, and returns the number that one of them held.
fn take(root: &mut Group, names: &[&str]) -> Option<u64> {
    let mut edits = Edits::default();
    let mut number = None;
    let header = &root.tokens[..header_length(&root.tokens)];
    for item in items(header) {
        let attribute = header[item.body()].inner();
        if names.contains(&attribute.text(0)) {
            number = attribute.get(2).and_then(string_value).and_then(|text| text.parse().ok());
            edits.remove(item.range());
        }
    }
    edits.apply(root);
    number
}

/// The solution's lint levels now reach the libraries. This returns the lints that those must
/// allow, and turns `forbid` into `deny`, which an `allow` can lift.
pub fn lints_to_allow(solution: &mut Group) -> Vec<String> {
    fn collect(tokens: &mut [Token], lints: &mut Vec<String>) {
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
    let mut lints = Vec::new();
    let header = header_length(&solution.tokens);
    collect(&mut solution.tokens[..header], &mut lints);
    if !lints.iter().any(|lint| lint == "warnings") {
        lints.push("warnings".into());
    }
    lints
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    #[test]
    fn the_root_gets_the_highest_limit_and_libraries_escape_its_lints() {
        let solution = r#"#![forbid(unsafe_code)] #![recursion_limit = "200"] use lib;"#;
        Crates::with_library(solution, r#"#![no_std] #![recursion_limit = "300"]"#)
            .whole()
            .has(r#"#![deny(unsafe_code)] #![recursion_limit = "300"]"#)
            .has("#[allow(unsafe_code, warnings)]")
            .lacks("no_std");
    }
}
