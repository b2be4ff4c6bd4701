//! Matching a log against a spec.

mod agenda;
mod batch;
mod explain;
pub(crate) mod follow;
mod journal;
mod judge;
mod matcher;
mod offers;
mod outcomes;
mod point;
mod relevance;
pub(crate) mod report;
mod requests;
mod search;
mod selection;
mod trail;
pub(crate) mod tree;
mod walker;

use std::fmt::{self, Debug, Formatter};

pub use batch::LogBatch;
pub use matcher::{Matched, Matcher, Mismatch};
pub(crate) use outcomes::outcomes;
pub use report::{LogReport, LogVerdict};
pub(crate) use requests::Requests;

use crate::{DotError, Log, Model};

type Mapping<'a, M, E> = dyn Fn(&E, &Matcher<M>) -> Matched + 'a;
type StepFilter<'a, M> = dyn Fn(&<M as Model>::Step) -> bool + 'a;
type StateFilter<'a, M> = dyn Fn(&<M as Model>::State) -> bool + 'a;

/// Decides whether logs of events `E` are behaviours of a spec. [`Model::validator`] makes one.
///
/// Invariants and transitions must hold along the behaviour. Constraints, `reachable` and temporal
/// properties play no part.
#[must_use = "a validator does nothing until it is run"]
pub struct Validator<'a, M: Model, E> {
    spec: M,
    mapping: Box<Mapping<'a, M, E>>,
    hidden: Vec<Box<StepFilter<'a, M>>>,
    initially: Vec<Box<StateFilter<'a, M>>>,
    starts: Option<Vec<M::State>>,
    only: Option<Vec<String>>,
    all_orders: bool,
    budget: Option<u64>,
}

impl<'a, M: Model, E> Validator<'a, M, E> {
    pub(crate) fn new(spec: M, mapping: Box<Mapping<'a, M, E>>) -> Self {
        Self {
            spec,
            mapping,
            hidden: Vec::new(),
            initially: Vec::new(),
            starts: None,
            only: None,
            all_orders: false,
            budget: None,
        }
    }

    /// Lets any number of the steps that `filter` admits happen, unlogged, before each event.
    /// A further call hides further steps.
    ///
    /// It costs a state in memory for each event. If these steps can go on for ever through new
    /// states, a log can still be accepted, but a wrong one is only ever incomplete.
    pub fn hidden(mut self, filter: impl Fn(&M::Step) -> bool + 'a) -> Self {
        self.hidden.push(Box::new(filter));
        self
    }

    /// Begins only in the initial states that `filter` admits. A further call narrows them further.
    pub fn initially(mut self, filter: impl Fn(&M::State) -> bool + 'a) -> Self {
        self.initially.push(Box::new(filter));
        self
    }

    /// Begins in any of these states, in place of the spec's initial ones. Nothing checks that the
    /// spec can reach them, so the report marks the start as assumed.
    pub fn starting_from(mut self, states: impl IntoIterator<Item = M::State>) -> Self {
        self.starts = Some(states.into_iter().collect());
        self
    }

    /// Checks just these invariants and transitions, and the report names the others. A further
    /// call adds to them. Any other name is an error, and a step that panics is still a violation.
    pub fn only(mut self, properties: impl IntoIterator<Item: AsRef<str>>) -> Self {
        let names = properties.into_iter().map(|name| name.as_ref().to_owned());
        self.only.get_or_insert_default().extend(names);
        self
    }

    /// Whether a [causal](Log::causal) log may be refused only once every order is ruled out,
    /// and is incomplete otherwise. There can be exponentially many orders, so by default they
    /// get a small budget, and the report says whether it sufficed.
    pub fn all_orders(mut self, insist: bool) -> Self {
        self.all_orders = insist;
        self
    }

    /// The most work to spend without getting further in the log, before giving up as incomplete.
    ///
    /// A unit is an initial state, a run of the mapping, a choice, or a path of a step. The default
    /// is a million, and 20 more for each event.
    pub fn budget(mut self, units: u64) -> Self {
        self.budget = Some(units);
        self
    }

    /// Looks for a behaviour of the spec that explains the whole log.
    pub fn run(&self, log: &Log<E>) -> LogReport
    where
        E: Debug,
    {
        judge::judge(self, log, Requests::of_program())
    }

    /// Validates a log, and gives what was tried before it was rejected, in Graphviz's DOT
    /// language. It covers as many of the last 50 events as fit in 1,000 arrows.
    ///
    /// # Errors
    ///
    /// If the log isn't rejected, or the rejected event alone needs more arrows.
    pub fn to_dot(&self, log: &Log<E>) -> Result<String, DotError>
    where
        E: Debug,
    {
        let requests = Requests {
            tree: true,
            ..Requests::of_program()
        };
        judge::judge(self, log, requests).dot()
    }
}

impl<M: Model, E> Debug for Validator<'_, M, E> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.debug_struct("Validator")
            .field("spec", &self.spec)
            .finish_non_exhaustive()
    }
}
