//! The model checker and the simulator, through the public API.

mod arms;
mod audits;
mod checkpoints;
mod control;
mod disk;
mod errors;
mod formulas;
mod further;
mod limits;
mod liveness;
mod machine;
mod named_steps;
mod panics;
mod reasons;
mod reduction;
mod refinement;
mod remembering;
mod runaways;
mod safety;
#[path = "../support/says.rs"]
mod says;
mod simulation;
mod starts;
mod warnings;

use std::panic::{AssertUnwindSafe, catch_unwind};

use spec_runtime::{CheckError, CheckReport, Limit, Model, PropertyVerdict, Verdict};

/// The limit that a run stopped at, which must also fail `assert_ok`.
#[track_caller]
fn limit<M: Model>(report: &CheckReport<M>) -> &Limit {
    assert!(catch_unwind(AssertUnwindSafe(|| report.assert_ok())).is_err());
    let Verdict::Incomplete(limit) = report.verdict() else {
        panic!("not incomplete: {report}")
    };
    limit
}

/// The error that a run gave, which must also fail every assertion.
#[track_caller]
fn error<M: Model>(report: &CheckReport<M>) -> &CheckError {
    assert!(catch_unwind(AssertUnwindSafe(|| report.assert_no_violation())).is_err());
    assert!(
        report
            .properties()
            .all(|(_, verdict)| verdict == PropertyVerdict::NotChecked)
    );
    let Verdict::Error(error) = report.verdict() else {
        panic!("not an error: {report}")
    };
    error
}

#[track_caller]
fn verdict_of<M: Model>(report: &CheckReport<M>, property: &str) -> PropertyVerdict {
    report
        .properties()
        .find(|(name, _)| *name == property)
        .unwrap()
        .1
}

#[track_caller]
fn length<M: Model>(report: &CheckReport<M>) -> usize {
    report
        .counterexample()
        .unwrap_or_else(|| panic!("no counterexample: {report}"))
        .states()
        .len()
}

#[track_caller]
fn assert_shows<M: Model>(report: &CheckReport<M>, fragments: &[&str]) {
    for fragment in fragments {
        says::assert_says(report, fragment);
    }
}

/// The number of the line of `source` that ends with this marker.
fn line_of(source: &str, marker: &str) -> usize {
    source
        .lines()
        .position(|line| line.ends_with(&format!("// {marker}")))
        .unwrap()
        + 1
}
