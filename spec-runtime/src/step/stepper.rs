//! Runs each path of each step that generated code offers, and hands the results to an engine.

use std::any::Any;
use std::ops::{ControlFlow, Range};

use super::attempt::{Attempt, Outcome, Refusal};
use super::fault::{Fault, guard};
use super::instances::Instances;
use super::path::{Flow, Path};
use crate::model::info::Site;
use crate::value::Repr;
use crate::{Map, Model};

/// In a mask of variables, the low half has a bit for each global, and the high half one for each
/// variable of the process that takes the step. The last bit of a half stands for all later ones.
pub(crate) const GLOBAL_BITS: usize = 32;

/// Which label or action a step is, and which process instance takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Origin {
    /// An index into `SpecInfo::steps`.
    pub kind: u32,
    /// The position of the instance among its process's, or 0.
    pub instance: u32,
}

/// An engine that needs speed, and neither steps' names nor states of its own.
pub(crate) trait Visitor<M: Model> {
    /// `changed` is the mask of variables in which `state` differs from `old`.
    fn successor(&mut self, old: &M::State, state: &M::State, origin: Origin, changed: u64);
}

pub(crate) type StepFilter<'a, M> = dyn Fn(&<M as Model>::Step) -> bool + 'a;

pub(crate) enum Sink<'a, M: Model> {
    /// Each successor is made in one scratch state, lent out, and undone.
    Fast(&'a mut dyn Visitor<M>),
    Detailed {
        filter: Option<&'a StepFilter<'a, M>>,
        observer: &'a mut dyn FnMut(Attempt<M>) -> ControlFlow<()>,
    },
}

/// The steps that generated code should bother to offer.
pub(crate) struct Focus<'a, M: Model> {
    pub(crate) kinds: Range<usize>,
    pub(crate) me: Option<&'a dyn Any>,
    pub(crate) step: Option<&'a M::Step>,
}

impl<M: Model> Focus<'_, M> {
    #[inline]
    pub(crate) fn all() -> Self {
        Self {
            kinds: 0..usize::MAX,
            me: None,
            step: None,
        }
    }
}

/// The steps from one state.
pub struct Stepper<'a, M: Model> {
    old: &'a M::State,
    /// Equal to `old` between paths.
    state: &'a mut M::State,
    path: &'a mut Path,
    focus: Focus<'a, M>,
    sink: Sink<'a, M>,
}

impl<'a, M: Model> Stepper<'a, M> {
    #[inline]
    pub(crate) fn new(
        old: &'a M::State,
        state: &'a mut M::State,
        path: &'a mut Path,
        focus: Focus<'a, M>,
        sink: Sink<'a, M>,
    ) -> Self {
        Self {
            old,
            state,
            path,
            focus,
            sink,
        }
    }

