//! A behaviour as a table with a lane for each process, and a frame for each state.

mod table;
mod window;

pub(super) use table::Table;

use super::source::Snippet;
use super::text::bounded;
use super::tree::Tree;
use super::walkthrough::{Frame, Picture, Walkthrough};
use crate::machine::{Row, State, Step};
use crate::render::trace::Choices;
use crate::text::Count;

/// The most nodes in all of a page's trees together, and in any single tree.
const MAX_NODES: usize = 12_000;
const MAX_NODES_OF_ONE: usize = 1_000;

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
        }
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
    /// The behaviour stops just before the failure, which has no step to show.
    Short,
    /// The last item is at fault.
    Badly,
    /// The last state equals the state of the item at this index.
    Cycle(usize),
}

/// Builds the walkthrough of a behaviour. `items` begins with the initial state.
pub(super) fn walkthrough(title: &str, items: &[Item<'_>], end: End) -> Walkthrough {
    let ends = [0, items.len() - 1].map(|index| window::weight(&items[index].state.datum()));
    let shown = Vec::from_iter(window::indices(items.len(), ends[0].max(ends[1]), end));
    let mut table = Table::new(items, &shown);
    let last = shown.len() - 1;
    let mut again = None;
    match end {
        End::Cycle(start) => again = table.mark_cycle(shown.partition_point(|it| *it < start)),
        End::Badly => table.mark_fault(last),
        End::Well | End::Short => {}
    }
    let nodes = (MAX_NODES / shown.len()).min(MAX_NODES_OF_ONE);
    let remark = format!(
        "Showing {} of {} states.",
        shown.len(),
        Count(items.len() as u64)
    );
    let frame = |index: &usize| frame(items[index.saturating_sub(1)].state, &items[*index], nodes);
    Walkthrough {
        title: title.to_owned(),
        remarks: Vec::from_iter((shown.len() < items.len()).then_some(remark)),
        picture: Picture::Behaviour(table),
        ending: None,
        frames: shown.iter().map(frame).collect(),
        opening: if end == End::Well { 0 } else { last },
        again,
    }
}

fn frame(old: &State, item: &Item<'_>, nodes: usize) -> Frame {
    let old = item.step.map(|_| old.shown());
    let mut frame = Frame {
        label: format!("State {}", item.number),
        title: "initially".to_owned(),
        state: Some(Tree::new(old.as_deref(), &item.state.shown(), nodes)),
        ..Frame::default()
    };
    if let Some(step) = item.step {
        frame.title = bounded(step);
        frame.source = Snippet::of_step(item.state.info, step.info().line);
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
        ("observed", item.observed.map(bounded)),
    ];
    let known = facts.into_iter().filter_map(|(name, it)| Some((name, it?)));
    frame.facts = known.collect();
    frame
}
