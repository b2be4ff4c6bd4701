//! The messages of a behaviour: which step sent each, and which received or lost it.

use std::collections::{BTreeMap, VecDeque};

use super::Item;
use super::table::Lane;
use crate::machine::Instance;
use crate::parts::traffic::{Fate, Traffic};
use crate::render::html::timeline::Arrow;
use crate::value::datum::Datum;

const MAX_MESSAGES: usize = 2_000;

fn traffic<'a>(item: &Item<'a>) -> &'a [Traffic] {
    item.row.map_or(&[], |row| row.traffic)
}

/// The address at which a step acts, if it sends or receives.
fn own_address<'a>(item: &Item<'a>) -> Option<&'a Datum> {
    traffic(item).iter().find_map(|it| match it.fate {
        Fate::Sent => Some(&it.from),
        Fate::Received => it.to.first(),
        Fate::Lost => None,
    })
}

/// Which process has each address. A network doesn't say, so it is learnt from the steps.
pub(super) struct Addresses<'a> {
    owners: BTreeMap<&'a Datum, Instance>,
    instances: &'a [Instance],
}

impl<'a> Addresses<'a> {
    pub(super) fn new(items: &[Item<'a>], instances: &'a [Instance]) -> Self {
        let owner = |item: &Item<'a>| Some((own_address(item)?, item.step?.instance()?));
        Self {
            owners: items.iter().rev().filter_map(owner).collect(),
            instances,
        }
    }

    /// A process that hasn't acted yet is known by its id, unless another has the same.
    pub(super) fn lane(&self, address: &Datum) -> Lane {
        let mut namesakes = self
            .instances
            .iter()
            .filter(|it| it.id.as_ref() == Some(address));
        let only = namesakes.next().filter(|_| namesakes.next().is_none());
        match self.owners.get(address).or(only) {
            Some(instance) => Lane::Process(instance.clone()),
            None => Lane::Address(address.clone()),
        }
    }

    pub(super) fn lane_of_step(&self, item: &Item<'_>) -> Option<Lane> {
        let by_address = || own_address(item).map_or(Lane::Actions, |it| self.lane(it));
        Some(item.step?.instance().map_or_else(by_address, Lane::Process))
    }
}

pub(super) struct Message<'a> {
    /// The addresses of the sender and of the receiver.
    pub(super) ends: [&'a Datum; 2],
    /// The rows that send it and that end its journey, if they are shown.
    rows: [Option<usize>; 2],
    is_lost: bool,
}

impl Message<'_> {
    pub(super) fn arrow(&self, lane: impl Fn(&Datum) -> usize) -> Arrow {
        Arrow {
            from: self.rows[0],
            to: self.rows[1],
            lanes: self.ends.map(lane),
            is_lost: self.is_lost,
        }
    }
}

/// The messages that arrive or are lost in a row that is shown, or are sent in one and never arrive.
/// Of several equal messages, the oldest is taken to go first.
pub(super) fn among<'a>(items: &[Item<'a>], shown: &[usize]) -> Vec<Message<'a>> {
    // For each message, its sendings that are under way, and the last one that arrived.
    let mut journeys = BTreeMap::<_, (VecDeque<usize>, Option<usize>)>::new();
    let row = |index: usize| shown.binary_search(&index).ok();
    let mut messages = Vec::new();
    for (index, item) in items.iter().enumerate() {
        for Traffic {
            fate,
            from,
            to,
            body,
        } in traffic(item)
        {
            for ends in to.iter().map(|to| [from, to]) {
                let (under_way, last) = journeys.entry((ends, body)).or_default();
                if *fate == Fate::Sent {
                    under_way.push_back(index);
                    continue;
                }
                // A duplicate comes from the same sending as the copy before it.
                *last = under_way.pop_front().or(*last);
                messages.extend(row(index).map(|arrival| Message {
                    ends,
                    rows: [last.and_then(row), Some(arrival)],
                    is_lost: *fate == Fate::Lost,
                }));
            }
        }
    }
    for ((ends, _), (under_way, _)) in journeys {
        messages.extend(
            under_way
                .into_iter()
                .filter_map(row)
                .map(|sending| Message {
                    ends,
                    rows: [Some(sending), None],
                    is_lost: false,
                }),
        );
    }
    messages.truncate(MAX_MESSAGES);
    messages
}
