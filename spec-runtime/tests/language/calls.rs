//! Actions that call, and ask about, other actions.

use spec_runtime::prelude::*;

use crate::{assert_fails, assert_holds, assert_reaches};

spec! {
    mod ladder {
        var height: u8 = 0;
        var is_tired: bool = false;
        var saw_enabled: bool = false;

        action climb(to: u8 in [height + 1]) {
            await !is_tired && to < 4;
            height = to;
            if to == 3 { return; }
        }
        // The second call's choices see what the first one wrote.
        action leap { climb(1); climb(2); is_tired = true; }
        action skip_a_rung { climb(height + 2); height = 9; }

        macro could_climb() -> bool { enabled!(climb) }
        action look {
            await height == 1 && !is_tired;
            is_tired = true;
            saw_enabled = could_climb() && enabled!(climb(2)) && !enabled!(climb(3));
        }
    }
}

#[test]
fn a_call_blocks_outside_its_choices_and_enabled_sees_the_state_before() {
    let rested = [0, 1, 2, 3].map(|height| (height, false, false));
    let tired = [(2, true, false), (1, true, true)];
    let part = |it: ladder::State| (it.height, it.is_tired, it.saw_enabled);
    assert_reaches(ladder::Spec {}, part, rested.into_iter().chain(tired));
}

spec! {
    mod relay {
        var sum: u8 = 0;
        action add(n: u8 in sample([0])) { sum += n; }

        process runner(me: u8 in 1..=2) {
            var laps: u8 = 0;
            action lap { await laps < 1; laps += 1; add(me); }
            'finish: match enabled!(lap) { true => lap(), false => {} }
        }
        invariant counted: sum == runner[1].laps + 2 * runner[2].laps;
        invariant asked: enabled!(runner[1].lap()) == (runner[1].laps == 0);
    }
}

#[test]
fn a_body_calls_the_running_instances_action() {
    assert_holds(relay::Spec {}, 9);
}

fn record(value: u8) {
    assert!(value < 2, "the function was called");
}

fn double(value: u8) -> u8 {
    2 * value
}

fn clear(value: &mut u8) {
    *value = 0;
}

macro_rules! taken {
    ($value:expr) => {
        $value > 0
    };
}

spec! {
    mod namesakes {
        var watch: u8 = 0;
        var initially: u8 = 0;
        var extends: u8 = 0;

        action record(value: u8 in [0]) { extends = value; }
        action double(value: u8 in [1]) { watch = double(value); }
        action clear { clear(&mut initially); }
        action note { await taken!(watch); record(watch); }
    }
}

#[test]
fn a_function_or_macro_from_outside_keeps_its_name() {
    assert_fails(namesakes::Spec {}, "assertion", 2);
}

spec! {
    mod weather {
        process roof { var puddles: Seq<u8> = seq![]; }
        process barrel(me: u8 in 0..2) { var level: u8 = 0; }

        action rain(on: u8 in 0..2) {
            await barrel[on].level == 0;
            barrel[on].level += 1;
            roof.puddles.push(on);
        }
        action storm { rain(1); rain(0); await false; }
        action dry { await !roof.puddles.is_empty() || barrel[0].level + barrel[1].level == 2; roof.puddles = roof.puddles.tail(); }
        invariant oldest: roof.puddles.is_empty() || barrel[roof.puddles.head()].level == 1;
    }
}

#[test]
fn the_environment_writes_processes_and_the_tail_of_nothing_is_a_violation() {
    assert_fails(weather::Spec {}, "assertion", 5);
}

spec! {
    mod picker {
        var picked: Set<u8> = set![];
        action pick { picked = choose!(s in set![1, 2, 3].subsets() => s.len() > picked.len()); }
    }
}

#[test]
fn choose_panics_if_nothing_fits() {
    let report = picker::Spec {}.check();
    let states = report.counterexample().unwrap().states();
    assert_eq!(states[2].picked, set![1, 2]);
    let text =
        "nothing satisfies `choose!(s in set![1, 2, 3].subsets() => s.len() > picked.len())`";
    assert!(report.to_string().contains(text), "{report}");
}
