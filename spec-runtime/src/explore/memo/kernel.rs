//! The part of remembering that is compiled for each spec: the marked copy of its code.

use std::ops::Range;

use super::slots::Variables;
use crate::Model;
use crate::explore::Exploration;
use crate::machine::{AnyValue, Step};
use crate::model::footprint::marks::Marked;
use crate::model::step::in_place::{InPlace, Visitor};
use crate::model::step::path::{Arms, PathStore};
use crate::model::step::stepper::Origin;
use crate::value::Repr;
use crate::value::codec::unshared;
use crate::value::stored::Stored;

/// Which of a kernel's two states is meant.
#[derive(Clone, Copy)]
pub(crate) enum Which {
    Current,
    /// The copy that steps write to. It must equal the current state when they begin.
    Scratch,
}

/// What is told of the steps that a kernel takes.
pub(crate) trait Observer {
    /// As `Stepper::wants_choice`.
    fn wants_choice(&mut self, value: &dyn Stored) -> bool;

    /// A step was taken, whether or not it changed anything.
    fn taken(&mut self, origin: Origin, arms: Arms<'_>);

    /// The next successor is of this step.
    fn name(&mut self, step: Step);

    /// `holds` evaluates a property on the step, and marks what it reads.
    fn successor(
        &mut self,
        state: &Variables<'_>,
        origin: Origin,
        changed: u64,
        holds: &dyn Fn(usize) -> bool,
    );
}

/// Its methods that run spec code may panic.
pub(crate) trait MarkedKernel: Send {
    fn current(&self) -> &dyn AnyValue;

    /// A variable of any state of this spec.
    fn variable<'s>(
        &self,
        state: &'s dyn AnyValue,
        variable: usize,
        instance: usize,
    ) -> &'s dyn Stored;

    fn variable_mut(&mut self, which: Which, variable: usize, instance: usize) -> &mut dyn Stored;

    fn holds(&self, property: usize) -> bool;

    /// Takes the steps of these kinds by the instance at this position.
    fn steps(&mut self, kinds: Range<usize>, instance: usize, observer: &mut dyn Observer);

    /// Undoes what a step had written when it panicked.
    fn recover(&mut self);
}

pub(crate) type NewMarkedKernel = fn(&Exploration<'_>) -> Box<dyn MarkedKernel>;

pub(crate) fn new_marked_kernel<M: Model>(exploration: &Exploration<'_>) -> Box<dyn MarkedKernel> {
    let example = exploration.example.value().typed();
    Box::new(Typed::<M> {
        env: unshared(exploration.machine.program.env().typed()),
        current: unshared(example),
        scratch: unshared(example),
        paths: PathStore::default(),
    })
}

/// A kernel is aligned so that no two threads share a cache line.
#[repr(align(128))]
struct Typed<M: Model> {
    env: M::Env,
    current: M::State,
    scratch: M::State,
    paths: PathStore,
}

impl<M: Model> MarkedKernel for Typed<M> {
    fn current(&self) -> &dyn AnyValue {
        &self.current
    }

    fn variable<'s>(
        &self,
        state: &'s dyn AnyValue,
        variable: usize,
        instance: usize,
    ) -> &'s dyn Stored {
        M::stored_variable(state.typed(), variable, instance)
    }

    fn variable_mut(&mut self, which: Which, variable: usize, instance: usize) -> &mut dyn Stored {
        let state = match which {
            Which::Current => &mut self.current,
            Which::Scratch => &mut self.scratch,
        };
        M::stored_variable_mut(state, variable, instance)
    }

    fn holds(&self, property: usize) -> bool {
        holds::<M>(&self.env, property, &self.current, &self.current)
    }

    fn steps(&mut self, kinds: Range<usize>, instance: usize, observer: &mut dyn Observer) {
        let mut stepper = InPlace {
            old: &self.current,
            state: &mut self.scratch,
            paths: &self.paths,
            visitor: Observed::<M> {
                env: &self.env,
                kinds,
                instance,
                observer,
            },
        };
        M::steps(&self.env, &mut stepper);
    }

    fn recover(&mut self) {
        self.scratch.assign(&self.current);
    }
}

#[inline(never)]
fn holds<M: Model>(env: &M::Env, property: usize, old: &M::State, state: &M::State) -> bool {
    M::evaluate::<Marked>(env, property, old, state)
}

struct Observed<'a, M: Model> {
    env: &'a M::Env,
    kinds: Range<usize>,
    instance: usize,
    observer: &'a mut dyn Observer,
}

impl<M: Model> Visitor<M> for Observed<'_, M> {
    type Tracer = Marked;

    #[inline(always)]
    fn selects(&self, start: usize, end: usize) -> bool {
        start < self.kinds.end && self.kinds.start < end
    }

    #[inline(always)]
    fn wants_choice(&mut self, value: &impl Repr) -> bool {
        self.observer.wants_choice(value)
    }

    #[inline(always)]
    fn instance(&self) -> Option<usize> {
        Some(self.instance)
    }

    #[inline(always)]
    fn taken(&mut self, origin: Origin, arms: Arms<'_>) {
        self.observer.taken(origin, arms);
    }

    fn name(&mut self, step: &dyn Fn() -> M::Step) {
        self.observer.name(Step::new::<M>(step()));
    }

    fn successor(&mut self, old: &M::State, state: &M::State, origin: Origin, changed: u64) {
        let env = self.env;
        self.observer.successor(
            &|variable, instance| M::stored_variable(state, variable, instance),
            origin,
            changed,
            &|property| holds::<M>(env, property, old, state),
        );
    }
}
