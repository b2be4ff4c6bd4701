//! What a history is checked against.

use super::evidence::Touch;
use super::search::{Hint, Values};
use crate::{Limit, Value};

/// A call, with its result unless it is indeterminate.
pub(crate) type Replayed<'a, Op, Ret> = (&'a Op, Option<&'a Ret>);

/// A sequential object: what each operation does when it runs alone.
///
/// ```
/// use spec_runtime::history::{History, Object};
///
/// /// Hands out ever larger numbers, and may skip one.
/// struct Ids;
///
/// impl Object for Ids {
///     type Op = ();
///     type Ret = u32;
///     type State = u32;
///
///     fn initial(&self) -> u32 {
///         0
///     }
///
///     fn step(&self, last: &u32, _: &(), ret: Option<&u32>, next: &mut Vec<u32>) {
///         let ids = [last + 1, last + 2].into_iter();
///         next.extend(ids.filter(|id| ret.is_none_or(|ret| ret == id)));
///     }
/// }
///
/// let mut history = History::new();
/// history.call(0, ());
/// history.returned(0, 2);
/// assert!(history.is_linearizable(&Ids));
/// ```
pub trait Object: Sync {
    /// An operation with its arguments.
    type Op: Value;
    /// What an operation returns.
    type Ret: Value;
    /// What the object remembers.
    type State: Value;

    /// The state before any operation.
    fn initial(&self) -> Self::State;

    /// Pushes each state that `op` can lead to while returning `ret`: none if it can't, and
    /// several if the object is nondeterministic. `ret` is `None` for an indeterminate operation,
    /// which may have returned anything.
    fn step(
        &self,
        state: &Self::State,
        op: &Self::Op,
        ret: Option<&Self::Ret>,
        next: &mut Vec<Self::State>,
    );

    /// Whether `op`, when it returns `ret`, changes no state at all. Saying so makes checks much
    /// faster; saying so wrongly can reject a good history.
    fn is_read_only(&self, _op: &Self::Op, _ret: Option<&Self::Ret>) -> bool {
        false
    }

    /// The one part of the object that `op` reads and writes, such as a hash of a key. If every
    /// operation has one, the parts are checked apart for linearizability.
    ///
    /// Operations with different numbers must not affect each other, or a verdict may be wrong.
    /// Parts may share a number.
    fn key(&self, _op: &Self::Op) -> Option<u64> {
        None
    }

    /// As `step`, for an object that can run into a limit.
    #[doc(hidden)]
    fn try_step(
        &self,
        state: &Self::State,
        op: &Self::Op,
        ret: Option<&Self::Ret>,
        next: &mut Vec<Self::State>,
    ) -> Result<(), Limit> {
        self.step(state, op, ret, next);
        Ok(())
    }

    /// Describes the operation to a search that is specialised for a built-in object. Other crates
    /// can't name the result, and so can't override this.
    #[doc(hidden)]
    fn hint<'a>(
        &self,
        _initial: &Self::State,
        _op: &'a Self::Op,
        _ret: Option<&'a Self::Ret>,
        _values: &mut Values,
    ) -> Option<Hint<'a>> {
        None
    }

    /// The state after some operations in turn, if they are legal. It is only for a deterministic
    /// object. A built-in collection does it without copying its state at each step.
    #[doc(hidden)]
    fn replay(
        &self,
        mut state: Self::State,
        ops: &[Replayed<'_, Self::Op, Self::Ret>],
    ) -> Option<Self::State> {
        let mut next = Vec::new();
        for (op, ret) in ops {
            self.try_step(&state, op, *ret, &mut next).ok()?;
            state = next.drain(..).next()?;
        }
        Some(state)
    }

    /// The values that an operation of a built-in object reads and writes, so that a cut-down
    /// history can keep their writers. Other crates can't name the result here either.
    #[doc(hidden)]
    fn touches(&self, _op: &Self::Op, _ret: Option<&Self::Ret>) -> Vec<Touch> {
        Vec::new()
    }

    /// Whether `None` is all that this operation can return, so that reports needn't show it.
    #[doc(hidden)]
    fn has_no_result(&self, _op: &Self::Op) -> bool {
        false
    }
}
