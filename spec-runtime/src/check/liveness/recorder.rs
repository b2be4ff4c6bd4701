//! One thread's share of the state graph, written down as it expands states.

use super::bits::{self, Rows};
use crate::Model;
use crate::check::rules::Rules;
use crate::model::step::stepper::Origin;

pub(in crate::check) struct Recorder {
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
    pub(in crate::check) fn new<M: Model>(rules: &Rules<'_, M>) -> Self {
        let obligations = &rules.obligations;
        Self {
            nodes: Vec::new(),
            atoms: Rows::new(obligations.panic_atom(obligations.predicates.len())),
            edges: Vec::new(),
            marks: Rows::new(obligations.marks),
            initial: Vec::new(),
        }
    }

    pub(in crate::check) fn size(&self) -> usize {
        size_of_val(self.nodes.as_slice())
            + size_of_val(self.edges.as_slice())
            + self.atoms.size()
            + self.marks.size()
    }

    /// How many states it has.
    pub(in crate::check) fn len(&self) -> usize {
        self.nodes.len()
    }

    /// How many edges the first `nodes` have.
    pub(super) fn edges_before(&self, nodes: usize) -> usize {
        self.nodes
            .get(nodes)
            .map_or(self.edges.len(), |node| node.1)
    }

    /// Forgets all but the first `nodes`.
    pub(in crate::check) fn truncate(&mut self, nodes: usize) {
        let edges = self.edges_before(nodes);
        self.nodes.truncate(nodes);
        self.atoms.truncate(nodes);
        self.edges.truncate(edges);
        self.marks.truncate(edges);
    }

    pub(in crate::check) fn last_atoms(&self) -> &[u64] {
        self.atoms.row(self.nodes.len() - 1)
    }

    pub(in crate::check) fn initial(&mut self, identity: u64) {
        self.initial.push(identity);
    }

    pub(in crate::check) fn node<M: Model>(
        &mut self,
        rules: &Rules<'_, M>,
        identity: u64,
        state: &M::State,
    ) {
        self.nodes.push((identity, self.edges.len()));
        let (row, obligations) = (self.atoms.push(), &rules.obligations);
        for atom in &obligations.recorded {
            match obligations.value(*atom, &rules.env, state) {
                Ok(value) => bits::set(row, *atom, value),
                Err(_) => bits::set(row, obligations.panic_atom(*atom), true),
            }
        }
        mark_abstract_moves(rules, (state, None), row, obligations.predicates.len());
    }

    #[inline]
    pub(in crate::check) fn edge<M: Model>(
        &mut self,
        rules: &Rules<'_, M>,
        (old, state): (&M::State, &M::State),
        origin: Origin,
        target: Option<u64>,
    ) {
        self.edges.push((target.unwrap_or(0), origin));
        if rules.obligations.marks > 0 {
            mark_abstract_moves(rules, (old, Some(state)), self.marks.push(), 0);
        }
    }
}

/// Sets a bit, from `first` on, for each abstract condition that has one of the refinement's moves.
fn mark_abstract_moves<M: Model>(
    rules: &Rules<'_, M>,
    (old, new): (&M::State, Option<&M::State>),
    row: &mut [u64],
    mut first: usize,
) {
    for refinement in rules
        .refinements
        .iter()
        .filter(|refinement| !refinement.conditions().is_empty())
    {
        let moves = refinement.moves(old, new);
        for (bit, condition) in (first..).zip(refinement.conditions()) {
            bits::set(
                row,
                bit,
                moves.iter().any(|origin| condition.covers(*origin)),
            );
        }
        first += refinement.conditions().len();
    }
}
