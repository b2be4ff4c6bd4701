//! Steps as a reader wants them: who did what, where, with which choices, and what changed.

mod diff;

pub(crate) use diff::{Change, Edit, changes, variables};

use crate::Model;
use crate::step::attempt::Chosen;
use crate::value::Repr;
use crate::value::datum::{Commas, Datum};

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
