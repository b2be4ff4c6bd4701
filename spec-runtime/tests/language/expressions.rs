//! Rust expressions over a spec's variables.

use spec_runtime::prelude::*;

use crate::{assert_fails, assert_holds, assert_reaches};

spec! {
    mod locals {
        struct Point { x: u8, y: u8 }
        const scale: u8 = 10;
        var x: u8 = 1;
        var label: Option<char> = Some('k');
        process p {
            var y: u8 = 2;
            'go: {
                x += 2;
                assert_eq!(Point { x, y }, Point { x: 3, y: 2 });
                assert_eq!([1, 2].map(|n| n * scale + x), [13, 23]);
                assert_eq!([7].map(|x| x + y), [9]);
                assert!(matches!(label, Some(c) if c == 'k' && x == 3));
                assert_eq!(format!("{x} {y:02} {scale} {} {z}", x + y, z = x), "3 02 10 5 3");
                assert_eq!(format!("{{x}} {x}", x = 9), "{x} 9");
                assert_eq!(vec![x; usize::from(y)], [3, 3]);
                assert_eq!(map![x => set![y]], map![3 => set![2]]);
            }
        }
    }
}

#[test]
fn variables_read_like_locals() {
    assert_holds(locals::Spec::default(), 2);
}

spec! {
    mod hoisting {
        let nodes: Set<usize> = set![0, 1];
        var chan: Map<usize, Seq<usize>> = map![0 => seq![5], 1 => seq![]];
        var members: Set<usize> = nodes.clone();
        fn leader() -> usize { chan[0].len() }
        fn reply() -> usize { chan[1].len() + 10 }
        macro send(to: usize) { chan[to].push(to); }
        process p {
            'go: {
                chan[1].push(chan[0].len());
                chan[leader()].push(reply());
                for n in &nodes { send(n); }
                for n in &members { members.insert(n + 2); }
                chan[0][chan[1][0]] += chan[1][1];
            }
        }
    }
}

#[test]
fn indices_and_arguments_are_evaluated_before_the_write() {
    let before = (seq![5], seq![], 2);
    let after = (seq![5, 11], seq![1, 11, 1], 4);
    let part = |s: hoisting::State| (s.chan[0].clone(), s.chan[1].clone(), s.members.len());
    assert_reaches(hoisting::Spec::default(), part, [before, after]);
}

spec! {
    mod writes {
        struct Counter { n: u8 }
        impl Counter {
            fn bump(&mut self) { self.n += 1; }
        }
        var a: Seq<u8> = seq![0];
        var b: Option<u8> = Some(0);
        var c: Counter = Counter { n: 0 };
        var d: Map<u8, u8> = map![];
        var e: u8 = 0;
        var f: Option<u8> = Some(0);
        process p {
            'go: either { for item in a.iter_mut() { *item += 1; } }
            or { if let Some(item) = &mut b { *item += 1; } }
            or { c.bump(); }
            or { *d.entry(0).or_insert(0) += 1; }
            or { let _ = std::mem::replace(&mut e, 1); }
            or { if let Some(ref mut item) = f { *item += 1; } }
        }
        invariant one_write: a[0] + b.unwrap() + c.n + d.values().sum::<u8>() + e + f.unwrap()
            == u8::from(p.pc == PPc::Done);
    }
}

#[test]
fn every_way_of_writing_a_variable_is_a_write() {
    assert_holds(writes::Spec::default(), 7);
}

spec! {
    mod closure {
        var sum: u8 = 0;
        var items: Seq<u8> = seq![1, 2, 3];
        var floor: u8 = 1;
        process p {
            'go: {
                items.retain(|item| *item > floor);
                items.iter().for_each(|item| sum += item);
            }
        }
    }
}

#[test]
fn a_closure_may_write_a_variable() {
    assert_reaches(closure::Spec::default(), |s| s.sum, [0, 5]);
}

