//! One thread against each peer, on three small-state models.

use anyhow::Result;

use crate::checkers::{self, Case};
use crate::process::{Run, geometric_mean};

pub const CASES: [Case; 3] = [COMMIT, FILTER, COSMOS];

const COMMIT: Case = Case {
    arguments: "commit --set n=8 --only consistent",
    states: 1_745_408,
    tla: ("Commit", "CONSTANT N = 8 INVARIANT Consistent"),
};

const FILTER: Case = Case {
    arguments: "filter --set n=4",
    states: 369_258,
    tla: ("Filter", "CONSTANT N = 4 INVARIANT Exclusive"),
};

const COSMOS: Case = Case {
    arguments: "cosmos --set consistency=Eventual --set max_op=9 --only eventual",
    states: 1_406_586,
    tla: (
        "Cosmos",
        "CONSTANTS NumClients = 1 Consistency = \"Eventual\" K = 2 MaxOp = 9 CONSTRAINT Bounded INVARIANT Eventual",
    ),
};

pub fn run() -> Result<()> {
    println!("| Model | States | Ours | Stateright | SPIN | TLC |\n|---|---|---|---|---|---|");
    let mut ratios = [const { Vec::new() }; 3];
    for (case, size) in [(COMMIT, 8), (FILTER, 4), (COSMOS, 9)] {
        let ours = checkers::ours(case.arguments, case.states, 1)?;
        let stateright = checkers::built_in("stateright", &case, size)?;
        let peers = [
            Some(stateright),
            checkers::spin(&case, size)?,
            checkers::tlc(&case)?,
        ];
        for (ratios, peer) in ratios.iter_mut().zip(&peers) {
            ratios.extend(peer.iter().map(|peer| peer.seconds / ours.seconds));
        }
        let cells = peers.map(|peer| beside(peer.as_ref(), &ours)).join(" | ");
        println!(
            "| `{}` | {} | {:.3} s, {} MB | {cells} |",
            case.name(),
            case.states,
            ours.seconds,
            ours.peak_bytes / 1_000_000
        );
    }
    let means = ratios.map(|ratios| match ratios.is_empty() {
        true => "not found".to_owned(),
        false => format!("{:.1}×", geometric_mean(&ratios)),
    });
    println!("| Geometric mean | | | {} |", means.join(" | "));

    let ours = checkers::ours(COMMIT.arguments, COMMIT.states, 1)?;
    let packed = checkers::built_in("packed", &COMMIT, 8)?;
    println!(
        "\n`commit`: {:.3} s, which is {:.2}× the {:.3} s of the hand-packed search",
        ours.seconds,
        ours.seconds / packed.seconds,
        packed.seconds
    );
    Ok(())
}

/// A peer's time, and how many times ours that is.
pub fn beside(peer: Option<&Run>, ours: &Run) -> String {
    peer.map_or("not found".to_owned(), |peer| {
        format!("{:.2} s, {:.1}×", peer.seconds, peer.seconds / ours.seconds)
    })
}
