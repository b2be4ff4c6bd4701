//! The search for fair cycles, against brute force on small random graphs.
//!
//! The oracle uses no automaton. Without *next*, the truth of a formula at a state that recurs
//! depends only on which states recur. So it tries every set of edges that a behaviour could take
//! for ever, and works backwards from there to the initial states.

use std::collections::BTreeSet;

use oorandom::Rand32;

use super::bits;
use super::graph::Graph;
use super::lasso::Walk;
use super::recorder::Recorder;
use super::violation;
use crate::control::Limits;
use crate::machine::fairness::Condition;
use crate::model::formula::Formula;
use crate::model::step::stepper::Origin;
use crate::search::monitor::Monitor;

const ATOMS: usize = 3;
const KINDS: u32 = 3;

#[derive(Clone, Copy, Debug)]
struct Edge {
    from: usize,
    /// The target is `None` if a constraint excludes the edge.
    to: Option<usize>,
    kind: usize,
    /// Whether a cycle mustn't take this edge.
    marked: bool,
}

#[derive(Debug)]
struct Case {
    /// For each node, its atoms as bits.
    atoms: Vec<u32>,
    initial: Vec<usize>,
    edges: Vec<Edge>,
    conditions: Vec<Condition>,
    formula: Formula<usize>,
}

fn random_formula(random: &mut Rand32, depth: u32) -> Formula<usize> {
    let choice = if depth == 0 {
        0
    } else {
        random.rand_range(0..9)
    };
    let mut operand = || random_formula(random, depth - 1);
    match choice {
        1 => operand().negated(),
        2 => operand().and(operand()),
        3 => operand().or(operand()),
        4 | 5 => operand().always(),
        6 | 7 => operand().eventually(),
        8 => operand().leads_to(operand()),
        _ => Formula::Atom(random.rand_range(0..ATOMS as u32) as usize),
    }
}

fn random_case(random: &mut Rand32) -> Case {
    const KIND_SETS: [&[usize]; 7] = [&[0], &[1], &[2], &[0, 1], &[0, 2], &[1, 2], &[0, 1, 2]];
    let depth = random.rand_range(1..5);
    let formula = random_formula(random, depth);
    let mut below = |bound: usize| random.rand_range(0..bound as u32) as usize;
    let nodes = 2 + below(4);
    let has_marks = below(4) == 0;
    let edges = (0..nodes + below(4)).map(|index| {
        let from = if index < nodes { index } else { below(nodes) };
        let to = (below(12) != 0).then_some((from + 1 + below(nodes - 1)) % nodes);
        Edge {
            from,
            to,
            kind: below(KINDS as usize),
            marked: has_marks && below(3) == 0,
        }
    });
    let edges = edges.collect();
    let conditions = (0..below(5)).map(|_| Condition {
        name: String::new(),
        strong: below(2) == 0,
        kinds: KIND_SETS[below(KIND_SETS.len())],
        instance: None,
        arguments: Vec::new(),
    });
    let conditions = conditions.collect();
    let atoms = (0..nodes).map(|_| below(1 << ATOMS) as u32).collect();
    Case {
        atoms,
        initial: vec![0, below(2)],
        edges,
        conditions,
        formula,
    }
}

fn identity(node: usize) -> u64 {
    node as u64 + 1
}

/// The truth of each subformula, operands first.
type Truths = Vec<bool>;

impl Case {
    fn graph(&self, monitor: &Monitor<'_>) -> Graph {
        let mut recorder = Recorder::of_size(ATOMS, 1, Vec::new());
        recorder.initial = self.initial.iter().copied().map(identity).collect();
        for (node, atoms) in self.atoms.iter().enumerate() {
            recorder.nodes.push((identity(node), recorder.edges.len()));
            recorder.atoms.push()[0] = u64::from(*atoms);
            for edge in self.edges.iter().filter(|edge| edge.from == node) {
                let origin = Origin {
                    kind: edge.kind as u32,
                    instance: 0,
                };
                let label = recorder.label(origin, None);
                recorder.edges.push((edge.to.map_or(0, identity), label));
                bits::set(recorder.marks.push(), 0, edge.marked);
            }
        }
        Graph::new(&[&recorder], None, &self.conditions, monitor).unwrap()
    }

