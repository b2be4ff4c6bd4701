//! What one piece of code gave, by the values of the slots that it touched.
//!
//! An answer is good for every state that agrees with its own on those slots. Which slots they are
//! isn't known before the code has run, so answers are kept in a tree. Each node looks at more
//! slots than the one above, and an answer lies in the first that has all that it touched.
//!
//! Many states go down the tree side by side, with no branch on what they find, so that the
//! processor neither guesses nor waits for one entry at a time.

use std::hint::select_unpredictable;

use super::numbering::Numbering;
use super::slots::SlotSet;
use crate::search::packed::{TOP_BIT, resized};
use crate::tables::{WordMap, map_bytes, vec_bytes};

/// Every answer is below this, and any number from here on means that there is none.
pub(super) const UNKNOWN: u32 = 1 << 30;

/// A lookup that is under way is this, plus its node, plus [`PROBE`] for each entry that it has
/// passed there. It has the bit of [`UNKNOWN`].
const CURSOR: u32 = 3 << 30;
const PROBE: u32 = 1 << 16;
/// A lookup gives up after this many entries, long before its cursor could overflow.
const MAX_PROBES: usize = 1 << 10;

#[derive(Clone, Copy)]
struct Entry<const W: usize> {
    /// The bits of a state that the node looks at.
    key: [u64; W],
    /// An answer, or a cursor at the next node.
    next: u32,
    /// The bits that a cursor keeps when it passes this entry. A free entry ends the lookup.
    passing: u32,
}

impl<const W: usize> Entry<W> {
    /// No state has the top bit.
    const FREE: Self = Self {
        key: [TOP_BIT; W],
        next: UNKNOWN,
        passing: UNKNOWN,
    };

    fn is_free(&self) -> bool {
        self.passing == UNKNOWN
    }
}

/// A hash table with linear probing, whose length is a power of two.
struct Node<const W: usize> {
    /// The bits of its `slots`.
    mask: [u64; W],
    /// How far to shift a hash to get a place among the entries.
    shift: u32,
    count: u32,
    entries: Vec<Entry<W>>,
    slots: SlotSet,
}

impl<const W: usize> Node<W> {
    const FIRST_LENGTH: usize = 16;

    fn new(slots: SlotSet, numbering: &Numbering<'_>) -> Self {
        Self {
            mask: resized(&numbering.mask(slots)),
            shift: u64::BITS - Self::FIRST_LENGTH.ilog2(),
            count: 0,
            entries: vec![Entry::FREE; Self::FIRST_LENGTH],
            slots,
        }
    }

    #[inline(always)]
    fn key(&self, state: &[u64; W]) -> [u64; W] {
        std::array::from_fn(|word| state[word] & self.mask[word])
    }

    #[inline(always)]
    fn place(&self, key: &[u64; W], probes: usize) -> usize {
        let fold = |hash: u64, word: &u64| {
            (hash.rotate_left(26) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
        };
        ((key.iter().fold(0, fold) >> self.shift) as usize + probes) & (self.entries.len() - 1)
    }

    /// Moves a cursor in this node on by one entry.
    #[inline(always)]
    fn advance(&self, cursor: u32, state: &[u64; W]) -> u32 {
        let key = self.key(state);
        let entry = &self.entries[self.place(&key, (cursor % UNKNOWN / PROBE) as usize)];
        let difference = (0..W).fold(0, |bits, word| bits | entry.key[word] ^ key[word]);
        select_unpredictable(
            difference == 0,
            entry.next,
            (cursor + PROBE) & entry.passing,
        )
    }

    /// The entry for this state, or else the free one where it belongs.
    fn entry(&mut self, state: &[u64; W]) -> &mut Entry<W> {
        let key = self.key(state);
        let mut index = self.place(&key, 0);
        while !self.entries[index].is_free() && self.entries[index].key != key {
            index = (index + 1) & (self.entries.len() - 1);
        }
        &mut self.entries[index]
    }

    fn set(&mut self, state: &[u64; W], next: u32) {
        let entry = Entry {
            key: self.key(state),
            next,
            passing: u32::MAX,
        };
        let old = std::mem::replace(self.entry(state), entry);
        self.count += u32::from(old.is_free());
        // Short probes are worth more than memory while the table is small.
        let length = self.entries.len();
        let sparseness = match length {
            ..2_048 => 8,
            2_048..32_768 => 4,
            _ => 2,
        };
        if self.count as usize * sparseness > length {
            self.shift -= 1;
            let old = std::mem::replace(&mut self.entries, vec![Entry::FREE; 2 * length]);
            for entry in old.into_iter().filter(|it| !it.is_free()) {
                *self.entry(&entry.key) = entry;
            }
        }
    }
}

#[derive(Default)]
pub(super) struct Answers<const W: usize> {
    nodes: Vec<Node<W>>,
    root: usize,
    by_slots: WordMap<usize, SlotSet>,
    /// How much the nodes' entries take.
    entry_bytes: usize,
}

impl<const W: usize> Answers<W> {
    pub(super) fn size(&self) -> usize {
        self.entry_bytes + vec_bytes(&self.nodes) + map_bytes(&self.by_slots)
    }

