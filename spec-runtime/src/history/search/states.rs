//! The object's states as numbers, with each step computed once.

use std::ops::Range;

use super::pieces::Pieces;
use super::{Allowance, Class};
use crate::Limit;
use crate::history::Object;
use crate::tables::{WordMap, map_bytes, vec_bytes};
use crate::value::Repr;

pub(super) struct States<'a, O: Object> {
    object: &'a O,
    classes: &'a [Class<'a, O>],
    interner: Pieces,
    /// Maps a state and a class to a range of `targets`.
    steps: WordMap<(u32, u32)>,
    pub(super) targets: Vec<u32>,
    /// The state that was last stepped from, decoded. The next step is likely to start there too.
    loaded: (u32, O::State),
    next: Vec<O::State>,
    encoding: Vec<u8>,
    pub(super) allowance: Allowance<'a>,
    /// Roughly, how many steps were looked up.
    pub(super) work: u64,
}

impl<'a, O: Object> States<'a, O> {
    pub(super) const INITIAL: u32 = 0;

    pub(super) fn new(
        object: &'a O,
        classes: &'a [Class<'a, O>],
        allowance: Allowance<'a>,
    ) -> Self {
        let initial = object.initial();
        let mut encoding = Vec::new();
        let mut interner = Pieces::default();
        initial.encode(&mut encoding);
        interner.intern(&mut encoding);
        Self {
            object,
            classes,
            interner,
            steps: WordMap::default(),
            targets: Vec::new(),
            loaded: (Self::INITIAL, initial),
            next: Vec::new(),
            encoding,
            allowance,
            work: 0,
        }
    }

    /// The range of `targets` that holds the states to which an operation of this class leads.
    #[inline]
    pub(super) fn step(&mut self, state: u32, class: u32) -> Result<Range<usize>, Limit> {
        self.work += 1;
        let key = u64::from(state) << 32 | u64::from(class);
        let (start, end) = match self.steps.get(&key) {
            Some(known) => *known,
            None => {
                let found = self.compute(state, class)?;
                self.steps.insert(key, found);
                found
            }
        };
        Ok(start as usize..end as usize)
    }

    fn compute(&mut self, state: u32, class: u32) -> Result<(u32, u32), Limit> {
        self.allowance.check(self.bytes())?;
        if self.loaded.0 != state {
            self.loaded.0 = state;
            self.loaded.1.decode_into(&mut &*self.interner.get(state));
        }
        let (op, ret) = self.classes[class as usize];
        self.object
            .try_step(&self.loaded.1, op, ret, &mut self.next)?;
        let start = self.targets.len() as u32;
        for next in self.next.drain(..) {
            self.encoding.clear();
            next.encode(&mut self.encoding);
            self.work += self.encoding.len() as u64 / 32;
            self.targets.push(self.interner.intern(&mut self.encoding));
        }
        Ok((start, self.targets.len() as u32))
    }

    pub(super) fn get(&self, state: u32) -> O::State {
        O::State::decode(&mut &*self.interner.get(state))
    }

    pub(super) fn bytes(&self) -> usize {
        self.interner.bytes() + map_bytes(&self.steps) + vec_bytes(&self.targets)
    }
}
