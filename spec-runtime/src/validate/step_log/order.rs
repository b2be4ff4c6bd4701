//! A line's node and clock, and the order that the clocks give a log.

use std::collections::BTreeMap;
use std::mem::discriminant;

use serde_json::{Number, Value as Json};

use super::Line;
use super::error::LineError;
use crate::value::json::integer;
use crate::{Log, LogError};

/// Nodes are known by their text, since JSON makes a string of a number that is a key.
#[derive(Clone, Default)]
pub(super) struct Stamp {
    node: Option<String>,
    pub(super) clock: Time,
}

#[derive(Clone, Default)]
pub(super) enum Time {
    #[default]
    None,
    Number(Number),
    Vector(Vec<(String, u64)>),
}

impl Stamp {
    pub(super) fn read(node: Json, clock: Json) -> Result<Self, LineError> {
        let node = match node {
            Json::Null => None,
            Json::String(name) => Some(name),
            number => {
                let number = integer::<i128>(&number).map_err(|_| LineError::BadNode)?;
                Some(number.to_string())
            }
        };
        let clock = match clock {
            Json::Null => Time::None,
            Json::Number(time) => Time::Number(time),
            Json::Object(counts) => vector(counts.into_iter())?,
            Json::Array(counts) => vector((0_usize..).map(|node| node.to_string()).zip(counts))?,
            _ => return Err(LineError::BadClock),
        };
        match (&node, &clock) {
            (None, Time::Vector(_)) => Err(LineError::NoNode),
            _ => Ok(Self { node, clock }),
        }
    }

    pub(super) fn to_json(&self) -> (Json, Json) {
        let clock = match &self.clock {
            Time::None => Json::Null,
            Time::Number(time) => time.clone().into(),
            Time::Vector(counts) => counts.iter().cloned().collect(),
        };
        (self.node.clone().into(), clock)
    }

    fn kind(&self) -> &'static str {
        match self.clock {
            Time::None => "no clock",
            Time::Number(_) => "a number as its clock",
            Time::Vector(_) => "a vector clock",
        }
    }

    /// The time's whole part and its fraction. A float alone would merge nearby nanoseconds.
    fn time(&self) -> Option<(i128, u64)> {
        let Time::Number(time) = &self.clock else {
            return None;
        };
        let float = time.as_f64()?;
        let split = (float.floor() as i128, (float - float.floor()).to_bits());
        Some(time.as_i128().map_or(split, |whole| (whole, 0)))
    }

    fn node(&self) -> &str {
        self.node.as_deref().unwrap_or_default()
    }

    pub(super) fn node_and_counts(&self) -> (String, BTreeMap<String, u64>) {
        let counts = match &self.clock {
            Time::Vector(counts) => counts.iter().cloned().collect(),
            _ => BTreeMap::new(),
        };
        (self.node().to_owned(), counts)
    }
}

fn vector(counts: impl Iterator<Item = (String, Json)>) -> Result<Time, LineError> {
    let counts = counts.map(|(node, count)| Some((node, integer(&count).ok()?)));
    let counts = counts.collect::<Option<_>>();
    counts.map(Time::Vector).ok_or(LineError::BadClock)
}

impl Line {
    /// Why the line can't be in a log whose first line has this stamp.
    pub(super) fn fault(&self, first: &Stamp) -> Option<String> {
        let is_mixed = discriminant(&self.stamp.clock) != discriminant(&first.clock);
        let mixed = is_mixed.then(|| LineError::MixedClocks(self.stamp.kind(), first.kind()));
        (self.mistake.as_deref().or(mixed.as_ref())).map(ToString::to_string)
    }
}

/// The log in the order of its clocks, or `None` if it has no clocks.
///
/// Every line is looked at first, so that a rejection can't hide a later line's mistake.
pub(super) fn in_order<E: Clone>(
    log: &Log<E>,
    line: fn(&E) -> &Line,
) -> Result<Option<Log<E>>, LogError> {
    let Some(first) = log.first().map(|event| &line(event).stamp) else {
        return Ok(None);
    };
    for (index, line) in log.iter().map(line).enumerate() {
        if let Some(fault) = line.fault(first) {
            return Err(log.error_at(index, fault));
        }
    }
    let time = |event: &E| line(event).stamp.time();
    let has_nodes = log.iter().all(|event| line(event).stamp.node.is_some());
    Ok(match first.clock {
        Time::None => None,
        Time::Number(_) if has_nodes => {
            Some((log.clone()).sorted_by_key_and_node(time, |it| line(it).stamp.node()))
        }
        Time::Number(_) => Some(log.clone().sorted_by_key(time)),
        Time::Vector(_) => Some((log.clone()).causal(|it| line(it).stamp.node_and_counts())?),
    })
}
