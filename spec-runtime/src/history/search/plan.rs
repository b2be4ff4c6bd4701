//! Which operations may come next in an order, whatever the object.

use std::collections::{BTreeMap, HashMap};

use super::{Allowance, Condition};
use crate::Limit;
use crate::tables::{NONE, vec_bytes};

/// The end of an indeterminate operation.
pub(crate) const NEVER: usize = usize::MAX;

/// What the search knows of an operation.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub(crate) client: usize,
    pub(crate) call: usize,
    pub(crate) end: usize,
    /// Operations with the same call and the same result have the same class.
    pub(crate) class: u32,
    pub(crate) read_only: bool,
    /// The same client's last operation that returned before this operation, or `NONE`.
    pub(crate) after: u32,
}

/// Which of the operations that returned are done.
///
/// For linearizability, the done operations are the first `position` to return, and the open ones
/// that have a bit in `words`. So a cut's size follows the concurrency, not the history's length.
/// For sequential consistency, `position` is the total and `words` has each client's count.
#[derive(Clone)]
pub(super) struct Cut {
    pub(super) position: u32,
    pub(super) words: Vec<u64>,
}

pub(super) struct Plan {
    pub(super) condition: Condition,
    /// The operations, in the order of their calls.
    pub(super) shapes: Vec<Shape>,
    /// The operations that returned, in the order of their returns.
    pub(super) returns: Vec<u32>,
    /// The indeterminate operations, grouped by class. Each has its number in a set of spent ones.
    ///
    /// Read-only operations are left out, since an order stays legal without them.
    pub(super) indeterminate: Vec<Vec<(u32, usize)>>,
    /// Whether equal timestamps make two operations of one client overlap.
    pub(super) has_ties: bool,
    pub(super) width: usize,
    /// Each operation's bit, or its client's word.
    slots: Vec<u32>,
    /// Each operation's index among all returns, or among its client's.
    ranks: Vec<u32>,
    /// Concatenated lists, sorted by return: the operations open at each return, or each client's.
    lists: Vec<u32>,
    starts: Vec<usize>,
}

fn has_ties(shapes: &[Shape]) -> bool {
    shapes
        .iter()
        .any(|shape| shape.after != NONE && shapes[shape.after as usize].end > shape.call)
}

impl Plan {
    pub(super) fn new(
        shapes: Vec<Shape>,
        condition: Condition,
        allowance: Allowance<'_>,
    ) -> Result<Self, Limit> {
        let mut returns = Vec::with_capacity(shapes.len());
        let mut indeterminate = BTreeMap::<u32, Vec<_>>::new();
        let mut indeterminate_count = 0;
        for (op, shape) in (0..).zip(&shapes) {
            if shape.end != NEVER {
                returns.push(op);
            } else if !shape.read_only {
                indeterminate
                    .entry(shape.class)
                    .or_default()
                    .push((op, indeterminate_count));
                indeterminate_count += 1;
            }
        }
        returns.sort_by_key(|op| shapes[*op as usize].end);
        let mut plan = Self {
            condition,
            returns,
            // The latest call is the likeliest to have taken effect just now.
            indeterminate: indeterminate.into_values().rev().collect(),
            has_ties: has_ties(&shapes),
            width: 0,
            slots: vec![0; shapes.len()],
            ranks: vec![0; shapes.len()],
            lists: Vec::new(),
            starts: vec![0],
            shapes,
        };
        match condition {
            Condition::Linearizable => plan.list_open_operations(allowance)?,
            Condition::Sequential => plan.list_clients(),
        }
        Ok(plan)
    }

    fn list_open_operations(&mut self, allowance: Allowance<'_>) -> Result<(), Limit> {
        for (rank, op) in (0..).zip(&self.returns) {
            self.ranks[*op as usize] = rank;
        }
        let mut open = Vec::new();
        let mut free = Vec::new();
        let mut slots = 0;
        let mut called = 0;
        for (position, &returning) in self.returns.iter().enumerate() {
            let now = self.shapes[returning as usize].end;
            while let Some(shape) = self.shapes.get(called).filter(|shape| shape.call < now) {
                if shape.end != NEVER {
                    self.slots[called] = free.pop().unwrap_or(slots);
                    slots = slots.max(self.slots[called] + 1);
                    open.push(called as u32);
                }
                called += 1;
            }
            open.sort_by_key(|op| self.ranks[*op as usize]);
            if position % 256 == 0 || open.len() > 256 {
                allowance.check(self.bytes())?;
            }
            self.lists.extend(&open);
            self.starts.push(self.lists.len());
            free.push(self.slots[open.remove(0) as usize]);
        }
        self.starts.push(self.lists.len());
        self.width = slots.div_ceil(64) as usize;
        Ok(())
    }

