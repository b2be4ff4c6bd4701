//! Counting the arms within steps.

use spec_runtime::prelude::*;
use spec_runtime::{Arm, LogBatch};

use crate::{assert_shows, line_of};

const SOURCE: &str = include_str!("arms.rs");

spec! {
    mod dial {
        var x: u8 = 0;

        action turn(by: u8 in 1..3) {
            await x + by < 6;
            if by == 1 { // one
                x += 1;
            } else if x < 200 { // small
                x += 2;
            } else { // never
                x = 0;
            }
        }
        action sort {
            match x % 3 {
                0 => note(), // zero
                1 => await x == 4, // four
                2 => await false,
                _ => unreachable!(),
            }
        }
        action again { sort(); }
        action toss {
            with _side in (if x == 0 { 0..1 } else { 0..2 });
            either { await x == 5; } // five
            or { await x > 5; } // blocked
        }

        macro note() {
            for _ in 0..3 {
                if x == 3 {} // three
            }
        }

        reachable top: x == 5;
        reachable one: x == 1;
    }
}

fn counts(arms: impl Iterator<Item = (Arm, u64)>) -> Vec<(usize, &'static str, u64)> {
    Vec::from_iter(arms.map(|(arm, count)| (arm.line as usize, arm.text, count)))
}

/// The dial's arms, with these counts.
fn dial_arms(counts: [u64; 9]) -> Vec<(usize, &'static str, u64)> {
    let arms = [
        ("one", "if by == 1"),
        ("small", "if x < 200"),
        ("never", "else of if x < 200"),
        ("zero", "0 =>"),
        ("four", "1 =>"),
        ("five", "branch 1 of either"),
        ("blocked", "branch 2 of either"),
        ("three", "if x == 3"),
        ("three", "else of if x == 3"),
    ];
    let placed = |((marker, text), count)| (line_of(SOURCE, marker), text, count);
    arms.into_iter().zip(counts).map(placed).collect()
}

#[test]
fn a_check_counts_each_step_once_for_each_arm_that_it_ends_by() {
    for remembers in [false, true] {
        let report = dial::Spec {}.checker().remember_steps(remembers).run();
        report.assert_ok();
        // By hand, over x in 0..=5. `again` doubles what `sort` counts, and `toss` has two sides.
        assert_eq!(
            counts(report.arms()),
            dial_arms([5, 4, 0, 4, 2, 2, 0, 2, 2])
        );
        let never = format!("arms.rs:{}: else of if x < 200", line_of(SOURCE, "never"));
        assert_shows(&report, &["arm not taken: ", &never]);
        assert_eq!(report.warnings(), []);
        assert_eq!(report.to_json()["arms"][2]["count"], 0);
    }
}

#[test]
fn a_simulation_counts_the_steps_that_it_took_and_not_those_on_offer() {
    let report = dial::Spec {}.simulator().seed(1).walks(30).depth(2).run();
    let turns = Vec::from_iter(report.arms().take(2).map(|(_, count)| count));
    assert!(turns[0] > 0 && turns[1] > 0, "{turns:?}");
    assert_eq!(turns[0] + turns[1], 30);
}

#[test]
fn logs_count_arms_and_reachables() {
    use dial::Step::{Sort, Turn};
    let validator = || dial::Spec {}.validator(|step: &dial::Step, m| m.step(step.clone()));
    // A long log's early steps are no longer at hand when it ends.
    let long = [vec![Sort; 300], vec![Turn { by: 1 }, Turn { by: 2 }, Sort]].concat();
    let report = validator().run(&Log::from_iter(long.clone()));
    assert_eq!(
        counts(report.arms()),
        dial_arms([1, 1, 0, 301, 0, 0, 0, 1, 300])
    );
    assert!(report.reachables().eq([("top", false), ("one", true)]));
    crate::says::assert_says(&report, "never reached: top");

    let short = vec![Turn { by: 2 }, Turn { by: 2 }, Sort, Turn { by: 1 }];
    let refused = vec![Turn { by: 1 }, Sort];
    let batch = LogBatch::run([long, short, refused], |steps| {
        Ok(validator().run(&Log::from_iter(steps.clone())))
    });
    assert_eq!(
        counts(batch.arms()),
        dial_arms([2, 3, 0, 301, 1, 0, 0, 1, 300])
    );
    assert!(batch.reachables().all(|(_, is_reached)| is_reached));
}

spec! {
    mod labelled {
        var turns: u8 = 0;
        process worker {
            'work: while turns < 2 { // while
                if turns == 0 { // first
                    'extra: skip;
                }
                'count: turns += 1;
            }
        }
        reachable panics: 1 / (turns as i32 - 1) == 1;
    }
}

#[test]
fn labelled_code_has_arms_and_a_reachable_that_panics_changes_no_logs_verdict() {
    let any = labelled::Spec {}.validator(|(): &(), m| m.step_where(|_| true));
    let report = any.run(&Log::from_iter([(); 6]));
    report.assert_accepted();
    let [each_turn, first] = ["while", "first"].map(|marker| line_of(SOURCE, marker));
    let expected = [
        (each_turn, "while turns < 2", 2),
        (first, "if turns == 0", 1),
        (first, "else of if turns == 0", 1),
    ];
    assert_eq!(counts(report.arms()), expected);
    assert!(report.reachables().eq([("panics", true)]));
}

macro_rules! wide {
    ($($value:literal)*) => {
        spec! {
            mod wide {
                var x: u8 = 0;
                action next {
                    match x { $($value => x += 1,)* _ => await false }
                    await x < 69;
                }
            }
        }
    };
}

wide!(
    0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16 17 18 19 20 21 22 23 24 25 26 27 28 29 30 31 32 33 34
    35 36 37 38 39 40 41 42 43 44 45 46 47 48 49 50 51 52 53 54 55 56 57 58 59 60 61 62 63 64 65 66
    67 68 69
);

#[test]
fn more_arms_than_a_word_has_bits_are_told_apart() {
    let expected = || (0..70).map(|arm| u64::from(arm < 68));
    let checked = wide::Spec {}.checker().deadlock(false).run();
    assert!(checked.arms().map(|(_, count)| count).eq(expected()));
    let walks = wide::Spec {}.simulator().walks(1);
    let driven = walks.drive(|_| (), |_, _| (), |_, m| m.step(wide::Step::Next));
    assert!(driven.arms().map(|(_, count)| count).eq(expected()));
}
