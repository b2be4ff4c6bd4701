//! Expands a state's bytes into its successors' bytes, on one thread.

mod again;
mod encoder;
mod kernel;
mod packing;
mod survey;

pub(crate) use kernel::{NewKernel, new_kernel};
pub(crate) use survey::Surveyor;

use super::Exploration;
use super::audit::Schedule;
use super::liveness::Recorder;
use super::memo::Memo;
use crate::control::{Stop, thread_count};
use crate::guard::branches::listen_for_all;
use crate::guard::fault::{Fault, guard};
use crate::machine::State;
use crate::search::packed::ExpandPacked;
use crate::search::{Batch, Broken, Emit, Expand, Finding, Tally};
use encoder::Encoder;
use kernel::Kernel;

/// An expander is aligned so that no two threads share a cache line.
#[repr(align(128))]
pub(crate) struct Expander<'a> {
    kernel: Box<dyn Kernel>,
    encoder: Encoder<'a>,
    audits: Option<Schedule>,
    memo: Option<Memo<'a>>,
    /// A batch for audits, whose buffers are reused.
    spare: Batch,
}

impl<'a> Expander<'a> {
    /// Makes an expander that audits and remembers nothing.
    pub(crate) fn new(exploration: &'a Exploration<'a>) -> Self {
        Self {
            kernel: (exploration.kernel)(exploration),
            encoder: Encoder::new(exploration),
            audits: None,
            memo: None,
            spare: Batch::default(),
        }
    }

    /// Makes an expander for each thread. Each audits some of its states, or all if `is_full`.
    pub(crate) fn audited(
        exploration: &'a Exploration<'a>,
        threads: usize,
        is_full: bool,
        max_growth: usize,
    ) -> Vec<Self> {
        let new = |_| Self {
            audits: Some(Schedule::new(is_full, exploration.symmetry.is_some())),
            memo: Memo::new(exploration, max_growth),
            ..Self::new(exploration)
        };
        (0..thread_count(threads)).map(new).collect()
    }

    pub(crate) fn each(expanders: &mut [Self]) -> Vec<&mut dyn Expand> {
        expanders
            .iter_mut()
            .map(|it| it as &mut dyn Expand)
            .collect()
    }

    pub(crate) fn exploration(&self) -> &'a Exploration<'a> {
        self.encoder.exploration
    }

    pub(super) fn recorder(&self) -> Option<&Recorder> {
        self.encoder.recorder.as_ref()
    }

    pub(super) fn drop_recorder(&mut self) {
        self.encoder.recorder = None;
    }

    /// The bytes that the search keeps for this state.
    pub(crate) fn encode(&mut self, state: &State) -> Vec<u8> {
        self.encoder.encode(state.value())
    }

    pub(crate) fn decode(&mut self, bytes: &[u8]) -> State {
        self.kernel.decode(bytes)
    }

    #[inline(always)]
    fn expand_once(&mut self, state: &[u8], batch: &mut Batch) -> Result<Option<Finding>, Stop> {
        let recorded = self.encoder.recorder.as_ref().map_or(0, Recorder::len);
        let successors = batch.len();
        let expanded = guard(|| self.kernel.expand(state, &mut self.encoder, batch));
        let expanded = expanded.or_else(|fault| {
            self.kernel.recover();
            batch.abandon();
            // With only some of its steps, the state would seem free to stutter.
            if let Some(recorder) = &mut self.encoder.recorder {
                recorder.truncate(recorded);
            }
            if let Fault::Panic(_) = fault {
                return Ok(Some(Finding::here(Broken::Assertion)));
            }
            // A step that caught the fault itself may have gone on to a false successor.
            batch.truncate(successors);
            Err(fault)
        });
        self.encoder.or_error(expanded)
    }
}

impl Expand for Expander<'_> {
    fn start(&mut self, emit: &mut Emit<'_>) -> Result<Option<Broken>, Stop> {
        self.encoder.start(emit)
    }

    fn move_to_thread(&mut self) {
        listen_for_all();
        self.kernel = (self.exploration().kernel)(self.exploration());
        self.encoder.tally = self.encoder.tally.clone();
    }

    fn expand(&mut self, state: &[u8], batch: &mut Batch) -> Result<Option<Finding>, Stop> {
        let first = batch.len();
        let finding = self.expand_once(state, batch)?;
        let scrutiny = self.audits.as_mut().and_then(Schedule::next);
        // A state with a violation needs no audit, since the violation is replayed.
        if let (Some(scrutiny), None) = (scrutiny, finding) {
            let expected = self.expansion(false, batch, first);
            self.audit(state, &expected, scrutiny)?;
        }
        Ok(finding)
    }

    fn memory(&self) -> usize {
        self.encoder.recorder.as_ref().map_or(0, Recorder::size)
            + self.memo.as_ref().map_or(0, Memo::size)
    }

    fn tally(&mut self) -> &mut Tally {
        let tally = &mut self.encoder.tally;
        self.memo
            .iter_mut()
            .for_each(|memo| memo.count_steps(tally));
        tally
    }

    fn packed(&mut self) -> Option<&mut dyn ExpandPacked> {
        self.memo.is_some().then_some(self)
    }
}
