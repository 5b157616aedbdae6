//! Removes the libraries' unused items.
//!
//! That the rest still compiles would prove nothing: it also does without a `Drop`. So an item
//! goes only if no kept code has its name, or a path to its module, and it cannot act unnamed.
//! A trait's impl stays whole, and so does every type. In doubt, code stays.

mod effects;
mod facts;
mod impl_header;
mod mentions;
mod sweep;

use std::collections::{HashMap, HashSet};

use super::scopes::{Meaning, ModuleId, Scopes};
use super::syntax::item::{items, Item, ItemKind};
use super::syntax::use_tree::{self, Import};
use super::syntax::{split_at_commas, Group, Token, Tokens};
use effects::{Effect, Effects};
use facts::{Fact, Rules};
use impl_header::ImplHeader;
use mentions::Mentions;
use sweep::{sweep, Parts, Piece};

/// `libraries` holds one `mod` item for each.
pub fn prune(solution: &[Token], libraries: &mut Group) {
    let scopes = Scopes::new(&[(&libraries.tokens, &[])]);
    let mut planner = Planner {
        scopes: &scopes,
        effects: Effects::survey(&libraries.tokens),
        mentions: Mentions::new([solution, &libraries.tokens]),
        rules: Rules::default(),
        trait_members: HashMap::new(),
        trait_imports: Vec::new(),
        piece_count: 0,
    };
    planner
        .rules
        .add(&[], [planner.mentions.of(solution), vec![Fact::Reached(scopes.roots[0])]].concat());
    let pieces = planner.module(&libraries.tokens, scopes.roots[0]);
    sweep(libraries, pieces, &planner.conclude());
}

