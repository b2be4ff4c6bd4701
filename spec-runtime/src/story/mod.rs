//! Steps as a reader wants them: who did what, where, with which choices, and what changed.

mod diff;

use std::ops::ControlFlow;

pub(crate) use diff::{Change, Edit, changes, variables};

use crate::Model;
use crate::model::step::attempt::{Chosen, Outcome, Select, attempt};
use crate::text::Commas;
use crate::value::Repr;
use crate::value::comparison::same;
use crate::value::datum::Datum;

/// One step of a behaviour.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    /// Such as `resource[Rm(0)].vote(yes = true)`.
    pub(crate) name: String,
    /// The line of the label or action, in the spec's file.
    pub(crate) line: u32,
    pub(crate) choices: Vec<Chosen>,
    pub(crate) changes: Vec<Change>,
}

impl Scene {
    pub(crate) fn new<M: Model>(
        old: &M::State,
        step: &M::Step,
        choices: Vec<Chosen>,
        new: &M::State,
    ) -> Self {
        Self {
            name: step_name::<M>(step),
            line: M::INFO.steps[M::locate(step).0].line,
            choices,
            changes: changes::<M>(old, new),
        }
    }

    /// Takes a step again, to learn its choices. There is no scene if it does something else.
    pub(crate) fn retaken<M: Model>(
        env: &M::Env,
        old: &M::State,
        step: &M::Step,
        new: &M::State,
    ) -> Option<Self> {
        let mut choices = None;
        let tried = attempt::<M>(env, old, Select::Given(step), true, &mut |attempt| {
            if !matches!(&attempt.outcome, Outcome::Reached(state) if same(state, new)) {
                return ControlFlow::Continue(());
            }
            choices = Some(attempt.choices);
            ControlFlow::Break(())
        });
        Some(Self::new::<M>(old, step, tried.ok().and(choices)?, new))
    }
}

/// The id of the process instance that takes a step, if its process has instances.
pub(crate) fn actor<M: Model>(step: &M::Step) -> Option<Datum> {
    M::locate(step).1?;
    Some(step.datum().fields().first()?.1.clone())
}

/// Such as `resource[Rm(0)].vote(yes = true)`.
pub(crate) fn step_name<M: Model>(step: &M::Step) -> String {
    let (kind, me) = M::locate(step);
    let info = &M::INFO.steps[kind];
    let mut fields = match step.datum() {
        Datum::Record(_, fields) => fields,
        _ => Vec::new(),
    };
    let mut name = match (info.part, me) {
        (Some(part), Some(_)) => {
            format!(
                "{}[{}].{}",
                M::INFO.parts[part],
                fields.remove(0).1,
                info.name
            )
        }
        _ => info.full_name(M::INFO),
    };
    if !fields.is_empty() {
        let arguments: Vec<_> = fields.iter().map(|(k, v)| format!("{k} = {v}")).collect();
        name += &format!("({})", Commas(&arguments));
    }
    name
}
