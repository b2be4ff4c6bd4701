//! What a step did with networks, for reports.
//!
//! Two states can't show that: a loss looks like a receipt, and a duplicate may change nothing.

use std::cell::{Cell, RefCell};

use super::Envelope;
use crate::Value;
use crate::value::datum::Datum;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Traffic {
    pub(crate) fate: Fate,
    pub(crate) from: Datum,
    /// A broadcast has several receivers.
    pub(crate) to: Vec<Datum>,
    pub(crate) body: Datum,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Sent,
    Received,
    Lost,
}

thread_local! {
    static IS_HEARD: Cell<bool> = const { Cell::new(false) };
    static HEARD: RefCell<Vec<Traffic>> = const { RefCell::new(Vec::new()) };
}

#[inline]
pub(super) fn note<N: Value, M: Value>(fate: Fate, message: &Envelope<N, M>) {
    if IS_HEARD.get() {
        hear(
            fate,
            message.from.datum(),
            message.to.datum(),
            message.body.datum(),
        );
    }
}

fn hear(fate: Fate, from: Datum, to: Datum, body: Datum) {
    HEARD.with_borrow_mut(|heard| match heard.last_mut() {
        Some(last)
            if [fate, last.fate] == [Fate::Sent; 2]
                && (&last.from, &last.body) == (&from, &body) =>
        {
            last.to.push(to);
        }
        _ => heard.push(Traffic {
            fate,
            from,
            to: vec![to],
            body,
        }),
    });
}

/// Collects this thread's traffic. One that is off keeps an outer one from hearing a step that is
/// only tried, as by `enabled!`.
pub(crate) struct Listener {
    was_on: bool,
}

impl Listener {
    #[inline]
    pub(crate) fn start(is_on: bool) -> Self {
        let was_on = IS_HEARD.replace(is_on);
        Self { was_on }
    }

    #[inline]
    pub(crate) fn finish(self) -> Vec<Traffic> {
        match IS_HEARD.replace(self.was_on) {
            true => HEARD.take(),
            false => Vec::new(),
        }
    }
}
