//! What a search has learnt beside the states themselves.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Tally {
    /// For each label and action, how often it was taken.
    pub(crate) taken: Vec<u64>,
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
    pub(crate) fn new(steps: usize, reachables: &[usize]) -> Self {
        Self {
            taken: vec![0; steps],
            unreached: reachables.to_vec(),
            ..Self::default()
        }
    }

    /// Adds the tally of another thread, process or earlier run.
    pub(crate) fn add(&mut self, other: &Self) {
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
