//! What model checking shows of the consistency spec.

use spec_runtime::prelude::*;
use specs::ccf_consistency::{Spec, Stage, Step};

#[test]
fn committed_writes_are_serializable_and_fresh() {
    Spec::default().check().assert_ok();
}

#[test]
fn they_are_so_when_a_third_view_can_revive_a_branch() {
    Spec {
        max_txs: 2,
        max_views: 3,
        ..Spec::default()
    }
    .check()
    .assert_ok();
}

#[test]
fn an_old_leader_serves_a_stale_read() {
    let report = Spec {
        claim_fresh_reads: true,
        ..Spec::default()
    }
    .check();
    report.assert_violates("reads_see_committed");
    let trace = report.counterexample().unwrap();
    let last = trace.states().last().unwrap();
    let Some(&Step::AnswerRead {
        tx: read,
        id: served,
    }) = trace.steps().last()
    else {
        panic!("{report}");
    };
    let missed = last.preceded_by[read]
        .iter()
        .find(|tx| !last.observed[read].contains(*tx));
    let Stage::Committed(committed) = last.txs[missed.unwrap()] else {
        panic!("{report}");
    };
    assert!(served.view < committed.view, "{report}");
}

#[test]
fn reads_are_fresh_while_there_is_one_leader() {
    let spec = Spec {
        claim_fresh_reads: true,
        max_views: 1,
        ..Spec::default()
    };
    spec.checker()
        .only(["reads_see_committed"])
        .run()
        .assert_ok();
}