    fn is_fair(&self, nodes: &BTreeSet<usize>, taken: &[Edge]) -> bool {
        self.conditions.iter().all(|condition| {
            let covers = |edge: &Edge| condition.kinds.contains(&edge.kind);
            let enabled = |node: &usize| {
                self.edges
                    .iter()
                    .any(|edge| edge.from == *node && covers(edge))
            };
            let obliged = if condition.strong {
                nodes.iter().any(enabled)
            } else {
                nodes.iter().all(enabled)
            };
            !obliged || taken.iter().any(covers)
        })
    }

    /// The truth at `node`, where just `nodes` are still to come, each again and again.
    fn recurring(&self, formula: &Formula<usize>, node: usize, nodes: &BTreeSet<usize>) -> bool {
        let at = |formula, node: &usize| self.recurring(formula, *node, nodes);
        match formula {
            Formula::Atom(atom) => self.atoms[node] >> atom & 1 == 1,
            Formula::Not(a) => !at(a, &node),
            Formula::And(a, b) => at(a, &node) && at(b, &node),
            Formula::Or(a, b) => at(a, &node) || at(b, &node),
            Formula::Always(a) => nodes.iter().all(|node| at(a, node)),
            Formula::Eventually(a) => nodes.iter().any(|node| at(a, node)),
            Formula::LeadsTo(..) => unreachable!("spelt out first"),
        }
    }

    /// The truths at `node`, from those in the next state.
    fn before(
        &self,
        formula: &Formula<usize>,
        node: usize,
        next: &Truths,
        truths: &mut Truths,
    ) -> bool {
        let mut of = |formula| self.before(formula, node, next, truths);
        let truth = match formula {
            Formula::Atom(atom) => self.atoms[node] >> atom & 1 == 1,
            Formula::Not(a) => !of(a),
            Formula::And(a, b) => of(a) & of(b),
            Formula::Or(a, b) => of(a) | of(b),
            Formula::Always(a) => of(a) & next[truths.len()],
            Formula::Eventually(a) => of(a) | next[truths.len()],
            Formula::LeadsTo(..) => unreachable!("spelt out first"),
        };
        truths.push(truth);
        truth
    }

    fn step_back(&self, formula: &Formula<usize>, node: usize, next: &Truths) -> Truths {
        let mut truths = Vec::new();
        self.before(formula, node, next, &mut truths);
        truths
    }

    fn truths(&self, formula: &Formula<usize>, node: usize, nodes: &BTreeSet<usize>) -> Truths {
        subformulas(formula)
            .into_iter()
            .map(|part| self.recurring(part, node, nodes))
            .collect()
    }

    fn has_counterexample(&self) -> bool {
        let formula = &spelt_out(&self.formula);
        let usable: Vec<_> = self
            .edges
            .iter()
            .filter(|edge| edge.to.is_some() && !edge.marked)
            .collect();
        let cycles = (1..1_u32 << usable.len()).filter_map(|subset| {
            let taken: Vec<_> = (0..usable.len())
                .filter(|at| subset >> at & 1 == 1)
                .map(|at| *usable[at])
                .collect();
            let nodes: BTreeSet<_> = taken
                .iter()
                .flat_map(|edge| [Some(edge.from), edge.to])
                .flatten()
                .collect();
            nodes
                .iter()
                .all(|node| reach(*node, &taken) == nodes)
                .then_some((nodes, taken))
        });
        let stutters = (0..self.atoms.len()).map(|node| (BTreeSet::from([node]), Vec::new()));
        let mut pending = Vec::new();
        for (nodes, _) in cycles
            .chain(stutters)
            .filter(|(nodes, taken)| self.is_fair(nodes, taken))
        {
            pending.extend(
                nodes
                    .iter()
                    .map(|node| (*node, self.truths(formula, *node, &nodes))),
            );
        }
        let mut seen = BTreeSet::new();
        while let Some((node, truths)) = pending.pop() {
            if self.initial.contains(&node) && truths.last() == Some(&false) {
                return true;
            }
            if seen.insert((node, truths.clone())) {
                let sources = self
                    .edges
                    .iter()
                    .filter(|edge| edge.to == Some(node))
                    .map(|edge| edge.from);
                pending.extend(sources.map(|from| (from, self.step_back(formula, from, &truths))));
            }
        }
        false
    }

