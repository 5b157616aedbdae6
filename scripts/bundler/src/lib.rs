//! Turns a solution and its libraries into one file.
//!
//! ```text
//! load -> resolve -> link  -> print
//!                 -> prune ->
//! ```
//!
//! `load` makes a tree of tokens of each crate, and `resolve` one view of them all. `link` and
//! `prune` only consult that view: one rewrites names, and the other says what `print` leaves out.
//! The bundler runs no compiler, but `same_code` reads what one makes of a pruned bundle.

mod dependencies;
mod editions;
mod error;
mod expand;
mod link;
mod load;
mod print;
mod prune;
mod resolve;
mod same_code;
mod selection;
mod syntax;
#[cfg(test)]
mod testing;
mod traps;

use link::{Linked, Namings};
use print::{Printer, Spacing};
use resolve::Program;
use syntax::item::header_length;

pub use error::{Cause, Refusal, Warning};
pub use load::Sources;
pub use print::Listing;
pub use same_code::same_code;
pub use selection::{Pruning, Reach, Selection};
pub use syntax::Origin;

pub struct Bundle<'a> {
    program: Program<'a>,
    linked: Linked,
    /// By node, the code that needs a crate which the bundle cannot hold.
    unfit: Vec<bool>,
    /// What may behave differently from Cargo's build, whatever is pruned.
    pub warnings: Vec<Warning>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    Plain,
    Squeezed,
    /// For the compiler's check: what is kept stands where it does in the whole bundle, so that
    /// `line!` and the places of panics are the same in both.
    Aligned,
}

impl<'a> Bundle<'a> {
    pub fn new(sources: &'a Sources) -> Result<Self, Refusal> {
        let program = Program::resolve(sources);
        let namings = Namings::new(&program);
        let unfit = prune::unfit::for_want_of_crates(&program, &namings)?;
        let linked = link::link(&program, &namings.libraries(), sources)?;
        let warnings = namings.warnings();
        Ok(Self { program, linked, unfit, warnings })
    }

    /// The places among the units of the libraries that the whole bundle holds.
    pub fn libraries(&self) -> Vec<usize> {
        self.linked.libraries.iter().map(|library| library.root).collect()
    }

    /// The path and text of each file of a unit.
    pub fn files(&self, unit: usize) -> &[(&'static str, &'static str)] {
        &self.program.crates[unit].files
    }

    /// Where the solution may lose or reorder what it gives to the writer of `cp_io::run`.
    pub fn output_traps(&self) -> Vec<Warning> {
        traps::find(&self.program, &self.unfit)
    }

    /// The file's text, with `allowed_lints` turned off for all of it.
    pub fn print(
        &self,
        selection: &Selection,
        layout: Layout,
        allowed_lints: &[String],
    ) -> Listing {
        let (own_spacing, spacing) = match (layout, selection.reach) {
            (Layout::Plain, _) => (Spacing::Kept, Spacing::Kept),
            (Layout::Aligned, _) => (Spacing::Aligned, Spacing::Aligned),
            (Layout::Squeezed, Reach::Libraries) => (Spacing::Kept, Spacing::Squeezed),
            (Layout::Squeezed, Reach::OwnModules) => (Spacing::FilesSqueezed, Spacing::Squeezed),
        };
        let solution = &self.linked.solution;
        let (header, items) = solution.tokens.split_at(header_length(&solution.tokens));
        let mut printer = Printer::leaving_out(&selection.removed_tokens);
        printer.tokens(header, own_spacing);
        if !allowed_lints.is_empty() {
            printer.end_line();
            printer.push(&format!("#![allow({})]\n", allowed_lints.join(", ")));
        }
        if self.linked.libraries_go_first {
            self.print_libraries(&mut printer, selection, spacing);
        }
        printer.tokens(items, own_spacing);
        printer.push(solution.close.before.trim_end());
        printer.end_line();
        if !self.linked.libraries_go_first {
            self.print_libraries(&mut printer, selection, spacing);
        }
        printer.listing
    }

    fn print_libraries(&self, printer: &mut Printer, selection: &Selection, spacing: Spacing) {
        let first_line = printer.line();
        for library in &self.linked.libraries {
            if selection.kept_nodes[library.root] {
                printer.push(&library.heading);
                printer.tokens(&library.tokens, spacing);
                printer.end_line();
            } else if spacing == Spacing::Aligned {
                let text = library.heading.clone() + &print::text_of(&library.tokens);
                printer.push(&"\n".repeat(text.lines().count()));
            }
        }
        printer.listing.library_lines = first_line..printer.line();
    }
}

#[cfg(test)]
mod tests {
    use cp_rng::Rng;

    use super::*;
    use crate::testing::Crates;

    /// Pieces of items, so that some come out nearly whole.
    const PIECES: &str = "use |mod |pub |extern crate |impl |trait |fn |struct |type |for |as |\
        lib |a |m |self |super |crate |$crate |:: |; |, |* |$ |! |# |: |=> |< |> |= |. |1 |\
        macro_rules! m |#[macro_export] |#[macro_use] |#[cfg(test)] |#[cfg(a)] |m!|$a:tt |$a:ty |\
        $a:item |$a |cfg!|env!|include!|thread_local!|feature |use lib::|() => |cp_io::run";

    fn soup(rng: &mut Rng, depth: usize) -> String {
        let pieces: Vec<&str> = PIECES.split('|').collect();
        let mut text = String::new();
        for _ in 0..rng.range(0..=7) {
            match rng.range(0..=9) {
                0 | 1 if depth > 0 => text += &format!("{{{}}}", soup(rng, depth - 1)),
                2 if depth > 0 => text += &format!("({})", soup(rng, depth - 1)),
                3 => text += ";",
                _ => text += *rng.pick(&pieces),
            }
        }
        text
    }

    #[test]
    fn nonsense_is_refused_or_printed_with_every_line_in_its_place() {
        let mut rng = Rng::new(0);
        let mut printed = 0;
        for _ in 0..600 {
            let [solution, library, rule] = [(); 3].map(|()| soup(&mut rng, 3));
            let library = format!(
                "macro_rules! m {{ ($($a:tt)*) => {{ {rule} }} }}\nm!({library});\n{library}"
            );
            let solution = format!("use lib::*;\n{solution}");
            let crates =
                Crates::new(&[("app", &solution), ("lib", &library), ("cp_io", "pub fn run() {}")]);
            let Ok(bundle) = crates.try_bundle() else { continue };
            bundle.output_traps();
            let [pruned, whole] = [Pruning::Bold, Pruning::None].map(|pruning| {
                let selection = bundle.select(pruning, Reach::OwnModules);
                bundle.print(&selection, Layout::Aligned, &[]).text.lines().count()
            });
            assert_eq!(pruned, whole, "{solution}\n{library}");
            printed += 1;
        }
        assert!(printed > 300);
    }
}
