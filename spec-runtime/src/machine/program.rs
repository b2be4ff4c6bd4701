//! The only interface to a spec's generated code. Everything here is compiled for each spec, so it
//! does nothing but convert types.

use std::marker::PhantomData;
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::Arc;

use serde_json::Value as Json;

use super::{AnyValue, State, Step};
use crate::Model;
use crate::control::{CheckError, Stop};
use crate::guard::fault::Fault;
use crate::model::footprint::{Traced, Tracer, Untraced};
use crate::model::formula::{Formula, Lookahead};
use crate::model::info::{Site, SpecInfo};
use crate::model::slots::store;
use crate::model::step::attempt::{self, Refusal};
use crate::model::step::pattern::Pattern;
use crate::model::step::start::{Unprepared, initial_states, prepare};
use crate::model::test_with;
use crate::text::{SpecLine, bindings};
use crate::value::datum::Datum;
use crate::value::symmetry::Outline;
use crate::value::{Keys, Repr};

type Prepare = fn(&dyn AnyValue) -> Result<Box<dyn Program>, Unprepared>;

/// A spec with its constants chosen.
#[derive(Clone)]
pub(crate) struct Spec {
    pub(crate) info: &'static SpecInfo,
    pub(crate) constants: Arc<dyn AnyValue>,
    /// The states that are assumed in place of the initial ones.
    pub(crate) starts: Option<Arc<[State]>>,
    prepare: Prepare,
}

// The constants are never changed, so a panic can't leave them half-written.
impl UnwindSafe for Spec {}
impl RefUnwindSafe for Spec {}

impl Spec {
    pub(crate) fn of<M: Model>(spec: &M) -> Self {
        Self::with_tracer::<M, Untraced>(spec)
    }

    /// With `Traced`, each [`Attempt`] has its footprint, and `footprint::record` works on steps,
    /// properties and mappings.
    pub(crate) fn with_tracer<M: Model, T: Tracer>(spec: &M) -> Self {
        Self {
            info: M::INFO,
            constants: Arc::new(spec.clone()),
            starts: None,
            prepare: |spec| {
                let env = Arc::new(prepare::<M>(spec.typed())?);
                Ok(Box::new(Typed::<M, T>(env, PhantomData)))
            },
        }
    }

    /// Derives the `let` constants, and checks the assumptions.
    pub(super) fn prepare(&self) -> Result<Box<dyn Program>, Stop> {
        (self.prepare)(&*self.constants).map_err(|unprepared| match unprepared {
            Unprepared::Assumption(site) => Stop::Error(CheckError::Assumption {
                condition: site.text,
                file: self.info.file_of(site.line),
                line: SpecLine(site.line).number(),
            }),
            Unprepared::Fault(fault) => fault.into(),
        })
    }

    /// Each constant as `name = value`.
    pub(crate) fn settings(&self) -> Vec<String> {
        bindings(self.constants.to_datum().fields())
    }
}

pub(crate) type StepFilter<'a> = dyn Fn(&dyn AnyValue) -> bool + 'a;

#[derive(Clone, Copy)]
pub(crate) enum Select<'a> {
    All,
    /// Only this step, without enumerating the others.
    Given(&'a Step),
    /// Only the steps that fit, without enumerating what the pattern gives. When explaining, the
    /// function is told if the process or a given argument rules them out.
    Like(&'a Pattern, &'a dyn Fn(Refusal)),
    Where(&'a StepFilter<'a>),
    /// Only the steps of this kind.
    Kind(usize),
}

pub(crate) type Attempt = attempt::Attempt<Step, State>;
pub(crate) type Outcome = attempt::Outcome<State>;

/// The step that changes a state next, and the state that it leads to.
pub(crate) type Next<'a> = (Option<&'a Step>, &'a dyn AnyValue);

