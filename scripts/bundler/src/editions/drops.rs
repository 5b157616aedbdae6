//! Whether a program can tell when a value is dropped. Most cannot: they only free memory.
//!
//! ```text
//! impl Drop for Timer { .. }           it can, and `Timer` makes a guard
//! fn top(&self) -> Ref<'_, u32>        so does `top`, in a program with a `RefCell`
//! ```
//!
//! A guard is a value whose drop can be seen. Without types, it is known by the names that make it.

use crate::ids::{CrateId, SOLUTION};
use crate::resolve::{Graph, Node};
use crate::syntax::item::ItemKind;
use crate::syntax::{Name, Token, Tokens};

/// Parts of std, each with the names that get a guard from it.
const STD_GUARDS: [(&str, &[&str]); 7] = [
    ("RefCell", &["borrow", "borrow_mut", "try_borrow", "try_borrow_mut", "Ref", "RefMut"]),
    ("Mutex", &["lock", "try_lock", "MutexGuard"]),
    ("RwLock", &["read", "write", "try_read", "try_write", "RwLockReadGuard", "RwLockWriteGuard"]),
    ("stdin", &["lock", "StdinLock"]),
    ("BufWriter", &["BufWriter"]),
    ("LineWriter", &["LineWriter"]),
    ("mpsc", &["channel", "sync_channel", "clone", "Sender", "SyncSender", "Receiver"]),
];

#[derive(Default)]
pub struct Drops {
    /// The types, functions and methods that make a guard.
    guards: Vec<Name>,
    /// The crates with an `impl Drop`. That of `cp-io` is on a writer that it only lends out.
    pub destructors: Vec<CrateId>,
    /// Whether a library has an `Rc`, and some code asks how many owners one has.
    pub counts_references: bool,
    pub has_boxed_slice: bool,
}

impl Drops {
    pub fn new(graph: &Graph, used: &[bool]) -> Self {
        let mut drops = Self::default();
        if graph
            .order
            .iter()
            .all(|&krate| graph.unit(krate).edition == graph.unit(SOLUTION).edition)
        {
            return drops;
        }
        let mut nodes: Vec<&Node> =
            graph.nodes.iter().zip(used).filter(|each| *each.1).map(|each| each.0).collect();
        nodes.retain(|node| graph.unit(node.krate).name != "cp_io");
        let mentions: Vec<_> = nodes.iter().flat_map(|node| &node.mentions).collect();
        let has = |word: &str| mentions.iter().any(|mention| mention.path.contains(&word));
        for (_, names) in STD_GUARDS.iter().filter(|(part, _)| has(part)) {
            drops.guards.extend(names.iter().filter(|name| has(name)));
        }
        drops.has_boxed_slice = has("Box") || has("into_boxed_slice");

        let is_shared = |path: &[Name]| path.contains(&"Rc") || path.contains(&"Arc");
        let has_rc = |node: &&Node| {
            node.krate != SOLUTION && node.mentions.iter().any(|each| is_shared(&each.path))
        };
        drops.counts_references = nodes.iter().any(has_rc)
            && mentions.iter().any(|mention| match mention.last_name() {
                "upgrade" | "strong_count" | "weak_count" | "try_unwrap" => true,
                "get_mut" | "into_inner" => is_shared(&mention.path),
                _ => false,
            });
        if drops.counts_references {
            drops.guards.extend(["Rc", "Arc", "clone", "upgrade"]);
        }

        for node in &nodes {
            if let Some(header) = node.impl_header().filter(|header| header.trait_part.has("Drop"))
            {
                drops.destructors.push(node.krate);
                drops.guards.extend(header.type_head().last().map(Token::name));
            }
        }
        while let Some(index) = nodes.iter().position(|node| drops.makes_guard(value_type(node))) {
            drops.guards.push(nodes.swap_remove(index).name);
        }
        drops
    }

    pub fn can_be_seen(&self) -> bool {
        !self.guards.is_empty()
    }

    pub fn makes_guard(&self, code: &[Token]) -> bool {
        code.find(&mut |tokens, index| self.guards.contains(&tokens[index].name())).is_some()
    }
}

/// All of a type, or what a function returns.
fn value_type<'a>(node: &Node<'a>) -> &'a [Token] {
    let arrow = node.tokens.iter().rposition(|token| token.text == "->");
    match (node.kind, arrow) {
        (ItemKind::Type | ItemKind::Alias, _) => node.tokens,
        // Only its body tells what an `impl Trait` is.
        (ItemKind::Value, Some(arrow)) if node.tokens.text(arrow + 1) == "impl" => node.tokens,
        (ItemKind::Value, Some(arrow)) => &node.tokens[arrow..node.tokens.len() - 1],
        _ => &[],
    }
}
