//! Temporal properties, under fairness and with stuttering.
//!
//! The safety search records the state `graph`. A property's negation becomes an `automaton`, and
//! a counterexample is a fair, accepting cycle in their `product`. `lasso` turns that cycle into a
//! short walk, and `verify` replays the walk for the machine to judge afresh.

mod automaton;
mod bits;
mod graph;
mod lasso;
mod obligations;
mod premises;
mod product;
mod recorder;
#[cfg(test)]
mod tests;
mod verify;

use std::time::Duration;

use super::{CheckSummary, Expander, Exploration, PropertyVerdict, Verdict};
use crate::control::{CheckError, Limit, Limits, Stop, Warning, unhurried};
use crate::machine::fairness::{Condition, conditions};
use crate::model::formula::Formula;
use crate::search::monitor::Monitor;
use automaton::Automaton;
use graph::Graph;
use lasso::Walk;
pub(crate) use obligations::Obligations;
use obligations::{Obligation, Subject};
use premises::{Premise, premises};
use product::Product;
pub(crate) use recorder::Recorder;

/// How much of the graph the search has recorded.
#[derive(Clone, Copy)]
pub(crate) enum Explored {
    /// `holds` is the verdict for a property without a counterexample.
    Whole { holds: PropertyVerdict },
    /// A limit ended the search. A fair cycle among the states that it expanded is still real.
    Part,
}

/// A partial graph is searched in ever larger prefixes, since all of it may not fit the limits.
const FIRST_PART: usize = 64;
const PART_GROWTH: usize = 4;

/// Decides the temporal obligations, and gives the summary a counterexample to the first that is
/// violated. On a partial graph, running into a limit isn't an error.
pub(crate) fn check(
    expanders: &mut [Expander<'_>],
    monitor: &Monitor<'_>,
    explored: Explored,
    summary: &mut CheckSummary,
) -> Result<(), Verdict> {
    let exploration = expanders[0].exploration();
    let recorders = Vec::from_iter(expanders.iter().filter_map(Expander::recorder));
    let labels = Vec::from_iter(recorders.iter().flat_map(|each| &each.labels));
    let conditions = &conditions(&exploration.example, &labels);
    let found = match explored {
        Explored::Whole { .. } => {
            let graph = Graph::new(&recorders, None, conditions, monitor)?;
            expanders.iter_mut().for_each(Expander::drop_recorder);
            decide(exploration, &graph, monitor, explored, summary)?
        }
        Explored::Part => search_part(exploration, &recorders, conditions, monitor, summary),
    };
    let Some((obligation, walk)) = found else {
        return Ok(());
    };
    let refutation = unhurried(|| verify::counterexample(&mut expanders[0], obligation, &walk))?;
    summary.growing.clear();
    Err(summary.refuted_by(refutation))
}

/// The limits for checking what a stopped search recorded, which takes `held` bytes.
fn limits_after_stop(limits: &Limits, held: usize) -> Limits {
    let rest = |bytes: u64| bytes.saturating_sub(held as u64).max(bytes / 4);
    Limits {
        time: limits
            .time
            .map(|time| (time / 4).max(Duration::from_secs(1))),
        memory: limits.memory.map(rest),
        ..limits.clone()
    }
}

fn search_part<'e>(
    exploration: &'e Exploration<'_>,
    recorders: &[&Recorder],
    conditions: &[Condition],
    ended: &Monitor<'_>,
    summary: &mut CheckSummary,
) -> Option<(&'e Obligation, Walk)> {
    let most = recorders.iter().map(|each| each.len()).max()?;
    let held = recorders.iter().map(|each| each.size()).sum();
    let budget = limits_after_stop(ended.limits, held).start();
    let monitor = &ended.followed_by(&budget);
    monitor.watch(|| {
        let mut part = FIRST_PART;
        loop {
            let graph = Graph::new(recorders, Some(part), conditions, monitor).ok()?;
            let found = decide(exploration, &graph, monitor, Explored::Part, summary);
            if matches!(found, Ok(Some(_))) || part >= most || monitor.is_stopped() {
                return found.ok().flatten();
            }
            monitor.free(graph.bytes);
            part = part.saturating_mul(PART_GROWTH);
        }
    })
}

