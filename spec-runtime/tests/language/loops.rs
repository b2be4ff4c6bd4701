//! Loops, within a step and across steps.

use spec_runtime::prelude::*;

use crate::{assert_holds, assert_reaches};

spec! {
    mod broadcast {
        var reached: Set<u8> = set![];
        process p {
            'go: {
                for node in 1..=3 {
                    either { reached.insert(node); } or { await node != 2; }
                }
            }
        }
    }
}

#[test]
fn each_turn_of_a_for_may_choose_and_block() {
    let expected = [set![], set![2], set![1, 2], set![2, 3], set![1, 2, 3]];
    assert_reaches(broadcast::Spec::default(), |s| s.reached, expected);
}

spec! {
    mod inner {
        var n: u8 = 0;
        var odd: u8 = 0;
        process p {
            'go: {
                while n < 5 {
                    n += 1;
                    if n == 2 || n == 4 { continue; }
                    odd += n;
                }
                loop {
                    n += 1;
                    if n == 8 { break; }
                }
            }
        }
    }
}

#[test]
fn unlabelled_loops_run_within_the_step() {
    assert_reaches(inner::Spec::default(), |s| (s.n, s.odd), [(0, 0), (8, 9)]);
}

spec! {
    mod exits {
        var n: u8 = 0;
        var marks: u8 = 0;
        process p {
            'turn: loop {
                n += 1;
                if n == 1 { continue; }
                if n == 3 { break; }
                marks += 1;
            }
            marks += 10;
        }
    }
}

#[test]
fn continue_ends_the_step_and_break_does_not() {
    assert_reaches(
        exits::Spec::default(),
        |s| (s.n, s.marks),
        [(0, 0), (1, 0), (2, 1), (3, 11)],
    );
}

spec! {
    mod nested {
        var trail: Seq<u8> = seq![];
        process p {
            'outer: loop {
                trail.push(1);
                'inner: loop {
                    for n in 2..9 {
                        trail.push(n);
                        if trail.len() == 2 { continue 'outer; }
                        if n == 3 { break 'outer; }
                    }
                }
            }
            trail.push(0);
        }
    }
}

#[test]
fn a_break_may_name_an_outer_loop() {
    let expected = [
        seq![],
        seq![1],
        seq![1, 2],
        seq![1, 2, 1],
        seq![1, 2, 1, 2, 3, 0],
    ];
    assert_reaches(nested::Spec::default(), |s| s.trail, expected);
}

spec! {
    mod drain {
        var stack: Seq<u8> = seq![1, 2];
        var sum: u8 = 0;
        process p {
            'drain: while let Some(top) = stack.pop() { sum += top; }
            sum *= 10;
        }
    }
}

#[test]
fn a_labelled_while_let_takes_a_step_for_each_turn() {
    assert_reaches(drain::Spec::default(), |s| s.sum, [0, 2, 3, 30]);
}

spec! {
    mod joined {
        var slow: bool in [false, true];
        var x: u8 = 0;
        process p {
            'go: match slow {
                true => { x += 1; 'pause: x += 2; }
                false => x += 4,
            }
            x += 10;
        }
    }
}

#[test]
fn what_follows_a_branch_with_a_label_joins_the_step_that_reaches_it() {
    let expected = [(false, 0), (false, 14), (true, 0), (true, 1), (true, 13)];
    assert_reaches(joined::Spec::default(), |s| (s.slow, s.x), expected);
}

spec! {
    mod restored {
        var x: u8 = 0;
        action wobble { x += 1; x -= 1; }
        transition never_moves: false;
    }
}

#[test]
fn a_step_may_write_a_variable_twice_and_put_it_back() {
    assert_holds(restored::Spec::default(), 1);
}

spec! {
    mod bags {
        var coins: Bag<u8> = bag![1, 1, 2];
        var total: u8 = 0;
        fn worth() -> u8 {
            let mut sum = 0;
            for coin in coins { sum += coin; }
            for coin in &coins { sum += coin; }
            for coin in coins.iter() { sum += 10 * coin; }
            sum
        }
        process p {
            'go: {
                for coin in coins { total += coin; }
                for coin in &coins { total += coin; }
                for coin in coins.iter() { total += 10 * coin; }
                assert_eq!((total, worth()), (46, 46));
            }
        }
    }
}

#[test]
fn a_for_over_a_bag_means_the_same_in_a_fn_as_in_a_step() {
    assert_holds(bags::Spec::default(), 2);
}
