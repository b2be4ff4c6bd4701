//! Reading a saved behaviour a step at a time.

use serde_json::Value as Json;

use super::ending;
use crate::drive::course::Course;
use crate::drive::driver::{Guide, Next};
use crate::drive::report::{Cause, Halt, Note};
use crate::drive::run::{Run, Thread};
use crate::saved::variables::{Variables, differences};
use crate::value::Repr;
use crate::value::comparison::same;
use crate::{Behaviour, Matcher, Model};

pub(super) struct Script<'a> {
    pub(super) behaviour: &'a Behaviour,
    read: usize,
    /// What is known of the saved state after the steps that were read.
    expected: Variables,
    pub(super) notes: Vec<Note>,
}

/// A step that was asked for, and those that were taken for it.
type Entry<M> = (<M as Model>::Step, Vec<<M as Model>::Step>);

impl<'a> Script<'a> {
    pub(super) fn new(behaviour: &'a Behaviour) -> Self {
        Self {
            behaviour,
            read: 0,
            expected: behaviour.initial.clone(),
            notes: Vec::new(),
        }
    }

    pub(super) fn advance<M: Model>(&mut self) -> Option<Result<Entry<M>, Cause<M>>> {
        let saved = self.behaviour.steps.get(self.read)?;
        self.read += 1;
        match &saved.sets {
            Some(sets) => self.expected.extend(sets.clone()),
            None => self.expected.clear(),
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
        self.expected.is_empty() || differences::<M>(&self.expected, state).is_empty()
    }

    /// Notes how the state of this number differs from the saved one. The variables in which it does
    /// say nothing about later outcomes, until they are set again.
    pub(super) fn diverge<M: Model>(&mut self, number: usize, state: &M::State) {
        for difference in differences::<M>(&self.expected, state) {
            self.expected.remove(&difference.name);
            self.notes.push(Note::State(number, difference));
        }
    }
}

/// Asks an implementation for the saved steps.
pub(super) struct SystemGuide<'a, M: Model> {
    pub(super) script: Script<'a>,
    /// The steps that it took beside those that were saved for what it was asked.
    unasked: Vec<M::Step>,
    /// Those that were saved for the last request.
    due: Vec<M::Step>,
    /// The run, once it has come to the end.
    pub(super) whole: Option<Thread<M>>,
}

impl<'a, M: Model> SystemGuide<'a, M> {
    pub(super) fn new(behaviour: &'a Behaviour) -> Self {
        Self {
            script: Script::new(behaviour),
            unasked: Vec::new(),
            due: Vec::new(),
            whole: None,
        }
    }
}

/// Removes one such step, and says whether there was one.
fn strike<S: Repr>(steps: &mut Vec<S>, step: &S) -> bool {
    let position = steps.iter().position(|other| same(other, step));
    position.map(|position| steps.remove(position)).is_some()
}

impl<M: Model> Guide<M> for SystemGuide<'_, M> {
    fn next(&mut self, course: &Course<M>, run: &Run<M>) -> Result<Next<M>, Halt> {
        if let Some(branch) = run.last_branches().first() {
            let others = branch.steps().filter(|step| !strike(&mut self.due, step));
            self.unasked.extend(others.cloned());
        }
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
                self.due = took;
                if self.due.iter().any(|due| same(due, &step)) {
                    return Ok(Next::Insist(step));
                }
                self.due.push(step.clone());
                return Ok(Next::Ask(step));
            }
            if !strike(&mut self.unasked, &step) {
                let why = course.follower.obstruction(&run.states(), &mapping)?;
                return Ok(Next::Fail(0, Cause::Blocked(step, why)));
            }
        }
        self.whole = Some(run.thread(0));
        let failure = ending::judge(course, self.script.behaviour, run)?;
        Ok(failure.map_or(Next::End, |(position, cause)| Next::Fail(position, cause)))
    }
}
