//! A guide to an order for a FIFO queue whose elements are distinct, where its monitor has none.
//!
//! A search learns that two enqueues are in the wrong order only when they get to the head, by when
//! it has exponentially many later choices to undo. Looking ahead to the dequeues avoids that.

use std::collections::HashMap;

use super::Role;
use super::plan::{NEVER, Shape};

/// The operations on one element.
struct Element {
    put: usize,
    /// The dequeues that returned the element, sorted by the time of their return.
    takes: Vec<usize>,
}

pub(super) struct Fifo<'a> {
    shapes: &'a [Shape],
    elements: Vec<Element>,
}

impl<'a> Fifo<'a> {
    pub(super) fn new(shapes: &'a [Shape], roles: &[Role]) -> Self {
        let (mut elements, mut numbers) = (Vec::new(), HashMap::new());
        for (put, role) in roles.iter().enumerate() {
            if let Role::Put(value) = role {
                numbers.insert(value, elements.len());
                let takes = Vec::new();
                elements.push(Element { put, takes });
            }
        }
        for (op, role) in roles.iter().enumerate() {
            if let Role::Take(value) = role
                && let Some(number) = numbers.get(value)
            {
                elements[*number].takes.push(op);
            }
        }
        for element in &mut elements {
            element.takes.sort_by_key(|op| shapes[*op].end);
        }
        Self { shapes, elements }
    }

    /// Builds a guide for the returns before `refuted` returns, and adjusts the shapes: an
    /// indeterminate enqueue is due by its element's dequeue, or else is left out.
    pub(super) fn guide(&self, refuted: Option<usize>) -> (FifoGuide, Vec<Shape>) {
        let horizon = refuted.map_or(NEVER, |op| self.shapes[op].end);
        let mut shapes = self.shapes.to_vec();
        let mut exits = vec![Exit::NotAnEnqueue; shapes.len()];
        let mut earliest = Vec::new();
        for Element { put, takes } in &self.elements {
            let take = takes
                .first()
                .filter(|op| Some(**op) != refuted)
                .map(|op| self.shapes[*op]);
            let shape = &mut shapes[*put];
            match take.filter(|take| take.call < horizon && take.end > shape.call) {
                Some(take) => {
                    exits[*put] = Exit::Between(take.call, take.end);
                    earliest.push((shape.call, take.end));
                    if shape.end == NEVER {
                        shape.end = take.end;
                    }
                }
                None => {
                    exits[*put] = Exit::Unseen;
                    shape.read_only = shape.end == NEVER;
                }
            }
        }
        let mut least = NEVER;
        for (_, end) in earliest.iter_mut().rev() {
            least = least.min(*end);
            *end = least;
        }
        (FifoGuide { exits, earliest }, shapes)
    }
}

/// When an enqueue's element leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    NotAnEnqueue,
    Between(usize, usize),
    Unseen,
}

pub(super) struct FifoGuide {
    exits: Vec<Exit>,
    /// Each dequeued element's enqueue call, and the first time that it or a later element is out.
    earliest: Vec<(usize, usize)>,
}

impl FifoGuide {
    /// Holds an enqueue back while another is still to come whose element leaves earlier. The rest
    /// go in the order that keeps the queue shortest, which helps the dequeues that find it empty.
    pub(super) fn narrow(&self, now: usize, ready: &mut Vec<u32>) {
        let exit = |op: &u32| self.exits[*op as usize];
        let called = self.earliest.partition_point(|(call, _)| *call < now);
        let to_come = self.earliest.get(called).map_or(NEVER, |(_, end)| *end);
        let first = ready.iter().fold(to_come, |first, op| match exit(op) {
            Exit::Between(_, end) => first.min(end),
            _ => first,
        });
        ready.retain(|op| !matches!(exit(op), Exit::Between(start, _) if start > first));
        ready.sort_by_key(|op| match exit(op) {
            Exit::NotAnEnqueue => (0, 0),
            Exit::Between(start, end) if start < now => (1, end),
            Exit::Between(start, _) => (2, start),
            Exit::Unseen => (3, 0),
        });
    }
}
