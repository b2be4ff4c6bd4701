//! Expands packed states from what is remembered, and runs the spec only for the rest.
//!
//! All that is remembered about a block of states is looked up together. What is missing is then
//! worked out state by state, so the spec's code runs in the same order as it otherwise would.

use super::answers::UNKNOWN;
use super::constraints::Candidates;
use super::properties::{Properties, TRUE};
use super::runner::Runner;
use super::steps::{BLOCK, Steps};
use super::{Context, Detour, Expansions, Pause};
use crate::guard::fault::guard;
use crate::search::Tally;
use crate::search::packed::{Form, PackedBatch, Width, identity, resized};

/// A block has about this many successors at most.
const BLOCK_MOVES: usize = 1024;

pub(super) struct Engine<const W: usize> {
    width: Width,
    steps: Steps<W>,
    properties: Properties<W>,
    candidates: Candidates<W>,
    /// For each state of the block, where its successors are among the candidates, if they are.
    positions: [Option<(usize, usize)>; BLOCK],
    /// How many bits the numbering had when the masks were last worked out.
    bits: usize,
    /// How many states have been expanded, and groups run, since the last review.
    expanded: u64,
    runs: u64,
}

impl<const W: usize> Engine<W> {
    pub(super) fn new(width: Width, runner: &mut Runner<'_>, properties: usize) -> Self {
        Self {
            width,
            steps: Steps::new(runner.groups()),
            properties: Properties::new(runner, properties),
            candidates: Candidates::new(),
            positions: [None; BLOCK],
            bits: 0,
            expanded: 0,
            runs: 0,
        }
    }

    /// Expands some of a block of states, as [`Expansions::expand`] does.
    #[inline(always)]
    fn expand_block(
        &mut self,
        context: &mut Context<'_, '_>,
        states: &[[u64; W]],
        first: u64,
        batch: &mut PackedBatch,
    ) -> (usize, Option<Pause>) {
        self.steps.look_up(states);
        let mut is_checked = [UNKNOWN; BLOCK];
        self.properties
            .screen(context, states, &mut is_checked[..states.len()]);
        if !context.is_plain {
            self.list_candidates(context, states);
        }
        for (at, state) in states.iter().enumerate() {
            let at = at % BLOCK;
            let count = match self.successors(context, state, at, is_checked[at] == TRUE, batch) {
                Ok(count) => count,
                Err(detour) => return (at, Some(Pause::Before(detour))),
            };
            // Nothing is counted or kept until the state is expanded in full.
            self.steps.count_uses(at);
            batch.keep(first + at as u64, count);
            if let Some(scrutiny) = context.audits.next() {
                let kept = &batch.states()[batch.len() - count..];
                let recalled = self
                    .steps
                    .recalled(state, at, kept, context.tally.taken.len());
                return (at, Some(Pause::Audit(scrutiny, recalled)));
            }
            if context.has_run {
                context.has_run = false;
                if batch.len() > 2 * BLOCK_MOVES || (context.is_over)() {
                    return (at + 1, None);
                }
            }
        }
        (states.len(), None)
    }

    /// Writes the successors to explore into the batch's room, and counts them. `at` is the state's
    /// position in the block.
    #[inline(always)]
    fn successors(
        &mut self,
        context: &mut Context<'_, '_>,
        state: &[u64; W],
        at: usize,
        is_checked: bool,
        batch: &mut PackedBatch,
    ) -> Result<usize, Detour> {
        if !is_checked {
            context.has_run = true;
            self.properties.check(context, state)?;
        }
        if !context.is_plain {
            return self.admitted(context, state, at, batch);
        }
        loop {
            match self.steps.recall(state, at, batch.room(self.steps.room())) {
                Some(0) => return self.check_deadlock(context, state, at).map(|()| 0),
                Some(count) => return Ok(count),
                None => self.learn(context, state, at)?,
            }
        }
    }

    fn check_deadlock(
        &self,
        context: &mut Context<'_, '_>,
        state: &[u64; W],
        at: usize,
    ) -> Result<(), Detour> {
        let machine = &context.exploration.machine;
        let is_stuck = machine.selection.deadlock && !self.steps.has_step(at);
        match is_stuck && machine.is_deadlock(context.runner.load(&resized(state)), false) {
            true => Err(Detour::Suspect),
            false => Ok(()),
        }
    }

    /// Lists the successors of each state whose outcomes are all known.
    #[inline(never)]
    fn list_candidates(&mut self, context: &Context<'_, '_>, states: &[[u64; W]]) {
        self.candidates.clear();
        for (at, state) in states.iter().enumerate() {
            self.list(state, at % BLOCK);
        }
        self.candidates.screen(context, &mut self.properties);
    }

