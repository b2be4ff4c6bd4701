//! The innermost loop of a search, which alone is compiled for each spec: it decodes a state,
//! takes its steps in place, and encodes what they change.

use super::encoder::Encoder;
use crate::Model;
use crate::explore::Exploration;
use crate::machine::{State, Step};
use crate::model::footprint::Untraced;
use crate::model::slots::{Layout, Loaded};
use crate::model::step::in_place::{InPlace, Visitor};
use crate::model::step::path::{Arms, PathStore};
use crate::model::step::stepper::Origin;
use crate::search::{Batch, Finding};
use crate::value::Repr;
use crate::value::codec::unshared;

pub(crate) trait Kernel: Send {
    fn decode(&mut self, bytes: &[u8]) -> State;

    /// Checks a state, and adds its successors to `batch`. It may panic.
    fn expand(
        &mut self,
        bytes: &[u8],
        encoder: &mut Encoder<'_>,
        batch: &mut Batch,
    ) -> Option<Finding>;

    /// Undoes what a step had written when it panicked.
    fn recover(&mut self);
}

pub(crate) type NewKernel = fn(&Exploration<'_>) -> Box<dyn Kernel>;

pub(crate) fn new_kernel<M: Model>(exploration: &Exploration<'_>) -> Box<dyn Kernel> {
    Box::new(Typed::<M> {
        env: unshared(exploration.machine.program.env().typed()),
        loaded: Loaded::new(exploration.example.value().typed()),
        paths: PathStore::default(),
    })
}

/// A kernel is aligned so that no two threads share a cache line.
#[repr(align(128))]
struct Typed<M: Model> {
    /// Each thread has a copy, so that threads don't contend for a constant's reference count.
    env: M::Env,
    loaded: Loaded<M>,
    paths: PathStore,
}

impl<M: Model> Kernel for Typed<M> {
    fn decode(&mut self, bytes: &[u8]) -> State {
        State::new::<M>(self.loaded.load(bytes).clone())
    }

    fn expand(
        &mut self,
        bytes: &[u8],
        encoder: &mut Encoder<'_>,
        batch: &mut Batch,
    ) -> Option<Finding> {
        self.loaded.load(bytes);
        let Loaded {
            state,
            scratch,
            layout,
        } = &mut self.loaded;
        if let Some(finding) = encoder.begin_state(&*state, bytes) {
            return Some(finding);
        }
        let mut stepper = InPlace {
            old: &*state,
            state: scratch,
            paths: &self.paths,
            visitor: Successors {
                encoder,
                layout,
                batch,
            },
        };
        M::steps(&self.env, &mut stepper);
        encoder.end_state(&*state)
    }

    fn recover(&mut self) {
        self.loaded.scratch.assign(&self.loaded.state);
    }
}

struct Successors<'a, 'e> {
    encoder: &'a mut Encoder<'e>,
    layout: &'a Layout,
    batch: &'a mut Batch,
}

impl<M: Model> Visitor<M> for Successors<'_, '_> {
    type Tracer = Untraced;

    #[inline(always)]
    fn taken(&mut self, origin: Origin, arms: Arms<'_>) {
        self.encoder.count(origin, arms, self.batch);
    }

    fn name(&mut self, step: &dyn Fn() -> M::Step) {
        if self.encoder.recorder.is_some() {
            self.encoder.step = Some(Step::new::<M>(step()));
        }
    }

    #[inline(always)]
    fn successor(&mut self, old: &M::State, state: &M::State, origin: Origin, changed: u64) {
        let Self {
            encoder,
            layout,
            batch,
        } = self;
        let is_explored = !encoder.checks_steps || encoder.check_step(old, state);
        let start = batch.bytes.len();
        if is_explored && encoder.splices {
            layout.splice::<M>(state, origin, changed, &mut batch.bytes);
            if encoder.is_plain {
                return batch.finish_state(origin.kind);
            }
        }
        encoder.keep(old, state, origin, is_explored.then_some(start), batch);
    }
}
