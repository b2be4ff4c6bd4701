//! The isolation levels, and which imply which.

use std::fmt::{self, Display, Formatter};

/// An isolation level, or a model of consistency for transactions.
///
/// ```
/// use spec_runtime::history::MicroOp::{Append, Read};
/// use spec_runtime::history::{History, Isolation};
///
/// // Write skew: each transaction misses what the other appends.
/// let mut history = History::new();
/// history.call(0, vec![Read("x"), Append("y", 1)]);
/// history.call(1, vec![Read("y"), Append("x", 1)]);
/// history.returned(0, vec![vec![]]);
/// history.returned(1, vec![vec![]]);
///
/// let report = Isolation::Serializable.checker().run(&history)?;
/// assert_eq!(report.anomalies()[0].name(), "G2-item");
/// assert_eq!(report.fits(Isolation::SnapshotIsolation), Some(true));
/// # Ok::<(), spec_runtime::LogError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Isolation {
    /// Writes of two transactions are in the same order on every key.
    ReadUncommitted,
    /// Only what has committed is read, and no transaction depends on its own writes through others.
    ReadCommitted,
    /// A transaction sees all of another's writes or none, and sees its own.
    ReadAtomic,
    /// It also sees all that those transactions saw, and all that its client did and saw before.
    Causal,
    /// A transaction reads a snapshot, and no other writes its keys between that and its commit.
    SnapshotIsolation,
    /// Adya's level of that name. With no predicates to read, it is the same as serializable.
    RepeatableRead,
    /// The transactions might have run one at a time.
    Serializable,
    /// Serializable, with each client's transactions in their order.
    StrongSessionSerializable,
    /// Snapshot isolation in which a snapshot has all that ended before its transaction began.
    StrongSnapshotIsolation,
    /// Serializable, in an order that respects real time.
    StrongSerializable,
}

/// Which of the history's own orders a model has to respect. Each includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Precedence {
    None,
    Process,
    RealTime,
}

impl Isolation {
    /// No model is implied by an earlier one, but for repeatable read and serializable.
    pub(crate) const ALL: [Self; 10] = [
        Self::ReadUncommitted,
        Self::ReadCommitted,
        Self::ReadAtomic,
        Self::Causal,
        Self::SnapshotIsolation,
        Self::RepeatableRead,
        Self::Serializable,
        Self::StrongSessionSerializable,
        Self::StrongSnapshotIsolation,
        Self::StrongSerializable,
    ];

    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::ReadUncommitted => "read-uncommitted",
            Self::ReadCommitted => "read-committed",
            Self::ReadAtomic => "read-atomic",
            Self::Causal => "causal",
            Self::SnapshotIsolation => "snapshot-isolation",
            Self::RepeatableRead => "repeatable-read",
            Self::Serializable => "serializable",
            Self::StrongSessionSerializable => "strong-session-serializable",
            Self::StrongSnapshotIsolation => "strong-snapshot-isolation",
            Self::StrongSerializable => "strong-serializable",
        }
    }

    pub(super) fn precedence(self) -> Precedence {
        match self {
            Self::Causal | Self::StrongSessionSerializable => Precedence::Process,
            Self::StrongSnapshotIsolation | Self::StrongSerializable => Precedence::RealTime,
            _ => Precedence::None,
        }
    }

    /// How much the model asks of reads, whatever order it has to respect.
    pub(super) fn base(self) -> Self {
        match self {
            Self::RepeatableRead | Self::StrongSessionSerializable | Self::StrongSerializable => {
                Self::Serializable
            }
            Self::StrongSnapshotIsolation => Self::SnapshotIsolation,
            other => other,
        }
    }

    /// Whether each history that fits this model fits the `other`.
    pub(super) fn implies(self, other: Self) -> bool {
        self.base() >= other.base() && self.precedence() >= other.precedence()
    }
}

impl Display for Isolation {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
