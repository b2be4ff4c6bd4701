//! What properties said, by the slots that they touched.

use std::hint::select_unpredictable;

use super::answers::{Answers, UNKNOWN};
use super::numbering::Numbering;
use super::runner::Runner;
use super::thrift::Rest;
use super::{Context, Detour};
use crate::guard::fault::guard;
use crate::search::packed::resized;

/// A truth value as an answer. Any other number means that it isn't known.
pub(super) const FALSE: u32 = 0;
pub(super) const TRUE: u32 = 1;

/// An invariant, a `reachable` or a constraint on states.
struct Property<const W: usize> {
    conjuncts: Vec<(Option<usize>, Answers<W>)>,
    rest: Rest,
}

pub(super) struct Properties<const W: usize> {
    /// These are in the order of `SpecInfo::properties`.
    all: Vec<Property<W>>,
    answers: Vec<u32>,
    values: Vec<u32>,
}

impl<const W: usize> Properties<W> {
    pub(super) fn new(runner: &mut Runner<'_>, count: usize) -> Self {
        let property = |index| Property {
            conjuncts: (runner
                .conjuncts(index)
                .into_iter()
                .map(|it| (it, Answers::default())))
            .collect(),
            rest: Rest::default(),
        };
        Self {
            all: (0..count).map(property).collect(),
            answers: Vec::new(),
            values: Vec::new(),
        }
    }

    /// Replaces each value that is [`TRUE`] by what is remembered of a property in that state.
    pub(super) fn narrow(&mut self, index: usize, states: &[[u64; W]], values: &mut [u32]) {
        let property = &mut self.all[index];
        property.rest.asked += states.len() as u64;
        self.answers
            .resize(self.answers.len().max(states.len()), UNKNOWN);
        let answers = &mut self.answers[..states.len()];
        for (_, conjunct) in &property.conjuncts {
            match property.rest.is_resting() {
                true => answers.fill(UNKNOWN),
                false => conjunct.get_all(states, answers),
            }
            for (value, answer) in values.iter_mut().zip(&*answers) {
                *value = select_unpredictable(*value == TRUE, *answer, *value);
            }
        }
    }

    /// Makes each value [`TRUE`] if it is remembered that [`Self::check`] has nothing to do there.
    pub(super) fn screen(
        &mut self,
        context: &Context<'_, '_>,
        states: &[[u64; W]],
        is_checked: &mut [u32],
    ) {
        let machine = &context.exploration.machine;
        is_checked.fill(machine.claims.invariants.is_empty().into());
        for invariant in &machine.selection.invariants {
            self.narrow(*invariant, states, is_checked);
        }
        let mut values = std::mem::take(&mut self.values);
        for reachable in context
            .tally
            .unreached
            .iter()
            .chain(&machine.selection.sought)
        {
            values.clear();
            values.resize(states.len(), TRUE);
            self.narrow(*reachable, states, &mut values);
            for (is_checked, value) in is_checked.iter_mut().zip(&values) {
                *is_checked = select_unpredictable(*value == FALSE, *is_checked, UNKNOWN);
            }
        }
        self.values = values;
    }

    /// Checks a state's invariants, and removes each `reachable` that holds from those unreached.
    #[inline(never)]
    pub(super) fn check(
        &mut self,
        context: &mut Context<'_, '_>,
        state: &[u64; W],
    ) -> Result<(), Detour> {
        let machine = &context.exploration.machine;
        for invariant in &machine.selection.invariants {
            if !self.holds(context, *invariant, state)? {
                return Err(Detour::Suspect);
            }
        }
        if let Some(sought) = machine.selection.sought
            && self.holds(context, sought, state)?
        {
            return Err(Detour::Suspect);
        }
        if !machine.claims.invariants.is_empty() {
            let current = context.runner.load(&resized(state));
            if guard(|| machine.claims.broken_in(current))?.is_some() {
                return Err(Detour::Suspect);
            }
        }
        for index in (0..context.tally.unreached.len()).rev() {
            if self.holds(context, context.tally.unreached[index], state)? {
                context.tally.unreached.remove(index);
            }
        }
        Ok(())
    }

    pub(super) fn holds(
        &mut self,
        context: &mut Context<'_, '_>,
        index: usize,
        state: &[u64; W],
    ) -> Result<bool, Detour> {
        let (property, runner) = (&mut self.all[index], &mut *context.runner);
        if property.rest.is_resting() {
            let (machine, current) = (&context.exploration.machine, runner.load(&resized(state)));
            return Ok(guard(|| machine.first_false(&[index], None, current))?.is_none());
        }
        for (conjunct, answers) in &mut property.conjuncts {
            let holds = match answers.get(state) {
                Some(answer) => answer == TRUE,
                None => {
                    let (holds, touched) = runner.test(index, *conjunct, &resized(state))?;
                    answers.insert(state, touched, holds.into(), &runner.codec.numbering);
                    property.rest.run += 1;
                    holds
                }
            };
            if !holds {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub(super) fn review(&mut self) {
        self.all.iter_mut().for_each(|it| it.rest.review());
    }

    pub(super) fn refresh(&mut self, numbering: &Numbering<'_>) {
        let conjuncts = self.all.iter_mut().flat_map(|it| &mut it.conjuncts);
        conjuncts.for_each(|(_, answers)| answers.refresh(numbering));
    }

    pub(super) fn size(&self) -> usize {
        let conjuncts = self.all.iter().flat_map(|it| &it.conjuncts);
        conjuncts.map(|(_, answers)| answers.size()).sum()
    }
}
