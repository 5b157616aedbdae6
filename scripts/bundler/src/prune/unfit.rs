//! The code of a library that one file cannot compile, with all that names it. While the solution
//! uses none of it, even the whole bundle does without.
//!
//! ```text
//! pub fn gcd(..) { .. }                       pub fn gcd(..) { .. }
//! pub fn shuffle(..) { rand::random() }   =>
//! pub use shuffle as mix;
//! ```

use super::facts::{Fact, Rules};
use super::members::header;
use super::{is_tied, prune, Policy};
use crate::dependencies::refuse_obstacle;
use crate::error::Refusal;
use crate::link::Namings;
use crate::resolve::{NodeId, Program};
use crate::syntax::item::ItemKind;
use crate::syntax::Origin;

/// By node, the code that needs a barred crate. Refuses that crate if the solution needs it.
pub fn for_want_of_crates(program: &Program, namings: &Namings) -> Result<Vec<bool>, Refusal> {
    let is_barred: Vec<bool> =
        (0..program.units.len()).map(|home| namings.is_barred(home)).collect();
    let mut wants = Vec::new();
    for (node, mention) in program.mentions() {
        let barred = mention.needs.iter().map(|&id| program[id].home).find(|&home| is_barred[home]);
        if mention.is_sure() && !is_barred[program[node].home] {
            wants.extend(barred.map(|barred| (node, barred)));
        }
    }
    if wants.is_empty() {
        return Ok(vec![false; program.nodes.len()]);
    }
    let unfit = spread(program, wants.iter().map(|(node, _)| *node).collect());
    let policy = Policy { is_bold: true, cuts_own: &|_| false, unfit: &unfit, counts: &|_| true };
    let kept = prune(program, policy);
    match wants.iter().find(|(node, _)| kept[*node]) {
        Some(&(_, barred)) => Err(refuse_obstacle(program.units, &namings.chain_through(barred))),
        None => Ok(unfit),
    }
}

/// By node, the code that is `known` to be unfit, or that the compiler's errors make so.
pub fn at(program: &Program, errors: &[Origin], known: &[bool]) -> Vec<bool> {
    let mut sources: Vec<NodeId> = (0..known.len()).filter(|&id| known[id]).collect();
    sources.extend(errors.iter().filter_map(|&place| item_at(program, place)));
    spread(program, sources)
}

/// The innermost item that is written around `place`.
fn item_at(program: &Program, place: Origin) -> Option<NodeId> {
    (0..program.nodes.len()).rev().find(|&id| {
        let node = &program[id];
        let (Some(first), Some(last)) = (node.tokens.first(), node.tokens.last()) else {
            return false;
        };
        let end = last.group.as_ref().map_or(last, |group| &group.close).origin.line;
        (first.origin.line..=end.max(first.origin.line)).contains(&place.line)
            && first.origin.file == place.file
            && !is_tied(program, id)
    })
}

/// By node, whether it is kept when only the unfit code goes.
pub fn all_but(program: &Program, unfit: &[bool]) -> Vec<bool> {
    let mut kept: Vec<bool> = unfit.iter().map(|is_unfit| !is_unfit).collect();
    for (id, node) in program.nodes.iter().enumerate().rev() {
        if node.kind == ItemKind::Use && !node.children.is_empty() {
            kept[id] &= node.children.iter().any(|&child| kept[child]);
        }
    }
    kept
}

/// By node, `sources` and all that cannot compile without them.
fn spread(program: &Program, sources: Vec<NodeId>) -> Vec<bool> {
    let mut rules = Rules::default();
    let mut follows = |cause, effect| rules.add(&[Fact::Unfit(cause)], vec![Fact::Unfit(effect)]);
    for (id, node) in program.nodes.iter().enumerate() {
        for mention in node.mentions.iter().filter(|mention| mention.is_sure()) {
            mention.needs.iter().for_each(|&need| follows(need, id));
        }
        let Some(parent) = node.parent else { continue };
        follows(parent, id);
        let is_required = match program[parent].kind {
            ItemKind::Impl => !header(&program[parent]).trait_part.is_empty(),
            _ => false,
        };
        if node.kind != ItemKind::CalledRules && (is_required || is_tied(program, id)) {
            follows(id, parent);
        }
    }
    rules.add(&[], sources.into_iter().map(Fact::Unfit).collect());
    let facts = rules.conclude();
    (0..program.nodes.len()).map(|id| facts.contains(&Fact::Unfit(id))).collect()
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    const LIBRARY: &str =
        "use bad::{A, B}; pub fn plain() {} fn inner(_: A) {} pub fn outer() { inner() }
    pub struct S; impl Drop for S { fn drop(&mut self) { outer() } }";

    fn with_obstacle(main: &str) -> Crates {
        let mut crates = Crates::new(&[("app", main), ("lib", LIBRARY), ("bad", "")]);
        crates.units[2].is_proc_macro = true;
        crates
    }

    #[test]
    fn what_needs_an_obstacle_is_not_even_in_the_whole_bundle() {
        with_obstacle("use lib::plain;").whole().has("{ pub fn plain() {} pub struct S; }");
    }

    #[test]
    fn the_obstacle_is_refused_once_the_solution_needs_it_even_unnamed() {
        for main in ["use lib::outer;", "use lib::S;"] {
            assert!(with_obstacle(main).refusal().contains("(app -> lib -> bad)"), "{main}");
        }
    }
}
