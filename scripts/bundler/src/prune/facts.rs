//! Facts about what the program needs, and rules that lead from some to others. Each fires once.

use std::collections::{HashMap, HashSet};

use crate::resolve::NodeId;
use crate::syntax::Name;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    Kept(NodeId),
    Unfit(NodeId),
    /// Kept code may mean a method or an associated item by this name.
    Member(Name, Arity),
    /// Kept code gives this word to a macro, which may put it at the end of any path.
    Word(Name),
    /// The trait keeps its function of this name, and so does each of its impls.
    Declared(NodeId, Name),
    /// Kept code has an `f32` or an `f64`.
    Floats,
}

/// Tells `input.line()` from `output.line(1)`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arity {
    OnlySelf,
    Other,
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
