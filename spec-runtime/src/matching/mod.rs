//! Matching one event or observation against a spec: the handle that a user's mapping gets, and why
//! a mapping fails. Log validation, driving and histories all use this.

mod explain;
mod follow;
mod matcher;
mod obstacles;
mod point;
mod relevance;
mod session;
mod source;
mod trail;
mod verdict;
mod walker;

use std::rc::Rc;

pub(crate) use explain::{Comparison, Diagnosis};
pub(crate) use follow::{Match, diagnose, matches, outcomes};
pub use matcher::{Matched, Matcher, Mismatch};
pub(crate) use obstacles::{Candidate, Condition, Obstacle};
pub(crate) use point::{Point, Retention, Stretch, Witness};
pub(crate) use session::Session;
pub(crate) use trail::{Reachable, Trail};
pub use verdict::LogVerdict;
pub(crate) use walker::{Violations, Walker, mapping_failure};

/// A user's mapping, applied to one event.
pub(crate) type Mapping<'a> = dyn Fn(&Rc<Session>) -> Matched + 'a;
