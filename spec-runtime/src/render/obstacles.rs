//! Why a mapping explains nothing, in words.

use std::fmt::{self, Write};

use super::trace::with_choices;
use crate::machine::Variable;
use crate::matching::{Candidate, Condition, Obstacle};
use crate::model::info::SpecInfo;
use crate::text::{Excerpt, Plain};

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
pub(super) fn condition(spec: &SpecInfo, condition: &Condition) -> String {
    let in_spec = |line, text, what| format!("`{}` {what} ({}:{line})", Excerpt(text), spec.file);
    let in_mapping =
        |at: &std::panic::Location<'_>, what| format!("{what} ({}:{})", at.file(), at.line());
    match *condition {
        Condition::Await(line, text) => in_spec(line, text, "doesn't hold"),
        Condition::NoChoice(line, text) => in_spec(line, text, "has nothing to choose from"),
        Condition::NotOffered(line, text) => {
            in_spec(line, text, "doesn't offer the value that is needed")
        }
        Condition::Elsewhere => "the process is at another label".to_owned(),
        Condition::NoInstance => "the process has no instance with that id".to_owned(),
        Condition::Require(at) => in_mapping(at, "the mapping's requirement isn't met"),
        Condition::NoStep(at) => {
            in_mapping(at, "the spec offers no step that the mapping asks for")
        }
        Condition::NoValue(at) => in_mapping(at, "the mapping has nothing to choose from"),
    }
}

fn write_obstacle(out: &mut dyn Write, spec: &SpecInfo, obstacle: &Obstacle) -> fmt::Result {
    writeln!(out, "    {}", Plain(&condition(spec, &obstacle.condition)))?;
    for Candidate {
        step,
        choices,
        values,
    } in &obstacle.examples
    {
        let step = step.as_ref().map(|step| with_choices(step, choices));
        let mut parts = Vec::from_iter(step.map(|step| Excerpt(&step).to_string()));
        if !values.is_empty() {
            let named =
                |(name, value): &(&str, String)| format!("{} = {}", Plain(name), Excerpt(value));
            parts.push(values.iter().map(named).collect::<Vec<_>>().join(", "));
        }
        if !parts.is_empty() {
            writeln!(out, "      {}", parts.join(": "))?;
        }
    }
    match obstacle.more {
        0 => Ok(()),
        more => writeln!(out, "      and {more} more"),
    }
}
