//! The file of a saved behaviour: JSON, with a step on each line.

use std::fmt::{self, Display, Formatter};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::{Map as Object, Value as Json, json};

use super::overwrite::overwrite;
use super::variables::Variables;
use super::{Behaviour, SavedMove};
use crate::text::{Excerpt, Plain};

const FORMAT: &str = "spec-behaviour";

/// Every later release must still read each version up to this one; `tests/drive/fixtures` has a
/// file of each.
const VERSION: u64 = 1;

const MAX_BYTES: u64 = 256 << 20;

/// Why a behaviour can't be saved, read or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum BehaviourError {
    /// The file can't be read or written.
    #[error("{}: {source}", Plain(file))]
    #[non_exhaustive]
    Io {
        /// The file's path.
        file: String,
        /// What the system said.
        source: io::Error,
    },
    /// The text isn't a behaviour that this release can read.
    #[error("{}: {}", Plain(file), Excerpt(cause))]
    #[non_exhaustive]
    Unreadable {
        /// The file's path.
        file: String,
        /// What is wrong, and at which line.
        cause: String,
    },
    /// The behaviour was found in another spec.
    #[error("the behaviour is of the spec `{}`, not of `{given}`", Excerpt(saved))]
    #[non_exhaustive]
    OtherSpec {
        /// The module name of the spec in which the behaviour was found.
        saved: String,
        /// The module name of the spec that was given.
        given: &'static str,
    },
    /// A saved constant no longer fits its type.
    #[error("the saved constant `{name}` no longer fits: {}", Excerpt(cause))]
    #[non_exhaustive]
    Constant {
        /// The constant's name.
        name: String,
        /// Why the saved value doesn't fit.
        cause: String,
    },
}

/// The fields that every version of the format has.
#[derive(Deserialize)]
#[serde(expecting = "a saved behaviour")]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

/// The fields of version 1. `Behaviour` doesn't deserialize itself, which would skip the checks.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Contents {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    #[serde(rename = "version")]
    _version: IgnoredAny,
    spec: String,
    #[serde(default)]
    constants: Object<String, Json>,
    violates: Option<String>,
    repeats_from: Option<usize>,
    #[serde(default)]
    initial: Variables,
    steps: Vec<SavedMove>,
}

impl Behaviour {
    /// Whether a file is meant to be a saved behaviour, which names its format, and not a log.
    #[cfg(feature = "cli")]
    pub(crate) fn is_in(path: &Path) -> bool {
        let mut text = String::new();
        let read = File::open(path).and_then(|it| it.take(MAX_BYTES).read_to_string(&mut text));
        read.is_ok() && text.contains(&format!("\"{FORMAT}\""))
    }

    /// Writes the file, replacing any that is there.
    ///
    /// # Errors
    ///
    /// If it can't be written. The path is then left as it was.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), BehaviourError> {
        let file = path.as_ref().display().to_string();
        overwrite(path.as_ref(), &self.to_string())
            .map_err(|source| BehaviourError::Io { file, source })
    }

    /// Reads a file that this or any earlier release saved.
    ///
    /// # Errors
    ///
    /// If it can't be read, isn't a behaviour, or is larger than 256 MiB.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, BehaviourError> {
        let (file, mut text) = (path.as_ref().display().to_string(), String::new());
        let read = File::open(path)
            .and_then(|opened| opened.take(MAX_BYTES + 1).read_to_string(&mut text));
        let parsed = match read {
            Err(source) => return Err(BehaviourError::Io { file, source }),
            Ok(bytes) if bytes as u64 > MAX_BYTES => {
                Err(format!("it is larger than {} MiB", MAX_BYTES >> 20))
            }
            Ok(_) => parse(&text),
        };
        parsed.map_err(|cause| BehaviourError::Unreadable { file, cause })
    }
}

fn parse(text: &str) -> Result<Behaviour, String> {
    let text = text.trim_start_matches('\u{feff}');
    let header: Header =
        serde_json::from_str(text).map_err(|error| format!("not a saved behaviour: {error}"))?;
    match (header.format.as_deref(), header.version) {
        (Some(FORMAT), Some(VERSION)) => {}
        (Some(FORMAT), Some(version)) => {
            return Err(format!(
                "it has format version {version}, and this release reads only version {VERSION}"
            ));
        }
        _ => {
            return Err(format!(
                "not a saved behaviour: it lacks \"format\": \"{FORMAT}\" or \"version\""
            ));
        }
    }
    let read: Contents = serde_json::from_str(text).map_err(|error| error.to_string())?;
    let states = read.steps.len() + 1;
    match read.repeats_from {
        Some(_) if read.violates.is_none() => Err(
            "\"repeats_from\" needs \"violates\", the property to judge the cycle by".to_owned(),
        ),
        Some(number) if !(1..=states).contains(&number) => Err(format!(
            "\"repeats_from\" is {number}, but the states are numbered 1 to {states}"
        )),
        _ => Ok(Behaviour {
            spec: read.spec,
            constants: read.constants,
            violates: read.violates,
            repeats_from: read.repeats_from,
            initial: read.initial,
            steps: read.steps,
        }),
    }
}

impl FromStr for Behaviour {
    type Err = BehaviourError;

    fn from_str(text: &str) -> Result<Self, BehaviourError> {
        let file = "the text".to_owned();
        parse(text).map_err(|cause| BehaviourError::Unreadable { file, cause })
    }
}

impl Display for Behaviour {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let fields = [
            ("format", json!(FORMAT)),
            ("version", json!(VERSION)),
            ("spec", json!(self.spec)),
            ("constants", json!(self.constants)),
            ("violates", json!(self.violates)),
            ("repeats_from", json!(self.repeats_from)),
            ("initial", json!(self.initial)),
        ];
        writeln!(f, "{{")?;
        for (name, value) in fields.iter().filter(|(_, value)| !value.is_null()) {
            writeln!(f, "  \"{name}\": {value},")?;
        }
        write!(f, "  \"steps\": [")?;
        for (index, step) in self.steps.iter().enumerate() {
            let (comma, line) = (
                if index == 0 { "" } else { "," },
                serde_json::to_string(step),
            );
            write!(f, "{comma}\n    {}", line.map_err(|_| fmt::Error)?)?;
        }
        writeln!(f, "\n  ]\n}}")
    }
}
