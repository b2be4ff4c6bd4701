//! Which operations a cut-down history must keep together, so that it tells what really happened.
//!
//! Without its writer, a value seems to come from nowhere. Without its release, an acquire seems to
//! hold the lock still. These dependencies only choose among histories that a search rejects, so a
//! wrong dependency can't change a verdict.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Object;
use super::search::Search;
use crate::Value;
use crate::value::codec::encoded;

/// What an operation of a built-in object does with one value.
pub struct Touch {
    how: Use,
    /// A hash of the key that holds the value.
    place: u64,
    value: Vec<u8>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Use {
    Writes,
    Reads,
    /// Reads a string that several operations wrote, each a piece.
    ReadsPieces,
    /// Reads a value and removes it: the oldest copy, the newest, or all.
    TakesOldest,
    TakesNewest,
    TakesAll,
}

impl Use {
    pub(crate) fn of(self, value: &impl Value) -> Touch {
        self.of_bytes(encoded(value))
    }

    pub(crate) fn of_bytes(self, value: Vec<u8>) -> Touch {
        Touch {
            how: self,
            place: 0,
            value,
        }
    }
}

impl Touch {
    /// Moves this touch under `key`.
    pub(crate) fn at(mut self, key: &impl Value) -> Self {
        self.place = xxh3_64_with_seed(&encoded(key), self.place);
        self
    }

    fn hash_of(&self, value: &[u8]) -> u64 {
        xxh3_64_with_seed(value, self.place)
    }
}

/// For each operation, the operations that it is linked to.
#[derive(Default)]
pub(super) struct Dependencies(HashMap<usize, Vec<usize>>);

impl Dependencies {
    /// The operations in `from`, and all that they reach through operations that `is_open` admits.
    pub(super) fn reach(
        &self,
        from: &[usize],
        is_open: impl Fn(&usize) -> bool,
    ) -> BTreeSet<usize> {
        let mut reached = BTreeSet::from_iter(from.iter().copied());
        let mut stack = from.to_vec();
        while let Some(op) = stack.pop() {
            let others = self.0.get(&op).into_iter().flatten();
            stack.extend(others.filter(|other| is_open(other) && reached.insert(**other)));
        }
        reached
    }
}

#[derive(Default)]
pub(super) struct Evidence {
    /// For each operation, the operations that must stay if it stays.
    pub(super) needs: Dependencies,
    /// For each operation, the operations that must go if it goes.
    pub(super) needed_by: Dependencies,
}

/// The operations that wrote one value.
#[derive(Default)]
struct Writers {
    /// The writers in the order whose copy of the value hasn't been taken.
    untaken: VecDeque<usize>,
    /// The last writer in the order.
    last: Option<usize>,
    /// The writers outside the order, sorted by call. So is `indeterminate`.
    returned: Vec<usize>,
    indeterminate: Vec<usize>,
}

impl Evidence {
    /// Finds the dependencies among `ops`, given their longest valid `order`.
    pub(super) fn new<O: Object>(search: &Search<'_, O>, ops: &[usize], order: &[usize]) -> Self {
        let operations = &search.history.operations;
        let touches = |op: usize| {
            let operation = &operations[op];
            search.object.touches(&operation.op, operation.ret())
        };
        let placed: HashSet<_> = order.iter().collect();
        let outside = || ops.iter().copied().filter(|op| !placed.contains(op));
        let mut evidence = Self::default();
        let mut table = HashMap::<u64, Writers>::new();
        let mut lengths = BTreeSet::new();

        let inside = order.iter().map(|op| (*op, true));
        for (op, is_placed) in inside.chain(outside().map(|op| (op, false))) {
            for touch in touches(op) {
                let writers = table.entry(touch.hash_of(&touch.value)).or_default();
                if touch.how == Use::Writes {
                    lengths.insert(touch.value.len());
                }
                match (touch.how, is_placed) {
                    (_, true) => evidence.follow(op, touch.how, writers),
                    (Use::Writes, _) if operations[op].end.is_some() => writers.returned.push(op),
                    (Use::Writes, _) => writers.indeterminate.push(op),
                    _ => {}
                }
            }
        }

        for op in outside() {
            let Some((end, _)) = operations[op].end else {
                continue;
            };
            let is_in_time = |writer: &usize| operations[*writer].call < end;
            for touch in touches(op) {
                let values = match touch.how {
                    Use::Writes => continue,
                    Use::ReadsPieces => pieces(&touch, &lengths, &table),
                    _ => vec![touch.hash_of(&touch.value)],
                };
                let mut copies = HashMap::new();
                for value in values {
                    let copy = copies
                        .entry(value)
                        .and_modify(|count| *count += 1)
                        .or_insert(0);
                    for writer in table[&value].sources(*copy, is_in_time) {
                        evidence.add_dependency(op, writer);
                    }
                }
            }
        }
        evidence
    }

