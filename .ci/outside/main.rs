//! A user's crate: its own spec, a mapping for its logs, and the command line over both.

use std::process::ExitCode;

use spec_runtime::cli::Cli;
use spec_runtime::prelude::*;

spec! {
    pub mod turnstile {
        const coins: u8 = 2;
        var paid: u8 = 0;
        var passed: u8 = 0;

        action pay { await paid < coins; paid += 1; }
        action pass { await passed < paid; passed += 1; }

        invariant nobody_rides_free: passed <= paid;
    }
}

#[derive(Debug, serde::Deserialize)]
enum Event {
    Paid,
    Passed,
}

fn explain(event: &Event, m: &Matcher<turnstile::Spec>) -> Matched {
    m.step(match event {
        Event::Paid => turnstile::Step::Pay,
        Event::Passed => turnstile::Step::Pass,
    })
}

fn main() -> ExitCode {
    Cli::new()
        .spec::<turnstile::Spec>("turnstile")
        .validator("turnstile", |log| {
            Ok(turnstile::Spec::default().validator(explain).run(&log))
        })
        .run()
}
