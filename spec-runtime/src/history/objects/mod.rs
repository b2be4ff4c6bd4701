//! The built-in objects.
//!
//! Where a result is an `Option`, an operation that has nothing to tell returns `None`.

mod collections;
mod keyed;
mod scalars;
mod starting_at;
mod strings;

pub use collections::{Queue, QueueOp, Stack, StackOp};
pub use keyed::{Access, MultiRegister, SetObject, SetOp, SetRet};
pub use scalars::{Counter, CounterOp, Mutex, MutexOp, Register, RegisterOp};
pub use starting_at::StartingAt;
#[cfg(feature = "cli")]
pub(crate) use strings::Strings;
pub use strings::{Kv, KvOp};

use crate::value::codec::encoded;

/// Whether an operation whose result is `actual` may have returned `ret`.
fn fits<T: PartialEq>(ret: Option<&Option<T>>, actual: Option<&T>) -> bool {
    ret.is_none_or(|ret| ret.as_ref() == actual)
}
