//! Which isolation levels a history of transactions fits, after Adya (1999), and Kingsbury and
//! Alvaro (2020).
//!
//! | Files | Job |
//! |---|---|
//! | `file`, `numbered` | From a file to a history, and from that to numbered steps |
//! | `reads` | Anomalies that a read or two show by themselves |
//! | `versions`, `dependencies` | What the reads tell of each key's order, and the graph of that |
//! | `graph`, `cycles` | The graph as a model sees it, and its short cycles |
//! | `choices`, `search`, `inference`, `visibility` | The orders of writes that the reads leave open |
//! | `proof`, `audit`, `replay` | A rejection's proof, and a second look at it or at an order |
//! | `decide`, `checker` | Each model's verdict, and the report |

mod audit;
mod checker;
mod choices;
mod cycles;
mod decide;
mod dependencies;
mod file;
mod graph;
mod inference;
mod model;
mod numbered;
pub(crate) mod proof;
mod reads;
mod replay;
mod search;
#[cfg(test)]
mod tests;
mod versions;
mod visibility;

pub use checker::IsolationChecker;
pub(super) use decide::{Serial, serial_order};
pub use file::Transactions;
pub use model::Isolation;
pub(super) use numbered::{Numbered, Outcome, Record};

use crate::Value;

/// One step of a transaction. No value may be appended or written twice to one key.
///
/// A transaction is a `Vec` of these, and returns a `Vec` with what each read saw: all of a list,
/// or a register's value as a list of one. An empty list is a key that was never written.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
#[non_exhaustive]
pub enum MicroOp<K, V> {
    /// Reads a list or a register.
    Read(K),
    /// Adds an element to the end of a list.
    Append(K, V),
    /// Replaces a register's value.
    Write(K, V),
}

impl<K, V> MicroOp<K, V> {
    fn key(&self) -> &K {
        let (Self::Read(key) | Self::Append(key, _) | Self::Write(key, _)) = self;
        key
    }

    fn written(&self) -> Option<&V> {
        match self {
            Self::Read(_) => None,
            Self::Append(_, value) | Self::Write(_, value) => Some(value),
        }
    }
}

type TxnHistory<K, V> = super::History<Vec<MicroOp<K, V>>, Vec<Vec<V>>>;