/// Gives each property its verdict, and finds a lasso against the first property that has any.
fn decide<'e>(
    exploration: &'e Exploration<'_>,
    graph: &Graph,
    monitor: &Monitor<'_>,
    explored: Explored,
    summary: &mut CheckSummary,
) -> Result<Option<(&'e Obligation, Walk)>, Stop> {
    let obligations = &exploration.obligations;
    let claims = &exploration.machine.claims;
    let mut first = None;
    let mut undecided = None;
    let ever = graph.atoms.union();
    let panic_atom = |atom: usize| {
        let is_predicate = atom < obligations.predicates;
        Some(obligations.panic_atom(atom)).filter(|panicked| is_predicate && ever.get(0, *panicked))
    };
    let groups = obligations.all.chunk_by(|a, b| a.property == b.property);
    for group in groups.filter(|_| graph.len() > 0) {
        let mut verdict = match explored {
            Explored::Whole { holds } => holds,
            Explored::Part => PropertyVerdict::Incomplete,
        };
        for obligation in group {
            match refute(graph, obligation, &panic_atom, monitor) {
                Ok(None) => {
                    if let (Explored::Whole { .. }, Subject::Claim(claim)) =
                        (explored, &obligation.subject)
                    {
                        let mut warn = |premise: &Premise| {
                            summary.warnings.push(Warning::PremiseNeverHeld {
                                property: claims.all[*claim].title.clone(),
                                premise: claims.text(&premise.condition),
                            });
                        };
                        let premises = premises(&obligation.formula, true);
                        each_unmet(graph, &premises, monitor, &mut warn);
                    }
                }
                Ok(Some((lasso, found))) => {
                    first = first.or(Some((obligation, lasso)));
                    verdict = found;
                    break;
                }
                Err(limit) => (verdict, undecided) = (PropertyVerdict::Incomplete, Some(limit)),
            }
        }
        summary.set(group[0].property, verdict);
    }
    match (first, undecided) {
        (None, Some(limit)) => Err(limit),
        (first, _) => Ok(first),
    }
}

/// Finds a fair behaviour that violates the obligation, whatever the conditions that panicked would
/// have given. Failing that, finds a behaviour that depends on them, and the verdict is incomplete.
fn refute(
    graph: &Graph,
    obligation: &Obligation,
    panic_atom: &dyn Fn(usize) -> Option<usize>,
    monitor: &Monitor<'_>,
) -> Result<Option<(Walk, PropertyVerdict)>, Stop> {
    let against = |formula| violation(graph, formula, obligation.forbidden_mark(), monitor);
    let [lenient, strict] =
        [true, false].map(|is_lenient| resolve_panics(&obligation.formula, is_lenient, panic_atom));
    let Some(candidate) = against(&strict)? else {
        return Ok(None);
    };
    if lenient == strict {
        return Ok(Some((candidate, PropertyVerdict::Violated)));
    }
    Ok(Some(match against(&lenient)? {
        Some(lasso) => (lasso, PropertyVerdict::Violated),
        None => (candidate, PropertyVerdict::Incomplete),
    }))
}

/// Rewrites the formula so that a condition that panicked has the value that helps it to hold if
/// `is_lenient`, and otherwise the other value. The graph records such a condition as false.
fn resolve_panics(
    formula: &Formula<usize>,
    is_lenient: bool,
    panic_atom: &dyn Fn(usize) -> Option<usize>,
) -> Formula<usize> {
    let same = |part| resolve_panics(part, is_lenient, panic_atom);
    let opposite = |part| resolve_panics(part, !is_lenient, panic_atom);
    match formula {
        Formula::Atom(atom) => match panic_atom(*atom).filter(|_| is_lenient) {
            Some(panicked) => formula.clone().or(Formula::Atom(panicked)),
            None => formula.clone(),
        },
        Formula::Not(inner) => opposite(inner).negated(),
        Formula::And(a, b) => same(a).and(same(b)),
        Formula::Or(a, b) => same(a).or(same(b)),
        Formula::Always(inner) => same(inner).always(),
        Formula::Eventually(inner) => same(inner).eventually(),
        Formula::LeadsTo(a, b) => opposite(a).leads_to(same(b)),
    }
}

/// Finds a fair behaviour that violates `formula`, with no `forbidden` mark on its cycle's edges.
fn violation(
    graph: &Graph,
    formula: &Formula<usize>,
    forbidden: Option<usize>,
    monitor: &Monitor<'_>,
) -> Result<Option<Walk>, Stop> {
    let automaton = Automaton::against(formula, graph).ok_or(Stop::Limit(Limit::FormulaSize))?;
    let bytes = Product::bytes_needed(graph, &automaton).ok_or(Stop::Limit(Limit::FormulaSize))?;
    let found = monitor.allocate(bytes).then(|| {
        let product = Product::new(graph, &automaton, forbidden, monitor);
        let product = product
            .may_have_fair_component()
            .then(|| product.explored())?;
        let component = product.nearest_fair_component()?;
        Some(lasso::through(&product, &component).ok_or(Stop::Error(CheckError::Nondeterministic)))
    });
    monitor.free(bytes);
    monitor.stopped().map_or(found.flatten().transpose(), Err)
}

/// Tells `warn` of each outermost premise that no fair behaviour meets.
fn each_unmet(
    graph: &Graph,
    premises: &[Premise],
    monitor: &Monitor<'_>,
    warn: &mut dyn FnMut(&Premise),
) {
    for premise in premises {
        let is_unmet = match premise.condition.literal() {
            Some((atom, value)) if premise.is_everywhere => {
                (0..graph.rows_for(&[*atom])).all(|row| graph.atoms.get(row, *atom) != value)
            }
            _ => matches!(violation(graph, &premise.unmet, None, monitor), Ok(None)),
        };
        if is_unmet {
            warn(premise);
        } else {
            each_unmet(graph, &premise.within, monitor, warn);
        }
    }
}
