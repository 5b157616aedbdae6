//! Whether the writer of `cp_io::run` has standard output to itself. If so it may buffer freely;
//! if not it must go through std's `stdout`, to stay in order with `println!`.
//!
//! ```text
//! fn is_sole_writer() -> bool { .. }   =>   fn is_sole_writer() -> bool { true }
//! ```
//!
//! A wrong `true` reorders the output and a wrong `false` only slows it, so any doubt is `false`.

use crate::ids::{CrateId, NodeId};
use crate::prune::Pruner;
use crate::resolve::{Graph, Mention, MentionKind};
use crate::syntax::item::ItemKind;
use crate::syntax::neighbours::is_member;
use crate::syntax::{Name, Token, TokenKind, Tokens};

const PRINTING_MACROS: [&str; 2] = ["print", "println"];

/// The other ways out through std: also a file such as `/dev/stdout`, a child, or a system call.
#[rustfmt::skip]
const OUTLETS: [&str; 10] = [
    "stdout", "File", "OpenOptions", "from_raw_fd", "from_raw_handle", "borrow_raw", "Command",
    "asm", "global_asm", "naked_asm",
];

/// Each `cp-io` that the program's code names. There is more than one only in different versions.
pub fn cp_io_crates(graph: &Graph) -> Vec<CrateId> {
    let mut crates = graph.crates();
    crates.retain(|&krate| {
        graph.unit(krate).name == "cp_io" && graph[krate.root()].kind == ItemKind::Module
    });
    crates
}

/// `used` has the nodes that may run, or that the solution itself holds.
pub fn is_sole_writer(graph: &Graph, pruner: &Pruner, used: &[bool]) -> bool {
    let [cp_io] = cp_io_crates(graph)[..] else { return false };
    let mut may_run = pruner.may_run(graph, &|_| false);
    let mut pending = Vec::new();
    for id in graph.ids() {
        // An import does nothing until code goes through it.
        may_run[id] &= graph[id].krate != cp_io
            && (graph[id].kind != ItemKind::Import || graph[id].name == "*");
        pending.extend(may_run[id].then_some(id));
    }
    let Some(procedural) = procedural_macros(graph, used) else { return false };
    while let Some(id) = pending.pop() {
        let node = &graph[id];
        let is_leaf = !matches!(
            node.kind,
            ItemKind::Module | ItemKind::Impl | ItemKind::Trait | ItemKind::MacroRules
        );
        if is_leaf && node.tokens.find(&mut is_extern_block).is_some() {
            return false;
        }
        for mention in &node.mentions {
            if may_write(graph, id, mention, &procedural) {
                return false;
            }
            for &need in mention.needs.iter().filter(|&&need| graph[need].kind == ItemKind::Import)
            {
                if !std::mem::replace(&mut may_run[need], true) {
                    pending.push(need);
                }
            }
        }
    }
    !provided_in_use(graph, used)
        .into_iter()
        .any(|krate| provided_may_write(graph, krate, &procedural))
}

fn may_write(graph: &Graph, node: NodeId, mention: &Mention, procedural: &[Name]) -> bool {
    let Mention { tokens, index, path, targets, .. } = mention;
    if is_member(tokens, *index) || tokens.behind(*index, 1) == "fn" {
        return false;
    }
    let is_foreign = targets.iter().any(|&id| graph[id].kind == ItemKind::Foreign);
    if !PRINTING_MACROS.contains(&mention.last_name()) {
        // An unknown name is a variable or a variant, unless a macro or a glob makes it std's.
        let may_be_stds = || {
            matches!(mention.kind, MentionKind::Word | MentionKind::Member)
                || !graph.foreign_globs(node, path[0]).is_empty()
        };
        let is_outlet = path.iter().any(|name| OUTLETS.contains(name))
            || path.len() > 1 && path.contains(&"fs");
        return path.iter().any(|name| procedural.contains(name))
            || is_outlet && (is_foreign || targets.is_empty() && may_be_stds());
    }
    let hides_stds =
        |&id: &NodeId| graph[id].kind == ItemKind::MacroRules && !graph[id].is_conditional;
    match mention.kind {
        MentionKind::Path | MentionKind::Member => false,
        _ if path.len() == 1 => !targets.iter().any(hides_stds),
        _ => is_foreign || targets.is_empty(),
    }
}

/// Foreign functions, such as `putchar`, may do anything.
fn is_extern_block(tokens: &[Token], index: usize) -> bool {
    tokens[index].text == "extern" && [1, 2].iter().any(|gap| tokens.text(index + gap) == "{")
}

fn provided_in_use(graph: &Graph, used: &[bool]) -> Vec<CrateId> {
    let mut crates = graph.crates();
    crates.retain(|&krate| graph.unit(krate).is_provided && used[krate.root()]);
    crates
}

/// The names in a provided crate are not resolved, so any of the words anywhere in it counts.
fn provided_may_write(graph: &Graph, krate: CrateId, procedural: &[Name]) -> bool {
    graph.unit(krate).is_proc_macro
        || graph.sources.provided_may_have(krate, &mut |tokens, index| {
            let name = tokens[index].name();
            // An `include!` that is left reads what a build script has made.
            let is_word = matches!(name, "fs" | "include")
                || [&PRINTING_MACROS[..], &OUTLETS, procedural]
                    .iter()
                    .any(|words| words.contains(&name));
            is_word || is_extern_block(tokens, index)
        })
}

