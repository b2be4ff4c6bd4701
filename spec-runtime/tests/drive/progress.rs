//! What a report says of an implementation that does less than it is asked.

use spec_runtime::prelude::*;
use spec_runtime::{Behaviour, DriveReport, LogVerdict, Warning};

use crate::assert_says;

spec! {
    mod register {
        var value: u8 = 0;
        action write(new: u8 in 0..3) {
            if new == 7 { value = 0; } else { value = new; }
        }
        action read {}
        reachable two: value == 2;
        reachable seven: value == 7;
    }
}

use register::Step;

/// `answers` is given how many requests the system has had. One that gets no answer is either
/// known not to have happened, or may have.
fn drive(
    depth: usize,
    is_known: bool,
    mut answers: impl FnMut(u32, &Step) -> bool,
) -> DriveReport<register::Spec> {
    let apply = |(requests, value): &mut (u32, u8), step: &Step| {
        *requests += 1;
        let is_answered = answers(*requests, step);
        if let (Step::Write { new }, true) = (step, is_answered) {
            *value = *new;
        }
        (step.clone(), is_answered.then_some(*value))
    };
    let explain = |(step, answer): &(Step, Option<u8>), m: &Matcher<register::Spec>| match answer {
        Some(value) => m
            .step(step.clone())
            .and_then(|()| m.require_eq(m.state().value, *value)),
        None if is_known => Ok(()),
        None => m.maybe(step.clone()),
    };
    let walks = register::Spec {}.simulator().seed(1).walks(30).depth(depth);
    walks.drive(|_| (0, 0), apply, explain)
}

#[test]
fn an_implementation_that_stops_answering_is_not_accepted() {
    for (depth, is_known) in [(100, true), (100, false), (6, true), (6, false)] {
        let report = drive(depth, is_known, |requests, _| requests <= 4);
        assert_eq!(report.verdict(), LogVerdict::Incomplete, "{report}");
        assert_eq!(report.steps_taken_as_asked(), 30 * 4);
        assert_eq!(
            report.coverage().map(|(_, count)| count).sum::<u64>(),
            30 * 4
        );
        assert_says(&report, "stopped making progress: after state 5,");
        assert_says(&report, "of which 120 taken as asked; 30 walks stalled");
    }
}

#[test]
fn one_that_sometimes_does_not_answer_is_accepted() {
    let (mut asked, mut answered) = (0, 0);
    let report = drive(50, true, |requests, _| {
        asked += 1;
        answered += u64::from(requests % 4 != 0);
        requests % 4 != 0
    });
    report.assert_accepted();
    assert_eq!(
        (report.steps_asked(), report.steps_taken_as_asked()),
        (asked, answered)
    );
}

#[test]
fn steps_that_change_nothing_are_no_progress() {
    let report = drive(100, true, |requests, step| {
        requests <= 40 || *step == Step::Read
    });
    assert_eq!(report.verdict(), LogVerdict::Incomplete, "{report}");
    assert_says(&report, "stopped making progress");
}

#[test]
fn a_step_that_is_seldom_taken_has_a_warning() {
    let report = drive(100, true, |requests, step| {
        requests <= 9 || *step != Step::Read
    });
    report.assert_accepted();
    let is_seldom =
        |it: &Warning| matches!(it, Warning::SeldomTaken { step, .. } if step == "read");
    assert!(report.warnings().iter().any(is_seldom), "{report}");
    assert_eq!(report.deny_warnings().verdict(), LogVerdict::Incomplete);
}

spec! {
    mod coin {
        var side: u8 = 0;
        action toss {
            let 0 = side else { side = 0; return; };
            either { side = 1; } or { side = 2; }
        }
        reachable heads: side == 1;
        reachable tossed: side > 0;
    }
}

#[test]
fn an_outcome_that_was_not_observed_does_not_count() {
    let walks = coin::Spec {}.simulator().walks(1).depth(11);
    let report = walks.drive(|_| (), |_, _| (), |_, m| m.step(coin::Step::Toss));
    assert!(report.arms().map(|(_, count)| count).eq([5, 0, 0]));
    assert!(report.reachables().eq([("heads", false), ("tossed", true)]));
}

#[test]
fn arms_and_reachables_that_were_missed_are_warnings() {
    let report = drive(20, true, |_, _| true);
    report.assert_accepted();
    assert!(report.reachables().eq([("two", true), ("seven", false)]));
    assert_eq!(report.warnings().len(), 2);
    assert_says(&report, "progress.rs:12: if new == 7\n");
    assert_says(&report, "warning: never reached: seven\n");
}

#[test]
fn every_walk_begins_with_the_prefix_and_keeps_to_its_budget() {
    let writes = [2, 0, 1].map(|new| Step::Write { new });
    let prefix = Behaviour::from_steps::<register::Spec>(writes.clone());
    let walks = || {
        register::Spec {}
            .simulator()
            .seed(1)
            .walks(40)
            .depth(20)
            .prefix(&prefix)
    };
    let runs = std::cell::RefCell::new(Vec::<Vec<Step>>::new());
    let record = |(): &mut (), step: &Step| {
        runs.borrow_mut().last_mut().unwrap().push(step.clone());
        step.clone()
    };
    let new_run = |_: &_| runs.borrow_mut().push(Vec::new());
    (walks()
        .faults(["write"], 2)
        .drive(new_run, record, |step, m| m.step(step.clone())))
    .assert_accepted();
    let runs = runs.into_inner();
    assert!(
        runs.iter()
            .all(|run| run.starts_with(&writes) && run.len() == 3 + 19)
    );
    let later_writes = |run: &Vec<Step>| run[3..].iter().filter(|it| **it != Step::Read).count();
    assert_eq!(runs.iter().map(later_writes).max(), Some(2));

    let no_zero = |(): &mut (), step: &Step| Some(step.clone()).filter(|it| *it != writes[1]);
    let report = walks().drive(
        |_| (),
        no_zero,
        |step, m| step.clone().map_or(Ok(()), |it| m.step(it)),
    );
    assert_eq!(report.verdict(), LogVerdict::Incomplete);
    assert_says(&report, "after 1 step of it, write(new = 0) wasn't taken");
}
