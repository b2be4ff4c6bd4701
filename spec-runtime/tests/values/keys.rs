//! A hand-written order on keys either works or is an error.

use std::cmp::{Ordering, Reverse};
use std::collections::{BTreeMap, BTreeSet};

use spec_runtime::history::{History, HistoryVerdict, SpecObject};
use spec_runtime::prelude::*;
use spec_runtime::{CheckError, CheckReport, LogVerdict, Verdict};

use crate::{Job, assert_says, compare_by, take, tried};

#[track_caller]
fn assert_inconsistent<M: Model>(report: &CheckReport<M>, texts: &[&str]) {
    let Verdict::Error(CheckError::InconsistentValue(cause)) = report.verdict() else {
        panic!("{report}");
    };
    texts.iter().for_each(|text| assert_says(cause, text));
}

spec! { mod ties {
    const kind: u8 = 0;
    var set: Set<Job> = set![tried(0)];
    var map: Map<Job, u8> = map![tried(0) => 0];
    var bag: Bag<Job> = bag![tried(0)];
    action add {
        match kind {
            0 => { set.insert(tried(1)); }
            1 => set |= set![tried(1)],
            2 => set ^= set![tried(1)],
            3 => set = set.union(&set![tried(1)]).copied().collect(),
            4 => set = set![tried(0), tried(1)],
            5 => { map.insert(tried(1), 0); }
            6 => { map.entry(tried(1)).or_insert(0); }
            7 => bag.insert(tried(1)),
            _ => {
                set.extend((2..50).map(|priority| Job { priority, tries: 0 }));
                let _shared = set;
                set.insert(Job { priority: 0, tries: 0 });
                set.insert(tried(1));
            }
        }
    }
}}

const TIE: [&str; 3] = [
    "values::Job",
    "Job { priority: 1, tries: 0 }",
    "Job { priority: 1, tries: 1 }",
];

#[test]
fn an_insertion_that_would_be_lost_is_an_error() {
    for kind in 0..9 {
        assert_inconsistent(&ties::Spec { kind }.check(), &TIE);
    }
}

#[test]
fn it_is_an_error_in_every_engine() {
    let spec = ties::Spec::default();
    assert_inconsistent(&spec.simulator().seed(1).run(), &TIE);

    let report = spec.validator(take).run(&Log::from_iter([ties::Step::Add]));
    assert_eq!(report.verdict(), LogVerdict::Error);
    assert_says(&report, TIE[2]);

    let report = spec
        .simulator()
        .seed(1)
        .drive(|_| (), |(), step| step.clone(), take);
    assert_eq!(report.verdict(), LogVerdict::Error);
    assert_says(&report, TIE[2]);

    let object = SpecObject::new(spec, |(): &(), _: Option<&()>, m: &Matcher<_>| {
        m.step(ties::Step::Add)
    });
    let mut history = History::new();
    history.call(0, ());
    history.returned(0, ());
    let report = history.checker(&object).run();
    assert!(matches!(report.verdict(), HistoryVerdict::Incomplete(_)));
    assert_says(&report, TIE[2]);
}

#[test]
fn outside_a_run_a_set_keeps_the_first_as_stds_does() {
    let mut set = set![tried(0)];
    assert!(!set.insert(tried(1)));
    assert_eq!(set.first().unwrap().tries, 0);
}

