//! A monitor for FIFO queues whose elements are distinct.
//!
//! A search learns that two enqueues are in the wrong order only when they get to the head, by when
//! it has exponentially many later choices to undo. Looking ahead to the dequeues avoids that. The
//! monitor accepts nothing itself: it proves rejections, and guides a search to an order.

use std::collections::HashMap;

use super::plan::{NEVER, Shape};

/// What an operation does to a queue. Elements are encoded.
#[derive(Debug)]
pub enum Role {
    Put(Vec<u8>),
    Take(Vec<u8>),
    /// Dequeues an element that the queue started with. Those are ahead of all others, so what the
    /// monitor proves of the others holds whatever becomes of them.
    TakeInitial,
    FindEmpty,
    /// An indeterminate dequeue.
    MaybeTake,
}

/// The operations on one element.
struct Element {
    put: usize,
    /// The dequeues that returned it, by their return.
    takes: Vec<usize>,
}

pub(super) struct Fifo<'a> {
    shapes: &'a [Shape],
    elements: Vec<Element>,
    /// Dequeues of what was never enqueued.
    strays: Vec<usize>,
    empties: Vec<usize>,
    first_maybe_take: usize,
}

impl<'a> Fifo<'a> {
    /// `None` if an element is enqueued twice.
    pub(super) fn new(shapes: &'a [Shape], roles: &[Role]) -> Option<Self> {
        let mut fifo = Self {
            shapes,
            elements: Vec::new(),
            strays: Vec::new(),
            empties: Vec::new(),
            first_maybe_take: NEVER,
        };
        let mut numbers = HashMap::new();
        for (put, role) in roles.iter().enumerate() {
            if let Role::Put(value) = role {
                if numbers.insert(value, fifo.elements.len()).is_some() {
                    return None;
                }
                fifo.elements.push(Element {
                    put,
                    takes: Vec::new(),
                });
            }
        }
        for (op, role) in roles.iter().enumerate() {
            match role {
                Role::Put(_) | Role::TakeInitial => {}
                Role::Take(value) => match numbers.get(value) {
                    Some(number) => fifo.elements[*number].takes.push(op),
                    None => fifo.strays.push(op),
                },
                Role::FindEmpty => fifo.empties.push(op),
                Role::MaybeTake => {
                    fifo.first_maybe_take = fifo.first_maybe_take.min(shapes[op].call)
                }
            }
        }
        for element in &mut fifo.elements {
            element.takes.sort_by_key(|op| shapes[*op].end);
        }
        Some(fifo)
    }

    /// The first dequeue of which it is plain that no order explains it and all earlier returns.
    pub(super) fn refute(&self) -> Option<usize> {
        let shapes = self.shapes;
        // An element is surely in the queue from its enqueue's return until the first call that
        // could remove it.
        let stay = |element: &Element| {
            let calls = element.takes.iter().map(|op| shapes[*op].call);
            (
                shapes[element.put].end,
                calls.fold(self.first_maybe_take, usize::min),
            )
        };
        let mut stays: Vec<_> = self
            .elements
            .iter()
            .map(stay)
            .filter(|(from, to)| from < to)
            .collect();
        stays.sort_unstable();
        // Each stay's end becomes the latest so far. Those that overlap form a spell.
        let (mut spells, mut latest) = (Vec::<(usize, usize)>::new(), 0);
        for (from, to) in &mut stays {
            latest = latest.max(*to);
            *to = latest;
            match spells.last_mut() {
                Some(spell) if *from < spell.1 => spell.1 = latest,
                _ => spells.push((*from, latest)),
            }
        }
        let spans = |list: &[(usize, usize)], from: usize, to: usize| {
            let begun = list.partition_point(|(start, _)| *start < from);
            list[..begun].last().is_some_and(|(_, end)| *end > to)
        };

        let mut refuted = self.strays.clone();
        // The queue is never empty during a spell.
        refuted.extend(
            self.empties
                .iter()
                .filter(|op| spans(&spells, shapes[**op].call, shapes[**op].end)),
        );
        for Element { put, takes } in &self.elements {
            // It comes out once, not before it goes in, and not while an older one is still there.
            let called = shapes[*put].call;
            refuted.extend(takes.get(1));
            refuted.extend(
                takes.first().filter(|op| {
                    shapes[**op].end < called || spans(&stays, called, shapes[**op].end)
                }),
            );
        }
        refuted.into_iter().min_by_key(|op| shapes[*op].end)
    }

    /// A guide to an order for the returns before that of `refuted`, and the operations as it
    /// would have them: an indeterminate enqueue is due by its element's dequeue, or else left out.
    pub(super) fn guide(&self, refuted: Option<usize>) -> (Guide, Vec<Shape>) {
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
        (Guide { exits, earliest }, shapes)
    }
}

/// When an enqueue's element leaves.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Exit {
    NotAnEnqueue,
    Between(usize, usize),
    Unseen,
}

pub(super) struct Guide {
    exits: Vec<Exit>,
    /// For each enqueue's call, the time by which it or a later one has been dequeued.
    earliest: Vec<(usize, usize)>,
}

impl Guide {
    /// Holds an enqueue back while one whose element leaves before its own is still to come. The
    /// rest go in the order that keeps the queue shortest, for the dequeues that find it empty.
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
