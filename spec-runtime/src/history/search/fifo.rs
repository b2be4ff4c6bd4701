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
    /// Dequeues an element that the queue started with. Initial elements are ahead of all others,
    /// so what the monitor proves of the others holds whatever happens to the initial elements.
    TakeInitial,
    FindEmpty,
    /// An indeterminate dequeue.
    MaybeTake,
}

/// The operations on one element.
struct Element {
    put: usize,
    /// The dequeues that returned the element, sorted by the time of their return.
    takes: Vec<usize>,
}

pub(super) struct Fifo<'a> {
    shapes: &'a [Shape],
    elements: Vec<Element>,
    /// The dequeues that returned an element which was never enqueued.
    never_enqueued: Vec<usize>,
    empties: Vec<usize>,
    first_maybe_take: usize,
}

impl<'a> Fifo<'a> {
    /// Returns `None` if an element is enqueued twice.
    pub(super) fn new(shapes: &'a [Shape], roles: &[Role]) -> Option<Self> {
        let mut fifo = Self {
            shapes,
            elements: Vec::new(),
            never_enqueued: Vec::new(),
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
                    None => fifo.never_enqueued.push(op),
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

    /// Finds the first dequeue that plainly no order can explain together with all earlier returns.
    pub(super) fn refute(&self) -> Option<usize> {
        let shapes = self.shapes;
        // An element is surely in the queue from its enqueue's return until the first call that
        // could remove it.
        let stay = |element: &Element| {
            let calls = element.takes.iter().map(|op| shapes[*op].call);
            let first_take = calls.fold(self.first_maybe_take, usize::min);
            (shapes[element.put].end, first_take)
        };
        let stays = self.elements.iter().map(stay);
        let mut stays = Vec::from_iter(stays.filter(|(from, to)| from < to));
        stays.sort_unstable();
        // Each stay's end becomes the latest end so far. Overlapping stays merge into one period.
        let mut periods = Vec::<(usize, usize)>::new();
        let mut latest = 0;
        for (from, to) in &mut stays {
            latest = latest.max(*to);
            *to = latest;
            match periods.last_mut() {
                Some(period) if *from < period.1 => period.1 = latest,
                _ => periods.push((*from, latest)),
            }
        }
        let spans = |list: &[(usize, usize)], from: usize, to: usize| {
            let begun = list.partition_point(|(start, _)| *start < from);
            list[..begun].last().is_some_and(|(_, end)| *end > to)
        };

        let mut refuted = self.never_enqueued.clone();
        // A dequeue can't find the queue empty within such a period.
        let is_within = |op: &&usize| spans(&periods, shapes[**op].call, shapes[**op].end);
        refuted.extend(self.empties.iter().filter(is_within));
        for Element { put, takes } in &self.elements {
            // An element leaves once, not before it enters, and not while an older element remains.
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
