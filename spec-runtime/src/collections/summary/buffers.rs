//! The digests of the long flat buffers that this thread summarised last.
//!
//! A buffer has no room for a digest, yet one that no step writes is shared by many states. It is
//! known here by its address, and a clone of it keeps that address from being written or reused.

use std::cell::RefCell;

use ecow::EcoVec;

use super::{Digest, digest_of};
use crate::value::Repr;

const CAPACITY: usize = 64;

/// A buffer's address and length, and the base of its digest.
type Identity = (usize, usize, Digest);

trait Buffer {
    /// Whether no collection holds it any more.
    fn is_abandoned(&mut self) -> bool;
}

impl<T: Repr> Buffer for EcoVec<T> {
    fn is_abandoned(&mut self) -> bool {
        self.is_unique()
    }
}

struct Known {
    identity: Identity,
    digest: Digest,
    buffer: Box<dyn Buffer>,
}

thread_local! {
    /// The last to be used is last.
    static KNOWN: RefCell<Vec<Known>> = const { RefCell::new(Vec::new()) };
}

/// As [`digest_of`].
pub(super) fn digest<T: Repr>(items: &EcoVec<T>, base: Digest, scratch: &mut Vec<u8>) -> Digest {
    let identity = (items.as_ptr().addr(), items.len(), base);
    recall(identity).unwrap_or_else(|| {
        let digest = digest_of(items, base, scratch);
        let buffer = Box::new(items.clone());
        remember(Known {
            identity,
            digest,
            buffer,
        });
        digest
    })
}

fn recall(identity: Identity) -> Option<Digest> {
    KNOWN.with_borrow_mut(|all| {
        let index = all.iter().rposition(|known| known.identity == identity)?;
        all[index..].rotate_left(1);
        Some(all.last()?.digest)
    })
}

fn remember(known: Known) {
    KNOWN.with_borrow_mut(|all| {
        all.retain_mut(|known| !known.buffer.is_abandoned());
        if all.len() == CAPACITY {
            all.remove(0);
        }
        all.push(known);
    });
}
