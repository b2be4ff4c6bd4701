//! The ring of threads.

use spec_runtime::LogBatch;
use specs::ewd998::system::{Config, run};
use specs::ewd998::validate;

use crate::{Files, assert_says};

fn compute(seed: u64, keeps_circling: bool) -> Files {
    let config = Config {
        nodes: 2 + seed as u16 % 5,
        jobs: 12,
        seed,
        keeps_circling,
    };
    let mut files = Files::new();
    run(config, |node| files.recorder(&format!("node-{node}")));
    files
}

#[test]
fn correct_runs_are_accepted_with_going_idle_inferred() {
    let batch = LogBatch::run(0..50, |&seed| validate(compute(seed, false).merged()?));
    batch.assert_accepted();
    assert!(batch.never_taken().is_empty(), "{batch}");
}

#[test]
fn a_token_after_termination_is_rejected() {
    for seed in 0..5 {
        let files = compute(seed, true);
        let report = validate(files.merged().unwrap()).unwrap();
        files.assert_rejected_at_last(&report, "node-0", r#""type":"tok""#);
        assert_says(&report, "token.dirty || black");
    }
}
