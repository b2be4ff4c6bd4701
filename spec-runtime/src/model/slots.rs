//! A state's canonical encoding, as a row of *slots*: one for each global variable and one for
//! each process instance. A successor is encoded by replacing only the slots that its step changed.
//!
//! Process ids are constants, so they are left out.

use crate::step::stepper::{GLOBAL_BITS, Origin};
use crate::value::Repr;
use crate::{Map, Model};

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
    fn new(input: &'a [u8], ends: &'a mut [usize]) -> Self {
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

/// Where the slots are in the encoding that was last loaded.
pub(crate) struct Layout {
    /// For each kind of step, the part that is its process, and that process's first slot.
    owners: Vec<(usize, usize)>,
    ends: Vec<usize>,
}

impl Layout {
    /// `example` is any state, for its process ids.
    pub(crate) fn of<M: Model>(example: &M::State) -> Self {
        let mut widths = Vec::new();
        M::store(
            example,
            &mut Storer {
                out: &mut Vec::new(),
                widths: Some(&mut widths),
            },
        );
        let owner = |part: usize| (part, widths[..part].iter().sum());
        let owners = M::INFO
            .steps
            .iter()
            .map(|step| step.part.map_or((0, 0), owner))
            .collect();
        Self {
            owners,
            ends: vec![0; widths.iter().sum()],
        }
    }

    #[inline]
    pub(crate) fn load<M: Model>(&mut self, state: &mut M::State, bytes: &[u8]) {
        M::load(state, &mut Loader::new(bytes, &mut self.ends));
    }

    /// Encodes a successor of the loaded state `old`, by replacing the slots that `changed`.
    #[inline]
    pub(crate) fn splice<M: Model>(
        &self,
        old: &[u8],
        state: &M::State,
        origin: Origin,
        changed: u64,
        out: &mut Vec<u8>,
    ) {
        let mut copied = 0;
        let mut replace = |slot: usize, part: usize, instance: usize| {
            let start = if slot == 0 { 0 } else { self.ends[slot - 1] };
            out.extend_from_slice(&old[copied..start]);
            M::store_slot(state, part, instance, out);
            copied = self.ends[slot];
        };
        let mut globals = changed as u32;
        while globals != 0 {
            let first = globals.trailing_zeros() as usize;
            globals &= globals - 1;
            let end = if first == GLOBAL_BITS - 1 {
                M::INFO.globals
            } else {
                first + 1
            };
            for global in first..end {
                replace(global, global, 0);
            }
        }
        if changed >> GLOBAL_BITS != 0 {
            let ((part, first), instance) =
                (self.owners[origin.kind as usize], origin.instance as usize);
            replace(first + instance, part, instance);
        }
        out.extend_from_slice(&old[copied..]);
    }
}
