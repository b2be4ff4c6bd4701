//! A line whose names and values the spec has, and the mapping that explains it.

use std::fmt::{self, Debug, Formatter};
use std::ops::ControlFlow;

use serde::{Serialize, Serializer, ser};
use serde_json::Value as Json;

use super::error::LineError;
use super::order::Stamp;
use super::place::Place;
use super::schema::{Given, LoggedStep, Schema};
use super::written::{Entries, Written};
use crate::Matched;
use crate::control::CheckError;
use crate::guard::fault::guard;
use crate::machine::Step;
use crate::matching::{Comparison, Session};
use crate::model::footprint::Footprint;
use crate::model::footprint::recording::{is_recording, note};
use crate::value::datum::Datum;

#[derive(Clone, Default)]
pub(super) struct Line {
    step: Option<LoggedStep>,
    /// Each place with its value after the step, or `None` for an entry that isn't there.
    state: Vec<(Place, Option<Datum>)>,
    pub(super) stamp: Stamp,
    note: Json,
    /// The first mistake in the line, if it was made where no error could be returned.
    pub(super) mistake: Option<Box<LineError>>,
}

impl Line {
    pub(super) fn read(schema: Schema, written: Written) -> Result<Self, LineError> {
        guarded(|| {
            let step = match written.step {
                Some(name) => Some(schema.step(&name, written.args)?),
                None if !written.args.is_empty() => return Err(LineError::NoStep),
                None if written.state.is_empty() => return Err(LineError::Empty),
                None => None,
            };
            let mut line = Self {
                step,
                stamp: Stamp::read(written.node, written.clock)?,
                note: written.note,
                ..Self::default()
            };
            for (place, json) in &written.state.0 {
                line.read_value(&schema, place, json)?;
            }
            Ok(line)
        })
    }

    fn read_value(&mut self, schema: &Schema, place: &str, json: &Json) -> Result<(), LineError> {
        let place = Place::read(schema, self.step.as_ref(), place)?;
        let value = place.read_value(json)?;
        self.state.push((place, value));
        Ok(())
    }

    pub(super) fn mistaken(mistake: LineError) -> Self {
        Self {
            mistake: Some(Box::new(mistake)),
            ..Self::default()
        }
    }

    pub(super) fn of_step(schema: Schema, step: Step) -> Self {
        Self {
            step: Some(schema.logged(step.kind(), Given::Whole(step))),
            ..Self::default()
        }
    }

    /// The value goes by way of JSON, so that it means the same in memory as in a file.
    pub(super) fn add_value(&mut self, schema: Schema, place: &str, value: &Datum) {
        let added = guarded(|| self.read_value(&schema, place, &value.to_json()));
        self.keep_mistake(added);
    }

    pub(super) fn set_clock(
        &mut self,
        node: serde_json::Result<Json>,
        clock: serde_json::Result<Json>,
    ) {
        let stamp = match (node, clock) {
            (Ok(node), Ok(clock)) => Stamp::read(node, clock),
            _ => Err(LineError::BadNode),
        };
        let set = stamp.map(|stamp| self.stamp = stamp);
        self.keep_mistake(set);
    }

    fn keep_mistake(&mut self, result: Result<(), LineError>) {
        self.mistake = self.mistake.take().or(result.err().map(Box::new));
    }

    /// Takes the line's step, and then compares its values.
    pub(super) fn explain(&self, session: &Session) -> Matched {
        if let Some(mistake) = &self.mistake {
            return Err(session.report(CheckError::UnusableLine(mistake.to_string()).into()));
        }
        if let Some(step) = &self.step {
            take(step, session)?;
        }
        session.require_same(|state, differs| {
            let _ = self.state.iter().try_for_each(|(place, logged)| {
                if is_recording() {
                    let mut footprint = Footprint::default();
                    footprint.reads.insert(place.slot(state.info));
                    note(&footprint);
                }
                match place.value_in(state) {
                    spec if spec == *logged => ControlFlow::Continue(()),
                    spec => differs(Comparison {
                        slot: place.slot(state.info),
                        place: place.to_string(),
                        spec,
                        logged: logged.clone(),
                    }),
                }
            });
        })
    }

    fn written(&self) -> Written {
        let arguments = self.step.iter().flat_map(|step| {
            let values = step.signature.parameters.iter().zip(step.values());
            values.filter_map(|(it, value)| Some((it.name.to_owned(), value?.to_json())))
        });
        let state = self.state.iter().map(|(place, value)| {
            let json = value.as_ref().map_or(Json::Null, Datum::to_json);
            (place.to_string(), json)
        });
        let (node, clock) = self.stamp.to_json();
        Written {
            step: self.step.as_ref().map(LoggedStep::name),
            args: Entries(arguments.collect()),
            state: Entries(state.collect()),
            node,
            clock,
            note: self.note.clone(),
        }
    }
}

fn take(step: &LoggedStep, session: &Session) -> Matched {
    let taken = match &step.given {
        Given::Whole(step) => session.step(step.clone()),
        Given::Part(pattern) => session.step_like(pattern),
    };
    // A value outside the sample may be what explains this line, or any later one.
    if let Some(limit) = step.unsearchable() {
        session.report(limit.into());
    }
    taken
}

/// Reading a set or a map runs its elements' `Ord`, which the user may have written.
fn guarded<T>(read: impl FnOnce() -> Result<T, LineError>) -> Result<T, LineError> {
    guard(read).unwrap_or_else(|fault| Err(LineError::Fault(fault.to_string())))
}

impl Serialize for Line {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.mistake {
            Some(mistake) => Err(ser::Error::custom(mistake)),
            None => self.written().serialize(serializer),
        }
    }
}

impl Debug for Line {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(&self.written()).map_err(|_| fmt::Error)?)
    }
}
