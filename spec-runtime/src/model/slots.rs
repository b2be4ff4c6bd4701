//! A state's canonical encoding, as a row of *slots*: one for each global variable and one for
//! each process instance. A successor is encoded by replacing only the slots that its step changed,
//! and a state is decoded by reading only those in which it differs from the one before.
//!
//! Process ids are constants, so they are left out. A footprint's [`super::footprint::Slot`] is
//! finer: it lies within one of these slots, or covers several whole.

use crate::model::step::stepper::Origin;
use crate::value::Repr;
use crate::value::codec::{SLACK, append, unshared};
use crate::{Map, Model};

/// Encodes a state, slot by slot.
pub struct Storer<'a> {
    out: &'a mut Vec<u8>,
    layout: Option<&'a mut Layout>,
}

/// Appends the encoding of a state.
#[inline]
pub(crate) fn store<M: Model>(state: &M::State, out: &mut Vec<u8>) {
    M::store(state, &mut Storer { out, layout: None });
}

impl Storer<'_> {
    /// Stores a global variable or a single process.
    #[inline]
    pub fn one<T: Repr>(&mut self, value: &T) {
        self.part([value]);
    }

    /// Stores each instance of a process.
    #[inline]
    pub fn each<K: Repr, V: Repr>(&mut self, instances: &Map<K, V>) {
        self.part(instances.values());
    }

    #[inline]
    fn part<'v, T: Repr>(&mut self, values: impl IntoIterator<Item = &'v T>) {
        if let Some(layout) = &mut self.layout {
            layout.first_slots.push(layout.bounds.len() - 1);
        }
        for value in values {
            value.encode(self.out);
            if let Some(layout) = &mut self.layout {
                layout.bounds.push(self.out.len());
            }
        }
    }
}

/// Where the slots are in one encoding.
pub(crate) struct Layout {
    /// The first slot of each global variable and of each process.
    first_slots: Vec<usize>,
    /// Where each slot begins, and then where the last ends.
    bounds: Vec<usize>,
    /// The encoding, followed by [`SLACK`] bytes of padding.
    bytes: Vec<u8>,
    /// The encoding that was loaded before, whose buffer is reused.
    previous: Vec<u8>,
}

impl Layout {
    /// Encodes a successor of this layout's state, by replacing the slots that `changed`.
    #[inline(always)]
    pub(crate) fn splice<M: Model>(
        &self,
        state: &M::State,
        origin: Origin,
        changed: u64,
        out: &mut Vec<u8>,
    ) {
        let mut splicer = Splicer {
            layout: self,
            copied: 0,
            out,
        };
        M::splice(state, origin, changed, &mut splicer);
        splicer.copy_to(self.bytes.len() - SLACK);
    }
}

/// Copies an encoding, with some slots replaced in ascending order.
pub struct Splicer<'a> {
    layout: &'a Layout,
    copied: usize,
    out: &'a mut Vec<u8>,
}

impl Splicer<'_> {
    /// Replaces a global variable, which is also the slot at this index.
    #[inline(always)]
    pub fn global<T: Repr>(&mut self, slot: usize, value: &T) {
        self.skip(slot);
        value.encode(self.out);
    }

    /// Replaces one instance of a process.
    #[inline(always)]
    pub fn instance<T: Repr>(&mut self, part: usize, instance: usize, value: &T) {
        self.global(self.layout.first_slots[part] + instance, value);
    }

    /// Replaces every instance of a process.
    #[inline]
    pub fn instances<K: Repr, V: Repr>(&mut self, part: usize, instances: &Map<K, V>) {
        for (instance, value) in instances.values().enumerate() {
            self.instance(part, instance, value);
        }
    }

    #[inline(always)]
    fn skip(&mut self, slot: usize) {
        let end = self.layout.bounds[slot + 1];
        let start = self.layout.bounds[slot];
        if start != self.copied {
            self.copy_to(start);
        }
        self.copied = end;
    }

    #[inline(always)]
    fn copy_to(&mut self, end: usize) {
        append(
            &self.layout.bytes[self.copied..],
            end - self.copied,
            self.out,
        );
    }
}

