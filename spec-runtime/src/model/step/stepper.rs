//! What generated code offers its steps to.

use super::instances::Instances;
use super::path::{Flow, Path};
use crate::model::footprint::Tracer;
use crate::model::info::Site;
use crate::value::Repr;
use crate::{Map, Model};

/// Which label or action a step is, and which process instance takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// An index into `SpecInfo::steps`.
    pub kind: u32,
    /// The position of the instance among its process's, or 0.
    pub instance: u32,
}

/// Runs the steps from one state. The defaults are those of a stepper that wants every step.
pub trait Stepper<'a, M: Model> {
    /// Whether the steps report the slots that they touch.
    type Tracer: Tracer;

    /// The state that the steps begin in.
    fn old(&self) -> &'a M::State;

    /// The step that supplies the argument at this position. If there is none, every choice is tried.
    #[inline(always)]
    fn given(&self, _position: usize) -> Option<&'a M::Step> {
        None
    }

    /// The argument at this position, if it is given although the step as a whole isn't.
    #[inline(always)]
    fn given_alone<T: 'static>(&self, _position: usize) -> Option<&'a T> {
        None
    }

    /// Whether a step of any kind in `start..end` is asked for.
    #[inline(always)]
    fn selects(&self, _start: usize, _end: usize) -> bool {
        true
    }

    /// Whether to go on to the steps of the kinds in `start..end`. Unlike [`Self::selects`], the
    /// answer may depend on how many times this has been asked.
    #[inline(always)]
    fn wants(&self, _start: usize, _end: usize) -> bool {
        true
    }

    /// Whether the label `pc`, which is at `offset` among the labels `start..end`, is asked for.
    #[inline(always)]
    fn wants_label(&mut self, _start: usize, _end: usize, _offset: usize, _pc: &impl Repr) -> bool {
        true
    }

    /// Whether to go on with this value of a top-level action's first argument. It is asked only if the
    /// choices are the same in every state.
    #[inline(always)]
    fn wants_choice<T: Repr>(&mut self, _value: &T) -> bool {
        true
    }

    /// The instances of a process that are asked for: position, id and variables.
    fn instances<K: Repr, V: Repr>(&mut self, all: &'a Map<K, V>) -> Instances<'a, K, V>;

    /// Whether to go on with the given step's argument. `offered` says if it is among the choices.
    fn admits(
        &mut self,
        _site: &'static Site,
        _position: usize,
        _value: &impl Repr,
        offered: bool,
    ) -> bool {
        offered
    }

    /// Runs every path of one step.
    fn run(
        &mut self,
        origin: Origin,
        step: impl Fn() -> M::Step,
        body: impl Fn(&mut M::State, &Path<'_>) -> Flow<()>,
    );
}
