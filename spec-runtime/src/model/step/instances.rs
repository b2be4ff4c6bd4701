//! Reaching the variables of a process that has an instance for each id.
//!
//! A step holds its own instance's variables by `&mut`, and reads the others' from the state that
//! it began in, since it can't have changed them.

use std::borrow::{Borrow, Cow};

use crate::Map;
use crate::collections::MapIter;
use crate::value::Repr;

/// The instances that a stepper asks for: position, id and variables.
pub struct Instances<'a, K: Repr, V: Repr> {
    position: usize,
    entries: MapIter<'a, K, V>,
    one: Option<(usize, &'a K, &'a V)>,
}

impl<'a, K: Repr, V: Repr> Instances<'a, K, V> {
    #[inline(always)]
    pub(crate) fn all(instances: &'a Map<K, V>) -> Self {
        Self {
            position: 0,
            entries: instances.iter(),
            one: None,
        }
    }

    #[inline]
    pub(crate) fn at(instances: &'a Map<K, V>, position: usize) -> Self {
        let entry = instances.iter().nth(position);
        Self::at_most(entry.map(|(id, variables)| (position, id, variables)))
    }

    #[inline(always)]
    pub(crate) fn at_most(one: Option<(usize, &'a K, &'a V)>) -> Self {
        Self {
            position: 0,
            entries: MapIter::empty(),
            one,
        }
    }
}

impl<'a, K: Repr, V: Repr> Iterator for Instances<'a, K, V> {
    type Item = (usize, &'a K, &'a V);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let Some((me, variables)) = self.entries.next() else {
            return self.one.take();
        };
        self.position += 1;
        Some((self.position - 1, me, variables))
    }
}

/// The variables of the instance at `index`.
#[inline(always)]
pub fn instance<K: Repr, V: Repr>(all: &Map<K, V>, index: usize) -> &V {
    all.value_at(index)
}

/// The variables of the instance at `index`, to be restored.
#[inline(always)]
pub fn instance_mut<K: Repr, V: Repr>(all: &mut Map<K, V>, index: usize) -> &mut V {
    all.value_at_mut(index)
}

/// The variables of the instance that takes a step.
#[inline(always)]
pub fn own<'a, K: Repr, V: Repr>(all: &'a mut Map<K, V>, index: usize, me: &K) -> &'a mut V {
    all.instance_mut(index, me)
}

/// `process[id]` in the middle of a step that the instance `me` takes.
#[inline]
#[track_caller]
pub fn peer<'a, K: Repr, V: Repr>(
    old: &'a Map<K, V>,
    me: &K,
    own: &'a V,
    id: impl Borrow<K>,
) -> &'a V {
    if id.borrow().cmp(me).is_eq() {
        own
    } else {
        &old[id.borrow()]
    }
}

/// The id in `enabled!(process[id])`. Like any index, it must be there.
#[track_caller]
pub fn instance_id<K: Repr, V: Repr>(all: &Map<K, V>, id: impl Borrow<K>) -> &K {
    let Some((_, id, _)) = all.position(id.borrow()) else {
        panic!("no process has the id {:?}", id.borrow())
    };
    id
}

/// The whole process in the middle of a step that the instance `me` takes.
#[inline]
pub fn current<'a, K: Repr, V: Repr>(
    old: &'a Map<K, V>,
    me: &K,
    own: &'a V,
    written: bool,
) -> Cow<'a, Map<K, V>> {
    let mut all = Cow::Borrowed(old);
    if written {
        all.to_mut()[me] = own.clone();
    }
    all
}