/// The procedural macros that a provided crate may pass on, such as `fastout`. They may write any
/// code. `None` if the source of some cannot be read.
fn procedural_macros(graph: &Graph, used: &[bool]) -> Option<Vec<Name>> {
    let mut names = Vec::new();
    if provided_in_use(graph, used).is_empty() {
        return Some(names);
    }
    for krate in graph.crates().into_iter().filter(|&krate| graph.unit(krate).is_proc_macro) {
        graph.sources.outside_code(krate)?.each(&mut |tokens, index| {
            let token = &tokens[index];
            if [2, 1].map(|distance| tokens.behind(index, distance)) == ["pub", "fn"]
                && token.kind == TokenKind::Ident
            {
                names.push(token.name());
            } else if tokens.behind(index, 1) == "proc_macro_derive" {
                names.push(token.inner().text(0));
            }
        });
    }
    Some(names)
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;
    use crate::Pruning;

    const CP_IO: &str =
        "fn is_sole_writer() -> bool { ask() } pub fn run() { is_sole_writer(); std::io::stdout(); }";

    fn crates(statements: &str, library: &str) -> Crates {
        let main = format!(
            "use lib::*; fn main() {{ cp_io::run(); {statements} }} fn idle() {{ println!() }}"
        );
        Crates::new(&[("app", &main), ("lib", library), ("cp_io", CP_IO)])
    }

    #[test]
    fn every_way_to_standard_output_is_found() {
        let hidden_drop = "pub struct S; macro_rules! m { ($e:expr) =>
            { impl Drop for S { fn drop(&mut self) { $e } } } } fn never() { m!(println!()); }";
        for (statements, library) in [
            ("println!()", ""),
            ("#[cfg(windows)] std::print!(\"\");", ""),
            ("say!()", "pub use std::println as say;"),
            ("out()", "mod a { pub use std::io::stdout as o; } pub use a::o as out;"),
            ("use std::io::*; stdout()", ""),
            ("call!(print)", "#[macro_export] macro_rules! call { ($m:ident) => { $m!() } }"),
            ("S.show()", "pub struct S; impl S { pub fn show(&self) { print!() } }"),
            ("S", "pub struct S; impl Drop for S { fn drop(&mut self) { print!() } }"),
            ("S", hidden_drop),
            ("x.t()", "pub trait T { fn t(&self); } impl T for f64 { fn t(&self) { print!() } }"),
            (
                "path!(std io stdout)",
                "#[macro_export] macro_rules! path { ($($a:tt)*) => { $($a)::*() } }",
            ),
            ("f()", "pub fn f() { extern \"C\" { fn putchar(); } }"),
            ("F::create(path)", "pub use std::fs::File as F;"),
            ("std::process::Command::new(echo)", ""),
            ("println!()", "#[cfg(unix)] #[macro_export] macro_rules! println { () => {} }"),
        ] {
            let crates = crates(statements, library);
            assert!(!crates.bundle().is_sole_writer(), "{statements} {library}");
            crates.whole().has("fn is_sole_writer() -> bool { false }");
        }
    }

    #[test]
    fn the_error_stream_and_code_that_never_runs_do_not_count() {
        for (statements, library) in [
            ("eprintln!(); dbg!(fs); output.print(1); print(1)", "pub fn print(_: u8) {}"),
            ("#[cfg(not(ONLINE_JUDGE))] println!();", ""),
            ("S.f()", "pub struct S; impl S { pub fn f(&self) {} pub fn g(&self) { print!() } }"),
            ("f(Command::Go)", "use std::fs::File; pub enum Command { Go } pub fn f() {}"),
            ("println!()", "#[macro_export] macro_rules! println { () => { $o.print() } }"),
        ] {
            for pruning in [Pruning::Bold, Pruning::Careful, Pruning::None] {
                crates(statements, library)
                    .text(pruning)
                    .has("fn is_sole_writer() -> bool { true }");
            }
        }
    }

    #[test]
    fn a_provided_crate_counts_if_any_of_its_code_may_write() {
        for (statements, library, is_sole) in [
            ("f()", "/** println!() */ pub fn f() {} #[test] fn t() { println!() }", true),
            ("f()", "pub fn f() {} fn g() { println!() }", false),
            ("f()", "pub fn f() { deep::g() }", false),
            ("f()", "pub use derive::*;", true),
            ("#[fastout] f()", "pub use derive::*;", false),
            ("f()", "pub use derive::fastout as quick;", false),
        ] {
            let main = format!("use lib::*; fn main() {{ cp_io::run(); {statements} }}");
            let derive = "#[proc_macro_attribute] pub fn fastout() {}";
            let deep = "pub fn g() { std::io::stdout() }";
            let mut crates = Crates::new(&[
                ("app", &main),
                ("lib", library),
                ("deep", deep),
                ("derive", derive),
                ("cp_io", CP_IO),
            ]);
            (crates.units[1].is_provided, crates.units[3].is_proc_macro) = (true, true);
            assert_eq!(crates.bundle().is_sole_writer(), is_sole, "{statements} {library}");
        }
    }
}
