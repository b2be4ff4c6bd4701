//! A stream's events on their way to the follower. This is compiled for each type of event, so it
//! does little but keep them.

use std::collections::HashMap;
use std::fmt::Debug;
use std::rc::Rc;

use super::StreamMapping;
use crate::log::{Chains, Feed, Holdback, LogView, Next, Reading, Tail};
use crate::matching::Session;
use crate::{LogCause, LogError, Matched};

/// A stream and its mapping, without the type of its events.
pub(super) trait Input {
    /// Makes at most one more event available. With clocks, it is also added to `chains`.
    fn pull(&mut self, chains: &mut Chains) -> Result<Next<()>, LogError>;

    fn map(&self, event: usize, session: &Rc<Session>) -> Matched;

    fn view(&self) -> LogView<'_>;

    fn clocks(&self) -> Option<&Clocks>;

    /// Forgets the events before `start`, except those in `named`, which is sorted.
    fn forget_before(&mut self, start: usize, named: &[usize]);
}

/// What is known of a stream's vector clocks.
pub(super) struct Clocks {
    pub(super) holdback: Holdback,
    pub(super) is_over: bool,
}

impl Clocks {
    /// Whether all that may have happened before this event, or before an earlier one, has come.
    pub(super) fn is_due(&self, chains: &Chains, event: usize) -> bool {
        let deadline = chains
            .released_at(event)
            .saturating_add(self.holdback.delay);
        self.holdback.cleared() >= deadline
    }
}

/// Reads an event's clock. It appends the names of new nodes, and the entries for other nodes.
pub(super) type Stamp<'a, E> =
    dyn FnMut(&E, &mut Vec<String>, &mut Vec<(usize, u64)>) -> Result<Reading, LogCause> + 'a;

pub(super) struct Intake<'a, E> {
    feed: Feed<E>,
    tail: Tail<E>,
    mapping: &'a StreamMapping<'a, E>,
    causal: Option<(Clocks, &'a mut Stamp<'a, E>)>,
    /// The events that are held back, by the numbers of their arrivals.
    held: HashMap<usize, E>,
}

impl<'a, E: Debug> Intake<'a, E> {
    pub(super) fn new(feed: Feed<E>, mapping: &'a StreamMapping<'a, E>) -> Self {
        Self {
            tail: Tail::new(feed.place.file.clone()),
            feed,
            mapping,
            causal: None,
            held: HashMap::new(),
        }
    }

    pub(super) fn causal(
        mut self,
        nodes: usize,
        delay: usize,
        stamp: &'a mut Stamp<'a, E>,
    ) -> Self {
        let clocks = Clocks {
            holdback: Holdback::new(self.feed.place.clone(), nodes, delay),
            is_over: false,
        };
        self.causal = Some((clocks, stamp));
        self
    }
}

impl<E: Debug> Input for Intake<'_, E> {
    fn pull(&mut self, chains: &mut Chains) -> Result<Next<()>, LogError> {
        if let Some((clocks, _)) = &mut self.causal
            && let Some(arrival) = clocks.holdback.release(clocks.is_over)?
        {
            let event = self.held.remove(&arrival.number);
            (self.tail).push(event.expect("an event is released once"), arrival.line);
            chains.push(&arrival, clocks.holdback.arrivals());
            return Ok(Next::Event((), arrival.line));
        }
        match (self.feed.next()?, &mut self.causal) {
            (Next::Event(event, line), None) => {
                self.tail.push(event, line);
                return Ok(Next::Event((), line));
            }
            (Next::Event(event, line), Some((clocks, stamp))) => {
                let mut entries = Vec::new();
                let reading = stamp(&event, &mut chains.names, &mut entries);
                let reading = reading.map_err(|it| LogError::new(self.feed.place.at(line), it))?;
                let number = clocks.holdback.hold(line, reading, entries)?;
                self.held.insert(number, event);
            }
            (Next::Skipped, _) => self.tail.skipped_lines += 1,
            (Next::Idle, _) => {}
            (Next::End, Some((clocks, _))) if !clocks.is_over => clocks.is_over = true,
            (Next::End, _) => return Ok(Next::End),
        }
        Ok(Next::Idle)
    }

    fn map(&self, event: usize, session: &Rc<Session>) -> Matched {
        (self.mapping)(self.tail.get(event), session)
    }

    fn view(&self) -> LogView<'_> {
        self.tail.view()
    }

    fn clocks(&self) -> Option<&Clocks> {
        self.causal.as_ref().map(|(clocks, _)| clocks)
    }

    fn forget_before(&mut self, start: usize, named: &[usize]) {
        self.tail.forget_before(start, named);
    }
}
