//! Ports of PlusCal models must have the verdicts and counts that TLC gives the originals.
//!
//! Each row of `expected.tsv` and of `other_constants.tsv` is one run of TLC, and a test of the same
//! name. The rows with the most states are ignored; run those with
//! `cargo test --release --test conformance -- --ignored`.

/// Makes a test of each row, which hands that row to the function before it, and lists them all.
macro_rules! rows {
    ($($port:expr => [$($case:ident),* $(,)?] $(large [$($large:ident),* $(,)?])?;)*) => {
        pub const CASES: &[&str] = &[$($(stringify!($case),)* $($(stringify!($large),)*)?)*];
        $(
            $(#[test]
            fn $case() {
                crate::table::run(stringify!($case), $port);
            })*
            $($(#[test]
            #[ignore = "large: run with --release"]
            fn $large() {
                crate::table::run(stringify!($large), $port);
            })*)?
        )*
    };
}

mod control;
mod fairness;
mod procedures;
mod reduction;
mod safety;
mod steps;
mod systems;
mod table;
mod temporal;
mod values;

use std::path::Path;

#[test]
fn every_row_has_one_port() {
    let mut ported = [
        control::CASES,
        fairness::CASES,
        procedures::CASES,
        reduction::CASES,
        safety::CASES,
        steps::CASES,
        systems::CASES,
        temporal::CASES,
        values::CASES,
    ]
    .concat();
    let mut cases: Vec<_> = table::rows().map(|row| row.case).collect();
    for case in &cases {
        assert!(ported.contains(case), "{case} has no port");
    }
    ported.sort_unstable();
    cases.sort_unstable();
    assert_eq!(ported, cases);
}

#[test]
#[ignore = "needs the corpus at ../shared/conformance"]
fn the_table_is_that_of_the_corpus() {
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap();
    let path = workspace.join("../shared/conformance/expected.tsv");
    let original = std::fs::read_to_string(&path)
        .unwrap_or_else(|error| panic!("can't read {}: {error}", path.display()));
    assert!(original == table::CORPUS, "{} differs", path.display());
}
