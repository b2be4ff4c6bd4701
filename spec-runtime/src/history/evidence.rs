//! Which operations a cut-down history must keep together, so that it tells what really happened.
//!
//! Without its writer, a value seems to come from nowhere. Without its release, an acquire seems to
//! hold the lock still. These ties only choose among histories that a search rejects, so a wrong
//! one can't change a verdict.

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::Object;
use super::objects::encoded;
use super::search::Search;
use crate::Value;

/// What an operation of a built-in object does with one value.
pub struct Touch {
    how: Use,
    /// A hash of the key at which the value is.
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
    /// The same, under a key.
    pub(crate) fn at(mut self, key: &impl Value) -> Self {
        self.place = xxh3_64_with_seed(&encoded(key), self.place);
        self
    }

    fn hash_of(&self, value: &[u8]) -> u64 {
        xxh3_64_with_seed(value, self.place)
    }
}

/// Operations by the others that they are tied to.
#[derive(Default)]
pub(super) struct Ties(HashMap<usize, Vec<usize>>);

impl Ties {
    /// These operations, with all that they lead to by way of those that `is_open` admits.
    pub(super) fn reach(
        &self,
        from: &[usize],
        is_open: impl Fn(&usize) -> bool,
    ) -> BTreeSet<usize> {
        let (mut reached, mut stack) = (BTreeSet::from_iter(from.iter().copied()), from.to_vec());
        while let Some(op) = stack.pop() {
            let others = self.0.get(&op).into_iter().flatten();
            stack.extend(others.filter(|other| is_open(other) && reached.insert(**other)));
        }
        reached
    }
}

#[derive(Default)]
pub(super) struct Evidence {
    /// What must stay if an operation does.
    pub(super) needs: Ties,
    /// What must go if an operation does.
    pub(super) needed_by: Ties,
}

/// The operations that wrote one value.
#[derive(Default)]
struct Writers {
    /// Those in the order, but for the ones whose copy has been taken.
    standing: VecDeque<usize>,
    /// The last one in the order.
    last: Option<usize>,
    /// Those outside the order, by their calls.
    returned: Vec<usize>,
    indeterminate: Vec<usize>,
}

impl Evidence {
    /// The ties among `ops`, of which `order` is the longest order that works.
    pub(super) fn new<O: Object>(search: &Search<'_, O>, ops: &[usize], order: &[usize]) -> Self {
        let operations = &search.history.operations;
        let touches = |op: usize| {
            search
                .object
                .touches(&operations[op].op, operations[op].ret())
        };
        let placed: HashSet<_> = order.iter().collect();
        let outside = || ops.iter().copied().filter(|op| !placed.contains(op));
        let (mut evidence, mut table) = (Self::default(), HashMap::<u64, Writers>::new());
        let mut lengths = BTreeSet::new();

        for (op, is_placed) in order
            .iter()
            .map(|op| (*op, true))
            .chain(outside().map(|op| (op, false)))
        {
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
                        evidence.tie(op, writer);
                    }
                }
            }
        }
        evidence
    }

    /// Notes what the next operation of the order does with a value.
    fn follow(&mut self, op: usize, how: Use, writers: &mut Writers) {
        let standing = &mut writers.standing;
        let taken = match how {
            Use::Writes => {
                writers.last = Some(op);
                return standing.push_back(op);
            }
            Use::Reads => return standing.back().into_iter().for_each(|it| self.tie(op, *it)),
            // Such a read can't be placed without its pieces, so it goes when one of them does.
            Use::ReadsPieces => return,
            Use::TakesOldest => Vec::from_iter(standing.pop_front()),
            Use::TakesNewest => Vec::from_iter(standing.pop_back()),
            Use::TakesAll => standing.drain(..).collect(),
        };
        for writer in taken {
            self.tie(op, writer);
            self.tie(writer, op);
        }
    }

    fn tie(&mut self, op: usize, needed: usize) {
        self.needs.0.entry(op).or_default().push(needed);
        self.needed_by.0.entry(needed).or_default().push(op);
    }
}

impl Writers {
    /// Where an operation outside the order may have got this copy of the value from: the order, or
    /// another that couldn't be placed, as in a cycle. Failing those, any writer is of interest,
    /// even one that was called too late.
    fn sources(&self, copy: usize, is_in_time: impl Fn(&usize) -> bool) -> Vec<usize> {
        let in_time = |ops: &[usize]| {
            let early = &ops[..ops.partition_point(&is_in_time)];
            early.iter().nth_back(copy).copied()
        };
        let placed = self.standing.iter().nth_back(copy).copied().or(self.last);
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

/// The written values that a string is made of, taking the longest at each point.
fn pieces(read: &Touch, lengths: &BTreeSet<usize>, table: &HashMap<u64, Writers>) -> Vec<u64> {
    /// To try more at each point would make a long string slow.
    const MAX_LENGTHS: usize = 64;
    let (mut found, mut rest) = (Vec::new(), read.value.as_slice());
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
