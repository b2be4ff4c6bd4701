//! A behaviour as a table with a lane for each process, and a frame for each state.

use askama::Template;

use super::lanes::Lanes;
use super::source::Snippet;
use super::text::{bounded, clipped};
use super::tree::{Tree, Variables};
use super::walkthrough::{Frame, Picture, Walkthrough};
use crate::Model;
use crate::model::info::SpecInfo;
use crate::render::numbers::{Count, Counted};
use crate::story::{Scene, actor, step_name, variables};
use crate::value::datum::{Commas, Datum};

/// How many states are shown: fewer if they are large, since each must be unpacked and compared.
const MIN_SHOWN: usize = 16;
const MAX_SHOWN: usize = 240;
const MAX_UNPACKED_VALUES: usize = 500_000;

/// The nodes of all trees together, and of any one.
const MAX_NODES: usize = 12_000;
const MAX_NODES_OF_ONE: usize = 1_000;

/// With more processes than this, those that take no step get no lane.
const MAX_IDLE_LANES: usize = 6;

const MAX_SUMMARY_BYTES: usize = 200;

/// One row: a state, and how it was reached.
pub(super) struct Beat<'a, M: Model> {
    /// That of the state in the text report.
    pub(super) number: usize,
    pub(super) state: &'a M::State,
    /// `None` for the initial state.
    pub(super) step: Option<&'a M::Step>,
    /// `None` if the step was only asked for.
    pub(super) scene: Option<&'a Scene>,
    /// What the implementation was asked for, and did.
    pub(super) asked: Option<&'a M::Step>,
    pub(super) observed: Option<&'a str>,
}

impl<'a, M: Model> Beat<'a, M> {
    pub(super) fn at(number: usize, state: &'a M::State) -> Self {
        Self {
            number,
            state,
            step: None,
            scene: None,
            asked: None,
            observed: None,
        }
    }
}

/// How a behaviour ends.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum End {
    Well,
    Badly,
    /// The last state is the one of the beat at this index.
    Cycle(usize),
}

#[derive(Template)]
#[template(path = "behaviour.html")]
pub(super) struct Table {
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

/// A process as an index into the spec's parts, with the id of an instance. Actions that belong
/// to no process have neither.
type Process = (Option<usize>, Option<Datum>);

/// A beat without the spec's types, so that the rest is compiled once.
struct Unpacked<'a> {
    index: usize,
    number: usize,
    /// The step's kind, name and process.
    step: Option<(usize, String, Process)>,
    scene: Option<&'a Scene>,
    asked: Option<String>,
    observed: Option<&'a str>,
    old: Option<Variables>,
    new: Variables,
}

