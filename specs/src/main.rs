//! The command line over the bundled specs.

use std::process::ExitCode;

use spec_runtime::cli::Cli;
use specs::{commit, cosmos, counter, ewd998, filter};

fn main() -> ExitCode {
    Cli::new()
        .spec::<commit::Spec>("commit")
        .spec::<cosmos::Spec>("cosmos")
        .spec::<counter::Spec>("counter")
        .spec::<ewd998::Spec>("ewd998")
        .validator("ewd998", ewd998::validate)
        .spec::<filter::Spec>("filter")
        .run()
}
