//! Follows a path through scopes, imports, globs and preludes, as rustc does.
//!
//! Local variables and generic parameters are unknown here, so a word may seem to mean an item that
//! one of them hides. That only ever adds an import or keeps an item in vain.

use std::collections::BTreeSet;

use super::{Mention, NodeId, Program, Usage};
use crate::syntax::item::ItemKind;
use crate::syntax::role::is_std_macro;
use crate::syntax::{Name, Token, Tokens};

/// One name can mean a different thing in each of these.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Space {
    /// Also modules and traits.
    Type,
    Value,
    Macro,
}

/// As in `Mention`.
#[derive(Default)]
pub struct Found {
    pub targets: Vec<NodeId>,
    pub needs: Vec<NodeId>,
    pub from_afar: Vec<NodeId>,
}

struct Search<'a> {
    program: &'a Program<'a>,
    /// The imports that are being followed, so that `use a::a` does not find itself.
    trail: Vec<NodeId>,
    found: Found,
}

/// No real chain of imports is longer, and the search recurses this far.
const LONGEST_TRAIL: usize = 64;

impl Program<'_> {
    /// What a mention in `node` means in any of `spaces`.
    pub(super) fn find(&self, node: NodeId, mention: &Mention, spaces: &[Space]) -> Found {
        if spaces.is_empty() || !self.bound.contains(mention.path[0]) {
            return Found::default();
        }
        let mut search = Search { trail: vec![node], ..Search::new(self) };
        for &space in spaces {
            let targets = search.path(node, mention, space);
            search.found.targets.extend(targets);
        }
        search.found.targets.dedup();
        search.found
    }

    /// What `name` means by path in a module or block itself, leaving aside preludes.
    pub fn lookup(&self, scope: NodeId, name: Name, space: Space) -> Vec<NodeId> {
        Search::new(self).in_scope(scope, name, space)
    }

    /// The traits that declare `member` and are in scope in `node`, with their imports.
    pub(super) fn traits_in_scope(&self, node: NodeId, member: Name) -> Vec<NodeId> {
        let mut needs = Vec::new();
        for &candidate in self.traits_by_member.get(member).map_or(&[][..], Vec::as_slice) {
            for scope in self.scopes_around(node) {
                let mut search = Search::new(self);
                if search.in_scope(scope, self[candidate].name, Space::Type).contains(&candidate) {
                    needs.append(&mut search.found.needs);
                }
            }
        }
        needs
    }

    /// What `name` means in the extern prelude of a crate.
    pub fn dependency(&self, home: usize, name: &str) -> Option<NodeId> {
        match self.units[home].dependencies.iter().find(|(alias, _)| alias == name) {
            Some(&(_, root)) => Some(root),
            None if matches!(name, "std" | "core" | "alloc") => Some(self.std()),
            None => None,
        }
    }

    /// The macro of this name that was defined last before `site`, and those that may stand in for
    /// it under other conditions.
    pub fn textual_macros(&self, node: NodeId, site: usize, name: Name) -> Vec<NodeId> {
        let mut visible = self.macros.get(name).cloned().unwrap_or_default();
        visible.retain(|&id| {
            self[id].position() <= site && self.ancestors(node).any(|own| own == self.reach(id))
        });
        let last_sure = visible.iter().rposition(|&id| !self[id].is_conditional);
        visible.split_off(last_sure.unwrap_or(0))
    }

    /// The module or block at whose end the textual scope of a macro ends.
    fn reach(&self, definition: NodeId) -> NodeId {
        let ends_scope = |&id: &NodeId| match self[id].kind {
            ItemKind::Module => self[id].attribute("macro_use").is_none(),
            kind => kind == ItemKind::Block,
        };
        self.ancestors(definition).find(ends_scope).unwrap_or(self[definition].home)
    }

    /// The blocks around a node, from the inside, and then its module.
    fn scopes_around(&self, node: NodeId) -> Vec<NodeId> {
        let mut scopes = vec![self[node].scope];
        loop {
            let last = &self[scopes[scopes.len() - 1]];
            match last.parent {
                Some(parent) if last.kind == ItemKind::Block => scopes.push(self[parent].scope),
                _ => return scopes,
            }
        }
    }

    /// The crate whose text has this token.
    fn author(&self, token: &Token) -> NodeId {
        let has_token = |id: &usize| {
            let Some(root) = &self.crates[*id].root else { return false };
            root.tokens.first().is_some_and(|first| (first.id..root.close.id).contains(&token.id))
        };
        (0..self.crates.len()).find(has_token).unwrap_or(self.std())
    }

    fn may_name(&self, scope: NodeId, binding: NodeId) -> bool {
        self[binding].visible_in.map_or(true, |module| self.ancestors(scope).any(|id| id == module))
    }
}

impl<'a> Search<'a> {
    fn new(program: &'a Program<'a>) -> Self {
        Self { program, trail: Vec::new(), found: Found::default() }
    }

    fn path(&mut self, node: NodeId, mention: &Mention, space: Space) -> Vec<NodeId> {
        let program = self.program;
        let path = &mention.path[..];
        let space_at = |index: usize| if index + 1 == path.len() { space } else { Space::Type };
        let (mut targets, next) = match path {
            ["", name, ..] if space_at(1) == Space::Type => (self.in_prelude(node, name), 2),
            ["crate", ..] => (vec![program[node].home], 1),
            ["$crate", ..] => (vec![program.author(mention.first())], 1),
            ["self" | "super", ..] => (vec![program.module_of(node)], 0),
            _ if space_at(0) == Space::Macro => (self.bare_macro(node, mention), 1),
            _ => (self.bare_name(node, mention, space_at(0)), 1),
        };
        for (index, &segment) in path.iter().enumerate().skip(next) {
            for holder in std::mem::take(&mut targets) {
                self.need(holder);
                targets.extend(self.within(holder, segment, space_at(index)));
            }
        }
        targets
    }

