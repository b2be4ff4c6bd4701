//! Telling whether an implementation that has ignored a request will ever do anything again.

use std::collections::BTreeMap;

use crate::drive::run::Effect;
use crate::machine::Step;
use crate::tables::SmallSet;

/// An implementation has stalled once it has ignored this many requests, and has been asked for
/// every step. One that ignores half of its requests at random does that once in four billion steps.
const PATIENCE: usize = 32;

/// It has also stalled after this many, however many steps there are still to ask for.
const MAX_IGNORED: usize = 1_000;

/// The requests since one was ignored, for as long as the state hasn't changed. A step that changes
/// nothing is no progress, since the test's own code may answer it.
#[derive(Default)]
pub(super) struct Standstill {
    pub(super) requests: usize,
    pub(super) ignored: usize,
    /// How often each step was asked for, and whether it was ignored.
    steps: BTreeMap<Step, (usize, bool)>,
    kinds: BTreeMap<usize, usize>,
}

impl Standstill {
    pub(super) fn observe(&mut self, asked: &Step, effect: Effect) {
        let is_over = match effect {
            Effect::NoStep => false,
            Effect::NoChange => self.ignored == 0 || self.has_ignored(asked),
            Effect::Change => true,
        };
        if is_over {
            *self = Self::default();
            return;
        }
        let (times, is_ignored) = self.steps.entry(asked.clone()).or_default();
        (*times, *is_ignored) = (*times + 1, effect == Effect::NoStep);
        *self.kinds.entry(asked.kind()).or_default() += 1;
        self.requests += 1;
        self.ignored += usize::from(effect == Effect::NoStep);
    }

    fn has_ignored(&self, step: &Step) -> bool {
        self.steps
            .get(step)
            .is_some_and(|(_, is_ignored)| *is_ignored)
    }

    /// Narrows the paths to those whose turn it is, and says whether the implementation has stalled.
    pub(super) fn take_turns(&mut self, paths: &mut Vec<(Step, SmallSet)>) -> bool {
        // If only steps that are answered can still be asked for, asking again would never end.
        let is_answered = |step: &Step| self.steps.get(step).is_some_and(|(_, it)| !it);
        if self.ignored == 0 || paths.iter().all(|(step, _)| is_answered(step)) {
            *self = Self::default();
            return false;
        }
        let has_tried_all = paths.iter().all(|(step, _)| self.steps.contains_key(step));
        let times = |step: &Step| {
            (
                self.kinds.get(&step.kind()),
                self.steps.get(step).map(|it| it.0),
            )
        };
        let least = paths.iter().map(|(step, _)| times(step)).min();
        paths.retain(|(step, _)| Some(times(step)) == least);
        self.ignored >= if has_tried_all { PATIENCE } else { MAX_IGNORED }
    }
}
