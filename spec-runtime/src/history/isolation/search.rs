//! The search for an order of the writes that leaves no cycle, for the snapshot and serial models.
//!
//! As in Cobra and PolySI, each two writes to a key are a constraint. But one is looked at only
//! when the current order of the transactions breaks it, and most never are.

use super::choices::{Choices, Halt, Pair};

/// Reorders the nodes until each key's writes, in the order of their commits, explain its reads.
pub(super) fn order_writes(choices: &mut Choices<'_>) -> Result<(), Halt> {
    let versions = choices.graph.dependencies.versions;
    let keys = (0..versions.all.keys as u32).map(|key| versions.unordered.get(key));
    let mut keys = Vec::from_iter(keys.filter(|it| it.len() > 1).map(<[u32]>::to_vec));
    let mut may_guess = false;
    loop {
        let mut pass = Pass::default();
        for writes in &mut keys {
            pass.over(writes, choices, may_guess)?;
        }
        if pass.broken == 0 {
            return Ok(());
        }
        // Inference goes on alone for as long as it settles a good part of what is broken.
        may_guess |= pass.settled * 4 < pass.broken;
    }
}

#[derive(Default)]
struct Pass {
    broken: usize,
    settled: usize,
}

impl Pass {
    fn over(
        &mut self,
        writes: &mut [u32],
        choices: &mut Choices<'_>,
        may_guess: bool,
    ) -> Result<(), Halt> {
        let all = choices.graph.dependencies.versions.all;
        let position = |choices: &Choices<'_>, write: u32| choices.position(all.owner(write));
        writes.sort_by_key(|write| position(choices, *write));
        let mut next = 1;
        while let Some(&later) = writes.get(next) {
            choices.spend()?;
            let earlier = writes[next - 1];
            if position(choices, later) < position(choices, earlier) {
                writes.swap(next - 1, next);
                next = (next - 1).max(1);
            } else if choices.fits((earlier, later)) {
                next += 1;
            } else {
                self.broken += 1;
                match settle((earlier, later), choices, may_guess)? {
                    true => self.settled += 1,
                    false => next += 1,
                }
            }
        }
        Ok(())
    }
}

/// Chooses an order for two writes, and says whether it did. A guess follows real time.
fn settle(pair: Pair, choices: &mut Choices<'_>, may_guess: bool) -> Result<bool, Halt> {
    let reversed = (pair.1, pair.0);
    if let Some(cause) = choices.objection(pair) {
        choices.force(reversed, cause)?;
        return Ok(true);
    }
    let cause = choices.objection(reversed);
    let all = choices.graph.dependencies.versions.all;
    let time = |write: u32| choices.graph.time(all.owner(write));
    match cause {
        None if !may_guess => return Ok(false),
        None if time(pair.1) < time(pair.0) => choices.make(reversed, None),
        cause => choices.make(pair, cause),
    }
    Ok(true)
}
