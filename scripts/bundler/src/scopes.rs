//! Which module, type or trait a path means, as far as that can be told without expanding macros.

use std::collections::{HashMap, HashSet};

use super::syntax::item::{self, items, Item, ItemKind};
use super::syntax::use_tree::imports;
use super::syntax::{Token, Tokens};

/// Modules are numbered in the order of their crates, and then of their `mod` keywords.
pub type ModuleId = usize;
type Name = &'static str;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Meaning {
    Module(ModuleId),
    Type(ModuleId, Name),
    Trait(ModuleId, Name),
    Std,
    /// An alias, or something that depends on a condition that is left to the judge.
    Unsure,
}

/// A crate's tokens, and its dependencies' names with their places among the crates.
type Outline<'a> = (&'a [Token], &'a [(Name, usize)]);

enum Target {
    Known(Meaning),
    Path(Vec<Name>),
}

struct Binding {
    target: Target,
    is_conditional: bool,
    /// `None` for everywhere.
    visible_in: Option<ModuleId>,
}

#[derive(Default)]
struct Module {
    parent: Option<ModuleId>,
    root: ModuleId,
    children: Vec<ModuleId>,
    names: HashMap<Name, Vec<Binding>>,
    /// Each with the module that it imports from, once that is known.
    globs: Vec<(Binding, Option<ModuleId>)>,
    /// In a crate's root, the roots of its dependencies.
    dependencies: HashMap<Name, ModuleId>,
}

/// Imports that are being resolved, so that `use a::a` does not find itself.
type Trail = Vec<(ModuleId, Name)>;
const LONGEST_TRAIL: usize = 32;

#[derive(Default)]
pub struct Scopes {
    modules: Vec<Module>,
    bound_anywhere: HashSet<Name>,
    /// The root module of each crate.
    pub roots: Vec<ModuleId>,
}

impl Scopes {
    pub fn new(crates: &[Outline]) -> Self {
        let mut scopes = Self::default();
        scopes.roots = crates.iter().map(|(tokens, _)| scopes.add_module(tokens, None)).collect();
        for (&root, (_, dependencies)) in scopes.roots.iter().zip(crates) {
            let roots = dependencies.iter().map(|&(name, index)| (name, scopes.roots[index]));
            scopes.modules[root].dependencies = roots.collect();
        }
        while scopes.resolve_more_globs() {}
        scopes
    }

    /// In the order of their `mod` items.
    pub fn children(&self, module: ModuleId) -> &[ModuleId] {
        &self.modules[module].children
    }

    /// Whether `module` has `name` as an item or a named import, and not only through a glob.
    pub fn binds(&self, module: ModuleId, name: Name) -> bool {
        self.modules[module].names.contains_key(name)
    }

    /// What `name` means in `module` itself, leaving aside preludes.
    pub fn lookup(&self, module: ModuleId, name: Name) -> Option<Meaning> {
        self.find(module, name, &mut Trail::new())
    }

    pub fn resolve(&self, module: ModuleId, path: &[Name]) -> Option<Meaning> {
        self.follow(module, path, &mut Trail::new())
    }

    /// Whether the first segment of an import in `module` can only mean a dependency.
    pub fn starts_outside(&self, module: ModuleId, path: &[Name], binding: Name) -> bool {
        let mut trail = vec![(module, binding)];
        path.first().is_some_and(|first| self.find(module, first, &mut trail).is_none())
    }

    fn add_module(&mut self, tokens: &[Token], parent: Option<ModuleId>) -> ModuleId {
        let id = self.modules.len();
        let root = parent.map_or(id, |parent| self.modules[parent].root);
        self.modules.push(Module { parent, root, ..Module::default() });
        for item in items(tokens) {
            let mut is_conditional = item.attributes(tokens, "cfg").count() > 0;
            let targets = match item.kind {
                ItemKind::Module => {
                    let body = tokens[item.body()].inner();
                    is_conditional |=
                        item::inner_attributes(body).any(|inner| inner.text(0) == "cfg");
                    let child = self.add_module(body, Some(id));
                    self.modules[id].children.push(child);
                    vec![(item.name, Target::Known(Meaning::Module(child)))]
                }
                ItemKind::Type => vec![(item.name, Target::Known(Meaning::Type(id, item.name)))],
                ItemKind::Trait => vec![(item.name, Target::Known(Meaning::Trait(id, item.name)))],
                ItemKind::Alias => vec![(item.name, Target::Known(Meaning::Unsure))],
                ItemKind::ExternCrate => match tokens[item.keyword + 2].name() {
                    "self" => vec![(item.name, Target::Known(Meaning::Module(root)))],
                    name => vec![(item.name, Target::Path(vec!["", name]))],
                },
                ItemKind::Use => {
                    let imports = imports(tokens, &item).into_iter();
                    imports.map(|import| (import.binding(), Target::Path(import.names()))).collect()
                }
                _ => continue,
            };
            let visible_in = self.visibility(tokens, &item, id);
            for (name, target) in targets {
                let binding = Binding { target, is_conditional, visible_in };
                self.bound_anywhere.insert(name);
                match name {
                    "*" => self.modules[id].globs.push((binding, None)),
                    _ => self.modules[id].names.entry(name).or_default().push(binding),
                }
            }
        }
        id
    }

