//! The one trait that joins a spec to everything that runs it.

pub(crate) mod footprint;
pub(crate) mod formula;
pub(crate) mod info;
pub(crate) mod settings;
pub(crate) mod slots;
pub(crate) mod step;

use std::any::Any;

use crate::model::step::path::{Flow, Path};
use crate::model::step::stepper::{Origin, Stepper};
use crate::value::Keys;
use crate::value::datum::Datum;
use crate::value::stored::Stored;
use crate::{
    Behaviour, CheckReport, Checker, DotError, Matched, Matcher, Replay, Simulator, StateMachine,
    StepLine, Stop, Tour, Validator, Value,
};
use footprint::{Tracer, Untraced};
use formula::Claim;
use info::{Signature, Site, SpecInfo};
use slots::{Loader, Splicer, Storer};

/// A spec with its constants chosen. `spec!` implements this for the module's `Spec`.
pub trait Model: Value {
    /// The values of all variables.
    type State: Value;

    /// A label or action, with the process that takes it and its arguments.
    type Step: Value;

    /// Checks every property, and for deadlock, on all cores.
    fn check(&self) -> CheckReport<Self> {
        self.checker().run()
    }

    /// A model checker for this spec, to be configured and then run.
    fn checker<'a>(&self) -> Checker<'a, Self> {
        Checker::new(self)
    }

    /// Random walks through this spec, to be configured and then run.
    fn simulator(&self) -> Simulator<Self> {
        Simulator::new(self.clone())
    }

    /// A tour of every transition of this spec, for driving an implementation.
    fn tour(&self) -> Tour<Self> {
        Tour::new(self.clone())
    }

