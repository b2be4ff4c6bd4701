//! A log with vector clocks made afresh from its order. The logged ones may have gaps, or count
//! events and nodes that aren't in the log.

use std::collections::BTreeMap;

use super::{LogView, Place};

#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    /// The nodes of a log with vector clocks, or else its files.
    pub(crate) hosts: Vec<String>,
    pub(crate) events: Vec<ClockedEvent>,
    pub(crate) has_clocks: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct ClockedEvent {
    pub(crate) place: Place,
    /// The event's `Debug` form.
    pub(crate) event: String,
    pub(crate) host: usize,
    /// For each host, how many of its events happened up to and including this event, if any did.
    pub(crate) clock: Vec<(usize, usize)>,
}

impl LogView<'_> {
    pub(crate) fn timeline(&self) -> Timeline {
        let names = self.causality.and_then(|order| order.names());
        let mut events = Vec::<ClockedEvent>::with_capacity(self.len());
        for index in 0..self.len() {
            let previous = index.checked_sub(1);
            let (host, causes) = match self.causality {
                Some(order) => (order.node(index), order.causes(index)),
                None => (self.sources[index].file, previous.as_slice()),
            };
            let mut clock = BTreeMap::new();
            for &(other, count) in causes.iter().flat_map(|&cause| &events[cause].clock) {
                let known = clock.entry(other).or_default();
                *known = count.max(*known);
            }
            *clock.entry(host).or_default() += 1;
            events.push(ClockedEvent {
                place: self.place(index),
                event: format!("{:?}", self.event(index)),
                host,
                clock: Vec::from_iter(clock),
            });
        }
        let files = (self.files.iter()).map(|file| file.as_deref().unwrap_or("log").to_owned());
        Timeline {
            hosts: names.map_or_else(|| files.collect(), <[String]>::to_vec),
            events,
            has_clocks: names.is_some(),
        }
    }
}
