//! `macro_rules!` across crates.
//!
//! `#[macro_export]` puts a macro at the root of the bundle, where all crates meet. So `export`
//! gives each a unique name, and re-exports it from its library under its own. `calls` then sends
//! there every call that used to find the macro without a path.

mod calls;
mod export;
mod macro_use;

use std::collections::{BTreeSet, HashMap, HashSet};

use super::crates::{Crate, SOLUTION};
use super::load::Loader;
use super::paths::Anchors;
use super::syntax::role::{is_macro_call, Role};
use super::syntax::{Group, Token, Tokens};
use super::{print, refusal};
use crate::error::Result;

pub use calls::qualify_calls;
pub use export::export;

type Names = HashSet<&'static str>;

/// The macros of one crate.
#[derive(Default)]
struct Census {
    private: Names,
    /// Each exported macro, with the macros that its rules call.
    exported: HashMap<&'static str, Names>,
    /// Called, or imported under another name, outside exported rules.
    called: Names,
    /// What `#[macro_use] extern crate` gives to the whole crate, each with its library's path.
    macro_use: HashMap<&'static str, String>,
}

impl Census {
    fn add(&mut self, tokens: &[Token]) {
        for (index, token) in tokens.iter().enumerate() {
            if is_macro_call(tokens, index) || tokens.text(index + 1) == "as" {
                self.called.insert(token.name());
            }
            match Role::of(tokens, index) {
                Role::Rules { name, exported: true } => {
                    let mut rules = Self::default();
                    rules.add(token.inner());
                    self.exported.entry(name).or_default().extend(rules.called);
                    continue;
                }
                Role::Rules { name, .. } => drop(self.private.insert(name)),
                _ => {}
            }
            self.add(token.inner());
        }
    }

    fn defines(&self, name: &str) -> bool {
        self.private.contains(name) || self.exported.contains_key(name)
    }
}

/// Who defines and who expands each macro.
pub struct Macros {
    crates: Vec<Census>,
    /// For each exported macro, by crate and name, the crates in which it may be expanded.
    users: HashMap<(usize, &'static str), BTreeSet<usize>>,
}

impl Macros {
    pub fn survey(crates: &[Crate]) -> Self {
        let take_census = |each: &Crate| {
            let mut census = Census::default();
            census.add(&each.root.tokens);
            census
        };
        let mut census: Vec<Census> = crates.iter().map(take_census).collect();
        for user in 0..crates.len() {
            census[user].macro_use = macro_use::imported_by(crates, &census, user);
        }
        let mut users: HashMap<_, BTreeSet<usize>> = HashMap::new();
        for user in 0..crates.len() {
            let owners = with_dependencies(crates, user);
            let mut pending: Vec<&str> = census[user].called.iter().copied().collect();
            while let Some(name) = pending.pop() {
                for &owner in &owners {
                    let Some(calls) = census[owner].exported.get(name) else { continue };
                    if users.entry((owner, name)).or_default().insert(user) {
                        pending.extend(calls);
                    }
                }
            }
        }
        Self { crates: census, users }
    }

    fn users(&self, owner: usize, name: &'static str) -> Vec<usize> {
        match self.users.get(&(owner, name)).filter(|_| owner != SOLUTION) {
            Some(users) => users.iter().copied().collect(),
            None => vec![owner],
        }
    }

    /// In an exported macro, features, `env!`, `crate` and `::name` are the caller's. This settles
    /// them for the crates that call it, which must agree.
    pub fn settle_exported(&self, crates: &mut [Crate], anchors: &[Anchors]) -> Result {
        let units: Vec<_> = crates.iter().map(|each| each.unit).collect();
        for (owner, each) in crates.iter_mut().enumerate() {
            each_exported(&mut each.root, &mut |name, rules| {
                let users = self.users(owner, name);
                let mut versions = Vec::new();
                for &user in &users {
                    let mut version = rules.clone();
                    Loader::new(units[user], true).adopt_rules(&mut version)?;
                    anchors[user].rewrite(&mut version, users.len() == 1);
                    versions.push(version);
                }
                let texts: HashSet<String> =
                    versions.iter().map(|version| print::text_of(&version.tokens)).collect();
                if texts.len() > 1 {
                    let message = format!(
                        "`{name}!` means different things in the crates that call it; \
                         write `$crate::` for its paths, and test features outside it"
                    );
                    return Err(refusal(units[owner], rules.tokens[0].origin, &message));
                }
                *rules = versions.remove(0);
                Ok(())
            })?;
        }
        Ok(())
    }
}

fn with_dependencies(crates: &[Crate], start: usize) -> BTreeSet<usize> {
    let mut reached = BTreeSet::new();
    let mut pending = vec![start];
    while let Some(index) = pending.pop() {
        if reached.insert(index) {
            pending.extend(crates[index].dependencies.iter().map(|(_, dependency)| dependency));
        }
    }
    reached
}

fn each_exported(
    group: &mut Group,
    visit: &mut dyn FnMut(&'static str, &mut Group) -> Result,
) -> Result {
    for index in 0..group.tokens.len() {
        let role = Role::of(&group.tokens, index);
        match (role, &mut group.tokens[index].group) {
            (Role::Rules { name, exported: true }, Some(rules)) => visit(name, rules)?,
            (_, Some(inner)) => each_exported(inner, visit)?,
            (_, None) => {}
        }
    }
    Ok(())
}
