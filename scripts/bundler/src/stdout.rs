//! Whether the writer of `cp_io::run` has standard output to itself. If so it may buffer freely;
//! if not it must go through std's `stdout`, to stay in order with `println!`.
//!
//! ```text
//! fn is_sole_writer() -> bool { .. }   =>   fn is_sole_writer() -> bool { true }
//! ```
//!
//! A wrong `true` reorders the output and a wrong `false` only slows it, so any doubt is `false`.

use crate::resolve::{Mention, MentionKind};
use crate::syntax::{is_member, At, ItemKind, Name, Tokens};
use crate::{CrateId, Graph, NodeId, Pruner, Subset};
use ItemKind::{Impl, MacroRules, Module, Trait};

/// The ways out through std: also a file such as `/dev/stdout`, a child, or a system call.
#[rustfmt::skip]
const OUTLETS: [&str; 13] = [
    "print", "println", "stdout", "fs", "File", "OpenOptions", "from_raw_fd", "from_raw_handle",
    "borrow_raw", "Command", "asm", "global_asm", "naked_asm",
];

/// Each `cp-io` that the program's code names. There is more than one only in different versions.
pub fn cp_io_crates(graph: &Graph) -> Vec<CrateId> {
    graph.select_crates(&|krate| graph.unit(krate).name == "cp_io" && graph.order.contains(&krate))
}

pub fn is_sole_writer(graph: &Graph, pruner: &Pruner, used: &Subset) -> bool {
    let [cp_io] = cp_io_crates(graph)[..] else { return false };
    let Some(procedural) = procedural_macros(graph, used) else { return false };
    // An import does nothing until code goes through it.
    let may_run = pruner.may_run(graph, &|_| false);
    let is_import = |id: NodeId| graph[id].kind == ItemKind::Import && graph[id].name != "*";
    let mut nodes = graph.select(&|id| may_run[id] && graph[id].krate != cp_io && !is_import(id));
    let mut is_listed = vec![false; graph.nodes.len()];
    while let Some(id) = nodes.pop() {
        let node = &graph[id];
        if !matches!(node.kind, Module | Impl | Trait | MacroRules)
            && node.tokens.any(&mut is_extern_block)
        {
            return false;
        }
        for mention in &node.mentions {
            if may_write(graph, id, mention)
                || mention.path.iter().any(|name| procedural.contains(name))
            {
                return false;
            }
            let is_new =
                |&&id: &&NodeId| is_import(id) && !std::mem::replace(&mut is_listed[id], true);
            nodes.extend(mention.needs.iter().filter(is_new));
        }
    }
    true
}

fn may_write(graph: &Graph, node: NodeId, mention: &Mention) -> bool {
    let Mention { tokens, index, path, kind, targets, .. } = mention;
    let is_named = path.iter().any(|name| OUTLETS.contains(name));
    if !is_named || is_member(tokens, *index) || tokens.behind(*index, 1) == "fn" {
        return false;
    }
    let is_sure_macro = |&id: &NodeId| graph[id].kind == MacroRules && !graph[id].is_conditional;
    match (&path[..], kind) {
        // These two are a function and a variable of the program's own.
        ([.., "print" | "println"], MentionKind::Path | MentionKind::Member) => false,
        (["fs"], MentionKind::Path | MentionKind::Word) => false,
        (["print" | "println"], _) => !targets.iter().any(is_sure_macro),
        // An unknown name is a variable or a variant, unless a glob makes it std's.
        (_, MentionKind::Path) if targets.is_empty() => {
            !graph.foreign_globs(node, path[0]).is_empty()
        }
        _ => targets.is_empty() || targets.iter().any(|&id| graph[id].kind == ItemKind::Foreign),
    }
}

/// Foreign functions, such as `putchar`, may do anything.
fn is_extern_block(at: At) -> bool {
    at.text() == "extern" && (at.ahead(1) == "{" || at.ahead(2) == "{")
}

/// The procedural macros that a provided crate may pass on, such as `fastout`: they may write any
/// code. `None` if a provided crate itself may write. Its names are not resolved, so any of the
/// words anywhere in it counts.
fn procedural_macros(graph: &Graph, used: &Subset) -> Option<Vec<Name>> {
    let provided =
        graph.select_crates(&|krate| graph.unit(krate).is_provided && used.nodes[krate.root()]);
    let mut names = Vec::new();
    for krate in
        graph.select_crates(&|krate| graph.unit(krate).is_proc_macro && !provided.is_empty())
    {
        graph.sources.outside_code(krate)?.each(&mut |at| match [at.behind(2), at.behind(1)] {
            ["pub", "fn"] => names.push(at.token().name()),
            [_, "proc_macro_derive"] => names.push(at.token().inner().text(0)),
            _ => {}
        });
    }
    // An `include!` that is left reads what a build script has made.
    let words = [&OUTLETS[..], &["include"], &names].concat();
    let mut may_write = |at: At| words.contains(&at.token().name()) || is_extern_block(at);
    let is_quiet = |krate| {
        !graph.unit(krate).is_proc_macro && !graph.sources.provided_may_have(krate, &mut may_write)
    };
    provided.into_iter().all(is_quiet).then_some(names)
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;
    use crate::Pruning;

    const CP_IO: &str = "fn is_sole_writer() -> bool { ask() }
        pub fn run() { is_sole_writer(); std::io::stdout(); }";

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
