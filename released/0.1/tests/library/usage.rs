//! Each engine from a test, and the traits that a user implements or can't name.

use std::fmt::Debug;

use spec_runtime::history::objects::{Register, RegisterOp};
use spec_runtime::history::{History, Object, SpecObject};
use spec_runtime::prelude::*;
use spec_runtime::{Behaviour, Clock, Limit, Recorder, Verdict};

spec! {
    mod tally {
        const most: u8 = 3;
        var count: u8 = 0;
        action add { await count < most; count += 1; }
        invariant below_five: count < 5;
    }
}

fn explain(count: &u8, m: &Matcher<tally::Spec>) -> Matched {
    m.step(tally::Step::Add)?;
    m.require_eq(m.state().count, *count)
}

#[test]
fn a_counterexample_is_found_saved_and_replayed() {
    let spec = tally::Spec { most: 9 };
    let report = spec.check();
    assert_eq!(report.verdict(), &Verdict::Violated("below_five"));
    assert_eq!(report.counterexample().unwrap().states().len(), 6);
    let saved: Behaviour = report.behaviour().unwrap().to_string().parse().unwrap();
    assert_eq!(saved.spec::<tally::Spec>().unwrap(), spec);
    spec.replay(&saved).run().assert_violates("below_five");

    let cut_short = spec.checker().max_states(2).run();
    assert_eq!(cut_short.verdict(), &Verdict::Incomplete(Limit::States(2)));
    tally::Spec::default().check().assert_violates("deadlock");
}

#[test]
fn a_recorded_log_is_validated() {
    let (recorder, mut clock) = (Recorder::in_memory(), Clock::new());
    for count in [1, 2] {
        recorder.record((count, clock.tick('a')));
    }
    let log = recorder
        .take_log()
        .causal(|(_, clock)| ('a', clock.clone()));
    let log = log.unwrap().filter_map(|(count, _)| Some(count));
    let validator = tally::Spec::default().validator(explain);
    validator.run(&log).assert_accepted();
    validator.run(&Log::from_iter([1, 3])).assert_rejected_at(2);
}

#[test]
fn an_implementation_is_driven() {
    let tour = |stride: u8| {
        let apply = |count: &mut u8, _: &tally::Step| {
            *count += stride;
            *count
        };
        tally::Spec::default().tour().drive(|_| 0, apply, explain)
    };
    tour(1).assert_accepted();
    tour(2).assert_rejected();
}

/// Has only the items that `Object` requires.
struct Tickets;

impl Object for Tickets {
    type Op = ();
    type Ret = u8;
    type State = u8;

    fn initial(&self) -> u8 {
        0
    }

    fn step(&self, last: &u8, _: &(), ret: Option<&u8>, next: &mut Vec<u8>) {
        next.extend(Some(last + 1).filter(|new| ret.is_none_or(|ret| ret == new)));
    }
}

/// Has every item that `Object` allows.
struct Constant;

impl Object for Constant {
    type Op = ();
    type Ret = ();
    type State = ();

    fn initial(&self) {}

    fn step(&self, _: &(), _: &(), _: Option<&()>, next: &mut Vec<()>) {
        next.push(());
    }

    fn is_read_only(&self, _: &(), _: Option<&()>) -> bool {
        true
    }

    fn key(&self, _: &()) -> Option<u64> {
        Some(0)
    }
}

const _: &dyn Object<Op = (), Ret = (), State = ()> = &Constant;

#[test]
fn histories_are_checked_against_each_kind_of_object() {
    let object = SpecObject::new(tally::Spec::default(), |_: &(), ret: Option<&u8>, m| {
        m.step(tally::Step::Add)?;
        m.require(ret.is_none_or(|ret| *ret == m.state().count))
    });
    for (ticket, is_right) in [(1, true), (2, false)] {
        let mut history = History::new();
        history.call(0, ());
        history.returned(0, ticket);
        assert_eq!(history.is_linearizable(&Tickets), is_right);
        assert_eq!(history.is_linearizable(&object), is_right);
    }

    let mut stale = History::new();
    stale.call(0, RegisterOp::Write(1));
    stale.returned(0, None);
    stale.call(1, RegisterOp::Read);
    stale.returned(1, Some(0));
    assert!(!stale.is_linearizable(&Register::new(0)));
    assert!(stale.is_sequentially_consistent(&Register::new(0)));
}

fn a_value_is<T: Value>(value: T) -> impl Clone + Ord + Debug + Send + Sync + 'static {
    value
}

/// The listing tries one type for each of these arguments.
#[test]
fn keys_indices_and_choices_come_in_several_types() {
    let ages = map! { "ann".to_owned() => 7 };
    assert_eq!([ages["ann"], ages[&"ann".to_owned()]], [7, 7]);
    assert!(ages.contains_key("ann") && set![1].contains(&&1));

    let items = seq![1, 2, 3];
    assert_eq!([items[0_usize], items[1_i32], items[2_u64]], [1, 2, 3]);
    assert_eq!([&items[1_i8..], &items[..=1_u16]], [[2, 3], [1, 2]]);

    let doubles: Map<u8, u8> = Map::from_fn(&set![1, 2], |key| 2 * key);
    assert!(forall!((key, double) in &doubles => double == 2 * key));
    assert!(exists!(item in items.iter(), copy in bag![3, 3] => implies!(true, item == copy)));
}