    fn within(&mut self, holder: NodeId, segment: Name, space: Space) -> Vec<NodeId> {
        let program = self.program;
        match (program[holder].kind, segment) {
            (ItemKind::Module, "self") => vec![holder],
            (ItemKind::Module, "super") => {
                program[holder].parent.map(|parent| program.module_of(parent)).into_iter().collect()
            }
            (ItemKind::Module, _) => self.in_scope(holder, segment, space),
            // Of std, only the macros are known. A type stands for its variants and members.
            _ if space != Space::Macro => vec![holder],
            (ItemKind::Foreign, _) if holder != program.std() || is_std_macro(segment) => {
                vec![holder]
            }
            _ => Vec::new(),
        }
    }

    fn bare_name(&mut self, node: NodeId, mention: &Mention, space: Space) -> Vec<NodeId> {
        let targets = self.in_scopes_around(node, mention.path[0], space);
        let is_lone = mention.usage == Usage::Path && mention.path.len() == 1;
        if !targets.is_empty() || space != Space::Type || is_lone {
            return targets;
        }
        let crates = self.in_prelude(node, mention.path[0]);
        self.note_from_afar(crates)
    }

    fn bare_macro(&mut self, node: NodeId, mention: &Mention) -> Vec<NodeId> {
        let (program, name) = (self.program, mention.path[0]);
        let textual = program.textual_macros(node, program[node].site(mention).id, name);
        // The bundle may have to rely on the path, so that is needed even if textual scope wins.
        let targets = self.in_scopes_around(node, name, Space::Macro);
        if !textual.is_empty() {
            return self.note_from_afar(textual);
        } else if !targets.is_empty() {
            return targets;
        }
        let home = program[node].home;
        for &id in program.macro_uses.iter().rev().filter(|&&id| program[id].home == home) {
            let macro_use = program[id].attribute("macro_use").unwrap_or(&[]);
            let library = program[id].mentions[0].last_name();
            let Some(library) = program.dependency(home, library) else { continue };
            let targets = self.in_scope(library, name, Space::Macro);
            if !targets.is_empty() && (macro_use.len() == 1 || macro_use.has(name)) {
                return self.note_from_afar(targets);
            }
        }
        Vec::new()
    }

    /// Beside the dependencies, the extern prelude has each `extern crate` of the root.
    fn in_prelude(&mut self, node: NodeId, name: Name) -> Vec<NodeId> {
        let program = self.program;
        let home = program[node].home;
        let at_root = program[home].bindings(name);
        let is_declaration =
            |&&id: &&NodeId| program[id].kind == ItemKind::ExternCrate && !self.trail.contains(&id);
        match at_root.iter().find(is_declaration) {
            Some(&declaration) => self.follow(declaration, Space::Type),
            None => program.dependency(home, name).into_iter().collect(),
        }
    }

    fn in_scopes_around(&mut self, node: NodeId, name: Name, space: Space) -> Vec<NodeId> {
        for scope in self.program.scopes_around(node) {
            let targets = self.in_scope(scope, name, space);
            if !targets.is_empty() {
                return targets;
            }
        }
        Vec::new()
    }

    /// Looks in `start`, and then in all that its globs reach.
    fn in_scope(&mut self, start: NodeId, name: Name, space: Space) -> Vec<NodeId> {
        let program = self.program;
        let mut targets = Vec::new();
        // Each scope with the one that imports it.
        let mut scopes = vec![(start, start)];
        let mut seen = BTreeSet::new();
        let mut next = 0;
        while let Some(&(scope, importer)) = scopes.get(next) {
            next += 1;
            let is_visible = |id| program.may_name(importer, id) && program.may_name(start, id);
            let mut hides_globs = false;
            for &binding in program[scope].bindings(name) {
                let meaning = self.follow(binding, space);
                hides_globs |= !meaning.is_empty() && !program[binding].is_conditional;
                if is_visible(binding) {
                    targets.extend(meaning);
                }
            }
            for &glob in if hides_globs { &[] } else { program[scope].bindings("*") } {
                let Some(source) = program[glob].glob_source else { continue };
                if is_visible(glob) && source != start && seen.insert(source) {
                    scopes.push((source, scope));
                }
            }
        }
        targets
    }

    /// What an item or an import means in `space`.
    fn follow(&mut self, binding: NodeId, space: Space) -> Vec<NodeId> {
        let node = &self.program[binding];
        let is_in_space = match node.kind {
            // `a::{self}` leaves out a function or macro called `a`.
            ItemKind::Import if node.tokens.text(0) == "self" && node.tokens.text(1) != "::" => {
                space == Space::Type
            }
            ItemKind::Import => true,
            ItemKind::Value => space == Space::Value,
            ItemKind::MacroRules => space == Space::Macro,
            _ => space == Space::Type,
        };
        if !is_in_space || self.trail.contains(&binding) || self.trail.len() > LONGEST_TRAIL {
            return Vec::new();
        }
        self.need(binding);
        if !matches!(node.kind, ItemKind::Import | ItemKind::ExternCrate) {
            return vec![binding];
        }
        // What lies beyond the import is the import's own need.
        let own = std::mem::take(&mut self.found);
        self.trail.push(binding);
        let targets = self.path(binding, &node.mentions[0], space);
        self.trail.pop();
        self.found = own;
        targets
    }

    fn need(&mut self, id: NodeId) {
        if !self.found.needs.contains(&id) {
            self.found.needs.push(id);
        }
    }

    fn note_from_afar(&mut self, targets: Vec<NodeId>) -> Vec<NodeId> {
        self.found.from_afar.extend(&targets);
        targets
    }
}
