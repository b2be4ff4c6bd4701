//! Temporal properties, under fairness and with stuttering.
//!
//! The safety search records the state `graph`. A property's negation becomes an `automaton`, and
//! a counterexample is a fair, accepting cycle in their `product`. `lasso` turns that cycle into a
//! short walk, and `verify` replays the walk and judges it afresh, sharing no code with the search.

mod automaton;
mod bits;
mod components;
mod graph;
mod lasso;
mod obligations;
mod product;
mod recorder;
#[cfg(test)]
mod tests;
mod verify;

use super::counterexample::Counterexample;
use super::expander::Expander;
use super::refinement::Refinement;
use super::report::{CheckError, Limit, PropertyVerdict, Summary, Verdict, Warning};
use super::rules::Rules;
use super::search::monitor::Monitor;
use crate::Model;
use crate::model::formula::Formula;
use automaton::Automaton;
use graph::Graph;
use lasso::Lasso;
pub(super) use obligations::Obligations;
use obligations::{Obligation, Subject};
use product::Product;
pub(super) use recorder::Recorder;
pub(crate) use verify::{Cycle, judge_cycle};

/// The ways into this module, as values, so that a run which needs none doesn't compile it.
pub(super) struct Liveness<M: Model> {
    pub(super) obligations: NewObligations<M>,
    pub(super) check: Check<M>,
}

pub(super) type NewObligations<M> = fn(
    &<M as Model>::Env,
    &<M as Model>::State,
    &[usize],
    &[Box<dyn Refinement<<M as Model>::State> + '_>],
) -> Obligations<M>;

type Check<M> = fn(
    &Rules<'_, M>,
    &mut [Expander<'_, M>],
    &Monitor<'_>,
    PropertyVerdict,
    &mut Summary,
) -> Result<Option<(&'static str, Counterexample<M>)>, Verdict>;

impl<M: Model> Liveness<M> {
    pub(super) fn new() -> Self {
        Self {
            obligations: Obligations::new,
            check,
        }
    }
}

/// Decides each temporal obligation, and gives a counterexample to the first that is violated.
/// `holds` is the verdict for one that has none.
fn check<M: Model>(
    rules: &Rules<'_, M>,
    expanders: &mut [Expander<'_, M>],
    monitor: &Monitor<'_>,
    holds: PropertyVerdict,
    summary: &mut Summary,
) -> Result<Option<(&'static str, Counterexample<M>)>, Verdict> {
    let recorders = expanders
        .iter_mut()
        .filter_map(Expander::take_recorder)
        .collect();
    let graph = Graph::new(recorders, &rules.obligations.conditions, monitor)?;
    let (mut first, mut undecided) = (None, None);
    for group in rules
        .obligations
        .all
        .chunk_by(|a, b| a.property == b.property)
    {
        let (property, mut verdict) = (group[0].property, holds);
        for obligation in group {
            match violation(
                &graph,
                &obligation.formula,
                obligation.forbidden_mark(),
                monitor,
            ) {
                Ok(None) => summary
                    .warnings
                    .extend(vacuous(&graph, obligation, monitor)),
                Ok(Some(lasso)) => {
                    first = first.or(Some((obligation, lasso)));
                    verdict = PropertyVerdict::Violated;
                    break;
                }
                Err(limit) => (verdict, undecided) = (PropertyVerdict::Incomplete, Some(limit)),
            }
        }
        summary.set(property, verdict);
    }
    let Some((obligation, lasso)) = first else {
        return undecided.map_or(Ok(None), Err);
    };
    let replayed = verify::counterexample(rules, &mut expanders[0], obligation, &lasso);
    Ok(Some((
        obligation.property,
        replayed.ok_or(Verdict::Error(CheckError::Nondeterministic))?,
    )))
}

/// A fair behaviour of which `formula` is false, and whose cycle has no edge with the `forbidden` mark.
fn violation(
    graph: &Graph,
    formula: &Formula<usize>,
    forbidden: Option<usize>,
    monitor: &Monitor<'_>,
) -> Result<Option<Lasso>, Verdict> {
    let automaton =
        Automaton::against(formula, graph).ok_or(Verdict::Incomplete(Limit::FormulaSize))?;
    let bytes =
        Product::bytes_needed(graph, &automaton).ok_or(Verdict::Incomplete(Limit::FormulaSize))?;
    let found = monitor.allocate(bytes).then(|| {
        let product = Product::explore(graph, &automaton, forbidden, monitor);
        let component = product.nearest_fair_component()?;
        Some(
            lasso::through(&product, &component)
                .ok_or(Verdict::Error(CheckError::Nondeterministic)),
        )
    });
    monitor.free(bytes);
    monitor.stopped().map_or(found.flatten().transpose(), Err)
}

/// A warning for each `leads_to` whose premise never holds.
fn vacuous(graph: &Graph, obligation: &Obligation, monitor: &Monitor<'_>) -> Vec<Warning> {
    let Subject::Claim { title, premises } = &obligation.subject else {
        return Vec::new();
    };
    let never_holds = |premise: &Formula<usize>| match premise {
        Formula::Atom(atom) => (0..graph.len()).all(|node| !graph.atoms.get(node, *atom)),
        _ => matches!(
            violation(graph, &premise.clone().negated().always(), None, monitor),
            Ok(None)
        ),
    };
    let vacuous = premises.iter().filter(|(_, premise)| never_holds(premise));
    vacuous
        .map(|(text, _)| Warning::PremiseNeverHeld {
            property: title.clone(),
            premise: text.clone(),
        })
        .collect()
}
