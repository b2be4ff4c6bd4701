//! The forms that a vector clock may take.

use std::collections::{BTreeMap, HashMap};

/// A count of events for each node `N`, as [`Log::causal`](super::Log::causal) takes it.
///
/// It is a [`Clock`](super::Clock), a `BTreeMap` or `HashMap` from nodes to integers or, where
/// nodes are numbered from 0, a `Vec` or array of integers. No other type can implement it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a vector clock for nodes of type `{N}`",
    note = "give an owned `Clock`, `BTreeMap` or `HashMap` whose keys have the node's type, or a `Vec` or array"
)]
pub trait VectorClock<N>: Entries<N> {}

#[diagnostic::do_not_recommend]
impl<N, C: Entries<N>> VectorClock<N> for C {}

/// The method behind [`VectorClock`].
pub trait Entries<N> {
    /// Each node with its count, or `None` for an entry that is out of range.
    fn entries(self) -> impl Iterator<Item = Option<(N, u64)>>;
}

fn keyed<N>((node, count): (N, impl TryInto<u64>)) -> Option<(N, u64)> {
    Some((node, count.try_into().ok()?))
}

fn numbered<N: TryFrom<usize>>((index, count): (usize, impl TryInto<u64>)) -> Option<(N, u64)> {
    keyed((index.try_into().ok()?, count))
}

impl<N, T: TryInto<u64>> Entries<N> for BTreeMap<N, T> {
    fn entries(self) -> impl Iterator<Item = Option<(N, u64)>> {
        self.into_iter().map(keyed)
    }
}

impl<N, T: TryInto<u64>, S> Entries<N> for HashMap<N, T, S> {
    fn entries(self) -> impl Iterator<Item = Option<(N, u64)>> {
        self.into_iter().map(keyed)
    }
}

impl<N: TryFrom<usize>, T: TryInto<u64>> Entries<N> for Vec<T> {
    fn entries(self) -> impl Iterator<Item = Option<(N, u64)>> {
        self.into_iter().enumerate().map(numbered)
    }
}

impl<N: TryFrom<usize>, T: TryInto<u64>, const LEN: usize> Entries<N> for [T; LEN] {
    fn entries(self) -> impl Iterator<Item = Option<(N, u64)>> {
        self.into_iter().enumerate().map(numbered)
    }
}
