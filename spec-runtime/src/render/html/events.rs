//! A log's events on a line for each node, with time running down and arrows for messages.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::behaviour::{self, lane_title};
use super::lanes::Lanes;
use super::timeline::{Arrow, Row, Standing, Timeline};
use crate::log::window::{Event, Window};
use crate::machine::{self, Instance};
use crate::text::clipped;

const MAX_ROW_BYTES: usize = 400;
const MAX_NAME_BYTES: usize = 60;

/// How many of an event's last steps its row shows.
const MAX_ROW_STEPS: usize = 3;

/// What the spec did for each event of a window.
pub(super) struct Explained<'a> {
    pub(super) steps: Vec<Vec<machine::Row<'a>>>,
    /// The process that the event at fault seems to be of.
    pub(super) actor: Option<&'a Instance>,
}

/// `mark` is what is said of the event at fault.
pub(super) fn timeline(window: &Window, explained: &Explained<'_>, mark: &'static str) -> Timeline {
    let focus = window.focus.map(|focus| focus - window.start);
    let mut nearest: Vec<_> = window.events.iter().enumerate().collect();
    nearest.sort_by_key(|(row, _)| row.abs_diff(focus.unwrap_or(0)));
    let names = node_names(window);
    let nodes = Lanes::new(nearest.iter().flat_map(|(_, it)| it.nodes()));
    // A single file without clocks says nothing of nodes, so the spec's processes stand for them.
    let is_by_process = window.names.is_none() && names.len() == 1;
    let actor = |row: usize| {
        let by_step = explained.steps[row]
            .iter()
            .rev()
            .find_map(|it| it.step.instance());
        explained
            .actor
            .filter(|_| focus == Some(row))
            .cloned()
            .or(by_step)
    };
    let processes = Lanes::new(nearest.iter().filter_map(|(row, _)| actor(*row)));
    let row = |(row, event): (usize, &Event)| Row {
        number: event.place.line.unwrap_or_default(),
        lane: match is_by_process {
            true => actor(row).map(|it| processes.of(&it)),
            false => Some(nodes.of(&event.node)),
        },
        mark: (focus == Some(row)).then_some(mark),
        steps: last_steps(&explained.steps[row]),
        note: clipped(&event.text, MAX_ROW_BYTES),
        standing: match focus {
            Some(focus) if row == focus => Standing::AtFault,
            Some(focus) if row > focus => Standing::AfterFault,
            _ => Standing::Plain,
        },
        ..Row::default()
    };
    let mut arrows = Vec::new();
    for (to, event) in window.events.iter().enumerate() {
        arrows.extend(event.senders.iter().map(|sender| Arrow {
            from: sender.index.checked_sub(window.start),
            to: Some(to),
            lanes: [sender.node, event.node].map(|node| nodes.of(&node)),
            is_lost: false,
        }));
    }
    Timeline {
        headings: ["line", "steps and event"],
        lanes: match is_by_process {
            true => processes.names(lane_title),
            false => nodes.names(|node| names[node].clone()),
        },
        rows: window.events.iter().enumerate().map(row).collect(),
        arrows,
        closing: None,
    }
}

fn last_steps(steps: &[machine::Row<'_>]) -> Vec<super::timeline::Step> {
    let notable = Vec::from_iter(steps.iter().filter(|row| !row.only_passes_time()));
    let last = &notable[notable.len().saturating_sub(MAX_ROW_STEPS)..];
    last.iter().map(|row| behaviour::step(row)).collect()
}

/// The title of each node's lane, or without clocks, of each file's.
fn node_names(window: &Window) -> BTreeMap<usize, String> {
    if let Some(names) = &window.names {
        let title = |name: &String| match name.strip_prefix('"').and_then(|it| it.strip_suffix('"'))
        {
            Some(unquoted) => unquoted.to_owned(),
            None if names.len() <= 6 && name.parse::<i128>().is_ok() => format!("node {name}"),
            None => name.clone(),
        };
        return names.iter().map(|(node, it)| (*node, title(it))).collect();
    }
    let stem = |event: &Event| {
        let stem = Path::new(event.place.file.as_deref()?).file_stem()?;
        Some(clipped(stem.display(), MAX_NAME_BYTES))
    };
    let stems = BTreeMap::from_iter(window.events.iter().map(|it| (it.node, stem(it))));
    let are_distinct = BTreeSet::from_iter(stems.values().flatten()).len() == stems.len();
    let title = |(&file, stem): (&usize, &Option<String>)| match stem {
        Some(stem) if are_distinct => (file, stem.clone()),
        _ => (file, format!("log {}", file + 1)),
    };
    stems.iter().map(title).collect()
}
