//! Why a property is false, and what each process waits for. Every value here was worked out from
//! the spec by hand.

use std::fmt::Display;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use spec_runtime::prelude::*;

use crate::says::{self, words};

#[track_caller]
fn assert_says(report: &impl Display, phrases: &[&str]) {
    for phrase in phrases {
        says::assert_says(report, phrase);
    }
}

spec! {
    mod election {
        var terms: Map<u8, u8> = Map::from_fn(0..3, |_| 0);
        var leads: Map<u8, bool> = Map::from_fn(0..3, |_| false);
        var noise: u8 = 0;

        action first { await !leads[0]; leads[0] = true; terms[0] = 7; }
        action second { await leads[0] && !leads[2]; leads[2] = true; noise = 1; }
        action catch_up { await leads[2]; terms[2] = 7; }

        fn are_rivals(a: u8, b: u8) -> bool {
            a < b && leads[a] && leads[b] && terms[a] == terms[b]
        }

        invariant one_leader: !exists!(a in 0..3, b in 0..3 => are_rivals(a, b));
        invariant either_side: noise == 0 || terms[0] + 1 < terms[1];
        invariant each_part: noise < 9 && terms[0] < 5 && noise < 8;
        invariant promised: implies!(leads[2], forall!(n in 0..3 => leads[n]));
        invariant some_idle: exists!(n in [0, 2] => !leads[n]);
        transition slowly: forall!(n in 0..3 => terms[n] <= old!(terms[n]) + 1);
        reachable both: leads[0] && leads[2];
    }
}

fn election(property: &str) -> spec_runtime::CheckReport<election::Spec> {
    let report = election::Spec {}.checker().only([property]).run();
    report.assert_violates(property);
    report
}

#[test]
fn a_violation_names_the_witnesses_the_values_and_the_steps_that_set_them() {
    let report = election("one_leader");
    assert_says(
        &report,
        &[
            "is true, with a = 0, b = 2",
            "`are_rivals(a = 0, b = 2)` is true",
            "`terms[a] == terms[b]` is true: terms[a] = 7, terms[b] = 7",
            "terms[2] = 7, set by step 4, catch_up",
            "leads[2] = true, set by step 3, second",
            "terms[0] = 7, set by step 2, first",
        ],
    );
    let said = words(&report);
    let (_, reads) = said.split_once("It read:").unwrap();
    assert!(
        !reads.contains("noise") && !reads.contains("leads[1]"),
        "{report}"
    );
}

#[test]
fn only_the_clauses_that_decide_are_shown() {
    let report = election("each_part");
    assert_says(&report, &["`terms[0] < 5` is false: terms[0] = 7"]);
    assert!(!words(&report).contains("`noise <"), "{report}");

    let both = [
        "`noise == 0` is false: noise = 1",
        "terms[0] + 1 = 8, terms[1] = 0",
        "terms[1] = 0, as at the start",
    ];
    assert_says(&election("either_side"), &both);
    assert_says(
        &election("promised"),
        &[
            "`leads[2]` is true",
            "is false, with n = 1",
            "`leads[n]` is false",
        ],
    );
    assert_says(&election("some_idle"), &["for n = 0", "for n = 2"]);
}

#[test]
fn a_transition_shows_both_states() {
    assert_says(
        &election("slowly"),
        &[
            "with n = 0",
            "terms[n] = 7, old!(terms[n]) + 1 = 1",
            "before the last step: terms[0] = 0, as at the start",
            "after it: terms[0] = 7, set by step 2",
        ],
    );
}

#[test]
fn a_replay_and_a_simulation_give_the_same_reasons() {
    let phrases = ["with a = 0, b = 2", "terms[2] = 7, set by step 4, catch_up"];
    let behaviour = election("one_leader").behaviour().unwrap();
    assert_says(
        &election::Spec {}.replay(&behaviour).run(),
        &["is false: terms[0] = 7"],
    );
    assert_says(
        &election::Spec {}
            .simulator()
            .seed(1)
            .only(["one_leader"])
            .run(),
        &phrases,
    );
}

static EVALUATED: AtomicU32 = AtomicU32::new(0);

/// It counts how often it is shown.
#[derive(PartialEq)]
struct Counted(u16);

impl std::fmt::Debug for Counted {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        EVALUATED.fetch_add(1, Relaxed);
        write!(f, "{}", self.0)
    }
}

spec! {
    mod long {
        const limit: u16 = 0;
        var count: u16 = 0;
        action step { await count < 500; count += 1; }
        invariant below: super::Counted(count) != super::Counted(limit);
    }
}

