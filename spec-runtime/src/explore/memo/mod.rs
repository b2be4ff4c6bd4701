//! Remembering steps, so that a search seldom has to run one.
//!
//! Each slot's values are numbered, and a state is packed as the numbers of its slots. Most steps
//! touch a few slots, and meet the same values there again and again. So what a group of steps did,
//! or what a property said, is looked up by the numbers of the slots that it touched.
//!
//! This only ever finds that all is well. A state where anything is amiss is unpacked and expanded
//! from its bytes, which is also how states are audited and counterexamples are retraced.

mod answers;
mod codec;
mod constraints;
mod engine;
mod kernel;
mod numbering;
mod outcomes;
mod properties;
mod runner;
mod slots;
mod steps;
mod thrift;

pub(crate) use kernel::{NewMarkedKernel, new_marked_kernel};
pub(crate) use numbering::Journal;

use std::time::{Duration, Instant};

use super::Exploration;
use super::audit::{Schedule, Scrutiny};
use super::liveness::Recorder;
use crate::control::Stop;
use crate::guard::fault::Fault;
use crate::machine::AnyValue;
use crate::search::Tally;
use crate::search::packed::{Form, PackedBatch, Width, Words, with_width};
use engine::Engine;
use runner::Runner;
use thrift::Account;

/// Why a state wasn't expanded from what is remembered.
pub(super) enum Detour {
    /// There seems to be a violation in it or one step on.
    Suspect,
    /// A successor needs a greater form.
    Outgrown,
    /// Too little is found again for remembering to pay.
    NotWorthwhile,
    Stopped(Stop),
}

impl From<Fault> for Detour {
    fn from(fault: Fault) -> Self {
        fault
            .into_panic()
            .map_or_else(Self::Stopped, |_| Self::Suspect)
    }
}

/// What the next state needs, which only its bytes can give.
pub(super) enum Pause {
    Before(Detour),
    /// It has been expanded, and is due for an audit.
    Audit(Scrutiny, Recalled),
}

/// What is remembered of one state's steps.
pub(super) struct Recalled {
    /// Each successor, with the kind of step that leads to it.
    pub(super) successors: Vec<(u32, Words)>,
    /// How often each kind of step is taken, whether or not it changes anything.
    pub(super) taken: Vec<u64>,
}

/// What an engine works with beside its own tables.
struct Context<'c, 'a> {
    exploration: &'a Exploration<'a>,
    runner: &'c mut Runner<'a>,
    tally: &'c mut Tally,
    recorder: Option<&'c mut Recorder>,
    audits: &'c mut Schedule,
    account: &'c mut Account,
    /// Whether there is neither a constraint nor a recorder.
    is_plain: bool,
    /// Whether spec code, which may take long, has run for this state.
    has_run: bool,
    is_over: &'c dyn Fn() -> bool,
    max_growth: usize,
}

/// An engine of any width.
trait Expansions: Send {
    fn width(&self) -> Width;

    /// How many states it has expanded since its last review.
    fn expanded(&self) -> u64;

    /// As `ExpandPacked::expand_packed`. A pause is about the state after those that are counted.
    fn expand(
        &mut self,
        context: &mut Context<'_, '_>,
        states: &[u64],
        first: u64,
        batch: &mut PackedBatch,
    ) -> (usize, Option<Pause>);

    /// Takes in any bits that the numbering has gained.
    fn refresh(&mut self, runner: &Runner<'_>);

    fn drain_uses(&mut self, tally: &mut Tally);

    fn size(&self) -> usize;
}

/// One thread's memory of steps.
pub(super) struct Memo<'a> {
    exploration: &'a Exploration<'a>,
    runner: Runner<'a>,
    engine: Option<Box<dyn Expansions>>,
    /// The limit on a state's growth. Only a search of bytes can tell exactly when it is passed.
    max_growth: usize,
    account: Account,
    pub(super) has_given_up: bool,
}

impl<'a> Memo<'a> {
    /// Returns `None` if this run can't remember steps.
    pub(super) fn new(exploration: &'a Exploration<'a>, max_growth: usize) -> Option<Self> {
        Some(Self {
            exploration,
            runner: Runner::new(exploration)?,
            engine: None,
            max_growth,
            account: Account::default(),
            has_given_up: false,
        })
    }

    pub(super) fn wanted_form(&self) -> Form {
        let numbering = &self.runner.codec.numbering;
        let is_too_wide = numbering.form() > Form::Packed(self.exploration.widest);
        match self.has_given_up || is_too_wide || numbering.growth > self.max_growth {
            true => Form::Bytes,
            false => numbering.form(),
        }
    }

    pub(super) fn size(&self) -> usize {
        self.runner.codec.numbering.size() + self.engine.as_ref().map_or(0, |it| it.size())
    }

    /// Learns what other threads have numbered. With another width, it forgets its steps.
    pub(super) fn prepare(&mut self, width: Width, tally: &mut Tally) {
        self.runner.codec.numbering.catch_up();
        if self.engine.as_ref().map(|it| it.width()) != Some(width) {
            self.count_steps(tally);
            let properties = self.exploration.machine.info.properties.len();
            self.engine = Some(
                with_width!(width, W => Box::new(Engine::<W>::new(width, &mut self.runner, properties))),
            );
        }
        self.engine
            .iter_mut()
            .for_each(|it| it.refresh(&self.runner));
    }

    /// Adds the steps that were taken from memory to the tally.
    pub(super) fn count_steps(&mut self, tally: &mut Tally) {
        (self.engine.iter_mut()).for_each(|engine| engine.drain_uses(tally));
    }

    pub(super) fn pack(&mut self, state: &dyn AnyValue) -> Words {
        self.runner.pack(state)
    }

    /// Appends the bytes of a state.
    pub(super) fn unpack(&mut self, state: &Words, out: &mut Vec<u8>) {
        (self.exploration.machine.program).store(self.runner.load(state), out);
    }

    /// As [`Expansions::expand`]. It must have been prepared.
    pub(super) fn expand(
        &mut self,
        (tally, recorder, audits): (&mut Tally, Option<&mut Recorder>, &mut Schedule),
        states: &[u64],
        first: u64,
        batch: &mut PackedBatch,
        is_over: &dyn Fn() -> bool,
    ) -> (usize, Option<Pause>) {
        let context = &mut Context {
            exploration: self.exploration,
            runner: &mut self.runner,
            is_plain: recorder.is_none()
                && self.exploration.machine.selection.constraints.is_empty(),
            has_run: false,
            is_over,
            tally,
            recorder,
            audits,
            account: &mut self.account,
            max_growth: self.max_growth,
        };
        let engine = self.engine.as_mut().expect("the memo was prepared");
        let start = (!context.account.is_sure).then(Instant::now);
        let expanded = engine.expand(context, states, first, batch);
        self.account.spent += start.map_or(Duration::ZERO, |start| start.elapsed());
        expanded
    }

    /// Whether it wants to know how long the next few states take from their bytes.
    pub(super) fn wants_sample(&self) -> bool {
        let expanded = self.engine.as_ref().map_or(0, |it| it.expanded());
        !self.exploration.must_remember && self.account.wants_sample(expanded)
    }

    pub(super) fn add_sample(&mut self, time: Duration, states: u32) {
        self.account.add_sample(time, states);
    }

    /// Frees what all threads share. No thread may number a value after this.
    pub(super) fn close(self) {
        self.exploration.journal.clear();
    }
}
