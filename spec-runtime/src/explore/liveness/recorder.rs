//! One thread's share of the state graph, written down as it expands states.

use std::collections::BTreeMap;

use super::bits::{self, Rows};
use crate::explore::Exploration;
use crate::machine::fairness::Label;
use crate::machine::{AnyValue, Next, Step};
use crate::model::step::stepper::Origin;

/// About what a label takes, with its step and its fields.
const LABEL_BYTES: usize = 512;

pub(crate) struct Recorder {
    /// Each state's identity, and the index of its first edge.
    pub(super) nodes: Vec<(u64, usize)>,
    /// For each node, the atoms that hold.
    pub(super) atoms: Rows,
    /// The identity of each step's target, or 0 if a constraint excludes the step, and the index of
    /// its label. Steps that change nothing are left out.
    pub(super) edges: Vec<(u64, u32)>,
    pub(super) labels: Vec<Label>,
    /// The index of each label: by its step if it has one, and else by its kind and instance.
    by_step: BTreeMap<Step, u32>,
    by_origin: Vec<Vec<Option<u32>>>,
    /// The atoms that look at the next step. For a node, they have their values without one.
    pub(super) step_atoms: Vec<usize>,
    /// If there are such atoms, those that hold for each edge.
    pub(super) edge_atoms: Rows,
    /// For each edge, the abstract conditions that it takes.
    pub(super) marks: Rows,
    /// The identities of the initial states.
    pub(super) initial: Vec<u64>,
}

impl Recorder {
    pub(crate) fn new(exploration: &Exploration<'_>) -> Self {
        let obligations = &exploration.obligations;
        let atoms = obligations.panic_atom(obligations.predicates);
        Self::of_size(
            atoms,
            obligations.marks,
            exploration.machine.claims.of_steps(),
        )
    }

    pub(super) fn of_size(atoms: usize, marks: usize, step_atoms: Vec<usize>) -> Self {
        Self {
            nodes: Vec::new(),
            atoms: Rows::new(atoms),
            edges: Vec::new(),
            labels: Vec::new(),
            by_step: BTreeMap::new(),
            by_origin: Vec::new(),
            edge_atoms: Rows::new(if step_atoms.is_empty() { 0 } else { atoms }),
            step_atoms,
            marks: Rows::new(marks),
            initial: Vec::new(),
        }
    }

    pub(crate) fn size(&self) -> usize {
        size_of_val(self.nodes.as_slice())
            + size_of_val(self.edges.as_slice())
            + self.atoms.size()
            + self.edge_atoms.size()
            + self.labels.len() * LABEL_BYTES
            + self.marks.size()
    }

    pub(crate) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// How many edges the first `nodes` have.
    pub(super) fn edges_before(&self, nodes: usize) -> usize {
        self.nodes
            .get(nodes)
            .map_or(self.edges.len(), |node| node.1)
    }

    /// Forgets all but the first `nodes`.
    pub(crate) fn truncate(&mut self, nodes: usize) {
        let edges = self.edges_before(nodes);
        self.nodes.truncate(nodes);
        self.atoms.truncate(nodes);
        self.edges.truncate(edges);
        self.edge_atoms.truncate(edges);
        self.marks.truncate(edges);
    }

    pub(crate) fn last_atoms(&self) -> &[u64] {
        self.atoms.row(self.nodes.len() - 1)
    }

    pub(crate) fn initial(&mut self, identity: u64) {
        self.initial.push(identity);
    }

    pub(crate) fn replace_initial(&mut self, identities: impl Iterator<Item = u64>) {
        self.initial = identities.collect();
    }

    /// Gives each state another identity.
    pub(crate) fn rename(&mut self, renamed: &dyn Fn(u64) -> u64) {
        let nodes = self.nodes.iter_mut().map(|node| &mut node.0);
        let targets = self.edges.iter_mut().map(|edge| &mut edge.0);
        for identity in nodes.chain(targets).chain(&mut self.initial) {
            *identity = renamed(*identity);
        }
    }

