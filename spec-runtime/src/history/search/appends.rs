//! A guide for one string that is replaced and appended to.
//!
//! Overlapping appends have factorially many orders, but a read spells out the right one. The guide
//! only narrows a search that checks every step, so a wrong guess can't give a wrong verdict.

use std::collections::{BTreeSet, HashMap};

use super::plan::{NEVER, Shape};
use crate::tables::NONE;

/// What an operation does to the string at a key.
#[derive(Debug)]
pub struct TextRole<'a> {
    pub(crate) key: &'a str,
    /// The text that the operation wrote or read.
    pub(crate) text: Option<&'a str>,
    pub(crate) is_append: bool,
}

/// What the reads reveal about a write, or about the initial state.
#[derive(Clone, Copy)]
struct Write {
    /// The earliest return of a read that includes this write.
    seen_by: usize,
    /// The latest call of a read that ends with this write.
    current_until: usize,
    /// The append that directly follows this write, or `NONE`.
    next: u32,
    is_a_next: bool,
}

pub(super) struct AppendGuide {
    /// One entry for each operation, and then one for the initial state.
    writes: Vec<Write>,
}

impl AppendGuide {
    /// Builds the guide, and adjusts the shapes: an indeterminate write is due by the first read
    /// that includes it, or else is left out. `None` if a read can't be split into writes.
    pub(super) fn new(shapes: &[Shape], roles: &[TextRole<'_>]) -> Option<(Self, Vec<Shape>)> {
        /// More distinct lengths would make splitting a read into pieces slow.
        const MAX_LENGTHS: usize = 32;
        let mut pieces = HashMap::<_, Vec<usize>>::new();
        let mut lengths = BTreeSet::new();
        let is_write = |op: usize| !shapes[op].read_only;
        for (op, role) in roles.iter().enumerate().filter(|(op, _)| is_write(*op)) {
            let piece = role
                .text
                .filter(|text| !text.is_empty() && role.key == roles[0].key)?;
            lengths.insert(piece.len());
            pieces.entry((piece, role.is_append)).or_default().push(op);
            if lengths.len() > MAX_LENGTHS {
                return None;
            }
        }
        let unseen = Write {
            seen_by: NEVER,
            current_until: 0,
            next: NONE,
            is_a_next: false,
        };
        let mut writes = vec![unseen; shapes.len() + 1];
        for (shape, role) in shapes.iter().zip(roles).filter(|(it, _)| it.read_only) {
            let Some(mut rest) = role.text else { continue };
            let mut last = shapes.len();
            // Of the writes of one piece, the last to be called in time is the likeliest.
            let first_piece = |text: &str, is_append: bool| {
                lengths.iter().rev().find_map(|length| {
                    let ops = pieces.get(&(text.get(..*length)?, is_append))?;
                    ops[..ops.partition_point(|op| shapes[*op].call < shape.end)]
                        .last()
                        .copied()
                })
            };
            while !rest.is_empty() {
                // Most reads repeat a sequence of appends that an earlier read revealed.
                let known = writes[last].next as usize;
                let fits = roles
                    .get(known)
                    .and_then(|role| role.text)
                    .is_some_and(|piece| rest.starts_with(piece));
                let put = (last == shapes.len())
                    .then(|| first_piece(rest, false))
                    .flatten();
                let op = put
                    .or(fits.then_some(known))
                    .or_else(|| first_piece(rest, true))?;
                if roles[op].is_append {
                    writes[last].next = op as u32;
                    writes[op].is_a_next = true;
                }
                writes[op].seen_by = writes[op].seen_by.min(shape.end);
                rest = &rest[roles[op].text?.len()..];
                last = op;
            }
            writes[last].current_until = writes[last].current_until.max(shape.call);
        }

        let mut shapes = shapes.to_vec();
        let all = shapes.iter_mut().zip(&writes);
        for (shape, write) in all.filter(|(shape, _)| shape.end == NEVER) {
            match write.seen_by {
                end if end != NEVER && end > shape.call => shape.end = end,
                _ => shape.read_only = true,
            }
        }
        Some((Self { writes }, shapes))
    }

    /// After the write `last`, waits for the reads that end with it, and then allows only the
    /// append that follows it. Otherwise a write that nobody sees goes first, as it is harmless.
    pub(super) fn narrow(
        &self,
        now: usize,
        last: u32,
        ready: &mut Vec<u32>,
        is_read: impl Fn(u32) -> bool,
    ) {
        let last = self.writes[(last as usize).min(self.writes.len() - 1)];
        let write = |op: u32| self.writes[op as usize];
        let unseen = ready
            .iter()
            .copied()
            .find(|op| !is_read(*op) && write(*op).seen_by == NEVER);
        match Some(last.next).filter(|next| *next != NONE).or(unseen) {
            _ if last.current_until > now => ready.clear(),
            Some(only) => ready.retain(|op| *op == only),
            None => ready.retain(|op| !write(*op).is_a_next),
        }
    }
}
