//! The service, as its clients see it.

use ccf_consistency::{Branch, TxId, View};
use spec_runtime::prelude::*;

spec! {
    /// CCF's consistency: a leader answers a transaction at once, and only later does the client
    /// learn whether it was committed.
    ///
    /// Each view has a leader and its own branch of the ledger, which starts as a prefix of an
    /// earlier branch. A deposed leader may not know that it is, so any branch can still grow and
    /// be read. Every transaction observes all the writes before it on its branch.
    pub mod ccf_consistency {
        /// A client's name for a transaction.
        type Tx = u64;
        /// The number of a leader's reign.
        type View = u64;
        /// A position in the ledger, counted from 1.
        type Seqno = u64;

        /// A position on the branch of a view.
        #[derive(Copy)]
        struct TxId {
            /// Whose branch it is.
            view: View,
            /// How far along.
            seqno: Seqno,
        }

        /// One leader's ledger. Its entries aren't listed, so a run of other parties' is free.
        struct Branch {
            /// The end of the prefix that it took over.
            fork: TxId,
            /// How many entries it has, with those.
            length: Seqno,
            /// The first of its own entries to have been reported invalid.
            invalid_from: Option<Seqno>,
        }

        /// How far a transaction has got.
        enum Stage {
            /// A read-write transaction waits for a leader.
            WriteRequested,
            /// It is in a ledger.
            Executed(TxId),
            /// Its client has the result.
            Answered(TxId),
            /// Its client has heard that the result stands.
            Committed(TxId),
            /// Its client has heard that it was rolled back.
            Invalid(TxId),
            /// A read-only transaction waits; these were the branches when it was sent.
            ReadRequested(Map<View, Branch>),
            /// Its client has the result, as of this position.
            Read(TxId),
        }

        /// The view that the service starts in.
        const first_view: View = 2;
        /// Model checking stops at more transactions than this.
        const max_txs: usize = 3;
        /// Model checking stops at more views than this.
        const max_views: usize = 2;
        /// Model checking stops at a longer branch than this.
        const max_length: Seqno = 2;
        /// Whether to keep the history that the claims are about. Nothing else depends on it.
        const keep_history: bool = true;
        /// Whether to make the false claim `reads_see_committed`.
        const claim_fresh_reads: bool = false;
        assume first_view > 0;

        /// The branch of each view that had a leader.
        var branches: Map<View, Branch> = map![first_view => Branch::starting_at(ORIGIN)];
        /// The latest of those views.
        var newest: View = first_view;
        /// The furthest entry to have been reported committed.
        var commit: TxId = ORIGIN;
        /// The clients' transactions.
        var txs: Map<Tx, Stage> = map![];
        /// The entries that are theirs.
        var writes: Map<TxId, Tx> = map![];
        /// History: the writes that each transaction observed, oldest first.
        var observed: Map<Tx, Seq<Tx>> = map![];
        /// History: the writes that had been reported committed when each was requested.
        var preceded_by: Map<Tx, Set<Tx>> = map![];

        /// A client sends a read-write transaction.
        action request_write(tx: Tx in sample([txs.len() as Tx])) {
            request(tx, Stage::WriteRequested);
        }

        /// A leader, current or not, runs it and adds it to its branch.
        action execute(tx: Tx in sample(txs.keys()), id: TxId in sample(next_ids(&branches))) {
            await txs.get(&tx) == Some(&Stage::WriteRequested);
            await let Some(length) = length_of(id.view);
            await id.seqno == length + 1;
            observe(tx, TxId { view: id.view, seqno: length });
            branches[id.view].length = id.seqno;
            writes.insert(id, tx);
            txs[tx] = Stage::Executed(id);
        }

        /// The client gets the result, before anything has been replicated.
        action answer_write(tx: Tx in sample(txs.keys()), id: TxId in sample(writes.keys())) {
            await txs.get(&tx) == Some(&Stage::Executed(id));
            txs[tx] = Stage::Answered(id);
        }

        /// A client sends a read-only transaction.
        action request_read(tx: Tx in sample([txs.len() as Tx])) {
            request(tx, Stage::ReadRequested(branches.clone()));
        }

        /// The client gets what was the end of some branch at some time since it asked.
        action answer_read(tx: Tx in sample(txs.keys()), id: TxId in sample(positions(&branches))) {
            await let Some(Stage::ReadRequested(then)) = txs.get(&tx).cloned();
            await let Some(branch) = branches.get(&id.view).cloned();
            let shortest = then.get(&id.view).map_or(branch.fork.seqno, |b| b.length).max(1);
            await shortest <= id.seqno && id.seqno <= branch.length;
            observe(tx, id);
            txs[tx] = Stage::Read(id);
        }

        /// A client hears, perhaps again, that its write is committed, and so is all before it.
        action report_committed(id: TxId in sample(writes.keys())) {
            let tx = answered_write(id);
            await txs[tx] != Stage::Invalid(id);
            await holds(end_of(newest), id);
            if id.seqno > commit.seqno {
                commit = id;
            }
            txs[tx] = Stage::Committed(id);
        }

        /// A client hears, perhaps again, that its write was rolled back for good.
        action report_invalid(id: TxId in sample(writes.keys())) {
            let tx = answered_write(id);
            await !holds(end_of(newest), id);
            let first = branches[id.view].invalid_from.map_or(id.seqno, |s| s.min(id.seqno));
            branches[id.view].invalid_from = Some(first);
            txs[tx] = Stage::Invalid(id);
        }

        /// Signatures and other clients' transactions lengthen a branch, up to `end`.
        action append_others(end: TxId in sample(next_ids(&branches))) {
            await let Some(length) = length_of(end.view);
            await end.seqno > length;
            branches[end.view].length = end.seqno;
        }

        /// A leader is elected, whose ledger ends at `fork`. Views without one are skipped.
        action begin_view(
            view: View in sample([newest + 1]),
            fork: TxId in sample(forks(&branches))
        ) {
            await view > newest;
            await fork == ORIGIN || is_filled(fork);
            await holds(fork, commit);
            await !holds_invalid(fork);
            branches.insert(view, Branch::starting_at(entry_at(fork)));
            newest = view;
        }

        macro request(tx: Tx, stage: Stage) {
            await !txs.contains_key(&tx);
            txs.insert(tx, stage);
            if keep_history {
                preceded_by.insert(tx, committed_writes());
            }
        }

        macro observe(tx: Tx, end: TxId) {
            if keep_history {
                let seen = writes.iter().filter(|(id, _)| holds(end, **id));
                observed.insert(tx, seen.map(|(_, write)| *write).collect());
            }
        }

        /// A client can ask only about an id that it was given.
        macro answered_write(id: TxId) -> Tx {
            await let Some(tx) = writes.get(&id).copied();
            await txs[tx] != Stage::Executed(id);
            tx
        }

        impl Branch {
            /// A new leader's branch.
            fn starting_at(fork: TxId) -> Self {
                Self { fork, length: fork.seqno, invalid_from: None }
            }
        }

        fn length_of(view: View) -> Option<Seqno> {
            branches.get(&view).map(|branch| branch.length)
        }

        /// The last position of a view's branch.
        pub fn end_of(view: View) -> TxId {
            TxId { view, seqno: branches[view].length }
        }

        fn is_filled(id: TxId) -> bool {
            length_of(id.view).is_some_and(|length| id.seqno <= length)
        }

        /// The same position, named after the view that added its entry.
        fn entry_at(position: TxId) -> TxId {
            let mut id = position;
            while id != ORIGIN && id.seqno <= branches[id.view].fork.seqno {
                id.view = branches[id.view].fork.view;
            }
            id
        }

        /// Whether the ledger that ends at `end` has this entry.
        pub fn holds(end: TxId, entry: TxId) -> bool {
            entry.seqno <= end.seqno && entry_at(TxId { view: end.view, ..entry }) == entry
        }

        /// Whether it has, after the committed entries, one that was reported invalid.
        fn holds_invalid(end: TxId) -> bool {
            let mut id = end;
            while id.seqno > commit.seqno {
                if branches[id.view].invalid_from.is_some_and(|first| first <= id.seqno) {
                    return true;
                }
                let fork = branches[id.view].fork;
                id = TxId { seqno: id.seqno.min(fork.seqno), ..fork };
            }
            false
        }

        /// The writes in the history that have been reported committed.
        fn committed_writes() -> Set<Tx> {
            observed.keys().copied().filter(|tx| matches!(txs[tx], Stage::Committed(_))).collect()
        }

        /// The reads in the history that saw only committed entries.
        fn committed_reads() -> Set<Tx> {
            let stands =
                |tx: &Tx| matches!(txs[tx], Stage::Read(id) if holds(commit, entry_at(id)));
            observed.keys().copied().filter(stands).collect()
        }

        /// Whether `later` observed just what `earlier` did, then `earlier`, and perhaps more.
        fn follows(later: Tx, earlier: Tx) -> bool {
            let expected = observed[earlier].iter().chain([&earlier]);
            observed[later].iter().take(observed[earlier].len() + 1).eq(expected)
        }

        fn is_fresh(tx: Tx) -> bool {
            forall!(earlier in preceded_by[tx] => observed[tx].contains(&earlier))
        }

        fn is_invalid(tx: Tx) -> bool {
            matches!(txs[tx], Stage::Invalid(_))
        }

        constraint bound: txs.len() <= max_txs
            && branches.len() <= max_views
            && branches.values().all(|branch| branch.length <= max_length);

        /// Committed writes have the results of running one at a time, in a single order.
        invariant writes_serializable: forall!(a in committed_writes(), b in committed_writes() =>
            a == b || follows(a, b) || follows(b, a));
        /// That order has no write in it that was reported invalid.
        invariant invalid_unobserved:
            forall!(tx in committed_writes(), seen in observed[tx] => !is_invalid(seen));
        /// A committed write observes each one reported committed before it was requested.
        invariant writes_see_committed: forall!(tx in committed_writes() => is_fresh(tx));
        /// The same of reads, which is false: a deposed leader may serve one.
        invariant reads_see_committed:
            implies!(claim_fresh_reads, forall!(tx in committed_reads() => is_fresh(tx)));

        reachable commits_across_views: exists!(a in committed_writes(), b in committed_writes() =>
            preceded_by[b].contains(&a) && view_of(a) < view_of(b));
        reachable rollback: exists!(tx in txs.keys() => is_invalid(tx)) && commit != ORIGIN;
        /// So `writes_see_committed` depends on such a write never being committed.
        reachable stale_write:
            exists!(tx in writes.values() => observed.contains_key(&tx) && !is_fresh(tx));

        fn view_of(write: Tx) -> Option<View> {
            writes.iter().find(|(_, tx)| **tx == write).map(|(id, _)| id.view)
        }
    }
}

/// The position before any entry.
const ORIGIN: TxId = TxId { view: 0, seqno: 0 };

/// Where each branch's next entry would go.
fn next_ids(branches: &Map<View, Branch>) -> impl Iterator<Item = TxId> {
    branches.iter().map(|(&view, branch)| TxId {
        view,
        seqno: branch.length + 1,
    })
}

/// Every position of every branch.
fn positions(branches: &Map<View, Branch>) -> impl Iterator<Item = TxId> {
    branches
        .iter()
        .flat_map(|(&view, branch)| (1..=branch.length).map(move |seqno| TxId { view, seqno }))
}

/// The end of each distinct prefix of a branch.
fn forks(branches: &Map<View, Branch>) -> impl Iterator<Item = TxId> {
    positions(branches)
        .filter(|id| id.seqno > branches[id.view].fork.seqno)
        .chain([ORIGIN])
}
