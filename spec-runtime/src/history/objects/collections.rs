//! Queues and stacks.

use std::collections::VecDeque;
use std::marker::PhantomData;

use super::fits;
use crate::Value;
use crate::history::evidence::{Touch, Use};
use crate::history::search::{Hint, Role, Values};
use crate::history::{Object, Replayed};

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

impl<T> QueueOp<T> {
    fn item(&self) -> Option<&T> {
        match self {
            Self::Enqueue(item) => Some(item),
            Self::Dequeue => None,
        }
    }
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
        values: &mut Values,
    ) -> Option<Hint<'a>> {
        role(initial, op.item(), ret, values).map(Hint::Fifo)
    }

    fn replay(&self, items: Vec<T>, ops: &[Replayed<'_, Self::Op, Self::Ret>]) -> Option<Vec<T>> {
        let ops = ops.iter().map(|(op, ret)| (op.item(), *ret));
        replay(items, ops, VecDeque::pop_front)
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

/// A stack that starts empty. It is checked much faster if no element is pushed twice.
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

impl<T> StackOp<T> {
    fn item(&self) -> Option<&T> {
        match self {
            Self::Push(item) => Some(item),
            Self::Pop => None,
        }
    }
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

    fn hint<'a>(
        &self,
        initial: &Vec<T>,
        op: &'a Self::Op,
        ret: Option<&'a Option<T>>,
        values: &mut Values,
    ) -> Option<Hint<'a>> {
        role(initial, op.item(), ret, values).map(Hint::Lifo)
    }

    fn replay(&self, items: Vec<T>, ops: &[Replayed<'_, Self::Op, Self::Ret>]) -> Option<Vec<T>> {
        let ops = ops.iter().map(|(op, ret)| (op.item(), *ret));
        replay(items, ops, VecDeque::pop_back)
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

/// The role of an operation that puts this `item` in, or else takes one out.
fn role<T: Value>(
    initial: &[T],
    item: Option<&T>,
    ret: Option<&Option<T>>,
    values: &mut Values,
) -> Option<Role> {
    values.start_with(initial)?;
    Some(match (item, ret) {
        (Some(item), _) => Role::Put(values.written(0, item).filter(|_| fits(ret, None))?),
        (None, Some(Some(item))) => Role::Take(values.number(item)),
        (None, Some(None)) => Role::FindEmpty,
        (None, None) => Role::MaybeTake,
    })
}

fn replay<'a, T: Value>(
    items: Vec<T>,
    mut ops: impl Iterator<Item = (Option<&'a T>, Option<&'a Option<T>>)>,
    take: fn(&mut VecDeque<T>) -> Option<T>,
) -> Option<Vec<T>> {
    let mut items = VecDeque::from(items);
    let is_legal = ops.all(|(item, ret)| {
        let taken = item.is_none().then(|| take(&mut items)).flatten();
        items.extend(item.cloned());
        fits(ret, taken.as_ref())
    });
    is_legal.then(|| items.into())
}