#[test]
fn a_search_works_out_no_reason_and_a_long_trace_is_elided() {
    let check = |limit| long::Spec { limit }.checker().deadlock(false).run();
    check(999).assert_ok();
    assert_eq!(EVALUATED.load(Relaxed), 0);

    let report = check(400);
    assert_eq!(crate::length(&report), 401);
    assert_says(
        &report,
        &[
            "count = 20 ... 280 steps not shown",
            "count = 301",
            "set by step 401",
        ],
    );
    assert!(EVALUATED.load(Relaxed) > 0);
}

spec! {
    mod queue {
        const clerks: u8 = 40;
        var turn: u8 = 0;
        var is_open: bool = false;

        process clerk(me: u8 in 0..clerks) {
            'enter: { await is_open || me == 0; }
            'serve: turn += 1;
        }

        #[fair]
        process porter {
            'unlock: { await turn >= 2; is_open = true; }
        }

        property opens: eventually(is_open);
    }
}

#[test]
fn a_deadlock_has_a_reason_for_every_process() {
    let report = queue::Spec::default().check();
    report.assert_violates("deadlock");
    assert_says(
        &report,
        &[
            "clerk[1 to 39].enter: waits for `is_open || me == 0`",
            "porter.unlock: waits for `turn >= 2`",
            "clerk[0]: done",
            "turn = 1, set by step 3, clerk[0].serve",
        ],
    );
}

#[test]
fn a_cycle_and_its_replay_say_what_each_process_waits_for() {
    let spec = queue::Spec { clerks: 3 };
    let report = spec.checker().deadlock(false).run();
    report.assert_violates("opens");
    let phrases = [
        "porter.unlock: waits for `turn >= 2`",
        "clerk[1, 2].enter: waits for",
    ];
    assert_says(&report, &phrases);
    assert_says(&spec.replay(&report.behaviour().unwrap()).run(), &phrases);
}

#[test]
fn a_step_names_its_own_variables_without_itself() {
    let report = queue::Spec::default().check();
    let said = words(&report);
    assert!(
        said.contains("turn = 1, pc = Done") && !said.contains("clerk[0].pc"),
        "{report}"
    );
}

spec! {
    mod account {
        var balance: i8 = 1;
        action withdraw { await balance > 0; balance -= 1; }
        action deposit { await balance < 3; balance += 1; }
    }
}

spec! {
    mod overdraft {
        var spent: i8 = 0;
        action spend { await spent < 2; spent += 1; }
    }
}

#[test]
fn a_refinement_failure_and_its_replay_give_the_abstract_conditions() {
    let map = |state: &overdraft::State| account::State {
        balance: 1 - state.spent,
    };
    let report = overdraft::Spec {}
        .checker()
        .refines(account::Spec {}, map)
        .run();
    report.assert_violates("refinement");
    let phrases = [
        "withdraw: waits for `balance > 0`",
        "balance = 0",
        "deposit: balance = 1",
    ];
    assert_says(&report, &phrases);

    let behaviour = report.behaviour().unwrap();
    let replayed = overdraft::Spec {}
        .replay(&behaviour)
        .run_refining(account::Spec {}, map);
    replayed.assert_violates("refinement");
    assert_says(&replayed, &phrases);

    let mended = |state: &overdraft::State| account::State {
        balance: 1 + state.spent,
    };
    let replay = overdraft::Spec {}.replay(&behaviour);
    replay
        .run_refining(account::Spec {}, mended)
        .assert_accepted();
}

spec! {
    mod wide {
        var names: Seq<String> = Seq::new();
        action fill { names = (0..90).map(|n| format!("name number {n}")).collect(); }
        invariant empty: names.is_empty();
    }
}

#[test]
fn no_line_is_wider_than_a_file_allows() {
    let report = wide::Spec {}.check().to_string();
    assert!(
        report.lines().all(|line| line.chars().count() <= 120),
        "{report}"
    );
    assert!(words(&report).contains("\"name number 17\""));
}

spec! {
    #[deny(unreachable_code)]
    mod shapes {
        var x: u8 = 0;
        action up { x += 1; }

        fn is_less<'a, T: PartialOrd + std::fmt::Debug, const STRICT: bool>(a: &'a T, b: &'a T) -> bool {
            a < b || !STRICT
        }
        fn is_small() -> bool { x < 9 || panic!("it is large") }

        invariant low: is_small() && is_less::<u8, true>(&x, &2);
    }
}

#[test]
fn a_generic_fn_is_entered_and_an_operand_may_diverge() {
    assert_says(
        &shapes::Spec {}.check(),
        &["`a < b` is false: a = 2, b = 2"],
    );
}
