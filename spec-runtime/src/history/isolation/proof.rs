//! Why a history doesn't fit a model, in terms of its own transactions and steps.

use super::Isolation;
use super::model::Precedence;

/// A step, by the index of its transaction in the history, and its own index in that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Site {
    pub(crate) txn: usize,
    pub(crate) step: usize,
}

impl Site {
    pub(super) fn new(txn: usize, step: usize) -> Self {
        Self { txn, step }
    }
}

#[derive(Clone, Debug)]
pub(crate) enum Proof {
    Read(BadRead),
    /// However the writes that these cycles make assumptions about are ordered, one of them is
    /// closed. The last is the one that the others lead up to.
    Cycles(Vec<Cycle>),
}

/// A read that is wrong in any order of the transactions.
#[derive(Clone, Debug)]
pub(crate) struct BadRead {
    pub(crate) read: Site,
    pub(crate) flaw: Flaw,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Flaw {
    /// Nobody wrote the value at this position.
    Unwritten(usize),
    /// It has the value of this write twice.
    Repeated(Site),
    /// It has the value of this write, which failed.
    Aborted(Site),
    /// It ends with the value of the first write, which the second replaced or added to.
    Intermediate(Site, Site),
    /// It has the value of this write, which its own transaction made only later.
    Future(Site),
    /// It has the second append of one transaction, without the first before it.
    Reordered(Site, Site),
    /// Neither it nor this other read is a prefix of the other.
    Disagrees(Site),
    /// It doesn't fit this earlier step of its own transaction.
    Internal(Site),
    /// Its transaction then makes the write, and so does another that read the same.
    LostUpdate {
        write: Site,
        other_read: Site,
        other_write: Site,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Cycle(pub(crate) Vec<Dependency>);

/// Why one transaction comes before another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Dependency {
    /// Adya's ww: the first write precedes the second.
    Precedes(Site, Site, Basis),
    /// Adya's wr: the read saw the write.
    Seen {
        write: Site,
        read: Site,
    },
    /// Adya's rw: the read saw an earlier version than the write's.
    Missed {
        read: Site,
        write: Site,
        basis: Basis,
    },
    Process(usize, usize),
    RealTime(usize, usize),
}

/// How it is known that a write comes later.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Basis {
    /// The list lacks its element, or the register was empty.
    Absent,
    /// For a list, this read shows the order. For a register, the later writer first read the same.
    Read(Site),
    /// It is assumed to come after this write.
    Assumed(Site),
}

impl Dependency {
    pub(crate) fn ends(self) -> (usize, usize) {
        match self {
            Self::Precedes(from, to, _) => (from.txn, to.txn),
            Self::Seen { write, read } => (write.txn, read.txn),
            Self::Missed { read, write, .. } => (read.txn, write.txn),
            Self::Process(from, to) | Self::RealTime(from, to) => (from, to),
        }
    }

    /// The two writes whose order it assumes, with the earlier first.
    pub(crate) fn assumption(self) -> Option<(Site, Site)> {
        match self {
            Self::Precedes(_, later, Basis::Assumed(earlier))
            | Self::Missed {
                write: later,
                basis: Basis::Assumed(earlier),
                ..
            } => Some((earlier, later)),
            _ => None,
        }
    }

    pub(super) fn is_missed(self) -> bool {
        matches!(self, Self::Missed { .. })
    }
}

/// Adya's classes of cycles. Each is allowed by more models than the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Class {
    G0,
    G1c,
    Single,
    Nonadjacent,
    G2,
}

impl Cycle {
    fn count(&self, is_wanted: impl Fn(Dependency) -> bool) -> usize {
        self.0.iter().filter(|it| is_wanted(**it)).count()
    }

    pub(super) fn class(&self) -> Class {
        let next = self.0.iter().cycle().skip(1);
        let mut pairs = self.0.iter().zip(next);
        match self.count(Dependency::is_missed) {
            0 if self.count(|it| matches!(it, Dependency::Seen { .. })) == 0 => Class::G0,
            0 => Class::G1c,
            1 => Class::Single,
            _ if pairs.any(|(one, next)| one.is_missed() && next.is_missed()) => Class::G2,
            _ => Class::Nonadjacent,
        }
    }

