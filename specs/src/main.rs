//! The command line over the bundled specs.

use std::process::ExitCode;

use spec_runtime::cli::Cli;
use specs::{
    blocking_queue, ccf_consistency, ccf_raft, commit, commit_proof, cosmos, counter, etcd_raft,
    ewd998, filter, lease, paxos, peterson, raft, snapshot_store, two_phase,
};

fn main() -> ExitCode {
    Cli::new()
        .spec::<blocking_queue::Spec>("blocking-queue")
        .monitor("blocking-queue", blocking_queue::validate)
        .spec::<ccf_consistency::Spec>("ccf-consistency")
        .validator("ccf-consistency", ccf_consistency::validate)
        .spec::<ccf_raft::Spec>("ccf-raft")
        .spec::<commit::Spec>("commit")
        .spec::<commit_proof::Spec>("commit-proof")
        .spec::<cosmos::Spec>("cosmos")
        .spec::<counter::Spec>("counter")
        .spec::<etcd_raft::Spec>("etcd-raft")
        .validator("etcd-raft", etcd_raft::validate)
        .spec::<ewd998::Spec>("ewd998")
        .validator("ewd998", ewd998::validate)
        .spec::<filter::Spec>("filter")
        .spec::<lease::Spec>("lease")
        .spec::<paxos::Spec>("paxos")
        .spec::<peterson::Spec>("peterson")
        .spec::<raft::Spec>("raft")
        .monitor("raft", raft::validate)
        .spec::<snapshot_store::Spec>("snapshot-store")
        .monitor("snapshot-store", snapshot_store::validate)
        .spec::<specs::ticket_counter::Spec>("ticket-counter")
        .spec::<two_phase::Spec>("two-phase")
        .validator("two-phase", two_phase::validate)
        .run()
}
