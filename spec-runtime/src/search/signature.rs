//! What a checkpoint must share with the run that resumes it, and each process with the others.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Expand, walk};
use crate::control::{Limit, Stop};

const WALKS: usize = 16;
const WALK_STATES: usize = 64;
const INITIAL_STATES: usize = 256;
/// The walks end after this many bytes, however large or many the successors are.
const SAMPLE_BYTES: usize = 4 << 20;

/// Checkpoints hold a signature, so no field may change its name or how it is worked out.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Signature {
    pub(crate) spec: String,
    /// A digest of the tokens within `spec!`.
    pub(crate) source: u64,
    /// A digest of the constants' encoding.
    pub(crate) constants: u64,
    /// The constants as text, which only messages use.
    pub(crate) constants_text: String,
    /// The names of the checked properties, including `deadlock` if it is checked.
    pub(crate) properties: Vec<String>,
    /// The specs that this spec must refine, each with a digest of its source and constants.
    pub(crate) refines: Vec<(String, u64)>,
    pub(crate) symmetry: bool,
    pub(crate) view: bool,
    pub(crate) exact: bool,
    /// See [`Signature::sample`].
    pub(crate) sample: u64,
}

impl Signature {
    /// Describes how `other` differs, as the rest of a sentence that starts with "it".
    pub(super) fn difference(&self, other: &Self) -> Option<String> {
        let list = |names: &[String]| match names {
            [] => "nothing".to_owned(),
            names => names.join(", "),
        };
        let refined = |signature: &Self| {
            list(&Vec::from_iter(
                signature.refines.iter().map(|(name, _)| name.clone()),
            ))
        };
        let switches = [
            ("symmetry", self.symmetry, other.symmetry),
            ("a view", self.view, other.view),
            ("`exact`", self.exact, other.exact),
        ];
        let switch = switches.iter().find(|(_, ours, theirs)| ours != theirs);
        Some(if self.spec != other.spec {
            format!("is for the spec {}, not {}", other.spec, self.spec)
        } else if self.source != other.source {
            format!("is for another version of the source of {}", self.spec)
        } else if self.constants != other.constants {
            let (theirs, ours) = (&other.constants_text, &self.constants_text);
            format!("has the constants {theirs}, and this run has {ours}")
        } else if self.properties != other.properties {
            let (theirs, ours) = (list(&other.properties), list(&self.properties));
            format!("checks {theirs}, and this run checks {ours}")
        } else if refined(self) != refined(other) {
            let (theirs, ours) = (refined(other), refined(self));
            format!("refines {theirs}, and this run refines {ours}")
        } else if self.refines != other.refines {
            format!(
                "refines {} with another source or other constants",
                refined(self)
            )
        } else if let Some((name, ours, _)) = switch {
            let word = |is_on: bool| if is_on { "with" } else { "without" };
            let (theirs, ours) = (word(!*ours), word(*ours));
            format!("is for a run {theirs} {name}, and this is one {ours}")
        } else if self.sample != other.sample {
            "has other steps or states: something that the spec uses from outside `spec!` differs"
                .to_owned()
        } else {
            return None;
        })
    }

    /// A digest of the successors along some fixed walks. It sees what the source doesn't show:
    /// outside functions and types, a view, and the encoding.
    pub(crate) fn sample(expander: &mut dyn Expand) -> Result<u64, Stop> {
        let mut digest = 0;
        let mut size = 0;
        let mut initial = Vec::new();
        let started = expander.start(&mut |state, key| {
            digest = xxh3_64_with_seed(key, xxh3_64_with_seed(state, digest));
            size += state.len();
            initial.push(state.to_vec());
            match initial.len() < INITIAL_STATES && size < SAMPLE_BYTES {
                true => ControlFlow::Continue(()),
                false => ControlFlow::Break(()),
            }
        });
        started.map(drop).or_else(is_repeatable)?;
        let choose = |digest: u64, count: usize| (digest % count.max(1) as u64) as usize;
        for _ in 0..WALKS {
            let Some(start) = initial.get(choose(digest, initial.len())) else {
                break;
            };
            let mut left = WALK_STATES;
            let walked = walk(expander, start, &mut |_, finding, batch| {
                digest = xxh3_64_with_seed(&[u8::from(finding.is_some())], digest);
                digest = xxh3_64_with_seed(&batch.bytes, digest);
                size += batch.bytes.len();
                left -= 1;
                (left > 0 && size < SAMPLE_BYTES).then(|| choose(digest, batch.len()))
            });
            if let Err(stop) = walked {
                return is_repeatable(stop).map(|()| digest);
            }
            if size >= SAMPLE_BYTES {
                break;
            }
        }
        Ok(digest)
    }
}

/// Passes on a stop that depends on timing. A sample may end early only where every run's would.
fn is_repeatable(end: Stop) -> Result<(), Stop> {
    match end {
        Stop::Limit(Limit::Time(_) | Limit::Memory(_) | Limit::Interrupted) => Err(end),
        _ => Ok(()),
    }
}
