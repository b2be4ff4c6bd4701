//! A validator of step logs for the command line, which knows a spec only without its types.

use std::rc::Rc;
use std::sync::Arc;

use super::error::LineError;
use super::stream::{Arrivals, watch};
use super::{Line, Schema, Written};
use crate::control::Limit;
use crate::machine::{AnyValue, Spec};
use crate::matching::Session;
use crate::validate::Validation;
use crate::{LogError, LogReport, LogStream, Model};

/// The little that must be compiled for each registered spec.
#[derive(Clone, Copy)]
pub(crate) struct StepTypes {
    schema: Schema,
    validation: fn(&Spec) -> Validation<'static>,
    kind_of: fn(&dyn AnyValue) -> usize,
}

impl StepTypes {
    pub(crate) fn of<M: Model>() -> Self {
        Self {
            schema: Schema::of::<M>(),
            validation: |spec| Validation::of::<M>(spec.constants.typed()),
            kind_of: |step| M::locate(step.typed()).0,
        }
    }
}

pub(crate) struct StepValidator {
    types: StepTypes,
    spec: Spec,
    /// The kinds of the steps that may happen unlogged.
    hidden: Vec<usize>,
    only: Vec<String>,
}

impl StepValidator {
    pub(crate) fn new(
        types: StepTypes,
        spec: Spec,
        hidden: &[String],
        only: &[String],
    ) -> Result<Self, LineError> {
        let hidden = hidden.iter().map(|name| types.schema.kind(name));
        Ok(Self {
            types,
            spec,
            hidden: hidden.collect::<Result<_, _>>()?,
            only: only.to_vec(),
        })
    }

    pub(crate) fn run(
        &self,
        lines: LogStream<Written>,
        arrivals: Arrivals,
    ) -> Result<LogReport, LogError> {
        let schema = self.types.schema;
        let read = move |written| Line::read(schema, written).unwrap_or_else(Line::mistaken);
        let lines = lines.try_filter_map(move |written| Ok(Some(Arc::new(read(written)))));
        let unsearchable = self.unsearchable();
        let mapping = |line: &Arc<Line>, session: &Rc<Session>| {
            if let Some(limit) = &unsearchable {
                session.report(limit.clone().into());
            }
            line.explain(session)
        };
        watch(&self.validation(), lines, |line| line, &mapping, arrivals)
    }

    fn validation(&self) -> Validation<'static> {
        let mut validation = (self.types.validation)(&self.spec);
        validation.only = Some(self.only.clone()).filter(|only| !only.is_empty());
        if !self.hidden.is_empty() {
            let hidden = self.hidden.clone();
            let kind_of = self.types.kind_of;
            (validation.hidden).push(Box::new(move |step| hidden.contains(&kind_of(step))));
        }
        validation
    }

    /// The limit that a hidden step puts on every search, if only a sample of it can be tried.
    fn unsearchable(&self) -> Option<Limit> {
        let unlogged = |&kind: &usize| self.types.schema.unlogged(kind).unsearchable();
        self.hidden.iter().find_map(unlogged)
    }
}