/// A decoded state, with a copy for steps to write to.
pub(crate) struct Loaded<M: Model> {
    pub(crate) state: M::State,
    /// Code that writes to this copy must make it equal to `state` again.
    pub(crate) scratch: M::State,
    pub(crate) layout: Layout,
}

impl<M: Model> Loaded<M> {
    /// `example` may be any state, since only its process ids are kept.
    pub(crate) fn new(example: &M::State) -> Self {
        let mut layout = Layout {
            first_slots: Vec::new(),
            bounds: vec![0],
            bytes: Vec::new(),
            previous: Vec::new(),
        };
        let mut bytes = Vec::new();
        M::store(
            example,
            &mut Storer {
                out: &mut bytes,
                layout: Some(&mut layout),
            },
        );
        bytes.extend([0; SLACK]);
        layout.bytes = bytes;
        Self {
            state: unshared(example),
            scratch: unshared(example),
            layout,
        }
    }

    #[inline]
    pub(crate) fn load(&mut self, bytes: &[u8]) -> &M::State {
        let layout = &mut self.layout;
        std::mem::swap(&mut layout.bytes, &mut layout.previous);
        layout.bytes.clear();
        layout.bytes.extend_from_slice(bytes);
        layout.bytes.extend_from_slice(&[0; SLACK]);
        let mut loader = Loader {
            input: &layout.bytes,
            length: layout.bytes.len(),
            earlier: &layout.previous,
            start: 0,
            agree_until: common_prefix(&layout.bytes, &layout.previous),
            ends: &mut layout.bounds[1..],
        };
        M::load(&mut self.state, &mut self.scratch, &mut loader);
        &self.state
    }
}

/// Decodes the slots of a state that differ from those of an earlier one.
pub struct Loader<'a> {
    input: &'a [u8],
    length: usize,
    earlier: &'a [u8],
    /// Where the next slot begins in `earlier`.
    start: usize,
    /// From `start` up to this offset, `earlier` is known to agree with `input`.
    agree_until: usize,
    /// Where each remaining slot ends in `earlier`, to be replaced by where it ends now.
    ends: &'a mut [usize],
}

impl Loader<'_> {
    /// Loads a global variable or a single process.
    #[inline(always)]
    pub fn one<T: Repr>(&mut self, value: &mut T, copy: &mut T) {
        let [end, later @ ..] = std::mem::take(&mut self.ends) else {
            unreachable!("every state has the same slots")
        };
        // No encoding is a prefix of another. So if the input begins with the slot's earlier bytes,
        // the slot's value is unchanged.
        if *end <= self.agree_until {
            self.input = &self.input[*end - self.start..];
        } else {
            value.decode_into(&mut self.input);
            copy.assign(value);
            self.agree_until = *end + common_prefix(self.input, &self.earlier[*end..]);
        }
        self.start = *end;
        *end = self.length - self.input.len();
        self.ends = later;
    }

    /// Loads each instance of a process.
    #[inline(always)]
    pub fn each<K: Repr, V: Repr>(&mut self, instances: &mut Map<K, V>, copies: &mut Map<K, V>) {
        for (instance, copy) in instances.flat_mut().iter_mut().zip(copies.flat_mut()) {
            self.one(&mut instance.1, &mut copy.1);
        }
    }
}

/// The length of the common prefix. It may be too short by the last 15 bytes of the shorter slice.
#[inline]
fn common_prefix(these: &[u8], those: &[u8]) -> usize {
    let these = these.as_chunks().0;
    let those = those.as_chunks().0;
    let words = these.len().min(those.len());
    for word in 0..words {
        let difference = u128::from_le_bytes(these[word]) ^ u128::from_le_bytes(those[word]);
        if difference != 0 {
            return 16 * word + difference.trailing_zeros() as usize / 8;
        }
    }
    16 * words
}
