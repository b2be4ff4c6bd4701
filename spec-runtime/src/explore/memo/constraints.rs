//! Which successors the constraints admit.

use std::hint::select_unpredictable;

use super::answers::UNKNOWN;
use super::properties::{FALSE, Properties, TRUE};
use super::{Context, Detour};
use crate::search::packed::TOP_BIT;

/// The successors of a block of states. One that a constraint on its step excludes has the top bit.
pub(super) struct Candidates<const W: usize> {
    /// The successors, and then room for more.
    states: Vec<[u64; W]>,
    len: usize,
    /// For each, [`TRUE`] if it is admitted, and [`FALSE`] if it is excluded and has been checked.
    verdicts: Vec<u32>,
    excluded: Vec<[u64; W]>,
    is_checked: Vec<u32>,
}

#[inline(always)]
fn unmarked<const W: usize>(mut state: [u64; W]) -> [u64; W] {
    state[0] &= !TOP_BIT;
    state
}

impl<const W: usize> Candidates<W> {
    pub(super) fn new() -> Self {
        Self {
            states: Vec::new(),
            len: 0,
            verdicts: Vec::new(),
            excluded: Vec::new(),
            is_checked: Vec::new(),
        }
    }

    pub(super) fn clear(&mut self) {
        self.len = 0;
        self.verdicts.clear();
    }

    /// Room for at least this many more.
    #[inline(always)]
    pub(super) fn room(&mut self, count: usize) -> &mut [[u64; W]] {
        if self.states.len() < self.len + count {
            self.states.resize(self.len + count, [0; W]);
        }
        &mut self.states[self.len..]
    }

    /// Keeps the first `count` of the room, and gives their positions.
    #[inline(always)]
    pub(super) fn keep(&mut self, count: usize) -> (usize, usize) {
        self.len += count;
        (self.len - count, self.len)
    }

    /// Gives those that have no verdict yet whatever verdict is remembered. It runs no spec code.
    pub(super) fn screen(&mut self, context: &Context<'_, '_>, properties: &mut Properties<W>) {
        let first = self.verdicts.len();
        let states = &self.states[first..self.len];
        self.verdicts
            .extend(states.iter().map(|it| u32::from(it[0] & TOP_BIT == 0)));
        let verdicts = &mut self.verdicts[first..];
        for constraint in context.runner.constraints()[1] {
            properties.narrow(*constraint, states, verdicts);
        }
        if !verdicts.contains(&FALSE) {
            return;
        }
        // A state that a constraint excludes is checked here, since it is never expanded.
        self.excluded
            .resize(self.excluded.len().max(states.len()), [0; W]);
        let mut count = 0;
        for (state, verdict) in states.iter().zip(&*verdicts) {
            self.excluded[count] = unmarked(*state);
            count += usize::from(*verdict == FALSE);
        }
        self.is_checked.resize(count + 1, TRUE);
        properties.screen(
            context,
            &self.excluded[..count],
            &mut self.is_checked[..count],
        );
        if self.is_checked[..count]
            .iter()
            .fold(false, |any, it| any | (*it != TRUE))
        {
            let mut next = 0;
            for verdict in verdicts {
                let (is_excluded, is_unchecked) =
                    (*verdict == FALSE, self.is_checked[next] != TRUE);
                *verdict = select_unpredictable(is_excluded & is_unchecked, UNKNOWN, *verdict);
                next += usize::from(is_excluded);
            }
        }
    }

    /// Copies those that are admitted among these positions into `room`, and counts them.
    #[inline(always)]
    pub(super) fn admit(
        &mut self,
        context: &mut Context<'_, '_>,
        properties: &mut Properties<W>,
        (start, end): (usize, usize),
        room: &mut [[u64; W]],
    ) -> Result<usize, Detour> {
        let mut count = 0;
        for (state, verdict) in self.states[start..end]
            .iter()
            .zip(&mut self.verdicts[start..end])
        {
            if *verdict > TRUE {
                *verdict = judge(context, properties, state)?.into();
            }
            room[count] = *state;
            count += *verdict as usize;
        }
        context.tally.cut_off |= count < end - start;
        Ok(count)
    }

    /// Each of these positions' states, if it was admitted.
    #[inline]
    pub(super) fn admitted(
        &self,
        (start, end): (usize, usize),
    ) -> impl Iterator<Item = Option<&[u64; W]>> {
        let judged = self.states[start..end]
            .iter()
            .zip(&self.verdicts[start..end]);
        judged.map(|(state, verdict)| (*verdict == TRUE).then_some(state))
    }
}

/// Whether the constraints admit a successor. If not, it is checked.
#[inline(never)]
fn judge<const W: usize>(
    context: &mut Context<'_, '_>,
    properties: &mut Properties<W>,
    state: &[u64; W],
) -> Result<bool, Detour> {
    context.has_run = true;
    let mut is_admitted = state[0] & TOP_BIT == 0;
    for constraint in context.runner.constraints()[1] {
        is_admitted = is_admitted && properties.holds(context, *constraint, state)?;
    }
    if !is_admitted {
        context.tally.cut_off = true;
        properties.check(context, &unmarked(*state))?;
    }
    Ok(is_admitted)
}
