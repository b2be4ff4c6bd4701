//! A history: what each client called, and how that ended.

use std::collections::BTreeMap;

use super::report::Entry;
use super::{HistoryChecker, HistoryVerdict, Object};
use crate::Value;
use crate::log::Place;

/// Calls and returns by clients, in the order in which they happened.
///
/// A client has at most one open call. A call that is still open is indeterminate, like a call that
/// [timed out](Self::timed_out). A history is a [`Value`](trait@Value), so it can be a spec's
/// variable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
pub struct History<Op, Ret> {
    pub(super) operations: Vec<Operation<Op, Ret>>,
    /// For each client, the index of its open call.
    pub(super) open: BTreeMap<usize, usize>,
    /// How many calls and returns there have been.
    pub(super) clock: usize,
    pub(super) source: Option<Source>,
}

/// Where a history was read from.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
pub(super) struct Source {
    pub(super) file: String,
    pub(super) records: usize,
    /// The lines of each operation's call and completion.
    pub(super) lines: Vec<(usize, usize)>,
}

/// One call in a [`History`], with its outcome.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
pub struct Operation<Op, Ret> {
    pub(super) client: usize,
    pub(super) op: Op,
    pub(super) call: usize,
    /// The time at which the operation returned, and its result.
    pub(super) end: Option<(usize, Ret)>,
    pub(super) failed: bool,
}

impl<Op, Ret> Operation<Op, Ret> {
    /// Who called.
    pub fn client(&self) -> usize {
        self.client
    }

    /// What was called.
    pub fn op(&self) -> &Op {
        &self.op
    }

    /// What it returned, unless it failed or is indeterminate.
    pub fn ret(&self) -> Option<&Ret> {
        self.end.as_ref().map(|(_, ret)| ret)
    }

    /// Whether it is known to have had no effect.
    pub fn is_failed(&self) -> bool {
        self.failed
    }

    /// When it returned, or the greatest time if it didn't.
    pub(super) fn end_time(&self) -> usize {
        self.end.as_ref().map_or(usize::MAX, |(end, _)| *end)
    }
}

impl<Op, Ret> Default for History<Op, Ret> {
    fn default() -> Self {
        Self {
            operations: Vec::new(),
            open: BTreeMap::new(),
            clock: 0,
            source: None,
        }
    }
}

impl<Op, Ret> History<Op, Ret> {
    /// A history in which nothing has happened.
    pub fn new() -> Self {
        Self::default()
    }

    /// The client calls `op`.
    ///
    /// # Panics
    ///
    /// If the client has an open call.
    #[track_caller]
    pub fn call(&mut self, client: usize, op: Op) {
        assert!(
            !self.open.contains_key(&client),
            "client {client} already has an open call"
        );
        self.open.insert(client, self.operations.len());
        self.operations.push(Operation {
            client,
            op,
            call: self.clock,
            end: None,
            failed: false,
        });
        self.clock += 1;
    }

    /// The client's open call returns `ret`: it took effect at some instant since the call.
    ///
    /// # Panics
    ///
    /// If the client has no open call, as [`failed`](Self::failed) and
    /// [`timed_out`](Self::timed_out) do.
    #[track_caller]
    pub fn returned(&mut self, client: usize, ret: Ret) {
        self.close(client).end = Some((self.clock, ret));
        self.clock += 1;
    }

    /// The client's open call is known to have had no effect, so checks ignore it.
    #[track_caller]
    pub fn failed(&mut self, client: usize) {
        self.close(client).failed = true;
    }

    /// The client gives up on its open call, which may take effect at any time since the call,
    /// even after the client's later ones, or never.
    #[track_caller]
    pub fn timed_out(&mut self, client: usize) {
        self.close(client);
    }

    /// The operations in the order of their calls. Reports refer to them by their index here.
    pub fn operations(&self) -> &[Operation<Op, Ret>] {
        &self.operations
    }

    /// A checker of this history against `object`, to be configured and then run.
    pub fn checker<'a, O: Object<Op = Op, Ret = Ret>>(
        &'a self,
        object: &'a O,
    ) -> HistoryChecker<'a, O> {
        HistoryChecker::new(self, object)
    }

    /// Whether the operations fit one order that respects real time and is legal for `object`.
    ///
    /// # Panics
    ///
    /// If the check is incomplete, since either answer could be wrong. A [`checker`](Self::checker)
    /// reports that instead.
    #[track_caller]
    pub fn is_linearizable<O: Object<Op = Op, Ret = Ret>>(&self, object: &O) -> bool {
        is_accepted(self.checker(object))
    }

    /// As [`is_linearizable`](Self::is_linearizable), but the order need only respect each
    /// client's own.
    #[track_caller]
    pub fn is_sequentially_consistent<O: Object<Op = Op, Ret = Ret>>(&self, object: &O) -> bool {
        is_accepted(self.checker(object).sequential(true))
    }

    /// Where an operation is called, for a message.
    pub(super) fn place(&self, index: usize) -> Place {
        let source = self.source.as_ref();
        Place {
            file: source.map(|it| it.file.as_str().into()),
            line: Some(
                source
                    .and_then(|it| it.lines.get(index))
                    .map_or(index + 1, |it| it.0),
            ),
        }
    }

    /// The operation as a report shows it, given the text of its call and of its result.
    pub(super) fn entry(&self, index: usize, op: String, ret: impl Fn(&Ret) -> String) -> Entry {
        let operation = &self.operations[index];
        let lines = |index: usize| self.source.as_ref()?.lines.get(index).copied();
        let line = |index| lines(index).map(|(call, _)| call);
        Entry {
            index,
            client: operation.client,
            op,
            call: operation.call,
            end: operation.end.as_ref().map(|(end, it)| (*end, ret(it))),
            is_failed: operation.failed,
            has_no_result: false,
            lines: lines(index),
            shares_line: [index.wrapping_sub(1), index + 1]
                .map(line)
                .contains(&line(index)),
        }
    }

    /// The history as it stood just after this operation had returned.
    #[cfg(feature = "cli")]
    pub(crate) fn until_return_of(&self, op: usize) -> Self
    where
        Op: Clone,
        Ret: Clone,
    {
        let now = self.operations[op]
            .end
            .as_ref()
            .map_or(self.clock, |(end, _)| *end);
        let called = self.operations.iter().filter(|it| it.call < now);
        let so_far = called.cloned().map(|it| Operation {
            end: it.end.filter(|(end, _)| *end <= now),
            ..it
        });
        Self {
            operations: so_far.collect(),
            clock: now + 1,
            ..Self::new()
        }
    }

    #[track_caller]
    fn close(&mut self, client: usize) -> &mut Operation<Op, Ret> {
        match self.open.remove(&client) {
            Some(index) => &mut self.operations[index],
            None => panic!("client {client} has no open call"),
        }
    }
}

#[track_caller]
fn is_accepted<O: Object>(checker: HistoryChecker<'_, O>) -> bool {
    match checker.verdict() {
        HistoryVerdict::Accepted => true,
        HistoryVerdict::Rejected => false,
        HistoryVerdict::Incomplete(limit) => {
            panic!("the check of the history is incomplete: {limit}")
        }
    }
}
