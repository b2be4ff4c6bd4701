//! What a line may name, and reading the step that it names.

use serde_json::{Value as Json, json};

use super::error::LineError;
use super::written::Entries;
use crate::Model;
use crate::control::Limit;
use crate::machine::Step;
use crate::model::info::{Signature, SpecInfo};
use crate::model::step::pattern::Pattern;
use crate::value::Repr;
use crate::value::datum::Datum;
use crate::value::json::Read;
use crate::value::reflect::{Parsed, Type};

/// A spec's steps and variables, with their types.
#[derive(Clone, Copy)]
pub(super) struct Schema {
    pub(super) info: &'static SpecInfo,
    pub(super) state: Type,
    signatures: &'static [Signature],
    read_step: fn(&Json) -> Read<Step>,
}

/// As much of a step as a line gives.
#[derive(Clone)]
pub(super) struct LoggedStep {
    pub(super) spec: &'static SpecInfo,
    pub(super) kind: usize,
    pub(super) signature: &'static Signature,
    pub(super) given: Given,
}

#[derive(Clone)]
pub(super) enum Given {
    Whole(Step),
    Part(Pattern),
}

impl Schema {
    pub(super) fn of<M: Model>() -> Self {
        Self {
            info: M::INFO,
            state: M::State::REFLECTED_TYPE,
            signatures: M::step_signatures(),
            read_step: |json| M::Step::from_json(json).map(Step::new::<M>),
        }
    }

    /// The kind of the step with this name. A process's step needs the process's name in front
    /// only if another step has its name too.
    pub(super) fn kind(&self, name: &str) -> Result<usize, LineError> {
        let steps = self.info.steps;
        let (process, own_name) = match name.split_once('.') {
            Some((process, own_name)) => (Some(process), own_name),
            None => (None, name),
        };
        let named = (0..steps.len()).filter(|&kind| steps[kind].name == own_name);
        let is_exact = |&kind: &usize| steps[kind].part.map(|it| self.info.parts[it]) == process;
        if let Some(kind) = named.clone().find(is_exact) {
            return Ok(kind);
        }
        let full_name = |kind: usize| steps[kind].full_name(self.info);
        match Vec::from_iter(named.filter(|_| process.is_none()))[..] {
            [only] => Ok(only),
            [] => {
                let known = Vec::from_iter((0..steps.len()).map(full_name));
                Err(LineError::unknown(self.info.name, "step", name, &known))
            }
            ref several => {
                let names = several.iter().copied().map(full_name).collect();
                Err(LineError::AmbiguousStep(name.to_owned(), names))
            }
        }
    }

    pub(super) fn logged(&self, kind: usize, given: Given) -> LoggedStep {
        LoggedStep {
            spec: self.info,
            kind,
            signature: &self.signatures[kind],
            given,
        }
    }

    /// A step of this kind, of which nothing else is known.
    pub(super) fn unlogged(&self, kind: usize) -> LoggedStep {
        self.partly_logged(kind, vec![None; self.signatures[kind].parameters.len()])
    }

    fn partly_logged(&self, kind: usize, mut arguments: Vec<Option<Parsed>>) -> LoggedStep {
        let has_id = self.signatures[kind].has_id;
        let pattern = Pattern {
            kind,
            id: has_id.then(|| arguments.remove(0)).flatten(),
            arguments,
        };
        self.logged(kind, Given::Part(pattern))
    }

    pub(super) fn step(&self, name: &str, args: Entries) -> Result<LoggedStep, LineError> {
        let kind = self.kind(name)?;
        let signature = &self.signatures[kind];
        let parameters = signature.parameters;
        let mut arguments = vec![None; parameters.len()];
        for (argument, json) in &args.0 {
            let Some(position) = parameters.iter().position(|it| it.name == argument) else {
                let known = Vec::from_iter(parameters.iter().map(|it| it.name.to_owned()));
                return Err(LineError::unknown(name, "argument", argument, &known));
            };
            let value = (parameters[position].ty.read)(json);
            let value = value.map_err(LineError::bad_value(argument))?;
            if arguments[position].replace(value).is_some() {
                return Err(LineError::Repeated(argument.clone()));
            }
        }
        if args.0.len() < parameters.len() {
            return Ok(self.partly_logged(kind, arguments));
        }
        let variant = match parameters {
            [] => json!(signature.variant),
            _ => Json::from_iter([(signature.variant, Json::from_iter(args.0))]),
        };
        let step = (self.read_step)(&variant).map_err(LineError::bad_value("args"))?;
        Ok(self.logged(kind, Given::Whole(step)))
    }
}

impl LoggedStep {
    pub(super) fn name(&self) -> String {
        self.spec.steps[self.kind].full_name(self.spec)
    }

    /// The value of each of the signature's parameters, if it is given.
    pub(super) fn values(&self) -> Vec<Option<Datum>> {
        match &self.given {
            Given::Whole(step) => {
                Vec::from_iter(step.datum().fields().iter().map(|it| Some(it.1.clone())))
            }
            Given::Part(pattern) => {
                let id = self.signature.has_id.then_some(&pattern.id);
                let all = id.into_iter().chain(&pattern.arguments);
                all.map(|it| Some(it.as_ref()?.datum.clone())).collect()
            }
        }
    }

    /// The limit on a search, if an argument is left out whose choices are only a sample.
    pub(super) fn unsearchable(&self) -> Option<Limit> {
        let Given::Part(pattern) = &self.given else {
            return None;
        };
        let parameters = &self.signature.parameters[self.signature.has_id.into()..];
        let mut arguments = parameters.iter().zip(&pattern.arguments);
        let found = arguments.find(|(parameter, value)| parameter.is_sampled && value.is_none());
        Some(Limit::Step(format!(
            "the log leaves out `{}` of `{}`, for which only a `sample` could be tried",
            found?.0.name,
            self.name()
        )))
    }
}
