//! The page of one state on a path.

use askama::Template;

use super::Frame;
use super::choices::{Choices, MoveName};
use crate::LogReport;
use crate::control::Stop;
use crate::log::Place;
use crate::machine::outlook::Prospects;
use crate::machine::{Trace, Violation};
use crate::model::footprint::reasons::Why;
use crate::model::info::{PropertyInfo, PropertyKind, SpecInfo};
use crate::render::html::behaviour::{self, End, Item, Share};
use crate::render::html::finding::Finding;
use crate::render::html::page::Tone;
use crate::render::html::text::{Prose, bounded};
use crate::render::html::timeline::Timeline;
use crate::render::html::{check, log, walkthrough};
use crate::render::reasons::{self, Line};

/// What is known of a state.
pub(crate) struct Survey {
    /// The way to it.
    pub(crate) trace: Trace,
    /// These are by kind of step, and the next are in the order of the spec's properties.
    pub(crate) prospects: Vec<Prospects>,
    pub(crate) properties: Vec<Judged>,
    pub(crate) violations: Vec<Violation>,
}

/// What one property says of a state.
#[derive(Default)]
pub(crate) struct Judged {
    /// It is `None` if the property doesn't apply here, or panics.
    pub(crate) value: Option<Result<bool, Stop>>,
    pub(crate) why: Option<Why>,
    pub(crate) violation: Option<Violation>,
}

pub(crate) struct Scene<'a> {
    pub(crate) frame: Frame<'a>,
    /// The whole path, which may go on past the state in view.
    pub(crate) trace: &'a Trace,
    pub(crate) survey: Survey,
    /// The events of a log that the path's first steps were taken for.
    pub(crate) places: &'a [Place],
    /// The log's report, if the state in view is where its validation ended.
    pub(crate) log: Option<&'a LogReport>,
    pub(crate) remark: Option<&'a str>,
    pub(crate) name_move: &'a MoveName<'a>,
}

#[derive(Template)]
#[template(path = "explorer/state.html")]
struct StateView<'a> {
    frame: &'a Frame<'a>,
    remarks: Vec<String>,
    /// The numbers of the state in view and of the last, and the row of the first of them.
    number: usize,
    last: usize,
    row: usize,
    has_lines: bool,
    timeline: Timeline,
    findings: Vec<Finding>,
    choices: Choices,
    properties: Vec<Property>,
    detail: walkthrough::Frame,
}

struct Property {
    name: &'static str,
    verdict: String,
    tone: Tone,
    lines: Vec<Line>,
}

pub(crate) fn state(scene: &Scene<'_>) -> String {
    let Scene {
        frame,
        trace,
        survey,
        ..
    } = scene;
    let (spec, steps) = (frame.spec.info, survey.trace.transitions.len());
    let mut items = Item::all_of(trace);
    for (item, place) in items[1..].iter_mut().zip(scene.places) {
        item.place = Some(place);
    }
    let end = match survey
        .violations
        .first()
        .filter(|_| steps + 1 == items.len())
    {
        Some(violation) => violation.cycle_start().map_or(End::Badly, End::Cycle),
        None => End::Well,
    };
    let (timeline, shown) = behaviour::timeline(&items, end, Some(steps));
    let rejection = scene
        .log
        .filter(|_| survey.violations.is_empty())
        .and_then(log::ending);
    let findings = survey
        .violations
        .iter()
        .map(|it| check::finding(&survey.trace, it));
    let findings = Vec::from_iter(findings.chain(rejection));
    let tone = if findings.is_empty() {
        Tone::Neutral
    } else {
        Tone::Fail
    };
    let judged = spec.properties.iter().zip(&survey.properties);
    let view = StateView {
        frame,
        remarks: scene
            .remark
            .map(bounded)
            .into_iter()
            .chain(behaviour::arrows_remark(&timeline))
            .collect(),
        number: steps + 1,
        last: items.len(),
        row: shown.partition_point(|index| *index < steps),
        has_lines: !scene.places.is_empty(),
        timeline,
        findings,
        choices: Choices::new(survey.trace.last(), &survey.prospects, scene.name_move),
        properties: judged
            .map(|(info, judged)| property(spec, info, judged))
            .collect(),
        detail: behaviour::frame(&items, steps, Share::among(1)),
    };
    frame.page(tone, false, &view)
}

fn property(spec: &SpecInfo, info: &PropertyInfo, judged: &Judged) -> Property {
    let is_bound = !info.kind.is_checkable();
    let (tone, verdict) = match (&judged.value, info.kind) {
        (None, _) if judged.violation.is_some() => (Tone::Fail, "panics".to_owned()),
        (None, PropertyKind::Temporal) => (Tone::Neutral, "is of whole behaviours".to_owned()),
        (None, _) => (
            Tone::Neutral,
            "is of a step that changes the state".to_owned(),
        ),
        (Some(Err(stop)), _) => (Tone::Undecided, bounded(stop)),
        (Some(Ok(true)), PropertyKind::Reachable) => (Tone::Pass, "reached".to_owned()),
        (Some(Ok(false)), PropertyKind::Reachable) => (Tone::Neutral, "not here".to_owned()),
        (Some(Ok(false)), _) if is_bound => {
            (Tone::Undecided, "false, so a search stops here".to_owned())
        }
        (Some(Ok(false)), _) => (Tone::Fail, "violated".to_owned()),
        (Some(Ok(true)), _) => (Tone::Pass, "true here".to_owned()),
    };
    let clauses = |why| reasons::clauses(spec, why, info.line, 1, reasons::PROPERTY_LINES);
    Property {
        name: info.name,
        verdict,
        tone,
        lines: judged.why.as_ref().map_or_else(Vec::new, clauses),
    }
}
