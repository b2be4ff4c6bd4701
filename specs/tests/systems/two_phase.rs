//! Two-phase commit.

use spec_runtime::LogBatch;
use specs::two_phase::system::{Plan, run};
use specs::two_phase::validate;

use crate::{Files, assert_says};

fn transact(plans: &[Plan], keeps_list: bool) -> (bool, Files) {
    let mut files = Files::new();
    let committed = run(plans, keeps_list, |node| match node {
        None => files.recorder("manager"),
        Some(rm) => files.recorder(&format!("rm-{rm}")),
    });
    (committed, files)
}

#[test]
fn every_mix_of_votes_resends_and_refusals_is_accepted() {
    let options = [Plan::Vote(1), Plan::Vote(3), Plan::Refuse];
    let batch = LogBatch::run(0..81, |mix: &usize| {
        let plans = [1, 3, 9, 27].map(|place| options[mix / place % 3]);
        let (committed, files) = transact(&plans, false);
        assert_eq!(committed, !plans.contains(&Plan::Refuse));
        validate(files.merged()?)
    });
    batch.assert_accepted();
    assert_eq!(batch.never_taken(), ["manager.finish"]);
}

#[test]
fn a_commit_on_a_resent_vote_is_rejected() {
    // Only one participant votes, so no schedule lets the manager commit rightly.
    let (committed, files) = transact(&[Plan::Vote(2), Plan::Refuse], true);
    assert!(committed);
    let report = validate(files.merged().unwrap()).unwrap();
    files.assert_rejected_at_last(&report, "manager", "decided");
    assert_says(&report, "`has_all_votes()` doesn't hold");
    assert!(report.every_order_ruled_out());
}
