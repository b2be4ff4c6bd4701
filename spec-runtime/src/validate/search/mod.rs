//! The searches for a behaviour that explains a whole log, and what they have in common.
//!
//! No one search is good at everything, so several take turns; see [`race`].

mod agenda;
mod allowance;
mod depth_first;
mod frontier;
mod projection;
mod race;
mod regions;
mod stubborn;
mod sweep;

pub(super) use frontier::Frontier;
pub use race::Method;
pub(super) use race::{Race, scaled, take_turn};

use allowance::Allowance;

use super::EventMapping;
use crate::control::{Limit, Stop};
use crate::log::Causality;
use crate::machine::StepFilter;
use crate::matching::{Point, Walker};

/// How often a proof may begin again, having learned of more slots that events use.
const MAX_PASSES: usize = 24;

/// What is to be explained.
#[derive(Clone, Copy)]
pub(super) struct Goal<'a> {
    pub(super) events: usize,
    pub(super) mapping: &'a EventMapping<'a>,
    pub(super) hidden: Option<&'a StepFilter<'a>>,
    /// This is `None` if the log allows only its own order.
    pub(super) causality: Option<&'a Causality>,
    /// The most work to spend without getting further in the log.
    pub(super) fuel: u64,
    pub(super) keeps_journal: bool,
}

/// A search that can be paused.
pub(super) trait Search {
    /// Does a little work, and says whether that has ended the search.
    fn advance(&mut self) -> Result<Option<End>, Abort>;

    fn walker(&self) -> &Walker;

    /// The work that counts against the search's turn. By default, it is what was spent of `fuel`
    /// since the search last got further.
    fn delay(&self, fuel: u64) -> u64 {
        fuel - self.walker().fuel()
    }

    /// The event of its frontier.
    fn furthest(&self) -> usize;

    fn into_frontier(self: Box<Self>) -> Frontier;
}

pub(super) enum End {
    /// The behaviour that ends here explains every event.
    Explained(Point),
    /// Every order and choice has been tried, or stood for by one that was.
    Exhausted,
    /// The search has nothing left to try, which proves nothing.
    GaveUp,
}

/// What the searches came to.
pub(super) struct Finding {
    /// The end of a behaviour that explains every event.
    pub(super) explained: Option<Point>,
    pub(super) frontier: Frontier,
    /// Why a behaviour may have been missed. Without it, an unexplained log has none.
    pub(super) doubt: Option<Limit>,
    pub(super) avoided_violation: bool,
    /// The events that failed wherever they were tried.
    pub(super) never_passed: Vec<usize>,
}

/// Why a search ended at once, and the event that it was at.
pub(super) struct Abort {
    pub(super) stop: Stop,
    pub(super) event: Option<usize>,
}

impl Abort {
    /// Fails if the walker has noted a reason to end the run.
    pub(super) fn check(walker: &Walker, event: Option<usize>) -> Result<(), Self> {
        let stop = walker.notes.borrow_mut().stop.take();
        stop.map_or(Ok(()), |stop| Err(Self { stop, event }))
    }
}

impl From<Stop> for Abort {
    fn from(stop: Stop) -> Self {
        Self { stop, event: None }
    }
}
