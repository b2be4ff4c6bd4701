//! Macros and `fn`s.

use spec_runtime::prelude::*;

use crate::{assert_holds, assert_reaches, states};

spec! {
    mod places {
        struct Pair { left: u8, right: u8 }
        var pair: Pair = Pair { left: 1, right: 2 };
        var table: Map<u8, u8> = map![0 => 3, 1 => 4];
        macro add(to: &mut u8, n: u8) { *to += n; }
        macro add_twice(to: &mut u8, n: u8) { add(to, n); add(to, n); }
        process p {
            var own: u8 = 5;
            'go: {
                add(&mut pair.right, 10);
                add(&mut table[1], 20);
                add_twice(&mut own, 30);
            }
        }
    }
}

#[test]
fn a_mutable_argument_may_be_any_place() {
    let part = |s: places::State| (s.pair.left, s.pair.right, s.table[0], s.table[1], s.p.own);
    assert_reaches(
        places::Spec::default(),
        part,
        [(1, 2, 3, 4, 5), (1, 12, 3, 24, 65)],
    );
}

spec! {
    mod undone {
        var queue: Seq<u8> = seq![];
        macro offer(to: &mut Seq<u8>) {
            with item in 1..=3;
            to.push(item);
            await item != 2;
        }
        process p { 'go: offer(&mut queue); }
    }
}

#[test]
fn a_write_through_an_argument_is_undone_with_its_path() {
    assert_reaches(
        undone::Spec::default(),
        |s| s.queue,
        [seq![], seq![1], seq![3]],
    );
}

spec! {
    mod by_value {
        var mine: u8 = 1;
        var copy: u8 = 0;
        macro bump_then_copy(v: &mut u8, e: u8) { *v += 1; copy = e; }
        process p { 'go: bump_then_copy(&mut mine, mine * 10); }
    }
}

#[test]
fn an_argument_is_passed_by_value() {
    assert_reaches(
        by_value::Spec::default(),
        |s| (s.mine, s.copy),
        [(1, 0), (2, 10)],
    );
}

spec! {
    mod dice {
        var total: u8 = 0;
        macro roll() -> u8 { with face in 1..=2; face }
        process p { 'go: total = 10 * roll() + roll(); }
    }
}

#[test]
fn each_call_of_a_macro_chooses_for_itself() {
    assert_reaches(dice::Spec::default(), |s| s.total, [0, 11, 12, 21, 22]);
}

spec! {
    mod tickets {
        var next: u8 = 0;
        var drawn: (u8, u8) = (0, 0);
        macro draw() -> u8 { next += 1; next }
        process p {
            'go: {
                drawn = (draw(), draw());
                if next == 0 && draw() > 0 { next = 100; }
            }
        }
    }
}

#[test]
fn macros_in_an_expression_run_from_left_to_right_and_only_if_reached() {
    assert_reaches(
        tickets::Spec::default(),
        |s| (s.next, s.drawn),
        [(0, (0, 0)), (2, (1, 2))],
    );
}

spec! {
    mod early {
        var x: u8 in 0..2;
        var result: u8 = 0;
        macro classify() -> u8 {
            if x == 0 { return 7; }
            either { 8 } or { 9 }
        }
        process p { 'go: result = classify() + 10; }
    }
}

#[test]
fn return_leaves_the_macro_and_not_the_step() {
    assert_reaches(
        early::Spec::default(),
        |s| (s.x, s.result),
        [(0, 0), (1, 0), (0, 17), (1, 18), (1, 19)],
    );
}

spec! {
    mod current {
        var x: u8 = 1;
        var seen: u8 = 0;
        fn doubled() -> u8 { 2 * x }
        process p { 'go: { x = 5; seen = doubled(); } }
    }
}

#[test]
fn a_fn_reads_current_values() {
    assert_reaches(current::Spec::default(), |s| s.seen, [0, 10]);
}

spec! {
    mod mirror {
        fn total() -> u8 { p.values().map(|vars| vars.own).sum() }
        process p(me: u8 in 0..2) {
            var own: u8 = 0;
            fn mine() -> u8 { own }
            'go: {
                own = me + 1;
                assert_eq!((p[me].own, mine()), (me + 1, me + 1));
                assert_eq!(total(), me + 1 + p[1 - me].own);
                assert_eq!(p[me].pc, PPc::Go);
            }
        }
    }
}

#[test]
fn a_process_sees_its_own_writes_from_outside_but_not_yet_its_next_label() {
    assert_holds(mirror::Spec::default(), 4);
}

spec! {
    mod public {
        const base: u32 = 3;
        let twice: u32 = 2 * base;
        var n: u32 in 0..4;
        pub fn power(exponent: u32) -> u32 {
            if exponent == 0 { 1 } else { twice * power(exponent - 1) }
        }
        pub fn score(bonus: u32) -> u32 { power(n) + bonus }
        action idle { skip; }
    }
}

#[test]
fn a_public_fn_can_be_called_on_a_state() {
    let spec = public::Spec { base: 5 };
    let scores: Vec<_> = states(&spec)
        .iter()
        .map(|state| spec.score(state, 1))
        .collect();
    assert_eq!(scores, [2, 11, 101, 1001]);
}

struct Lent<'a>(&'a mut Seq<u8>);

spec! {
    mod wrapped {
        type Loan<'a> = &'a mut Seq<u8>;
        var queue: Seq<u8> = seq![1, 2];
        var taken: u8 = 0;
        macro in_option(lent: Option<&mut Seq<u8>>) {
            await let Some(items) = lent;
            with item in items.drain(..);
            taken = item;
        }
        macro in_alias(lent: Loan) { with item in lent.drain(..); taken = 10 + item; }
        macro in_struct(lent: Lent) { with item in lent.0.drain(..); taken = 20 + item; }
        process p {
            'go: either { in_option(Some(&mut queue)); }
            or { in_alias(&mut queue); }
            or { in_struct(Lent(&mut queue)); }
            either { skip; } or { taken += 100; }
        }
    }
}

#[test]
fn choices_that_write_through_a_wrapped_argument_do_so_on_every_path() {
    let taken = [1, 2, 11, 12, 21, 22].into_iter();
    let after = taken.flat_map(|item| [(0, item), (0, item + 100)]);
    let part = |state: wrapped::State| (state.queue.len(), state.taken);
    assert_reaches(wrapped::Spec::default(), part, after.chain([(2, 0)]));
}
