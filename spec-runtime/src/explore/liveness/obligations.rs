//! What only the graph of states can decide: temporal claims, and a refinement's fairness.

use crate::explore::refinement::Refinement;
use crate::machine::{Machine, REFINEMENT};
use crate::model::formula::Formula;

/// The first atoms are the predicates of the machine's claims. Then each abstract fairness
/// condition has an atom that says whether it is enabled. Last, each predicate has an atom that
/// says whether it panicked.
pub(crate) struct Obligations {
    /// The obligations of one property are adjacent.
    pub(super) all: Vec<Obligation>,
    /// How many atoms the claims have.
    pub(super) predicates: usize,
    /// How many abstract fairness conditions there are. An edge has a *mark* for each it takes.
    pub(super) marks: usize,
    has_abstract_fairness: bool,
}

pub(super) struct Obligation {
    pub(super) property: &'static str,
    pub(super) formula: Formula<usize>,
    pub(super) subject: Subject,
}

pub(super) enum Subject {
    /// The machine's claim at this index.
    Claim(usize),
    /// A refinement's fairness condition. The formula applies if a behaviour stops taking it.
    AbstractFairness {
        refinement: usize,
        condition: usize,
        mark: usize,
    },
}

impl Obligation {
    pub(super) fn forbidden_mark(&self) -> Option<usize> {
        match self.subject {
            Subject::Claim(_) => None,
            Subject::AbstractFairness { mark, .. } => Some(mark),
        }
    }
}

impl Obligations {
    pub(in crate::explore) fn new(machine: &Machine, refinements: &[Refinement<'_>]) -> Self {
        let claims = machine.claims.all.iter().enumerate();
        let claims = claims.filter(|(_, claim)| !claim.is_invariant);
        let mut all = Vec::from_iter(claims.map(|(index, claim)| Obligation {
            property: machine.info.properties[claim.property].name,
            formula: claim.formula.clone(),
            subject: Subject::Claim(index),
        }));
        let predicates = machine.claims.predicates.len();
        let mut marks = 0;
        for (refinement, abstraction) in refinements.iter().enumerate() {
            for (condition, declared) in abstraction.conditions.iter().enumerate() {
                let disabled = Formula::Atom(predicates + marks).negated();
                all.push(Obligation {
                    property: REFINEMENT,
                    formula: match declared.strong {
                        true => disabled.always().eventually(),
                        false => disabled.eventually().always(),
                    },
                    subject: Subject::AbstractFairness {
                        refinement,
                        condition,
                        mark: marks,
                    },
                });
                marks += 1;
            }
        }
        Self {
            all,
            predicates,
            marks,
            has_abstract_fairness: refinements.iter().any(|it| it.is_fair),
        }
    }

    pub(crate) fn needs_graph(&self) -> bool {
        !self.all.is_empty() || self.has_abstract_fairness
    }

    pub(crate) fn has_abstract_fairness(&self) -> bool {
        self.has_abstract_fairness
    }

    /// The atom that says whether this predicate panicked.
    pub(super) fn panic_atom(&self, predicate: usize) -> usize {
        self.predicates + self.marks + predicate
    }
}
