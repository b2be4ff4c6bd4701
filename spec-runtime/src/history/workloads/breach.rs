//! What a workload's check can find wrong.

use std::collections::BTreeMap;

use super::calls::{Call, Reply, Request};
use crate::history::History;
use crate::history::anomalies::{Anomaly, Example};
use crate::history::read::Datum;
use crate::text::{Commas, clipped};

/// An element that a read lacks, although an operation that had it ended before the read began.
#[derive(Clone, Debug)]
pub(crate) struct Absence {
    pub(crate) element: Datum,
    pub(crate) known: usize,
    pub(crate) read: usize,
}

/// What is wrong, with the operations that show it.
#[derive(Clone, Debug)]
pub(crate) enum Breach {
    /// The read is the last.
    Lost(Absence),
    /// All later reads have the element.
    Stale(Absence),
    Undelivered {
        element: Datum,
        enqueue: usize,
    },
    Unexpected {
        element: Datum,
        by: usize,
    },
    Duplicated {
        element: Datum,
        by: [usize; 2],
    },
    OutOfBounds {
        read: usize,
        bounds: [i128; 2],
    },
    WrongTotal {
        read: usize,
        total: i128,
        expected: i128,
        like: Option<usize>,
    },
    Negative {
        read: usize,
        account: String,
    },
    NilBalance {
        read: usize,
        account: String,
    },
    UnexpectedAccount {
        read: usize,
        account: String,
    },
}

impl Breach {
    fn name(&self) -> &'static str {
        match self {
            Self::Lost(_) | Self::Undelivered { .. } => "lost",
            Self::Stale(_) => "stale",
            Self::Unexpected { .. } => "unexpected",
            Self::Duplicated { .. } => "duplicated",
            Self::OutOfBounds { .. } => "out-of-bounds",
            Self::WrongTotal { .. } => "wrong-total",
            Self::Negative { .. } => "negative-value",
            Self::NilBalance { .. } => "nil-balance",
            Self::UnexpectedAccount { .. } => "unexpected-key",
        }
    }

    fn operations(&self) -> Vec<usize> {
        match *self {
            Self::Lost(Absence { known, read, .. }) | Self::Stale(Absence { known, read, .. }) => {
                vec![known, read]
            }
            Self::Duplicated { by, .. } => by.to_vec(),
            Self::WrongTotal { read, like, .. } => like.into_iter().chain([read]).collect(),
            Self::Undelivered { enqueue: only, .. }
            | Self::Unexpected { by: only, .. }
            | Self::OutOfBounds { read: only, .. }
            | Self::Negative { read: only, .. }
            | Self::NilBalance { read: only, .. }
            | Self::UnexpectedAccount { read: only, .. } => vec![only],
        }
    }
}

#[derive(Default)]
pub(super) struct Findings {
    pub(super) counts: Vec<(&'static str, usize)>,
    /// For each kind of breach, how many there are, and the first.
    pub(super) breaches: BTreeMap<&'static str, (usize, Breach)>,
    /// Why the history can't be accepted, even with no breach.
    pub(super) gap: Option<&'static str>,
}

impl Findings {
    pub(super) fn add(&mut self, breach: Breach) {
        self.breaches.entry(breach.name()).or_insert((0, breach)).0 += 1;
    }

    /// Notes how many results were checked. With none, there is nothing to accept.
    pub(super) fn checked(&mut self, what: &'static str, count: usize, gap: &'static str) {
        self.counts.push((what, count));
        self.gap = self.gap.or((count == 0).then_some(gap));
    }
}

pub(super) fn anomaly(history: &History<Call, Reply>, breach: Breach) -> Anomaly {
    /// A set's read may have a million elements.
    const MAX_BYTES: usize = 200;
    let reply = |reply: &Reply| match reply {
        Reply::Nothing => "()".to_owned(),
        Reply::Number(number) => number.to_string(),
        Reply::Element(element) => format!("{element:?}"),
        Reply::Elements(elements) => clipped(format_args!("{elements:?}"), MAX_BYTES),
        Reply::Balances(balances) => {
            let shown = |(account, balance): &(String, Option<i64>)| {
                format!(
                    "{account}: {}",
                    balance.map_or("nil".to_owned(), |it| it.to_string())
                )
            };
            format!(
                "{{{}}}",
                Commas(&Vec::from_iter(balances.iter().map(shown)))
            )
        }
    };
    let entry = |index: usize| {
        let Call { name, request } = &history.operations[index].op;
        let call = match request {
            Request::Insert(element) => format!("{name} {element:?}"),
            _ => name.to_string(),
        };
        history.entry(index, call, reply)
    };
    let mut operations = breach.operations();
    operations.sort_unstable();
    operations.dedup();
    Anomaly {
        name: breach.name().to_owned(),
        operations: operations.into_iter().map(entry).collect(),
        example: Example::Workload(breach),
    }
}
