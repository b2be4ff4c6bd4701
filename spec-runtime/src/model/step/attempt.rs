//! The successor function in its detailed form, for replaying, matching and explaining.

use std::any::Any;
use std::ops::{ControlFlow, Range};

use super::detailed::{Detailed, Focus, Offers};
use super::pattern::Pattern;
use super::stepper::Origin;
use crate::Model;
use crate::guard::fault::Fault;
use crate::guard::limits::{StepLimits, with_limits};
use crate::model::footprint::reasons::Why;
use crate::model::footprint::{Footprint, Tracer, Untraced};
use crate::model::info::Site;
use crate::parts::traffic::Traffic;
use crate::tables::SmallSet;
use crate::value::datum::Datum;

/// Which steps to try.
pub(crate) enum Select<'a, M: Model> {
    All,
    /// Just this step, which is found without enumerating the others.
    Given(&'a M::Step),
    /// The steps that fit a pattern. A refusal that comes before there is a step to name, such as
    /// of a given argument, goes to the function when explaining.
    Like(&'a Pattern, &'a dyn Fn(Refusal)),
    Where(&'a dyn Fn(&M::Step) -> bool),
    /// The steps of these kinds, by the instance with this id if there is one.
    Kinds(Range<usize>, Option<&'a dyn Any>),
}

/// One path of one step.
pub(crate) struct Attempt<Step, State> {
    pub(crate) step: Step,
    /// The step's kind and instance. The instance is meaningful only if all instances were tried.
    pub(crate) origin: Origin,
    /// The path's choices, which are noted only when explaining.
    pub(crate) choices: Vec<Chosen>,
    /// What the path did with networks, which is also noted only when explaining.
    pub(crate) traffic: Vec<Traffic>,
    /// The arms that the path passed through.
    pub(crate) arms: SmallSet,
    pub(crate) outcome: Outcome<State>,
    /// If the attempt is traced, what the path read and wrote. The reads include those of its
    /// process's `pc` and of its arguments' choices.
    pub(crate) footprint: Option<Footprint>,
}

pub(crate) enum Outcome<State> {
    /// The successor, which may equal the old state.
    Reached(State),
    /// Why the path doesn't happen, and the variables as they were then. Such a path is reported
    /// only when explaining.
    Refused(Refusal, State),
    /// The path panicked or hit a limit. After a panic, the step's other paths are still tried.
    Failed(Fault),
}

/// An answer that a path gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Chosen {
    /// The branch of an `either`, counted from 1.
    Branch { number: usize, line: u32 },
    /// The value of a `with`, whose site is `PATTERN in CHOICES`.
    Value { site: &'static Site, value: Datum },
}

/// Why a path doesn't happen.
#[derive(Clone, Debug)]
pub(crate) enum Refusal {
    /// A conjunct of an `await` is false, or a `with` pattern doesn't match. The values are the
    /// text and `Debug` form of the operands that aren't literals.
    Await {
        site: &'static Site,
        values: Vec<(&'static str, String)>,
        /// Only a traced attempt has this.
        why: Option<Box<Why>>,
    },
    /// A `with` has nothing to choose from.
    NoChoice { site: &'static Site },
    /// A given step's argument isn't among the action's choices.
    NotOffered { site: &'static Site, value: Datum },
    /// A given step's process is at another label.
    Elsewhere { label: Datum },
    /// A given step's process has no instance with that id.
    NoInstance,
}

/// Tries the selected steps from `old`, and tells `observer` of each path until it breaks.
///
/// An error is a fault outside any one path: in an action's choices, `Select::Where` or `observer`.
/// Under `Select::Where`, the other actions are still tried after a panic, and the first panic is
/// returned.
///
/// If `T` is traced, each [`Attempt`] has its footprint. Any recording under way then gets all that
/// was touched, also by the paths and choices that `observer` isn't told of.
pub(crate) fn attempt<M: Model, T: Tracer>(
    env: &M::Env,
    old: &M::State,
    select: Select<'_, M>,
    explain: bool,
    observer: &mut dyn FnMut(Attempt<M::Step, M::State>) -> ControlFlow<()>,
) -> Result<(), Fault> {
    let mut stepper = Detailed::<M, T>::new(old, observer);
    stepper.is_explaining = explain;
    match select {
        Select::All => {}
        Select::Where(admits) => stepper.filter = Some(admits),
        Select::Given(step) => stepper.focus = Focus::on(step),
        Select::Like(pattern, refused) => stepper.focus = Focus::like(pattern, refused),
        Select::Kinds(kinds, me) => stepper.focus = Focus::of_kinds(kinds, me),
    }
    let first = stepper.try_steps(env);
    let mut has_panicked = matches!(first, Err(Fault::Panic(_)));
    while has_panicked && stepper.filter.is_some() && stepper.progress.skip_last() {
        match stepper.try_steps(env) {
            Err(Fault::Panic(_)) => {}
            Err(fault) => return Err(fault),
            Ok(()) => has_panicked = false,
        }
    }
    first
}

/// How many of an argument's choices [`on_offer`] looks at.
const MAX_OFFERS: u64 = 8;

/// The first values that the argument's choices at `site` offer, where the action's earlier
/// arguments are those of `step`. The flag says whether those are all of the values.
pub(crate) fn on_offer<M: Model>(
    env: &M::Env,
    state: &M::State,
    step: &M::Step,
    site: &'static Site,
) -> (Vec<Datum>, bool) {
    // The list is cut short by unwinding.
    if cfg!(panic = "abort") {
        return (Vec::new(), false);
    }
    let mut ignore = |_| ControlFlow::Continue(());
    let mut stepper = Detailed::<M, Untraced>::new(state, &mut ignore);
    stepper.focus = Focus::on(step);
    stepper.offers = Some(Offers {
        site,
        position: None,
        values: Vec::new(),
    });
    let limits = StepLimits {
        paths: MAX_OFFERS,
        ..StepLimits::DEFAULT
    };
    // The first pass learns which argument the site belongs to, and the second tries its choices.
    let passes = || stepper.try_steps(env).and_then(|()| stepper.try_steps(env));
    let is_all = with_limits(limits, passes).is_ok();
    let values = stepper.offers.map(|offers| offers.values);
    (values.unwrap_or_default(), is_all)
}
