//! The reasons for which a run ends without a verdict.

use std::path::PathBuf;

use super::Limit;
use crate::text::{Advice, Excerpt, Plain, suggestion};

/// Why a run, or a question to a [`StateMachine`](crate::StateMachine), has no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Stop {
    /// The run reached a limit.
    #[error("{0}")]
    Limit(Limit),
    /// The spec, the mapping or the options are at fault.
    #[error(transparent)]
    Error(#[from] CheckError),
}

impl Stop {
    pub(crate) fn limit(&self) -> Option<&Limit> {
        match self {
            Self::Limit(limit) => Some(limit),
            Self::Error(_) => None,
        }
    }

    pub(crate) fn error(&self) -> Option<&CheckError> {
        match self {
            Self::Limit(_) => None,
            Self::Error(error) => Some(error),
        }
    }
}

impl From<Limit> for Stop {
    fn from(limit: Limit) -> Self {
        Self::Limit(limit)
    }
}

/// Why a run gives no verdict.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum CheckError {
    /// `only` was given a name that the spec has no property for.
    #[error("this run has no property named {name:?}; expected one of {}", .known.join(", "))]
    #[non_exhaustive]
    UnknownProperty {
        /// The unknown name.
        name: String,
        /// The names that `only` accepts.
        known: Vec<&'static str>,
    },
    /// `witness` was given a name that the spec has no `reachable` for.
    #[error("the spec has no `reachable` named {name:?}; {}", suggestion(.name, &Vec::from_iter(.known.iter().map(|it| (*it).to_owned()))))]
    #[non_exhaustive]
    UnknownReachable {
        /// The unknown name.
        name: String,
        /// The spec's `reachable`s.
        known: Vec<&'static str>,
    },
    /// `weight`, `faults` or `outputs` was given a name that the spec has no step for.
    #[error("the spec has no label or action named {name:?}; {}", suggestion(.name, .known))]
    #[non_exhaustive]
    UnknownStep {
        /// The unknown name.
        name: String,
        /// The spec's labels and actions.
        known: Vec<String>,
    },
    /// An `assume` is false of these constants.
    #[error("`assume {condition}` is false ({file}:{line})")]
    #[non_exhaustive]
    Assumption {
        /// The condition, as written.
        condition: &'static str,
        /// The source file of the `assume`.
        file: &'static str,
        /// The source line of the `assume`.
        line: u32,
    },
    /// Working out the constants or the initial states failed, for this reason.
    #[error("the spec can't start: {0}")]
    Setup(String),
    /// Some `var` has no choices, or a constraint excludes every initial state.
    #[error("there is no initial state: a `var` has no choices, or a constraint excludes them all")]
    NoInitialState,
    /// A parameter of the temporal property of this name has no choices.
    #[error(
        "a parameter of {0} has no choices, so there is nothing to check; \
         give it some, or leave the property out with {only}", only = Advice("`only`")
    )]
    NoArguments(&'static str),
    /// Run again from the same state with the same choices, a step did something else.
    #[error(
        "the spec isn't deterministic: run again from the same state, it did something else; \
         look for randomness, clocks, statics or the order of a hash table, and choose with `with`"
    )]
    Nondeterministic,
    /// A hand-written `PartialEq` or `Ord` can't be relied on, as the text shows.
    #[error("{}", Plain(.0))]
    InconsistentValue(String),
    /// Symmetry was asked for, and renaming ids changes what the spec does, as the text shows.
    #[error("the spec isn't symmetric: {0}")]
    NotSymmetric(String),
    /// The temporal property of this name was asked for with symmetry or a view.
    #[error(
        "{0} is temporal, and symmetry or a view can hide its counterexamples; \
         check it without them, or leave it out with {only}", only = Advice("`only`")
    )]
    ReducedLiveness(&'static str),
    /// The temporal property of this name was asked for with a work folder or a cluster.
    #[error(
        "{0} is temporal, and needs every state in the memory of one process; \
         check it without a work folder or cluster, or leave it out with {only}", only = Advice("`only`")
    )]
    TemporalAtScale(&'static str),
    /// The options don't go together, as the text says.
    #[error("{}", Advice(.0))]
    Options(&'static str),
    /// The work folder, or a file in it, can't be used. Its last checkpoint is still there.
    #[error("can't use {}: {cause}", .path.display())]
    #[non_exhaustive]
    Storage {
        /// The folder or file.
        path: PathBuf,
        /// Why it can't be used, such as a full disk.
        cause: String,
    },
    /// The checkpoint is damaged, or belongs to another check. Nothing in it was changed.
    #[error("can't resume from {}: {cause}", .path.display())]
    #[non_exhaustive]
    Checkpoint {
        /// The file at fault.
        path: PathBuf,
        /// What is wrong with the file.
        cause: String,
    },
    /// A process of the cluster is missing, has failed or runs another check, as the text says.
    #[error("cluster: {0}")]
    Cluster(String),
    /// The view panicked, with this message.
    #[error("the view panicked: {0}")]
    View(String),
    /// A simulation was asked for with no walks, or with a depth of 0.
    #[error("a simulation needs at least one walk, of at least one state")]
    NoWalks,
    /// The log has no events.
    #[error("there are no events, so nothing was checked")]
    EmptyLog,
    /// A line of a step log can't be used, for this reason.
    #[error("{}", Plain(.0))]
    UnusableLine(String),
    /// The log's recorder lost an event, for this reason.
    #[error("the log ends early: {}", Excerpt(.0))]
    LostEvent(String),
    /// A validator's [`starting_from`](crate::Validator::starting_from) was given no state.
    #[error("there is no state to start in")]
    NoStartGiven,
    /// A validator's [`initially`](crate::Validator::initially) refuses every state.
    #[error("`initially` admits none of the initial states")]
    NoStartAdmitted,
    /// The mapping panicked, with this message.
    #[error("the mapping panicked: {0}")]
    MappingPanic(String),
    /// Run again with the same choices, the mapping did something else.
    #[error(
        "the mapping did something else when it was run again with the same choices; \
         it may depend only on the event and the matcher"
    )]
    NondeterministicMapping,
    /// An implementation was driven, and the mapping never took a step.
    #[error("the mapping never took a step of the spec, so nothing was checked")]
    NoSteps,
    /// A saved behaviour can't be replayed, for this reason.
    #[error("{}", Plain(.0))]
    UnusableBehaviour(String),
    /// A tour found that the spec itself violates the property of this name.
    #[error("a tour needs a spec that holds, but {0} is violated")]
    SpecViolated(&'static str),
    /// A step or property panicked in a [`StateMachine`](crate::StateMachine), as the text says.
    #[error("{0}")]
    Panic(String),
}
