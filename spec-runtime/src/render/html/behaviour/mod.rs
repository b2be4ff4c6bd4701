//! A behaviour as a table with a lane for each process, and a frame for each state.

mod messages;
mod table;
mod window;

pub(super) use table::{lane_title, step};

use super::source::Snippet;
use super::text::bounded;
use super::timeline::{Standing, Timeline};
use super::tree::Tree;
use super::walkthrough::{Frame, Picture, Walkthrough};
use crate::log::Place;
use crate::machine::{Row, State, Step, Trace};
use crate::render::trace::Choices;
use crate::text::Count;

/// The most nodes in all of a page's trees together, and in any single tree.
const MAX_NODES: usize = 12_000;
const MAX_NODES_OF_ONE: usize = 1_000;

/// The most lines of source in all of a page's frames together, and the least that one may have.
const MAX_SOURCE_LINES: usize = 5_000;
const MIN_SOURCE_LINES: usize = 20;

/// How large each frame of a page may be.
#[derive(Clone, Copy)]
pub(super) struct Share {
    pub(super) nodes: usize,
    pub(super) lines: usize,
}

impl Share {
    pub(super) fn among(frames: usize) -> Self {
        Self {
            nodes: (MAX_NODES / frames).min(MAX_NODES_OF_ONE),
            lines: (MAX_SOURCE_LINES / frames).max(MIN_SOURCE_LINES),
        }
    }
}

/// One line of the table: a state, and how it was reached.
pub(super) struct Item<'a> {
    /// The state's number in the text report.
    pub(super) number: usize,
    pub(super) state: &'a State,
    /// The step that led to the state, or `None` for the initial state.
    pub(super) step: Option<&'a Step>,
    /// The transition that was taken, or `None` if the step was only asked for.
    pub(super) row: Option<Row<'a>>,
    /// What the implementation was asked for, and did.
    pub(super) asked: Option<&'a Step>,
    pub(super) observed: Option<&'a str>,
    /// The event of a log that the step was taken for.
    pub(super) place: Option<&'a Place>,
}

impl<'a> Item<'a> {
    pub(super) fn at(number: usize, state: &'a State) -> Self {
        Self {
            number,
            state,
            step: None,
            row: None,
            asked: None,
            observed: None,
            place: None,
        }
    }

    /// An item for each state of a trace.
    pub(super) fn all_of(trace: &'a Trace) -> Vec<Self> {
        let steps = (2..)
            .zip(trace.rows())
            .map(|(number, row)| Self::taken(number, row));
        Vec::from_iter([Self::at(1, &trace.initial)].into_iter().chain(steps))
    }

    pub(super) fn taken(number: usize, row: Row<'a>) -> Self {
        Self {
            step: Some(row.step),
            row: Some(row),
            ..Self::at(number, row.new)
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Well,
    /// The last state is the one that was sought.
    Reached,
    /// The behaviour stops just before the failure, which has no step to show.
    Short,
    /// The last item is at fault.
    Badly,
    /// The last state equals the state of the item at this index.
    Cycle(usize),
}

/// The picture of a behaviour, and the indices of the items that it shows. Those round `focus` are
/// among them.
pub(super) fn timeline(
    items: &[Item<'_>],
    end: End,
    focus: Option<usize>,
) -> (Timeline, Vec<usize>) {
    let ends = [0, items.len() - 1].map(|index| window::weight(&items[index].state.datum()));
    let cycle = match end {
        End::Cycle(start) => Some(start),
        End::Well | End::Reached | End::Short | End::Badly => None,
    };
    let shown = Vec::from_iter(window::indices(
        items.len(),
        ends[0].max(ends[1]),
        focus.or(cycle),
    ));
    let mut timeline = table::of(items, &shown);
    if let Some(start) = cycle.and_then(|start| shown.binary_search(&start).ok()) {
        table::mark_cycle(&mut timeline, start);
    }
    if let (End::Badly, Some(last)) = (end, timeline.rows.last_mut()) {
        last.standing = Standing::AtFault;
    }
    (timeline, shown)
}

/// Builds the walkthrough of a behaviour. `items` begins with the initial state.
pub(super) fn walkthrough(title: &str, items: &[Item<'_>], end: End) -> Walkthrough {
    let (timeline, shown) = timeline(items, end, None);
    let again = timeline.rows.iter().position(|row| row.cycle.is_some());
    let share = Share::among(shown.len());
    let remark = format!(
        "Showing {} of {} states.",
        shown.len(),
        Count(items.len() as u64)
    );
    let frame = |index: &usize| frame(items, *index, share);
    Walkthrough {
        title: title.to_owned(),
        remarks: (shown.len() < items.len())
            .then_some(remark)
            .into_iter()
            .chain(arrows_remark(&timeline))
            .collect(),
        picture: Picture::Timeline(timeline),
        ending: None,
        frames: shown.iter().map(frame).collect(),
        opening: if end == End::Well { 0 } else { shown.len() - 1 },
        has_fault: !matches!(end, End::Well | End::Reached),
        again,
    }
}

pub(super) fn arrows_remark(timeline: &Timeline) -> Option<String> {
    let remark = "Arrows are messages: a dashed one is still on its way, and a cross marks a loss.";
    (!timeline.arrows.is_empty()).then(|| remark.to_owned())
}

pub(super) fn frame(items: &[Item<'_>], index: usize, Share { nodes, lines }: Share) -> Frame {
    let item = &items[index];
    let old = item
        .step
        .map(|_| items[index.saturating_sub(1)].state.shown());
    let mut frame = Frame {
        name: format!("state-{}", item.number),
        label: format!("State {}", item.number),
        title: "initially".to_owned(),
        state: Some(Tree::new(old.as_deref(), &item.state.shown(), nodes)),
        ..Frame::default()
    };
    if let Some(step) = item.step {
        frame.title = bounded(step);
        frame.source = Snippet::of_step(item.state.info, step.info().line, lines);
        if item.row.is_none() {
            frame.label = format!("Step {}, asked for in the state below", item.number);
        }
    }
    let choices = item.row.map(|row| row.choices).filter(|it| !it.is_empty());
    let facts = [
        (
            "chose",
            choices.map(|choices| bounded(Choices(item.state.info, choices))),
        ),
        ("asked for", item.asked.map(bounded)),
        ("event", item.place.map(bounded)),
        ("observed", item.observed.map(bounded)),
    ];
    let known = facts.into_iter().filter_map(|(name, it)| Some((name, it?)));
    frame.facts = known.collect();
    frame
}
