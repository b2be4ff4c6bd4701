//! Why a mapping explains nothing, in words.

use std::fmt::{self, Write};

use super::reasons::{self, Line};
use super::trace::with_choices;
use crate::machine::Variable;
use crate::matching::{Candidate, Condition, Obstacle};
use crate::model::info::SpecInfo;
use crate::text::{Difference, Excerpt, Plain};

const MAX_OBSTACLES: usize = 8;
const MAX_VARIABLES: usize = 24;
/// No further variable is shown once this many bytes of them have been.
const MAX_STATE_BYTES: usize = 2_000;

pub(super) fn write_variables(out: &mut dyn Write, variables: &[Variable]) -> fmt::Result {
    if !variables.is_empty() {
        writeln!(out, "\n  State:")?;
    }
    let mut bytes = 0;
    for (shown, Variable { path, value }) in variables.iter().enumerate() {
        if shown == MAX_VARIABLES || bytes >= MAX_STATE_BYTES {
            return writeln!(out, "    and {} more", variables.len() - shown);
        }
        let line = format!("{path} = {}", Excerpt(&value.to_string()));
        bytes += line.len();
        writeln!(out, "    {line}")?;
    }
    Ok(())
}

pub(super) fn write_obstacles(
    out: &mut dyn Write,
    spec: &SpecInfo,
    all: &[Obstacle],
) -> fmt::Result {
    for one in all.iter().take(MAX_OBSTACLES) {
        write_obstacle(out, spec, one)?;
    }
    match all.len().saturating_sub(MAX_OBSTACLES) {
        0 => Ok(()),
        more => writeln!(out, "    and {more} more conditions"),
    }
}

/// Describes a condition that may have stopped many steps, and so names no step or value.
/// `machine::reason_for` describes what stopped a single step.
pub(super) fn condition(spec: &SpecInfo, obstacle: &Obstacle) -> String {
    let in_spec = |line, text, what| format!("`{}` {what} ({})", Excerpt(text), spec.place(line));
    let in_mapping =
        |at: &std::panic::Location<'_>, what: &str| format!("{what} ({}:{})", at.file(), at.line());
    match obstacle.condition {
        Condition::Await(line, text) => in_spec(line, text, "doesn't hold"),
        Condition::NoChoice(line, text) => in_spec(line, text, "has nothing to choose from"),
        Condition::NotOffered(line, text) => {
            in_spec(line, text, "doesn't offer the value that is needed")
        }
        Condition::Elsewhere => "the process is at another label".to_owned(),
        Condition::NoInstance => "the process has no instance with that id".to_owned(),
        Condition::Require(at) => {
            let text = obstacle.requirement.as_ref();
            let text = text.map_or_else(String::new, |text| format!(": `{}`", Excerpt(text)));
            in_mapping(at, &format!("the mapping's requirement isn't met{text}"))
        }
        Condition::Differs(ref place) => format!("`{}` isn't as logged", Excerpt(place)),
        Condition::NoArguments => {
            "an id or argument that the line leaves out has nothing to choose from".to_owned()
        }
        Condition::NoStep(at) => {
            in_mapping(at, "the spec offers no step that the mapping asks for")
        }
        Condition::NoValue(at) => in_mapping(at, "the mapping has nothing to choose from"),
    }
}

/// The clauses that decided the condition which stopped a candidate.
pub(super) fn reasons_of(spec: &SpecInfo, candidate: &Candidate) -> Vec<Line> {
    (candidate.refusal.as_ref()).map_or_else(Vec::new, |it| reasons::of_refusal(spec, it, 1))
}

/// The sides of a difference, each with its name.
pub(super) fn sides(difference: &Difference) -> Vec<(&'static str, String)> {
    match difference.sides.clone() {
        [Some(spec), Some(logged)] => vec![("spec", spec), ("log", logged)],
        [Some(spec), None] => vec![("only in spec", spec)],
        [None, logged] => Vec::from_iter(logged.map(|logged| ("only in log", logged))),
    }
}

fn write_obstacle(out: &mut dyn Write, spec: &SpecInfo, obstacle: &Obstacle) -> fmt::Result {
    writeln!(out, "    {}", Plain(&condition(spec, obstacle)))?;
    for candidate in &obstacle.examples {
        write_candidate(out, spec, candidate)?;
    }
    match obstacle.more {
        0 => Ok(()),
        more => writeln!(out, "      and {more} more"),
    }
}

/// Writes the step with the values that have no place, and then a line for each that has one.
fn write_candidate(out: &mut dyn Write, spec: &SpecInfo, candidate: &Candidate) -> fmt::Result {
    let (wholes, placed): (Vec<_>, Vec<_>) =
        (candidate.differences.iter()).partition(|difference| difference.place.is_empty());
    let mut values = candidate.values.clone();
    values.extend(wholes.into_iter().flat_map(sides));
    let step = candidate.step.as_ref();
    let step = step.map(|step| Excerpt(&with_choices(step, spec, &candidate.choices)).to_string());
    let mut parts = Vec::from_iter(step);
    parts.extend((!values.is_empty()).then(|| named(&values)));
    let mut indent = "      ";
    if !parts.is_empty() {
        let colon = if placed.is_empty() { "" } else { ":" };
        writeln!(out, "{indent}{}{colon}", parts.join(": "))?;
        indent = "        ";
    }
    for Line { text, depth } in reasons_of(spec, candidate) {
        writeln!(out, "{indent}{:1$}{text}", "", 2 * (depth - 1))?;
    }
    for difference in placed {
        let place = Excerpt(&difference.place);
        writeln!(out, "{indent}{place}: {}", named(&sides(difference)))?;
    }
    match candidate.more_differences {
        0 => Ok(()),
        more => writeln!(out, "{indent}and {more} more parts"),
    }
}

fn named(values: &[(&str, String)]) -> String {
    let one = |(name, value): &(&str, String)| format!("{} = {}", Plain(name), Excerpt(value));
    values.iter().map(one).collect::<Vec<_>>().join(", ")
}
