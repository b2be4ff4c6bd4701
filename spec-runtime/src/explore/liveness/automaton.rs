//! The automaton that accepts the behaviours of which a formula is false.
//!
//! Its state is the set of `always` and `eventually` subformulas that are still owed after reading
//! a spec's state (the tableau of Gerth, Peled, Vardi and Wolper, without *next* and *until*). A
//! run is accepting if no `eventually` stays owed for ever.

use std::collections::HashMap;

use super::components::{Successors, Tarjan};
use super::graph::Graph;
use crate::model::formula::Formula;

/// The limits on a formula's size, beside the 128 temporal operators that a set can hold.
const MAX_STATES: usize = 4096;
const MAX_ALTERNATIVES: usize = 1024;
const MAX_TRANSITIONS: usize = 1 << 24;

/// A set of temporal subformulas.
pub(super) type Owed = u128;

/// A formula with negations only on atoms. A temporal subformula is an index into the tableau.
enum Normal {
    Literal { atom: usize, value: bool },
    And(Box<Self>, Box<Self>),
    Or(Box<Self>, Box<Self>),
    Temporal(usize),
}

#[derive(Default)]
struct Tableau {
    /// For each temporal subformula, whether it is an `always`, and its operand.
    temporal: Vec<(bool, Normal)>,
    atoms: Vec<usize>,
}

impl Tableau {
    /// The formula, or its negation, in normal form.
    fn normal(&mut self, formula: &Formula<usize>, positive: bool) -> Normal {
        let mut both = |a, b, is_and: bool| {
            let a = Box::new(self.normal(a, positive));
            let b = Box::new(self.normal(b, positive));
            if is_and == positive {
                Normal::And(a, b)
            } else {
                Normal::Or(a, b)
            }
        };
        match formula {
            Formula::And(a, b) => both(a, b, true),
            Formula::Or(a, b) => both(a, b, false),
            Formula::Atom(atom) => {
                self.atoms.push(*atom);
                Normal::Literal {
                    atom: *atom,
                    value: positive,
                }
            }
            Formula::Not(inner) => self.normal(inner, !positive),
            Formula::Always(inner) | Formula::Eventually(inner) => {
                let operand = self.normal(inner, positive);
                self.temporal
                    .push((matches!(formula, Formula::Always(_)) == positive, operand));
                Normal::Temporal(self.temporal.len() - 1)
            }
            Formula::LeadsTo(premise, outcome) => {
                let (premise, outcome) = (Formula::clone(premise), Formula::clone(outcome));
                self.normal(&premise.implies(outcome.eventually()).always(), positive)
            }
        }
    }

    /// The least sets that can be owed if `formula` is to hold from a state with these atoms.
    fn alternatives(&self, formula: &Normal, holds: &dyn Fn(usize) -> bool) -> Option<Vec<Owed>> {
        match formula {
            Normal::Literal { atom, value } => Some(if holds(*atom) == *value {
                vec![0]
            } else {
                vec![]
            }),
            Normal::And(a, b) => {
                combine(&self.alternatives(a, holds)?, &self.alternatives(b, holds)?)
            }
            Normal::Or(a, b) => {
                least([self.alternatives(a, holds)?, self.alternatives(b, holds)?].concat())
            }
            Normal::Temporal(index) => {
                let (is_always, operand) = &self.temporal[*index];
                let (now, later) = (self.alternatives(operand, holds)?, vec![1 << index]);
                if *is_always {
                    combine(&now, &later)
                } else {
                    least([now, later].concat())
                }
            }
        }
    }
}

fn combine(these: &[Owed], those: &[Owed]) -> Option<Vec<Owed>> {
    (these.len() * those.len() <= 4 * MAX_ALTERNATIVES).then_some(())?;
    let unions = these.iter().flat_map(|a| those.iter().map(move |b| a | b));
    least(unions.collect())
}

/// Drops each set that includes another, since owing less is never worse.
fn least(mut sets: Vec<Owed>) -> Option<Vec<Owed>> {
    sets.sort_by_key(|set| (set.count_ones(), *set));
    let mut kept: Vec<Owed> = Vec::new();
    for set in sets {
        if kept.iter().all(|smaller| smaller & !set != 0) {
            kept.push(set);
        }
    }
    (kept.len() <= MAX_ALTERNATIVES).then_some(kept)
}

