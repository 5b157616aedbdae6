//! Prepares the libraries for rustc's migration lints, which the caller runs, and judges what they
//! find. Each library is linted as a crate of its own, in the older of the two editions.
//!
//! ```text
//! pub fn used() { [1u8].into_iter() }      `array_into_iter`: refused
//! pub fn unused() { [1u8].into_iter() }    the same finding, which does not count
//! ```

use cp_toolchain::Finding;

use super::{
    advice_to_match, refuse, BIND_FIELD, BIND_TAIL, FORMAT_PANIC, NAME_FRAGMENT, NAME_ITERATOR,
};
use crate::ids::{CrateId, SOLUTION};
use crate::print::{Listing, Printer, Spacing};
use crate::prune::Pruning;
use crate::refusal::{manifest, Refusal};
use crate::syntax::{walk, Group, Origin};
use crate::{Bundle, Recipe};

impl Bundle<'_> {
    /// The used libraries of other editions and those that they need, each by its place among the
    /// units and after its dependencies. A whole one changes less often, but may not compile.
    pub fn libraries_to_lint(&self, is_whole: bool) -> Vec<(usize, Listing)> {
        let graph = &self.graph;
        let mut crates: Vec<CrateId> = Vec::new();
        for &krate in graph.order.iter().rev() {
            let depends = |&user: &CrateId| {
                graph.unit(user).dependencies.iter().any(|each| each.1 == krate.0)
            };
            let is_wanted = self.used.nodes[krate.root()] && self.has_other_edition(krate)
                || crates.iter().any(depends);
            if is_wanted && self.linked.libraries.iter().any(|library| library.krate == krate) {
                crates.push(krate);
            }
        }
        if crates.is_empty() {
            return Vec::new();
        }
        let whole = self.subset(&Recipe::new(Pruning::None));
        let removed = if is_whole { &whole.removed_tokens } else { &self.used.removed_tokens };
        let print = |&krate: &CrateId| {
            let mut root =
                graph.sources.crates[krate].root.clone().unwrap_or(Group::of(Vec::new()));
            let builtins = graph.sources.builtins(krate, None);
            walk(&mut root, &mut |at| builtins.settle(at));
            let mut printer = Printer::leaving_out(removed);
            printer.tokens(&root.tokens, Spacing::Kept);
            printer.end_line();
            (krate.0, printer.listing)
        };
        crates.iter().rev().map(print).collect()
    }

    /// Refuses a finding in `library`, if that is in used code and the change could be seen.
    pub fn judge_finding(&self, finding: &Finding, library: &Listing) -> Result<(), Refusal> {
        let (graph, krate) = (&self.graph, CrateId(finding.unit));
        // A type parameter counts for the lint, though few programs have a `Drop` to put there.
        // That of a published crate is for its own use.
        let may_be_given = |&owner: &CrateId| owner != krate || !graph.unit(krate).is_from_registry;
        let can_be_seen =
            finding.names_destructor || self.drops.destructors.iter().any(may_be_given);
        let remedy = match finding.lint {
            "tail_expr_drop_order" if !can_be_seen => return Ok(()),
            "tail_expr_drop_order" => BIND_TAIL,
            "array_into_iter" | "boxed_slice_into_iter" => NAME_ITERATOR,
            "non_fmt_panics" => FORMAT_PANIC,
            "rust_2021_incompatible_closure_captures" => BIND_FIELD,
            "rust_2021_incompatible_or_patterns" => NAME_FRAGMENT,
            "rust_2021_prelude_collisions" | "rust_2024_prelude_collisions" => {
                "call the method by its trait's name"
            }
            _ => "write out the type `()`",
        };
        let places: Vec<Origin> =
            finding.lines.iter().filter_map(|&line| library.origin(line)).collect();
        let is_used = |&place: &Origin| {
            let items = graph.items_at(place);
            items.is_empty() || items.iter().any(|&id| self.used.nodes[id])
        };
        if !self.used.nodes[krate.root()] || !places.iter().all(is_used) {
            return Ok(());
        }
        let place = places.first().copied().unwrap_or(manifest(graph.unit(krate)));
        Err(refuse(graph, krate, place, &format!(" (`{}`)", finding.lint), remedy))
    }

    /// Of a library that the lints could not be run on, though the bundle compiles.
    pub fn refuse_unlinted(&self, unit: usize) -> Refusal {
        let library = self.graph.unit(CrateId(unit));
        let cause = "it does not compile apart from the solution, so what editions change in it \
            cannot be checked; give all the crates one edition";
        self.graph.refuse(CrateId(unit), manifest(library), cause)
    }

    /// Of a library that has `errors` in the solution's edition, and none in its own.
    pub(crate) fn refuse_errors(&self, krate: CrateId, place: Origin, errors: &str) -> Refusal {
        let library = self.graph.unit(krate);
        let cause = format!(
            "it is on edition {} and does not compile as the solution's {}; {}",
            library.edition,
            self.graph.unit(SOLUTION).edition,
            advice_to_match(library)
        );
        self.graph.refuse(krate, place, &cause).with_errors(errors)
    }

    pub(crate) fn has_other_edition(&self, krate: CrateId) -> bool {
        self.graph.unit(krate).edition != self.graph.unit(SOLUTION).edition
    }
}
