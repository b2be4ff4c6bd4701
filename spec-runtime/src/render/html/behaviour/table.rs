//! A row for each step, and a lane for each process.

use askama::Template;

use super::Item;
use crate::machine::{Change, Instance, Step};
use crate::render::html::lanes::Lanes;
use crate::render::trace::{Changes, Choices};
use crate::text::{Counted, clipped};
use crate::value::datum::Datum;

/// A process instance, or `None` for the lane of the actions that belong to no process.
type Lane = Option<Instance>;

/// With more processes than this, those that take no step get no lane.
const MAX_IDLE_LANES: usize = 6;

const MAX_SUMMARY_BYTES: usize = 200;

#[derive(Template)]
#[template(path = "behaviour.html")]
pub(in crate::render::html) struct Table {
    lanes: Vec<String>,
    rows: Vec<Row>,
    /// The text below the last row.
    closing: Option<String>,
}

struct Row {
    number: usize,
    lane: Option<usize>,
    label: &'static str,
    /// The step's arguments and choices.
    given: String,
    summary: String,
    is_in_cycle: bool,
    is_at_fault: bool,
    /// The texts of the bands above the row, for omitted steps and for the start of a cycle.
    gap: Option<String>,
    cycle: Option<String>,
}

impl Table {
    /// A table of the items at the indices that are `shown`.
    pub(super) fn new(items: &[Item<'_>], shown: &[usize]) -> Self {
        let latest_first = shown.iter().rev().filter_map(|index| items[*index].step);
        let processes = Some(items[0].state.instances()).filter(|all| all.len() <= MAX_IDLE_LANES);
        let idle = processes.into_iter().flatten().map(Some);
        let lanes = Lanes::new(latest_first.map(Step::instance).chain(idle));
        let mut rows = Vec::from_iter(shown.iter().map(|index| row(&lanes, &items[*index])));
        for (pair, row) in shown.windows(2).zip(&mut rows[1..]) {
            let skipped = (pair[1] - pair[0] - 1) as u64;
            row.gap = (skipped > 0).then(|| format!("{} not shown", Counted(skipped, "step")));
        }
        Self {
            lanes: lanes.names(lane_title),
            rows,
            closing: None,
        }
    }

    pub(super) fn mark_fault(&mut self, row: usize) {
        self.rows[row].is_at_fault = true;
    }

    /// Marks the cycle that begins at row `start`, and returns its first step's row, if any.
    pub(super) fn mark_cycle(&mut self, start: usize) -> Option<usize> {
        let number = self.rows.get(start)?.number;
        let Some(first) = self.rows.get_mut(start + 1) else {
            self.rows[start].is_in_cycle = true;
            self.closing = Some(format!("It stutters for ever in state {number}"));
            return None;
        };
        first.cycle = Some("These steps repeat for ever".to_owned());
        for row in &mut self.rows[start + 1..] {
            row.is_in_cycle = true;
        }
        self.closing = Some(format!("Back in state {number}"));
        Some(start + 1)
    }
}

fn lane_title(lane: &Lane) -> String {
    let Some(Instance { process, id, .. }) = lane else {
        return "actions".to_owned();
    };
    match id {
        None => (*process).to_owned(),
        // `server[Server(0)]` says its kind twice, and would make the lane twice as wide.
        Some(Datum::Id(_, index)) => format!("{process}[{index}]"),
        Some(id) => format!("{process}[{}]", clipped(id, 60)),
    }
}

fn row(lanes: &Lanes<Lane>, item: &Item<'_>) -> Row {
    let mut row = Row {
        number: item.number,
        lane: None,
        label: "",
        given: String::new(),
        summary: "initially".to_owned(),
        is_in_cycle: false,
        is_at_fault: false,
        gap: None,
        cycle: None,
    };
    let Some(step) = item.step else {
        return row;
    };
    let lane = step.instance();
    row.lane = Some(lanes.of(&lane));
    row.label = step.info().name;
    let arguments = step.arguments();
    row.given = match item.row.map_or(&[][..], |taken| taken.choices) {
        [] => clipped(arguments, MAX_SUMMARY_BYTES / 4),
        choices => clipped(
            format_args!("{arguments}[{}]", Choices(step.spec, choices)),
            MAX_SUMMARY_BYTES / 4,
        ),
    };
    if !lanes.has_own(&lane) {
        row.given = format!("{} {}", lane_title(&lane), row.given);
    }
    row.summary = item.row.map_or("asked for".to_owned(), |taken| {
        // The lane says whose variables they are, unless a top-level action wrote them.
        let brief = |change: Change| Change {
            instance: change.instance.filter(|_| lane.is_none()),
            ..change
        };
        let changes = Vec::from_iter(taken.changes().into_iter().map(brief));
        clipped(Changes(&changes), MAX_SUMMARY_BYTES)
    });
    row
}
