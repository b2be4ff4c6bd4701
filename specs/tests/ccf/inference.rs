//! The mapping picks one fork for each view. Here it is held to a search of them all.

use spec_runtime::prelude::*;
use specs::ccf_consistency::{Spec, Step, TxId};

use crate::events::{Event, check, id, wrote};

fn try_everything(event: &Event, m: &Matcher<Spec>) -> Matched {
    let begin =
        |wanted| m.step_where(|s| matches!(s, Step::BeginView { view, .. } if *view == wanted));
    let reach = |end: TxId| {
        for view in m.state().newest + 1..=end.view {
            begin(view)?;
        }
        m.maybe(Step::AppendOthers { end })
    };
    match *event {
        Event::Write(tx) => m.step(Step::RequestWrite { tx }),
        Event::Execute(tx, at) => {
            reach(id(at.view, at.seqno - 1))?;
            m.step(Step::Execute { tx, id: at })
        }
        Event::Answer(tx, id) => m.step(Step::AnswerWrite { tx, id }),
        Event::Read(tx) => m.step(Step::RequestRead { tx }),
        Event::Saw(tx, id) => {
            reach(id)?;
            m.step(Step::AnswerRead { tx, id })
        }
        Event::Committed(id) => m.step(Step::ReportCommitted { id }),
        Event::Invalid(id) => {
            if id.view == m.state().newest {
                begin(id.view + 1)?;
            }
            m.step(Step::ReportInvalid { id })
        }
    }
}

/// A log with plausible ids and arbitrary statuses.
fn random_log(below: &mut impl FnMut(u64) -> u64) -> Vec<Event> {
    let (mut events, mut written) = (Vec::new(), Vec::new());
    for tx in 0..8 {
        let at = id(2 + tx / 3 + below(2), 1 + tx / 2 + below(3));
        match below(6) {
            0 => events.extend([Event::Read(tx), Event::Saw(tx, at)]),
            kind @ 1..=3 if written.len() > 1 => {
                let earlier = written[below(written.len() as u64) as usize];
                events.push(if kind == 1 {
                    Event::Invalid(earlier)
                } else {
                    Event::Committed(earlier)
                });
            }
            _ => {
                events.extend(wrote(tx, at));
                written.push(at);
            }
        }
    }
    events
}

#[test]
fn one_fork_is_as_good_as_all() {
    let spec = Spec {
        keep_history: false,
        ..Spec::default()
    };
    let mut seed = 1_u64;
    let mut below = |bound| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (seed >> 33) % bound
    };
    let (logs, mut accepted) = (300, 0);
    for _ in 0..logs {
        let events = random_log(&mut below);
        let searched = spec
            .validator(try_everything)
            .run(&events.iter().copied().collect());
        let inferred = check(&events);
        assert_eq!(
            inferred.verdict(),
            searched.verdict(),
            "{events:?}\n{inferred}"
        );
        assert_eq!(inferred.line(), searched.line(), "{events:?}\n{inferred}");
        accepted += usize::from(inferred.line().is_none());
    }
    assert!(0 < accepted && accepted < logs, "{accepted} accepted");
}
