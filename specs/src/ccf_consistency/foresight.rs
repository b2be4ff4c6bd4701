//! Works out, from later lines, how the views that a log never shows began.
//!
//! Trying each fork for each view would take exponential time to refuse a log, since a write whose
//! status is never reported may have survived or not. But one fork is as good as any: the one that
//! keeps the writes that are going to be reported committed, and nothing after them. A shorter
//! prefix holds less that could turn out invalid, and other parties' entries make up its length.

use std::collections::{BTreeMap, BTreeSet};

use super::format::{Act, Line};
use super::{Seqno, State, TxId, View};

/// What some lines tell of the views.
pub(super) struct Foresight {
    /// For each view in them, the least length that its branch is seen to have.
    shortest: BTreeMap<View, Seqno>,
    /// The ids that they report committed, in the ledger's order.
    committed: BTreeSet<(Seqno, View)>,
}

impl Foresight {
    pub(super) fn of(lines: &[Line]) -> Self {
        let mut shortest = BTreeMap::new();
        let mut committed = BTreeSet::new();
        for line in lines {
            if let Some(TxId { view, seqno }) = line.act.branch_end() {
                let least = shortest.entry(view).or_insert(seqno);
                *least = seqno.min(*least);
            }
            if let Act::Committed { id, .. } = line.act {
                committed.insert((id.seqno, id.view));
            }
        }
        Self {
            shortest,
            committed,
        }
    }

    /// The views to begin after `newest`, in order to reach `view`. One that is only seen later
    /// must begin now, as views begin in order.
    pub(super) fn views_up_to(&self, view: View, newest: View) -> impl Iterator<Item = View> {
        let seen = self.shortest.range(newest + 1..).map(|(seen, _)| *seen);
        seen.take_while(move |seen| *seen < view)
            .chain((view > newest).then_some(view))
    }

    /// Where the branch of `view` forks, if it begins in this state.
    pub(super) fn fork(&self, view: View, state: &State) -> TxId {
        let live = state.branches.range(state.commit.view..);
        let longest = live.map(|(_, branch)| branch.length).max().unwrap_or(0);
        let limit = self
            .shortest
            .get(&view)
            .map_or(longest, |&shortest| shortest.min(longest));
        self.committed
            .range(..=(limit, View::MAX))
            .rev()
            .map(|&(seqno, view)| TxId { view, seqno })
            .take_while(|id| id.seqno > state.commit.seqno)
            .find(|id| state.writes.contains_key(id))
            .unwrap_or(state.commit)
    }
}
