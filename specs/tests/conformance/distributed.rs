//! The bundled specs that are built from parts, or extend another.

use specs::paxos::consensus;
use specs::{commit_proof, lease, paxos};

use crate::table::Row;

rows! {
    leases => [
        lease_exclusive, lease_ends, lease_renewed, lease_from_receipt, lease_on_duplicate,
    ];
    paxoses => [paxos, paxos_symmetric, paxos_ignoring_votes];
    proofs => [commit_inductive, commit_too_weak];
}

fn leases(row: Row) {
    row.check(lease::Spec {
        clients: row.get("N"),
        rounds: row.get("Rounds"),
        duration: row.get("Duration"),
        patience: row.get("Patience"),
        count_from_receipt: row.get("FromReceipt"),
        renew_on_duplicate: row.get("RenewOnDuplicate"),
        ..Default::default()
    });
}

fn paxoses(mut row: Row) {
    let spec = &paxos::Spec {
        acceptors: row.get("Acceptors"),
        ballots: row.get("B"),
        values: row.get("V"),
        ignore_votes: row.get("IgnoreVotes"),
    };
    if !row.rename("refinement", "refinement") {
        return row.check(spec.clone());
    }
    row.check_with(spec.clone(), |checker| {
        let abstracted = |state: &_| paxos::as_consensus(spec, state);
        checker.refines(
            consensus::Spec {
                values: spec.values,
            },
            abstracted,
        )
    });
}

fn proofs(row: Row) {
    let spec = commit_proof::Spec {
        n: row.get("N"),
        too_weak: row.get("TooWeak"),
    };
    let sound = commit_proof::sound_states(&spec);
    row.check_with(spec, |checker| checker.starting_from(sound.clone()));
}
