//! Values that are compared by hand, that are large, or that pass through serde.

mod equality;
mod keys;
mod networks;
#[path = "../support/says.rs"]
mod says;
mod summaries;
mod tagged;
mod wide;

use std::cmp::Ordering;

use says::assert_says;
use spec_runtime::prelude::*;

/// Implements all four comparison traits from one function.
macro_rules! compare_by {
    ($name:ident, $compare:expr) => {
        impl PartialEq for $name {
            fn eq(&self, other: &Self) -> bool {
                self.cmp(other).is_eq()
            }
        }
        impl Eq for $name {}
        impl PartialOrd for $name {
            fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
                Some(self.cmp(other))
            }
        }
        impl Ord for $name {
            fn cmp(&self, other: &Self) -> Ordering {
                let compare: fn(&Self, &Self) -> Ordering = $compare;
                compare(self, other)
            }
        }
    };
}
use compare_by;

/// Compared by priority alone, as one writes for a heap.
#[derive(Clone, Copy, Debug, Value)]
pub struct Job {
    priority: u8,
    tries: u8,
}
compare_by!(Job, |a, b| a.priority.cmp(&b.priority));

fn tried(tries: u8) -> Job {
    Job { priority: 1, tries }
}

/// The mapping for events that are steps.
fn take<M: Model>(step: &M::Step, m: &Matcher<M>) -> Matched {
    m.step(step.clone())
}
