//! Any object, with another initial state.

use crate::Limit;
use crate::history::evidence::Touch;
use crate::history::search::{Hint, Values};
use crate::history::{Object, Replayed};

/// An object that starts in a given state, such as a queue that already holds elements.
///
/// ```
/// use spec_runtime::history::History;
/// use spec_runtime::history::objects::{Counter, CounterOp, StartingAt};
///
/// let mut history = History::new();
/// history.call(0, CounterOp::Read);
/// history.returned(0, Some(7));
/// assert!(!history.is_linearizable(&Counter));
/// assert!(history.is_linearizable(&StartingAt::new(Counter, 7)));
/// ```
#[derive(Clone, Debug)]
pub struct StartingAt<O: Object> {
    object: O,
    state: O::State,
}

impl<O: Object> StartingAt<O> {
    /// `object`, with `state` in place of its [initial](Object::initial) one.
    pub fn new(object: O, state: O::State) -> Self {
        Self { object, state }
    }
}

impl<O: Object> Object for StartingAt<O> {
    type Op = O::Op;
    type Ret = O::Ret;
    type State = O::State;

    fn initial(&self) -> O::State {
        self.state.clone()
    }

    fn step(&self, state: &O::State, op: &O::Op, ret: Option<&O::Ret>, next: &mut Vec<O::State>) {
        self.object.step(state, op, ret, next);
    }

    fn is_read_only(&self, op: &O::Op, ret: Option<&O::Ret>) -> bool {
        self.object.is_read_only(op, ret)
    }

    fn has_no_result(&self, op: &Self::Op) -> bool {
        self.object.has_no_result(op)
    }

    fn key(&self, op: &O::Op) -> Option<u64> {
        self.object.key(op)
    }

    fn try_step(
        &self,
        state: &O::State,
        op: &O::Op,
        ret: Option<&O::Ret>,
        next: &mut Vec<O::State>,
    ) -> Result<(), Limit> {
        self.object.try_step(state, op, ret, next)
    }

    fn hint<'a>(
        &self,
        initial: &O::State,
        op: &'a O::Op,
        ret: Option<&'a O::Ret>,
        values: &mut Values,
    ) -> Option<Hint<'a>> {
        self.object.hint(initial, op, ret, values)
    }

    fn replay(&self, state: O::State, ops: &[Replayed<'_, O::Op, O::Ret>]) -> Option<O::State> {
        self.object.replay(state, ops)
    }

    fn touches(&self, op: &O::Op, ret: Option<&O::Ret>) -> Vec<Touch> {
        self.object.touches(op, ret)
    }
}