    /// Notes what the next operation of the order does with a value.
    fn follow(&mut self, op: usize, how: Use, writers: &mut Writers) {
        let untaken = &mut writers.untaken;
        let taken = match how {
            Use::Writes => {
                writers.last = Some(op);
                return untaken.push_back(op);
            }
            Use::Reads => {
                return untaken
                    .back()
                    .into_iter()
                    .for_each(|it| self.add_dependency(op, *it));
            }
            // This read can't be placed without its pieces, so it goes when any piece goes.
            Use::ReadsPieces => return,
            Use::TakesOldest => Vec::from_iter(untaken.pop_front()),
            Use::TakesNewest => Vec::from_iter(untaken.pop_back()),
            Use::TakesAll => untaken.drain(..).collect(),
        };
        for writer in taken {
            self.add_dependency(op, writer);
            self.add_dependency(writer, op);
        }
    }

    fn add_dependency(&mut self, op: usize, needed: usize) {
        self.needs.0.entry(op).or_default().push(needed);
        self.needed_by.0.entry(needed).or_default().push(op);
    }
}

impl Writers {
    /// The writers from which an operation outside the order may have got this copy of the value: a
    /// writer in the order, or an unplaced writer, as in a cycle. If there is neither, any writer
    /// is of interest, even if it was called too late.
    fn sources(&self, copy: usize, is_in_time: impl Fn(&usize) -> bool) -> Vec<usize> {
        let in_time = |ops: &[usize]| {
            let early = &ops[..ops.partition_point(&is_in_time)];
            early.iter().nth_back(copy).copied()
        };
        let placed = self.untaken.iter().nth_back(copy).copied().or(self.last);
        let likely = Vec::from_iter(placed.into_iter().chain(in_time(&self.returned)));
        if !likely.is_empty() {
            return likely;
        }
        let first = self.returned.first().or(self.indeterminate.first());
        Vec::from_iter(in_time(&self.indeterminate).or(first.copied()))
    }

    fn is_empty(&self) -> bool {
        self.last.is_none() && self.returned.is_empty() && self.indeterminate.is_empty()
    }
}

/// Splits a string into written values, taking the longest that fits at each point.
fn pieces(read: &Touch, lengths: &BTreeSet<usize>, table: &HashMap<u64, Writers>) -> Vec<u64> {
    /// Trying more lengths at each point would make a long string slow.
    const MAX_LENGTHS: usize = 64;
    let mut found = Vec::new();
    let mut rest = read.value.as_slice();
    while !rest.is_empty() {
        let fitting = lengths.range(1..=rest.len()).take(MAX_LENGTHS);
        let hashes = fitting.map(|length| (*length, read.hash_of(&rest[..*length])));
        let piece = hashes
            .filter(|(_, hash)| table.get(hash).is_some_and(|writers| !writers.is_empty()))
            .last();
        found.extend(piece.map(|(_, hash)| hash));
        rest = &rest[piece.map_or(1, |(length, _)| length)..];
    }
    found
}
