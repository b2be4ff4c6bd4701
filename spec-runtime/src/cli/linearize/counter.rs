//! The counter of history files.

use crate::history::Object;
use crate::history::objects::CounterOp;

/// A file's numbers have no width, so this counter, unlike the library's, doesn't wrap. Its start
/// and each addition fit in 64 bits, so no history is long enough to overflow its 128.
pub(super) struct WideCounter(pub(super) i64);

pub(super) fn amount(op: &CounterOp) -> i128 {
    match op {
        CounterOp::Increment => 1,
        CounterOp::Add(amount) => i128::from(*amount),
        CounterOp::Read => 0,
    }
}

impl Object for WideCounter {
    type Op = CounterOp;
    type Ret = Option<i128>;
    type State = i128;

    fn initial(&self) -> i128 {
        self.0.into()
    }

    fn step(&self, count: &i128, op: &CounterOp, ret: Option<&Option<i128>>, next: &mut Vec<i128>) {
        let is_possible = ret.copied().flatten().is_none_or(|seen| seen == *count);
        next.extend(is_possible.then(|| count + amount(op)));
    }

    fn is_read_only(&self, op: &CounterOp, _: Option<&Option<i128>>) -> bool {
        *op == CounterOp::Read
    }

    fn has_no_result(&self, op: &Self::Op) -> bool {
        *op != CounterOp::Read
    }
}
