//! The lease service on tokio, and the counterexamples of its spec.

#[rustfmt::skip]
#[path = "../../examples/lease_service/check.rs"]
mod check;
#[path = "../../examples/lease_service/service.rs"]
mod service;

use std::time::Duration;

use spec_runtime::{LogReport, Model};
use specs::lease::{Spec, Step};

use crate::assert_says;

fn run(server_holds: u64, seed: u64) -> LogReport {
    check::validate(service::run(3, Duration::from_millis(server_holds), seed))
}

#[test]
fn a_timer_within_the_slack_is_accepted() {
    for (seed, holds) in (0..).zip([100, 102, 105, 95]) {
        let report = run(holds, seed);
        report.assert_accepted();
        let untaken = report.coverage().filter(|(_, count)| *count == 0);
        assert_eq!(Vec::from_iter(untaken), [("lose".to_owned(), 0)]);
    }
}

#[test]
fn a_lease_that_is_held_too_long_is_rejected() {
    for (seed, holds) in (0..).zip([133, 133, 106]) {
        let report = run(holds, seed);
        report.assert_rejected();
        assert_says(&report, "`server.expiry.elapse(passed)` doesn't hold");
        let text = report.to_string();
        let steps = Vec::from_iter(text.lines().filter(|line| line.contains("  line ")));
        let ticks = steps.iter().filter(|line| line.contains(" tick(")).count();
        assert!(steps.len() - ticks == 6 && ticks <= 1, "{text}");
    }
}

#[test]
fn a_lease_that_ends_too_soon_is_rejected() {
    let report = run(94, 0);
    report.assert_rejected();
    assert_says(&report, "`expiry.is_due()` doesn't hold");
}

#[test]
fn a_duplicate_renews_a_lease_for_ever() {
    let spec = Spec {
        clients: 1,
        renew_on_duplicate: true,
        ..Spec::default()
    };
    let report = spec.check();
    report.assert_violates("every_lease_ends");
    let lasso = report.counterexample().unwrap();
    let cycle = &lasso.steps()[lasso.cycle_start().unwrap()..];
    assert!(
        cycle
            .iter()
            .any(|it| matches!(it, Step::ServerReceive { .. }))
    );
    assert!(cycle.iter().any(|it| matches!(it, Step::Tick { .. })));
    assert!(report.to_string().contains("[3 times]"), "{report}");
}
