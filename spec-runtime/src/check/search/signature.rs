//! What a checkpoint must share with the run that resumes it, and each process with the others.

use std::ops::ControlFlow;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Batch, Expand};
use crate::check::report::{Limit, Verdict};

const WALKS: usize = 16;
const WALK_STATES: usize = 64;
const INITIAL_STATES: usize = 256;
/// The walks end after this much, however large or many the successors are.
const SAMPLE_BYTES: usize = 4 << 20;

/// Checkpoints hold these, so no field may change its name or how it is worked out.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::check) struct Signature {
    pub(in crate::check) spec: String,
    /// A digest of the tokens within `spec!`.
    pub(in crate::check) source: u64,
    /// A digest of their encoding.
    pub(in crate::check) constants: u64,
    /// For messages only.
    pub(in crate::check) constants_text: String,
    /// Those that are checked, and `deadlock` if that is.
    pub(in crate::check) properties: Vec<String>,
    /// The specs that it must refine, each with a digest of its source and constants.
    pub(in crate::check) refines: Vec<(String, u64)>,
    pub(in crate::check) symmetry: bool,
    pub(in crate::check) view: bool,
    pub(in crate::check) exact: bool,
    /// See [`Signature::sample`].
    pub(in crate::check) sample: u64,
}

impl Signature {
    /// How the `other` differs, in words that follow "it".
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
            let (theirs, ours) = if *ours {
                ("without", "with")
            } else {
                ("with", "without")
            };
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
    pub(in crate::check) fn sample(expander: &mut dyn Expand) -> Result<u64, Verdict> {
        let (mut digest, mut size, mut initial) = (0, 0, Vec::new());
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
        let mut batch = Batch::default();
        for _ in 0..WALKS {
            let mut state = initial.get(choose(digest, initial.len())).cloned();
            for _ in 0..WALK_STATES {
                let Some(old) = state else { break };
                batch.clear();
                let finding = match expander.expand(&old, &mut batch) {
                    Ok(finding) => finding,
                    Err(verdict) => return is_repeatable(verdict).map(|()| digest),
                };
                digest = xxh3_64_with_seed(&[u8::from(finding.is_some())], digest);
                digest = xxh3_64_with_seed(&batch.bytes, digest);
                size += batch.bytes.len();
                if size >= SAMPLE_BYTES {
                    return Ok(digest);
                }
                state = batch.state(choose(digest, batch.len())).map(<[u8]>::to_vec);
            }
        }
        Ok(digest)
    }
}

/// A sample may end early, but only where it would in every run.
fn is_repeatable(end: Verdict) -> Result<(), Verdict> {
    match end {
        Verdict::Incomplete(Limit::Time(_) | Limit::Memory(_) | Limit::Interrupted) => Err(end),
        _ => Ok(()),
    }
}
