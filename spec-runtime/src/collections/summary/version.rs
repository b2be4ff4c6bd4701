//! The versions of a tree, each linked to the version that it was made from.

use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::{Arc, OnceLock};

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
    /// What this version was made from, and how. An origin has only its items to go by.
    source: Option<(Earlier<T>, Change<T>)>,
    digest: Box<dyn Memo>,
}

enum Earlier<T> {
    Version(Arc<Version<T>>),
    /// The digest was known already, so the version could be let go.
    Digest(Digest),
}

/// Hides a cell from Clippy, which would warn every user who makes a state the key of a map.
trait Memo: Send + Sync + UnwindSafe + RefUnwindSafe {
    fn cell(&self) -> &OnceLock<Digest>;
}

impl Memo for OnceLock<Digest> {
    fn cell(&self) -> &Self {
        self
    }
}

impl<T> Version<T> {
    fn new(source: Option<(Earlier<T>, Change<T>)>) -> Arc<Self> {
        let digest = Box::new(OnceLock::new());
        Arc::new(Self { source, digest })
    }

    pub(super) fn origin() -> Arc<Self> {
        Self::new(None)
    }

    /// The version that `change` makes of this one.
    pub(super) fn then(self: &Arc<Self>, change: Change<T>) -> Arc<Self> {
        let earlier = match self.known_digest() {
            Some(digest) => Earlier::Digest(digest),
            None => Earlier::Version(Arc::clone(self)),
        };
        Self::new(Some((earlier, change)))
    }

    /// The change that made this version, unless it is an origin.
    pub(super) fn change(&self) -> Option<&Change<T>> {
        Some(&self.source.as_ref()?.1)
    }

    pub(super) fn known_digest(&self) -> Option<Digest> {
        self.digest.cell().get().copied()
    }
}

impl<T: Repr> Version<T> {
    /// Works out the digests of this version and of all before it, so that going back costs nothing
    /// more. If none of them is known yet, `from_items` must give this version's.
    pub(super) fn digest(
        &self,
        scratch: &mut Vec<u8>,
        from_items: impl FnOnce(&mut Vec<u8>) -> Digest,
    ) -> Digest {
        // Each version that is passed comes with what the later changes add up to.
        let mut passed = Vec::new();
        let mut later = Digest::ZERO;
        let mut version = self;
        let digest = loop {
            if let Some(digest) = version.known_digest() {
                break digest.plus(later);
            }
            passed.push((version.digest.cell(), later));
            let Some((earlier, change)) = &version.source else {
                break from_items(scratch);
            };
            later = later.plus(change.term(scratch));
            match earlier {
                Earlier::Version(earlier) => version = earlier,
                Earlier::Digest(digest) => break digest.plus(later),
            }
        };
        for (cell, later) in passed {
            cell.get_or_init(|| digest.minus(later));
        }
        digest
    }
}

/// Dropping a long chain by recursion would overflow the stack.
impl<T> Drop for Version<T> {
    fn drop(&mut self) {
        while let Some((Earlier::Version(earlier), _)) = self.source.take()
            && let Some(mut earlier) = Arc::into_inner(earlier)
        {
            self.source = earlier.source.take();
        }
    }
}
