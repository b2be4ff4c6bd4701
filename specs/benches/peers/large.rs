//! One thread against TLC, on models with large messages and nested maps.

use anyhow::Result;

use crate::baselines::beside;
use crate::checkers::{self, Case};

pub const CASES: [Case; 3] = [
    Case {
        arguments: "raft --set max_log=2 --set max_msgs=3 --no-deadlock",
        states: 2_098_660,
        tla: (
            "Raft",
            "CONSTANTS Servers = {s1, s2, s3} MaxTerm = 1 MaxLog = 2 MaxMsgs = 3 HalfQuorum = FALSE \
             INVARIANTS OneLeaderPerTerm CommittedAgree CHECK_DEADLOCK FALSE",
        ),
    },
    Case {
        arguments: "snapshot-store --set clients=3 --set keys=4 --set rounds=1",
        states: 1_131_689,
        tla: (
            "SnapshotStore",
            "CONSTANTS Clients = {c1, c2, c3} Keys = {k1, k2, k3, k4} Rounds = 1 StaleSnapshot = FALSE \
             INVARIANTS NoLostUpdate SnapshotCurrent",
        ),
    },
    Case {
        arguments: "ewd998 --set max_balance=3 --set max_inbox=3 --only no_false_detection --no-deadlock",
        states: 1_993_798,
        tla: (
            "Ewd998",
            "CONSTANTS N = 3 MaxBalance = 3 MaxInbox = 3 NoBlacken = FALSE CONSTRAINT Bound \
             INVARIANT NoFalseDetection CHECK_DEADLOCK FALSE",
        ),
    },
];

pub fn run() -> Result<()> {
    println!("| Model | States | Ours | TLC |\n|---|---|---|---|");
    for case in CASES {
        let ours = checkers::ours(case.arguments, case.states, 1)?;
        let tlc = beside(checkers::tlc(&case)?.as_ref(), &ours);
        println!(
            "| `{}` | {} | {:.2} s | {tlc} |",
            case.name(),
            case.states,
            ours.seconds
        );
    }
    Ok(())
}