    fn precedence(&self) -> Precedence {
        let each = self.0.iter().map(|it| match it {
            Dependency::Process(..) => Precedence::Process,
            Dependency::RealTime(..) => Precedence::RealTime,
            _ => Precedence::None,
        });
        each.max().unwrap_or(Precedence::None)
    }

    pub(super) fn is_forbidden_by(&self, model: Isolation) -> bool {
        let class = self.class();
        // The rest of the cycle then shows that the reader had to see what it missed.
        let is_visible = self.count(|it| matches!(it, Dependency::Precedes(..))) == 0;
        let is_shape_forbidden = match model.base() {
            Isolation::ReadUncommitted => class == Class::G0,
            Isolation::ReadCommitted => class <= Class::G1c,
            Isolation::ReadAtomic if self.0.len() > 2 => class <= Class::G1c,
            Isolation::ReadAtomic | Isolation::Causal => {
                class <= Class::G1c || (class == Class::Single && is_visible)
            }
            Isolation::SnapshotIsolation => class <= Class::Nonadjacent,
            _ => true,
        };
        is_shape_forbidden && self.precedence() <= model.precedence()
    }
}

impl Proof {
    /// Elle's name for the anomaly. With several cycles, it is the mildest that covers them all.
    pub(crate) fn name(&self) -> String {
        let cycles = match self {
            Self::Read(BadRead { flaw, .. }) => return flaw.name().to_owned(),
            Self::Cycles(cycles) => cycles,
        };
        let class = match cycles.iter().map(Cycle::class).max() {
            Some(Class::G0) | None => "G0",
            Some(Class::G1c) => "G1c",
            Some(Class::Single) => "G-single",
            Some(Class::Nonadjacent) => "G-nonadjacent",
            Some(Class::G2) => "G2-item",
        };
        let through = match cycles.iter().map(Cycle::precedence).max() {
            Some(Precedence::None) | None => "",
            Some(Precedence::Process) => "-process",
            Some(Precedence::RealTime) => "-realtime",
        };
        format!("{class}{through}")
    }

    /// How many things a reader has to check.
    pub(super) fn size(&self) -> usize {
        match self {
            Self::Read(_) => 1,
            Self::Cycles(cycles) => cycles.iter().map(|cycle| cycle.0.len()).sum(),
        }
    }

    /// The transactions that take part, in ascending order.
    pub(crate) fn txns(&self) -> Vec<usize> {
        let mut txns = Vec::new();
        match self {
            Self::Read(BadRead { read, flaw }) => {
                txns.push(read.txn);
                txns.extend(flaw.other().map(|site| site.txn));
            }
            Self::Cycles(cycles) => {
                for dependency in cycles.iter().flat_map(|cycle| &cycle.0) {
                    txns.push(dependency.ends().0);
                    if let Dependency::Precedes(.., basis) | Dependency::Missed { basis, .. } =
                        dependency
                        && let Basis::Read(site) | Basis::Assumed(site) = basis
                    {
                        txns.push(site.txn);
                    }
                }
            }
        }
        txns.sort_unstable();
        txns.dedup();
        txns
    }
}

impl Flaw {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Unwritten(_) => "garbage-read",
            Self::Repeated(_) => "duplicate-elements",
            Self::Aborted(_) => "G1a",
            Self::Intermediate(..) => "G1b",
            Self::Future(_) => "future-read",
            Self::Reordered(..) | Self::Disagrees(_) => "incompatible-order",
            Self::Internal(_) => "internal",
            Self::LostUpdate { .. } => "lost-update",
        }
    }

    /// The weakest model that forbids it.
    pub(super) fn forbidden_from(self) -> Isolation {
        match self {
            Self::Unwritten(_) | Self::Repeated(_) => Isolation::ReadUncommitted,
            Self::Internal(_) => Isolation::ReadAtomic,
            Self::LostUpdate { .. } => Isolation::SnapshotIsolation,
            _ => Isolation::ReadCommitted,
        }
    }

    /// The step that the read is set against.
    pub(crate) fn other(self) -> Option<Site> {
        match self {
            Self::Unwritten(_) => None,
            Self::Repeated(site)
            | Self::Aborted(site)
            | Self::Intermediate(site, _)
            | Self::Future(site)
            | Self::Reordered(_, site)
            | Self::Disagrees(site)
            | Self::Internal(site)
            | Self::LostUpdate {
                other_read: site, ..
            } => Some(site),
        }
    }
}