    /// The state that the steps begin in.
    #[inline(always)]
    pub fn old(&self) -> &'a M::State {
        self.old
    }

    /// The one step that is asked for, if so.
    #[inline(always)]
    pub fn given(&self) -> Option<&'a M::Step> {
        self.focus.step
    }

    /// Whether a step of any kind from `start` to just before `end` is asked for.
    #[inline(always)]
    pub fn wants(&self, start: usize, end: usize) -> bool {
        start < self.focus.kinds.end && self.focus.kinds.start < end
    }

    /// Whether the label `pc`, which is at `offset` among the labels `start..end`, is asked for.
    #[inline(always)]
    pub fn wants_label<Pc: Repr>(
        &mut self,
        start: usize,
        end: usize,
        offset: usize,
        pc: &Pc,
    ) -> bool {
        let wanted = self.wants(start + offset, start + offset + 1) && start + offset < end;
        if !wanted && self.focus.step.is_some() && self.wants(start, end) {
            self.refuse_given(&|| Refusal::Elsewhere { label: pc.datum() });
        }
        wanted
    }

    /// The instances of a process that are asked for: position, id and variables.
    #[inline]
    pub fn instances<K: Repr, V: Repr>(&mut self, all: &'a Map<K, V>) -> Instances<'a, K, V> {
        let Some(me) = self.focus.me else {
            return Instances::all(all);
        };
        let found = me.downcast_ref().and_then(|me: &K| all.position(me));
        if found.is_none() {
            self.refuse_given(&|| Refusal::NoInstance);
        }
        Instances::One(found)
    }

    /// Passes on the given step's argument if it is `offered` among the action's choices.
    pub fn admit<T: Repr>(&mut self, site: &'static Site, value: &T, offered: bool) -> Option<T> {
        if !offered {
            self.refuse_given(&|| Refusal::NotOffered {
                site,
                value: value.datum(),
            });
        }
        offered.then(|| value.clone())
    }

    #[cold]
    fn refuse_given(&mut self, refusal: &dyn Fn() -> Refusal) {
        if let Some(step) = self.focus.step
            && self.path.is_explaining()
        {
            let outcome = Outcome::Refused(refusal(), self.old.clone());
            self.report(Attempt {
                step: step.clone(),
                origin: Origin {
                    kind: self.focus.kinds.start as u32,
                    instance: 0,
                },
                choices: Vec::new(),
                outcome,
            });
        }
    }

    /// Runs every path of one step.
    #[inline(always)]
    pub fn run(
        &mut self,
        origin: Origin,
        step: impl FnOnce() -> M::Step,
        body: impl Fn(&mut M::State, &Path) -> Flow<()>,
    ) {
        if !matches!(self.sink, Sink::Fast(_)) {
            return self.run_detailed(origin, &step(), &body);
        }
        loop {
            let reached = body(self.state, self.path).is_ok();
            let written = self.path.take_written();
            if reached || written != 0 {
                self.finish(origin, reached, written);
            }
            if !self.path.advance() {
                break;
            }
        }
    }

    #[inline]
    fn finish(&mut self, origin: Origin, reached: bool, written: u64) {
        let changed = M::changed(self.old, self.state, origin, written);
        if reached && let Sink::Fast(visitor) = &mut self.sink {
            visitor.successor(self.old, self.state, origin, changed);
        }
        if changed != 0 {
            M::undo(self.old, self.state, origin, changed);
        }
    }

    #[inline(never)]
    fn run_detailed(
        &mut self,
        origin: Origin,
        step: &M::Step,
        body: &dyn Fn(&mut M::State, &Path) -> Flow<()>,
    ) {
        if let Sink::Detailed {
            filter: Some(admits),
            ..
        } = self.sink
            && !admits(step)
        {
            return;
        }
        while !self.focus.kinds.is_empty() {
            let flow = guard(|| body(self.state, self.path));
            let notes = self.path.take_notes();
            let can_go_on = matches!(flow, Ok(_) | Err(Fault::Panic(_)));
            let untouched = self.path.take_written() == 0 && notes.refusal.is_none();
            if !(untouched && matches!(flow, Ok(Err(_)))) {
                let state = std::mem::replace(self.state, self.old.clone());
                let outcome = match flow {
                    Ok(Ok(())) => Some(Outcome::Reached(state)),
                    Ok(Err(_)) => notes
                        .refusal
                        .map(|refusal| Outcome::Refused(refusal, state)),
                    Err(fault) => Some(Outcome::Failed(fault)),
                };
                if let Some(outcome) = outcome {
                    self.report(Attempt {
                        step: step.clone(),
                        origin,
                        choices: notes.choices,
                        outcome,
                    });
                }
            }
            if !can_go_on {
                break;
            }
            if !self.path.advance() {
                return;
            }
        }
        self.path.reset();
    }

    fn report(&mut self, attempt: Attempt<M>) {
        if let Sink::Detailed { observer, .. } = &mut self.sink
            && !self.focus.kinds.is_empty()
            && observer(attempt).is_break()
        {
            self.focus.kinds = 0..0;
        }
    }
}
