//! Expands packed states through the memo, and from their bytes where that isn't enough.

use std::time::Instant;

use super::Expander;
use crate::control::{CheckError, Stop};
use crate::explore::audit::Scrutiny;
use crate::explore::memo::{Detour, Memo, Pause, Recalled};
use crate::machine::{State, break_if};
use crate::search::packed::{
    ExpandPacked, Form, Halt, PackedBatch, Width, Words, identity, resized,
};
use crate::search::{Batch, fingerprint};

/// A search with more initial states than this isn't packed, since they must be listed first.
const MAX_INITIAL_STATES: usize = 1 << 17;

/// How many states in a row are timed, after how many that only warm the processor's caches.
const SAMPLE: usize = 24;
const WARM_UP: usize = 8;

const IS_PACKING: &str = "only an expander with a memo is asked to pack";

impl<'a> Expander<'a> {
    fn memo(&mut self) -> &mut Memo<'a> {
        self.memo.as_mut().expect(IS_PACKING)
    }

    /// What the search knows this state by.
    pub(crate) fn identify(&mut self, state: &State) -> u64 {
        match &mut self.memo {
            Some(memo) => identity(&memo.pack(state.value())),
            None => self.exploration().identities.of(&self.encode(state)),
        }
    }

    fn bytes_of(&mut self, state: &Words) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.memo().unpack(state, &mut bytes);
        bytes
    }

    /// Tells the memo how long the first of these states take from their bytes. Whatever goes
    /// wrong in one of them is met again when its turn comes.
    fn sample(&mut self, states: &[u64], width: Width) {
        let states = states.chunks(width as usize).take(WARM_UP + SAMPLE);
        let states = Vec::from_iter(states.map(|state| self.bytes_of(&resized(state))));
        let (warm_up, timed) = states.split_at(WARM_UP.min(states.len() / 4));
        let batch = &mut Batch::default();
        let mut time = |states: &[Vec<u8>]| {
            self.unrecorded(|expander| {
                let start = Instant::now();
                let _ = states.iter().try_for_each(|state| {
                    batch.clear();
                    expander.expand_once(state, batch).map(drop)
                });
                start.elapsed()
            })
        };
        time(warm_up);
        let time = time(timed);
        self.memo().add_sample(time, timed.len() as u32);
    }

    /// Finds the violation that the memo suspects.
    fn confirm(&mut self, state: &Words) -> Result<Halt, Stop> {
        let bytes = self.bytes_of(state);
        match self.expand_once(&bytes, &mut Batch::default())? {
            Some(finding) => Ok(Halt::Found(finding, fingerprint(&bytes))),
            None => Err(CheckError::Nondeterministic.into()),
        }
    }

    /// Compares what the memo gave for a state with what the spec does there.
    fn audit_packed(
        &mut self,
        state: &Words,
        Recalled { successors, taken }: Recalled,
        scrutiny: Scrutiny,
    ) -> Result<(), Stop> {
        let mut batch = std::mem::take(&mut self.spare);
        batch.clear();
        for (kind, successor) in successors {
            self.memo().unpack(&successor, &mut batch.bytes);
            batch.finish_state(kind);
        }
        let bytes = self.bytes_of(state);
        let expected = self.expansion(false, &batch, 0).having_taken(Some(taken));
        self.spare = batch;
        self.audit(&bytes, &expected, scrutiny)
    }
}

impl ExpandPacked for Expander<'_> {
    fn start_packed(&mut self, is_stopped: &dyn Fn() -> bool) -> Option<(Vec<Words>, usize)> {
        let memo = self.memo.as_mut()?;
        let (mut states, mut largest, mut is_cut_short) = (Vec::new(), 0, false);
        let started = self.encoder.start(&mut |bytes, _| {
            states.push(memo.pack(self.kernel.decode(bytes).value()));
            largest = largest.max(bytes.len());
            is_cut_short = states.len() > MAX_INITIAL_STATES
                || memo.wanted_form() == Form::Bytes
                || is_stopped();
            break_if(is_cut_short)
        });
        let is_packed = started == Ok(None) && !is_cut_short;
        if let Some(recorder) = &mut self.encoder.recorder {
            recorder.replace_initial(states.iter().filter(|_| is_packed).map(|it| identity(it)));
        }
        is_packed.then_some((states, largest))
    }

    fn wanted_form(&self) -> Form {
        self.memo.as_ref().map_or(Form::Bytes, Memo::wanted_form)
    }

    fn catch_up(&mut self, width: Width) {
        (self.memo.as_mut().expect(IS_PACKING)).prepare(width, &mut self.encoder.tally);
    }

    fn expand_packed(
        &mut self,
        states: &[u64],
        width: Width,
        first: u64,
        batch: &mut PackedBatch,
        is_over: &dyn Fn() -> bool,
    ) -> (usize, Option<Halt>) {
        if self.memo().wants_sample() {
            self.sample(states, width);
        }
        let (Some(memo), Some(audits)) = (&mut self.memo, &mut self.audits) else {
            unreachable!("{IS_PACKING}")
        };
        let records = (
            &mut self.encoder.tally,
            self.encoder.recorder.as_mut(),
            audits,
        );
        let (count, pause) = memo.expand(records, states, first, batch, is_over);
        let Some(pause) = pause else {
            return (count, None);
        };
        let state = &resized(&states[count * width as usize..][..width as usize]);
        match pause {
            Pause::Audit(scrutiny, recalled) => {
                let audited = self.audit_packed(state, recalled, scrutiny);
                (count + 1, audited.err().map(Halt::Stopped))
            }
            Pause::Before(Detour::Suspect) => match self.confirm(state) {
                Ok(found) => (count + 1, Some(found)),
                Err(stop) => (count, Some(Halt::Stopped(stop))),
            },
            Pause::Before(Detour::Stopped(stop)) => (count, Some(Halt::Stopped(stop))),
            Pause::Before(Detour::Outgrown) => (count, Some(Halt::Outgrown)),
            Pause::Before(Detour::NotWorthwhile) => {
                memo.has_given_up = true;
                (count, Some(Halt::Outgrown))
            }
        }
    }

    fn unpack(&mut self, state: &Words, out: &mut Vec<u8>) {
        self.memo().unpack(state, out);
    }

    fn keeps_identities(&self) -> bool {
        self.encoder.recorder.is_some()
    }

    fn stop_packing(&mut self, renamed: &dyn Fn(u64) -> u64) {
        if let Some(mut memo) = self.memo.take() {
            memo.count_steps(&mut self.encoder.tally);
            memo.close();
        }
        (self.encoder.recorder.iter_mut()).for_each(|recorder| recorder.rename(renamed));
    }
}
