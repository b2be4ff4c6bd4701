//! One thread's share of the state graph, written down as it expands states.

use super::bits::{self, Rows};
use crate::explore::Exploration;
use crate::machine::AnyValue;
use crate::model::step::stepper::Origin;

pub(crate) struct Recorder {
    /// Each state's identity, and the index of its first edge.
    pub(super) nodes: Vec<(u64, usize)>,
    /// For each node, the atoms that hold.
    pub(super) atoms: Rows,
    /// The identity of each step's target, or 0 if a constraint excludes the step. Steps that
    /// change nothing are left out.
    pub(super) edges: Vec<(u64, Origin)>,
    /// For each edge, the abstract conditions that it takes.
    pub(super) marks: Rows,
    /// The identities of the initial states.
    pub(super) initial: Vec<u64>,
}

impl Recorder {
    pub(crate) fn new(exploration: &Exploration<'_>) -> Self {
        let obligations = &exploration.obligations;
        Self {
            nodes: Vec::new(),
            atoms: Rows::new(obligations.panic_atom(obligations.predicates)),
            edges: Vec::new(),
            marks: Rows::new(obligations.marks),
            initial: Vec::new(),
        }
    }

    pub(crate) fn size(&self) -> usize {
        size_of_val(self.nodes.as_slice())
            + size_of_val(self.edges.as_slice())
            + self.atoms.size()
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
        self.marks.truncate(edges);
    }

    pub(crate) fn last_atoms(&self) -> &[u64] {
        self.atoms.row(self.nodes.len() - 1)
    }

    pub(crate) fn initial(&mut self, identity: u64) {
        self.initial.push(identity);
    }

    pub(crate) fn node(
        &mut self,
        exploration: &Exploration<'_>,
        identity: u64,
        state: &dyn AnyValue,
    ) {
        self.nodes.push((identity, self.edges.len()));
        let row = self.atoms.push();
        let obligations = &exploration.obligations;
        let claims = &exploration.machine.claims;
        for atom in &claims.recorded {
            match claims.value(*atom, state) {
                Ok(value) => bits::set(row, *atom, value),
                Err(_) => bits::set(row, obligations.panic_atom(*atom), true),
            }
        }
        mark_abstract_moves(exploration, state, None, row, obligations.predicates);
    }

    #[inline]
    pub(crate) fn edge(
        &mut self,
        exploration: &Exploration<'_>,
        old: &dyn AnyValue,
        state: &dyn AnyValue,
        origin: Origin,
        target: Option<u64>,
    ) {
        self.edges.push((target.unwrap_or(0), origin));
        if exploration.obligations.marks > 0 {
            mark_abstract_moves(exploration, old, Some(state), self.marks.push(), 0);
        }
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
    for refinement in refinements.filter(|refinement| !refinement.conditions.is_empty()) {
        let moves = refinement.moves(old, new);
        for (bit, condition) in (first..).zip(&refinement.conditions) {
            let has_move = moves.iter().any(|origin| condition.covers(*origin));
            bits::set(row, bit, has_move);
        }
        first += refinement.conditions.len();
    }
}
