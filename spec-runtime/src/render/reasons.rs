//! Why a condition is false, and what each process waits for, in words.

use std::collections::BTreeSet;
use std::fmt::Display;

use crate::machine::{Instance, Reading, Standstill, Trace, Wait, reason_for, site_of};
use crate::model::footprint::Slot;
use crate::model::footprint::reasons::{ClauseKind, Reason, Why};
use crate::model::info::SpecInfo;
use crate::model::step::attempt::Refusal;
use crate::text::{self, Commas, Count, Counted, Excerpt, Plain, bindings};
use crate::value::datum::Datum;

/// How many lines explain a property, and one blocked step.
pub(super) const PROPERTY_LINES: usize = 40;
const WAIT_LINES: usize = 8;
const MAX_READINGS: usize = 16;

/// Processes that wait for one condition get a line each, if their values differ, up to this many.
const MAX_UNLIKE: usize = 6;

/// A line of an explanation: a sentence, or an item under the last line that is less deep.
pub(super) struct Line {
    pub(super) text: String,
    pub(super) depth: usize,
}

impl Line {
    pub(super) fn sentence(text: impl Into<String>) -> Self {
        Self::at(0, text.into())
    }

    pub(super) fn item(text: impl Display) -> Self {
        Self::at(1, text)
    }

    fn at(depth: usize, text: impl Display) -> Self {
        let text = text.to_string();
        Self { text, depth }
    }
}

/// A heading with its items, or nothing if there are none.
pub(super) fn headed(heading: impl Into<String>, items: Vec<Line>) -> Vec<Line> {
    let heading = (!items.is_empty()).then(|| Line::sentence(heading));
    heading.into_iter().chain(items).collect()
}

struct Clauses<'a> {
    spec: &'a SpecInfo,
    lines: Vec<Line>,
}

impl Clauses<'_> {
    /// `above` is the source line of what these parts belong to, which isn't given again.
    fn add_parts(&mut self, why: &Why, depth: usize, above: u32) {
        why.parts
            .iter()
            .for_each(|part| self.add(part, depth, above));
    }

    fn add(
        &mut self,
        Reason {
            clause,
            holds,
            alike,
            why,
        }: &Reason,
        depth: usize,
        above: u32,
    ) {
        let values = |why: &Why| Commas(&bindings(&why.values)).to_string();
        let (text, mut inner) = (clause.text, why);
        let mut line = match (clause.kind, &why.parts[..]) {
            (ClauseKind::All | ClauseKind::Any, _) => return self.add_parts(why, depth, above),
            (ClauseKind::Case, _) if why.values.is_empty() => "for one choice".to_owned(),
            (ClauseKind::Case, _) => format!("for {}", values(why)),
            (ClauseKind::Call, _) if why.values.is_empty() => format!("`{text}()` is {holds}"),
            (ClauseKind::Call, _) => format!("`{text}{}` is {holds}", text::arguments(&why.values)),
            (ClauseKind::Quantifier, []) => {
                format!("`{text}` is {holds}, with nothing to choose from")
            }
            (ClauseKind::Quantifier, [case]) if !case.why.values.is_empty() => {
                inner = &case.why;
                format!("`{text}` is {holds}, with {}", values(inner))
            }
            _ if why.values.is_empty() => format!("`{text}` is {holds}"),
            _ => format!("`{text}` is {holds}: {}", values(why)),
        };
        let is_case = clause.kind == ClauseKind::Case;
        if clause.line != above && !is_case {
            line += &format!(" ({})", self.spec.line(clause.line));
        }
        if *alike > 0 && !is_case {
            line += &format!(", the last of {} alike", Count(alike + 1));
        }
        self.lines.push(Line::at(depth, Plain(&line)));
        self.add_parts(inner, depth + 1, if is_case { above } else { clause.line });
        if *alike > 0 && is_case {
            let more = Counted(*alike, "more choice");
            self.lines
                .push(Line::at(depth, format!("and likewise for {more}")));
        }
    }
}

/// A line for each clause that decided a condition on this source line, up to `most`.
pub(super) fn clauses(
    spec: &SpecInfo,
    why: &Why,
    line: u32,
    depth: usize,
    most: usize,
) -> Vec<Line> {
    let mut clauses = Clauses {
        spec,
        lines: Vec::new(),
    };
    clauses.add_parts(why, depth, line);
    let mut lines = clauses.lines;
    if lines.len() > most + 1 {
        let more = Counted(lines.split_off(most).len() as u64, "more line");
        lines.push(Line::at(depth, format!("and {more}")));
    }
    lines
}

/// The clauses that decided a refusal, unless they say no more than its condition's text does.
pub(super) fn of_refusal(spec: &SpecInfo, refusal: &Refusal, depth: usize) -> Vec<Line> {
    let Refusal::Await {
        site,
        why: Some(why),
        ..
    } = refusal
    else {
        return Vec::new();
    };
    let why = match &why.parts[..] {
        [whole] if whole.clause.kind == ClauseKind::Other && whole.clause.text == site.text => {
            &whole.why
        }
        _ => why,
    };
    clauses(spec, why, site.line, depth, WAIT_LINES)
}

/// The trace that a violation ends, and how its report names a place in it.
#[derive(Clone, Copy)]
pub(super) struct Telling<'a> {
    pub(super) trace: &'a Trace,
    /// Says since when a variable has had its value, given the number of steps until then.
    pub(super) since: &'a dyn Fn(usize) -> String,
}

