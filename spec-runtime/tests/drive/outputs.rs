//! Steps that an implementation takes by itself.

use spec_runtime::prelude::*;
use spec_runtime::{Behaviour, CheckError, LogVerdict, Warning};

use crate::assert_says;

spec! {
    /// A buffer that may be flushed whenever it holds anything.
    mod buffer {
        const capacity: u8 = 3;
        var held: u8 = 0;
        action add { await held < capacity; held += 1; }
        action flush { await held > 0; held = 0; }
    }
}

use buffer::Step::{self, Add, Flush};

/// Flushes once it holds two, but only so many times.
fn apply((held, flushes): &mut (u8, u32), step: &Step) -> bool {
    assert_eq!(*step, Add, "an output was asked for");
    *held += 1;
    let is_flushed = *held == 2 && *flushes > 0;
    if is_flushed {
        (*held, *flushes) = (0, *flushes - 1);
    }
    is_flushed
}

fn explain(is_flushed: &bool, m: &Matcher<buffer::Spec>) -> Matched {
    m.step(Add)?;
    if *is_flushed { m.step(Flush) } else { Ok(()) }
}

#[test]
fn outputs_are_matched_and_never_asked_for() {
    let spec = buffer::Spec::default();
    let walks = spec.simulator().walks(10).depth(21).outputs(["flush"]);
    let report = walks
        .drive(|_| (0, u32::MAX), apply, explain)
        .deny_warnings();
    report.assert_accepted();
    assert!(report.coverage().map(|(_, count)| count).eq([200, 100]));

    let tour = spec
        .tour()
        .outputs(["flush"])
        .drive(|_| (0, u32::MAX), apply, explain);
    tour.assert_accepted();
    // Two adds and a flush, of three of each. Only a third add would lead to a full buffer.
    assert_eq!(tour.transitions_covered(), Some(3));
    assert_says(
        &tour,
        "came first: 1 transition of add (line 13), with 1 untested state behind",
    );
    assert_says(&tour, "one is flush after 1 step: held = 0");
}

#[test]
fn outputs_that_stop_coming_are_no_plain_pass() {
    let walks = |capacity| {
        buffer::Spec { capacity }
            .simulator()
            .walks(10)
            .outputs(["flush"])
    };
    let blocked = walks(3).drive(|_| (0, 2), apply, explain);
    assert_eq!(blocked.verdict(), LogVerdict::Incomplete);
    assert_says(&blocked, "until an output such as flush comes");
    assert_eq!(blocked.steps().len(), 7);

    let tour = buffer::Spec::default().tour().outputs(["flush"]);
    assert_eq!(
        tour.drive(|_| (0, 0), apply, explain).verdict(),
        LogVerdict::Incomplete
    );

    let roomy = walks(200).drive(|_| (0, 2), apply, explain);
    assert_eq!(roomy.warnings(), [Warning::OutputsMissing(10)]);
}

#[test]
fn a_replay_expects_its_outputs() {
    let spec = buffer::Spec::default();
    let replay = |steps: &[Step]| {
        let behaviour = Behaviour::from_steps::<buffer::Spec>(steps.to_vec());
        spec.replay(&behaviour)
            .outputs(["flush"])
            .drive(|_| (0, 9), apply, explain)
    };
    replay(&[Add, Add, Flush, Add]).assert_accepted();
    replay(&[Add, Flush]).assert_rejected();
}

#[test]
fn an_unknown_output_is_an_error() {
    let tour = buffer::Spec::default().tour().outputs(["flash"]);
    let report = tour.drive(|_| (0, 0), apply, explain);
    assert!(matches!(
        report.error(),
        Some(CheckError::UnknownStep { .. })
    ));
}
