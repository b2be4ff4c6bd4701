//! A state's canonical encoding, as a row of *slots*: one for each global variable and one for
//! each process instance. A successor is encoded by replacing only the slots that its step changed.
//!
//! Process ids are constants, so they are left out.

use crate::Map;
use crate::value::Repr;

/// Encodes a state, slot by slot.
pub struct Storer<'a> {
    pub(crate) out: &'a mut Vec<u8>,
    /// If present, receives the number of slots in each part.
    pub(crate) widths: Option<&'a mut Vec<usize>>,
}

impl Storer<'_> {
    /// Stores a global variable or a single process.
    #[inline]
    pub fn one<T: Repr>(&mut self, value: &T) {
        value.encode(self.out);
        if let Some(widths) = &mut self.widths {
            widths.push(1);
        }
    }

    /// Stores each instance of a process.
    #[inline]
    pub fn each<K: Repr, V: Repr>(&mut self, instances: &Map<K, V>) {
        for variables in instances.values() {
            variables.encode(self.out);
        }
        if let Some(widths) = &mut self.widths {
            widths.push(instances.len());
        }
    }
}

/// Decodes a state, slot by slot.
pub struct Loader<'a> {
    input: &'a [u8],
    length: usize,
    /// Receives the offset at which each slot ends.
    ends: std::slice::IterMut<'a, usize>,
}

impl<'a> Loader<'a> {
    #[inline]
    pub(crate) fn new(input: &'a [u8], ends: &'a mut [usize]) -> Self {
        Self {
            input,
            length: input.len(),
            ends: ends.iter_mut(),
        }
    }

    /// Loads a global variable or a single process.
    #[inline]
    pub fn one<T: Repr>(&mut self, value: &mut T) {
        value.decode_into(&mut self.input);
        if let Some(end) = self.ends.next() {
            *end = self.length - self.input.len();
        }
    }

    /// Loads each instance of a process.
    #[inline]
    pub fn each<K: Repr, V: Repr>(&mut self, instances: &mut Map<K, V>) {
        for (_, variables) in instances.flat_mut() {
            self.one(variables);
        }
    }
}
