//! A row for each step, and a lane for each process.

use askama::Template;

use super::{Process, Unpacked};
use crate::model::info::SpecInfo;
use crate::render::html::lanes::Lanes;
use crate::text::{Commas, Counted, clipped};
use crate::value::datum::Datum;

/// With more processes than this, those that take no step get no lane.
const MAX_IDLE_LANES: usize = 6;

const MAX_SUMMARY_BYTES: usize = 200;

#[derive(Template)]
#[template(path = "behaviour.html")]
pub(in crate::render::html) struct Table {
    lanes: Vec<String>,
    rows: Vec<Row>,
    /// Below the last row.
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
    /// The bands above it.
    gap: Option<String>,
    cycle: Option<String>,
}

impl Table {
    pub(super) fn new(spec: &SpecInfo, shown: &[Unpacked<'_>], processes: &[Process]) -> Self {
        let latest_first = shown.iter().rev().filter_map(|it| it.step.as_ref());
        let idle = processes
            .iter()
            .filter(|_| processes.len() <= MAX_IDLE_LANES);
        let lanes = Lanes::new(latest_first.map(|(_, _, process)| process).chain(idle));
        let mut rows: Vec<_> = shown.iter().map(|it| row(spec, &lanes, it)).collect();
        for (pair, row) in shown.windows(2).zip(&mut rows[1..]) {
            let skipped = (pair[1].index - pair[0].index - 1) as u64;
            row.gap = (skipped > 0).then(|| format!("{} not shown", Counted(skipped, "step")));
        }
        Self {
            lanes: lanes.names(|process| lane_title(spec, process)),
            rows,
            closing: None,
        }
    }

    pub(super) fn mark_fault(&mut self, row: usize) {
        self.rows[row].is_at_fault = true;
    }

    /// Marks what repeats from the row at `start`, and gives the first row of that, if it has one.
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

/// `server[Server(0)]` says its kind twice, and would make the lane twice as wide.
fn lane_title(spec: &SpecInfo, process: &Process) -> String {
    match process {
        (Some(part), Some(Datum::Id(_, index))) => format!("{}[{index}]", spec.parts[*part]),
        _ => lane_name(spec, process),
    }
}

fn lane_name(spec: &SpecInfo, process: &Process) -> String {
    match process {
        (None, _) => "actions".to_owned(),
        (Some(part), None) => spec.parts[*part].to_owned(),
        (Some(part), Some(id)) => format!("{}[{}]", spec.parts[*part], clipped(id, 60)),
    }
}

fn row(spec: &SpecInfo, lanes: &Lanes<&Process>, beat: &Unpacked<'_>) -> Row {
    let mut row = Row {
        number: beat.number,
        lane: None,
        label: "",
        given: String::new(),
        summary: "initially".to_owned(),
        is_in_cycle: false,
        is_at_fault: false,
        gap: None,
        cycle: None,
    };
    let Some((kind, name, process)) = &beat.step else {
        return row;
    };
    (row.lane, row.label) = (Some(lanes.of(&process)), spec.steps[*kind].name);
    // The lane says whose step it is, so the text beside it needn't.
    let own = match process {
        (None, _) => String::new(),
        _ => format!("{}.", lane_name(spec, process)),
    };
    let arguments = name
        .strip_prefix(&format!("{own}{}", row.label))
        .unwrap_or(name);
    row.given = match beat.scene.map_or(&[][..], |scene| &scene.choices) {
        [] => clipped(arguments, MAX_SUMMARY_BYTES / 4),
        choices => {
            let choices = Commas(choices);
            clipped(
                format_args!("{arguments}[{choices}]"),
                MAX_SUMMARY_BYTES / 4,
            )
        }
    };
    if !lanes.has_own(&process) {
        row.given = format!("{} {}", lane_title(spec, process), row.given);
    }
    row.summary = match beat.scene.map(|scene| scene.changes.as_slice()) {
        None => "asked for".to_owned(),
        Some([]) => "no change".to_owned(),
        Some(changes) => {
            let brief = |change| {
                let text = clipped(change, MAX_SUMMARY_BYTES);
                text.strip_prefix(&own).unwrap_or(&text).to_owned()
            };
            // No change is shorter than a byte, so those after these would be clipped anyway.
            let first: Vec<_> = changes.iter().take(MAX_SUMMARY_BYTES).map(brief).collect();
            clipped(Commas(&first), MAX_SUMMARY_BYTES)
        }
    };
    row
}
