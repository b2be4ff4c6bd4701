//! The baselines, as a user of Stateright writes them.

mod commit;
mod cosmos;
mod filter;

use std::fmt::Debug;
use std::hash::Hash;

use anyhow::{Result, bail};
use stateright::{Checker, Model};

/// Checks a model on one thread, and gives its number of states.
pub fn count(model: &str, size: u8) -> Result<usize> {
    Ok(match model {
        "commit" => check(commit::Commit(size)),
        "cosmos" => check(cosmos::Cosmos(size)),
        "filter" => check(filter::Filter(size)),
        _ => bail!("no model is named {model}"),
    })
}

fn check<M>(model: M) -> usize
where
    M: Model + Send + Sync + 'static,
    M::State: Hash + Send + Sync + Clone + PartialEq + Debug,
    M::Action: Clone + PartialEq + Debug,
{
    let checker = model.checker().threads(1).spawn_bfs().join();
    checker.assert_properties();
    checker.unique_state_count()
}
