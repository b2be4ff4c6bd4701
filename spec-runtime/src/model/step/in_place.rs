//! The stepper of the search. It makes each successor in one scratch state, shows that state to a
//! visitor, and then undoes the step.

use super::instances::Instances;
use super::path::{Arms, Flow, Path, PathStore};
use super::stepper::{Origin, Stepper};
use crate::model::footprint::Tracer;
use crate::value::Repr;
use crate::{Map, Model};

/// An engine that needs speed, and no states of its own.
pub(crate) trait Visitor<M: Model> {
    type Tracer: Tracer;

    /// As [`Stepper::selects`].
    #[inline(always)]
    fn selects(&self, _start: usize, _end: usize) -> bool {
        true
    }

    /// As [`Stepper::wants_choice`].
    #[inline(always)]
    fn wants_choice(&mut self, _value: &impl Repr) -> bool {
        true
    }

    /// The position of the only instance whose steps are wanted.
    #[inline(always)]
    fn instance(&self) -> Option<usize> {
        None
    }

    /// A step was taken, whether or not it changed anything.
    fn taken(&mut self, origin: Origin, arms: Arms<'_>);

    /// The next successor is of this step. It is called only if the spec names steps.
    fn name(&mut self, step: &dyn Fn() -> M::Step);

    /// `changed` is the mask of variables in which `state` differs from `old`, and isn't 0.
    fn successor(&mut self, old: &M::State, state: &M::State, origin: Origin, changed: u64);
}

pub(crate) struct InPlace<'a, M: Model, V> {
    pub(crate) old: &'a M::State,
    /// The scratch state, which equals `old` between paths.
    pub(crate) state: &'a mut M::State,
    pub(crate) paths: &'a PathStore,
    pub(crate) visitor: V,
}

impl<'a, M: Model, V: Visitor<M>> Stepper<'a, M> for InPlace<'a, M, V> {
    type Tracer = V::Tracer;

    #[inline(always)]
    fn old(&self) -> &'a M::State {
        self.old
    }

    #[inline(always)]
    fn instances<K: Repr, T: Repr>(&mut self, all: &'a Map<K, T>) -> Instances<'a, K, T> {
        match self.visitor.instance() {
            None => Instances::all(all),
            Some(position) => Instances::at(all, position),
        }
    }

    #[inline(always)]
    fn selects(&self, start: usize, end: usize) -> bool {
        self.visitor.selects(start, end)
    }

    #[inline(always)]
    fn wants(&self, start: usize, end: usize) -> bool {
        self.visitor.selects(start, end)
    }

    #[inline(always)]
    fn wants_label(&mut self, start: usize, end: usize, _: usize, _: &impl Repr) -> bool {
        self.visitor.selects(start, end)
    }

    #[inline(always)]
    fn wants_choice<T: Repr>(&mut self, value: &T) -> bool {
        self.visitor.wants_choice(value)
    }

    #[inline(always)]
    fn run(
        &mut self,
        origin: Origin,
        step: impl Fn() -> M::Step,
        body: impl Fn(&mut M::State, &Path<'_>) -> Flow<()>,
    ) {
        let mut path = Path::first(self.paths, false);
        loop {
            let reached = body(self.state, &path).is_ok();
            let (written, arms) = (path.take_written(), path.take_arms());
            if reached {
                self.visitor.taken(origin, arms);
                let changed = M::changed(self.old, self.state, origin, written);
                if changed != 0 {
                    if const { M::INFO.names_steps } {
                        self.visitor.name(&step);
                    }
                    self.visit(origin, changed);
                }
            } else if written != 0 {
                self.undo(origin, written);
            }
            if !path.advance() {
                break;
            }
        }
    }
}

// Every step calls these methods, and they are too large to inline there.
impl<M: Model, V: Visitor<M>> InPlace<'_, M, V> {
    #[inline(never)]
    fn visit(&mut self, origin: Origin, changed: u64) {
        self.visitor
            .successor(self.old, self.state, origin, changed);
        M::undo(self.old, self.state, origin, changed);
    }

    #[inline(never)]
    fn undo(&mut self, origin: Origin, written: u64) {
        let changed = M::changed(self.old, self.state, origin, written);
        if changed != 0 {
            M::undo(self.old, self.state, origin, changed);
        }
    }
}
