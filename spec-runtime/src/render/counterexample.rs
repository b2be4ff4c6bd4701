//! A counterexample as a story.

use std::fmt::{self, Display, Formatter};

use super::story::{scenes, variables};
use crate::Model;
use crate::check::{Counterexample, Ending, Excuse, Forever, Story};
use crate::model::step::attempt::Refusal;
use crate::text::{Commas, Plain};

/// How many blocked paths or fairness conditions are listed.
const MAX_LISTED: usize = 20;

impl<M: Model> Display for Counterexample<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        story(f, &self.story)
    }
}

pub(super) fn story(f: &mut Formatter<'_>, story: &Story) -> fmt::Result {
    writeln!(f, "   1  initially")?;
    variables(f, &story.initial)?;
    if let Ending::Forever(forever) = &story.ending {
        return lasso(f, story, forever);
    }
    scenes(f, 2, &story.scenes)?;
    if !story.scenes.is_empty() {
        writeln!(f, "\nThe last state:")?;
        variables(f, &story.last)?;
    }
    ending(f, &story.ending)
}

/// What is wrong at the end, beyond what the verdict says.
pub(super) fn ending(f: &mut Formatter<'_>, ending: &Ending) -> fmt::Result {
    match ending {
        Ending::Property => Ok(()),
        Ending::Claim(claim) => writeln!(f, "\nSo {}.", Plain(claim)),
        Ending::Forever(forever) => fairness(f, forever),
        Ending::Unrefined {
            spec,
            variables: mapped,
            changes,
        } => {
            match changes {
                None => writeln!(f, "\nIt maps to this, which is no initial state of {spec}:")?,
                Some(changes) => {
                    writeln!(
                        f,
                        "\nNo step of {spec} does what the last one maps to: {}",
                        Commas(changes)
                    )?;
                    writeln!(f, "The last state maps to:")?;
                }
            }
            variables(f, mapped)
        }
        Ending::Deadlock(refusals) => deadlock(f, refusals),
        Ending::Panic {
            during,
            choices,
            panic,
        } => {
            write!(f, "\nThen {during}")?;
            if !choices.is_empty() {
                write!(f, " [{}]", Commas(choices))?;
            }
            writeln!(f, " panics: {panic}")
        }
    }
}

fn lasso(f: &mut Formatter<'_>, story: &Story, forever: &Forever) -> fmt::Result {
    let (prefix, cycle) = story.scenes.split_at(forever.start);
    let first = forever.start + 1;
    scenes(f, 2, prefix)?;
    if cycle.is_empty() {
        writeln!(f, "\nIt stutters for ever in state {first}:")?;
        variables(f, &story.last)?;
    } else {
        writeln!(f, "\nState {first} is:")?;
        variables(f, &story.last)?;
        writeln!(f, "\nThese steps lead back to it, and repeat for ever:")?;
        scenes(f, first + 1, cycle)?;
    }
    fairness(f, forever)
}

fn fairness(f: &mut Formatter<'_>, forever: &Forever) -> fmt::Result {
    writeln!(f, "\nSo {}.", Plain(&forever.claim))?;
    let mut reasons: Vec<_> = (forever.fairness.iter())
        .map(|(name, excuse)| match excuse {
            Excuse::TakenInto(state) => format!("{name} keeps moving (step {})", state + 1),
            Excuse::NeverEnabled => format!("{name} has no fair step that changes anything"),
            Excuse::DisabledIn(state) => format!(
                "{name} is only weakly fair, and is disabled in state {}",
                state + 1
            ),
        })
        .collect();
    reasons.extend(
        forever
            .optional
            .iter()
            .map(|step| format!("{step} is enabled, but isn't `#[fair]`")),
    );
    if reasons.is_empty() {
        return writeln!(f, "No other step can change anything.");
    }
    writeln!(f, "Fairness allows it:")?;
    list(f, &reasons)
}

fn list(f: &mut Formatter<'_>, lines: &[String]) -> fmt::Result {
    for line in lines.iter().take(MAX_LISTED) {
        writeln!(f, "      {}", Plain(line))?;
    }
    match lines.len().saturating_sub(MAX_LISTED) {
        0 => Ok(()),
        more => writeln!(f, "      and {more} more"),
    }
}

fn deadlock(f: &mut Formatter<'_>, refusals: &[(String, Refusal)]) -> fmt::Result {
    writeln!(
        f,
        "\nNo step can be taken{}",
        if refusals.is_empty() { "." } else { ":" }
    )?;
    let mut lines: Vec<_> = refusals
        .iter()
        .map(|(step, refusal)| format!("{step}: {}", blocked(refusal)))
        .collect();
    lines.dedup();
    list(f, &lines)
}

fn blocked(refusal: &Refusal) -> String {
    match refusal {
        Refusal::Await { site, values } => {
            let values: String = values
                .iter()
                .map(|(text, value)| format!(", {text} = {value}"))
                .collect();
            format!("waits for `{}` at line {}{values}", site.text, site.line)
        }
        Refusal::NoChoice { site } => {
            format!("has no choice of `{}` at line {}", site.text, site.line)
        }
        Refusal::NotOffered { .. } | Refusal::Elsewhere { .. } | Refusal::NoInstance => {
            "can't be taken".to_owned()
        }
    }
}
