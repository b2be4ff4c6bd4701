//! The successor function in its detailed form, for replaying, matching and explaining.

use std::any::Any;
use std::ops::{ControlFlow, Range};

use super::detailed::{Detailed, Focus, Progress};
use super::stepper::Origin;
use crate::Model;
use crate::guard::fault::{Fault, guard, raise};
use crate::model::info::Site;
use crate::value::datum::Datum;

/// Which steps to try.
pub(crate) enum Select<'a, M: Model> {
    All,
    /// This one, without enumerating the others.
    Given(&'a M::Step),
    Where(&'a dyn Fn(&M::Step) -> bool),
    /// The steps of these kinds, by the instance with this id if there is one.
    Kinds(Range<usize>, Option<&'a dyn Any>),
}

/// One path of one step.
pub(crate) struct Attempt<M: Model> {
    pub(crate) step: M::Step,
    /// Its instance is meaningful only where all instances were tried.
    pub(crate) origin: Origin,
    /// Empty unless explaining.
    pub(crate) choices: Vec<Chosen>,
    pub(crate) outcome: Outcome<M>,
}

pub(crate) enum Outcome<M: Model> {
    /// The successor, which may equal the old state.
    Reached(M::State),
    /// Why the path doesn't happen, and the variables as they were then. Only when explaining.
    Refused(Refusal, M::State),
    /// The path panicked, and the step's other paths are still tried; or the step ran away.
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
/// Under `Select::Where`, the other actions are still tried after a panic, and the first is returned.
pub(crate) fn attempt<M: Model>(
    env: &M::Env,
    old: &M::State,
    select: Select<'_, M>,
    explain: bool,
    observer: &mut dyn FnMut(Attempt<M>) -> ControlFlow<()>,
) -> Result<(), Fault> {
    let mut state = old.clone();
    let (mut focus, mut filter) = (Focus::all(), None);
    match select {
        Select::All => {}
        Select::Where(admits) => filter = Some(admits),
        Select::Kinds(kinds, me) => {
            focus = Focus {
                kinds,
                me,
                step: None,
            }
        }
        Select::Given(step) => {
            let (kind, me) = M::locate(step);
            focus = Focus {
                kinds: kind..kind + 1,
                me,
                step: Some(step),
            };
        }
    }
    let mut stepper = Detailed {
        old,
        state: &mut state,
        is_explaining: explain,
        focus,
        filter,
        observer,
        progress: Progress::default(),
    };
    let first = guard(|| M::steps(env, &mut stepper));
    let mut has_panicked = matches!(first, Err(Fault::Panic(_)));
    while has_panicked && filter.is_some() && stepper.progress.pass_over_last() {
        match guard(|| M::steps(env, &mut stepper)) {
            Err(Fault::Panic(_)) => {}
            Err(fault) => return Err(fault),
            Ok(()) => has_panicked = false,
        }
    }
    first
}

/// `enabled!`: whether some step of these kinds has a path that doesn't block.
pub fn enabled<M: Model>(
    env: &M::Env,
    state: &M::State,
    kinds: Range<usize>,
    me: Option<&dyn Any>,
) -> bool {
    let mut found = false;
    let tried = attempt::<M>(
        env,
        state,
        Select::Kinds(kinds, me),
        false,
        &mut |attempt| {
            if let Outcome::Failed(fault) = attempt.outcome {
                raise(fault);
            }
            found = true;
            ControlFlow::Break(())
        },
    );
    tried.unwrap_or_else(|fault| raise(fault));
    found
}
