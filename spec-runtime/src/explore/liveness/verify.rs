//! Replays a lasso, and has the machine judge it without the graph or the automaton.

use super::lasso::Walk;
use super::obligations::{Obligation, Subject};
use crate::control::{CheckError, Stop};
use crate::explore::Expander;
use crate::explore::refinement::Refinement;
use crate::guard::fault::guard;
use crate::machine::lasso::distinct_states;
use crate::machine::{Lasso, Refutation, Select, State, Trace, Violation};

/// Turns the lasso into a counterexample, if it is a fair behaviour of the spec on which the
/// obligation is false or depends on a panic.
pub(super) fn counterexample(
    expander: &mut Expander<'_>,
    obligation: &Obligation,
    walk: &Walk,
) -> Result<Refutation, Stop> {
    let exploration = expander.exploration();
    let machine = &exploration.machine;
    let gone = || Stop::Error(CheckError::Nondeterministic);
    let mut identify = |state: &State| expander.identify(state);
    let initial = machine.find_initial(&mut |state| identify(state) == walk.initial)?;
    let mut trace = Trace::new(initial.ok_or_else(gone)?);
    for (label, target) in walk.prefix.iter().chain(&walk.cycle) {
        let old = trace.last().clone();
        machine.extend(&mut trace, Select::All, &mut |taken, it| {
            label.is_of(taken, &it.step) && it.target != old && identify(&it.target) == *target
        })?;
    }
    let start = walk.prefix.len();
    if trace.last() != trace.state(start) {
        return Err(gone());
    }
    let refuted = match obligation.subject {
        Subject::Claim(index) => {
            let refuted =
                machine.refute(&machine.claims, &machine.claims.all[index], &trace, start)?;
            refuted.map(|refuted| (refuted.property, refuted.reason))
        }
        Subject::AbstractFairness {
            refinement,
            condition,
            ..
        } => {
            let refinement = &exploration.refinements[refinement];
            let reason = guard(|| unfairness(refinement, condition, &trace, start))?;
            reason.map(|reason| (obligation.property, reason))
        }
    };
    let (property, reason) = refuted.ok_or_else(gone)?;
    let fairness = machine.fairness(&trace, start)?.map_err(|_| gone())?;
    let violation = Violation::Lasso(Box::new(Lasso {
        property,
        start,
        reason,
        fairness,
        waits: Default::default(),
    }));
    Ok(machine.refutation(trace, violation))
}

/// Explains that the abstract condition at this index forbids the cycle, if it does.
fn unfairness(
    refinement: &Refinement<'_>,
    condition: usize,
    trace: &Trace,
    start: usize,
) -> Option<String> {
    let condition = &refinement.conditions[condition];
    let states = distinct_states(trace, start).into_iter().skip(start);
    let enabled = Vec::from_iter(states.map(|state| refinement.moves(state.value(), None)));
    let rows = trace.rows().into_iter().skip(start);
    let taken =
        Vec::from_iter(rows.map(|row| refinement.moves(row.old.value(), Some(row.new.value()))));
    let spec = refinement.name();
    let name = &condition.name;
    (condition.reason(&enabled, &taken, start).is_none())
        .then(|| format!("in {spec}, fairness obliges {name} to take a step, and it never does"))
}
