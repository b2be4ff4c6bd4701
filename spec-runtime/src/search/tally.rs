//! What a search has learnt beside the states themselves.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// For each label and action, how often it was taken.
    pub(crate) taken: Vec<u64>,
    /// For each arm, how many steps passed through it. A checkpoint may lack this field.
    #[serde(default)]
    pub(crate) arms: Vec<u64>,
    /// Whether part of the search didn't count arms.
    #[serde(default)]
    pub(crate) lacks_arms: bool,
    /// The `reachable` properties that have no witness yet.
    pub(crate) unreached: Vec<usize>,
    /// Whether a constraint excluded a state or step.
    pub(crate) cut_off: bool,
    /// How many states were audited. A checkpoint may lack this field.
    #[serde(default)]
    pub(crate) audited: u64,
    pub(crate) bytes_written: u64,
    pub(crate) bytes_sent: u64,
}

impl Tally {
    pub(crate) fn new(steps: usize, arms: usize, reachables: &[usize]) -> Self {
        Self {
            taken: vec![0; steps],
            arms: vec![0; arms],
            unreached: reachables.to_vec(),
            ..Self::default()
        }
    }

    /// The count of a kind of step. The numbers after those are the arms'.
    pub(crate) fn counter(&mut self, number: usize) -> &mut u64 {
        match number.checked_sub(self.taken.len()) {
            None => &mut self.taken[number],
            Some(arm) => &mut self.arms[arm],
        }
    }

    /// Adds the tally of another thread, process or earlier run.
    pub(crate) fn add(&mut self, other: &Self) {
        for (sum, count) in self.taken.iter_mut().zip(&other.taken) {
            *sum += count;
        }
        for (sum, count) in self.arms.iter_mut().zip(&other.arms) {
            *sum += count;
        }
        self.lacks_arms |= other.lacks_arms || other.arms.len() != self.arms.len();
        self.unreached
            .retain(|property| other.unreached.contains(property));
        self.cut_off |= other.cut_off;
        self.audited += other.audited;
        self.bytes_written += other.bytes_written;
        self.bytes_sent += other.bytes_sent;
    }
}
