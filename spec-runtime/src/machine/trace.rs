//! A behaviour, as every report holds it.

use super::changes::changes_with;
use super::{Change, State, Step};
use crate::model::step::attempt::Chosen;
use crate::parts::traffic::Traffic;
use crate::tables::SmallSet;

#[derive(Clone, Debug)]
pub(crate) struct Trace {
    pub(crate) initial: State,
    pub(crate) transitions: Vec<Transition>,
}

/// A step, and the state that it led to.
#[derive(Clone, Debug)]
pub(crate) struct Transition {
    pub(crate) step: Step,
    /// The choices made at the step's `with`s and `either`s. Empty until the step is retaken.
    pub(crate) choices: Vec<Chosen>,
    /// What the step did with networks. It too is empty until then.
    pub(crate) traffic: Vec<Traffic>,
    /// The arms that the step passed through, where they are known.
    pub(crate) arms: SmallSet,
    pub(crate) target: State,
}

/// A transition together with the state that it leaves.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    pub(crate) old: &'a State,
    pub(crate) step: &'a Step,
    pub(crate) choices: &'a [Chosen],
    pub(crate) traffic: &'a [Traffic],
    pub(crate) new: &'a State,
}

impl Transition {
    pub(crate) fn new(step: Step, target: State) -> Self {
        Self {
            step,
            choices: Vec::new(),
            traffic: Vec::new(),
            arms: SmallSet::default(),
            target,
        }
    }

    pub(crate) fn row<'a>(&'a self, old: &'a State) -> Row<'a> {
        Row {
            old,
            step: &self.step,
            choices: &self.choices,
            traffic: &self.traffic,
            new: &self.target,
        }
    }
}

impl Row<'_> {
    pub(crate) fn only_passes_time(&self) -> bool {
        self.step.info().passes_time && self.traffic.is_empty()
    }

    pub(crate) fn changes(&self) -> Vec<Change> {
        changes_with(self.traffic, self.old, self.new)
    }

    /// The changes, for a line that names the step: its own process's variables go by their names.
    pub(crate) fn own_changes(&self) -> Vec<Change> {
        let own = self.step.instance();
        let brief = |change: Change| Change {
            instance: change.instance.filter(|it| Some(it) != own.as_ref()),
            ..change
        };
        self.changes().into_iter().map(brief).collect()
    }
}

impl Trace {
    pub(crate) fn new(initial: State) -> Self {
        let transitions = Vec::new();
        Self {
            initial,
            transitions,
        }
    }

    /// The state after this many steps.
    pub(crate) fn state(&self, steps: usize) -> &State {
        (steps.checked_sub(1)).map_or(&self.initial, |index| &self.transitions[index].target)
    }

    pub(crate) fn last(&self) -> &State {
        self.state(self.transitions.len())
    }

    /// The state that the last step leaves, if there is a step.
    pub(crate) fn before_last(&self) -> Option<&State> {
        Some(self.state(self.transitions.len().checked_sub(1)?))
    }

    pub(crate) fn states(&self) -> impl Iterator<Item = &State> {
        (0..=self.transitions.len()).map(|steps| self.state(steps))
    }

    pub(crate) fn rows(&self) -> Vec<Row<'_>> {
        let pairs = self.transitions.iter().zip(self.states());
        Vec::from_iter(pairs.map(|(transition, old)| transition.row(old)))
    }
}
