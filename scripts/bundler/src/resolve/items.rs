//! Makes a node of each item, and binds its name in its scope.
//!
//! ```text
//! use a::{b, c as d};   =>   Use > Use `a::{..}` > Import `b`, Import `d`
//! impl S { fn f() {} }  =>   Impl > Value `f`, which no scope binds
//! ```

use super::{Graph, Mention, MentionKind, Node};
use crate::load::conditions::is_compiled;
use crate::syntax::{items, path_at, Item, ItemKind, Name, Token, Tokens};
use crate::{NodeId, TokenId};

impl<'a> Graph<'a> {
    /// Adds the items of a module, the members of a trait or an impl, or what a call makes.
    pub(super) fn add_items(&mut self, parent: NodeId, tokens: &'a [Token]) {
        for item in items(tokens) {
            self.add_item(parent, tokens, &item);
        }
    }

    pub(super) fn add_item(&mut self, parent: NodeId, tokens: &'a [Token], item: &Item) {
        let own = &tokens[item.range()];
        let compiled = is_compiled(own, self.unit(self[parent].krate));
        if compiled == Some(false) {
            return;
        }
        let id = self.add_node(parent, item.kind, item.name, own);
        self.nodes[id].is_conditional |= compiled.is_none();
        self.nodes[id].visible_in = self.visibility(parent, &tokens[item.visibility.clone()]);
        self.declare(id);

        match item.kind {
            ItemKind::Module => self.add_items(id, tokens[item.body()].inner()),
            ItemKind::Trait | ItemKind::Impl => {
                self.scan(id, &tokens[item.start..item.body()], MentionKind::Path);
                self.add_items(id, tokens[item.body()].inner());
            }
            ItemKind::Use => self.add_imports(id, &tokens[item.keyword + 1..item.body()], None),
            ItemKind::ExternCrate => {
                if self[id].attribute("macro_use").is_some() {
                    self.macro_uses.push(id);
                }
                let path = match tokens[item.keyword + 2].name() {
                    "self" => vec!["crate"],
                    name => vec!["", name],
                };
                let mention = Mention::new(tokens, item.keyword, path, MentionKind::Import);
                self.nodes[id].mentions.push(mention);
            }
            ItemKind::MacroCall => {
                let (path, _) = path_at(tokens, item.keyword);
                self.nodes[id].mentions.push(Mention::new(
                    tokens,
                    item.keyword,
                    path,
                    MentionKind::Call,
                ));
            }
            // Rules mean something only where they are called.
            ItemKind::MacroRules => {}
            _ => self.scan(id, own, MentionKind::Path),
        }
    }

    pub(super) fn add_node(
        &mut self,
        parent: NodeId,
        kind: ItemKind,
        name: Name,
        tokens: &'a [Token],
    ) -> NodeId {
        let id = self.next_id();
        let outer = &mut self.nodes[parent];
        outer.children.push(id);
        let is_made_by_call = outer.kind == ItemKind::MacroCall;
        let is_scope = matches!(kind, ItemKind::Module | ItemKind::Block);
        let node = Node {
            kind,
            name,
            tokens,
            parent: Some(parent),
            scope: if is_scope { id } else { outer.scope },
            visible_in: outer.visible_in,
            call_site: match outer.call_site {
                None if is_made_by_call => outer.tokens.first(),
                site => site,
            },
            is_in_macro: outer.is_in_macro || is_made_by_call,
            is_conditional: outer.is_conditional,
            last_token: tokens.last().map_or(TokenId(0), Token::last_id),
            ..Node::root(outer.krate, None)
        };
        self.nodes.push(node);
        id
    }

    fn declare(&mut self, id: NodeId) {
        let (name, holder) = (self[id].name, self.holder(id).unwrap_or(id));
        match (self[id].kind, self[holder].kind) {
            (ItemKind::MacroRules, _) => {
                self.bound.insert(name);
                let (nodes, position) = (&self.nodes, self.nodes[id].position());
                let namesakes = self.macros.entry(name).or_default();
                let earlier =
                    namesakes.partition_point(|&other| nodes[other].position() <= position);
                namesakes.insert(earlier, id);
                self.macro_positions.insert(position);
                if self[id].is_exported_macro() {
                    self.nodes[id].visible_in = None;
                    self.bind(self[id].krate.root(), id);
                }
            }
            (ItemKind::Value, ItemKind::Trait) => {
                self.traits_by_member.entry(name).or_default().push(holder);
            }
            (ItemKind::MacroCall, _) | (_, ItemKind::Trait | ItemKind::Impl) => {}
            _ => self.bind(self[holder].scope, id),
        }
    }

    fn bind(&mut self, scope: NodeId, id: NodeId) {
        let name = self[id].name;
        if !matches!(name, "" | "_") {
            self.bound.insert(name);
            self.nodes[scope].names.entry(name).or_default().push(id);
        }
    }

    /// The module within which an item of `parent` with this visibility may be named.
    fn visibility(&self, parent: NodeId, visibility: &[Token]) -> Option<NodeId> {
        let module = self.module_of(parent);
        let restriction = match visibility {
            [] => return Some(module),
            [_pub, restriction] => restriction.inner(),
            _ => return None,
        };
        // The path can only name a module around this one, so its length says which.
        let mut around: Vec<NodeId> =
            self.ancestors(module).filter(|&id| self[id].kind == ItemKind::Module).collect();
        around.reverse();
        let depth = restriction.iter().fold(around.len() - 1, |depth, token| match token.text {
            "in" | "::" | "self" => depth,
            "crate" | "$crate" => 0,
            "super" => depth.saturating_sub(1),
            _ => depth + 1,
        });
        Some(*around.get(depth).unwrap_or(&module))
    }

    /// Gives each part of a `use` tree a node with its comma, so that it can be removed alone.
    /// `prefix` is the path that leads to the braces around `tree`.
    fn add_imports(&mut self, parent: NodeId, tree: &'a [Token], prefix: Option<&Mention<'a>>) {
        let (segments, end) = path_at(tree, 0);
        let mut import = match prefix {
            Some(outer) if !outer.path.is_empty() => {
                let path = [&outer.path[..], &segments].concat();
                Mention::new(outer.tokens, outer.index, path, MentionKind::Import)
            }
            _ => Mention::new(tree, 0, segments, MentionKind::Import),
        };
        let rest = &tree[end + usize::from(tree.text(end) == "::")..];
        if rest.text(0) == "{" {
            let braces = self.add_node(parent, ItemKind::Use, "", tree);
            for part in rest[0].inner().split_inclusive(|token| token.text == ",") {
                self.add_imports(braces, part, Some(&import));
            }
            return;
        }
        if import.path.len() > 1 && import.last_name() == "self" {
            import.path.pop();
        }
        let name = match rest {
            _ if import.path.is_empty() => return,
            [glob, ..] if glob.text == "*" => "*",
            [keyword, name, ..] if keyword.text == "as" => name.name(),
            _ => import.last_name(),
        };
        let id = self.add_node(parent, ItemKind::Import, name, tree);
        self.nodes[id].mentions.push(import);
        self.bind(self[id].scope, id);
    }
}
