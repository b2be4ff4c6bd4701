//! Actions, alone and beside a body.

use spec_runtime::prelude::*;

use crate::{assert_fails, assert_holds, assert_reaches};

spec! {
    mod pairs {
        var limit: u8 = 2;
        var picked: Option<(u8, u8)> = None;
        action pick(a: u8 in 1..=limit, b: u8 in 0..a) {
            picked = Some((a, b));
            limit = 0;
        }
    }
}

#[test]
fn the_choices_of_an_argument_may_read_the_state_and_earlier_arguments() {
    assert_reaches(
        pairs::Spec::default(),
        |s| s.picked,
        [None, Some((1, 0)), Some((2, 0)), Some((2, 1))],
    );
}

spec! {
    mod named {
        var stage: u8 = 0;
        action open { await stage == 0; stage = 1; }
        process clerk { action stamp(n: u8 in [7]) { await stage == 1; stage = n; } }
        process guest(me: char in ['g']) { 'leave: await stage == 7; stage = 8; }
        invariant stays: stage != 8;
    }
}

#[test]
fn steps_carry_their_process_and_arguments() {
    use named::Step;
    let report = named::Spec::default().check();
    let expected = [
        Step::Open,
        Step::ClerkStamp { n: 7 },
        Step::GuestLeave { me: 'g' },
    ];
    assert_eq!(report.counterexample().unwrap().steps(), expected);
}

spec! {
    mod sampled {
        var value: u32 = 0;
        var copy: u32 = 0;
        action write(v: u32 in sample([1, 2])) { value = v; }
        action write_listed(v: u32 in [1, 2]) { copy = v; }
    }
}

#[test]
fn a_sample_bounds_checking_but_not_logs() {
    use sampled::Step;
    assert_reaches(sampled::Spec::default(), |s| s.value, [0, 1, 2]);
    let validate = |step: Step| {
        let log: Log<Step> = [step].into_iter().collect();
        sampled::Spec::default()
            .validator(|step: &Step, m| m.step(step.clone()))
            .run(&log)
    };
    validate(Step::Write { v: 99 }).assert_accepted();
    validate(Step::WriteListed { v: 2 }).assert_accepted();
    validate(Step::WriteListed { v: 99 }).assert_rejected();
}

spec! {
    mod unsampled {
        var seen: Map<u8, u8> = map![];
        action put(key: u8 in sample(seen.keys()), to: u8 in sample(0..seen[key])) { seen.insert(key, to); }
        invariant nested: forall!(a in seen.keys() => !exists!(b in seen.keys() => a < b && seen[a] == seen[b]));
    }
}

#[test]
fn a_sample_is_not_evaluated_for_a_given_argument() {
    let log = Log::from_iter([unsampled::Step::Put { key: 7, to: 1 }]);
    let report = unsampled::Spec {}
        .validator(|step: &unsampled::Step, m| m.step(step.clone()))
        .run(&log);
    report.assert_accepted();
    assert_eq!(report.explained(), Some(1));
}

spec! {
    mod crash {
        process p {
            procedure inner() { 'inner: skip; }
            procedure outer() { 'outer: call inner(); 'back: skip; }
            action crash { goto 'start; }
            'start: call outer();
        }
    }
}

#[test]
fn a_goto_in_an_action_clears_the_stack() {
    // One state for each label and for `Done`: a frame that was left behind would make more.
    assert_holds(crash::Spec::default(), 5);
}

spec! {
    mod beside {
        process p {
            var rung: bool = false;
            var late: bool = false;
            procedure work() { 'work: skip; }
            action ring {
                await !rung;
                rung = true;
                late = p.pc == PPc::Done;
            }
            'start: call work();
        }
    }
}

#[test]
fn an_action_without_a_goto_leaves_the_body_where_it_is_even_at_done() {
    use beside::PPc::{Done, Start, Work};
    let any_time = [Start, Work, Done].map(|pc| [(pc, false, false), (pc, true, false)]);
    let expected = any_time.into_iter().flatten().chain([(Done, true, true)]);
    assert_reaches(
        beside::Spec::default(),
        |s| (s.p.pc, s.p.rung, s.p.late),
        expected,
    );
    assert_holds(beside::Spec::default(), 7);
}

spec! {
    mod bodiless {
        var x: u8 = 0;
        process worker { 'work: x += 1; }
        process helper { action help { await x == 1; x = 2; } }
    }
}

#[test]
fn a_process_without_a_body_never_terminates() {
    assert_fails(bodiless::Spec::default(), "deadlock", 3);
}

spec! {
    mod opening {
        struct Parcel { to: u8, note: Option<String> }
        var post: Set<Parcel> = (0..2).map(|to| Parcel { to, note: Some(to.to_string()) }).collect();
        process reader(me: u8 in 0..2) {
            var tries: Seq<u8> = seq![1, 2];
            var read: String = String::new();
            macro give_up_a_try() -> bool { tries.pop().is_some() }
            action open(parcel: Parcel in post, copy: Parcel in [parcel]) {
                await parcel.to == me && post.contains(&copy);
                await give_up_a_try();
                await tries.len() == 1 && parcel == copy;
                await let Some(note) = &copy.note;
                await parcel.note.is_some_and(|own| own == *note);
                read = format!("{note}{me}");
                post.remove(&copy);
            }
        }
    }
}

#[test]
fn an_actions_first_awaits_see_each_others_writes_and_may_consume_its_arguments() {
    assert_reaches(
        opening::Spec::default(),
        |s| (s.reader[1].read.clone(), s.reader[1].tries.len()),
        [(String::new(), 2), ("11".to_owned(), 1)],
    );
}
