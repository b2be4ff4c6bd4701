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
mod premises;
mod product;
mod recorder;
#[cfg(test)]
mod tests;
mod verify;

use super::expander::Expander;
use super::refinement::Refinement;
use super::report::{CheckError, CheckReport, Limit, PropertyVerdict, Verdict};
use super::rules::Rules;
use super::search::monitor::Monitor;
use crate::Model;
use crate::Warning;
use crate::guard::fault::guard;
use crate::guard::limits::unhurried;
use crate::model::formula::Formula;
use automaton::Automaton;
use graph::Graph;
use lasso::Lasso;
pub(super) use obligations::Obligations;
use obligations::{Obligation, Subject};
use premises::{Premise, premises};
use product::Product;
pub(super) use recorder::Recorder;
pub(crate) use verify::{Cycle, judge_cycle, judge_states};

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
    Explored,
    &mut CheckReport<M>,
) -> Result<(), Verdict>;

/// How much of the graph the search has recorded.
#[derive(Clone, Copy)]
pub(super) enum Explored {
    /// `holds` is the verdict for a property without a counterexample.
    Whole { holds: PropertyVerdict },
    /// A limit ended it. A fair cycle among the states that it expanded is still real.
    Part,
}

/// A part is searched in ever larger beginnings, since the whole of it may not fit the limits.
const FIRST_PART: usize = 64;
const PART_GROWTH: usize = 4;

impl<M: Model> Liveness<M> {
    pub(super) fn new() -> Self {
        Self {
            obligations: Obligations::new,
            check,
        }
    }
}

/// Decides the temporal obligations, and gives the report a counterexample to the first that is
/// violated. For a part, only a violation or an error is an error here.
fn check<M: Model>(
    rules: &Rules<'_, M>,
    expanders: &mut [Expander<'_, M>],
    monitor: &Monitor<'_>,
    explored: Explored,
    report: &mut CheckReport<M>,
) -> Result<(), Verdict> {
    let recorders = Vec::from_iter(expanders.iter().filter_map(Expander::recorder));
    let found = match explored {
        Explored::Whole { .. } => {
            let graph = Graph::new(&recorders, None, &rules.obligations.conditions, monitor)?;
            expanders.iter_mut().for_each(Expander::drop_recorder);
            decide(&rules.obligations, &graph, monitor, explored, report)?
        }
        Explored::Part => search_part(&rules.obligations, &recorders, monitor, report),
    };
    let Some((obligation, lasso)) = found else {
        return Ok(());
    };
    let replay = || verify::counterexample(rules, &mut expanders[0], obligation, &lasso);
    let replayed = unhurried(|| guard(replay)).ok().flatten();
    let (violated, found) = replayed.ok_or(Verdict::Error(CheckError::Nondeterministic))?;
    report.counterexample = Some(found);
    report.summary.growing.clear();
    report.summary.stopped_at = None;
    Err(Verdict::Violated(violated))
}

fn search_part<'o, M: Model>(
    obligations: &'o Obligations<M>,
    recorders: &[&Recorder],
    ended: &Monitor<'_>,
    report: &mut CheckReport<M>,
) -> Option<(&'o Obligation, Lasso)> {
    let most = recorders.iter().map(|each| each.len()).max()?;
    let limits = (ended.limits).overtime(recorders.iter().map(|each| each.size()).sum());
    let monitor = &ended.followed_by(&limits);
    monitor.watch(|| {
        let mut part = FIRST_PART;
        loop {
            let graph = Graph::new(recorders, Some(part), &obligations.conditions, monitor).ok()?;
            let found = decide(obligations, &graph, monitor, Explored::Part, report);
            if matches!(found, Ok(Some(_))) || part >= most || monitor.is_stopped() {
                return found.ok().flatten();
            }
            monitor.free(graph.bytes);
            part = part.saturating_mul(PART_GROWTH);
        }
    })
}

/// Gives each property its verdict, and finds a lasso against the first that has one.
fn decide<'o, M: Model>(
    obligations: &'o Obligations<M>,
    graph: &Graph,
    monitor: &Monitor<'_>,
    explored: Explored,
    report: &mut CheckReport<M>,
) -> Result<Option<(&'o Obligation, Lasso)>, Verdict> {
    let (mut first, mut undecided, ever) = (None, None, graph.atoms.union());
    let panic_atom = |atom: usize| {
        let is_predicate = atom < obligations.predicates.len();
        Some(obligations.panic_atom(atom)).filter(|panicked| is_predicate && ever.get(0, *panicked))
    };
    let groups = obligations.all.chunk_by(|a, b| a.property == b.property);
    for group in groups.filter(|group| !group[0].is_invariant && graph.len() > 0) {
        let mut verdict = match explored {
            Explored::Whole { holds } => holds,
            Explored::Part => PropertyVerdict::Incomplete,
        };
        for obligation in group {
            match refute(graph, obligation, &panic_atom, monitor) {
                Ok(None) => {
                    if let (Explored::Whole { .. }, Subject::Claim { title }) =
                        (explored, &obligation.subject)
                    {
                        let mut warn = |premise: &Premise| {
                            report.summary.warnings.push(Warning::PremiseNeverHeld {
                                property: title.clone(),
                                premise: obligations.text(&premise.condition),
                            });
                        };
                        each_unmet(
                            graph,
                            &premises(&obligation.formula, true),
                            monitor,
                            &mut warn,
                        );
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
        report.summary.set(group[0].property, verdict);
    }
    match (first, undecided) {
        (None, Some(limit)) => Err(limit),
        (first, _) => Ok(first),
    }
}

/// A fair behaviour of which the obligation is false, whatever the conditions that panicked would
/// have given. Failing that, one on which it depends on them, which leaves it undecided.
fn refute(
    graph: &Graph,
    obligation: &Obligation,
    panic_atom: &dyn Fn(usize) -> Option<usize>,
    monitor: &Monitor<'_>,
) -> Result<Option<(Lasso, PropertyVerdict)>, Verdict> {
    let against = |formula| violation(graph, formula, obligation.forbidden_mark(), monitor);
    let [lenient, strict] =
        [true, false].map(|benefit| reading(&obligation.formula, benefit, panic_atom));
    let Some(doubtful) = against(&strict)? else {
        return Ok(None);
    };
    if lenient == strict {
        return Ok(Some((doubtful, PropertyVerdict::Violated)));
    }
    Ok(Some(match against(&lenient)? {
        Some(lasso) => (lasso, PropertyVerdict::Violated),
        None => (doubtful, PropertyVerdict::Incomplete),
    }))
}

/// The formula, in which a condition that panicked has whichever value helps it to hold if it gets
/// the `benefit` of the doubt, and otherwise the other value. The graph has it as false.
fn reading(
    formula: &Formula<usize>,
    benefit: bool,
    panic_atom: &dyn Fn(usize) -> Option<usize>,
) -> Formula<usize> {
    let same = |part| reading(part, benefit, panic_atom);
    let opposite = |part| reading(part, !benefit, panic_atom);
    match formula {
        Formula::Atom(atom) => match panic_atom(*atom).filter(|_| benefit) {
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
                (0..graph.len()).all(|node| graph.atoms.get(node, *atom) != value)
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
