//! Audits a state by expanding it again, as it is and with its ids renamed.

use std::mem::take;

use super::Expander;
use crate::control::{CheckError, Stop, current_budget};
use crate::explore::audit::{Schedule, Scrutiny, repeat};
use crate::explore::liveness::Recorder;
use crate::search::{Batch, fingerprint};
use crate::text::Advice;

const WITHOUT_MEMO: &str = "if it does depend on the state alone, turn `remember_steps` off";

/// What expanding a state gave. Choices may come in any order, so successors are a set.
#[derive(PartialEq)]
pub(super) enum Expansion {
    /// There was a violation, which may have cut the list of successors short.
    Broken,
    Sound {
        /// For each successor, the kind of step that leads to it and its fingerprint.
        successors: Vec<(u32, u64)>,
        unreached: usize,
        atoms: Option<Vec<u64>>,
        /// How often each kind of step was taken, where steps are remembered.
        taken: Option<Vec<u64>>,
    },
}

impl Expansion {
    pub(super) fn having_taken(mut self, counts: Option<Vec<u64>>) -> Self {
        if let Self::Sound { taken, .. } = &mut self {
            *taken = counts;
        }
        self
    }

    /// A kind of step that did something else in the two expansions.
    fn differing_step(&self, other: &Self) -> Option<usize> {
        let (
            Self::Sound {
                successors: ours,
                taken: our_counts,
                ..
            },
            Self::Sound {
                successors: theirs,
                taken: their_counts,
                ..
            },
        ) = (self, other)
        else {
            return None;
        };
        let only_in = |these: &[(u32, u64)], those: &[(u32, u64)]| {
            let missing = these.iter().find(|it| those.binary_search(it).is_err());
            missing.map(|(kind, _)| *kind as usize)
        };
        let mut counts = our_counts
            .iter()
            .flatten()
            .zip(their_counts.iter().flatten());
        (only_in(ours, theirs).or(only_in(theirs, ours))).or(counts.position(|(a, b)| a != b))
    }
}

impl Expander<'_> {
    /// Summarises the last expansion, whose successors are in `batch` from `first` on.
    pub(super) fn expansion(&self, is_broken: bool, batch: &Batch, first: usize) -> Expansion {
        if is_broken {
            return Expansion::Broken;
        }
        let digest = |(index, kind)| Some((kind, fingerprint(batch.state(index)?)));
        let mut successors = Vec::with_capacity(batch.len() - first);
        successors.extend(batch.kinds().enumerate().skip(first).filter_map(digest));
        successors.sort_unstable();
        successors.dedup();
        let recorder = self.encoder.recorder.as_ref();
        Expansion::Sound {
            successors,
            unreached: self.encoder.tally.unreached.len(),
            atoms: recorder.map(|recorder| recorder.last_atoms().to_vec()),
            taken: None,
        }
    }

    #[inline(never)]
    pub(super) fn audit(
        &mut self,
        state: &[u8],
        expected: &Expansion,
        scrutiny: Scrutiny,
    ) -> Result<(), Stop> {
        let mut batch = take(&mut self.spare);
        self.compare(state, expected, scrutiny, &mut batch)?;
        self.spare = batch;
        self.audits.iter().for_each(Schedule::forget_audit);
        self.encoder.tally.audited += 1;
        Ok(())
    }

    fn compare(
        &mut self,
        state: &[u8],
        expected: &Expansion,
        scrutiny: Scrutiny,
        batch: &mut Batch,
    ) -> Result<(), Stop> {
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
        let mut causes = vec![format!("{culprit} did so in {state}")];
        causes.extend(self.memo.as_ref().map(|_| Advice(WITHOUT_MEMO).to_string()));
        if let Some(budget) = current_budget() {
            budget.unrepeatable.get_or_init(|| causes);
        }
    }

    fn again(&mut self, state: &[u8], batch: &mut Batch) -> Result<Expansion, Stop> {
        batch.clear();
        self.unrecorded(|expander| {
            expander.encoder.tally.taken.fill(0);
            let finding = expander.expand_once(state, batch)?;
            let taken = (expander.memo.is_some()).then(|| take(&mut expander.encoder.tally.taken));
            Ok(expander
                .expansion(finding.is_some(), batch, 0)
                .having_taken(taken))
        })
    }

    /// Keeps no record of the states that `expand` expands.
    pub(super) fn unrecorded<T>(&mut self, expand: impl FnOnce(&mut Self) -> T) -> T {
        let tally = self.encoder.tally.clone();
        let recorded = self.encoder.recorder.as_ref().map_or(0, Recorder::len);
        let result = expand(self);
        self.encoder.tally = tally;
        if let Some(recorder) = &mut self.encoder.recorder {
            recorder.truncate(recorded);
        }
        result
    }
}
