//! What each group of steps does in each state of a block.

use super::Recalled;
use super::answers::{Answers, UNKNOWN};
use super::numbering::Numbering;
use super::outcomes::{Detail, NO_STEP, Outcomes, READ_AHEAD};
use super::runner::{Group, Runner};
use crate::explore::liveness::Recorder;
use crate::search::packed::resized;

/// The most states in a block. Methods name one by its position, `at`.
pub(super) const BLOCK: usize = 64;

pub(super) struct Steps<const W: usize> {
    groups: Vec<(Group, Answers<W>)>,
    /// For each group, its outcome in each state of the block.
    found: Vec<[u32; BLOCK]>,
    pub(super) outcomes: Outcomes<W>,
    /// No state so far has had more successors than this.
    most_moves: usize,
}

#[inline(always)]
fn apply<const W: usize>(state: &[u64; W], bits: &[u64; W]) -> [u64; W] {
    std::array::from_fn(|word| state[word] ^ bits[word])
}

impl<const W: usize> Steps<W> {
    pub(super) fn new(groups: Vec<Group>) -> Self {
        Self {
            found: vec![[UNKNOWN; BLOCK]; groups.len()],
            groups: groups
                .into_iter()
                .map(|it| (it, Answers::default()))
                .collect(),
            outcomes: Outcomes::new(),
            most_moves: 0,
        }
    }

    pub(super) fn groups(&self) -> usize {
        self.groups.len()
    }

    /// Begins a block.
    #[inline]
    pub(super) fn look_up(&mut self, states: &[[u64; W]]) {
        for ((_, answers), found) in self.groups.iter().zip(&mut self.found) {
            let found = &mut found[..states.len()];
            answers.get_all(states, found);
            self.outcomes.prefetch(found);
        }
    }

    /// The room that [`Self::recall`] needs.
    #[inline(always)]
    pub(super) fn room(&self) -> usize {
        self.most_moves + READ_AHEAD
    }

    /// Writes a state's successors and counts them, if all its outcomes are known and they fit.
    #[inline(always)]
    pub(super) fn recall(
        &self,
        state: &[u64; W],
        at: usize,
        room: &mut [[u64; W]],
    ) -> Option<usize> {
        let (state, size, mut rest) = (*state, room.len(), room);
        let apply = |bits: &[u64; W]| apply(&state, bits);
        for found in &self.found {
            let (length, first) = self.outcomes.first_moves(found[at])?;
            // A fixed number of moves needs no branch that depends on the state.
            *rest.first_chunk_mut()? = first.each_ref().map(apply);
            let (written, later) = rest.split_at_mut_checked(length)?;
            if length > READ_AHEAD {
                let moves = self.outcomes.moves(found[at]);
                (written.iter_mut().zip(moves)).for_each(|(slot, bits)| *slot = apply(bits));
            }
            rest = later;
        }
        Some(size - rest.len())
    }

    /// The first group from `start` on that has to be run in this state, with its index.
    #[inline]
    pub(super) fn next_unknown(
        &mut self,
        state: &[u64; W],
        at: usize,
        start: usize,
    ) -> Option<(usize, &Group)> {
        let mut groups = self
            .groups
            .iter()
            .zip(&mut self.found)
            .enumerate()
            .skip(start);
        groups.find_map(|(index, ((group, answers), found))| {
            if found[at] >= UNKNOWN {
                // An earlier state of the block may have had the same values.
                found[at] = answers.get(state).unwrap_or(UNKNOWN);
            }
            (found[at] == UNKNOWN).then_some((index, group))
        })
    }

    /// Remembers the runner's last run. Returns `None` if there are too many outcomes.
    pub(super) fn add(
        &mut self,
        state: &[u64; W],
        at: usize,
        group: usize,
        runner: &Runner<'_>,
        recorder: Option<&mut Recorder>,
    ) -> Option<()> {
        let outcome = self.outcomes.add(&runner.run, recorder, UNKNOWN / 2)?;
        (self.groups[group].1).insert(state, runner.run.touched, outcome, &runner.codec.numbering);
        self.found[group][at] = outcome;
        Some(())
    }

    /// Lets the room be enough for this state. Like the methods below, it needs all its outcomes.
    pub(super) fn make_room(&mut self, at: usize) {
        let moves = self
            .found
            .iter()
            .map(|found| self.outcomes.moves(found[at]).len());
        self.most_moves = self.most_moves.max(moves.sum());
    }

    pub(super) fn has_step(&self, at: usize) -> bool {
        self.found.iter().any(|found| found[at] != NO_STEP)
    }

    #[inline(always)]
    pub(super) fn count_uses(&mut self, at: usize) {
        self.found
            .iter()
            .for_each(|found| self.outcomes.count_use(found[at]));
    }

    /// Visits the bits that each of a state's moves flips, in the order of its successors.
    #[inline]
    pub(super) fn each_move(&self, at: usize, mut visit: impl FnMut(&[u64; W], Detail)) {
        for found in &self.found {
            for (position, bits) in self.outcomes.moves(found[at]).iter().enumerate() {
                visit(bits, self.outcomes.detail(found[at], position));
            }
        }
    }

    /// What a state's steps did, given the successors that were `kept`. There are this many `kinds`.
    pub(super) fn recalled(
        &self,
        state: &[u64; W],
        at: usize,
        kept: &[[u64; W]],
        kinds: usize,
    ) -> Recalled {
        let mut successors = Vec::with_capacity(kept.len());
        self.each_move(at, |bits, detail| {
            let successor = apply(state, bits);
            if kept.get(successors.len()) == Some(&successor) {
                successors.push((detail.kind, resized(&successor)));
            }
        });
        let mut taken = vec![0; kinds];
        (self.found.iter()).for_each(|found| self.outcomes.add_steps(found[at], &mut taken));
        Recalled { successors, taken }
    }

    pub(super) fn refresh(&mut self, numbering: &Numbering<'_>) {
        (self.groups.iter_mut()).for_each(|(_, answers)| answers.refresh(numbering));
    }

    pub(super) fn size(&self) -> usize {
        let answers = self.groups.iter().map(|(_, answers)| answers.size());
        answers.sum::<usize>() + self.outcomes.size()
    }
}
