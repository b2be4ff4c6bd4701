//! A log with vector clocks made afresh from its order. The logged ones may have gaps, or count
//! events and nodes that aren't in the log.

use std::collections::BTreeMap;
use std::fmt::Debug;

use super::{Log, Place};

#[derive(Clone, Debug)]
pub(crate) struct Timeline {
    /// The nodes of a log with vector clocks, or else its files.
    pub(crate) hosts: Vec<String>,
    pub(crate) events: Vec<Moment>,
    #[cfg(feature = "cli")]
    pub(crate) has_clocks: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Moment {
    pub(crate) place: Place,
    /// The event's `Debug` form.
    pub(crate) event: String,
    pub(crate) host: usize,
    /// For each host that has any, how many of its events are this one or came before it.
    pub(crate) clock: Vec<(usize, usize)>,
}

impl<E: Debug> Log<E> {
    pub(crate) fn timeline(&self) -> Timeline {
        let names = self.causality().and_then(|order| order.names());
        let mut events = Vec::<Moment>::with_capacity(self.len());
        for (index, event) in self.iter().enumerate() {
            let previous = index.checked_sub(1);
            let (host, causes) = match self.causality() {
                Some(order) => (order.node(index), order.causes(index)),
                None => (self.sources[index].file, previous.as_slice()),
            };
            let mut clock = BTreeMap::new();
            for &(other, count) in causes.iter().flat_map(|&cause| &events[cause].clock) {
                let known = clock.entry(other).or_default();
                *known = count.max(*known);
            }
            *clock.entry(host).or_default() += 1;
            events.push(Moment {
                place: self.place(index),
                event: format!("{event:?}"),
                host,
                clock: Vec::from_iter(clock),
            });
        }
        let files = (self.files.iter()).map(|file| file.as_deref().unwrap_or("log").to_owned());
        Timeline {
            hosts: names.map_or_else(|| files.collect(), <[String]>::to_vec),
            events,
            #[cfg(feature = "cli")]
            has_clocks: names.is_some(),
        }
    }
}
