//! The stepper that names each step, gives each successor a state of its own, and can say why a
//! path doesn't happen.

use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;
use std::ops::{ControlFlow, Range};

use super::attempt::{Attempt, Outcome, Refusal};
use super::instances::Instances;
use super::path::{Flow, Notes, Path, PathStore};
use super::pattern::Pattern;
use super::stepper::{Origin, Stepper};
use crate::guard::fault::{Fault, guard};
use crate::model::footprint::reasons::listen;
use crate::model::footprint::recording::preconditions;
use crate::model::footprint::{Footprint, Tracer, record};
use crate::model::info::Site;
use crate::parts::traffic::Listener;
use crate::value::Repr;
use crate::value::comparison::same;
use crate::value::datum::Datum;
use crate::value::reflect::downcast;
use crate::{Map, Model};

pub(super) type StepFilter<'a, M> = dyn Fn(&<M as Model>::Step) -> bool + 'a;

/// The steps that generated code needs to offer.
pub(super) struct Focus<'a, M: Model> {
    pub(super) kinds: Range<usize>,
    pub(super) me: Option<&'a dyn Any>,
    pub(super) step: Option<&'a M::Step>,
    pattern: Option<(&'a Pattern, &'a dyn Fn(Refusal))>,
}

impl<'a, M: Model> Focus<'a, M> {
    pub(super) fn of_kinds(kinds: Range<usize>, me: Option<&'a dyn Any>) -> Self {
        Self {
            kinds,
            me,
            step: None,
            pattern: None,
        }
    }

    pub(super) fn like(pattern: &'a Pattern, refused: &'a dyn Fn(Refusal)) -> Self {
        Self {
            pattern: Some((pattern, refused)),
            ..Self::of_kinds(pattern.kind..pattern.kind + 1, pattern.id())
        }
    }

    pub(super) fn on(step: &'a M::Step) -> Self {
        let (kind, me) = M::locate(step);
        Self {
            step: Some(step),
            ..Self::of_kinds(kind..kind + 1, me)
        }
    }
}

/// The values on offer for one argument of the given step. No step is run while they are listed.
pub(super) struct Offers {
    /// The site of the argument's choices.
    pub(super) site: &'static Site,
    /// The argument's position, once the site has been met.
    pub(super) position: Option<usize>,
    pub(super) values: Vec<Datum>,
}

impl Offers {
    /// Adds the argument's value in `step`. A step's fields are its id, if it has one, and then its
    /// arguments.
    fn add(&mut self, step: &Datum, has_id: bool) {
        if let Some(position) = self.position
            && let Some((_, value)) = step.fields().get(usize::from(has_id) + position)
            && !self.values.contains(value)
        {
            self.values.push(value.clone());
        }
    }
}

/// How far generated code has got, so that it can be run again past an action whose choices panic.
///
/// Generated code calls `wants` just before it evaluates an action's choices, and always makes its
/// calls in the same order. So the number of the last call identifies the action and its instance.
#[derive(Default)]
pub(super) struct Progress {
    asked: Cell<usize>,
    /// The numbers of the calls to answer with `false`, in ascending order.
    skipped: Vec<usize>,
}

impl Progress {
    /// Prepares a new run that skips the last action. Returns whether that run would get further.
    pub(super) fn skip_last(&mut self) -> bool {
        let is_further = !self.is_repeating();
        self.skipped.push(self.asked.take());
        is_further
    }

    #[inline]
    fn admits_next(&self) -> bool {
        self.asked.set(self.asked.get() + 1);
        self.skipped.binary_search(&self.asked.get()).is_err()
    }

    fn is_repeating(&self) -> bool {
        self.skipped.last() >= Some(&self.asked.get())
    }
}

pub(super) struct Detailed<'a, M: Model, T> {
    old: &'a M::State,
    /// The scratch state, which equals `old` between paths.
    state: M::State,
    observer: &'a mut dyn FnMut(Attempt<M::Step, M::State>) -> ControlFlow<()>,
    pub(super) is_explaining: bool,
    pub(super) focus: Focus<'a, M>,
    pub(super) filter: Option<&'a StepFilter<'a, M>>,
    pub(super) offers: Option<Offers>,
    pub(super) progress: Progress,
    tracer: PhantomData<T>,
}

