//! Procedures, where they differ from PlusCal's.

use spec_runtime::prelude::*;

use crate::{assert_holds, assert_reaches};

spec! {
    mod forgetful {
        procedure inner() { 'inner: return; }
        procedure outer(m: u8) { 'outer: assert!(m < 3); call inner(); return; }
        process p { 'go: with m in 0..3; call outer(m); }
    }
}

#[test]
fn a_tail_call_leaves_nothing_of_the_caller() {
    // Only the three states at `'outer` differ in `m`.
    assert_holds(forgetful::Spec::default(), 1 + 3 + 1 + 1);
}

spec! {
    mod endless {
        procedure ping(n: u8) { 'ping: call pong(n); return; }
        procedure pong(n: u8) { 'pong: call ping((n + 1) % 3); return; }
        process p { 'go: call ping(0); }
    }
}

#[test]
fn tail_calls_do_not_grow_the_stack() {
    assert_holds(endless::Spec::default(), 1 + 2 * 3);
}

spec! {
    mod falls_off {
        var x: u8 = 0;
        procedure add(n: u8) { 'add: x += n; }
        process p {
            'first: call add(1);
            'second: call add(10);
        }
    }
}

#[test]
fn the_end_of_a_procedure_returns() {
    use falls_off::PPc::{Add, Done, First, Second};
    let expected = [(First, 0), (Add, 0), (Second, 1), (Add, 1), (Done, 11)];
    assert_reaches(falls_off::Spec::default(), |s| (s.p.pc, s.x), expected);
}

spec! {
    mod repeated {
        var x: u8 = 0;
        procedure bump() { 'bump: x += 1; }
        process p { 'again: while x < 2 { call bump(); } }
    }
}

#[test]
fn a_call_at_the_end_of_a_loop_returns_to_its_label() {
    use repeated::PPc::{Again, Bump, Done};
    let expected = [
        (Again, 0),
        (Bump, 0),
        (Again, 1),
        (Bump, 1),
        (Again, 2),
        (Done, 2),
    ];
    assert_reaches(repeated::Spec::default(), |s| (s.p.pc, s.x), expected);
}

spec! {
    mod own {
        process p(me: u8 in 1..=2) {
            var sum: u8 = 0;
            procedure add(times: u8) {
                'add: while times > 0 { sum += me; times -= 1; }
            }
            'go: call add(2);
        }
        invariant added: forall!(q in 1..=2 => implies!(p[q].pc == PPc::Done, p[q].sum == 2 * q));
    }
}

#[test]
fn a_procedure_of_a_process_sees_its_id_and_variables() {
    // Each is at `'go`, at `'add` with 2, 1 or 0 to go, or `Done`.
    assert_holds(own::Spec::default(), 5 * 5);
}

spec! {
    mod frames {
        var trail: Seq<u8> = seq![];
        procedure descend(n: u8) {
            var mark: u8 = 0;
            'down: mark = n + 10;
            if n > 0 { call descend(n - 1); }
            'up: trail.push(mark);
        }
        process p { 'go: call descend(2); }
    }
}

#[test]
fn a_write_before_a_recursive_call_is_there_after_it() {
    let expected = [seq![], seq![10], seq![10, 11], seq![10, 11, 12]];
    assert_reaches(frames::Spec::default(), |s| s.trail, expected);
}
