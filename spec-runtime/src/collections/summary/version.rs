//! The versions of a tree, each linked to the version that it was made from.

use std::mem;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::{Digest, hash};
use crate::value::Repr;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Added,
    Removed,
    /// The item was lent out to be written. It counts as removed until its new value is added.
    Lent,
}

pub(super) struct Change<T> {
    pub(super) kind: Kind,
    /// An item of a sequence keeps its position when others come and go at the front. Every entry
    /// of a map is at 0.
    pub(super) position: i64,
    pub(super) item: T,
}

impl<T: Repr> Change<T> {
    /// What this change adds to a digest.
    pub(super) fn term(&self, scratch: &mut Vec<u8>) -> Digest {
        let term = hash(&self.item, scratch).moved(self.position);
        match self.kind {
            Kind::Added => term,
            Kind::Removed | Kind::Lent => Digest::ZERO.minus(term),
        }
    }
}

pub(super) struct Version<T> {
    /// The change that made this version, unless it is an origin.
    pub(super) change: Option<Change<T>>,
    link: Mutex<Link<T>>,
}

/// Where a version's digest is to be found.
#[derive(Clone)]
pub(super) enum Link<T> {
    /// Only the items can give it.
    Origin,
    After(Arc<Version<T>>),
    /// It has been worked out, and the earlier versions have been let go.
    Known(Digest),
}

impl<T> Version<T> {
    pub(super) fn new(change: Option<Change<T>>, link: Link<T>) -> Arc<Self> {
        let link = Mutex::new(link);
        Arc::new(Self { change, link })
    }

    pub(super) fn link(&self) -> MutexGuard<'_, Link<T>> {
        self.link.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn replace_link(&self, link: Link<T>) -> Link<T> {
        mem::replace(&mut self.link(), link)
    }
}

impl<T: Repr> Version<T> {
    /// Works out the digests of this version and of all before it, so that going back costs nothing
    /// more. If none of them is known yet, `from_items` must give this version's.
    pub(super) fn digest(
        self: &Arc<Self>,
        scratch: &mut Vec<u8>,
        from_items: impl FnOnce(&mut Vec<u8>) -> Digest,
    ) -> Digest {
        // Each version that is passed comes with what the later changes add up to.
        let mut passed = Vec::new();
        let mut later = Digest::ZERO;
        let mut version = Arc::clone(self);
        let digest = loop {
            let link = version.link().clone();
            passed.push((Arc::clone(&version), later));
            match (link, &version.change) {
                (Link::Known(digest), _) => break digest.plus(later),
                (Link::After(earlier), Some(change)) => {
                    later = later.plus(change.term(scratch));
                    version = earlier;
                }
                _ => break from_items(scratch),
            }
        };
        for (version, later) in passed {
            version.replace_link(Link::Known(digest.minus(later)));
        }
        digest
    }
}

/// Dropping a long chain by recursion would overflow the stack.
impl<T> Drop for Version<T> {
    fn drop(&mut self) {
        let mut link = self.replace_link(Link::Origin);
        while let Link::After(earlier) = link
            && let Some(earlier) = Arc::into_inner(earlier)
        {
            link = earlier.replace_link(Link::Origin);
        }
    }
}
