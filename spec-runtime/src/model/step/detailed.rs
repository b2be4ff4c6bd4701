//! The stepper that names each step, gives each successor a state of its own, and can say why a
//! path doesn't happen.

use std::any::Any;
use std::cell::Cell;
use std::ops::{ControlFlow, Range};

use super::attempt::{Attempt, Outcome, Refusal};
use super::instances::Instances;
use super::path::{Flow, Path, PathStore};
use super::stepper::{Origin, Stepper};
use crate::guard::fault::{Fault, guard};
use crate::model::info::Site;
use crate::value::Repr;
use crate::value::comparison::same;
use crate::{Map, Model};

pub(super) type StepFilter<'a, M> = dyn Fn(&<M as Model>::Step) -> bool + 'a;

/// The steps that generated code should bother to offer.
pub(super) struct Focus<'a, M: Model> {
    pub(super) kinds: Range<usize>,
    pub(super) me: Option<&'a dyn Any>,
    pub(super) step: Option<&'a M::Step>,
}

impl<M: Model> Focus<'_, M> {
    #[inline]
    pub(super) fn all() -> Self {
        Self {
            kinds: 0..usize::MAX,
            me: None,
            step: None,
        }
    }
}

/// How far generated code has got, so that it can be run again past an action whose choices panic.
///
/// It asks whether an action is wanted just before it evaluates the choices, and always asks in
/// the same order. So the number of the last question names the action and its instance.
#[derive(Default)]
pub(super) struct Progress {
    asked: Cell<usize>,
    /// The questions that are answered no, ascending.
    passed_over: Vec<usize>,
}

impl Progress {
    /// Starts again, to go on after the last question, unless that would get no further.
    pub(super) fn pass_over_last(&mut self) -> bool {
        let is_further = !self.is_repeating();
        self.passed_over.push(self.asked.take());
        is_further
    }

    #[inline]
    fn admits_next(&self) -> bool {
        self.asked.set(self.asked.get() + 1);
        self.passed_over.binary_search(&self.asked.get()).is_err()
    }

    fn is_repeating(&self) -> bool {
        self.passed_over.last() >= Some(&self.asked.get())
    }
}

pub(super) struct Detailed<'a, M: Model> {
    pub(super) old: &'a M::State,
    /// Equal to `old` between paths.
    pub(super) state: &'a mut M::State,
    pub(super) is_explaining: bool,
    pub(super) focus: Focus<'a, M>,
    pub(super) filter: Option<&'a StepFilter<'a, M>>,
    pub(super) observer: &'a mut dyn FnMut(Attempt<M>) -> ControlFlow<()>,
    pub(super) progress: Progress,
}

impl<'a, M: Model> Stepper<'a, M> for Detailed<'a, M> {
    #[inline]
    fn old(&self) -> &'a M::State {
        self.old
    }

    #[inline]
    fn given(&self, _: usize) -> Option<&'a M::Step> {
        self.focus.step
    }

    #[inline]
    fn wants(&self, start: usize, end: usize) -> bool {
        self.progress.admits_next() && start < self.focus.kinds.end && self.focus.kinds.start < end
    }

    #[inline]
    fn wants_label(&mut self, start: usize, end: usize, offset: usize, pc: &impl Repr) -> bool {
        let wanted = self.wants(start + offset, start + offset + 1) && start + offset < end;
        if !wanted && self.focus.step.is_some() && self.wants(start, end) {
            self.refuse_given(&|| Refusal::Elsewhere { label: pc.datum() });
        }
        wanted
    }

    #[inline]
    fn instances<K: Repr, V: Repr>(&mut self, all: &'a Map<K, V>) -> Instances<'a, K, V> {
        let Some(me) = self.focus.me else {
            return Instances::all(all);
        };
        let found = me
            .downcast_ref()
            .and_then(|me: &K| all.position(me).filter(|(_, id, _)| same(*id, me)));
        if found.is_none() {
            self.refuse_given(&|| Refusal::NoInstance);
        }
        Instances::at_most(found)
    }

    fn admits(&mut self, site: &'static Site, _: usize, value: &impl Repr, offered: bool) -> bool {
        if !offered {
            self.refuse_given(&|| Refusal::NotOffered {
                site,
                value: value.datum(),
            });
        }
        offered
    }

    #[inline]
    fn run(
        &mut self,
        origin: Origin,
        step: impl FnOnce() -> M::Step,
        body: impl Fn(&mut M::State, &Path<'_>) -> Flow<()>,
    ) {
        self.run_paths(origin, &step(), &body);
    }
}

impl<M: Model> Detailed<'_, M> {
    #[cold]
    fn refuse_given(&mut self, refusal: &dyn Fn() -> Refusal) {
        if let Some(step) = self.focus.step
            && self.is_explaining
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

    #[inline(never)]
    fn run_paths(
        &mut self,
        origin: Origin,
        step: &M::Step,
        body: &dyn Fn(&mut M::State, &Path<'_>) -> Flow<()>,
    ) {
        if self.progress.is_repeating() || self.filter.is_some_and(|admits| !admits(step)) {
            return;
        }
        let store = PathStore::default();
        let mut path = Path::first(&store, self.is_explaining);
        while !self.focus.kinds.is_empty() {
            let flow = guard(|| body(self.state, &path));
            let notes = path.take_notes();
            let can_go_on = matches!(flow, Ok(_) | Err(Fault::Panic(_)));
            let untouched = path.take_written() == 0 && notes.refusal.is_none();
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
            if !(can_go_on && path.advance()) {
                break;
            }
        }
    }

    fn report(&mut self, attempt: Attempt<M>) {
        if !self.focus.kinds.is_empty() && (self.observer)(attempt).is_break() {
            self.focus.kinds = 0..0;
        }
    }
}
