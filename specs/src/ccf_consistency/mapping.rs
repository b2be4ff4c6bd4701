//! Which steps explain each line of a log.

use spec_runtime::prelude::*;
use spec_runtime::{LogError, LogReport};

use super::foresight::Foresight;
use super::format::{Act, Line};
use super::{Seqno, Spec, Step, TxId, View};

/// Checks a log against the spec, inferring view changes and other parties' entries.
///
/// A view is taken to begin only when a line needs it: one with an id in that view or a later one,
/// or one that reports a write of the newest branch invalid.
///
/// # Errors
///
/// None: any lines that could be read get a verdict.
pub fn validate(log: Log<Line>) -> Result<LogReport, LogError> {
    let first_seen = log.iter().find_map(|line| line.act.branch_end());
    let spec = Spec {
        // CCF starts in view 2, so view 1 is believed only of a log that starts there.
        first_view: if first_seen.is_some_and(|id| id.view == 1) {
            1
        } else {
            2
        },
        // A log shows no results to hold the history to, and it would take quadratic time.
        keep_history: false,
        ..Spec::default()
    };
    let attempt = |horizon| {
        let foresight = Foresight::of(&log[..horizon]);
        spec.validator(|line, m| explain(&spec, &foresight, line, m))
            .run(&log)
    };

    // A wrong line can mislead the foresight, and so fail a right one before it. The first `n`
    // lines can be explained just if foresight of those alone does it, so bisect for the most.
    let mut best = attempt(log.len());
    let (mut most, mut too_many) = (best.explained().unwrap_or(log.len()), log.len());
    let mut horizon = most + 1;
    while horizon < too_many {
        let next = attempt(horizon);
        let Some(explained) = next.explained() else {
            return Ok(next);
        };
        if explained < horizon {
            too_many = horizon;
        }
        if explained > most {
            (best, most) = (next, explained);
        }
        horizon = (most + 1).max(most.midpoint(too_many));
    }
    Ok(best)
}

fn explain(spec: &Spec, foresight: &Foresight, line: &Line, m: &Matcher<Spec>) -> Matched {
    m.require_eq(line.act.labels(), (line.kind, line.status))?;
    if let Some(end) = line.act.branch_end() {
        reach_view(end.view, foresight, m)?;
        if m.state()
            .branches
            .get(&end.view)
            .is_some_and(|branch| branch.length < end.seqno)
        {
            m.step(Step::AppendOthers { end })?;
        }
    }
    match line.act {
        Act::RequestWrite { tx } => m.step(Step::RequestWrite { tx }),
        Act::Execute { tx, id } => m.step(Step::Execute { tx, id }),
        Act::AnswerWrite { tx, id } => m.step(Step::AnswerWrite { tx, id }),
        Act::RequestRead { tx } => m.step(Step::RequestRead { tx }),
        Act::AnswerRead { tx, id } => m.step(Step::AnswerRead { tx, id }),
        Act::Committed { id, last_committed } => {
            m.step(Step::ReportCommitted { id })?;
            m.require(last_committed == 0 || last_committed >= id.seqno)
        }
        Act::Invalid { id, last_committed } => {
            let state = m.state();
            if spec.holds(&state, spec.end_of(&state, state.newest), id) {
                reach_view(state.newest + 1, foresight, m)?;
            }
            m.step(Step::ReportInvalid { id })?;
            m.require(last_committed == 0 || could_end_view(last_committed, id, state.commit))
        }
    }
}

fn reach_view(target: View, foresight: &Foresight, m: &Matcher<Spec>) -> Matched {
    for view in foresight.views_up_to(target, m.state().newest) {
        let fork = foresight.fork(view, &m.state());
        m.step(Step::BeginView { view, fork })?;
    }
    Ok(())
}

/// Whether `last` could be the last committed entry on the branch of an invalid write.
fn could_end_view(last: Seqno, invalid: TxId, commit: TxId) -> bool {
    last < invalid.seqno && (commit.view != invalid.view || last >= commit.seqno)
}
