//! Transitions, `enabled!`, `reachable`, and the fairness of actions.

use spec_runtime::prelude::*;

use crate::{assert_fails, assert_holds};

spec! {
    mod ledger {
        var accounts: Map<u8, u8> = map![0 => 2, 1 => 0];
        fn total() -> u8 { accounts.values().sum() }
        process teller(me: u8 in 0..2) {
            var moves: u8 = 0;
            action pay {
                await accounts[me] > 0 && moves < 2;
                accounts[me] -= 1;
                accounts[1 - me] += 1;
                moves += 1;
            }
        }
        transition conserved: total() == old!(total());
        transition one_mover: exists!(t in 0..2 =>
            teller[t].moves == old!(teller[t].moves) + 1 && teller[1 - t] == old!(teller[1 - t].clone()));
        transition only_gains: accounts[1] >= old!(accounts[1]);
    }
}

#[test]
fn old_evaluates_any_expression_before_the_step() {
    let checker = ledger::Spec::default().checker().deadlock(false);
    checker.only(["conserved", "one_mover"]).run().assert_ok();
    assert_fails(ledger::Spec::default(), "only_gains", 3);
}

spec! {
    mod moves_on {
        var x: u8 = 0;
        process p { 'count: x += 1; 'rest: skip; }
        transition counts: x > old!(x);
    }
}

#[test]
fn a_step_that_changes_only_a_label_is_a_transition() {
    assert_fails(moves_on::Spec::default(), "counts", 3);
}

spec! {
    mod stock {
        var left: u8 = 3;
        process shop {
            action sell(n: u8 in [2, 3]) { await left >= n; left -= n; }
            action restock { await left == 0; left = 3; }
        }
        action idle { await left == 1; }
        invariant one_action: enabled!(shop.sell) == (left >= 2);
        invariant whole_process: enabled!(shop) == (left != 1);
    }
}

#[test]
fn enabled_asks_whether_any_argument_gets_through() {
    assert_holds(stock::Spec::default(), 3);
}

spec! {
    mod wound_down {
        var spring: u8 = 2;
        #[fair]
        process toy(me: u8 in 0..2) { action tick { await spring > me; spring -= 1; } }
        property stops(t: u8 in 0..2): eventually(always(!enabled!(toy[t].tick)));
        property runs: always(eventually(enabled!(toy[0])));
    }
}

#[test]
fn enabled_may_be_part_of_a_temporal_property() {
    let only = |name| {
        wound_down::Spec::default()
            .checker()
            .deadlock(false)
            .only([name])
            .run()
    };
    only("stops").assert_ok();
    only("runs").assert_violates("runs");
}

spec! {
    mod witness {
        const top: u8 = 3;
        var x: u8 = 0;
        process p { 'up: while x < top { x += 1; } }
        reachable three: x == 3;
    }
}

#[test]
fn reachable_needs_a_witness() {
    witness::Spec { top: 3 }.check().assert_ok();
    witness::Spec { top: 2 }.check().assert_violates("three");
}

spec! {
    mod fair_actions {
        var lamp: bool = false;
        var got: Set<char> = set![];
        #[fair]
        action blink { lamp = !lamp; }
        #[fair]
        action weak { await lamp; got.insert('w'); }
        #[fair(strong)]
        action strong { await lamp; got.insert('s'); }
        #[fair(strong)]
        action one_of(c: char in ['a', 'b']) {
            if c == 'a' { got.insert(c); } else { lamp = !lamp; }
        }
        #[fair]
        process together {
            var bit: bool = false;
            action spin { bit = !bit; }
            action finish { got.insert('t'); }
        }
        #[fair]
        process choosy {
            action wanted { got.insert('c'); }
            #[unfair]
            action spare { got.insert('u'); }
        }
        #[fair]
        process bodied {
            action aside { got.insert('x'); }
            'body: got.insert('y');
        }
        const wanted: char = 's';
        property gets: eventually(got.contains(&wanted));
    }
}

#[test]
fn each_level_of_fairness_covers_what_it_says() {
    for wanted in ['s', 'c', 'y'] {
        fair_actions::Spec { wanted }.check().assert_ok();
    }
    for wanted in ['w', 'a', 't', 'u', 'x'] {
        fair_actions::Spec { wanted }
            .check()
            .assert_violates("gets");
    }
}

spec! {
    mod instances {
        process p(me: u8 in 0..2) {
            var bit: bool = false;
            #[fair]
            action flip { bit = !bit; }
        }
        property flips(q: u8 in 0..2): always(eventually(p[q].bit)) && always(eventually(!p[q].bit));
    }
}

#[test]
fn a_fair_action_is_fair_for_each_instance() {
    assert_holds(instances::Spec::default(), 4);
}
