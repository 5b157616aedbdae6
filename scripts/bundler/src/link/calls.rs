//! Checks that no edit has changed what a macro makes. Only its rules know what a token in its
//! arguments is: a condition, a piece of text, or a keyword of its own. So each call in doubt is
//! expanded twice, as it was written and as the bundle has it, and the two must agree.
//!
//! ```text
//! only!(not(ONLINE_JUDGE), ..)   becomes   #[cfg(not(ONLINE_JUDGE))]   and #[cfg(not(all()))]
//! show!(cfg!(feature = "a"))     becomes   stringify!(cfg!(feature = "a"))   and another: refused
//! when!(if ONLINE_JUDGE { .. })  becomes   #[cfg(ONLINE_JUDGE)] in the bundle too: refused
//! ```

use std::collections::HashMap;

use super::Linker;
use crate::expand::expand;
use crate::ids::NodeId;
use crate::load::builtins::{is_builtin, Builtins};
use crate::load::conditions::is_condition;
use crate::refusal::Refusal;
use crate::resolve::{Graph, MentionKind, MAX_EXPANDED_TOKENS};
use crate::syntax::item::ItemKind;
use crate::syntax::neighbours::{is_std_macro, GroupKind};
use crate::syntax::{code, walk, Group, Name, Token, Tokens};

/// rustc's own, unless a crate raises it.
const RECURSION_LIMIT: usize = 128;

/// The macros that used code calls by each name.
type Macros = HashMap<Name, Vec<NodeId>>;

/// Expands a call, and all the calls in what it makes.
struct Expander<'a> {
    graph: &'a Graph<'a>,
    macros: &'a Macros,
    /// If given, rules are first edited as they are in the bundle.
    edits: Option<Builtins<'a>>,
    budget: usize,
}

impl Linker<'_> {
    pub(super) fn check_calls(&self) -> Result<(), Refusal> {
        let graph = self.graph;
        let mut mentions = graph.mentions();
        mentions.retain(|(id, _)| self.used.nodes[*id]);
        let mut macros = Macros::new();
        for (_, mention) in &mentions {
            for &target in
                mention.targets.iter().filter(|&&id| graph[id].kind == ItemKind::MacroRules)
            {
                let namesakes = macros.entry(mention.last_name()).or_default();
                if !namesakes.contains(&target) {
                    namesakes.push(target);
                }
            }
        }
        let in_doubt = macros_in_doubt(graph, &macros);

        for (id, mention) in mentions {
            let (node, name) = (&graph[id], mention.last_name());
            let is_written = mention.kind == MentionKind::Call && !node.is_in_macro;
            if !is_written || is_std_macro(name) && !macros.contains_key(name) {
                continue;
            }
            if in_doubt.contains(&name) || is_in_doubt(mention.arguments(), &in_doubt) {
                let place = mention.first().origin;
                let builtins = graph.sources.builtins(node.krate, Some(place.file));
                if let Some(cause) = fault_of(graph, &macros, mention.call(), builtins) {
                    return Err(graph.refuse(node.krate, place, &format!("`{name}!` {cause}")));
                }
            }
        }
        self.check_file_modules()
    }

    /// A module's file was found from where its declaration is written, so it must end up there.
    fn check_file_modules(&self) -> Result<(), Refusal> {
        let graph = self.graph;
        for id in graph.ids().into_iter().filter(|&id| self.used.nodes[id]) {
            let (node, Some(parent)) = (&graph[id], graph[id].parent) else { continue };
            if !node.is_in_macro || !node.is_file_module() {
                continue;
            }
            let body = node.body_token().map_or(node.last_token, |body| body.id);
            let modules = graph.nodes.iter().filter(|other| other.kind == ItemKind::Module);
            let around = modules.filter(|other| {
                other.contents().contains(&body) && other.last_token != node.last_token
            });
            let written_in = around.map(|other| other.last_token).min();
            if written_in != Some(graph[graph.module_of(parent)].last_token)
                || node.attribute("path").is_some()
            {
                let cause = format!(
                    "a macro decides where the file of module `{}` is; declare the module outside \
                     the macro",
                    node.name
                );
                return Err(graph.refuse(
                    node.krate,
                    node.call_site.unwrap_or(&node.tokens[0]).origin,
                    &cause,
                ));
            }
        }
        Ok(())
    }
}

