//! Which parts of a spec a run has exercised.

use std::fmt::{self, Display, Formatter};

use super::{Machine, State};
use crate::guard::fault::guard;
use crate::model::info::{PropertyKind, SpecInfo};
use crate::tables::SmallSet;
use crate::text::{Excerpt, Plain, SpecLine};

/// One way through an `if`, a `match` or an `either` within a step. It displays as its place and
/// its text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Arm {
    /// Its source file.
    pub file: &'static str,
    /// The line that it begins on. An `else` that isn't written has the line of its `if`.
    pub line: u32,
    /// Which arm it is, such as `if x > 0`, `else of if x > 0`, `None =>` or `branch 2 of either`.
    pub text: &'static str,
}

impl Display for Arm {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}: {}",
            Plain(self.file),
            self.line,
            Excerpt(self.text)
        )
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Coverage {
    pub(crate) spec: &'static SpecInfo,
    /// For each label and action, how often it was taken.
    pub(crate) steps: Vec<u64>,
    /// For each arm, how many steps passed through it. This is empty if that isn't known.
    pub(crate) arms: Vec<u64>,
    /// The `reachable`s that held in some state, as indices of properties.
    pub(crate) reached: SmallSet,
}

impl Coverage {
    pub(crate) fn new(spec: &'static SpecInfo) -> Self {
        Self {
            spec,
            steps: vec![0; spec.steps.len()],
            arms: vec![0; spec.arms.len()],
            reached: SmallSet::default(),
        }
    }

    /// Counts one step.
    pub(crate) fn count(&mut self, kind: usize, arms: &SmallSet) {
        self.steps[kind] += 1;
        arms.iter().for_each(|arm| self.arms[arm] += 1);
    }

    /// Takes back what [`Self::count`] did.
    pub(crate) fn discount(&mut self, kind: usize, arms: &SmallSet) {
        self.steps[kind] -= 1;
        arms.iter().for_each(|arm| self.arms[arm] -= 1);
    }

    pub(crate) fn add(&mut self, other: &Self) {
        let sums = self.steps.iter_mut().chain(&mut self.arms);
        for (sum, count) in sums.zip(other.steps.iter().chain(&other.arms)) {
            *sum += count;
        }
        self.reached.extend(other.reached.iter());
    }

    /// How many steps were taken in all.
    pub(crate) fn total(&self) -> u64 {
        self.steps.iter().sum()
    }

    /// Each step's name, such as `thread.read`, with its count.
    pub(crate) fn named_steps(&self) -> impl Iterator<Item = (String, u64)> + use<> {
        let spec = self.spec;
        let names = spec.steps.iter().map(|step| step.full_name(spec));
        names.zip(self.steps.clone())
    }

    /// Each arm's line, text and count, in the order of the source.
    pub(crate) fn arms_by_line(&self) -> Vec<(u32, &'static str, u64)> {
        let counted = self.spec.arms.iter().zip(&self.arms);
        let mut arms = Vec::from_iter(counted.map(|((line, text), count)| (*line, *text, *count)));
        arms.sort_by_key(|(line, _, _)| *line);
        arms
    }

    pub(crate) fn placed_arms(&self) -> impl Iterator<Item = (Arm, u64)> + use<> {
        let spec = self.spec;
        self.arms_by_line().into_iter().map(|(line, text, count)| {
            let (file, line) = (spec.file_of(line), SpecLine(line).number());
            (Arm { file, line, text }, count)
        })
    }

    pub(crate) fn untaken_arms(&self) -> impl Iterator<Item = Arm> + use<> {
        (self.placed_arms()).filter_map(|(arm, count)| (count == 0).then_some(arm))
    }

    /// Each `reachable`'s name, with whether it held in some state.
    pub(crate) fn reachables(&self) -> impl Iterator<Item = (&'static str, bool)> + use<> {
        let (spec, reached) = (self.spec, self.reached.clone());
        (spec.reachables()).map(move |index| (spec.properties[index].name, reached.contains(index)))
    }

    pub(crate) fn unreached(&self) -> impl Iterator<Item = &'static str> + use<> {
        (self.reachables()).filter_map(|(name, is_reached)| (!is_reached).then_some(name))
    }
}

impl SpecInfo {
    /// The indices of the `reachable`s among the properties.
    fn reachables(&'static self) -> impl Iterator<Item = usize> {
        let is_one = |index: &usize| self.properties[*index].kind == PropertyKind::Reachable;
        (0..self.properties.len()).filter(is_one)
    }
}

impl Machine {
    /// Adds the `reachable`s that hold in all of these states. This is only for coverage, so one that panics
    /// just isn't reached.
    pub(crate) fn note_reachables(&self, states: &[&State], reached: &mut SmallSet) {
        for index in self.info.reachables() {
            let holds = |state: &&State| self.first_false(&[index], None, state.value()).is_none();
            if !reached.contains(index) && guard(|| states.iter().all(holds)) == Ok(true) {
                reached.insert(index);
            }
        }
    }
}
