//! Reading a saved behaviour a step at a time.

use serde_json::Value as Json;

use super::ending;
use crate::drive::course::Course;
use crate::drive::driver::{Guide, Next};
use crate::drive::report::{Cause, Halt, Note};
use crate::drive::run::{Run, Thread};
use crate::saved::variables::{Variables, differences};
use crate::value::Repr;
use crate::{Behaviour, Matcher, Model};

pub(super) struct Script<'a> {
    pub(super) behaviour: &'a Behaviour,
    read: usize,
    /// The saved state after the steps that were read, until it is open or was left.
    expected: Option<Variables>,
    pub(super) notes: Vec<Note>,
}

/// A step that was asked for, and those that were taken for it.
type Entry<M> = (<M as Model>::Step, Vec<<M as Model>::Step>);

impl<'a> Script<'a> {
    pub(super) fn new(behaviour: &'a Behaviour) -> Self {
        Self {
            behaviour,
            read: 0,
            expected: Some(behaviour.initial.clone()),
            notes: Vec::new(),
        }
    }

    pub(super) fn advance<M: Model>(&mut self) -> Option<Result<Entry<M>, Cause<M>>> {
        let saved = self.behaviour.steps.get(self.read)?;
        self.read += 1;
        match (&mut self.expected, &saved.sets) {
            (Some(expected), Some(sets)) => expected.extend(sets.clone()),
            _ => self.expected = None,
        }
        let read = |json: &Json| {
            M::Step::from_json(json).map_err(|cause| Cause::Gone(json.to_string(), cause))
        };
        let took = saved
            .took
            .as_deref()
            .unwrap_or(std::slice::from_ref(&saved.step));
        Some(
            read(&saved.step)
                .and_then(|asked| Ok((asked, took.iter().map(read).collect::<Result<_, _>>()?))),
        )
    }

    pub(super) fn agrees<M: Model>(&self, state: &M::State) -> bool {
        (self.expected.as_ref()).is_none_or(|expected| differences::<M>(expected, state).is_empty())
    }

    /// Notes how the state of this number differs from the saved one. The variables in which it does
    /// say nothing about later outcomes, until they are set again.
    pub(super) fn diverge<M: Model>(&mut self, number: usize, state: &M::State) {
        let Some(expected) = &mut self.expected else {
            return;
        };
        for difference in differences::<M>(expected, state) {
            expected.remove(&difference.name);
            self.notes.push(Note::State(number, difference));
        }
    }
}

/// Asks an implementation for the saved steps.
pub(super) struct SystemGuide<'a, M: Model> {
    pub(super) script: Script<'a>,
    /// The steps that it took beside those that it was asked for.
    unasked: Vec<M::Step>,
    asked: Option<M::Step>,
    /// The run, once it has come to the end.
    pub(super) whole: Option<Thread<M>>,
}

impl<'a, M: Model> SystemGuide<'a, M> {
    pub(super) fn new(behaviour: &'a Behaviour) -> Self {
        Self {
            script: Script::new(behaviour),
            unasked: Vec::new(),
            asked: None,
            whole: None,
        }
    }
}

impl<M: Model> Guide<M> for SystemGuide<'_, M> {
    fn next(&mut self, course: &Course<M>, run: &Run<M>) -> Result<Next<M>, Halt> {
        let mut taken = Vec::from_iter(
            run.last_branches()
                .first()
                .into_iter()
                .flat_map(|branch| branch.steps().cloned()),
        );
        if let Some(position) = taken
            .iter()
            .position(|step| Some(step) == self.asked.as_ref())
        {
            taken.remove(position);
        }
        self.unasked.append(&mut taken);
        // An implementation that is ahead of the script is in none of its states.
        if self.unasked.is_empty()
            && !run
                .states()
                .iter()
                .any(|state| self.script.agrees::<M>(state))
        {
            self.script.diverge::<M>(run.len() + 1, run.states()[0]);
        }
        while let Some(entry) = self.script.advance::<M>() {
            let (step, took) = match entry {
                Ok(entry) => entry,
                Err(gone) => return Ok(Next::Fail(0, gone)),
            };
            let mapping = |matcher: &Matcher<M>| matcher.step(step.clone());
            if !run
                .branches(|state| Ok(course.follower.passages(state, &mapping)?))?
                .is_empty()
            {
                self.asked = Some(step.clone());
                return Ok(if took.contains(&step) {
                    Next::Insist(step)
                } else {
                    Next::Ask(step)
                });
            }
            let Some(position) = self.unasked.iter().position(|done| *done == step) else {
                let why = course.follower.obstruction(&run.states(), &mapping)?;
                return Ok(Next::Fail(0, Cause::Blocked(step, why)));
            };
            self.unasked.remove(position);
        }
        self.whole = Some(run.thread(0));
        let failure = ending::judge(course, self.script.behaviour, run)?;
        Ok(failure.map_or(Next::End, |(position, cause)| Next::Fail(position, cause)))
    }
}