    #[inline(always)]
    fn advance(&self, cursor: u32, state: &[u64; W]) -> u32 {
        self.nodes[(cursor % PROBE) as usize].advance(cursor, state)
    }

    pub(super) fn get(&self, state: &[u64; W]) -> Option<u32> {
        let mut cursor = self.nodes.first().map(|_| CURSOR + self.root as u32)?;
        for _ in 0..MAX_PROBES {
            cursor = self.advance(cursor, state);
            if cursor < CURSOR {
                break;
            }
        }
        Some(cursor).filter(|answer| *answer < UNKNOWN)
    }

    /// Writes each state's answer, or else a number that is at least [`UNKNOWN`].
    pub(super) fn get_all(&self, states: &[[u64; W]], answers: &mut [u32]) {
        const TOGETHER: usize = u64::BITS as usize;
        let Some(root) = self.nodes.get(self.root) else {
            return answers.fill(UNKNOWN);
        };
        for (states, cursors) in states.chunks(TOGETHER).zip(answers.chunks_mut(TOGETHER)) {
            let open = Self::start(root, self.root as u16, states, cursors);
            if open != 0 {
                self.finish(open, states, cursors);
            }
        }
    }

    /// Takes the first step of each lookup, and gives a bit for each that is still under way.
    #[inline(never)]
    fn start(root: &Node<W>, index: u16, states: &[[u64; W]], cursors: &mut [u32]) -> u64 {
        let mut open = 0;
        for (state, cursor) in states.iter().zip(cursors).rev() {
            *cursor = root.advance(CURSOR + u32::from(index), state);
            open = 2 * open + u64::from(*cursor >> 31);
        }
        open
    }

    #[inline(never)]
    fn finish(&self, mut open: u64, states: &[[u64; W]], cursors: &mut [u32]) {
        let cursors = &mut cursors[..states.len()];
        for _ in 1..MAX_PROBES {
            let mut left = std::mem::take(&mut open);
            if left == 0 {
                return;
            }
            while left != 0 {
                let at = left.trailing_zeros() as usize;
                cursors[at] = self.advance(cursors[at], &states[at]);
                open |= u64::from(cursors[at] >> 31) << at;
                left &= left - 1;
            }
        }
    }

    /// Keeps an answer, unless there would be too many nodes.
    pub(super) fn insert(
        &mut self,
        state: &[u64; W],
        touched: SlotSet,
        answer: u32,
        numbering: &Numbering<'_>,
    ) {
        if let Some(node) = self.way_to(state, touched, numbering) {
            self.set(node, state, answer);
        }
    }

    /// Leads this state down to a node that looks at all that was `touched`.
    fn way_to(
        &mut self,
        state: &[u64; W],
        touched: SlotSet,
        numbering: &Numbering<'_>,
    ) -> Option<usize> {
        match self.nodes.get(self.root).map(|root| root.slots) {
            Some(slots) if slots.is_within(touched) => {}
            slots => self.root = self.node(slots.unwrap_or(touched) & touched, numbering)?,
        }
        let mut at = self.root;
        while !touched.is_within(self.nodes[at].slots) {
            let here = self.nodes[at].slots;
            let known = self.nodes[at].entry(state).next.checked_sub(CURSOR);
            let known = known.map(|next| (next as usize, self.nodes[next as usize].slots));
            // The next node is to look only at slots that every run which comes to it touches.
            let wanted = here | touched;
            let common = known.map_or(wanted, |(_, slots)| slots & wanted);
            let slots = if common == here { wanted } else { common };
            at = match known.filter(|(_, known)| *known == slots) {
                Some((next, _)) => next,
                None => {
                    let next = self.node(slots, numbering)?;
                    self.set(at, state, CURSOR + next as u32);
                    next
                }
            };
        }
        Some(at)
    }

    fn set(&mut self, node: usize, state: &[u64; W], next: u32) {
        let node = &mut self.nodes[node];
        self.entry_bytes -= vec_bytes(&node.entries);
        node.set(state, next);
        self.entry_bytes += vec_bytes(&node.entries);
    }

    fn node(&mut self, slots: SlotSet, numbering: &Numbering<'_>) -> Option<usize> {
        let next = Some(self.nodes.len()).filter(|next| *next < PROBE as usize)?;
        Some(*self.by_slots.entry(slots).or_insert_with(|| {
            self.nodes.push(Node::new(slots, numbering));
            self.entry_bytes += vec_bytes(&self.nodes[next].entries);
            next
        }))
    }

    /// Takes in the bits that slots have gained. It must come before any state that has one set.
    pub(super) fn refresh(&mut self, numbering: &Numbering<'_>) {
        for node in &mut self.nodes {
            node.mask = resized(&numbering.mask(node.slots));
        }
    }
}
