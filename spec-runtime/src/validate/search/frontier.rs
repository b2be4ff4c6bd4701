//! The furthest that a search has got in a log.

use std::rc::Rc;

use crate::matching::{Diagnosis, Point, Walker, Witness};
use crate::validate::cut::Cut;
use crate::validate::journal::{Entry, Journal};

/// The first event that no behaviour explains together with all those before it.
pub(in crate::validate) struct Frontier {
    pub(in crate::validate) event: usize,
    /// The first few points that the event was tried from.
    pub(in crate::validate) points: Vec<Point>,
    /// How many points the event was tried from.
    pub(in crate::validate) tries: usize,
    /// A step that panicked when it was taken for the event.
    pub(in crate::validate) panic: Option<Rc<Witness>>,
    pub(in crate::validate) journal: Option<Journal>,
}

impl Frontier {
    pub(in crate::validate) fn new(keeps_journal: bool) -> Self {
        Self {
            event: 0,
            points: Vec::new(),
            tries: 0,
            panic: None,
            journal: keeps_journal.then(Journal::default),
        }
    }

    /// Moves on to `event`, if that is further, and says whether it is.
    pub(super) fn move_to(&mut self, event: usize) -> bool {
        let is_further = event > self.event;
        if is_further {
            self.event = event;
            self.points.clear();
            self.tries = 0;
            self.panic = None;
        }
        is_further
    }

    /// Notes a behaviour whose first unexplained event is `event`.
    pub(in crate::validate) fn reach(&mut self, event: usize, point: &Point) {
        self.move_to(event);
        if event == self.event {
            self.tries += 1;
            if self.points.len() < Diagnosis::MAX_POINTS {
                self.points.push(point.clone());
            }
        }
    }

    /// Takes the walker's note of a step that panicked, and says whether it had one. `first` is the
    /// first event that was unexplained at the time.
    pub(in crate::validate) fn collect_panic(&mut self, walker: &Walker, first: usize) -> bool {
        let Some(panic) = walker.notes.borrow_mut().panic.take() else {
            return false;
        };
        if first == walker.event.get() && first == self.event {
            self.panic.get_or_insert(panic);
        }
        true
    }

    /// Adds an attempt to the journal, if one is kept. A hidden step has no `event`.
    pub(super) fn note(
        &mut self,
        from: (&Cut, &Point),
        event: Option<usize>,
        to: Option<(&Cut, &Point)>,
    ) {
        let owned = |(cut, point): (&Cut, &Point)| (cut.clone(), point.clone());
        if let Some(journal) = &mut self.journal {
            let (from, to) = (owned(from), to.map(owned));
            journal.add(Entry { from, event, to });
        }
    }

    /// Notes that `event` failed at `point`, for a search that keeps no journal of its way there.
    pub(in crate::validate) fn fail(&mut self, event: usize, point: &Point) {
        self.reach(event, point);
        if let Some(journal) = &mut self.journal {
            *journal = Journal::default();
            journal.floor = event;
        }
        let cut = Cut {
            first: event,
            heads: None,
        };
        self.note((&cut, point), Some(event), None);
    }

    /// The frontier that got further or, if neither did, this one.
    pub(in crate::validate) fn or_further(self, other: Self) -> Self {
        let progress = |it: &Self| (it.event, it.panic.is_some(), it.tries > 0);
        if progress(&other) > progress(&self) {
            other
        } else {
            self
        }
    }
}
