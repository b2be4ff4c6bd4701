//! Vector clocks with numbers in place of their nodes, so that what orders them is compiled once.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::{LogCause, VectorClock};

/// Numbers nodes as they are first met.
pub(crate) struct Numbering<N> {
    pub(super) numbers: BTreeMap<N, usize>,
    /// Each node's `Debug` form, by number.
    pub(crate) names: Vec<String>,
}

/// What a clock says of its own node.
#[derive(Clone, Copy)]
pub(crate) struct Reading {
    pub(super) node: usize,
    pub(super) own: u64,
    pub(super) sum: u64,
}

impl<N: Ord + Debug> Numbering<N> {
    pub(crate) fn new() -> Self {
        Self {
            numbers: BTreeMap::new(),
            names: Vec::new(),
        }
    }

    /// Reads a clock of `node`, and appends its entries for other nodes to `entries`.
    pub(crate) fn read(
        &mut self,
        (node, clock): (N, impl VectorClock<N>),
        entries: &mut Vec<(usize, u64)>,
    ) -> Result<Reading, LogCause> {
        let node = self.number(node);
        let (mut own, mut sum) = (0, 0_u64);
        for entry in clock.entries() {
            let (other, count) = entry.ok_or(LogCause::BadClock)?;
            sum = sum.saturating_add(count);
            match self.number(other) {
                other if other == node => own = count,
                other if count > 0 => entries.push((other, count)),
                _ => {}
            }
        }
        match own {
            0 => Err(LogCause::NoOwnEntry),
            own => Ok(Reading { node, own, sum }),
        }
    }

    fn number(&mut self, node: N) -> usize {
        *self.numbers.entry(node).or_insert_with_key(|node| {
            self.names.push(format!("{node:?}"));
            self.names.len() - 1
        })
    }
}
