//! Every model against brute force, on seeded random histories.

mod brute_force;

use std::collections::{BTreeMap, BTreeSet};

use oorandom::Rand32;

use super::audit::Audit;
use super::checker::record;
use super::decide::{Finding, Verdicts};
use super::numbered::Numbered;
use super::proof::{Basis, Cycle, Dependency, Proof, Site};
use super::{Isolation, MicroOp, TxnHistory};
use crate::control::Limits;
use crate::history::allowance::Allowance;
use crate::history::tests::generate::below;
use crate::history::{History, Interval, Operation};
use brute_force::Oracle;

const HISTORIES: u64 = 6_000;

type Step = MicroOp<u8, u8>;
type Txn = Operation<Vec<Step>, Vec<Vec<u8>>>;

/// A database that installs transactions in turn, and whose reads are stale or wrong to a degree.
fn history(random: &mut Rand32, has_lists: bool) -> TxnHistory<u8, u8> {
    let (keys, staleness, lies) = (
        1 + below(random, 3),
        below(random, 4),
        below(random, 3) == 0,
    );
    let (mut free_at, tick) = (vec![0; 1 + below(random, 5)], [1, 1, 6][below(random, 3)]);
    let (mut states, mut values) = (vec![vec![Vec::<u8>::new(); keys]], 0);
    let mut intervals = Vec::new();
    for turn in 0..2 + below(random, 5) {
        let stale =
            |random: &mut Rand32| states.len() - 1 - below(random, states.len().min(staleness + 1));
        let (snapshot, is_torn) = (stale(random), below(random, 3) == 0);
        let views =
            Vec::from_iter((0..keys).map(|_| if is_torn { stale(random) } else { snapshot }));
        let (mut steps, mut results, mut own) = (Vec::new(), Vec::new(), vec![Vec::new(); keys]);
        for _ in 0..=below(random, 4) {
            let key = below(random, keys);
            if below(random, 2) == 0 {
                values += 1;
                own[key].push(values);
                steps.push(if has_lists {
                    MicroOp::Append
                } else {
                    MicroOp::Write
                }(key as u8, values));
                continue;
            }
            let mut seen = [&states[views[key]][key][..], &own[key]].concat();
            match below(random, if lies { 12 } else { 1 }) {
                1 => seen.push(values + 1 + below(random, 2) as u8),
                2 => _ = seen.pop(),
                3 => seen.reverse(),
                4 => seen.extend(seen.first().copied()),
                _ => {}
            }
            steps.push(MicroOp::Read(key as u8));
            results.push(seen.split_off(if has_lists {
                0
            } else {
                seen.len().saturating_sub(1)
            }));
        }
        let fate = below(random, 12);
        if fate > 1 || (fate == 0 && lies) {
            let mut next = states[states.len() - 1].clone();
            for (list, own) in next.iter_mut().zip(own) {
                let jumps = lies && below(random, 6) == 0;
                let at = if jumps {
                    below(random, list.len() + 1)
                } else {
                    list.len()
                };
                list.splice(at..at, own);
            }
            states.push(next);
        }
        let client = below(random, free_at.len());
        let start = free_at[client].max(3 * turn.saturating_sub(below(random, 4))) + 1;
        free_at[client] = start + 1 + below(random, 10);
        let mut interval = match fate {
            0..=2 => Interval::indeterminate(client, steps, start / tick),
            _ => Interval::returned(client, steps, start / tick, free_at[client] / tick, results),
        };
        interval.failed = fate == 0;
        intervals.push(interval);
    }
    History::from_intervals(intervals).unwrap()
}

/// The verdicts of the later attempts at a search, whose proofs must pass the audit too.
fn after_skipping(attempts: usize, history: &TxnHistory<u8, u8>) -> [Option<bool>; 10] {
    let budget = Limits::default().start();
    let allowance = Allowance::whole(&budget);
    let all = Numbered::new(history.operations.iter().map(record))
        .ok()
        .unwrap();
    let mut verdicts = Verdicts::default();
    verdicts.skipped_attempts = attempts;
    verdicts
        .decide(&all, Isolation::Serializable, allowance)
        .unwrap();
    assert!(
        verdicts
            .findings
            .values()
            .all(|it| Audit(history).confirms(it, allowance) == Ok(true))
    );
    Isolation::ALL.map(|model| verdicts.fits(model))
}

fn agrees(has_lists: bool) -> BTreeSet<String> {
    let (mut names, mut profiles) = (BTreeSet::new(), BTreeMap::<_, u32>::new());
    for seed in 0..HISTORIES {
        let history = history(&mut Rand32::new(seed), has_lists);
        let report = Isolation::StrongSerializable
            .checker()
            .run(&history)
            .unwrap();
        let fits = Isolation::ALL.map(|model| {
            let txns = &history.operations;
            let expected = Oracle {
                txns,
                has_lists,
                model,
            }
            .accepts();
            assert_eq!(
                report.fits(model),
                Some(expected),
                "{model}, seed {seed}: {report}{txns:?}"
            );
            expected
        });
        assert_eq!(
            after_skipping(1 + seed as usize % 2, &history),
            fits.map(Some),
            "seed {seed}"
        );
        *profiles.entry(fits).or_default() += 1;
        names.extend(report.anomalies().iter().map(|it| it.name().to_owned()));
    }
    // The histories tell each model from each other that it doesn't imply.
    for (one, model) in Isolation::ALL.into_iter().enumerate() {
        for (other, weaker) in Isolation::ALL.into_iter().enumerate() {
            let differs = profiles.keys().any(|fits| fits[one] && !fits[other]);
            assert_eq!(differs, !model.implies(weaker), "{model} and {weaker}");
        }
    }
    names
}

