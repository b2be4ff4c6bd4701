//! A counterexample as a story.

use std::fmt::{self, Display, Formatter};

use super::numbers::Counted;
use super::story::{Plain, scenes, variables};
use crate::Model;
use crate::check::{Counterexample, Ending, Story};
use crate::step::attempt::Refusal;
use crate::value::datum::Commas;

/// How many of a deadlock's blocked paths are listed.
const MAX_REFUSALS: usize = 20;

impl<M: Model> Display for Counterexample<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        story(f, &self.story)
    }
}

pub(super) fn story(f: &mut Formatter<'_>, story: &Story) -> fmt::Result {
    writeln!(f, "   1  initially")?;
    variables(f, &story.initial)?;
    scenes(f, 2, &story.scenes)?;
    if !story.scenes.is_empty() {
        writeln!(f, "\nThe last state:")?;
        variables(f, &story.last)?;
    }
    match &story.ending {
        Ending::Property => Ok(()),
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
    for line in lines.iter().take(MAX_REFUSALS) {
        writeln!(f, "      {}", Plain(line))?;
    }
    match lines.len().saturating_sub(MAX_REFUSALS) {
        0 => Ok(()),
        more => writeln!(f, "      and {}", Counted(more as u64, "more path")),
    }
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
