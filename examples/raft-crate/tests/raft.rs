//! How deep driving gets, and that the mapping can tell a wrong run from a right one.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use raft_crate::bench::{apply, explain, new_cluster, walks};
use raft_crate::cluster::{Cluster, Event};
use raft_crate::protocol::{Role, Spec, Step};
use raft_crate::recording::record;
use spec_runtime::{Log, LogReport, Model};

static COMMITS: AtomicU64 = AtomicU64::new(0);
static TRUNCATIONS: AtomicU64 = AtomicU64::new(0);

/// Counts from the nodes' own logs, and not from the spec.
fn counting((cluster, last): &mut (Cluster, [Option<Event>; 3]), step: &Step) -> Event {
    let event = apply(cluster, step);
    if let Some(before) = last[event.node as usize - 1].replace(event.clone()) {
        let is_kept = before
            .log
            .iter()
            .eq(event.log.iter().take(before.log.len()));
        TRUNCATIONS.fetch_add(u64::from(!is_kept), Relaxed);
        let has_committed = event.role == Role::Leader && event.commit > before.commit;
        COMMITS.fetch_add(u64::from(has_committed), Relaxed);
    }
    event
}

#[test]
fn untuned_walks_commit_and_truncate() {
    let new = |state: &_| (new_cluster(state), Default::default());
    let report = walks()
        .seed(1)
        .walks(252)
        .drive_parallel(new, counting, explain);
    report.assert_accepted();
    assert_eq!(report.steps_taken_as_asked(), 252 * 99);
    let (commits, truncations) = (COMMITS.load(Relaxed), TRUNCATIONS.load(Relaxed));
    assert!(
        commits >= 500 && truncations >= 25,
        "{commits} and {truncations}"
    );

    let times = |text: &str| Some(report.arms().find(|(arm, _)| arm.text.starts_with(text))?.1);
    assert_eq!(times("if index > commit"), Some(commits));
    assert_eq!(times("if log.get(at)"), Some(truncations));
    assert_eq!(report.warnings(), []);
}

fn validate(events: Vec<Event>) -> LogReport {
    Spec::default()
        .validator(explain)
        .run(&Log::from_iter(events))
}

#[test]
fn a_recorded_run_is_accepted() {
    let report = validate(record(120));
    report.assert_accepted();
    assert!(report.reachables().eq([("deposed_leader", true)]));
}

#[test]
fn a_run_with_an_early_commit_is_rejected_there() {
    let mut events = record(120);
    let is_elected = |event: &Event| event.role == Role::Leader;
    let first = events.iter().position(is_elected).unwrap();
    events[first].commit = 1;
    validate(events).assert_rejected_at(first + 1);
}
