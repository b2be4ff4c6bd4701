//! Telling other output from events. Whatever may be a damaged event is not skipped.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde_json::{Deserializer, Value as Json};

/// Which of the lines that aren't events are skipped.
#[derive(Clone, Debug, Default)]
pub(super) struct Skips {
    pub(super) text: bool,
    pub(super) markers: Vec<String>,
}

impl Skips {
    pub(super) const TEXT: Self = Self {
        text: true,
        markers: Vec::new(),
    };

    pub(super) fn is_on(&self) -> bool {
        self.text || !self.markers.is_empty()
    }

    /// Whether to skip a trimmed line that isn't an `E`.
    pub(super) fn covers<E: DeserializeOwned>(&self, line: &[u8]) -> bool {
        // UTF-16 has zeros, and so has a file that was being written when its machine crashed.
        if !self.is_on() || line.contains(&0) {
            return false;
        }
        let line = String::from_utf8_lossy(line);
        let is_marked = self.markers.iter().any(|marker| line.contains(marker));
        if line.starts_with(['{', '"']) {
            return is_marked && serde_json::from_str::<IgnoredAny>(&line).is_ok();
        }
        (self.text && !has_trace_of_json(&line)) || (is_marked && !may_hold_event::<E>(&line))
    }
}

/// Whether any piece of an object, or the start of one, may be in the line.
fn has_trace_of_json(line: &str) -> bool {
    let quotes_a_key = |(at, _)| line[at + 1..].trim_start().starts_with('"');
    line.match_indices('{').any(quotes_a_key)
        || line.contains("\":")
        || (line.ends_with('}') && !line.contains('{'))
}

/// Whether an event, or a cut-off object, follows other output on the line.
fn may_hold_event<E: DeserializeOwned>(mut line: &str) -> bool {
    while let Some(start) = line.find('{') {
        let mut values = Deserializer::from_str(&line[start..]).into_iter::<Json>();
        let length = match values.next() {
            Some(Ok(object)) if E::deserialize(&object).is_err() => values.byte_offset(),
            // The brace doesn't start JSON. It may be in the `Debug` form of a struct.
            Some(Err(_)) if !line[start + 1..].trim_start().starts_with('"') => 1,
            _ => return true,
        };
        line = &line[start + length..];
    }
    false
}