    #[inline(always)]
    fn list(&mut self, state: &[u64; W], at: usize) {
        let count = self
            .steps
            .recall(state, at, self.candidates.room(self.steps.room()));
        self.positions[at] = count.map(|count| self.candidates.keep(count));
    }

    /// As [`Self::successors`], where there are constraints or a recorder.
    #[inline(never)]
    fn admitted(
        &mut self,
        context: &mut Context<'_, '_>,
        state: &[u64; W],
        at: usize,
        batch: &mut PackedBatch,
    ) -> Result<usize, Detour> {
        let positions @ (start, end) = loop {
            if let Some(positions) = self.positions[at] {
                break positions;
            }
            self.learn(context, state, at)?;
            self.list(state, at);
            self.candidates.screen(context, &mut self.properties);
        };
        if start == end {
            self.check_deadlock(context, state, at)?;
        }
        let room = batch.room(end - start);
        let count = self
            .candidates
            .admit(context, &mut self.properties, positions, room)?;
        if let Some(recorder) = &mut context.recorder {
            let (exploration, recorded) = (context.exploration, recorder.len());
            let current = context.runner.load(&resized(state));
            context.has_run = true;
            let record = || {
                recorder.node(exploration, identity(state), current);
                let mut targets = self.candidates.admitted(positions);
                self.steps.each_move(at, |_, detail| {
                    let target = targets.next().flatten().map(|it| identity(it));
                    recorder.labelled_edge(exploration, current, detail.label, target);
                });
            };
            guard(record).inspect_err(|_| recorder.truncate(recorded))?;
        }
        Ok(count)
    }

    /// Finds each outcome that a state lacks, if need be by running its group.
    #[inline(never)]
    fn learn(
        &mut self,
        context: &mut Context<'_, '_>,
        state: &[u64; W],
        at: usize,
    ) -> Result<(), Detour> {
        let mut next = 0;
        while let Some((index, group)) = self.steps.next_unknown(state, at, next) {
            let runner = &mut *context.runner;
            (self.runs, context.has_run) = (self.runs + 1, true);
            let taken = runner.take(group, &resized(state));
            self.refresh(runner);
            taken?;
            if runner.run.is_broken {
                return Err(Detour::Suspect);
            }
            let numbering = &runner.codec.numbering;
            if numbering.form() > Form::Packed(self.width) || numbering.growth > context.max_growth
            {
                return Err(Detour::Outgrown);
            }
            let added = self
                .steps
                .add(state, at, index, runner, context.recorder.as_deref_mut());
            added.ok_or(Detour::NotWorthwhile)?;
            next = index + 1;
        }
        self.steps.make_room(at);
        Ok(())
    }

    #[inline(never)]
    fn review(&mut self, context: &mut Context<'_, '_>) -> bool {
        self.properties.review();
        let asked = std::mem::take(&mut self.expanded) * self.steps.groups() as u64;
        let pays = context
            .account
            .review(asked, std::mem::take(&mut self.runs));
        pays || context.exploration.must_remember
    }
}

impl<const W: usize> Expansions for Engine<W> {
    fn expanded(&self) -> u64 {
        self.expanded
    }

    fn width(&self) -> Width {
        self.width
    }

    fn expand(
        &mut self,
        context: &mut Context<'_, '_>,
        states: &[u64],
        first: u64,
        batch: &mut PackedBatch,
    ) -> (usize, Option<Pause>) {
        if self.expanded >= context.account.window() && !self.review(context) {
            return (0, Some(Pause::Before(Detour::NotWorthwhile)));
        }
        let states = states.as_chunks::<W>().0;
        let most = BLOCK.min(BLOCK_MOVES / self.steps.room() + 1);
        let size = most.min(context.audits.until_due()).min(states.len());
        let (count, pause) = self.expand_block(context, &states[..size], first, batch);
        self.expanded += (count + usize::from(pause.is_some())) as u64;
        (count, pause)
    }

    fn refresh(&mut self, runner: &Runner<'_>) {
        let numbering = &runner.codec.numbering;
        if std::mem::replace(&mut self.bits, numbering.bits) != numbering.bits {
            self.steps.refresh(numbering);
            self.properties.refresh(numbering);
        }
    }

    fn drain_uses(&mut self, tally: &mut Tally) {
        self.steps.outcomes.drain_uses(tally);
    }

    fn size(&self) -> usize {
        self.steps.size() + self.properties.size()
    }
}
