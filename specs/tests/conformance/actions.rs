//! What TLA+ has beyond PlusCal: actions that call actions, fairness for each argument, steps in
//! temporal formulas, and `CHOOSE`.

use spec_runtime::prelude::*;

use crate::table::Row;

rows! {
    desks => [
        desk_served, desk_one_recurs, picky_desk_served, picky_desk_one_recurs, lax_desk_served,
        lax_desk_one_recurs, picky_desk_never_third,
    ];
    mails => [
        mail_whole_steady_delivered, mail_whole_steady_answered, mail_whole_steady_some_settles,
        mail_whole_steady_some_drains, mail_whole_steady_quiet, mail_whole_flapping_delivered,
        mail_whole_flapping_answered, mail_whole_flapping_some_settles,
        mail_whole_flapping_some_drains, mail_whole_flapping_quiet, mail_each_steady_delivered,
        mail_each_steady_answered, mail_each_steady_some_settles, mail_each_steady_some_drains,
        mail_each_steady_quiet, mail_each_flapping_delivered, mail_each_flapping_answered,
        mail_each_flapping_some_settles, mail_each_flapping_some_drains, mail_each_flapping_quiet,
        mail_strong_steady_delivered, mail_strong_steady_answered, mail_strong_steady_some_settles,
        mail_strong_steady_some_drains, mail_strong_steady_quiet, mail_strong_flapping_delivered,
        mail_strong_flapping_answered, mail_strong_flapping_some_settles,
        mail_strong_flapping_some_drains, mail_strong_flapping_quiet,
    ];
    restarts => [restart_1, restart_2];
    descents => [descent_2, descent_3, descent_frames];
}

spec! {
    mod desk {
        const clients: u8 = 2;

        var open: Map<u8, bool> = Map::from_fn(0..clients, |_| false);
        var first: u8 in 0..clients;
        var second: u8 in 0..clients;
        initially distinct: first != second;

        fn may_serve(_c: u8) -> bool { true }

        #[fair(each(c))]
        action serve(c: u8 in 0..clients) {
            await may_serve(c);
            if open[c] {
                open[c] = false;
                return;
            }
            open[c] = true;
        }
        action serve_both { serve(first); serve(second); }
        action rest { await !enabled!(serve(first)); }

        watch load: open.values().filter(|o| **o).count();
        property served(c: u8 in 0..clients): always(eventually(taken!(serve(c))));
        property one_recurs: exists!(c in 0..clients => always(eventually(open[c])));
    }
}

spec! {
    mod picky_desk {
        extends desk;

        #[overrides] const clients: u8 = 3;
        #[overrides] fn may_serve(c: u8) -> bool { c != 2 }

        invariant never_third: !open[2];
    }
}

spec! {
    mod lax_desk {
        extends desk;

        #[overrides] #[fair]
        action serve(c: u8 in 0..clients) { open[c] = !open[c]; }
    }
}

fn desks(row: Row) {
    match (row.specification(), row.get("Picky")) {
        ("Whole", _) => row.check(lax_desk::Spec::default()),
        (_, true) => row.check(picky_desk::Spec::default()),
        (_, false) => row.check(desk::Spec::default()),
    }
}

spec! {
    mod mail {
        const flaps: bool = false;
        var net: Set<u8> = set![];
        var up: bool = true;

        macro arrive(m: u8) { await up; net.remove(&m); }

        action send(m: u8 in 0..3) { await net.insert(m); }
        #[fair] action deliver(m: u8 in net) { arrive(m); }
        #[fair] action flap { await flaps; up = !up; }

        property delivered: forall!(m in 0..3u8 => leads_to(net.contains(&m), !net.contains(&m)));
        property answered(m: u8 in 0..3):
            implies!(always(eventually(taken!(send(m)))), always(eventually(taken!(deliver(m)))));
        property some_settles: exists!(m in 0..3u8 => eventually(always(!net.contains(&m))));
        property some_drains: exists!(m in 0..3u8 => always(eventually(!net.contains(&m))));
        property quiet: eventually(always(!taken!(send)));
    }
}

spec! {
    mod each_mail {
        extends mail;
        #[overrides] #[fair(each(m))] action deliver(m: u8 in net) { arrive(m); }
    }
}

spec! {
    mod strong_mail {
        extends each_mail;
        #[overrides] #[fair(strong, each(m))] action deliver(m: u8 in net) { arrive(m); }
    }
}

fn mails(row: Row) {
    let flaps = row.get("Flaps");
    match row.specification() {
        "Whole" => row.check(mail::Spec { flaps }),
        "Each" => row.check(each_mail::Spec { flaps }),
        _ => row.check(strong_mail::Spec { flaps }),
    }
}

spec! {
    mod restart {
        use spec_runtime::parts::FaultBudget;

        const crashes: u32 = 1;
        var faults: FaultBudget = FaultBudget::new(crashes);

        process node(me: u8 in 0..2) {
            #[durable] var term: u8 = 0;
            var cache: u8 = 0;
            var mood: u8 in 0..2;

            action fail { await faults.spend(); crash; }

            'load: cache = term + 1;
            'save: term = cache;
        }

        action decay {
            for n in 0..2 {
                if node[n].cache > node[n].mood { node[n].cache -= 1; }
            }
        }

        invariant small: forall!(n in 0..2 => node[n].term <= 2);
    }
}

fn restarts(row: Row) {
    let crashes = row.get("Faults");
    row.check(restart::Spec { crashes });
}

spec! {
    mod descent {
        const deepest: usize = 3;
        var total: u8 = 0;

        procedure down(k: u8) {
            'test: if k > 0 { call down(k - 1); }
            'add: total += k;
        }
        process worker(me: u8 in 1..=2) {
            'start: call down(me);
            'finish: skip;
        }

        invariant shallow: forall!(w in 1..=2 => worker[w].calls.len() <= deepest);
        invariant counts_down: forall!(w in 1..=2u8, (_, WorkerCallFrame::Down { k }) in worker[w].calls.last()
            => k + worker[w].calls().len() as u8 == w + 1);
    }
}

fn descents(row: Row) {
    let deepest = row.get("Deepest");
    row.check(descent::Spec { deepest });
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
struct Record {
    s: Set<u8>,
}

/// The same cases as in `models/Choice.tla`.
#[test]
fn choose_picks_what_tlc_picks() {
    let subsets = set![1, 2, 3].subsets();
    assert_eq!(
        choose!(s in subsets => s.contains(&3) || s.len() == 2),
        set![3]
    );
    assert_eq!(choose!(_ in [set![1, 2], set![3]] => true), set![3]);
    assert_eq!(choose!(_ in [seq![1, 1], seq![2]] => true), seq![2]);
    let nested = [set![set![1, 2], set![4]], set![set![1, 3], set![3]]];
    assert_eq!(choose!(_ in nested => true), nested[1]);
    assert_eq!(
        choose!(_ in [(set![1, 2], 0), (set![3], 1)] => true),
        (set![3], 1)
    );
    let records = [set![1, 2], set![3]].map(|s| Record { s });
    assert_eq!(choose!(_ in records => true), records[1]);
    let maps = [map![1 => 0, 3 => 0], map![1 => 9, 2 => 9]];
    assert_eq!(choose!(_ in maps => true), maps[1]);
    assert_eq!(choose!(x in [3, 1, 2] => x > 1), 2);
    assert!(!choose!(_ in [true, false] => true));
}