    fn visibility(&self, tokens: &[Token], item: &Item, module: ModuleId) -> Option<ModuleId> {
        let restriction = match &tokens[item.visibility.clone()] {
            [] => return Some(module),
            [_, restriction] => restriction.inner(),
            _ => return None,
        };
        // The path can only name an ancestor, so its length says which.
        let mut ancestors: Vec<ModuleId> = self.ancestors(module).collect();
        ancestors.reverse();
        let depth = restriction.iter().fold(ancestors.len() - 1, |depth, token| match token.text {
            "in" | "::" | "self" => depth,
            "crate" => 0,
            "super" => depth.saturating_sub(1),
            _ => depth + 1,
        });
        Some(*ancestors.get(depth).unwrap_or(&module))
    }

    fn ancestors(&self, module: ModuleId) -> impl Iterator<Item = ModuleId> + '_ {
        std::iter::successors(Some(module), |&module| self.modules[module].parent)
    }

    fn resolve_more_globs(&mut self) -> bool {
        let mut progressed = false;
        for module in 0..self.modules.len() {
            for index in 0..self.modules[module].globs.len() {
                let (Binding { target: Target::Path(path), .. }, None) =
                    &self.modules[module].globs[index]
                else {
                    continue;
                };
                if let Some(Meaning::Module(source)) = self.resolve(module, &path[..path.len() - 1])
                {
                    self.modules[module].globs[index].1 = Some(source);
                    progressed = true;
                }
            }
        }
        progressed
    }

    fn follow(&self, module: ModuleId, path: &[Name], trail: &mut Trail) -> Option<Meaning> {
        let root = self.modules[module].root;
        let outside = |name: Name| match self.modules[root].dependencies.get(name) {
            Some(&dependency) => Some(Meaning::Module(dependency)),
            None => matches!(name, "std" | "core" | "alloc").then_some(Meaning::Std),
        };
        let (mut meaning, rest) = match path {
            ["", first, rest @ ..] => (outside(first)?, rest),
            ["crate", rest @ ..] => (Meaning::Module(root), rest),
            ["self" | "super", ..] => (Meaning::Module(module), path),
            [first, rest @ ..] => {
                (self.find(module, first, trail).or_else(|| outside(first))?, rest)
            }
            [] => return None,
        };
        for &segment in rest {
            meaning = match (meaning, segment) {
                (Meaning::Module(_), "self") | (Meaning::Std, _) => meaning,
                (Meaning::Module(inner), "super") => Meaning::Module(self.modules[inner].parent?),
                (Meaning::Module(inner), _) => self.find(inner, segment, trail)?,
                _ => Meaning::Unsure,
            };
        }
        Some(meaning)
    }

    /// Looks in `start`, and then in all that its globs reach.
    fn find(&self, start: ModuleId, name: Name, trail: &mut Trail) -> Option<Meaning> {
        if !self.bound_anywhere.contains(name) {
            return None;
        }
        let mut seen = HashSet::from([start]);
        let mut pending = vec![(start, start, false)];
        while let Some((module, importer, is_conditional)) = pending.pop() {
            let is_visible = |binding: &Binding| {
                let reaches = |user, scope| self.ancestors(user).any(|ancestor| ancestor == scope);
                binding
                    .visible_in
                    .map_or(true, |scope| reaches(importer, scope) && reaches(start, scope))
            };
            match self.find_named(module, name, trail) {
                Some((binding, meaning)) if is_visible(binding) => {
                    let is_sure = !is_conditional && !binding.is_conditional;
                    return Some(if is_sure { meaning } else { Meaning::Unsure });
                }
                Some(_) => continue,
                None => {}
            }
            for (glob, source) in &self.modules[module].globs {
                if let Some(source) =
                    source.filter(|&source| is_visible(glob) && seen.insert(source))
                {
                    pending.push((source, module, is_conditional || glob.is_conditional));
                }
            }
        }
        None
    }

    fn find_named(
        &self,
        module: ModuleId,
        name: Name,
        trail: &mut Trail,
    ) -> Option<(&Binding, Meaning)> {
        self.modules[module].names.get(name)?.iter().find_map(|binding| match &binding.target {
            Target::Known(meaning) => Some((binding, *meaning)),
            Target::Path(_) if trail.contains(&(module, name)) => None,
            Target::Path(_) if trail.len() > LONGEST_TRAIL => Some((binding, Meaning::Unsure)),
            Target::Path(path) => {
                trail.push((module, name));
                let meaning = self.follow(module, path, trail);
                trail.pop();
                Some((binding, meaning?))
            }
        })
    }
}
