//! What cut-down histories keep, on seeded random histories whose written values are distinct.

use std::fmt::Debug;

use oorandom::Rand32;

use super::generate::{self, below};
use super::{distinct, options, pick};
use crate::history::objects::*;
use crate::history::{History, Object, Rejection};

const LENGTH: u8 = 12;

/// Calls `check` with each rejected history.
fn for_each_rejection<O: Object>(
    object: &O,
    op: impl Fn(&mut Rand32, u8) -> O::Op,
    rets: &[O::Ret],
    check: impl Fn(&History<O::Op, O::Ret>, &Rejection),
) {
    let mut rejected = 0;
    for seed in 0..300 {
        let history = generate::history(&mut Rand32::new(seed), object, LENGTH.into(), &op, rets);
        if let Some(rejection) = history.checker(object).run().rejection() {
            check(&history, rejection);
            rejected += 1;
        }
    }
    assert!(rejected > 30, "{rejected} rejected");
}

fn keeps_writers<O: Object, V: PartialEq + Debug>(
    object: &O,
    op: impl Fn(&mut Rand32, u8) -> O::Op,
    rets: &[O::Ret],
    written: impl Fn(&O::Op) -> Vec<V>,
    read: impl Fn(&O::Op, &O::Ret) -> Vec<V>,
) {
    for_each_rejection(object, op, rets, |history, rejection| {
        let all = history.operations();
        let kept = rejection.cut_down();
        let reads = |op: &usize| Some(read(all[*op].op(), all[*op].ret()?));
        for value in kept.iter().filter_map(reads).flatten() {
            let wrote =
                |op: &usize| !all[*op].is_failed() && written(all[*op].op()).contains(&value);
            assert!(
                (0..all.len())
                    .find(wrote)
                    .is_none_or(|op| kept.contains(&op)),
                "{kept:?} lacks the writer of {value:?}: {history:?}"
            );
        }
    });
}

#[test]
fn a_register_keeps_its_writes() {
    use RegisterOp::*;
    let op = |random: &mut Rand32, serial: u8| {
        [
            Read,
            Write(serial),
            Cas(serial.saturating_sub(2), serial + LENGTH),
        ][below(random, 3)]
        .clone()
    };
    keeps_writers(
        &Register::new(2 * LENGTH),
        op,
        &options(0..=2 * LENGTH),
        |op| match op {
            Write(new) | Cas(_, new) => vec![*new],
            Read => Vec::new(),
        },
        |op, ret| match op {
            Read => Vec::from_iter(*ret),
            Cas(old, _) => vec![*old],
            Write(_) => Vec::new(),
        },
    );
}

#[test]
fn transactions_keep_those_that_they_read_from() {
    let op = |random: &mut Rand32, serial| {
        let key = below(random, 2);
        vec![Access::Read(key), Access::Write(1 - key, serial)]
    };
    keeps_writers(
        &MultiRegister::new(LENGTH),
        op,
        &Vec::from_iter((0..=LENGTH).map(|value| vec![value])),
        |op| vec![op[1].clone()],
        |op, ret| match op[0] {
            Access::Read(key) => vec![Access::Write(key, ret[0])],
            Access::Write(..) => unreachable!(),
        },
    );
}

#[test]
fn a_queue_keeps_its_enqueues() {
    keeps_writers(
        &Queue::new(),
        distinct,
        &options(0..LENGTH),
        |op| vec![op.clone()],
        |op, ret| {
            Vec::from_iter(
                ret.filter(|_| *op == QueueOp::Dequeue)
                    .map(QueueOp::Enqueue),
            )
        },
    );
}

#[test]
fn a_lock_is_shown_with_an_acquire_that_was_not_released() {
    let op = pick(&[MutexOp::Acquire, MutexOp::Release]);
    for_each_rejection(&Mutex, op, &[()], |history, rejection| {
        // The operations of an order alternate, so its last one tells who holds the lock.
        let order = rejection.longest_order();
        let kept = rejection.cut_down();
        if *history.operations()[rejection.operation()].op() == MutexOp::Acquire {
            assert!(kept.contains(order.last().unwrap()), "{history:?}");
        }
        for pair in order.chunks_exact(2) {
            assert_eq!(
                kept.contains(&pair[0]),
                kept.contains(&pair[1]),
                "{history:?}"
            );
        }
    });
}
