//! Drives the cluster, validates a recorded run, and prints both reports.

use raft_crate::bench::{apply, explain, new_cluster, walks};
use raft_crate::protocol::Spec;
use raft_crate::recording::record;
use spec_runtime::{Log, Model};

fn main() {
    let driven = walks().drive_parallel(new_cluster, apply, explain);
    println!("{driven}");
    driven.assert_accepted();

    let validated = Spec::default()
        .validator(explain)
        .run(&Log::from_iter(record(120)));
    println!("{validated}");
    validated.assert_accepted();
}
