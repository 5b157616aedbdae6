//! Crate-wide attributes, once all crates share one root.
//!
//! ```text
//! library:   #![no_std] #![recursion_limit = "300"]   =>
//! solution:  #![forbid(unsafe_code)]                  =>   #![deny(unsafe_code)]
//!                                                          #![recursion_limit = "300"]
//! ```

use crate::print::text_of;
use crate::syntax::{code, header_length, split_at_commas, walk, Group, Tokens};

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
    let (header, mut number) = (header_length(&root.tokens), None);
    walk(root, &mut |at| {
        let is_in_header = at.index < header;
        let Some(attribute) = at.take_over().filter(|_| is_in_header) else { return };
        if names.contains(&attribute.tokens.text(0)) {
            number = attribute.tokens.get(2).and_then(|value| value.string_value()?.parse().ok());
            at.remove(at.attribute_range());
        }
    });
    number
}

/// The solution's lint levels now reach the libraries. This returns the lints that those must
/// allow, and turns `forbid` into `deny`, which an `allow` can lift.
pub fn lints_to_allow(solution: &mut Group) -> Vec<String> {
    let mut lints = Vec::new();
    let mut header = Group::of(solution.tokens.drain(..header_length(&solution.tokens)).collect());
    walk(&mut header, &mut |at| {
        if matches!(at.behind(1), "deny" | "forbid") {
            at.tokens[at.index - 1].text = "deny";
            let named = split_at_commas(at.token().inner()).filter(|lint| lint.text(1) != "=");
            lints.extend(named.map(|lint| text_of(lint).trim().to_owned()));
        }
    });
    solution.tokens.splice(..0, header.tokens);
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