spec! { mod twins {
    process worker(me: Job in [tried(0), tried(1)]) { 'work: skip; }
}}

#[test]
fn ids_of_processes_that_compare_equal_are_an_error() {
    assert_inconsistent(&twins::Spec {}.check(), &TIE);
}

/// Its first field picks a faulty order for the second.
#[derive(Clone, Copy, Debug, Value)]
pub struct Faulty(u8, u8);
compare_by!(Faulty, |a, b| match a.0 {
    // Sequence numbers that wrap around.
    0 => (a.1.wrapping_sub(b.1) as i8).cmp(&0),
    // Nothing equals itself.
    1 => a.1.cmp(&b.1).then(Ordering::Less),
    // Each is less than the other.
    _ if a.1 == b.1 => Ordering::Equal,
    _ => Ordering::Less,
});

spec! { mod faulty {
    const kind: u8 = 0;
    const numbers: Seq<u8> = seq![];
    const at_once: bool = false;
    var set: Set<Faulty> = set![];
    action fill {
        let keys = numbers.iter().map(|number| Faulty(kind, *number));
        if at_once { set = keys.collect(); } else { set.extend(keys); }
    }
}}

#[test]
fn an_order_that_is_not_total_is_an_error() {
    let scattered = Seq::from_iter((0..99_u8).map(|n| n.wrapping_mul(37)));
    for numbers in [
        seq![0, 90, 180],
        seq![180, 0, 90],
        seq![90, 0, 180],
        scattered,
    ] {
        for (kind, at_once) in [0, 1, 2]
            .into_iter()
            .flat_map(|kind| [(kind, false), (kind, true)])
        {
            let spec = faulty::Spec {
                kind,
                numbers: numbers.clone(),
                at_once,
            };
            assert_inconsistent(&spec.check(), &["Faulty", "isn't a total order"]);
        }
    }
}

symmetric!(pub Node);

/// The order ties the first two nodes, so a renaming can make two of these equal.
#[derive(Clone, Copy, Debug, Value)]
pub struct Rack(Node);
compare_by!(Rack, |a, b| (a.0.index() / 2).cmp(&(b.0.index() / 2)));

spec! { mod racks {
    const is_std: bool = false;
    let nodes: Set<Node> = Node::all(3);
    var ours: Set<Rack> = set![];
    var stds: BTreeSet<Rack> = BTreeSet::new();
    action add(node: Node in nodes) {
        await !ours.contains(&Rack(node));
        if is_std { stds.insert(Rack(node)); } else { ours.insert(Rack(node)); }
    }
}}

#[test]
fn an_order_that_renaming_breaks_is_an_error() {
    for is_std in [false, true] {
        let checker = || racks::Spec { is_std }.checker().deadlock(false);
        checker().run().assert_ok();
        let report = checker().symmetry(true).run();
        assert!(matches!(report.verdict(), Verdict::Error(_)), "{report}");
    }
}

/// Greatest first, as one writes for a heap, though `<` is still derived. All are `==`.
#[allow(clippy::derive_ord_xor_partial_ord)]
mod descending {
    use super::*;

    #[derive(Clone, Copy, Debug, PartialOrd, Value)]
    pub struct Descending(pub u16);

    impl PartialEq for Descending {
        fn eq(&self, _: &Self) -> bool {
            true
        }
    }
    impl Eq for Descending {}
    impl Ord for Descending {
        fn cmp(&self, other: &Self) -> Ordering {
            other.0.cmp(&self.0)
        }
    }
}
use descending::Descending;

spec! { mod subsets {
    const is_std: bool = false;
    var ours: Set<Descending> = set![];
    var stds: BTreeMap<Descending, ()> = BTreeMap::new();
    action add(n: u16 in 0..5) {
        if is_std {
            stds.insert(Descending(n), ());
        } else {
            ours = ours.iter().rev().copied().chain([Descending(n)]).collect();
        }
    }
    invariant greatest_first: ours.iter().is_sorted_by(|a, b| a.0 > b.0);
}}

#[test]
fn keys_are_placed_by_ord_alone() {
    for is_std in [false, true] {
        let report = subsets::Spec { is_std }.check();
        report.assert_ok();
        assert_eq!(report.distinct_states(), 1 << 5);
    }
    let model = BTreeSet::from_iter((0..300).map(Reverse));
    let flat = Set::from_iter((0..300).map(Descending));
    let mut tree = flat.clone();
    let last = tree.pop_last().unwrap();
    tree.insert(last);
    for set in [flat, tree] {
        let ours = set.range(Descending(250)..Descending(7)).map(|key| key.0);
        assert!(ours.eq(model.range(Reverse(250)..Reverse(7)).map(|key| key.0)));
    }
}
