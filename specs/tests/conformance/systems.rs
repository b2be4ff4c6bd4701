//! The bundled specs.

use spec_runtime::prelude::*;
use specs::cosmos::Consistency;

use crate::table::Row;

rows! {
    blocking_queue => [
        queue_one_p1c1b1, queue_one_p2c1b1, queue_one_p1c2b1, queue_one_p2c2b2, queue_one_p3c2b2,
        queue_one_p4c3b3, queue_two_p2c1b1, queue_two_p4c3b3, queue_two_p4c3b3_sym,
        queue_two_p4c4b5, queue_two_p4c5b6, queue_one_p3c3b3, queue_two_p3c2b4,
        queue_two_p2c4b2_sym, queue_one_p2c3b2, queue_one_p3c3b2_sym, queue_one_p1c3b2,
    ] large [
        queue_two_p5c3b6,
    ];
    cosmos => [
        cosmos_eventual_k1_op3, cosmos_eventual_k2_op3, cosmos_prefix_k1_op3, cosmos_prefix_k2_op3,
        cosmos_session_k1_op3, cosmos_session_k2_op3, cosmos_bounded_k1_op3, cosmos_bounded_k2_op3,
        cosmos_strong_k1_op3, cosmos_strong_k2_op3, cosmos_eventual_k2_op6, cosmos_bounded_k2_op8,
        cosmos_eventual_vs_eventual, cosmos_eventual_vs_prefix, cosmos_eventual_vs_session,
        cosmos_eventual_vs_bounded, cosmos_eventual_vs_strong, cosmos_prefix_vs_eventual,
        cosmos_prefix_vs_prefix, cosmos_prefix_vs_session, cosmos_prefix_vs_bounded,
        cosmos_prefix_vs_strong, cosmos_session_vs_eventual, cosmos_session_vs_prefix,
        cosmos_session_vs_session, cosmos_session_vs_bounded, cosmos_session_vs_strong,
        cosmos_bounded_vs_eventual, cosmos_bounded_vs_prefix, cosmos_bounded_vs_session,
        cosmos_bounded_vs_bounded, cosmos_bounded_vs_strong, cosmos_strong_vs_eventual,
        cosmos_strong_vs_prefix, cosmos_strong_vs_session, cosmos_strong_vs_bounded,
        cosmos_strong_vs_strong, cosmos_bounded_k1_vs_bounded, cosmos_bounded_k3_op5,
        cosmos_prefix_k1_op5,
    ] large [
        cosmos_eventual_k2_op8,
    ];
    ewd998 => [
        ewd998_n2b2i2_live, ewd998_n3b1i2, ewd998_bug_n3b1i2, ewd998_n3b1i1_live, ewd998_n2b3i3,
        ewd998_bug_n2b1i2,
    ] large [
        ewd998_n3b2i2,
    ];
    peterson => [
        peterson_n2_live, peterson_n2_live_unfair, peterson_n3_live, peterson_n4, peterson_bug_n2,
        peterson_bug_n3, peterson_n1_live, peterson_bug_n4, peterson_bug_n2_live,
        peterson_bug_n3_count,
    ] large [
        peterson_n5,
    ];
    raft => [
        raft_t1l1m1, raft_t1l1m2, raft_t2l1m1_sym, raft_bug_t1l1m1, raft_t2l1m2_sym, raft_s2t2l2m2,
        raft_s2t3l1m1, raft_s3t2l2m1_sym, raft_s4t1l1m1_sym, raft_s1t2l2m1, raft_bug_s4t1l0m1,
        raft_bug_s3t2l1m1,
    ] large [
        raft_t1l1m3,
    ];
    snapshot_store => [
        snapshot_c2k2r1, snapshot_c2k2r2, snapshot_c3k2r1, snapshot_c3k2r1_sym, snapshot_bug_c2k2r1,
        snapshot_bug_c2k2r1_lost_update, snapshot_c2k1r3, snapshot_c4k1r1, snapshot_c2k3r1_sym,
        snapshot_bug_c1k2r2, snapshot_c3k1r2_sym,
    ] large [
        snapshot_c3k3r1,
    ];
    two_phase => [
        twophase_rm3, twophase_rm6, twophase_rm5_sym, twophase_bug_rm2, twophase_bug_rm3,
        twophase_rm1, twophase_rm4, twophase_rm4_sym, twophase_bug_rm4, twophase_bug_rm1,
    ];
}

fn blocking_queue(row: Row) {
    row.check(specs::blocking_queue::Spec {
        producers: row.get("Producers"),
        consumers: row.get("Consumers"),
        capacity: row.get("Capacity"),
        one_monitor: row.get("OneMonitor"),
    });
}

fn cosmos(row: Row) {
    assert_eq!(row.get::<u8>("NumClients"), 1);
    let consistency = match row.get::<String>("Consistency").as_str() {
        "Eventual" => Consistency::Eventual,
        "Consistent_Prefix" => Consistency::ConsistentPrefix,
        "Session" => Consistency::Session,
        "Bounded_Staleness" => Consistency::BoundedStaleness,
        "Strong" => Consistency::Strong,
        other => panic!("unknown level {other}"),
    };
    row.check(specs::cosmos::Spec {
        consistency,
        k: row.get("K"),
        max_op: row.get("MaxOp"),
        monotonic_reads: false,
    });
}

fn ewd998(row: Row) {
    let spec = specs::ewd998::Spec {
        n: row.get("N"),
        max_balance: row.get("MaxBalance"),
        max_inbox: row.get("MaxInbox"),
        no_blacken: row.get("NoBlacken"),
    };
    // TLC passes liveness although the constraint cuts behaviours off.
    row.check_with(spec, |checker| checker.bounded_liveness(true));
}

fn peterson(row: Row) {
    let (n, yield_first) = (row.get("N"), row.get("YieldFirst"));
    if row.specification() == "UnfairSpec" {
        assert_eq!((n, yield_first), (2, false));
        row.check(unfair_peterson::Spec::default());
    } else {
        row.check(specs::peterson::Spec { n, yield_first });
    }
}

spec! {
    /// Fairness is part of a spec, so the lock without it is another one. This is for two threads.
    mod unfair_peterson {
        var wants: [bool; 2] = [false; 2];
        var yielder: Option<usize> = None;
        process thread(me: usize in 0..2) {
            var passed: bool = false;
            'idle: loop {
                'climb: while !passed {
                    wants[me] = true;
                    'second: yielder = Some(me);
                    'wait: await yielder != Some(me) || !wants[1 - me];
                    passed = true;
                }
                'critical: (wants[me], passed) = (false, false);
            }
        }
        invariant mutual_exclusion: exists!(t in 0..2 => thread[t].pc != ThreadPc::Critical);
        property starvation_free(t: usize in 0..2):
            leads_to(thread[t].pc == ThreadPc::Climb, thread[t].pc == ThreadPc::Critical);
    }
}

fn raft(row: Row) {
    row.check(specs::raft::Spec {
        servers: row.get("Servers"),
        max_term: row.get("MaxTerm"),
        max_log: row.get("MaxLog"),
        max_msgs: row.get("MaxMsgs"),
        half_quorum: row.get("HalfQuorum"),
    });
}

fn snapshot_store(row: Row) {
    row.check(specs::snapshot_store::Spec {
        clients: row.get("Clients"),
        keys: row.get("Keys"),
        rounds: row.get("Rounds"),
        stale_snapshot: row.get("StaleSnapshot"),
    });
}

fn two_phase(row: Row) {
    row.check(specs::two_phase::Spec {
        rms: row.get("RMs"),
        count_repeats: row.get("CountRepeats"),
    });
}