/// For a report that gives a step the number of the state that it leads to.
pub(super) fn since_step(trace: &Trace, steps: usize, number: usize) -> String {
    match steps.checked_sub(1) {
        None => "as at the start".to_owned(),
        Some(index) => format!("set by step {number}, {}", trace.transitions[index].step),
    }
}

/// What these slots hold after this many steps, and which step set each.
pub(super) fn readings(
    Telling { trace, since }: Telling<'_>,
    steps: usize,
    slots: &BTreeSet<Slot>,
) -> Vec<Line> {
    let all = trace.readings(steps, slots);
    let line = |Reading {
                    place,
                    value,
                    since: steps,
                }: &Reading| {
        let key = place
            .key
            .as_ref()
            .map_or(String::new(), |key| format!("[{key}]"));
        let value = value.as_ref().map_or("isn't there".to_owned(), |it| {
            format!("= {}", Excerpt(&it.to_string()))
        });
        Line::item(format!(
            "{}{key} {value}, {}",
            place.path,
            Excerpt(&since(*steps))
        ))
    };
    let mut lines = Vec::from_iter(all.iter().take(MAX_READINGS).map(line));
    if all.len() > MAX_READINGS {
        lines.push(Line::item(format!(
            "and {} more, set earlier",
            all.len() - MAX_READINGS
        )));
    }
    lines
}

/// Instances of one process, as `node[0, 2, 5 to 9]`.
fn instances(all: &[Instance]) -> String {
    let ids = Vec::from_iter(all.iter().filter_map(|it| it.id.as_ref()));
    let follows = |one: &&Datum, next: &&Datum| match (one, next) {
        (
            Datum::Int {
                negative: false,
                magnitude: one,
            },
            Datum::Int {
                magnitude: next, ..
            },
        ) => one.checked_add(1) == Some(*next),
        (Datum::Id(_, one), Datum::Id(_, next)) => one + 1 == *next,
        _ => false,
    };
    let run = |run: &[&Datum]| match run {
        [first, _, _, .., last] => format!("{first} to {last}"),
        _ => Commas(run).to_string(),
    };
    match all {
        [first, _, ..] => format!(
            "{}[{}]",
            first.process,
            Commas(&Vec::from_iter(ids.chunk_by(follows).map(run)))
        ),
        _ => Commas(all).to_string(),
    }
}

/// Groups items by a key, in the order in which the keys first come.
fn grouped<T, K: PartialEq>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let mut groups = Vec::<(K, Vec<T>)>::new();
    for item in items {
        let key = key(&item);
        match groups.iter_mut().find(|(known, _)| *known == key) {
            Some((_, group)) => group.push(item),
            None => groups.push((key, vec![item])),
        }
    }
    groups.into_iter().map(|(_, group)| group).collect()
}

/// A line for each condition that blocks steps, which names every process that waits for it.
pub(super) fn waits(all: &[Wait]) -> Vec<Line> {
    let mut lines = Vec::new();
    for group in grouped(all, |it| (it.step.kind(), site_of(&it.refusal))) {
        let reason = |it: &&Wait| reason_for(it.step.spec, &it.refusal);
        let distinct = BTreeSet::from_iter(group.iter().map(reason)).len();
        let parts = match distinct <= MAX_UNLIKE {
            true => grouped(group, reason),
            false => vec![group],
        };
        for part in parts {
            let Wait {
                step,
                refusal,
                others,
            } = part[0];
            let why = of_refusal(step.spec, refusal, 2);
            let mut text = match (&part[..], others) {
                ([_], 0) => step.to_string(),
                ([_], others) => format!("{step}, and {others} with other arguments"),
                _ => {
                    let waiting = Vec::from_iter(part.iter().filter_map(|it| it.step.instance()));
                    format!("{}.{}", instances(&waiting), step.info().name)
                }
            };
            text += &format!(": {}", Excerpt(&reason(&part[0])));
            if part.len() > 1 && (distinct > MAX_UNLIKE || !why.is_empty()) {
                text += &format!(" (shown for {step})");
            }
            lines.push(Line::item(text));
            lines.extend(why);
        }
    }
    lines
}

/// Why each process has no step, and what the conditions read.
pub(super) fn standstill(
    Standstill {
        waits: all,
        done,
        idle,
    }: &Standstill,
    telling: Telling<'_>,
) -> Vec<Line> {
    let mut items = waits(all);
    for (resting, reason) in [
        (done, "done"),
        (idle, "no action has arguments to choose from"),
    ] {
        let processes = resting.chunk_by(|a, b| a.part == b.part);
        items.extend(processes.map(|it| Line::item(format!("{}: {reason}", instances(it)))));
    }
    if items.is_empty() {
        return vec![Line::sentence("No step can be taken.")];
    }
    let reads = all.iter().flat_map(|wait| match &wait.refusal {
        Refusal::Await { why: Some(why), .. } => why.all_reads(),
        _ => BTreeSet::new(),
    });
    let mut lines = headed("No step can be taken:", items);
    lines.extend(headed(
        "What they read is, in the last state:",
        readings(telling, telling.trace.transitions.len(), &reads.collect()),
    ));
    lines
}
