//! The monitors against brute force, and against the plain search on longer histories.

use oorandom::Rand32;

use super::generate::{self, below};
use super::{ALONE, HISTORIES, agrees, distinct, options};
use crate::control::Limits;
use crate::history::objects::*;
use crate::history::search::{Allowance, Condition, Decision, Search, Strategies, Values};
use crate::history::{History, Interval, Object};

const MONITOR: Strategies = ALONE[3].0;

/// The monitor must agree wherever it has a verdict, and have one for nearly every history.
fn agrees_with_the_search<O: Object>(
    object: &O,
    op: impl Fn(&mut Rand32, u8) -> O::Op,
    rets: &[O::Ret],
) {
    let (mut accepted, mut undecided) = (0, 0);
    for seed in 0..2 * HISTORIES {
        let length = 8 + seed as usize % 7;
        let history = generate::history(&mut Rand32::new(seed), object, length, &op, rets);
        let culprit = |strategies| {
            let search = Search {
                history: &history,
                object,
                condition: Condition::Linearizable,
                strategies,
            };
            let budget = Limits::default().start();
            match search.decide(&search.everything(), Allowance::whole(&budget), &mut {
                u64::MAX
            }) {
                Decision::Rejected(stuck) => Some(Err(stuck.is_longest.then_some(stuck.culprit))),
                Decision::Accepted(_) => Some(Ok(())),
                _ => None,
            }
        };
        // A lie may give a result to an operation that has none, and then there is no monitor.
        let (initial, mut values) = (object.initial(), Values::default());
        let mut operations = history.operations.iter().filter(|it| !it.failed);
        let is_monitored = operations.all(|it| {
            object
                .hint(&initial, &it.op, it.ret(), &mut values)
                .is_some()
        });
        let expected = culprit(ALONE[0].0).unwrap();
        match culprit(MONITOR) {
            None => undecided += u64::from(is_monitored),
            Some(Err(None)) => assert!(expected.is_err(), "{history:?}"),
            Some(found) => assert_eq!(found, expected, "{history:?}"),
        }
        assert_eq!(culprit(Strategies::ALL), Some(expected), "{history:?}");
        accepted += u64::from(expected.is_ok());
    }
    assert!(
        (HISTORIES / 10..HISTORIES * 19 / 10).contains(&accepted),
        "{accepted} accepted"
    );
    // Where a coarse clock makes a client's operations overlap, an order may not keep theirs.
    assert!(undecided < HISTORIES / 10, "{undecided} undecided");
}

fn both<O: Object>(object: &O, op: impl Fn(&mut Rand32, u8) -> O::Op, rets: &[O::Ret]) {
    agrees(object, &op, rets);
    agrees_with_the_search(object, &op, rets);
}

#[test]
fn queue() {
    both(&Queue::new(), distinct, &options(0..14));
    both(
        &StartingAt::new(Queue::new(), vec![14, 15]),
        distinct,
        &options(0..16),
    );
}

#[test]
fn stack() {
    let op = |random: &mut Rand32, serial| {
        [StackOp::Push(serial), StackOp::Pop][below(random, 2)].clone()
    };
    both(&Stack::new(), op, &options(0..14));
    both(
        &StartingAt::new(Stack::new(), vec![14, 15]),
        op,
        &options(0..16),
    );
}

/// Each client starts an operation at the very time at which its last one ended.
#[test]
fn a_stack_with_equal_times_needs_no_search() {
    let (random, mut items) = (&mut Rand32::new(1), Vec::new());
    let intervals = (0..2_000).map(|turn: usize| {
        let (op, ret) = match below(random, 2) {
            0 => (StackOp::Pop, items.pop()),
            _ => {
                items.push(turn);
                (StackOp::Push(turn), None)
            }
        };
        Interval::returned(turn % 8, op, turn, turn + 8, ret)
    });
    let history = History::from_intervals(intervals).unwrap();
    let search = Search {
        history: &history,
        object: &Stack::new(),
        condition: Condition::Linearizable,
        strategies: MONITOR,
    };
    let budget = Limits::default().start();
    let decision = search.decide(&search.everything(), Allowance::whole(&budget), &mut {
        u64::MAX
    });
    assert!(matches!(decision, Decision::Accepted(_)));
}

#[test]
fn set() {
    let op = |random: &mut Rand32, serial: u8| match below(random, 4) {
        _ if serial.is_multiple_of(3) => SetOp::Add(serial / 3),
        0 => SetOp::Contains(below(random, 6) as u8),
        _ => SetOp::Read,
    };
    let subset = |bits: u8| SetRet::Elements((0..6).filter(|it| bits >> it & 1 == 1).collect());
    let mut rets = vec![
        SetRet::Done,
        SetRet::Answer(false),
        SetRet::Answer(true),
        SetRet::Elements(vec![0, 0]),
    ];
    rets.extend((0..64).map(subset));
    both(&SetObject::new(), op, &rets);
    both(&StartingAt::new(SetObject::new(), [5].into()), op, &rets);
}

#[test]
fn register() {
    let op = |random: &mut Rand32, serial: u8| match below(random, 5) {
        0 => RegisterOp::Cas(below(random, usize::from(serial) + 1) as u8, serial + 1),
        1 | 2 => RegisterOp::Write(serial + 1),
        _ => RegisterOp::Read,
    };
    both(&Register::new(0), op, &options(0..15));
}

#[test]
fn multi_register() {
    let op = |random: &mut Rand32, serial: u8| {
        let (key, write) = (below(random, 2), serial + 1);
        match below(random, 4) {
            0 => vec![Access::Write(key, write), Access::Write(1 - key, write)],
            1 => vec![Access::Read(below(random, 2)), Access::Write(key, write)],
            2 => vec![Access::Write(key, write), Access::Read(below(random, 2))],
            _ => vec![Access::Read(key)],
        }
    };
    let rets = Vec::from_iter((0..15).map(|value| vec![value]).chain([Vec::new()]));
    both(&MultiRegister::new(0), op, &rets);
}
