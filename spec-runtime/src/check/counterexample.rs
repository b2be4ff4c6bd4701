//! A behaviour that shows a violation.

use crate::Model;
use crate::guard::fault::Panic;
use crate::model::step::attempt::{Chosen, Refusal};
use crate::story::{self, Change, Scene};
use crate::value::datum::Datum;

/// A behaviour of the spec that violates a property. It has been replayed, step by step.
#[derive(Clone, Debug)]
pub struct Counterexample<M: Model> {
    states: Vec<M::State>,
    steps: Vec<M::Step>,
    pub(crate) story: Story,
}

/// A counterexample as a reader wants it.
#[derive(Clone, Debug)]
pub(crate) struct Story {
    pub(crate) initial: Vec<(String, Datum)>,
    pub(crate) scenes: Vec<Scene>,
    pub(crate) last: Vec<(String, Datum)>,
    pub(crate) ending: Ending,
}

/// What is wrong at the end of a counterexample.
#[derive(Clone, Debug)]
pub(crate) enum Ending {
    /// A property is false of the last state, or across the last step.
    Property,
    /// The last state breaks a plain condition under `always`, as the text says.
    Claim(String),
    /// No step can be taken; these are the steps that were tried.
    Deadlock(Vec<(String, Refusal)>),
    /// What is named here, a step or a property, panics in the last state after these choices.
    Panic {
        during: String,
        choices: Vec<Chosen>,
        panic: Panic,
    },
    /// The last state maps to these variables of an abstract spec. If there is a step before it,
    /// that step made these changes to them.
    Unrefined {
        spec: &'static str,
        variables: Vec<(String, Datum)>,
        changes: Option<Vec<Change>>,
    },
    Forever(Forever),
}

/// How a behaviour goes on for ever, and why fairness lets it.
#[derive(Clone, Debug)]
pub(crate) struct Forever {
    /// The index of the state that the last one equals; the last one's own, if it stutters.
    pub(crate) start: usize,
    /// What is false of it.
    pub(crate) claim: String,
    pub(crate) fairness: Vec<(String, Excuse)>,
    /// The steps that could be taken on the way round, but that no fairness covers.
    pub(crate) optional: Vec<String>,
}

/// Why a cycle satisfies a fairness condition. The numbers are indices of states.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Excuse {
    TakenInto(usize),
    NeverEnabled,
    /// Enough for a weak condition.
    DisabledIn(usize),
}

impl<M: Model> Counterexample<M> {
    pub(super) fn starting_at(state: M::State) -> Self {
        let initial = story::variables::<M>(&state);
        let story = Story {
            initial,
            scenes: Vec::new(),
            last: Vec::new(),
            ending: Ending::Property,
        };
        Self {
            states: vec![state],
            steps: Vec::new(),
            story,
        }
    }

    pub(super) fn last(&self) -> &M::State {
        &self.states[self.states.len() - 1]
    }

    pub(super) fn push(&mut self, step: M::Step, choices: Vec<Chosen>, state: M::State) {
        self.story
            .scenes
            .push(Scene::new::<M>(self.last(), &step, choices, &state));
        self.steps.push(step);
        self.states.push(state);
    }

    pub(super) fn end(mut self, ending: Ending) -> Self {
        self.story.last = story::variables::<M>(self.last());
        self.story.ending = ending;
        self
    }

    /// Its states, from the initial one on.
    pub fn states(&self) -> &[M::State] {
        &self.states
    }

    /// For a temporal property, the index of the state from which the behaviour repeats for ever.
    /// The last state equals that one; if it is that one, the behaviour stutters there.
    pub fn cycle_start(&self) -> Option<usize> {
        match &self.story.ending {
            Ending::Forever(forever) => Some(forever.start),
            _ => None,
        }
    }

    /// The step from each state to the next.
    pub fn steps(&self) -> &[M::Step] {
        &self.steps
    }
}