impl<'a, M: Model, T: Tracer> Stepper<'a, M> for Detailed<'a, M, T> {
    type Tracer = T;

    #[inline]
    fn old(&self) -> &'a M::State {
        self.old
    }

    #[inline]
    fn given(&self, position: usize) -> Option<&'a M::Step> {
        let listed = self.offers.as_ref().and_then(|offers| offers.position);
        self.focus.step.filter(|_| listed != Some(position))
    }

    #[inline]
    fn given_alone<A: 'static>(&self, position: usize) -> Option<&'a A> {
        self.focus.pattern?.0.argument(position).map(downcast)
    }

    #[inline]
    fn selects(&self, start: usize, end: usize) -> bool {
        start < self.focus.kinds.end && self.focus.kinds.start < end
    }

    #[inline]
    fn wants(&self, start: usize, end: usize) -> bool {
        self.progress.admits_next() && self.selects(start, end)
    }

    #[inline]
    fn wants_label(&mut self, start: usize, end: usize, offset: usize, pc: &impl Repr) -> bool {
        let wanted = self.wants(start + offset, start + offset + 1) && start + offset < end;
        let is_given = self.focus.step.is_some() || self.focus.pattern.is_some();
        if !wanted && is_given && self.wants(start, end) {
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

    fn admits(
        &mut self,
        site: &'static Site,
        position: usize,
        value: &impl Repr,
        offered: bool,
    ) -> bool {
        if let Some(offers) = &mut self.offers {
            if site == offers.site {
                offers.position = Some(position);
            }
            return site != offers.site;
        }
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
        step: impl Fn() -> M::Step,
        body: impl Fn(&mut M::State, &Path<'_>) -> Flow<()>,
    ) {
        self.run_paths(origin, &step(), &body);
    }
}

impl<'a, M: Model, T: Tracer> Detailed<'a, M, T> {
    /// A stepper that tries every step from `old`, and explains nothing.
    pub(super) fn new(
        old: &'a M::State,
        observer: &'a mut dyn FnMut(Attempt<M::Step, M::State>) -> ControlFlow<()>,
    ) -> Self {
        Self {
            old,
            state: old.clone(),
            observer,
            is_explaining: false,
            focus: Focus::of_kinds(0..usize::MAX, None),
            filter: None,
            offers: None,
            progress: Progress::default(),
            tracer: PhantomData,
        }
    }

    /// Runs the successor function once.
    pub(super) fn try_steps(&mut self, env: &M::Env) -> Result<(), Fault> {
        guard(|| T::run(|| M::steps(env, self)))
    }

    /// Reports that the given step isn't offered at all.
    #[cold]
    fn refuse_given(&mut self, refusal: &dyn Fn() -> Refusal) {
        if !self.is_explaining {
            return;
        }
        if let Some((_, refused)) = self.focus.pattern {
            refused(refusal());
        } else if let Some(step) = self.focus.step {
            let origin = Origin {
                kind: self.focus.kinds.start as u32,
                instance: 0,
            };
            let outcome = Outcome::Refused(refusal(), self.old.clone());
            self.report(step, origin, Notes::default(), outcome, None);
        }
    }

    #[inline(never)]
    fn run_paths(
        &mut self,
        origin: Origin,
        step: &M::Step,
        body: &dyn Fn(&mut M::State, &Path<'_>) -> Flow<()>,
    ) {
        if let Some(offers) = &mut self.offers {
            return offers.add(&step.datum(), self.focus.me.is_some());
        }
        let is_admitted = || self.filter.is_none_or(|admits| T::run(|| admits(step)));
        if self.progress.is_repeating() || !is_admitted() {
            return;
        }
        let store = PathStore::default();
        let mut path = Path::first(&store, self.is_explaining);
        while !self.focus.kinds.is_empty() {
            let listener = Listener::start(self.is_explaining);
            let mut run = || guard(|| T::run(|| body(&mut self.state, &path)));
            let ((flow, footprint), heard) = if T::RECORDS {
                let ((flow, footprint), heard) = listen(self.is_explaining, || record(run));
                ((flow, Some(footprint)), heard)
            } else {
                ((run(), None), None)
            };
            let mut notes = path.take_notes();
            if let Some(Refusal::Await { why, .. }) = &mut notes.refusal {
                *why = heard.map(Box::new);
            }
            notes.traffic = listener.finish();
            notes.arms = path.take_arms().to_set();
            let can_go_on = matches!(flow, Ok(_) | Err(Fault::Panic(_)));
            let untouched = path.take_written() == 0 && notes.refusal.is_none();
            if !(untouched && matches!(flow, Ok(Err(_)))) {
                let state = std::mem::replace(&mut self.state, self.old.clone());
                let outcome = match flow {
                    Ok(Ok(())) => Some(Outcome::Reached(state)),
                    Ok(Err(_)) => notes
                        .refusal
                        .take()
                        .map(|refusal| Outcome::Refused(refusal, state)),
                    Err(fault) => Some(Outcome::Failed(fault)),
                };
                if let Some(outcome) = outcome {
                    self.report(step, origin, notes, outcome, footprint);
                }
            }
            if !(can_go_on && path.advance()) {
                break;
            }
        }
    }

    /// Tells the observer of one path. `of_body` is the footprint of the step's own code.
    fn report(
        &mut self,
        step: &M::Step,
        origin: Origin,
        notes: Notes,
        outcome: Outcome<M::State>,
        of_body: Option<Footprint>,
    ) {
        if self.focus.kinds.is_empty() {
            return;
        }
        let mut footprint = of_body;
        if T::RECORDS {
            footprint.get_or_insert_default().add(&preconditions());
        }
        let attempt = Attempt {
            step: step.clone(),
            origin,
            choices: notes.choices,
            traffic: notes.traffic,
            arms: notes.arms,
            outcome,
            footprint,
        };
        // The observer runs in a recording of its own, so that later steps don't get its reads.
        if T::run(|| (self.observer)(attempt)).is_break() {
            self.focus.kinds = 0..0;
        }
    }
}
