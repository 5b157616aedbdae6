//! Whether a program can tell when a value is dropped. Most cannot: they only free memory.
//!
//! ```text
//! impl Drop for Timer { .. }           it can, and `Timer` makes a guard
//! fn top(&self) -> Ref<'_, u32>        so does `top`, in a program with a `RefCell`
//! ```
//!
//! A guard is a value whose drop can be seen. Without types, it is known by the names that make it.

use crate::resolve::Node;
use crate::syntax::{At, ItemKind, Name, Token, Tokens};
use crate::{CrateId, Graph, Subset, SOLUTION};

/// Parts of std, each with the names that get a guard from it.
const STD_GUARDS: [(&str, &str); 7] = [
    ("RefCell", "borrow borrow_mut try_borrow try_borrow_mut Ref RefMut"),
    ("Mutex", "lock try_lock MutexGuard"),
    ("RwLock", "read write try_read try_write RwLockReadGuard RwLockWriteGuard"),
    ("stdin", "lock StdinLock"),
    ("BufWriter", "BufWriter"),
    ("LineWriter", "LineWriter"),
    ("mpsc", "channel sync_channel clone Sender SyncSender Receiver"),
];

#[derive(Default)]
pub struct Drops {
    /// The types, functions and methods that make a guard.
    guards: Vec<Name>,
    /// Whether the library's generic code may be given a type with a `Drop` of the program's own.
    pub may_be_given_destructor: bool,
    /// Whether a library has an `Rc`, and some code asks how many owners one has.
    pub counts_references: bool,
    pub has_box: bool,
}

impl Drops {
    /// As they concern the code of one library.
    pub fn new(graph: &Graph, used: &Subset, library: CrateId) -> Self {
        // The one `Drop` of `cp-io` counts only for a writer that the program makes itself.
        let ids = graph.select(&|id| used.nodes[id] && graph.unit(graph[id].krate).name != "cp_io");
        let mut nodes: Vec<&Node> = ids.iter().map(|&id| &graph[id]).collect();
        let has = |word| nodes.iter().any(|node| node.mentions_word(word));
        let mut drops = Self { has_box: has("Box") || has("into_boxed_slice"), ..Self::default() };
        for (_, names) in STD_GUARDS.iter().filter(|(part, _)| has(part)) {
            drops.guards.extend(names.split(' ').filter(|name| has(name)));
        }

        let is_shared = |node: &Node| node.mentions_word("Rc") || node.mentions_word("Arc");
        let asks = |node: &&Node| {
            is_shared(node) && (node.mentions_word("get_mut") || node.mentions_word("into_inner"))
        };
        drops.counts_references =
            nodes.iter().any(|node| node.krate != SOLUTION && is_shared(node))
                && (["upgrade", "strong_count", "try_unwrap"].into_iter().any(has)
                    || nodes.iter().any(asks));
        if drops.counts_references {
            drops.guards.extend(["Rc", "Arc", "clone", "upgrade"]);
        }

        for node in &nodes {
            if node.mentions.iter().any(|mention| mention.path.ends_with(&["Writer", "new"])) {
                drops.guards.push("Writer");
                drops.may_be_given_destructor |= graph.unit(library).name != "cp_io";
            }
            let Some(header) = node.impl_header() else { continue };
            if header.trait_part.has("Drop") {
                drops.guards.extend(header.type_head().last().map(Token::name));
                // Those of a published crate are for its own use.
                drops.may_be_given_destructor |=
                    node.krate != library || !graph.unit(library).is_from_registry;
            }
        }
        // A name such as `next` or `Item` says nothing, as every impl of its trait has it.
        let is_of_trait = |node: &Node| {
            node.parent
                .and_then(|id| graph[id].impl_header())
                .is_some_and(|header| header.has_trait())
        };
        nodes.retain(|node| {
            !is_of_trait(node) && (node.krate == library || graph.depends(library, node.krate))
        });
        while let Some(index) = nodes.iter().position(|node| drops.makes_guard(value_type(node))) {
            drops.guards.push(nodes.swap_remove(index).name);
        }
        drops
    }

    pub fn can_be_seen(&self) -> bool {
        !self.guards.is_empty()
    }

    pub fn makes_guard(&self, code: &[Token]) -> bool {
        code.any(&mut |at| self.guards.contains(&at.token().name()))
    }

    /// Also by no name: a closure or a generic `clone` may give any value that code then borrows.
    pub fn may_borrow_guard(&self, code: &[Token]) -> bool {
        let mut borrows_result = |at: At| {
            let is_used_on = matches!(at.ahead(1), "." | "[" | "=" | "<" | ">" | "!");
            matches!(at.text(), "(" | "[") && (is_used_on || at.tokens[..at.index].has("&"))
        };
        self.makes_guard(code) || self.may_be_given_destructor && code.any(&mut borrows_result)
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
