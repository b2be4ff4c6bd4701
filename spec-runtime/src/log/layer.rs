//! Recording the events of the `tracing` crate.

use std::fmt::{self, Debug, Formatter};
use std::io::{self, Write};
use std::sync::Once;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value as Json};
use tracing_core::field::{Field, Visit};
use tracing_core::span::{Attributes, Id, Record};
use tracing_core::{Event, LevelFilter, Subscriber};
use tracing_subscriber::layer::{Context, Layer};
use tracing_subscriber::registry::LookupSpan;

use super::Recorder;
use crate::text::Plain;

type Now = dyn Fn() -> serde_json::Result<Json> + Send + Sync;

/// A `tracing` layer that gives the events of one target to a [`Recorder`], such as that of a
/// [`Monitor`](crate::Monitor). It needs the `tracing` feature.
///
/// An event is read as the JSON object of its fields and those of the spans that it is in. Where
/// names clash, the innermost wins. If that object isn't an `E`, the log ends there with an error,
/// as it does after a failed write.
///
/// Filter other layers with `with_filter`. A filter on the whole subscriber hides events and spans
/// from this layer too.
#[must_use = "a layer does nothing until it is part of a subscriber"]
pub struct RecorderLayer<E> {
    target: String,
    recorder: Recorder<E>,
    clock: Option<(String, Box<Now>)>,
    json_fields: Vec<String>,
    filter_warning: Once,
}

impl<E> RecorderLayer<E> {
    /// A layer for the events whose target is `target`, or a module within it. Spans count
    /// whatever their target.
    pub fn new(target: impl Into<String>, recorder: &Recorder<E>) -> Self {
        Self {
            target: target.into(),
            recorder: recorder.clone(),
            clock: None,
            json_fields: Vec::new(),
            filter_warning: Once::new(),
        }
    }

    /// Gives each event that lacks it a field of this name, with the value of `now`. That is called
    /// where the event is emitted, so it can read a simulated clock. The layer reads no other.
    pub fn time<T: Serialize>(
        mut self,
        field: impl Into<String>,
        now: impl Fn() -> T + Send + Sync + 'static,
    ) -> Self {
        let now = move || serde_json::to_value(now());
        self.clock = Some((field.into(), Box::new(now)));
        self
    }

    /// Reads the text of this field as JSON. `tracing` has no lists or maps, so a vector clock must
    /// be logged that way. A further call adds another field.
    pub fn json_field(mut self, field: impl Into<String>) -> Self {
        self.json_fields.push(field.into());
        self
    }

    fn wants(&self, target: &str) -> bool {
        let rest = target.strip_prefix(&self.target);
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with("::"))
    }

    /// Adds the time and the event's own fields to those of its spans.
    fn object(&self, event: &Event<'_>, mut fields: Fields) -> Result<Json, String> {
        if let Some((name, now)) = &self.clock {
            let time = now().map_err(|cause| format!("the time isn't JSON: {cause}"))?;
            fields.0.insert(name.clone(), time);
        }
        event.record(&mut fields);
        for name in &self.json_fields {
            if let Some(Json::String(text)) = fields.0.get(name) {
                let value = serde_json::from_str(text);
                let value = value.map_err(|cause| format!("`{name}` isn't JSON: {cause}"))?;
                fields.0.insert(name.clone(), value);
            }
        }
        Ok(Json::Object(fields.0))
    }

    /// An event that a filter disables never reaches a layer, so only the filter can be noticed.
    fn warn_of_filter(&self) {
        let level = LevelFilter::current();
        if level < LevelFilter::TRACE {
            self.filter_warning.call_once(|| {
                let _ = writeln!(
                    io::stderr(),
                    "warning: a filter keeps events and spans below {level} out of the log of `{}`; \
                     filter only the other layers, with `with_filter`",
                    Plain(&self.target)
                );
            });
        }
    }
}

impl<S, E> Layer<S> for RecorderLayer<E>
where
    S: Subscriber + for<'a> LookupSpan<'a>,
    E: DeserializeOwned + 'static,
{
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        self.on_record(id, &Record::new(attributes.values()), context);
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        // A value's `Debug` may use `tracing` itself, so it runs before the span is locked.
        let mut fields = Fields::default();
        values.record(&mut fields);
        if let Some(span) = context.span(id).filter(|_| !fields.0.is_empty()) {
            let mut extensions = span.extensions_mut();
            match extensions.get_mut::<Fields>() {
                Some(known) => known.0.extend(fields.0),
                None => extensions.insert(fields),
            }
        }
    }

    fn on_event(&self, event: &Event<'_>, context: Context<'_, S>) {
        let metadata = event.metadata();
        if !self.wants(metadata.target()) {
            return;
        }
        self.warn_of_filter();
        let mut fields = Fields::default();
        let scope = context.event_scope(event).into_iter();
        for span in scope.flat_map(|scope| scope.from_root()) {
            if let Some(known) = span.extensions().get::<Fields>() {
                fields.0.extend(known.0.clone());
            }
        }
        let read = |object| E::deserialize(&object).map_err(|cause| format!("{cause}: {object}"));
        match self.object(event, fields).and_then(read) {
            Ok(event) => self.recorder.record(event),
            Err(cause) => {
                let file = metadata.file().unwrap_or(metadata.target());
                let line = metadata.line().map(|line| format!(":{line}"));
                let line = line.unwrap_or_default();
                let loss = format!("the event from {file}{line} can't be read: {cause}");
                self.recorder.lose(loss);
            }
        }
    }
}

impl<E> Debug for RecorderLayer<E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("RecorderLayer")
            .field("target", &self.target)
            .finish_non_exhaustive()
    }
}

/// The fields of a span or an event. A value that JSON has no form for is kept as text.
#[derive(Default)]
struct Fields(Map<String, Json>);

impl Fields {
    fn set(&mut self, field: &Field, value: impl Into<Json>) {
        let name = field.name().strip_prefix("r#").unwrap_or(field.name());
        self.0.insert(name.to_owned(), value.into());
    }

    fn set_number(&mut self, field: &Field, number: Option<Number>, value: &dyn Debug) {
        match number {
            Some(number) => self.set(field, number),
            None => self.record_debug(field, value),
        }
    }
}

impl Visit for Fields {
    fn record_f64(&mut self, field: &Field, value: f64) {
        self.set_number(field, Number::from_f64(value), &value);
    }

    fn record_i64(&mut self, field: &Field, value: i64) {
        self.set(field, value);
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        self.set(field, value);
    }

    fn record_i128(&mut self, field: &Field, value: i128) {
        self.set_number(field, Number::from_i128(value), &value);
    }

    fn record_u128(&mut self, field: &Field, value: u128) {
        self.set_number(field, Number::from_u128(value), &value);
    }

    fn record_bool(&mut self, field: &Field, value: bool) {
        self.set(field, value);
    }

    fn record_str(&mut self, field: &Field, value: &str) {
        self.set(field, value);
    }

    fn record_bytes(&mut self, field: &Field, value: &[u8]) {
        self.set(field, value);
    }

    fn record_debug(&mut self, field: &Field, value: &dyn Debug) {
        self.set(field, format!("{value:?}"));
    }
}
