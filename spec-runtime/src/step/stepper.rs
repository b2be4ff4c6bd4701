//! What generated code offers its steps to.

use super::instances::Instances;
use super::path::{Flow, Path};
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
    /// The state that the steps begin in.
    fn old(&self) -> &'a M::State;

    /// The one step that is asked for, if so.
    #[inline(always)]
    fn given(&self) -> Option<&'a M::Step> {
        None
    }

    /// Whether a step of any kind from `start` to just before `end` is asked for.
    #[inline(always)]
    fn wants(&self, _start: usize, _end: usize) -> bool {
        true
    }

    /// Whether the label `pc`, which is at `offset` among the labels `start..end`, is asked for.
    #[inline(always)]
    fn wants_label(&mut self, _start: usize, _end: usize, _offset: usize, _pc: &impl Repr) -> bool {
        true
    }

    /// The instances of a process that are asked for: position, id and variables.
    fn instances<K: Repr, V: Repr>(&mut self, all: &'a Map<K, V>) -> Instances<'a, K, V>;

    /// Passes on the given step's argument if it is `offered` among the action's choices.
    fn admit<T: Repr>(&mut self, _site: &'static Site, value: &T, offered: bool) -> Option<T> {
        offered.then(|| value.clone())
    }

    /// Runs every path of one step.
    fn run(
        &mut self,
        origin: Origin,
        step: impl FnOnce() -> M::Step,
        body: impl Fn(&mut M::State, &Path<'_>) -> Flow<()>,
    );
}