type Test = dyn Fn(&dyn AnyValue, Next<'_>) -> bool + Send + Sync;

/// A condition within a temporal formula. It is given a state, and the step that changes it next.
pub(crate) struct Predicate {
    pub(crate) text: String,
    pub(crate) lookahead: Lookahead,
    pub(crate) test: Box<Test>,
}

/// A temporal property's arguments, and its formula for them.
pub(crate) type Instantiation = (Vec<(&'static str, Datum)>, Formula<Predicate>);

/// A spec's code, with its constants worked out. A method that returns no `Fault` may unwind.
pub(crate) trait Program: Send + Sync {
    /// Gives `visit` each initial state, in a fixed order, until it breaks. A state may come twice.
    fn initial_states(&self, visit: &mut dyn FnMut(State) -> ControlFlow<()>) -> Result<(), Fault>;

    /// Tells `observer` of each path of the selected steps, until it breaks. An error is a fault
    /// outside any one path, such as in an action's choices.
    fn attempt(
        &self,
        from: &State,
        select: Select<'_>,
        explain: bool,
        observer: &mut dyn FnMut(Attempt) -> ControlFlow<()>,
    ) -> Result<(), Fault>;

    /// The first values that `site` offers as an argument of `step`, and whether those are all.
    fn on_offer(&self, from: &State, step: &Step, site: &'static Site) -> (Vec<Datum>, bool);

    /// The first of these properties that is false. If `old` is `None`, `state` is used for it.
    fn first_false(
        &self,
        properties: &[usize],
        old: Option<&dyn AnyValue>,
        state: &dyn AnyValue,
    ) -> Option<usize>;

    /// A temporal property's formula, once for each combination of its arguments.
    fn formulas(&self, property: usize) -> Vec<Instantiation>;

    fn is_terminated(&self, state: &dyn AnyValue) -> bool;

    fn watch(&self, watch: usize, state: &dyn AnyValue) -> Datum;

    /// `onto`, with one part as it is in `from`, or only the entries of it that `keys` picks. It is
    /// `None` if the part has no such entries, or this isn't the traced copy of the spec.
    fn graft(&self, onto: &State, from: &State, part: usize, keys: Keys<'_>) -> Option<State>;

    /// Appends the encoding that a search keeps, which leaves out the ids of processes.
    fn store(&self, state: &dyn AnyValue, out: &mut Vec<u8>);

    /// The step that a saved behaviour holds as this JSON.
    fn read_step(&self, json: &Json) -> Result<Step, String>;

    /// Adds the constants and these steps to `outline`.
    fn outline(&self, spec: &Spec, steps: &[Step], outline: &mut Outline);

    /// The traced copy of the same code, which can say why a condition is false.
    fn traced(&self) -> Box<dyn Program>;

    fn env(&self) -> &dyn AnyValue;
}

struct Typed<M: Model, T>(Arc<M::Env>, PhantomData<fn() -> T>);

impl<M: Model, T: Tracer> Program for Typed<M, T> {
    fn initial_states(&self, visit: &mut dyn FnMut(State) -> ControlFlow<()>) -> Result<(), Fault> {
        initial_states::<M>(&self.0, &mut |state| visit(State::new::<M>(state)))
    }

    fn attempt(
        &self,
        from: &State,
        select: Select<'_>,
        explain: bool,
        observer: &mut dyn FnMut(Attempt) -> ControlFlow<()>,
    ) -> Result<(), Fault> {
        let admits;
        let (typed, given) = match select {
            Select::All => (attempt::Select::All, None),
            Select::Given(step) => (attempt::Select::Given(step.value().typed()), Some(step)),
            Select::Like(pattern, refused) => (attempt::Select::Like(pattern, refused), None),
            Select::Kind(kind) => (attempt::Select::Kinds(kind..kind + 1, None), None),
            Select::Where(filter) => {
                admits = move |step: &M::Step| filter(step);
                (attempt::Select::Where(&admits), None)
            }
        };
        attempt::attempt::<M, T>(
            &self.0,
            from.value().typed(),
            typed,
            explain,
            &mut |tried| {
                observer(Attempt {
                    step: given.cloned().unwrap_or_else(|| Step::new::<M>(tried.step)),
                    origin: tried.origin,
                    choices: tried.choices,
                    traffic: tried.traffic,
                    arms: tried.arms,
                    footprint: tried.footprint,
                    outcome: match tried.outcome {
                        attempt::Outcome::Reached(state) => {
                            Outcome::Reached(State::new::<M>(state))
                        }
                        attempt::Outcome::Refused(refusal, state) => {
                            Outcome::Refused(refusal, State::new::<M>(state))
                        }
                        attempt::Outcome::Failed(fault) => Outcome::Failed(fault),
                    },
                })
            },
        )
    }

    fn on_offer(&self, from: &State, step: &Step, site: &'static Site) -> (Vec<Datum>, bool) {
        attempt::on_offer::<M>(&self.0, from.value().typed(), step.value().typed(), site)
    }

    fn first_false(
        &self,
        properties: &[usize],
        old: Option<&dyn AnyValue>,
        state: &dyn AnyValue,
    ) -> Option<usize> {
        let state = state.typed();
        let old = old.map_or(state, |old| old.typed());
        let is_false = |property: &usize| !test_with::<M, T>(&self.0, *property, old, state);
        properties.iter().copied().find(is_false)
    }

    fn formulas(&self, property: usize) -> Vec<Instantiation> {
        let mut formulas = Vec::new();
        if const { M::INFO.has_temporal() } {
            let mut claims = Vec::new();
            M::claims(&self.0, property, &mut claims);
            for claim in claims {
                let formula = claim.formula.map(&mut |predicate| {
                    let env = Arc::clone(&self.0);
                    Predicate {
                        text: predicate.text,
                        lookahead: predicate.lookahead,
                        test: Box::new(move |state, (step, target)| {
                            let step = step.map(|it| it.value().typed());
                            (predicate.test)(&env, state.typed(), target.typed(), step)
                        }),
                    }
                });
                formulas.push((claim.arguments, formula));
            }
        }
        formulas
    }

    fn is_terminated(&self, state: &dyn AnyValue) -> bool {
        M::terminated(state.typed())
    }

    fn watch(&self, watch: usize, state: &dyn AnyValue) -> Datum {
        M::watch_value(&self.0, watch, state.typed())
    }

    fn graft(&self, onto: &State, from: &State, part: usize, keys: Keys<'_>) -> Option<State> {
        if const { !T::RECORDS } {
            return None;
        }
        let mut state = onto.typed();
        M::graft(&mut state, from.value().typed(), part, keys).then(|| State::new::<M>(state))
    }

    fn store(&self, state: &dyn AnyValue, out: &mut Vec<u8>) {
        store::<M>(state.typed(), out);
    }

    fn read_step(&self, json: &Json) -> Result<Step, String> {
        M::Step::from_json(json).map(Step::new::<M>)
    }

    fn outline(&self, spec: &Spec, steps: &[Step], outline: &mut Outline) {
        spec.constants.typed::<M>().outline(0, outline);
        for step in steps {
            step.value().typed::<M::Step>().outline(0, outline);
        }
    }

    fn traced(&self) -> Box<dyn Program> {
        Box::new(Typed::<M, Traced>(Arc::clone(&self.0), PhantomData))
    }

    fn env(&self) -> &dyn AnyValue {
        &*self.0
    }
}
