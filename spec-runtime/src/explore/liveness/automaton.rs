//! The automaton that accepts the behaviours of which a formula is false.
//!
//! Its state is the set of `always` and `eventually` subformulas that are still owed after reading
//! a spec's state (the tableau of Gerth, Peled, Vardi and Wolper, without *next* and *until*). A
//! run is accepting if no `eventually` stays owed for ever.
//!
//! A formula with `taken!` needs a state together with the next step, so its automaton reads each
//! state on leaving it. That step is the next that changes anything: once such a run stutters, it
//! must do so for ever.

use std::collections::HashMap;

use super::graph::Graph;
use crate::components::{Successors, Tarjan};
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct State {
    /// It is `None` before anything is read.
    owed: Option<Owed>,
    /// Whether the behaviour has taken its last step.
    has_ended: bool,
}

const START: State = State {
    owed: None,
    has_ended: false,
};

pub(super) struct Automaton {
    /// For each state, the `eventually`s that it owes.
    pub(super) pending: Vec<Owed>,
    /// For each state, whether an accepting cycle could pass through it.
    pub(super) is_promising: Vec<bool>,
    /// For each row of the graph's atoms, its *letter*: which combination of this formula's holds.
    letters: Vec<u32>,
    /// If it reads steps, the row of the first edge.
    first_edge: Option<usize>,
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
        let first_edge = (letters.len() > graph.len()).then_some(graph.len());
        let mut states = Vec::from_iter(first_edge.map(|_| START));
        let mut numbers = HashMap::new();
        let mut transitions = Vec::new();
        let mut row = 0;
        while row <= states.len() {
            (states.len() <= MAX_STATES && transitions.len() + examples.len() <= MAX_TRANSITIONS)
                .then_some(())?;
            let state = row.checked_sub(1).map_or(START, |state| states[state]);
            for example in &examples {
                let holds = |atom| graph.atoms.get(*example, atom);
                let has_ended = first_edge.is_some_and(|first| *example < first);
                let next = match state.owed {
                    _ if state.has_ended && !has_ended => Vec::new(),
                    None => tableau.alternatives(&root, &holds)?,
                    Some(owed) => (0..tableau.temporal.len())
                        .filter(|index| owed & (1 as Owed) << index != 0)
                        .try_fold(vec![0], |sets, index| {
                            let formula = Normal::Temporal(index);
                            combine(&sets, &tableau.alternatives(&formula, &holds)?)
                        })?,
                };
                let mut number = |owed: Owed| {
                    let owed = Some(owed);
                    let state = State { owed, has_ended };
                    *numbers.entry(state).or_insert_with(|| {
                        states.push(state);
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
        let owed = states.iter().map(|state| state.owed.unwrap_or(0));
        let pending = owed.map(|owed| owed & eventualities).collect();
        let mut automaton = Self {
            pending,
            is_promising: Vec::new(),
            letters,
            first_edge,
            alphabet: examples.len(),
            transitions,
        };
        automaton.is_promising = automaton.promising_states();
        Some(automaton)
    }

    pub(super) fn len(&self) -> usize {
        self.pending.len()
    }

    pub(super) fn reads_steps(&self) -> bool {
        self.first_edge.is_some()
    }

    /// The states in which a run may be at an initial node.
    pub(super) fn start(&self, node: usize) -> &[u32] {
        match self.first_edge {
            Some(_) => &[0],
            None => &self.transitions[self.letters[node] as usize],
        }
    }

    /// The states after going to `target` by an edge, or after stuttering there.
    #[inline]
    pub(super) fn next(&self, state: usize, edge: Option<usize>, target: usize) -> &[u32] {
        let row = (self.first_edge.zip(edge)).map_or(target, |(first, edge)| first + edge);
        &self.transitions[(state + 1) * self.alphabet + self.letters[row] as usize]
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

/// Each row's letter, and a row for each letter. A node and an edge never share one.
fn letters(graph: &Graph, atoms: &[usize]) -> (Vec<u32>, Vec<usize>) {
    let is_edge = |row| u32::from(row >= graph.len());
    let mut letters = Vec::from_iter((0..graph.rows_for(atoms)).map(is_edge));
    let mut examples = vec![0, graph.len()];
    examples.retain(|row| *row < letters.len());
    for atom in atoms {
        let mut split = vec![None; 2 * examples.len()];
        examples.clear();
        for (row, letter) in letters.iter_mut().enumerate() {
            let half = 2 * *letter as usize + usize::from(graph.atoms.get(row, *atom));
            *letter = *split[half].get_or_insert_with(|| {
                examples.push(row);
                examples.len() as u32 - 1
            });
        }
    }
    (letters, examples)
}
