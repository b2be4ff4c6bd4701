//! What a collection holds when it isn't flat: a tree, or a watched copy of another collection.
//!
//! Code for the flat tier already turns here for whatever it doesn't find in its buffer. A watched
//! collection leaves that buffer empty, so no read gets past its watch.

use super::summary::Tracked;
use super::tiers::{Tiers, Tree};
use crate::value::watch::Watch;

/// A collection's buffer, and its tree. The buffer is empty if there is a tree.
pub(super) type View<'a, T, R> = (&'a [T], Option<&'a R>);

#[derive(Clone)]
pub(super) enum Upper<T, R> {
    Tree(Tracked<T, R>),
    /// The tiers within are never watched themselves.
    Watched(Watch, Tiers<T, R>),
}

impl<T: Clone, R: Tree<T>> Upper<T, R> {
    /// The items, for a use that `tell` describes to any watch.
    #[inline]
    pub(super) fn read(&self, tell: impl FnOnce(&Watch)) -> View<'_, T, R> {
        match self {
            Self::Tree(tracked) => (&[], Some(&tracked.tree)),
            Self::Watched(watch, tiers) => {
                tell(watch);
                tiers.whole()
            }
        }
    }

    /// The items, for a use that may depend on all of them.
    #[cold]
    pub(super) fn whole(&self) -> View<'_, T, R> {
        self.read(Watch::read_whole)
    }

    #[cold]
    pub(super) fn len(&self) -> usize {
        let (flat, tree) = self.whole();
        tree.map_or(flat.len(), R::len)
    }
}
