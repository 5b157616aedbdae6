//! The one view of the program: a tree of its items, and what each name in them means.
//!
//! ```text
//! use algo::dsu::Dsu;          Use > Import `Dsu`    mentions algo::dsu::Dsu, the Type in `algo`
//! algo::modint!(Mint);         MacroCall > Type `Mint`, Impl     as the macro's rules make them
//! fn main() { Dsu::new(); }    Value `main`          mentions Dsu::new, through the Import
//! ```
//!
//! `tree` finds the items, `mentions` the names in them, and `lookup` follows a name as rustc
//! would. This file drives them, crate by crate. Every later pass only reads the result.

mod lookup;
mod mentions;
mod node;
#[cfg(test)]
mod tests;
mod tree;

use std::collections::{BTreeSet, HashMap, HashSet};

use cp_toolchain::Unit;

use crate::dependencies::SOLUTION;
use crate::expand::expand;
use crate::load::{Crate, Sources};
use crate::syntax::item::ItemKind;
use crate::syntax::{code, keep, Arena, Name, Token, Tokens};
pub use lookup::Space;
use mentions::Setting;
pub use node::{Mention, Node, NodeId, Usage};

/// Calls beyond these bounds stay unexpanded, which only makes for a fuller bundle.
const MAX_EXPANSION_DEPTH: usize = 256;
const MAX_EXPANDED_TOKENS: usize = 1 << 19;

pub struct Program<'a> {
    pub units: &'a [Unit],
    /// One for each unit.
    pub crates: &'a [Crate],
    /// Each crate's root comes first, at the crate's own index, and then that of std.
    pub nodes: Vec<Node<'a>>,
    /// Every name that an item, an import or a dependency has. Most words are none of these.
    bound: HashSet<Name>,
    /// Those of each name, in the order of their positions.
    macros: HashMap<Name, Vec<NodeId>>,
    macro_positions: BTreeSet<usize>,
    /// Each `#[macro_use] extern crate`.
    macro_uses: Vec<NodeId>,
    /// The traits that declare a member of each name.
    traits_by_member: HashMap<Name, Vec<NodeId>>,
    /// By the macro, the scope of the call, and the position of the last macro defined before it.
    called_rules: HashMap<(NodeId, NodeId, Option<usize>), NodeId>,
    expansion_budget: usize,
    last_expansion: &'a Arena,
}

impl<'a> std::ops::Index<NodeId> for Program<'a> {
    type Output = Node<'a>;

    fn index(&self, id: NodeId) -> &Node<'a> {
        &self.nodes[id]
    }
}

impl<'a> Program<'a> {
    pub fn resolve(sources: &'a Sources) -> Self {
        let Sources { units, crates, .. } = sources;
        let mut nodes: Vec<Node> =
            (0..crates.len()).map(|id| Node::root(id, crates[id].root.as_ref())).collect();
        nodes.push(Node { home: SOLUTION, ..Node::root(crates.len(), None) });
        let mut program = Self {
            units,
            crates,
            nodes,
            bound: HashSet::from(["", "crate", "$crate", "self", "super", "std", "core", "alloc"]),
            macros: HashMap::new(),
            macro_positions: BTreeSet::new(),
            macro_uses: Vec::new(),
            traits_by_member: HashMap::new(),
            called_rules: HashMap::new(),
            expansion_budget: MAX_EXPANDED_TOKENS,
            last_expansion: &sources.expansions,
        };
        program.resolve_crate(SOLUTION, &mut BTreeSet::new());
        program
    }

    fn resolve_crate(&mut self, home: usize, done: &mut BTreeSet<usize>) {
        let Some(root) = &self.crates[home].root else { return };
        if !done.insert(home) {
            return;
        }
        for (name, dependency) in &self.units[home].dependencies {
            self.bound.insert(keep(name.clone()));
            self.resolve_crate(*dependency, done);
        }

        let first = self.nodes.len();
        self.add_items(home, &root.tokens);
        // A glob may bring in a macro, and a macro may write a glob.
        while self.resolve_globs(first) || self.expand_calls(first) {}
        // This loop also meets the nodes that it adds.
        let mut id = first;
        while id < self.nodes.len() {
            let first_new = self.nodes.len();
            self.resolve_mentions(id);
            while self.resolve_globs(first_new) {}
            id += 1;
        }
    }

    /// Tells whether any glob from node `first` on found its module.
    fn resolve_globs(&mut self, first: NodeId) -> bool {
        let mut progressed = false;
        for id in first..self.nodes.len() {
            if self[id].name == "*" && self[id].glob_source.is_none() {
                let targets = self.find(id, &self[id].mentions[0], &[Space::Type]).targets;
                self.nodes[id].glob_source = targets.first().copied();
                progressed |= !targets.is_empty();
            }
        }
        progressed
    }

