//! Every report has typed warnings, which a passing assertion prints and `deny_warnings` refuses.

use spec_runtime::history::objects::{Register, RegisterOp};
use spec_runtime::history::{History, HistoryVerdict};
use spec_runtime::prelude::*;
use spec_runtime::{Limit, LogBatch, LogReport, LogVerdict, Warning};

use crate::limit;
use crate::panics::{alone, is_alone};

spec! {
    mod door {
        const can_lock: bool = false;
        var is_open: bool = false;
        action swing { is_open = !is_open; }
        action lock { await can_lock; with sticks in [false, true]; is_open = sticks; }
    }
}

fn explain(step: &door::Step, m: &Matcher<door::Spec>) -> Matched {
    m.step(step.clone())
}

fn validate(takes_steps: bool) -> LogReport {
    let mapping = |step: &door::Step, m: &Matcher<door::Spec>| match takes_steps {
        true => explain(step, m),
        false => Ok(()),
    };
    let log = Log::from_iter([door::Step::Swing]);
    door::Spec::default().validator(mapping).run(&log)
}

#[test]
fn of_checks_and_simulations() {
    let (partial, whole) = (
        door::Spec { can_lock: false },
        door::Spec { can_lock: true },
    );
    for report in [partial.check(), partial.simulator().walks(5).run()] {
        report.assert_no_violation();
        assert_eq!(report.warnings(), [Warning::NeverTaken("lock".to_owned())]);
        assert_eq!(*limit(&report.deny_warnings()), Limit::Warnings);
    }
    whole.check().deny_warnings().assert_ok();
}

#[test]
fn of_logs() {
    let inert = validate(false);
    inert.assert_accepted();
    assert_eq!(inert.warnings(), [Warning::NoStepTaken]);
    let denied = inert.deny_warnings();
    assert_eq!(denied.verdict(), LogVerdict::Incomplete);
    assert!(denied.to_string().contains("took no step"), "{denied}");
    validate(true).deny_warnings().assert_accepted();

    let batch = LogBatch::run([true, false], |takes_steps| Ok(validate(*takes_steps)));
    assert_eq!(batch.warnings(), [Warning::NoStepTaken]);
    assert_eq!(batch.deny_warnings().verdict(), LogVerdict::Incomplete);
}

#[test]
fn of_histories() {
    let mut history = History::new();
    history.call(0, RegisterOp::Write(1));
    let unanswered = history.checker(&Register::new(0)).run();
    unanswered.assert_accepted();
    assert_eq!(unanswered.warnings(), [Warning::NothingReturned]);
    let denied = HistoryVerdict::Incomplete(Limit::Warnings);
    assert_eq!(*unanswered.deny_warnings().verdict(), denied);

    history.returned(0, None);
    let answered = history.checker(&Register::new(0)).run();
    answered.deny_warnings().assert_accepted();
}

#[test]
fn of_driving() {
    let simulator = door::Spec::default().simulator().walks(2);
    let walked = simulator.drive(|_| (), |(), step| step.clone(), explain);
    walked.assert_accepted();
    assert_eq!(walked.warnings(), [Warning::NeverTaken("lock".to_owned())]);
    assert_eq!(walked.deny_warnings().verdict(), LogVerdict::Incomplete);

    // This door never sticks, whether it was open or shut.
    let toured = door::Spec { can_lock: true }.tour().drive(
        |_| false,
        |is_open, step| {
            *is_open = *step == door::Step::Swing && !*is_open;
            (step.clone(), *is_open)
        },
        |(step, is_open), m| {
            m.step(step.clone())?;
            m.require(m.state().is_open == *is_open)
        },
    );
    toured.assert_accepted();
    assert_eq!(toured.warnings(), [Warning::UncoveredTransitions(2)]);
}

#[test]
fn a_passing_assertion_prints_each_kind_once_past_the_harness() {
    if is_alone() {
        for _ in 0..3 {
            door::Spec::default().check().assert_ok();
            validate(false).assert_accepted();
        }
        return;
    }
    let output = alone("warnings::a_passing_assertion_prints_each_kind_once_past_the_harness");
    assert!(output.is_success, "{}", output.text);
    for fragment in ["warning: never taken: lock (", "took no step"] {
        assert_eq!(output.text.matches(fragment).count(), 1, "{}", output.text);
    }
}