    pub(crate) fn node(
        &mut self,
        exploration: &Exploration<'_>,
        identity: u64,
        state: &dyn AnyValue,
    ) {
        self.nodes.push((identity, self.edges.len()));
        let row = self.atoms.push();
        evaluate(
            exploration,
            &exploration.machine.claims.recorded,
            state,
            (None, state),
            row,
        );
        mark_abstract_moves(
            exploration,
            state,
            None,
            row,
            exploration.obligations.predicates,
        );
    }

    #[inline]
    pub(crate) fn edge(
        &mut self,
        exploration: &Exploration<'_>,
        old: &dyn AnyValue,
        state: &dyn AnyValue,
        origin: Origin,
        step: Option<&Step>,
        target: Option<u64>,
    ) {
        let label = self.label(origin, step);
        self.push_edge(exploration, (old, state), label, target);
        if exploration.obligations.marks > 0 {
            mark_abstract_moves(exploration, old, Some(state), self.marks.push(), 0);
        }
    }

    /// As [`Self::edge`], if neither a refinement nor an atom reads the state that it leads to.
    #[inline]
    pub(crate) fn labelled_edge(
        &mut self,
        exploration: &Exploration<'_>,
        old: &dyn AnyValue,
        label: u32,
        target: Option<u64>,
    ) {
        self.push_edge(exploration, (old, old), label, target);
    }

    #[inline]
    fn push_edge(
        &mut self,
        exploration: &Exploration<'_>,
        (old, state): (&dyn AnyValue, &dyn AnyValue),
        label: u32,
        target: Option<u64>,
    ) {
        self.edges.push((target.unwrap_or(0), label));
        if !self.step_atoms.is_empty() {
            let row = self.edge_atoms.push();
            row.copy_from_slice(self.atoms.row(self.nodes.len() - 1));
            let step = self.labels[label as usize].step.as_ref();
            evaluate(exploration, &self.step_atoms, old, (step, state), row);
        }
    }

    /// Finds or adds a label.
    #[inline]
    pub(crate) fn label(&mut self, origin: Origin, step: Option<&Step>) -> u32 {
        let add = || {
            self.labels.push(Label::new(origin, step));
            self.labels.len() as u32 - 1
        };
        if let Some(step) = step {
            return *self.by_step.entry(step.clone()).or_insert_with(add);
        }
        let (kind, instance) = (origin.kind as usize, origin.instance as usize);
        if self.by_origin.len() <= kind {
            self.by_origin.resize(kind + 1, Vec::new());
        }
        let instances = &mut self.by_origin[kind];
        if instances.len() <= instance {
            instances.resize(instance + 1, None);
        }
        *instances[instance].get_or_insert_with(add)
    }
}

/// Sets the bit of each of these atoms, and the bit that says whether it panicked.
fn evaluate(
    exploration: &Exploration<'_>,
    atoms: &[usize],
    state: &dyn AnyValue,
    next: Next<'_>,
    row: &mut [u64],
) {
    for atom in atoms {
        let value = exploration.machine.claims.value(*atom, state, next).ok();
        let panicked = exploration.obligations.panic_atom(*atom);
        bits::set(row, *atom, value == Some(true));
        bits::set(row, panicked, value.is_none());
    }
}

/// Sets a bit, from `first` on, for each abstract condition that has one of the refinement's moves.
fn mark_abstract_moves(
    exploration: &Exploration<'_>,
    old: &dyn AnyValue,
    new: Option<&dyn AnyValue>,
    row: &mut [u64],
    mut first: usize,
) {
    let refinements = exploration.refinements.iter();
    for refinement in refinements.filter(|refinement| refinement.is_fair) {
        let moves = refinement.moves(old, new);
        for (bit, condition) in (first..).zip(&refinement.conditions) {
            let has_move = moves.iter().any(|label| condition.covers(label));
            bits::set(row, bit, has_move);
        }
        first += refinement.conditions.len();
    }
}
