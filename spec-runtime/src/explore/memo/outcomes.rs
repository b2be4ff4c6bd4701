//! What running groups of steps gave, laid out for the innermost loop.

use super::runner::Run;
use crate::explore::liveness::Recorder;
use crate::search::Tally;
use crate::search::packed::TOP_BIT;
use crate::tables::vec_bytes;

/// The outcome of a group that has no step.
pub(super) const NO_STEP: u32 = 0;

/// This many moves can be read at any outcome, even if it has fewer.
pub(super) const READ_AHEAD: usize = 4;

/// An outcome's words are how often it was used, its number of moves with the index of its first
/// detail, and then its moves.
const HEADER: usize = 2;

/// This many words stay in the processor's cache, and aren't worth prefetching.
const CACHED_WORDS: usize = 1 << 16;

#[derive(Clone, Copy)]
pub(super) struct Detail {
    pub(super) kind: u32,
    /// The recorder's index of the step's label, if there is a recorder.
    pub(super) label: u32,
}

/// An outcome is known by where its words begin.
pub(super) struct Outcomes<const W: usize> {
    /// A move is the bits that it flips. It also has the top bit if a constraint excludes it.
    words: Vec<u64>,
    details: Vec<Detail>,
    /// An outcome, a kind of step or an arm, and how often the outcome takes that.
    taken: Vec<[u32; 3]>,
}

impl<const W: usize> Outcomes<W> {
    pub(super) fn new() -> Self {
        Self {
            words: vec![0; HEADER + READ_AHEAD * W],
            details: Vec::new(),
            taken: Vec::new(),
        }
    }

    pub(super) fn size(&self) -> usize {
        vec_bytes(&self.words) + vec_bytes(&self.details) + vec_bytes(&self.taken)
    }

    /// Returns `None` if the outcome couldn't be known by a number below `limit`.
    pub(super) fn add(
        &mut self,
        run: &Run,
        mut recorder: Option<&mut Recorder>,
        limit: u32,
    ) -> Option<u32> {
        if run.taken.is_empty() {
            return Some(NO_STEP);
        }
        if self.words.len() + run.moves.len() * W >= limit as usize {
            return None;
        }
        self.words.truncate(self.words.len() - READ_AHEAD * W);
        let outcome = self.words.len() as u32;
        (self.words).extend([
            0,
            (self.details.len() as u64) << 32 | run.moves.len() as u64,
        ]);
        for it in &run.moves {
            self.words
                .push(it.bits[0] | if it.is_admitted { 0 } else { TOP_BIT });
            self.words.extend(&it.bits[1..W]);
            let label = (recorder.as_mut())
                .map_or(0, |recorder| recorder.label(it.origin, it.step.as_ref()));
            let kind = it.origin.kind;
            self.details.push(Detail { kind, label });
        }
        self.words.resize(self.words.len() + READ_AHEAD * W, 0);
        (self.taken).extend(
            run.taken
                .iter()
                .map(|(kind, times)| [outcome, *kind, *times]),
        );
        Some(outcome)
    }

    /// An outcome's number of moves, and a few moves that begin with its own. It is `None` for a
    /// number that is too large to be an outcome.
    #[inline(always)]
    pub(super) fn first_moves(&self, outcome: u32) -> Option<(usize, &[[u64; W]; READ_AHEAD])> {
        let start = outcome as usize;
        let words = self.words.get(start..start + HEADER + READ_AHEAD * W)?;
        Some((
            words[1] as u32 as usize,
            words[HEADER..].as_chunks().0.first_chunk()?,
        ))
    }

    #[inline]
    pub(super) fn moves(&self, outcome: u32) -> &[[u64; W]] {
        let words = &self.words[outcome as usize..];
        &words[HEADER..].as_chunks().0[..words[1] as u32 as usize]
    }

    #[inline]
    pub(super) fn detail(&self, outcome: u32, position: usize) -> Detail {
        self.details[(self.words[outcome as usize + 1] >> 32) as usize + position]
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, outcomes: &[u32]) {
        for outcome in outcomes.iter().filter(|_| self.words.len() > CACHED_WORDS) {
            prefetch_index::prefetch_index(&self.words, *outcome as usize);
        }
    }

    #[inline(always)]
    pub(super) fn count_use(&mut self, outcome: u32) {
        self.words[outcome as usize] += 1;
    }

    /// Adds to `taken` the steps of one outcome, without their arms.
    pub(super) fn add_steps(&self, outcome: u32, taken: &mut [u64]) {
        let from_it = &self.taken[self.taken.partition_point(|it| it[0] < outcome)..];
        for [_, kind, times] in from_it.iter().take_while(|it| it[0] == outcome) {
            if let Some(sum) = taken.get_mut(*kind as usize) {
                *sum += u64::from(*times);
            }
        }
    }

    /// Adds to the tally the steps of the uses that have been counted since the last call.
    pub(super) fn drain_uses(&mut self, tally: &mut Tally) {
        for steps in self.taken.chunk_by(|a, b| a[0] == b[0]) {
            let uses = std::mem::take(&mut self.words[steps[0][0] as usize]);
            for [_, kind, times] in steps {
                *tally.counter(*kind as usize) += uses * u64::from(*times);
            }
        }
    }
}