pub(super) struct Automaton {
    /// For each state, the `eventually`s that it owes.
    pub(super) pending: Vec<Owed>,
    /// For each state, whether an accepting cycle could pass through it.
    pub(super) is_promising: Vec<bool>,
    /// For each node of the graph, its *letter*: which combination of this formula's atoms holds.
    letters: Vec<u32>,
    alphabet: usize,
    /// The next states for each state and letter. The first row is for starting.
    transitions: Vec<Box<[u32]>>,
}

impl Automaton {
    /// Builds the automaton, or returns `None` if the formula is too large.
    pub(super) fn against(formula: &Formula<usize>, graph: &Graph) -> Option<Self> {
        let mut tableau = Tableau::default();
        let root = tableau.normal(formula, false);
        (tableau.temporal.len() <= Owed::BITS as usize).then_some(())?;
        let (letters, examples) = letters(graph, &tableau.atoms);
        let mut states = Vec::new();
        let mut numbers = HashMap::new();
        let mut transitions = Vec::new();
        let mut row = 0;
        while row <= states.len() {
            (states.len() <= MAX_STATES && transitions.len() + examples.len() <= MAX_TRANSITIONS)
                .then_some(())?;
            for node in &examples {
                let holds = |atom| graph.atoms.get(*node, atom);
                let next = match row.checked_sub(1).map(|state| states[state]) {
                    None => tableau.alternatives(&root, &holds)?,
                    Some(owed) => (0..tableau.temporal.len())
                        .filter(|index| owed & (1 as Owed) << index != 0)
                        .try_fold(vec![0], |sets, index| {
                            let formula = Normal::Temporal(index);
                            combine(&sets, &tableau.alternatives(&formula, &holds)?)
                        })?,
                };
                let mut number = |owed: Owed| {
                    *numbers.entry(owed).or_insert_with(|| {
                        states.push(owed);
                        states.len() as u32 - 1
                    })
                };
                transitions.push(next.into_iter().map(&mut number).collect());
            }
            row += 1;
        }
        let temporal = tableau.temporal.iter().enumerate();
        let eventualities = temporal.filter(|(_, (is_always, _))| !is_always);
        let eventualities = eventualities.fold(0, |set: Owed, (index, _)| set | 1 << index);
        let pending = states.iter().map(|owed| owed & eventualities).collect();
        let mut automaton = Self {
            pending,
            is_promising: Vec::new(),
            letters,
            alphabet: examples.len(),
            transitions,
        };
        automaton.is_promising = automaton.promising_states();
        Some(automaton)
    }

    pub(super) fn len(&self) -> usize {
        self.pending.len()
    }

    /// The states after reading an initial node.
    pub(super) fn start(&self, node: usize) -> &[u32] {
        &self.transitions[self.letters[node] as usize]
    }

    /// The states after reading a further node.
    #[inline]
    pub(super) fn next(&self, state: usize, node: usize) -> &[u32] {
        &self.transitions[(state + 1) * self.alphabet + self.letters[node] as usize]
    }

    fn promising_states(&self) -> Vec<bool> {
        let mut is_promising = vec![false; self.len()];
        let all: Vec<_> = (0..self.len() as u32).collect();
        Tarjan::new(self.len()).components(&all, self, &mut |component| {
            let always_owed = component.iter().fold(Owed::MAX, |owed, state| {
                owed & self.pending[*state as usize]
            });
            component
                .iter()
                .for_each(|state| is_promising[*state as usize] = always_owed == 0);
        });
        is_promising
    }
}

impl Successors for Automaton {
    fn push_successors(&self, state: u32, out: &mut Vec<u32>) {
        let row = &self.transitions[(state as usize + 1) * self.alphabet..][..self.alphabet];
        out.extend(row.iter().flatten());
    }
}

/// Each node's letter, and a node for each letter.
fn letters(graph: &Graph, atoms: &[usize]) -> (Vec<u32>, Vec<usize>) {
    let (mut letters, mut examples) = (vec![0_u32; graph.len()], vec![0]);
    for atom in atoms {
        let mut split = vec![None; 2 * examples.len()];
        examples.clear();
        for (node, letter) in letters.iter_mut().enumerate() {
            let half = 2 * *letter as usize + usize::from(graph.atoms.get(node, *atom));
            *letter = *split[half].get_or_insert_with(|| {
                examples.push(node);
                examples.len() as u32 - 1
            });
        }
    }
    (letters, examples)
}
