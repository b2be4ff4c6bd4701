//! The state that a rejection shows.

use spec_runtime::prelude::*;

spec! {
    mod crowd {
        const baggage: usize = 0;
        var total: u8 = 0;

        process guest(me: u8 in 0..40) {
            var bags: Vec<u8> = vec![0; baggage];
            var seat: u8 = 0;
            'enter: total += 1;
            seat = total;
            'leave: await bags.is_empty();
            total -= 1;
        }
    }
}

fn state_shown(baggage: usize, mapping: impl Fn(&Matcher<crowd::Spec>) -> Matched) -> String {
    let validator = crowd::Spec { baggage }.validator(|(), m| mapping(m));
    let report = validator.run(&Log::from_iter([()]));
    report.assert_rejected();
    let text = report.to_string();
    text.split_once("State:\n").expect(&text).1.to_owned()
}

#[test]
fn unequal_values_come_with_the_acting_process_and_then_the_rest() {
    for baggage in [0, 1_000] {
        let shown = state_shown(baggage, |m| {
            m.step(crowd::Step::GuestEnter { me: 39 })?;
            m.require_eq(m.state().total, 7)
        });
        let place = |text| shown.find(text).expect(&shown);
        assert!(place("guest[39].seat = 1") < place("total = 1"));
        assert!(shown.len() < 3_000 && shown.ends_with(" more\n"), "{shown}");
    }
}

#[test]
fn a_failure_that_reads_no_variable_still_shows_the_state() {
    let before_any_step = state_shown(0, |m| m.require_eq(m.state().total, 7));
    assert!(before_any_step.starts_with("    total = 0\n"));
    let elsewhere = state_shown(0, |m| m.step(crowd::Step::GuestLeave { me: 39 }));
    assert!(elsewhere.contains("guest[39].pc = Enter"), "{elsewhere}");
}
