//! Logs whose lines name the spec's own steps and variables, and so need no mapping.
//!
//! A line is [`Written`] as JSON, and becomes a [`Line`] once its names and values are checked
//! against a [`Schema`]. Code that knows the spec's types does nothing but pass them on.

pub(crate) mod error;
mod line;
mod order;
mod place;
#[cfg(feature = "cli")]
pub(crate) mod registered;
mod schema;
pub(crate) mod stream;
mod strict;
#[cfg(test)]
mod tests;
mod written;

use std::fmt::{self, Debug, Formatter};
use std::marker::PhantomData;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use line::Line;
use order::in_order;
use schema::Schema;
pub(crate) use written::Written;

use crate::machine::Step;
use crate::{Clock, Model, Validator, Value};

/// One line of a step log of the spec `M`, for [`Model::step_validator`].
///
/// As JSON, it names a `step`, any of its `args`, any part of the `state` after it, and optionally
/// a `node` and its `clock`. Whatever it leaves out is searched for. A name or value that the spec
/// can't have is an error as soon as the line is read.
///
/// ```
/// use spec_runtime::{Recorder, StepLine, prelude::*};
///
/// spec! {
///     mod tank {
///         var level: u8 = 0;
///         action fill(litres: u8 in 1..4) { level += litres; }
///     }
/// }
///
/// fn main() -> Result<(), spec_runtime::LogError> {
///     let validator = tank::Spec::default().step_validator();
///
///     let text = r#"{"step": "fill", "args": {"litres": 1}}
///                   {"step": "fill", "state": {"level": 4}}"#;
///     validator.run(&Log::from_reader("tank", text.as_bytes())?).assert_accepted();
///
///     let recorder = Recorder::in_memory();
///     recorder.record(StepLine::new(tank::Step::Fill { litres: 2 }).with("level", &3));
///     validator.run(&recorder.take_log()).assert_rejected_at(1);
///     Ok(())
/// }
/// ```
pub struct StepLine<M: Model>(Arc<Line>, PhantomData<fn() -> M>);

impl<M: Model> StepLine<M> {
    /// A line that gives this step, with all of its arguments.
    pub fn new(step: M::Step) -> Self {
        Self::of(Line::of_step(Schema::of::<M>(), Step::new::<M>(step)))
    }

    /// Adds the value that a part of the state has after the step, such as `count`, `store[3]` or
    /// `thread[0].seen`.
    ///
    /// If the spec has no such part, or none that could hold the value, then validating the line is
    /// an error, and so is writing it.
    #[must_use]
    pub fn with(mut self, place: &str, value: &impl Value) -> Self {
        Arc::make_mut(&mut self.0).add_value(Schema::of::<M>(), place, &value.datum());
        self
    }

    /// Adds the node that took the step, and its clock after [ticking](Clock::tick) for it.
    #[must_use]
    pub fn at<N: Serialize>(mut self, node: &N, clock: &Clock<N>) -> Self {
        Arc::make_mut(&mut self.0)
            .set_clock(serde_json::to_value(node), serde_json::to_value(clock));
        self
    }

    fn of(line: Line) -> Self {
        Self(Arc::new(line), PhantomData)
    }
}

impl<M: Model> Validator<'_, M, StepLine<M>> {
    pub(crate) fn of_steps(spec: &M) -> Self {
        Self {
            prepare: Some(|log| in_order(log, |line| &line.0)),
            watch: Some(|validation, lines, mapping| {
                stream::watch(
                    validation,
                    lines,
                    |line| &line.0,
                    mapping,
                    Default::default(),
                )
            }),
            ..Self::new(spec, Box::new(|line, m| line.0.explain(m.session())))
        }
    }
}

impl<M: Model> Clone for StepLine<M> {
    fn clone(&self) -> Self {
        Self(Arc::clone(&self.0), PhantomData)
    }
}

/// Shows the line as JSON.
impl<M: Model> Debug for StepLine<M> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<M: Model> Serialize for StepLine<M> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, M: Model> Deserialize<'de> for StepLine<M> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let line = Line::read(Schema::of::<M>(), Written::deserialize(deserializer)?);
        line.map(Self::of).map_err(de::Error::custom)
    }
}
