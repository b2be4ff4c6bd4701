//! Every search, alone and together, against brute force on seeded random histories.

mod brute_force;
mod evidence;
pub(super) mod generate;
mod monitors;

use oorandom::Rand32;

use super::objects::*;
use super::search::{Allowance, Condition, Decision, Search, Strategies};
use super::{History, Object};
use crate::control::Limits;
use brute_force::Oracle;
use generate::below;

const HISTORIES: u64 = 1_000;

const NOBODY: Strategies = Strategies {
    monitor: false,
    deepest: false,
    relaxed: false,
    fewest_indeterminate: false,
};

/// Each set of strategies, with whether it must reach a verdict alone.
const ALONE: [(Strategies, bool); 4] = [
    (
        Strategies {
            deepest: true,
            ..NOBODY
        },
        true,
    ),
    (
        Strategies {
            fewest_indeterminate: true,
            ..NOBODY
        },
        true,
    ),
    (
        Strategies {
            relaxed: true,
            ..NOBODY
        },
        false,
    ),
    (
        Strategies {
            monitor: true,
            ..NOBODY
        },
        false,
    ),
];

fn agrees<O: Object>(object: &O, op: impl Fn(&mut Rand32, u8) -> O::Op, rets: &[O::Ret]) {
    let mut accepted = 0;
    for seed in 0..HISTORIES {
        let history = generate::history(
            &mut Rand32::new(seed),
            object,
            2 + seed as usize % 6,
            &op,
            rets,
        );
        accepted += u64::from(compare(&history, object, false));
        compare(&history, object, true);
    }
    assert!(
        (HISTORIES / 20..HISTORIES * 19 / 20).contains(&accepted),
        "{accepted} accepted"
    );
}

/// Whether the history is accepted.
fn compare<O: Object>(history: &History<O::Op, O::Ret>, object: &O, sequential: bool) -> bool {
    let oracle = Oracle {
        history,
        object,
        sequential,
    };
    let condition = if sequential {
        Condition::Sequential
    } else {
        Condition::Linearizable
    };
    let search = |strategies| Search {
        history,
        object,
        condition,
        strategies,
    };
    let ops = search(NOBODY).everything();
    let beginnings = oracle.beginnings(&ops);
    let culprit = oracle.culprit(&ops, &beginnings);
    let mut orders = beginnings.clone();
    orders.retain(|order| oracle.overdue(&ops, order).is_none());
    orders.sort();
    let returned = |order: &Vec<usize>| order.iter().filter_map(|op| oracle.end(*op)).count();

    for (strategies, is_exact) in ALONE {
        let budget = Limits::default().start();
        let allowance = Allowance::whole(&budget);
        let mut work = if is_exact { u64::MAX } else { 1_000 };
        let is_right = match search(strategies).decide(&ops, allowance, &mut work) {
            Decision::Accepted(order) => orders.contains(&order),
            Decision::Rejected(stuck) => {
                let is_placed_right = match (stuck.is_longest, sequential) {
                    (true, false) => Some(stuck.culprit) == culprit,
                    (true, true) => {
                        beginnings.iter().map(returned).max() == Some(returned(&stuck.order))
                    }
                    (false, _) => {
                        !is_exact
                            && culprit.and_then(|op| oracle.end(op)) <= oracle.end(stuck.culprit)
                    }
                };
                orders.is_empty() && is_placed_right && beginnings.contains(&stuck.order)
            }
            Decision::Undecided => !is_exact,
            Decision::Stopped(..) => false,
        };
        assert!(is_right, "{condition:?}, {strategies:?}: {history:?}");
    }

    let checker = history.checker(object).sequential(sequential);
    assert_eq!(checker.orders().unwrap(), orders, "{history:?}");
    let report = checker.run();
    if let Some(rejection) = report.rejection() {
        let core = rejection.cut_down();
        let found = oracle.culprit(core, &oracle.beginnings(core));
        assert!(orders.is_empty() && found.is_some(), "{report}{history:?}");
        assert!(
            sequential || found == Some(rejection.operation()),
            "{report}{history:?}"
        );
    } else {
        assert!(
            orders.contains(&report.witness().unwrap().to_vec()),
            "{history:?}"
        );
    }
    !orders.is_empty()
}

fn pick<T: Clone>(choices: &[T]) -> impl Fn(&mut Rand32, u8) -> T {
    |random, _| choices[below(random, choices.len())].clone()
}

fn options<T>(values: impl IntoIterator<Item = T>) -> Vec<Option<T>> {
    values.into_iter().map(Some).chain([None]).collect()
}

#[test]
fn register() {
    use RegisterOp::*;
    agrees(
        &Register::new(0),
        pick(&[Read, Read, Write(0), Write(1), Write(2)]),
        &options(0..3),
    );
}

#[test]
fn cas_register() {
    use RegisterOp::*;
    let ops = [
        Read,
        Read,
        Write(0),
        Write(1),
        Cas(0, 1),
        Cas(1, 2),
        Cas(1, 1),
        Cas(2, 0),
    ];
    agrees(&Register::new(0), pick(&ops), &options(0..3));
}

