//! What a search has learnt beside the states themselves.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(in crate::check) struct Tally {
    /// For each label and action, how often it was taken.
    pub(in crate::check) taken: Vec<u64>,
    /// The `reachable` properties that have no witness yet.
    pub(in crate::check) unreached: Vec<usize>,
    /// Whether a constraint excluded a state or step.
    pub(in crate::check) cut_off: bool,
    /// How many states were audited. The first checkpoints don't say.
    #[serde(default)]
    pub(in crate::check) audited: u64,
    pub(in crate::check) bytes_written: u64,
    pub(in crate::check) bytes_sent: u64,
}

impl Tally {
    pub(in crate::check) fn new(steps: usize, reachables: &[usize]) -> Self {
        Self {
            taken: vec![0; steps],
            unreached: reachables.to_vec(),
            cut_off: false,
            audited: 0,
            bytes_written: 0,
            bytes_sent: 0,
        }
    }

    /// Adds the tally of another thread, process or earlier run.
    pub(in crate::check) fn add(&mut self, other: &Self) {
        for (sum, count) in self.taken.iter_mut().zip(&other.taken) {
            *sum += count;
        }
        self.unreached
            .retain(|property| other.unreached.contains(property));
        self.cut_off |= other.cut_off;
        self.audited += other.audited;
        self.bytes_written += other.bytes_written;
        self.bytes_sent += other.bytes_sent;
    }
}
