//! Audits a state by expanding it again, as it is and with its ids renamed.

use super::Expander;
use crate::control::{CheckError, Stop, current_budget};
use crate::explore::audit::{Scrutiny, repeat};
use crate::explore::liveness::Recorder;
use crate::search::{Batch, fingerprint};

/// What expanding a state gave. Choices may come in any order, so successors are a set.
#[derive(PartialEq)]
pub(super) enum Expansion {
    /// There was a violation, which may have cut the list of successors short.
    Broken,
    Sound {
        /// For each successor, the kind of step that leads to it and its fingerprint.
        successors: Vec<(u32, u64)>,
        unreached: usize,
        atoms: Vec<u64>,
    },
}

impl Expansion {
    /// A kind of step that has a successor in only one of the two expansions.
    fn differing_step(&self, other: &Self) -> Option<usize> {
        let (
            Self::Sound {
                successors: ours, ..
            },
            Self::Sound {
                successors: theirs, ..
            },
        ) = (self, other)
        else {
            return None;
        };
        let only_in = |these: &[(u32, u64)], those: &[(u32, u64)]| {
            let missing = these.iter().find(|it| those.binary_search(it).is_err());
            missing.map(|(kind, _)| *kind as usize)
        };
        only_in(ours, theirs).or(only_in(theirs, ours))
    }
}

impl Expander<'_> {
    /// Summarises the last expansion, whose successors are in `batch` from `first` on.
    pub(super) fn expansion(&self, is_broken: bool, batch: &Batch, first: usize) -> Expansion {
        if is_broken {
            return Expansion::Broken;
        }
        let digest = |(index, kind)| Some((kind, fingerprint(batch.state(index)?)));
        let mut successors = Vec::from_iter(batch.kinds().enumerate().skip(first).flat_map(digest));
        successors.sort_unstable();
        successors.dedup();
        let recorder = self.encoder.recorder.as_ref();
        Expansion::Sound {
            successors,
            unreached: self.encoder.tally.unreached.len(),
            atoms: recorder.map_or_else(Vec::new, |recorder| recorder.last_atoms().to_vec()),
        }
    }

    #[inline(never)]
    pub(super) fn audit(
        &mut self,
        state: &[u8],
        expected: &Expansion,
        scrutiny: Scrutiny,
    ) -> Result<(), Stop> {
        let batch = &mut Batch::default();
        repeat(scrutiny.repeats, expected, &mut || {
            let again = self.again(state, batch)?;
            if again != *expected {
                self.blame(expected.differing_step(&again), state);
            }
            Ok(again)
        })?;
        let exploration = self.exploration();
        let Some(symmetry) = &mut self.encoder.symmetry else {
            return Ok(());
        };
        let original = self.kernel.decode(state);
        let seed = fingerprint(state);
        let images = symmetry.images(exploration, &original, seed)?;
        if scrutiny.is_close {
            return symmetry.compare(exploration, &original, seed);
        }
        for image in images {
            if self.again(&image, batch)? != *expected
                && let Some(symmetry) = &mut self.encoder.symmetry
            {
                symmetry.compare(exploration, &original, seed)?;
                // A closer comparison finds no asymmetry, so the difference was random.
                return Err(Stop::Error(CheckError::Nondeterministic));
            }
        }
        Ok(())
    }

    /// Tells the report which kind of step, or else which property, isn't deterministic in a state.
    fn blame(&mut self, kind: Option<usize>, state: &[u8]) {
        let info = self.exploration().machine.info;
        let culprit = match kind.map(|kind| &info.steps[kind]) {
            Some(step) => format!("{} ({})", step.full_name(info), info.line(step.line)),
            None => "a property, or a step that can panic,".to_owned(),
        };
        let state = self.decode(state).datum();
        if let Some(budget) = current_budget() {
            budget
                .unrepeatable
                .get_or_init(|| format!("{culprit} did so in {state}"));
        }
    }

    /// Expands a state, and keeps no record of it.
    fn again(&mut self, state: &[u8], batch: &mut Batch) -> Result<Expansion, Stop> {
        let tally = self.encoder.tally.clone();
        let recorded = self.encoder.recorder.as_ref().map_or(0, Recorder::len);
        batch.clear();
        let expanded = self.expand_once(state, batch);
        let expansion = expanded.map(|finding| self.expansion(finding.is_some(), batch, 0));
        self.encoder.tally = tally;
        if let Some(recorder) = &mut self.encoder.recorder {
            recorder.truncate(recorded);
        }
        expansion
    }
}