/// The names of the macros whose rules are in doubt, also by way of other macros.
fn macros_in_doubt(graph: &Graph, macros: &Macros) -> Vec<Name> {
    let mut names = Vec::new();
    loop {
        let is_next = |(name, definitions): &(&Name, &Vec<NodeId>)| {
            !names.contains(*name)
                && definitions.iter().any(|&id| is_in_doubt(graph[id].body(), &names))
        };
        let more: Vec<Name> = macros.iter().filter(is_next).map(|(name, _)| *name).collect();
        if more.is_empty() {
            return names;
        }
        names.extend(more);
    }
}

/// Whether the tokens have anything that bundling edits, or call one of `macros`.
fn is_in_doubt(tokens: &[Token], macros: &[Name]) -> bool {
    let is_edited = |token: &Token| {
        matches!(token.text, "cfg" | "cfg_attr" | "feature" | "ONLINE_JUDGE")
            || is_builtin(token.text)
            || token.holds_file()
    };
    tokens
        .find(&mut |tokens, index| {
            is_edited(&tokens[index]) || macros.contains(&tokens[index].name())
        })
        .is_some()
}

/// What is wrong with a call, and what to do.
fn fault_of(
    graph: &Graph,
    macros: &Macros,
    call: &[Token],
    builtins: Builtins,
) -> Option<&'static str> {
    let [mut written, mut bundled] = [None, Some(builtins)].map(|edits| {
        let mut call = Group::of(call.to_vec());
        if let Some(edits) = edits {
            walk(&mut call, &mut |at| edits.settle(at));
        }
        Expander { graph, macros, edits, budget: MAX_EXPANDED_TOKENS }.expand_calls(&mut call, 0);
        call
    });
    let (mut is_undecided, mut quotes_file) = (false, false);
    walk(&mut bundled, &mut |at| {
        let inner = at.tokens[at.index].inner();
        if is_condition(at) || at.kind.is_opaque() {
            let has_features = !builtins.unit.features.is_empty();
            is_undecided |= inner.has("ONLINE_JUDGE") || has_features && inner.has("feature");
        }
        quotes_file |= at.kind.is_quoted()
            && inner.find(&mut |tokens, index| tokens[index].holds_file()).is_some();
    });
    for expansion in [&mut written, &mut bundled] {
        walk(expansion, &mut |at| builtins.settle(at));
    }
    if is_undecided {
        Some(
            "puts a test of a feature or of `ONLINE_JUDGE` together, so it cannot be decided; \
             write `cfg(feature = \"name\")` or `cfg(ONLINE_JUDGE)` in one piece",
        )
    } else if quotes_file || !is_same(&written.tokens, &bundled.tokens) {
        Some(
            "may depend on how a condition, a file or a variable of Cargo's is spelt, which a \
             bundle changes; put the value in a `const`, or the condition outside the macro",
        )
    } else {
        None
    }
}

impl Expander<'_> {
    fn expand_calls(&mut self, group: &mut Group, depth: usize) {
        walk(group, &mut |at| {
            let GroupKind::Arguments(name) = at.kind else { return };
            let (Some(definitions), false) = (self.macros.get(name), at.within.rules) else {
                return;
            };
            let arguments = &at.tokens[at.index];
            let mut made = None;
            for &definition in definitions.iter().filter(|_| depth < RECURSION_LIMIT) {
                let mut rules = Group::of(self.graph[definition].body().to_vec());
                if let Some(edits) = self.edits {
                    walk(&mut rules, &mut |at| edits.settle(at));
                }
                if let Some(tokens) = expand(&rules.tokens, arguments.inner(), &mut self.budget) {
                    made.get_or_insert(Group::of(Vec::new())).tokens.extend(tokens);
                }
            }
            let Some(mut made) = made else {
                // What the macro does is unknown, so even the spelling of its arguments must agree.
                let twice = [vec![arguments.clone()], code("stringify!"), vec![arguments.clone()]];
                return at.replace(at.index..at.index + 1, twice.concat());
            };
            self.expand_calls(&mut made, depth + 1);
            at.replace(at.index - 1..at.index + 1, vec![made.between("{}")]);
        });
    }
}

fn is_same(left: &[Token], right: &[Token]) -> bool {
    left.len() == right.len()
        && left
            .iter()
            .zip(right)
            .all(|(left, right)| left.text == right.text && is_same(left.inner(), right.inner()))
}