    fn list_clients(&mut self) {
        let mut numbers = HashMap::new();
        let mut clients = Vec::<Vec<u32>>::new();
        let shapes = self.shapes.iter().enumerate();
        for (op, shape) in shapes.filter(|(_, shape)| shape.end != NEVER) {
            let number = *numbers.entry(shape.client).or_insert(clients.len());
            clients.resize(clients.len().max(number + 1), Vec::new());
            self.slots[op] = number as u32;
            self.ranks[op] = clients[number].len() as u32;
            clients[number].push(op as u32);
        }
        self.width = clients.len();
        for client in clients {
            self.lists.extend(client);
            self.starts.push(self.lists.len());
        }
    }

    #[inline]
    pub(super) fn shape(&self, op: u32) -> &Shape {
        &self.shapes[op as usize]
    }

    #[inline]
    fn list(&self, index: usize) -> &[u32] {
        &self.lists[self.starts[index]..self.starts[index + 1]]
    }

    /// The time of the first return that a linearization has yet to explain.
    pub(super) fn time(&self, position: u32) -> usize {
        self.returns
            .get(position as usize)
            .map_or(NEVER, |op| self.shape(*op).end)
    }

    #[inline]
    fn bit(&self, op: u32) -> (usize, u64) {
        let slot = self.slots[op as usize];
        (slot as usize / 64, 1 << (slot % 64))
    }

    #[inline]
    fn has_bit(&self, cut: &Cut, op: u32) -> bool {
        let (word, bit) = self.bit(op);
        cut.words[word] & bit != 0
    }

    /// Whether the client's operation before `op` is done. `op` must have been called.
    #[inline]
    fn is_its_turn(&self, cut: &Cut, op: u32) -> bool {
        let after = self.shape(op).after;
        if after == NONE {
            return true;
        }
        let rank = self.ranks[after as usize];
        match self.condition {
            Condition::Linearizable => rank < cut.position || self.has_bit(cut, after),
            Condition::Sequential => {
                u64::from(rank) < cut.words[self.slots[after as usize] as usize]
            }
        }
    }

    /// Lists the operations that returned and may come next, sorted by the time of their return.
    #[inline]
    pub(super) fn ready(&self, cut: &Cut, ready: &mut Vec<u32>) {
        ready.clear();
        match self.condition {
            Condition::Linearizable => {
                let open = self.list(cut.position as usize).iter();
                ready.extend(open.filter(|op| {
                    !self.has_bit(cut, **op) && (!self.has_ties || self.is_its_turn(cut, **op))
                }));
            }
            Condition::Sequential => {
                let counts = cut.words.iter().enumerate();
                ready.extend(
                    counts.filter_map(|(client, done)| self.list(client).get(*done as usize)),
                );
                ready.sort_by_key(|op| self.shape(*op).end);
            }
        }
    }

    /// Whether an indeterminate operation may come next. Once available, it stays available.
    pub(super) fn is_available(&self, cut: &Cut, op: u32) -> bool {
        (self.condition == Condition::Sequential || self.shape(op).call < self.time(cut.position))
            && self.is_its_turn(cut, op)
    }

    /// Marks a ready operation as done.
    #[inline]
    pub(super) fn take(&self, cut: &mut Cut, op: u32) {
        if self.condition == Condition::Sequential {
            cut.words[self.slots[op as usize] as usize] += 1;
            cut.position += 1;
            return;
        }
        let (word, bit) = self.bit(op);
        cut.words[word] |= bit;
        while let Some(&next) = self.returns.get(cut.position as usize)
            && self.has_bit(cut, next)
        {
            let (word, bit) = self.bit(next);
            cut.words[word] &= !bit;
            cut.position += 1;
        }
    }

    /// The bits of a cut at this position that stand for read-only operations.
    #[inline]
    pub(super) fn read_bits(&self, position: u32, bits: &mut [u64]) {
        bits.fill(0);
        if self.condition == Condition::Linearizable {
            for &op in self.list(position as usize) {
                let (word, bit) = self.bit(op);
                bits[word] |= bit * u64::from(self.shape(op).read_only);
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        vec_bytes(&self.shapes)
            + 3 * vec_bytes(&self.slots)
            + vec_bytes(&self.lists)
            + vec_bytes(&self.starts)
    }
}
