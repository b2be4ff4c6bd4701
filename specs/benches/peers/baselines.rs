//! One thread against each peer, on three small-state models.

use anyhow::Result;

use crate::checkers::{self, Case};
use crate::process::Run;
use crate::unoptimised;

pub const COMMIT: Case = Case {
    arguments: "commit --set n=8 --only consistent",
    states: 1_745_408,
    tla: ("Commit", "CONSTANT N = 8 INVARIANT Consistent"),
};

pub const FILTER: Case = Case {
    arguments: "filter --set n=4",
    states: 369_258,
    tla: ("Filter", "CONSTANT N = 4 INVARIANT Exclusive"),
};

pub const COSMOS: Case = Case {
    arguments: "cosmos --set consistency=Eventual --set max_op=9 --only eventual",
    states: 1_406_586,
    tla: (
        "Cosmos",
        "CONSTANTS NumClients = 1 Consistency = \"Eventual\" K = 2 MaxOp = 9 CONSTRAINT Bounded INVARIANT Eventual",
    ),
};

pub fn run() -> Result<()> {
    println!(
        "| Model | States | Ours | Stateright | SPIN | TLC | Ours, unoptimised |\n|---|---|---|---|---|---|---|"
    );
    let unoptimised = unoptimised::binary()?;
    let mut products = [Some(1.0); 3];
    for (case, size) in [(COMMIT, 8), (FILTER, 4), (COSMOS, 9)] {
        let ours = checkers::ours(case.arguments, case.states, 1)?;
        let stateright = checkers::built_in("stateright", &case, size)?;
        let peers = [
            Some(stateright),
            checkers::spin(&case, size)?,
            checkers::tlc(&case)?,
        ];
        for (product, peer) in products.iter_mut().zip(&peers) {
            *product = product
                .zip(peer.as_ref())
                .map(|(product, peer)| product * peer.seconds / ours.seconds);
        }
        let slow = checkers::ours_built_as(&unoptimised, case.arguments, case.states, 1)?.seconds;
        let cells = peers.map(|peer| beside(peer.as_ref(), &ours)).join(" | ");
        println!(
            "| `{}` | {} | {:.3} s, {} MB | {cells} | {slow:.1} s |",
            case.name(),
            case.states,
            ours.seconds,
            ours.peak_bytes / 1_000_000
        );
    }
    let mean = |product: Option<f64>| {
        product.map_or("not found".to_owned(), |product| {
            format!("{:.1}×", product.cbrt())
        })
    };
    println!(
        "| Geometric mean | | | {} | |",
        products.map(mean).join(" | ")
    );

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