#[test]
fn lists() {
    let names = agrees(true);
    let expected = "G0 G0-process G0-realtime G1a G1b G1c G1c-process G1c-realtime G-single G-single-process \
        G-single-realtime G-nonadjacent G2-item G2-item-process G2-item-realtime lost-update internal future-read \
        garbage-read duplicate-elements incompatible-order";
    for name in expected.split(' ') {
        assert!(names.contains(name), "{name}");
    }
}

#[test]
fn registers() {
    assert!(agrees(false).is_superset(&["G1c", "G-single", "G2-item"].map(String::from).into()));
}

/// Four writers and four readers, where no single order of two writes can be inferred: each of the
/// four ways to order the two pairs closes a cycle, but only once both are chosen.
#[test]
fn a_rejection_that_takes_a_guess() {
    use MicroOp::{Read, Write};
    for dropped in 0..=8 {
        let mut history = History::new();
        let mut results = Vec::new();
        for writer in 0..4_u8 {
            history.call(
                writer.into(),
                vec![Write(writer / 2, writer), Write(10 + writer, writer)],
            );
            results.push(Vec::new());
        }
        for reader in 0..4_u8 {
            let others = (0..2)
                .filter(|it| 2 * reader + it != dropped)
                .map(|it| (2 - reader / 2 * 2) + it);
            let reads = Vec::from_iter(
                [(reader / 2, reader)]
                    .into_iter()
                    .chain(others.map(|it| (10 + it, it))),
            );
            history.call(
                4 + usize::from(reader),
                reads.iter().map(|(key, _)| Read(*key)).collect(),
            );
            results.push(reads.iter().map(|(_, value)| vec![*value]).collect());
        }
        (results.into_iter().enumerate()).for_each(|(client, it)| history.returned(client, it));
        let report = Isolation::Serializable.checker().run(&history).unwrap();
        for model in Isolation::ALL {
            let oracle = Oracle {
                txns: &history.operations,
                has_lists: false,
                model,
            };
            assert_eq!(
                report.fits(model),
                Some(oracle.accepts()),
                "{model}: {report}"
            );
        }
        assert_eq!(report.fits(Isolation::Serializable), Some(dropped < 8));
    }
}

/// The store is serial, but a transaction that only reads may get a state of up to 30 turns ago.
#[test]
fn a_lagging_replica_is_decided_with_a_bounded_effort() {
    let random = &mut Rand32::new(1);
    let (mut states, mut intervals) = (vec![[None; 60]], Vec::new());
    for turn in 0..1_500 {
        let keys = [(); 4].map(|()| below(random, 60));
        let writes = [0, 0, 1, 2][below(random, 4)];
        let lag = if writes == 0 { below(random, 30) } else { 0 };
        let results = keys[writes..]
            .iter()
            .map(|key| Vec::from_iter(states[turn - lag.min(turn)][*key]));
        let (results, mut next) = (results.collect(), states[turn]);
        let mut steps = Vec::from_iter(keys[writes..].iter().copied().map(MicroOp::Read));
        for (index, &key) in keys[..writes].iter().enumerate() {
            steps.push(MicroOp::Write(key, *next[key].insert((turn, index))));
        }
        states.push(next);
        let (start, end) = (turn + below(random, 10), turn + 10 + below(random, 10));
        intervals.push(Interval::returned(turn % 20, steps, start, end, results));
    }
    let history = History::from_intervals(intervals).unwrap();
    let report = Isolation::StrongSerializable
        .checker()
        .run(&history)
        .unwrap();
    report.assert_rejected();
    assert_eq!(report.fits(Isolation::Serializable), Some(true));
}

#[test]
fn the_audit_refuses_a_wrong_proof() {
    use MicroOp::{Read, Write};
    let mut history = History::new();
    for (steps, results) in [
        (Write(0, 1), vec![]),
        (Write(0, 2), vec![]),
        (Read(0), vec![vec![1]]),
    ] {
        history.call(0, vec![steps]);
        history.returned(0, results);
    }
    let [first, second, read] = [0, 1, 2].map(|txn| Site::new(txn, 0));
    let stale = |basis| {
        Cycle(vec![
            Dependency::Process(1, 2),
            Dependency::Missed {
                read,
                write: second,
                basis,
            },
        ])
    };
    let swapped = |order| {
        Cycle(vec![
            order,
            Dependency::Precedes(second, first, Basis::Assumed(second)),
        ])
    };
    let confirms = |cycles| {
        let finding = Finding {
            proof: Proof::Cycles(cycles),
            models: Vec::new(),
            commits: Vec::new(),
        };
        Audit(&history)
            .confirms(&finding, Allowance::whole(&Limits::default().start()))
            .unwrap()
    };
    let assumed = Basis::Assumed(first);
    assert!(confirms(vec![
        swapped(Dependency::RealTime(0, 1)),
        stale(assumed)
    ]));
    assert!(!confirms(vec![stale(assumed)]));
    assert!(!confirms(vec![stale(Basis::Absent)]));
    assert!(!confirms(vec![
        swapped(Dependency::RealTime(0, 2)),
        stale(assumed)
    ]));
    assert!(!confirms(vec![
        swapped(Dependency::Seen {
            write: first,
            read: second
        }),
        stale(assumed)
    ]));
}