spec! {
    mod faults {
        const fault: u8 = 0;
        var big: u8 = 200;
        var low: i8 = -128;
        var table: Map<u8, u8> = map![0 => 0];
        var items: Seq<u8> = seq![0];
        fn doubled() -> u8 { big * 2 }
        process p {
            'first: skip;
            'second: match fault {
                0 => big += 56,
                1 => big = 100 - big,
                2 => big = doubled(),
                3 => low = -low,
                4 => low /= -1,
                5 => big /= table[0],
                6 => big %= table[0],
                7 => big <<= big,
                8 => big = table[1],
                9 => table[1] = 0,
                10 => items[low] = 0,
                11 => big = [1].map(|n| n + big + 55)[0],
                _ => unreachable!(),
            }
            await false;
        }
    }
}

#[test]
fn overflow_and_missing_keys_are_violations_from_the_state_before() {
    for fault in 0..=12 {
        assert_fails(faults::Spec { fault }, "assertion", 2);
    }
}

spec! {
    mod wrapping {
        var x: u8 = 200;
        var y: i8 = -7;
        process p {
            'go: {
                assert_eq!((x as i8, x.wrapping_add(100), x.saturating_mul(2)), (-56, 44, 255));
                assert_eq!((y / 2, y % 2, y.div_euclid(2), y.rem_euclid(2)), (-3, -1, -4, 1));
                x += 55;
            }
        }
    }
}

#[test]
fn casts_and_methods_follow_rust() {
    assert_reaches(wrapping::Spec::default(), |s| s.x, [200, 255]);
}

#[test]
fn quantifiers_work_outside_a_spec() {
    let evens: Set<u8> = set![2, 4];
    assert!(forall!(a in evens, b in 0..a => b < 4));
    assert!(exists!(a in evens, b in [1, 3] => a + b == 7));
    assert!(forall!(a in 0..0 => a > 9) && !exists!(a in 0..0 => a < 9));
    assert!(implies!(evens.is_empty(), unreachable!()));
}

spec! {
    mod order {
        var slots: Seq<u8> = seq![0, 0, 0];
        var pairs: Map<u8, u8> = map![];
        fn add(target: &mut u8, amount: &mut u8, extra: u8) { *target += *amount + extra; }
        process p {
            'go: {
                let mut numbers = 0..9;
                pairs.insert(numbers.next().unwrap(), numbers.next().unwrap() + slots[0]);
                assert_eq!(pairs, map![0 => 1]);

                let mut at = 0;
                slots[at + slots[2]] = { at += 1; 7 };
                slots.insert(at, { at += 1; at + slots[0] });
                assert_eq!(slots, seq![0, 2, 7, 0]);

                let lent = &mut at;
                add(&mut slots[0], lent, slots[1]);
                assert_eq!((*lent, slots[0]), (2, 4));
            }
        }
    }
}

#[test]
fn operands_that_change_a_binding_run_in_rusts_order() {
    assert_holds(order::Spec::default(), 2);
}

spec! {
    mod messages {
        const width: usize = 4;
        var digits: usize = 1;
        var queue: Seq<u8> = seq![1, 2, 3];
        macro take() -> u8 { queue.remove(0) }
        process p {
            'go: {
                assert_eq!(format!("{digits:0width$} {:>width$.digits$}", 0.5,), "0001  0.5");
                assert_eq!(format!("{} {queue:?}", take()), "1 [2, 3]");
                assert_ne!("{queue}", "");
                assert!(queue.pop().is_none(), "{queue:?} is left");
            }
        }
    }
}

#[test]
fn a_format_string_reads_its_variables_after_the_other_arguments() {
    let report = messages::Spec::default().check();
    report.assert_violates("assertion");
    assert!(report.to_string().contains("[2] is left"), "{report}");
}

spec! {
    mod slices {
        var queue: Seq<u8> = seq![1, 2, 3];
        action shorten {
            await let [first, .., last] = queue[..];
            queue = match queue[1..] {
                [_, next] => seq![first + next, last],
                _ => seq![first * last],
            };
        }
    }
}

#[test]
fn a_slice_of_a_variable_can_be_matched() {
    let queues = [seq![1, 2, 3], seq![4, 3], seq![12]];
    assert_reaches(slices::Spec::default(), |state| state.queue, queues);
}