    /// Tells whether any call from node `first` on found its macro.
    fn expand_calls(&mut self, first: NodeId) -> bool {
        let mut progressed = false;
        for id in first..self.nodes.len() {
            if self[id].kind == ItemKind::MacroCall && self[id].mentions[0].targets.is_empty() {
                let first_new = self.nodes.len();
                progressed |= self.expand_call(id);
                // What a call makes must be known to the next, as it may be a macro.
                self.expand_calls(first_new);
            }
        }
        progressed
    }

    fn expand_call(&mut self, call: NodeId) -> bool {
        let mut definitions = self.find(call, &self[call].mentions[0], &[Space::Macro]).targets;
        let arguments = self[call].body();
        if self.ancestors(call).count() > MAX_EXPANSION_DEPTH {
            // The recursion has no end, and may branch at every level.
            self.expansion_budget = 0;
        }
        let is_std = definitions.iter().all(|&id| self[id].kind == ItemKind::Foreign);
        let mut expansions = Vec::new();
        if is_std && self[call].name == "thread_local" {
            definitions = vec![self.std()];
            expansions.push([arguments, &code(";")].concat());
        } else {
            for &definition in &definitions {
                expansions.extend(expand(
                    self[definition].body(),
                    arguments,
                    &mut self.expansion_budget,
                ));
            }
        }

        let is_found = !definitions.is_empty();
        self.nodes[call].is_expanded = is_found && expansions.len() == definitions.len();
        self.nodes[call].mentions[0].targets = definitions;
        for items in expansions {
            self.last_expansion = self.last_expansion.append(items);
            self.add_items(call, &self.last_expansion.tokens);
        }
        is_found
    }

    fn resolve_mentions(&mut self, id: NodeId) {
        if self[id].kind == ItemKind::MacroCall && !self[id].is_expanded {
            let first_new = self.nodes.len();
            if let Some(arguments) = self[id].body_token() {
                self.scan_group(id, arguments, Setting::IN_MACRO);
            }
            while self.resolve_globs(first_new) {}
        }
        for index in 0..self[id].mentions.len() {
            let mention = &self[id].mentions[index];
            let mut found = self.find(id, mention, mention.spaces());
            if let Some(member) = mention.member() {
                found.needs.extend(self.traits_in_scope(id, member));
            }
            if matches!(mention.usage, Usage::Call | Usage::Word) && !self[id].is_expanded {
                let site = self[id].site(mention);
                for &target in &found.targets {
                    if self[target].kind == ItemKind::MacroRules {
                        found.needs.push(self.called_rules(target, id, site));
                    }
                }
            }
            let node = &mut self.nodes[id];
            let mention = &mut node.mentions[index];
            mention.is_conditional |= node.is_conditional;
            mention.needs = [found.needs, found.targets.clone()].concat();
            mention.targets = found.targets;
            mention.from_afar = found.from_afar;
        }
    }

    /// The node for a macro's rules as read at `site`. Their names mean what they mean there.
    fn called_rules(&mut self, definition: NodeId, caller: NodeId, site: &'a Token) -> NodeId {
        let scope = self[caller].scope;
        let latest_macro = self.macro_positions.range(..=site.id).next_back().copied();
        if let Some(&known) = self.called_rules.get(&(definition, scope, latest_macro)) {
            return known;
        }
        // Each block in rules is a new scope, so a macro that calls itself there needs this stop.
        let rules = self[definition].body();
        if let Some(open) = self.ancestors(caller).find(|&id| std::ptr::eq(self[id].tokens, rules))
        {
            return open;
        }
        let id = self.add_node(scope, ItemKind::CalledRules, "", rules);
        self.called_rules.insert((definition, scope, latest_macro), id);
        self.nodes[id].call_site = Some(site);
        self.nodes[id].is_in_macro = true;
        for index in (0..rules.len()).filter(|&index| rules.behind(index, 1) == "=>") {
            self.scan_group(id, &rules[index], Setting::IN_MACRO);
        }
        id
    }

    pub fn std(&self) -> NodeId {
        self.crates.len()
    }

    /// The node itself, and all that it is a part of.
    pub fn ancestors(&self, id: NodeId) -> impl Iterator<Item = NodeId> + '_ {
        std::iter::successors(Some(id), |&id| self[id].parent)
    }

    /// The node itself if it is a module, or else the nearest around it.
    pub fn module_of(&self, id: NodeId) -> NodeId {
        self.ancestors(id).find(|&id| self[id].kind == ItemKind::Module).unwrap_or(id)
    }

    /// What the node is an item or a member of, whichever macro calls lie between.
    pub fn holder(&self, id: NodeId) -> Option<NodeId> {
        self.ancestors(id).skip(1).find(|&id| self[id].kind != ItemKind::MacroCall)
    }

    /// Each mention, with the node that has it.
    pub fn mentions(&self) -> Vec<(NodeId, &Mention<'a>)> {
        let mut all = Vec::new();
        for (id, node) in self.nodes.iter().enumerate() {
            all.extend(node.mentions.iter().map(|mention| (id, mention)));
        }
        all
    }
}
