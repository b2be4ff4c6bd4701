//! A row for each step, and a lane for each process.

use super::Item;
use super::messages::{self, Addresses};
use crate::machine::{self, Instance};
use crate::render::html::lanes::Lanes;
use crate::render::html::timeline::{Row, Standing, Step, Timeline};
use crate::render::trace::{Changes, Choices};
use crate::text::{Counted, clipped};
use crate::value::datum::Datum;

/// With more processes than this, those that take no step get no lane.
const MAX_IDLE_LANES: usize = 6;

const MAX_GIVEN_BYTES: usize = 160;
const MAX_CHANGES_BYTES: usize = 500;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Lane {
    /// The actions that belong to no process, and send or receive nothing.
    Actions,
    Process(Instance),
    /// An address on a network that is no process's.
    Address(Datum),
}

/// A table of the items at the indices that are `shown`.
pub(super) fn of(items: &[Item<'_>], shown: &[usize]) -> Timeline {
    let instances = items[0].state.instances();
    let addresses = Addresses::new(items, &instances);
    let messages = messages::among(items, shown);
    let latest_first = shown
        .iter()
        .rev()
        .filter_map(|index| addresses.lane_of_step(&items[*index]));
    let ends = messages
        .iter()
        .flat_map(|it| it.ends)
        .map(|address| addresses.lane(address));
    let idle = instances
        .iter()
        .filter(|_| instances.len() <= MAX_IDLE_LANES);
    let lanes = Lanes::new(
        latest_first
            .chain(ends)
            .chain(idle.cloned().map(Lane::Process)),
    );
    let row = |index: &usize| {
        row(
            &lanes,
            addresses.lane_of_step(&items[*index]),
            &items[*index],
        )
    };
    let mut rows = Vec::from_iter(shown.iter().map(row));
    for (pair, row) in shown.windows(2).zip(&mut rows[1..]) {
        let skipped = (pair[1] - pair[0] - 1) as u64;
        row.gap = (skipped > 0).then(|| format!("{} not shown", Counted(skipped, "step")));
    }
    Timeline {
        headings: ["", "step and changes"],
        lanes: lanes.names(Lane::title),
        rows,
        arrows: messages
            .iter()
            .map(|it| it.arrow(|address| lanes.of(&addresses.lane(address))))
            .collect(),
        closing: None,
    }
}

/// Marks the cycle that begins at row `start`.
pub(super) fn mark_cycle(Timeline { rows, closing, .. }: &mut Timeline, start: usize) {
    let number = rows[start].number;
    let Some(first) = rows.get_mut(start + 1) else {
        rows[start].standing = Standing::InCycle;
        *closing = Some(format!("It stutters for ever in state {number}"));
        return;
    };
    first.cycle = Some("These steps repeat for ever".to_owned());
    rows[start + 1..]
        .iter_mut()
        .for_each(|row| row.standing = Standing::InCycle);
    *closing = Some(format!("Back in state {number}"));
}

impl Lane {
    fn title(&self) -> String {
        match self {
            Self::Actions => "actions".to_owned(),
            Self::Process(instance) => lane_title(instance),
            Self::Address(address) => clipped(address, 60),
        }
    }
}

pub(in crate::render::html) fn lane_title(Instance { process, id, .. }: &Instance) -> String {
    match id {
        None => (*process).to_owned(),
        // `server[Server(0)]` says its kind twice, and would make the lane twice as wide.
        Some(Datum::Id(_, index)) => format!("{process}[{index}]"),
        Some(id) => format!("{process}[{}]", clipped(id, 60)),
    }
}

/// A step, for a row whose lane says who takes it.
pub(in crate::render::html) fn step(row: &machine::Row<'_>) -> Step {
    let mut given = clipped(row.step.arguments(), MAX_GIVEN_BYTES);
    if !row.choices.is_empty() {
        given += &format!(
            " [{}]",
            clipped(Choices(row.step.spec, row.choices), MAX_GIVEN_BYTES)
        );
    }
    Step {
        label: row.step.info().name,
        given,
        changes: clipped(Changes(&row.own_changes()), MAX_CHANGES_BYTES),
    }
}

fn row(lanes: &Lanes<Lane>, lane: Option<Lane>, item: &Item<'_>) -> Row {
    let mut row = Row {
        number: item.number,
        note: item
            .place
            .map_or(String::new(), |place| clipped(place, MAX_GIVEN_BYTES)),
        ..Row::default()
    };
    let (Some(asked), Some(lane)) = (item.step, lane) else {
        row.note = "initially".to_owned();
        return row;
    };
    let mut shown = item.row.as_ref().map_or_else(
        || Step {
            label: asked.info().name,
            given: clipped(asked.arguments(), MAX_GIVEN_BYTES),
            changes: "asked for".to_owned(),
        },
        step,
    );
    if !lanes.has_own(&lane) {
        shown.given = format!(" {} {}", lane.title(), shown.given);
    }
    row.lane = Some(lanes.of(&lane));
    row.steps.push(shown);
    row
}