/// What an import brings in, which decides what counts as using it.
enum Imported {
    ExportedMacro,
    /// Something that is only used by name.
    Named,
    /// Also used by calling one of its methods.
    Trait(ModuleId, &'static str),
    /// A glob, or what may be a trait whose methods are unknown.
    Anything,
}

struct Planner<'a> {
    scopes: &'a Scopes,
    effects: Effects,
    mentions: Mentions,
    rules: Rules,
    /// For each trait, the facts that each show it may be in use without being named.
    trait_members: HashMap<(ModuleId, &'static str), Vec<Vec<Fact>>>,
    /// Each import of a trait: its module, its fact and the trait.
    trait_imports: Vec<(ModuleId, Fact, (ModuleId, &'static str))>,
    piece_count: usize,
}

impl Planner<'_> {
    fn conclude(mut self) -> HashSet<Fact> {
        for (module, kept, imported) in self.trait_imports {
            for member in &self.trait_members[&imported] {
                self.rules.add(&[member, &[Fact::Reached(module)][..]].concat(), vec![kept]);
            }
        }
        self.rules.conclude()
    }

    /// A new piece of code, which needs `needs` once it is kept.
    fn piece(&mut self, needs: Vec<Fact>) -> Fact {
        self.piece_count += 1;
        self.rules.add(&[Fact::Kept(self.piece_count)], needs);
        Fact::Kept(self.piece_count)
    }

    fn keep_if(&mut self, kept: Fact, conditions: &[Fact]) {
        self.rules.add(conditions, vec![kept]);
    }

    fn keep_for(&mut self, kept: Fact, effect: Effect) {
        match effect {
            Effect::None => {}
            Effect::OnTypes(names) => {
                names.into_iter().for_each(|name| self.keep_if(kept, &[Fact::Name(name)]))
            }
            Effect::Always => self.keep_if(kept, &[]),
        }
    }

    fn module(&mut self, tokens: &[Token], module: ModuleId) -> Vec<Piece> {
        let reached = Fact::Reached(module);
        let mut children = self.scopes.children(module).iter();
        let mut pieces = Vec::new();
        for item in items(tokens) {
            let (kept, parts) = match item.kind {
                ItemKind::Module => {
                    let child = *children.next().expect("each `mod` item has its scope");
                    self.rules.add(&[Fact::Reached(child)], vec![reached]);
                    self.keep_if(Fact::Reached(child), &[reached, Fact::Name(item.name)]);
                    (
                        Fact::Reached(child),
                        Parts::InBody(self.module(tokens[item.body()].inner(), child)),
                    )
                }
                ItemKind::Use => self.use_declaration(tokens, &item, module),
                ItemKind::Impl => self.impl_block(tokens, &item, module),
                _ => (self.whole_item(tokens, &item, module), Parts::None),
            };
            pieces.push(Piece { kept, range: item.range(), parts });
        }
        pieces
    }

    fn whole_item(&mut self, tokens: &[Token], item: &Item, module: ModuleId) -> Fact {
        let reached = Fact::Reached(module);
        let own = &tokens[item.range()];
        let mut needs = [self.mentions.of(own), vec![reached]].concat();
        if matches!(item.kind, ItemKind::Type | ItemKind::Trait) {
            needs.push(Fact::Defined(module, item.name));
        }
        let kept = self.piece(needs);
        match item.kind {
            // Textual scope reaches a macro without a path to its module.
            ItemKind::MacroRules => self.keep_if(kept, &[Fact::Macro(item.name)]),
            ItemKind::Other => self.keep_if(kept, &[]),
            ItemKind::MacroCall if self.effects.may_define_macros(own) => self.keep_if(kept, &[]),
            ItemKind::MacroCall | ItemKind::InnerAttribute | ItemKind::ExternCrate => {
                self.keep_if(kept, &[reached])
            }
            _ if item.name == "_" => self.keep_if(kept, &[reached]),
            _ => self.keep_if(kept, &[reached, Fact::Name(item.name)]),
        }
        if item.kind == ItemKind::Trait {
            let body = tokens[item.body()].inner();
            let members = items(body);
            let signs: Vec<Vec<Fact>> =
                members.iter().flat_map(|member| signs_of_use(body, member)).collect();
            for sign in &signs {
                self.keep_if(kept, &[sign, &[reached][..]].concat());
            }
            self.trait_members.entry((module, item.name)).or_default().extend(signs);
        }
        if item.kind != ItemKind::MacroRules {
            self.keep_for(kept, self.effects.of(own));
        }
        kept
    }

    fn use_declaration(
        &mut self,
        tokens: &[Token],
        item: &Item,
        module: ModuleId,
    ) -> (Fact, Parts) {
        let reached = Fact::Reached(module);
        let declaration = self.piece(Vec::new());
        let mut imports = Vec::new();
        for import in use_tree::imports(tokens, item) {
            let (path, source, binding) = (import.names(), import.source(), import.binding());
            let mut needs: Vec<Fact> = path.iter().map(|segment| Fact::Name(segment)).collect();
            needs.extend([Fact::Macro(source), declaration]);
            let kept = self.piece(needs);
            self.keep_if(kept, &[reached, Fact::Macro(binding)]);
            match self.imported(module, &import) {
                Imported::ExportedMacro => {}
                Imported::Named => self.keep_if(kept, &[reached, Fact::Name(binding)]),
                Imported::Trait(home, name) => {
                    self.keep_if(kept, &[reached, Fact::Name(binding)]);
                    self.trait_imports.push((module, kept, (home, name)));
                }
                Imported::Anything => self.keep_if(kept, &[reached]),
            }
            imports.push((kept, import));
        }
        (declaration, Parts::Imports(item.keyword + 1..item.body(), imports))
    }

    fn imported(&self, module: ModuleId, import: &Import) -> Imported {
        let (path, source) = (import.names(), import.source());
        let is_known = self.effects.is_macro(source) || self.effects.values.contains(source);
        match self.scopes.resolve(module, &path) {
            _ if import.is_glob() => Imported::Anything,
            Some(Meaning::Std) if !source.starts_with(char::is_uppercase) => Imported::Named,
            _ if !self.is_sure(module, &path) => Imported::Anything,
            Some(Meaning::Trait(home, name)) => Imported::Trait(home, name),
            Some(Meaning::Module(_) | Meaning::Type(..)) => Imported::Named,
            // Only libraries and their exported macros are at the bundle's root.
            None if is_known && path == ["crate", source] => Imported::ExportedMacro,
            None if is_known => Imported::Named,
            _ => Imported::Anything,
        }
    }

    /// A type that a macro defines hides one of the same name from a glob, unseen by `scopes`.
    fn is_sure(&self, module: ModuleId, path: &[&'static str]) -> bool {
        let Some((&name, parents)) = path.split_last() else { return false };
        let holder = match parents {
            [] => Some(Meaning::Module(module)),
            _ => self.scopes.resolve(module, parents),
        };
        !self.effects.generated.contains(name)
            || matches!(holder, Some(Meaning::Module(holder)) if self.scopes.binds(holder, name))
    }

    fn impl_block(&mut self, tokens: &[Token], item: &Item, module: ModuleId) -> (Fact, Parts) {
        let header_tokens = &tokens[item.keyword + 1..item.body()];
        let header = ImplHeader::parse(header_tokens);
        let gate = |part| match header
            .head(part)
            .filter(|path| self.is_sure(module, path))
            .and_then(|path| self.scopes.resolve(module, &path))?
        {
            Meaning::Type(home, name) | Meaning::Trait(home, name) => {
                Some(Fact::Defined(home, name))
            }
            _ => None,
        };
        let gates: Vec<Fact> =
            [header.trait_part, header.type_part].into_iter().filter_map(gate).collect();
        let body = tokens[item.body()].inner();

        if !header.trait_part.is_empty() {
            let kept = self.piece(
                [self.mentions.of(&tokens[item.range()]), vec![Fact::Reached(module)]].concat(),
            );
            if gates.is_empty() {
                let mut words = Vec::new();
                header_tokens.each(&mut |tokens, index| words.push(tokens[index].name()));
                let has_macro = header_tokens.has("!");
                self.keep_for(
                    kept,
                    if has_macro {
                        Effect::Always
                    } else {
                        self.effects.of_impl(words.into_iter())
                    },
                );
            } else {
                self.keep_if(kept, &gates);
            }
            self.keep_for(kept, self.effects.of(body));
            return (kept, Parts::None);
        }

        let block = self.piece(
            [self.mentions.of(&tokens[item.start..item.body()]), vec![Fact::Reached(module)]]
                .concat(),
        );
        let mut members = Vec::new();
        for member in items(body) {
            let kept = self.piece([self.mentions.of(&body[member.range()]), vec![block]].concat());
            for sign in signs_of_use(body, &member) {
                self.keep_if(kept, &[sign, gates.clone()].concat());
            }
            self.keep_for(kept, self.effects.of(&body[member.range()]));
            members.push(Piece { kept, range: member.range(), parts: Parts::None });
        }
        (block, Parts::InBody(members))
    }
}

/// Sets of facts that each mean a member may be used. A macro call's names are unknown, so its one
/// set is empty, and always holds.
fn signs_of_use(body: &[Token], member: &Item) -> Vec<Vec<Fact>> {
    if !matches!(member.kind, ItemKind::Value | ItemKind::Alias) {
        return vec![Vec::new()];
    }
    let signature = &body[member.keyword..member.end];
    let is_receiver = |token: &&Token| token.text == "(" && token.inner().has("self");
    let shapes = match signature.iter().find(is_receiver).map(Token::inner) {
        None => &[][..],
        // An attribute may turn a parameter off, and `self: Wrapper<A, B>` has a comma of its own.
        Some(parameters)
            if parameters.has("#") || parameters.text(1) == ":" || parameters.text(2) == ":" =>
        {
            &[false, true]
        }
        Some(parameters) if split_at_commas(parameters).count() > 1 => &[true],
        Some(_) => &[false],
    };
    let calls = shapes.iter().map(|&has_arguments| Fact::Called(member.name, has_arguments));
    calls.chain([Fact::Member(member.name)]).map(|fact| vec![fact]).collect()
}
