//! Behaviours that outlive a run. They hold names and JSON, not a spec's types, so that one still
//! opens after its spec has changed.

mod file;
pub(crate) mod overwrite;
pub(crate) mod variables;

use serde::{Deserialize, Serialize};
use serde_json::{Map as Object, Value as Json, json};

use crate::Model;
use crate::value::Repr;
pub use file::BehaviourError;
use variables::{Variables, changed, variables};

/// A counterexample or a failing walk, to be saved and [replayed](Model::replay).
///
/// It displays as, and parses from, the text of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Behaviour {
    pub(crate) spec: String,
    pub(crate) constants: Object<String, Json>,
    /// The property that it broke when it was found.
    pub(crate) violates: Option<String>,
    /// The number of the state, counted from 1, that the last one equals.
    pub(crate) repeats_from: Option<usize>,
    pub(crate) initial: Variables,
    pub(crate) steps: Vec<SavedMove>,
}

/// A step that was asked for, and what came of it.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedMove {
    pub(crate) step: Json,
    /// The steps that an implementation took for it, unless that was just this one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) took: Option<Vec<Json>>,
    /// The variables that changed, unless the outcome is open.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sets: Option<Variables>,
}

impl Behaviour {
    /// Just these steps, from any initial state and with any of their outcomes.
    pub fn from_steps<M: Model>(steps: impl IntoIterator<Item = M::Step>) -> Self {
        let mut behaviour = Self::empty(M::INFO.name);
        steps
            .into_iter()
            .for_each(|step| behaviour.push_open::<M>(&step));
        behaviour
    }

    /// The spec with the constants that this was found with. Any that it has gained since keep
    /// their defaults.
    ///
    /// # Errors
    ///
    /// If it is of another spec, or a constant no longer fits its type.
    pub fn spec<M: Model>(&self) -> Result<M, BehaviourError> {
        self.is_of::<M>()?;
        let defaults = constants(&M::defaults());
        let with = |chosen: &dyn Fn(&str) -> bool| {
            let value = |(name, default): (&String, &Json)| {
                let saved = self.constants.get(name).filter(|_| chosen(name));
                (name.clone(), saved.unwrap_or(default).clone())
            };
            M::from_json(&Json::Object(defaults.iter().map(value).collect()))
        };
        with(&|_| true).map_err(|cause| {
            let culprit = defaults
                .keys()
                .find(|one| with(&|name| name == *one).is_err());
            let name = culprit.cloned().unwrap_or_default();
            BehaviourError::Constant { name, cause }
        })
    }

    pub(crate) fn is_of<M: Model>(&self) -> Result<(), BehaviourError> {
        if self.spec == M::INFO.name {
            return Ok(());
        }
        Err(BehaviourError::OtherSpec {
            saved: self.spec.clone(),
            given: M::INFO.name,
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

    pub(crate) fn starting_at<M: Model>(spec: &M, initial: &M::State) -> Self {
        Self {
            constants: constants(spec),
            initial: variables::<M>(initial),
            ..Self::empty(M::INFO.name)
        }
    }

    /// Adds a step that was asked for in `old`, and led to those that were `taken`.
    pub(crate) fn push<M: Model>(
        &mut self,
        old: &M::State,
        asked: &M::Step,
        taken: &[(M::Step, M::State)],
    ) {
        let took = Vec::from_iter(taken.iter().map(|(step, _)| step.datum().to_json()));
        let (step, new) = (
            asked.datum().to_json(),
            taken.last().map_or(old, |last| &last.1),
        );
        self.steps.push(SavedMove {
            took: (json!(took) != json!([step])).then_some(took),
            step,
            sets: Some(changed::<M>(old, new)),
        });
    }

    /// Adds a step whose outcome isn't known.
    pub(crate) fn push_open<M: Model>(&mut self, step: &M::Step) {
        self.steps.push(SavedMove {
            step: step.datum().to_json(),
            took: None,
            sets: None,
        });
    }
}

pub(crate) fn constants<M: Model>(spec: &M) -> Object<String, Json> {
    let datum = spec.datum();
    let fields = datum.fields().iter();
    fields
        .map(|(name, value)| ((*name).to_owned(), value.to_json()))
        .collect()
}