#[test]
fn multi_register() {
    use Access::*;
    let ops = [
        vec![Read(0)],
        vec![Read(1)],
        vec![Write(0, 1)],
        vec![Read(1), Write(1, 1)],
        vec![Read(0), Read(1)],
        vec![Write(0, 0), Write(1, 0)],
    ];
    let rets = [
        vec![],
        vec![0],
        vec![1],
        vec![0, 0],
        vec![0, 1],
        vec![1, 0],
        vec![1, 1],
    ];
    agrees(&MultiRegister::new(0), pick(&ops), &rets);
}

#[test]
fn kv() {
    let op = |random: &mut Rand32, _| {
        let [key, value] = [(); 2].map(|()| ["a", "b"][below(random, 2)].to_owned());
        match below(random, 5) {
            0 => KvOp::Put(key, value),
            1 | 2 => KvOp::Append(key, value),
            _ => KvOp::Get(key),
        }
    };
    agrees(
        &Kv,
        op,
        &options(["", "a", "b", "aa", "ab", "ba", "bb", "aab", "aba", "bab"].map(String::from)),
    );
}

#[test]
fn one_key_with_distinct_pieces() {
    const PIECES: [&str; 7] = ["a", "b", "c", "d", "ab", "e", "f"];
    let op = |random: &mut Rand32, serial: u8| {
        let key = String::new();
        let piece = PIECES[usize::from(serial)].to_owned();
        match below(random, 4) {
            0 => KvOp::Put(key, piece),
            1 => KvOp::Append(key, piece),
            _ => KvOp::Get(key),
        }
    };
    let pairs = PIECES
        .iter()
        .flat_map(|first| PIECES.map(|second| format!("{first}{second}")));
    agrees(
        &Kv,
        op,
        &options(pairs.chain(PIECES.map(String::from)).chain([String::new()])),
    );
}

#[test]
fn queue_with_repeats() {
    use QueueOp::*;
    agrees(
        &Queue::new(),
        pick(&[Enqueue(0), Enqueue(1), Dequeue, Dequeue]),
        &options(0..2),
    );
}

fn distinct(random: &mut Rand32, serial: u8) -> QueueOp<u8> {
    [QueueOp::Enqueue(serial), QueueOp::Dequeue][below(random, 2)].clone()
}

#[test]
fn queue_of_distinct_elements() {
    agrees(&Queue::new(), distinct, &options(0..7));
}

#[test]
fn objects_that_start_in_another_state() {
    // The element 6 is sometimes enqueued as well.
    agrees(
        &StartingAt::new(Queue::new(), vec![7, 6]),
        distinct,
        &options(0..8),
    );
    let key = || "k".to_owned();
    let ops = [
        KvOp::Get(key()),
        KvOp::Append(key(), "b".into()),
        KvOp::Put(key(), "a".into()),
    ];
    agrees(
        &StartingAt::new(Kv, [(key(), "a".to_owned())].into()),
        pick(&ops),
        &options(["", "a", "b", "ab", "abb"].map(String::from)),
    );
}

#[test]
fn stack() {
    use StackOp::*;
    agrees(
        &Stack::new(),
        pick(&[Push(0), Push(1), Push(2), Pop, Pop, Pop]),
        &options(0..3),
    );
}

#[test]
fn set() {
    use {SetOp::*, SetRet::*};
    let ops = [
        Add(0),
        Add(1),
        Remove(0),
        Remove(1),
        Contains(0),
        Contains(1),
        Read,
    ];
    let mut rets = vec![Done, Answer(false), Answer(true)];
    rets.extend([vec![], vec![0], vec![1], vec![1, 0]].map(Elements));
    agrees(&SetObject::new(), pick(&ops), &rets);
}

#[test]
fn counter() {
    use CounterOp::*;
    agrees(
        &Counter,
        pick(&[Increment, Increment, Add(-1), Read]),
        &options(-2..5),
    );
}

#[test]
fn mutex() {
    agrees(&Mutex, pick(&[MutexOp::Acquire, MutexOp::Release]), &[()]);
}

/// A write that may be lost, and a read.
struct Lossy;

impl Object for Lossy {
    type Op = Option<u8>;
    type Ret = u8;
    type State = u8;

    fn initial(&self) -> u8 {
        0
    }

    fn step(&self, value: &u8, write: &Option<u8>, ret: Option<&u8>, next: &mut Vec<u8>) {
        match write {
            Some(new) => next.extend([*value, *new]),
            None => next.extend(ret.is_none_or(|ret| ret == value).then_some(*value)),
        }
    }

    fn is_read_only(&self, write: &Option<u8>, _: Option<&u8>) -> bool {
        write.is_none()
    }
}

#[test]
fn a_nondeterministic_object() {
    agrees(&Lossy, pick(&[None, None, Some(1), Some(2)]), &[0, 1, 2]);
}
