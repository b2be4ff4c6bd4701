//! The ways in which one run can fail.

use std::mem::discriminant;

use super::Followed;
use crate::control::{CheckError, Limit};
use crate::guard::fault::Panic;
use crate::machine::{Step, Violation};
use crate::matching::Diagnosis;
use crate::model::info::SpecInfo;
use crate::saved::variables::Difference;

#[derive(Clone)]
pub(crate) enum Cause {
    /// The spec can't do what was observed after asking for this step.
    Unexplained {
        step: Step,
        observed: String,
        why: Diagnosis,
    },
    /// A replay insisted on this step, and the implementation took these instead.
    NotTaken {
        step: Step,
        observed: String,
        instead: Vec<Step>,
    },
    /// The implementation panicked in this step or, without a step, while it was being built.
    Panic(Option<Step>, Panic),
    PanicOnDrop(Panic),
    /// The implementation hung, in this step or outside any, or did nothing more. That proves no
    /// fault, so it is a limit.
    Stuck(Option<Step>, Limit),
    Violated(Violation),
    /// A saved step is blocked now.
    Blocked(Step, Diagnosis),
    /// A saved step no longer exists in the spec.
    Gone(CheckError),
    /// The saved start is no longer an initial state. The nearest initial state differs like this.
    NoStart(Vec<Difference>),
    /// The saved cycle is no longer a fair behaviour, for this reason.
    NoCycle(String),
}

/// Why a run fails, and the position of the failing state among the run's possible states.
pub(super) struct Failure {
    pub(super) position: usize,
    pub(super) cause: Cause,
}

pub(super) struct FailedRun {
    pub(super) followed: Followed,
    pub(super) cause: Cause,
}

impl Cause {
    /// Makes this cause a failure in the possible state at this position.
    pub(super) fn at(self, position: usize) -> Failure {
        Failure {
            position,
            cause: self,
        }
    }

    /// The step that was asked for and failed. It isn't part of the trace.
    pub(crate) fn step(&self) -> Option<&Step> {
        match self {
            Self::Unexplained { step, .. }
            | Self::NotTaken { step, .. }
            | Self::Blocked(step, _) => Some(step),
            Self::Panic(step, _) | Self::Stuck(step, _) => step.as_ref(),
            _ => None,
        }
    }

    pub(crate) fn violation(&self) -> Option<&Violation> {
        match self {
            Self::Violated(violation) => Some(violation),
            _ => None,
        }
    }

    pub(super) fn limit(&self) -> Option<&Limit> {
        match self {
            Self::Stuck(_, limit) => Some(limit),
            _ => None,
        }
    }

    /// Whether two failures probably come from the same bug.
    pub(super) fn is_like(&self, other: &Self, spec: &SpecInfo) -> bool {
        match (self, other) {
            (Self::Panic(_, one), Self::Panic(_, another)) => one.location == another.location,
            (Self::Violated(one), Self::Violated(another)) => {
                one.property(spec) == another.property(spec)
            }
            _ => discriminant(self) == discriminant(other),
        }
    }
}

impl Followed {
    /// The steps that were asked for, up to and including the step that failed.
    pub(super) fn asked(&self, cause: Option<&Cause>) -> Vec<Step> {
        let asked = self.requests.iter().map(|request| &request.asked);
        asked.chain(cause.and_then(Cause::step)).cloned().collect()
    }
}

impl FailedRun {
    pub(super) fn asked(&self) -> Vec<Step> {
        self.followed.asked(Some(&self.cause))
    }
}
