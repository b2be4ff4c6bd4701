//! The steps that can be taken from a state, each with its effect, and those that can't.

use askama::Template;

use crate::machine::outlook::{Move, Prospects};
use crate::machine::{State, reason_for};
use crate::render::html::text::bounded;
use crate::render::reasons::{self, Line};
use crate::render::trace::{Changes, with_choices};
use crate::text::{Count, Counted};

/// How many steps of one kind are listed: those that can be taken, and those that are blocked.
const MAX_OPEN: usize = 300;
const MAX_BLOCKED: usize = 50;

/// What an address calls a move.
pub(crate) type MoveName<'a> = dyn Fn(Move) -> String + 'a;

#[derive(Default, Template)]
#[template(path = "explorer/choices.html")]
pub(super) struct Choices {
    open: Vec<Open>,
    /// What is said of the steps that failed, or that aren't listed.
    notes: Vec<String>,
    blocked: usize,
    lines: Vec<Line>,
}

struct Open {
    name: String,
    step: String,
    effect: String,
}

impl Choices {
    pub(super) fn new(state: &State, all: &[Prospects], name_move: &MoveName<'_>) -> Self {
        let (spec, mut choices) = (state.info, Self::default());
        for (
            info,
            Prospects {
                open,
                blocked,
                failure,
                is_cut_short,
            },
        ) in spec.steps.iter().zip(all)
        {
            let kind = info.full_name(spec);
            choices
                .open
                .extend(open.iter().take(MAX_OPEN).map(|(taken, it)| Open {
                    name: name_move(*taken),
                    step: bounded(with_choices(&it.step, spec, &it.choices)),
                    effect: bounded(Changes(&it.row(state).own_changes())),
                }));
            if open.len() > MAX_OPEN || *is_cut_short {
                let listed = Count(open.len().min(MAX_OPEN) as u64);
                choices.notes.push(format!(
                    "{kind} has more paths than the {listed} that are listed."
                ));
            }
            // A panic is a violation, and is shown as one.
            if let Some(Err(stop)) = failure {
                choices
                    .notes
                    .push(bounded(format!("{kind} didn't end: {stop}")));
            }
            choices.blocked += blocked.len();
            for (step, refusal) in blocked.iter().take(MAX_BLOCKED) {
                choices.lines.push(Line::item(bounded(format!(
                    "{step}: {}",
                    reason_for(spec, refusal)
                ))));
                choices.lines.extend(reasons::of_refusal(spec, refusal, 2));
            }
            if blocked.len() > MAX_BLOCKED {
                let more = Counted((blocked.len() - MAX_BLOCKED) as u64, "more path");
                choices
                    .lines
                    .push(Line::item(format!("and {more} of {kind}")));
            }
        }
        choices
    }
}
