//! Facts about what the program needs, and rules that lead from some to others in linear time.

use std::collections::{HashMap, HashSet};

use crate::scopes::ModuleId;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// Kept code has this word where it may mean a module's item.
    Name(&'static str),
    /// The same for a method or an associated item.
    Member(&'static str),
    /// Kept code calls a method of this name, with arguments or with none. Were a method with the
    /// other shape chosen, the call would not compile, so such a one is never chosen.
    Called(&'static str, bool),
    /// Kept code has this word where it may mean a macro.
    Macro(&'static str),
    /// Kept code lies in this module, or may have a path to it.
    Reached(ModuleId),
    /// The module's type or trait of this name is kept.
    Defined(ModuleId, &'static str),
    /// The piece of code with this number is kept.
    Kept(usize),
}

#[derive(Default)]
pub struct Rules {
    /// For each rule: how many conditions are still open, and what follows when none is.
    rules: Vec<(usize, Vec<Fact>)>,
    waiting: HashMap<Fact, Vec<usize>>,
    known: Vec<Fact>,
}

impl Rules {
    pub fn add(&mut self, conditions: &[Fact], mut consequences: Vec<Fact>) {
        if conditions.is_empty() {
            self.known.append(&mut consequences);
        }
        for &condition in conditions {
            self.waiting.entry(condition).or_default().push(self.rules.len());
        }
        self.rules.push((conditions.len(), consequences));
    }

    pub fn conclude(mut self) -> HashSet<Fact> {
        let mut facts = HashSet::new();
        while let Some(fact) = self.known.pop() {
            facts.insert(fact);
            for rule in self.waiting.remove(&fact).unwrap_or_default() {
                let (open, consequences) = &mut self.rules[rule];
                *open -= 1;
                if *open == 0 {
                    self.known.append(consequences);
                }
            }
        }
        facts
    }
}
