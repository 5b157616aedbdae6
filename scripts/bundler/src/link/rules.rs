//! In the rules of a macro, `crate`, `::name`, features, `env!` and files are those of the caller.
//! This settles them for the crates that call each macro, which must agree.
//!
//! ```text
//! in `algo`, and called only by a solution that has the feature `local`:
//! () => { (crate::MOD, cfg!(feature = "local")) }   =>   () => { (crate::MOD, true) }
//! ```

use std::collections::HashMap;

use cp_system::Snapshot;

use super::paths::Anchors;
use crate::error::{Cause, Fault};
use crate::load::builtins::Builtins;
use crate::load::conditions;
use crate::print::text_of;
use crate::resolve::{Program, Usage};
use crate::syntax::item::ItemKind;
use crate::syntax::role::Role;
use crate::syntax::{Group, Token, Tokens};

/// A crate and a file of it.
type Caller = (usize, &'static str);

pub struct Callers<'a> {
    program: &'a Program<'a>,
    anchors: &'a HashMap<usize, Anchors>,
    snapshot: &'a Snapshot,
    /// By the id of the group that holds a macro's rules.
    of_rules: HashMap<usize, Vec<Caller>>,
}

impl<'a> Callers<'a> {
    pub fn new(
        program: &'a Program,
        anchors: &'a HashMap<usize, Anchors>,
        snapshot: &'a Snapshot,
    ) -> Self {
        let mut of_rules: HashMap<usize, Vec<Caller>> = HashMap::new();
        for (id, mention) in program.mentions() {
            let node = &program[id];
            if mention.usage == Usage::Import || !anchors.contains_key(&node.home) {
                continue;
            }
            let targets = mention.targets.iter().map(|&target| &program[target]);
            let macros = targets.filter(|target| target.kind == ItemKind::MacroRules);
            for rules in macros.filter_map(|definition| definition.body_token()) {
                let caller = (node.home, node.site(mention).origin.file);
                let callers = of_rules.entry(rules.id).or_default();
                if !callers.ends_with(&[caller]) {
                    callers.push(caller);
                }
            }
        }
        Self { program, anchors, snapshot, of_rules }
    }

    /// Treats all the rules in `group`. Those that nothing seems to call count as `home`'s own.
    pub fn settle(&self, group: &mut Group, home: usize) -> Result<(), Fault> {
        for index in 0..group.tokens.len() {
            let role = Role::of(&group.tokens, index);
            if role == Role::Rules {
                let name = group.tokens.behind(index, 1);
                self.settle_rules(&mut group.tokens[index], name, home)?;
            }
            match &mut group.tokens[index].group {
                Some(inner) if !role.is_quoted() => self.settle(inner, home)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn settle_rules(&self, body: &mut Token, name: &'static str, home: usize) -> Result<(), Fault> {
        let Some(rules) = &mut body.group else { return Ok(()) };
        let own = vec![(home, body.origin.file)];
        let mut callers = self.of_rules.get(&body.id).cloned().unwrap_or(own);
        let is_shared = callers.iter().any(|(home, _)| *home != callers[0].0);
        if !rules.tokens.has("include_str") && !rules.tokens.has("include_bytes") {
            callers.dedup_by_key(|(home, _)| *home);
        }

        let mut versions = Vec::new();
        for (home, file) in callers {
            let unit = &self.program.units[home];
            let hidden = &self.program.crates[home].hidden_builtins;
            let mut version = rules.clone();
            conditions::decide_in_macro(&mut version, unit)?;
            Builtins { unit, caller: Some(file), hidden, snapshot: self.snapshot }
                .inline(&mut version);
            let mut anchors = self.anchors[&home].clone();
            anchors.narrows_all = !is_shared;
            anchors.rewrite(&mut version)?;
            versions.push(version);
        }
        if versions.windows(2).any(|pair| text_of(&pair[0].tokens) != text_of(&pair[1].tokens)) {
            return Err((body.origin, Cause::RulesDifferByCaller(name)));
        }
        *rules = versions.swap_remove(0);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use crate::testing::Crates;

    const RULES: &str =
        r#"#[macro_export] macro_rules! m { () => { (crate::N, cfg!(feature = "own")) } }"#;

    #[test]
    fn rules_are_settled_for_the_crate_that_calls_them() {
        let mut crates = Crates::with_library("fn main() { lib::m!() }", RULES);
        crates.units[0].features.insert("own".into());
        crates.whole().has("(crate::N, true)");
        let library = format!("{RULES} pub fn f() {{ m!() }}");
        Crates::with_library("use lib::f;", &library).whole().has("(crate::lib::N, false)");
    }

    #[test]
    fn callers_that_disagree_are_refused() {
        let library = format!("{RULES} pub fn f() {{ m!() }}");
        let refusal = Crates::with_library("fn main() { lib::m!() }", &library).refusal();
        assert!(refusal.contains("root.rs:1: `m!` means different things"), "{refusal}");
    }
}
