//! Validates a lease service under tokio's paused clock: `cargo run --example lease_service`.

#[rustfmt::skip]
mod check;
mod service;

use std::time::Duration;

fn main() {
    for holds in [100, 102, 133].map(Duration::from_millis) {
        let report = check::validate(service::run(3, holds, 0));
        println!("With a server that holds a lease for {holds:?}:\n{report}");
    }
}
