//! Behaviours that outlive a run. They hold names and JSON, not a spec's types, so that one still
//! opens after its spec has changed.

mod file;
pub(crate) mod overwrite;
#[cfg(feature = "explorer")]
pub(crate) mod settings;
pub(crate) mod variables;

use serde::{Deserialize, Serialize};
use serde_json::{Map as Object, Value as Json, json};

use crate::Model;
use crate::machine::{During, REFINEMENT, Spec, State, Step, Trace, Transition, Violation};
use crate::model::info::SpecInfo;
use crate::value::datum::Datum;
pub use file::BehaviourError;
use variables::{Variables, changed, variables};

/// A counterexample or a failing walk, to be saved and [replayed](Model::replay).
///
/// It displays as, and parses from, the text of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub(crate) spec: String,
    pub(crate) constants: Object<String, Json>,
    /// The property that the behaviour violated when it was found.
    pub(crate) violates: Option<String>,
    /// The number, counted from 1, of the state that the last state equals.
    pub(crate) repeats_from: Option<usize>,
    pub(crate) initial: Variables,
    pub(crate) steps: Vec<SavedMove>,
}

/// A step that was asked for, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedMove {
    pub(crate) step: Json,
    /// The steps that an implementation took, or `None` if it took exactly `step`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) took: Option<Vec<Json>>,
    /// The variables that changed, or `None` if the outcome isn't known.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sets: Option<Variables>,
}

impl Behaviour {
    /// A behaviour of just these steps, from any initial state and with any of their outcomes.
    pub fn from_steps<M: Model>(steps: impl IntoIterator<Item = M::Step>) -> Self {
        let steps = Vec::from_iter(steps.into_iter().map(Step::new::<M>));
        Self::of_steps(M::INFO, &steps)
    }

    /// The spec with the constants that this behaviour was found with. Constants that the spec has
    /// gained since then keep their defaults.
    ///
    /// # Errors
    ///
    /// If the behaviour is of another spec, or a constant no longer fits its type.
    pub fn spec<M: Model>(&self) -> Result<M, BehaviourError> {
        self.is_of(M::INFO)?;
        let mut spec = M::defaults();
        self.restore(&spec.datum(), &mut |json| {
            spec = M::from_json(json)?;
            Ok(())
        })?;
        Ok(spec)
    }

    /// Calls `read` with the saved constants, using the defaults for any that are missing.
    fn restore(
        &self,
        defaults: &Datum,
        read: &mut dyn FnMut(&Json) -> Result<(), String>,
    ) -> Result<(), BehaviourError> {
        let defaults = constants(defaults);
        let mut with = |chosen: &dyn Fn(&str) -> bool| {
            let value = |(name, default): (&String, &Json)| {
                let saved = self.constants.get(name).filter(|_| chosen(name));
                (name.clone(), saved.unwrap_or(default).clone())
            };
            read(&Json::Object(defaults.iter().map(value).collect()))
        };
        with(&|_| true).map_err(|cause| {
            let culprit = defaults
                .keys()
                .find(|one| with(&|name| name == *one).is_err());
            let name = culprit.cloned().unwrap_or_default();
            BehaviourError::Constant { name, cause }
        })
    }

    pub(crate) fn is_of(&self, spec: &SpecInfo) -> Result<(), BehaviourError> {
        if self.spec == spec.name {
            return Ok(());
        }
        Err(BehaviourError::OtherSpec {
            saved: self.spec.clone(),
            given: spec.name,
        })
    }

    fn empty(spec: &str) -> Self {
        Self {
            spec: spec.to_owned(),
            constants: Object::new(),
            violates: None,
            repeats_from: None,
            initial: Variables::new(),
            steps: Vec::new(),
        }
    }

    pub(crate) fn of_steps(spec: &SpecInfo, steps: &[Step]) -> Self {
        let mut behaviour = Self::empty(spec.name);
        steps.iter().for_each(|step| behaviour.push_open(step));
        behaviour
    }

    pub(crate) fn starting_at(spec: &Spec, initial: &State) -> Self {
        Self {
            constants: constants(&spec.constants.to_datum()),
            initial: variables(initial),
            ..Self::empty(spec.info.name)
        }
    }

    /// A trace, with the violation that it ends in, if it has one.
    pub(crate) fn of_trace(spec: &Spec, trace: &Trace, violation: Option<&Violation>) -> Self {
        let mut behaviour = Self::starting_at(spec, &trace.initial);
        for (transition, old) in trace.transitions.iter().zip(trace.states()) {
            behaviour.push(old, &transition.step, std::slice::from_ref(transition));
        }
        let property = |violation: &Violation| match violation {
            // A replay may have no abstract spec, and would wrongly report this panic as fixed.
            Violation::Panic {
                during: During::Refinement,
                ..
            } => REFINEMENT,
            violation => violation.property(spec.info),
        };
        behaviour.violates = violation.map(property).map(str::to_owned);
        behaviour.repeats_from = violation
            .and_then(Violation::cycle_start)
            .map(|start| start + 1);
        behaviour
    }

    /// Adds a step that was asked for in `old`, with the steps that were `taken` in response.
    pub(crate) fn push(&mut self, old: &State, asked: &Step, taken: &[Transition]) {
        let took = Vec::from_iter(taken.iter().map(|it| it.step.datum().to_json()));
        let step = asked.datum().to_json();
        let new = taken.last().map_or(old, |last| &last.target);
        self.steps.push(SavedMove {
            took: (json!(took) != json!([step])).then_some(took),
            step,
            sets: Some(changed(old, new)),
        });
    }

    /// Adds a step whose outcome isn't known.
    pub(crate) fn push_open(&mut self, step: &Step) {
        self.steps.push(SavedMove {
            step: step.datum().to_json(),
            took: None,
            sets: None,
        });
    }
}

pub(crate) fn constants(spec: &Datum) -> Object<String, Json> {
    let fields = spec.fields().iter();
    fields
        .map(|(name, value)| ((*name).to_owned(), value.to_json()))
        .collect()
}
