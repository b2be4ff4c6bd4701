//! Violations, and the behaviours that show them, in words.

use std::fmt::{self, Display, Formatter, Write};

use super::trace::{write_rows, write_state};
use crate::machine::fairness::FairnessReason;
use crate::machine::{During, Lasso, Refutation, Step, Violation, changes, reason_for};
use crate::model::info::{PropertyKind, SpecInfo};
use crate::text::{Commas, Plain};
use crate::{Counterexample, Model};

/// How many blocked paths or fairness conditions are listed.
const MAX_LISTED: usize = 20;

/// A line of an explanation: a sentence, or an item of the list that the last sentence begins.
pub(super) struct Line {
    pub(super) text: String,
    pub(super) is_item: bool,
}

impl Line {
    pub(super) fn sentence(text: impl Into<String>) -> Self {
        Self {
            text: text.into(),
            is_item: false,
        }
    }

    fn item(text: impl Display) -> Self {
        Self {
            text: text.to_string(),
            is_item: true,
        }
    }
}

impl<M: Model> Display for Counterexample<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write(f, &self.refutation, self.is_assumed)
    }
}

/// The property of this name, with its kind and where it is declared.
pub(super) fn violated(spec: &SpecInfo, name: &str) -> String {
    let Some(property) = spec.properties.iter().find(|it| it.name == name) else {
        return format!("{name} ({})", spec.file);
    };
    let (kind, outcome) = match property.kind {
        PropertyKind::Reachable => ("reachable", " holds in no state"),
        PropertyKind::Transition => ("transition", ""),
        PropertyKind::Temporal => ("property", ""),
        _ => ("invariant", ""),
    };
    format!("{kind} {name}{outcome} ({})", spec.place(property.line))
}

/// A violation in one sentence, for a report that doesn't show it as a counterexample.
pub(super) fn summary(spec: &SpecInfo, violation: &Violation) -> String {
    match violation {
        Violation::Property { index, .. } => {
            let property = &spec.properties[*index];
            format!(
                "`{}` ({}) is broken",
                property.name,
                spec.place(property.line)
            )
        }
        Violation::Panic { during, panic } => during.panicked(panic),
        Violation::Deadlock(_) => "deadlock: no step can be taken in the last state".to_owned(),
        Violation::Unrefined { state, .. } => format!("it doesn't refine `{}`", state.info.name),
        Violation::Lasso(lasso) => format!(
            "`{}` is false if the behaviour repeats from state {} for ever",
            lasso.property,
            lasso.start + 1
        ),
    }
}

pub(super) fn write(
    out: &mut dyn Write,
    Refutation { trace, violation }: &Refutation,
    is_assumed: bool,
) -> fmt::Result {
    writeln!(
        out,
        "   1  {}",
        if is_assumed { "assumed" } else { "initially" }
    )?;
    write_state(out, &trace.initial)?;
    let rows = trace.rows();
    let (prefix, cycle) = rows.split_at(violation.cycle_start().unwrap_or(rows.len()));
    write_rows(out, 2, prefix)?;
    let number = prefix.len() + 1;
    let heading = match violation.cycle_start() {
        None => (!rows.is_empty()).then(|| "The last state".to_owned()),
        Some(_) if cycle.is_empty() => Some(format!("It stutters for ever in state {number}")),
        Some(_) => Some(format!("State {number} is")),
    };
    if let Some(heading) = heading {
        writeln!(out, "\n{heading}:")?;
        write_state(out, trace.last())?;
    }
    if !cycle.is_empty() {
        writeln!(out, "\nThese steps lead back to it, and repeat for ever:")?;
        write_rows(out, number + 1, cycle)?;
    }
    for (index, line) in explanation(violation).iter().enumerate() {
        let before = if line.is_item {
            "      "
        } else if index == 0 {
            "\n"
        } else {
            ""
        };
        writeln!(out, "{before}{}", line.text)?;
    }
    Ok(())
}

/// What is wrong at the end, beyond what the verdict says.
pub(super) fn explanation(violation: &Violation) -> Vec<Line> {
    match violation {
        Violation::Property { reason, .. } => Vec::from_iter(reason.as_deref().map(conclusion)),
        Violation::Lasso(lasso) => fairness(lasso),
        Violation::Unrefined { old, state } => {
            let spec = state.info.name;
            let sentences = match old {
                None => vec![format!(
                    "It maps to this, which is no initial state of {spec}:"
                )],
                Some(old) => vec![
                    format!(
                        "No step of {spec} does what the last one maps to: {}",
                        Commas(&changes(old, state))
                    ),
                    "The last state maps to:".to_owned(),
                ],
            };
            let variables = state.parts().into_iter().map(Line::item);
            sentences
                .into_iter()
                .map(Line::sentence)
                .chain(variables)
                .collect()
        }
        Violation::Deadlock(blocked) if blocked.is_empty() => {
            vec![Line::sentence("No step can be taken.")]
        }
        Violation::Deadlock(blocked) => {
            let reason =
                |(step, refusal): &(Step, _)| format!("{step}: {}", reason_for(step.spec, refusal));
            let mut reasons = Vec::from_iter(blocked.iter().map(reason));
            reasons.dedup();
            list("No step can be taken:", &reasons)
        }
        Violation::Panic { during, panic } => {
            let during = match during {
                During::Step(step, choices) => super::trace::with_choices(step, step.spec, choices),
                During::Choices => "listing an action's choices".to_owned(),
                During::Property(title) => format!("evaluating {title}"),
                During::Refinement => "evaluating refinement".to_owned(),
            };
            vec![Line::sentence(format!("Then {during} panics: {panic}"))]
        }
    }
}

fn conclusion(reason: &str) -> Line {
    Line::sentence(format!("So {}.", Plain(reason)))
}

fn fairness(
    Lasso {
        reason, fairness, ..
    }: &Lasso,
) -> Vec<Line> {
    let satisfied = fairness.reasons.iter().map(|(name, reason)| match reason {
        FairnessReason::TakenInto(state) => format!("{name} keeps moving (step {})", state + 1),
        FairnessReason::NeverEnabled => format!("{name} has no fair step that changes anything"),
        FairnessReason::DisabledIn(state) => {
            format!(
                "{name} is only weakly fair, and is disabled in state {}",
                state + 1
            )
        }
    });
    let optional = fairness
        .optional
        .iter()
        .map(|step| format!("{step} is enabled, but isn't `#[fair]`"));
    let mut lines = vec![conclusion(reason)];
    match Vec::from_iter(satisfied.chain(optional)).as_slice() {
        [] => lines.push(Line::sentence("No other step can change anything.")),
        reasons => lines.extend(list("Fairness allows it:", reasons)),
    }
    lines
}

fn list(heading: &str, items: &[String]) -> Vec<Line> {
    let mut lines = vec![Line::sentence(heading)];
    lines.extend(
        items
            .iter()
            .take(MAX_LISTED)
            .map(|item| Line::item(Plain(item))),
    );
    if items.len() > MAX_LISTED {
        lines.push(Line::item(format_args!(
            "and {} more",
            items.len() - MAX_LISTED
        )));
    }
    lines
}