    /// Checks that the lasso's edges exist, its cycle closes and is fair, and the formula fails.
    fn confirm(&self, lasso: &Walk) {
        let mut nodes = vec![lasso.initial as usize - 1];
        let mut edges = Vec::new();
        for (index, (label, target)) in lasso.prefix.iter().chain(&lasso.cycle).enumerate() {
            let (from, to) = (nodes[index], *target as usize - 1);
            let fits = |edge: &&Edge| {
                (edge.from, edge.to, edge.kind) == (from, Some(to), label.origin.kind as usize)
                    && !(edge.marked && index >= lasso.prefix.len())
            };
            edges.push(
                *self
                    .edges
                    .iter()
                    .find(fits)
                    .unwrap_or_else(|| panic!("no such edge in {self:?}")),
            );
            nodes.push(to);
        }
        let start = lasso.prefix.len();
        let recurring = nodes[start..].iter().copied().collect();
        assert!(
            self.initial.contains(&nodes[0]) && nodes.last() == nodes.get(start),
            "{self:?}"
        );
        assert!(self.is_fair(&recurring, &edges[start..]), "{self:?}");
        let formula = &spelt_out(&self.formula);
        let at_start = self.truths(formula, nodes[start], &recurring);
        let truths = nodes[..start]
            .iter()
            .rfold(at_start, |next, node| self.step_back(formula, *node, &next));
        assert_eq!(truths.last(), Some(&false), "{self:?}");
    }
}

fn spelt_out(formula: &Formula<usize>) -> Formula<usize> {
    match formula {
        Formula::Atom(_) => formula.clone(),
        Formula::Not(a) => spelt_out(a).negated(),
        Formula::And(a, b) => spelt_out(a).and(spelt_out(b)),
        Formula::Or(a, b) => spelt_out(a).or(spelt_out(b)),
        Formula::Always(a) => spelt_out(a).always(),
        Formula::Eventually(a) => spelt_out(a).eventually(),
        Formula::LeadsTo(a, b) => spelt_out(a)
            .negated()
            .or(spelt_out(b).eventually())
            .always(),
    }
}

fn subformulas(formula: &Formula<usize>) -> Vec<&Formula<usize>> {
    let mut all = match formula {
        Formula::Atom(_) => Vec::new(),
        Formula::Not(a) | Formula::Always(a) | Formula::Eventually(a) => subformulas(a),
        Formula::And(a, b) | Formula::Or(a, b) | Formula::LeadsTo(a, b) => {
            [subformulas(a), subformulas(b)].concat()
        }
    };
    all.push(formula);
    all
}

fn reach(from: usize, edges: &[Edge]) -> BTreeSet<usize> {
    let mut reached = BTreeSet::from([from]);
    for _ in edges {
        let next: Vec<_> = edges
            .iter()
            .filter(|edge| reached.contains(&edge.from))
            .filter_map(|edge| edge.to)
            .collect();
        reached.extend(next);
    }
    reached
}

#[test]
fn verdicts_and_lassos_agree_with_brute_force() {
    let budget = Limits::default().start();
    let mut random = Rand32::new(1998);
    let (mut holding, mut stuttering, mut cycling) = (0, 0, 0);
    for forbidden in [Some(0), None].repeat(5_000) {
        let mut case = random_case(&mut random);
        (case.edges.iter_mut()).for_each(|edge| edge.marked &= forbidden.is_some());
        let monitor = Monitor::new(&budget);
        let found = violation(&case.graph(&monitor), &case.formula, forbidden, &monitor).unwrap();
        assert_eq!(found.is_some(), case.has_counterexample(), "{case:?}");
        found.iter().for_each(|lasso| case.confirm(lasso));
        match found {
            None => holding += 1,
            Some(lasso) if lasso.cycle.is_empty() => stuttering += 1,
            Some(_) => cycling += 1,
        }
    }
    assert!(
        [holding, stuttering, cycling]
            .iter()
            .all(|count| *count > 1_000),
        "{holding} {stuttering} {cycling}"
    );
}
