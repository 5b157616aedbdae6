//! Finds the two ways to spoil what a solution gives to the buffered writer of `cp_io::run`.
//!
//! ```text
//! output.line(3); std::process::exit(0);    prints nothing
//! output.line(1); println!("2");            prints 2, and then 1
//! ```
//!
//! A false warning annoys, so only code that the judge surely compiles and `main` leads to counts.

use crate::dependencies::SOLUTION;
use crate::error::{Risk, Warning};
use crate::prune::{prune, Policy};
use crate::resolve::{Mention, Program, Usage};
use crate::syntax::item::ItemKind;
use crate::syntax::role::is_member;
use crate::syntax::{Kind, Token, Tokens};

pub fn find(program: &Program, unfit: &[bool]) -> Vec<Warning> {
    let mut mentions = program.mentions();
    mentions.retain(|(node, mention)| program[*node].home == SOLUTION && !mention.is_conditional);
    let runs: Vec<&Mention> =
        mentions.iter().map(|(_, mention)| *mention).filter(|call| is_run(program, call)).collect();
    if runs.iter().all(|run| ignores_writer(program, run)) {
        return Vec::new();
    }

    let mut found = Vec::new();
    for (node, mention) in mentions {
        // The statements beside the call run before the writer exists, or after it is flushed.
        if !runs.iter().any(|run| std::ptr::eq(run.tokens, mention.tokens)) {
            found.extend(risk(program, mention).map(|risk| (node, mention, risk)));
        }
    }
    found.retain(|(_, mention, _)| !follows_flush(mention));
    if found.is_empty() {
        return Vec::new();
    }
    let counts = |mention: &Mention| !mention.is_conditional;
    let reached =
        prune(program, Policy { is_bold: true, cuts_own: &|_| true, unfit, counts: &counts });
    let mut warnings: Vec<Warning> = Vec::new();
    for (node, mention, risk) in found {
        let place = program[node].site(mention).origin;
        if reached[node] && warnings.iter().all(|warning| warning.place != place) {
            warnings.push(Warning {
                package: program.units[SOLUTION].package.clone(),
                place,
                risk,
            });
        }
    }
    warnings
}

fn is_run(program: &Program, mention: &Mention) -> bool {
    let is_run =
        |&id: &usize| program[id].name == "run" && program.units[program[id].home].name == "cp_io";
    mention.usage != Usage::Import && mention.targets.iter().any(is_run)
}

/// Whether the closure or the function that `run` is given takes its writer as `_`.
fn ignores_writer(program: &Program, run: &Mention) -> bool {
    let mut parameters = arguments(run).unwrap_or(&[]);
    if let [function] = parameters {
        let nodes = program[SOLUTION].bindings(function.name());
        let signature = nodes.first().map_or(&[][..], |&id| program[id].tokens);
        parameters = signature.iter().find(|token| token.text == "(").map_or(&[], Token::inner);
    }
    let comma = parameters.iter().position(|token| token.text == ",");
    comma.is_some_and(|comma| parameters.text(comma + 1) == "_")
}

fn risk(program: &Program, mention: &Mention) -> Option<Risk> {
    let is_std = mention.targets.iter().all(|&id| program[id].kind == ItemKind::Foreign);
    if !is_std {
        return None;
    }
    match (mention.usage, mention.last_name()) {
        (Usage::Call, name @ ("print" | "println")) => Some(Risk::PrintBesideWriter(name)),
        (Usage::Path | Usage::Word, "exit") if !is_member(mention.tokens, mention.index) => {
            match arguments(mention)? {
                // The verdict is a runtime error whatever was printed.
                [code] if code.kind == Kind::Literal && !code.text.starts_with('0') => None,
                _ => Some(Risk::ExitLosesOutput),
            }
        }
        _ => None,
    }
}

/// Whether the statement with the mention, or the one before it, has flushed.
fn follows_flush(mention: &Mention) -> bool {
    let statements = mention.tokens[..mention.index].rsplit(|token| token.text == ";");
    statements.take(2).any(|statement| statement.has("flush"))
}

/// What is between the parentheses that follow a path.
fn arguments<'a>(call: &Mention<'a>) -> Option<&'a [Token]> {
    let is_path = |token: &&Token| token.kind == Kind::Ident || token.text == "::";
    let next = call.tokens[call.index..].iter().find(|token| !is_path(token))?;
    if next.text == "(" {
        Some(next.inner())
    } else {
        None
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    /// The number of warnings for a solution with these statements in `solve`.
    fn warnings(statements: &str, more: &str) -> usize {
        let source = format!(
            "{more}
            fn main() {{ cp_io::run(solve); std::process::exit(0) }}
            fn solve(input: R, output: W) {{ {statements} }}"
        );
        Crates::new(&[("app", &source), ("cp_io", "pub fn run() {}")]).bundle().output_traps().len()
    }

    #[test]
    fn an_exit_or_a_print_that_the_solution_reaches_is_found() {
        for (statements, more) in [
            ("std::process::exit(0)", ""),
            ("exit(code)", "use std::process::exit;"),
            ("helper()", "fn helper() { print!(\"a\") }"),
            ("say!()", "macro_rules! say { () => { std::println!() } }"),
        ] {
            assert_eq!(warnings(statements, more), 1, "{statements}");
        }
    }

    #[test]
    fn harmless_ones_are_not() {
        for (statements, more) in [
            ("output.exit(); eprintln!()", ""),
            ("std::process::exit(1)", ""),
            ("output.flush(); std::process::exit(0)", ""),
            ("exit(0)", "fn exit(node: u8) {}"),
            ("#[cfg(not(ONLINE_JUDGE))] dump();", "fn dump() { println!() }"),
            ("#[cfg(debug_assertions)] dump();", "fn dump() { println!() }"),
            ("if !cfg!(ONLINE_JUDGE) { println!() }", ""),
            ("println!()", "#[macro_export] macro_rules! println { () => {} }"),
        ] {
            assert_eq!(warnings(statements, more), 0, "{statements}");
        }
    }

    #[test]
    fn a_solution_that_has_no_writer_may_print_as_it_likes() {
        for source in [
            "fn main() { cp_io::run(|input, _| { println!() }) }",
            "fn main() { cp_io::Reader; { println!() } }",
        ] {
            let crates = Crates::new(&[("app", source), ("cp_io", "pub fn run() {}")]);
            assert!(crates.bundle().output_traps().is_empty(), "{source}");
        }
    }
}