    /// A replay of a saved behaviour, to be run or driven. It has these constants;
    /// [`Behaviour::spec`] gives the saved ones.
    fn replay<'a>(&self, behaviour: &'a Behaviour) -> Replay<'a, Self> {
        Replay::new(self.clone(), behaviour)
    }

    /// A validator of logs, to be configured and then run. `mapping` says which steps explain an
    /// event.
    fn validator<'a, E>(
        &self,
        mapping: impl Fn(&E, &Matcher<Self>) -> Matched + 'a,
    ) -> Validator<'a, Self, E> {
        Validator::new(self, Box::new(mapping))
    }

    /// A validator of logs whose lines name this spec's steps and variables, and so need no
    /// mapping. It takes the lines in the order of their clocks, if they have any.
    fn step_validator<'a>(&self) -> Validator<'a, Self, StepLine<Self>> {
        Validator::of_steps(self)
    }

    /// A server for stepping through this spec in a browser, to be configured and then run. It needs
    /// the `explorer` feature.
    #[cfg(feature = "explorer")]
    fn explorer(&self) -> crate::Explorer<Self> {
        crate::Explorer::new(self)
    }

    /// Every state and transition within the constraints, in Graphviz's DOT language. It marks the
    /// states that are initial, break an invariant, deadlock, or have a step that panics.
    ///
    /// # Errors
    ///
    /// If there are more than 1,000 states or 5,000 transitions, or the spec can't be explored.
    fn to_dot(&self) -> Result<String, DotError> {
        crate::render::state_graph(&crate::machine::Spec::of(self))
    }

    /// The spec's initial states, steps and properties, for a search of your own.
    ///
    /// # Errors
    ///
    /// If an `assume` is false, or working out the constants fails.
    fn machine(&self) -> Result<StateMachine<Self>, Stop> {
        StateMachine::new(self)
    }

    /// The constants and what is derived from them.
    #[doc(hidden)]
    type Env: Value;

    #[doc(hidden)]
    const INFO: &'static SpecInfo;

    /// The constants as the spec declares them.
    #[doc(hidden)]
    fn defaults() -> Self;

    /// Sets the constant at this index of [`SpecInfo::constants`].
    #[doc(hidden)]
    fn set(spec: &mut Self, constant: usize, json: &serde_json::Value) -> Result<(), String>;

    /// Derives the `let` constants, or gives the `assume` that fails.
    #[doc(hidden)]
    fn prepare(spec: &Self) -> Result<Self::Env, &'static Site>;

    /// The initial state that `path` chooses.
    #[doc(hidden)]
    fn initial(env: &Self::Env, path: &Path<'_>) -> Flow<Self::State>;

    /// The successor function: offers every step from one state to the stepper.
    #[doc(hidden)]
    fn steps<'a, T: Tracer>(env: &Self::Env, stepper: &mut impl Stepper<'a, Self, Tracer = T>);

    /// The signature of each kind of step. It is apart from [`Self::INFO`] so that the code which
    /// reads each type is compiled only where it is needed.
    #[doc(hidden)]
    fn step_signatures() -> &'static [Signature];

    /// A step's kind, and the id of the process instance that takes it.
    #[doc(hidden)]
    fn locate(step: &Self::Step) -> (usize, Option<&dyn Any>);

    /// Evaluates the property at this index of [`SpecInfo::properties`], which must not be
    /// temporal. A property of a single state ignores `old`.
    #[doc(hidden)]
    #[inline(always)]
    fn test(env: &Self::Env, property: usize, old: &Self::State, state: &Self::State) -> bool {
        Self::evaluate::<Untraced>(env, property, old, state)
    }

    /// The generated code behind [`Self::test`] and `test_with`.
    #[doc(hidden)]
    fn evaluate<T: Tracer>(
        env: &Self::Env,
        property: usize,
        old: &Self::State,
        state: &Self::State,
    ) -> bool;

    /// Adds a temporal property's formula, once for each combination of its arguments.
    #[doc(hidden)]
    fn claims(env: &Self::Env, property: usize, claims: &mut Vec<Claim<Self>>);

    /// Evaluates the watch at this index of [`SpecInfo::watches`].
    #[doc(hidden)]
    fn watch_value(env: &Self::Env, watch: usize, state: &Self::State) -> Datum;

    /// Whether there are processes, all have bodies, and all are `Done`.
    #[doc(hidden)]
    fn terminated(state: &Self::State) -> bool;

    /// Narrows the mask of variables that a step may have written to those that it changed.
    ///
    /// A mask's low half has a bit for each global, and its high half one for each variable of the
    /// process that takes the step. The last bit of a half stands for all later variables too.
    /// For a top-level action, the high half has a bit for each process.
    #[doc(hidden)]
    fn changed(old: &Self::State, state: &Self::State, origin: Origin, written: u64) -> u64;

    /// Restores the variables that a step may have written.
    #[doc(hidden)]
    fn undo(old: &Self::State, state: &mut Self::State, origin: Origin, written: u64);

    /// Has each variable report its reads to this thread's recordings.
    #[doc(hidden)]
    fn watch_variables(state: &mut Self::State);

    /// Copies one part of `from`, or some of its entries. Returns whether it could.
    #[doc(hidden)]
    fn graft(state: &mut Self::State, from: &Self::State, part: usize, keys: Keys<'_>) -> bool;

    /// The variable at this index of [`SpecInfo::variables`], of the instance at this position.
    #[doc(hidden)]
    fn stored_variable(state: &Self::State, variable: usize, instance: usize) -> &dyn Stored;

    /// As [`Self::stored_variable`], to change it.
    #[doc(hidden)]
    fn stored_variable_mut(
        state: &mut Self::State,
        variable: usize,
        instance: usize,
    ) -> &mut dyn Stored;

    /// Encodes every slot of a state.
    #[doc(hidden)]
    fn store(state: &Self::State, storer: &mut Storer<'_>);

    /// Encodes the slots that hold the variables which a step changed.
    #[doc(hidden)]
    fn splice(state: &Self::State, origin: Origin, changed: u64, splicer: &mut Splicer<'_>);

    /// Decodes every slot into two equal states that have the same process ids.
    #[doc(hidden)]
    fn load(state: &mut Self::State, copy: &mut Self::State, loader: &mut Loader<'_>);
}

/// As [`Model::test`]. If `T` is traced, any recording under way gets the slots that the property
/// reads. A read through `old!` counts as a read of the same slot.
#[inline]
pub(crate) fn test_with<M: Model, T: Tracer>(
    env: &M::Env,
    property: usize,
    old: &M::State,
    state: &M::State,
) -> bool {
    T::run(|| M::evaluate::<T>(env, property, old, state))
}
