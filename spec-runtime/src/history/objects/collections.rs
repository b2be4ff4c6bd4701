//! Queues and stacks.

use std::marker::PhantomData;

use super::{encoded, fits};
use crate::Value;
use crate::history::Object;
use crate::history::evidence::{Touch, Use};
use crate::history::search::{Hint, Role};

/// A FIFO queue that starts empty. It is checked much faster if no element is enqueued twice.
#[derive(Clone, Debug, Default)]
pub struct Queue<T>(PhantomData<T>);

impl<T> Queue<T> {
    /// An empty queue.
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

/// An operation on a [`Queue`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum QueueOp<T> {
    /// Adds an element at the back.
    Enqueue(T),
    /// Removes and returns the oldest element, if there is one.
    Dequeue,
}

impl<T: Value> Object for Queue<T> {
    type Op = QueueOp<T>;
    type Ret = Option<T>;
    type State = Vec<T>;

    fn initial(&self) -> Vec<T> {
        Vec::new()
    }

    fn step(&self, items: &Vec<T>, op: &Self::Op, ret: Option<&Option<T>>, next: &mut Vec<Vec<T>>) {
        next.extend(match op {
            QueueOp::Enqueue(item) => fits(ret, None).then(|| with(items, item)),
            QueueOp::Dequeue => {
                fits(ret, items.first()).then(|| items[items.len().min(1)..].to_vec())
            }
        });
    }

    fn is_read_only(&self, op: &Self::Op, ret: Option<&Option<T>>) -> bool {
        matches!((op, ret), (QueueOp::Dequeue, Some(None)))
    }

    fn has_no_result(&self, op: &Self::Op) -> bool {
        matches!(op, QueueOp::Enqueue(_))
    }

    fn hint<'a>(
        &self,
        initial: &Vec<T>,
        op: &'a Self::Op,
        ret: Option<&'a Option<T>>,
    ) -> Option<Hint<'a>> {
        let role = match (op, ret) {
            (QueueOp::Enqueue(item), _) if initial.contains(item) => None,
            (QueueOp::Dequeue, Some(Some(item))) if initial.contains(item) => {
                Some(Role::TakeInitial)
            }
            (QueueOp::Enqueue(item), _) => fits(ret, None).then(|| Role::Put(encoded(item))),
            (QueueOp::Dequeue, Some(Some(item))) => Some(Role::Take(encoded(item))),
            (QueueOp::Dequeue, Some(None)) => Some(Role::FindEmpty),
            (QueueOp::Dequeue, None) => Some(Role::MaybeTake),
        };
        role.map(Hint::Fifo)
    }

    fn touches(&self, op: &Self::Op, ret: Option<&Option<T>>) -> Vec<Touch> {
        match op {
            QueueOp::Enqueue(item) => vec![Use::Writes.of(item)],
            QueueOp::Dequeue => {
                Vec::from_iter(ret.into_iter().flatten().map(|it| Use::TakesOldest.of(it)))
            }
        }
    }
}

/// A stack that starts empty.
#[derive(Clone, Debug, Default)]
pub struct Stack<T>(PhantomData<T>);

impl<T> Stack<T> {
    /// An empty stack.
    pub fn new() -> Self {
        Self(PhantomData)
    }
}

/// An operation on a [`Stack`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum StackOp<T> {
    /// Adds an element on top.
    Push(T),
    /// Removes and returns the newest element, if there is one.
    Pop,
}

impl<T: Value> Object for Stack<T> {
    type Op = StackOp<T>;
    type Ret = Option<T>;
    type State = Vec<T>;

    fn initial(&self) -> Vec<T> {
        Vec::new()
    }

    fn step(&self, items: &Vec<T>, op: &Self::Op, ret: Option<&Option<T>>, next: &mut Vec<Vec<T>>) {
        next.extend(match op {
            StackOp::Push(item) => fits(ret, None).then(|| with(items, item)),
            StackOp::Pop => {
                fits(ret, items.last()).then(|| items[..items.len().saturating_sub(1)].to_vec())
            }
        });
    }

    fn is_read_only(&self, op: &Self::Op, ret: Option<&Option<T>>) -> bool {
        matches!((op, ret), (StackOp::Pop, Some(None)))
    }

    fn has_no_result(&self, op: &Self::Op) -> bool {
        matches!(op, StackOp::Push(_))
    }

    fn touches(&self, op: &Self::Op, ret: Option<&Option<T>>) -> Vec<Touch> {
        match op {
            StackOp::Push(item) => vec![Use::Writes.of(item)],
            StackOp::Pop => {
                Vec::from_iter(ret.into_iter().flatten().map(|it| Use::TakesNewest.of(it)))
            }
        }
    }
}

fn with<T: Clone>(items: &[T], last: &T) -> Vec<T> {
    items.iter().chain([last]).cloned().collect()
}
