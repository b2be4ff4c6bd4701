//! A behaviour as a table with a lane for each process, and a frame for each state.

mod table;
mod window;

pub(super) use table::Table;

use super::source::Snippet;
use super::text::bounded;
use super::tree::{Tree, Variables};
use super::walkthrough::{Frame, Picture, Walkthrough};
use crate::Model;
use crate::model::info::SpecInfo;
use crate::story::{Scene, actor, step_name, variables};
use crate::text::{Commas, Count};
use crate::value::Repr;
use crate::value::datum::Datum;

/// The nodes of all trees together, and of any one.
const MAX_NODES: usize = 12_000;
const MAX_NODES_OF_ONE: usize = 1_000;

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
    /// What is wrong is in no step that can be shown.
    Short,
    /// The last beat is at fault.
    Badly,
    /// The last state is the one of the beat at this index.
    Cycle(usize),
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
    let ends =
        [0, beats.len() - 1].map(|index| window::weight(&variables::<M>(beats[index].state)));
    let shown: Vec<_> = window::indices(beats.len(), ends[0].max(ends[1]), end)
        .map(unpack)
        .collect();
    let processes = processes(M::INFO, beats[0].state.datum());
    assemble(M::INFO, title, &shown, &processes, end)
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
    processes: &[Process],
    end: End,
) -> Walkthrough {
    let mut table = Table::new(spec, shown, processes);
    let last = shown.len() - 1;
    let mut again = None;
    match end {
        End::Cycle(start) => again = table.mark_cycle(shown.partition_point(|it| it.index < start)),
        End::Badly => table.mark_fault(last),
        End::Well | End::Short => {}
    }
    let nodes = (MAX_NODES / shown.len()).min(MAX_NODES_OF_ONE);
    let all = shown[last].index + 1;
    let remark = format!("Showing {} of {} states.", shown.len(), Count(all as u64));
    Walkthrough {
        title: title.to_owned(),
        remarks: Vec::from_iter((shown.len() < all).then_some(remark)),
        picture: Picture::Behaviour(table),
        ending: None,
        frames: shown.iter().map(|it| frame(spec, it, nodes)).collect(),
        opening: if end == End::Well { 0 } else { last },
        again,
    }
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
