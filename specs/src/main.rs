//! The command line over the bundled specs.

use std::process::ExitCode;

use spec_runtime::cli::Cli;
use specs::{commit, cosmos, filter};

fn main() -> ExitCode {
    Cli::new()
        .spec::<commit::Spec>("commit")
        .spec::<cosmos::Spec>("cosmos")
        .spec::<filter::Spec>("filter")
        .run()
}
