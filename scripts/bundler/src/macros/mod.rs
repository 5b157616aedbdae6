//! `macro_rules!` across crates.
//!
//! `#[macro_export]` puts a macro at the root of the bundle, where all crates meet. So `export`
//! gives each a unique name, and re-exports it from its library under its own. `calls` then sends
//! there every call that used to find the macro without a path.

mod calls;
mod census;
mod export;

use std::collections::{BTreeSet, HashMap, HashSet};

use super::crates::{reachable, Crate, SOLUTION};
use super::load::Loader;
use super::paths::Anchors;
use super::syntax::role::Role;
use super::syntax::Group;
use super::{print, refusal};
use crate::error::Result;
use census::Census;

pub use calls::qualify_calls;
pub use export::export;

type Names = HashSet<&'static str>;

/// Who defines and who expands each macro.
pub struct Macros {
    crates: Vec<Census>,
    /// For each exported macro, by crate and name, the crates in which it may be expanded.
    users: HashMap<(usize, &'static str), BTreeSet<usize>>,
}

impl Macros {
    pub fn survey(crates: &[Crate]) -> Self {
        let census = Census::of_all(crates);
        let mut users: HashMap<_, BTreeSet<usize>> = HashMap::new();
        for user in 0..crates.len() {
            let owners =
                reachable(user, |index| crates[index].dependencies.iter().map(|(_, index)| *index));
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

    fn definers(&self, name: &str) -> usize {
        self.crates.iter().filter(|census| census.defines(name)).count()
    }

    /// Whether a bare `name!` in the crate `user` may be another macro than that of `owner`.
    fn has_another(&self, user: usize, name: &str, owner: usize) -> bool {
        let census = &self.crates[user];
        let is_another = |&(binding, source): &(&str, usize)| {
            binding == name
                && source != owner
                && self.crates[source].defines(name)
                && self.crates[owner].defines(name)
        };
        user != owner && (census.defines(name) || census.imported.iter().any(is_another))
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
                    Loader::new(units[user], true, &Default::default())
                        .adopt_rules(&mut version)?;
                    anchors[user].rewrite(&mut version, users.len() == 1);
                    versions.push(version);
                }
                let texts: HashSet<String> =
                    versions.iter().map(|version| print::text_of(&version.tokens)).collect();
                if texts.len() > 1 {
                    let message = format!(
                        "`{name}!` means different things in the crates that call it; \
                         write `$crate::` for its paths, and keep `pub(crate)` and features out of it"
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