/// `beats` begins with the initial state.
pub(super) fn walkthrough<M: Model>(title: &str, beats: &[Beat<'_, M>], end: End) -> Walkthrough {
    let unpack = |index: usize| {
        let beat = &beats[index];
        let step = |step| {
            let kind = M::locate(step).0;
            let process = (M::INFO.steps[kind].part, actor::<M>(step));
            (kind, step_name::<M>(step), process)
        };
        let before = index.checked_sub(1).map(|before| beats[before].state);
        Unpacked {
            index,
            number: beat.number,
            step: beat.step.map(step),
            scene: beat.scene,
            asked: beat.asked.map(step_name::<M>),
            observed: beat.observed,
            old: before.map(variables::<M>),
            new: variables::<M>(beat.state),
        }
    };
    let ends = [0, beats.len() - 1].map(|index| weight(&variables::<M>(beats[index].state)));
    let limit = (MAX_UNPACKED_VALUES / ends[0].max(ends[1]).max(1)).clamp(MIN_SHOWN, MAX_SHOWN);
    let shown: Vec<_> = window(beats.len(), limit, end).map(unpack).collect();
    let processes = processes(M::INFO, crate::value::Repr::datum(beats[0].state));
    assemble(M::INFO, title, &shown, processes, end)
}

/// The indices to show: the first few, those round the start of a cycle, and mostly the last.
fn window(beats: usize, limit: usize, end: End) -> impl Iterator<Item = usize> {
    let (few, cycle) = match end {
        End::Cycle(start) => (
            limit / 8,
            start.saturating_sub(limit / 8)..start + limit / 4,
        ),
        End::Well | End::Badly => (limit / 8, 0..0),
    };
    let last = beats.saturating_sub(limit - few - cycle.len());
    (0..beats).filter(move |index| {
        beats <= limit || *index < few || cycle.contains(index) || *index >= last
    })
}

/// How many values a state is made of.
fn weight(variables: &Variables) -> usize {
    let (mut count, mut left) = (0, Vec::from_iter(variables.iter().map(|(_, value)| value)));
    while let Some(value) = left.pop() {
        count += 1;
        match value {
            Datum::Tuple(_, items) | Datum::Seq(items) | Datum::Set(items) | Datum::Bag(items) => {
                left.extend(items);
            }
            Datum::Map(entries) => left.extend(entries.iter().flat_map(|(key, it)| [key, it])),
            _ => left.extend(value.fields().iter().map(|(_, field)| field)),
        }
    }
    count
}

fn processes(spec: &SpecInfo, state: Datum) -> Vec<Process> {
    let parts = state.fields().iter().enumerate().skip(spec.globals);
    let instances = |(part, (_, value)): (usize, &(_, Datum))| match value {
        Datum::Map(instances) => {
            let ids = instances
                .iter()
                .map(|(id, _)| (Some(part), Some(id.clone())));
            ids.collect()
        }
        _ => vec![(Some(part), None)],
    };
    parts.flat_map(instances).collect()
}

fn assemble(
    spec: &SpecInfo,
    title: &str,
    shown: &[Unpacked<'_>],
    mut idle: Vec<Process>,
    end: End,
) -> Walkthrough {
    if idle.len() > MAX_IDLE_LANES {
        idle.clear();
    }
    let active = shown
        .iter()
        .rev()
        .filter_map(|it| Some(&it.step.as_ref()?.2));
    let lanes = Lanes::new(active.chain(&idle));
    let mut table = Table {
        lanes: lanes.names(|process| lane_name(spec, process)),
        rows: shown.iter().map(|it| row(spec, &lanes, it)).collect(),
        closing: None,
    };
    let mut left_out = 0;
    for (pair, row) in shown.windows(2).zip(&mut table.rows[1..]) {
        let skipped = (pair[1].index - pair[0].index - 1) as u64;
        row.gap = (skipped > 0).then(|| format!("{} not shown", Counted(skipped, "step")));
        left_out += skipped;
    }
    let last = shown.len() - 1;
    let again = match end {
        End::Cycle(start) => table.mark_cycle(shown.partition_point(|it| it.index < start)),
        End::Well | End::Badly => None,
    };
    table.rows[last].is_at_fault = end == End::Badly;
    let nodes = (MAX_NODES / shown.len()).min(MAX_NODES_OF_ONE);
    let all = Count(left_out + shown.len() as u64);
    let remark = format!("Showing {} of {all} states.", shown.len());
    Walkthrough {
        title: title.to_owned(),
        remarks: Vec::from_iter((left_out > 0).then_some(remark)),
        picture: Picture::Behaviour(table),
        ending: None,
        frames: shown.iter().map(|it| frame(spec, it, nodes)).collect(),
        opening: if end == End::Well { 0 } else { last },
        again,
    }
}

impl Table {
    /// Marks what repeats from the row at `start`, and gives the first row of that, if it has one.
    fn mark_cycle(&mut self, start: usize) -> Option<usize> {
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
    let prefix = match process {
        (None, _) => row.label.to_owned(),
        _ => format!("{}.{}", lane_name(spec, process), row.label),
    };
    let arguments = name.strip_prefix(&prefix).unwrap_or(name);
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
    row.summary = match beat.scene.map(|scene| scene.changes.as_slice()) {
        None => "asked for".to_owned(),
        Some([]) => "no change".to_owned(),
        Some(changes) => clipped(Commas(changes), MAX_SUMMARY_BYTES),
    };
    row
}

fn frame(spec: &SpecInfo, beat: &Unpacked<'_>, nodes: usize) -> Frame {
    let mut frame = Frame {
        label: format!("State {}", beat.number),
        title: "initially".to_owned(),
        state: Some(Tree::new(beat.old.as_ref(), &beat.new, nodes)),
        ..Frame::default()
    };
    if let Some((kind, name, _)) = &beat.step {
        frame.title = bounded(name);
        frame.source = Snippet::of_step(spec, spec.steps[*kind].line);
        if beat.scene.is_none() {
            frame.label = format!("Step {}, asked for in the state below", beat.number);
        }
    }
    let choices = beat.scene.iter().flat_map(|scene| &scene.choices);
    let choices: Vec<_> = choices.collect();
    let facts = [
        (
            "chose",
            (!choices.is_empty()).then(|| bounded(Commas(&choices))),
        ),
        ("asked for", beat.asked.as_ref().map(bounded)),
        ("observed", beat.observed.map(bounded)),
    ];
    let known = facts.into_iter().filter_map(|(name, it)| Some((name, it?)));
    frame.facts = known.collect();
    frame
}
