//! Reading a saved behaviour a step at a time.

use std::rc::Rc;

use serde_json::Value as Json;

use super::ending;
use crate::Behaviour;
use crate::control::{CheckError, Stop};
use crate::drive::driver::{Bench, Guide, Next};
use crate::drive::report::Note;
use crate::drive::run::Run;
use crate::drive::{Cause, Followed};
use crate::machine::{Machine, State, Step};
use crate::matching::{Session, diagnose};
use crate::saved::variables::{Variables, differences};
use crate::text::clipped;

/// A message quotes at most this many bytes of a saved step.
const MAX_QUOTED_BYTES: usize = 400;

pub(super) struct Script<'a> {
    pub(super) behaviour: &'a Behaviour,
    read: usize,
    /// What is known of the saved state after the steps that were read.
    expected: Variables,
    pub(super) notes: Vec<Note>,
}

/// A step that was asked for, and the steps that were taken in response.
type Entry = (Step, Vec<Step>);

impl<'a> Script<'a> {
    pub(super) fn new(behaviour: &'a Behaviour) -> Self {
        Self {
            behaviour,
            read: 0,
            expected: behaviour.initial.clone(),
            notes: Vec::new(),
        }
    }

    pub(super) fn advance(&mut self, machine: &Machine) -> Option<Result<Entry, Cause>> {
        let saved = self.behaviour.steps.get(self.read)?;
        self.read += 1;
        match &saved.sets {
            Some(sets) => self.expected.extend(sets.clone()),
            None => self.expected.clear(),
        }
        let read = |json: &Json| {
            machine.program.read_step(json).map_err(|cause| {
                let [step, cause] = [
                    clipped(json, MAX_QUOTED_BYTES),
                    clipped(cause, MAX_QUOTED_BYTES),
                ];
                format!(
                    "step {}, {step}, is no longer a step: {cause}",
                    self.read + 1
                )
            })
        };
        let took = saved
            .took
            .as_deref()
            .unwrap_or(std::slice::from_ref(&saved.step));
        let steps = read(&saved.step)
            .and_then(|asked| Ok((asked, took.iter().map(read).collect::<Result<_, _>>()?)));
        Some(steps.map_err(|cause| Cause::Gone(CheckError::UnusableBehaviour(cause))))
    }

    pub(super) fn agrees(&self, state: &State) -> bool {
        self.expected.is_empty() || differences(&self.expected, state).is_empty()
    }

    /// Notes how the state of this number differs from the saved state. The variables that differ
    /// are ignored in later comparisons, until a saved step sets them again.
    pub(super) fn diverge(&mut self, number: usize, state: &State) {
        for difference in differences(&self.expected, state) {
            self.expected.remove(&difference.name);
            self.notes.push(Note::State(number, difference));
        }
    }
}

/// Asks an implementation for the saved steps.
pub(super) struct SystemGuide<'a> {
    pub(super) script: Script<'a>,
    /// The steps that the implementation took beyond those saved for each request.
    unasked: Vec<Step>,
    /// The steps that were saved for the last request.
    due: Vec<Step>,
    /// The run, once it has come to the end of the script.
    pub(super) whole: Option<Followed>,
}

impl<'a> SystemGuide<'a> {
    pub(super) fn new(behaviour: &'a Behaviour) -> Self {
        Self {
            script: Script::new(behaviour),
            unasked: Vec::new(),
            due: Vec::new(),
            whole: None,
        }
    }
}

/// Removes one occurrence of `step`, and says whether there was any.
fn strike(steps: &mut Vec<Step>, step: &Step) -> bool {
    let position = steps.iter().position(|other| other == step);
    position.map(|position| steps.remove(position)).is_some()
}

impl Guide for SystemGuide<'_> {
    fn next(&mut self, bench: &Bench<'_>, run: &Run) -> Result<Next, Stop> {
        let machine = &bench.machine;
        if let Some(branch) = run.last_branches().first() {
            let others = branch.steps().filter(|step| !strike(&mut self.due, step));
            self.unasked.extend(others.cloned());
        }
        // An implementation that is ahead of the script isn't expected to be in a saved state.
        if self.unasked.is_empty() && !run.states().iter().any(|state| self.script.agrees(state)) {
            self.script.diverge(run.len() + 1, run.states()[0]);
        }
        while let Some(entry) = self.script.advance(machine) {
            let (step, took) = match entry {
                Ok(entry) => entry,
                Err(gone) => return Ok(Next::Fail(gone.at(0))),
            };
            if bench.is_output(&step) {
                if strike(&mut self.unasked, &step) {
                    continue;
                }
                let (observed, instead) = ("no such output".to_owned(), Vec::new());
                return Ok(Next::Fail(
                    Cause::NotTaken {
                        step,
                        observed,
                        instead,
                    }
                    .at(0),
                ));
            }
            let mapping = |session: &Rc<Session>| session.step(step.clone());
            if !run.branches(machine, &mapping)?.is_empty() {
                self.due = took;
                if self.due.contains(&step) {
                    return Ok(Next::Insist(step));
                }
                self.due.push(step.clone());
                return Ok(Next::Ask(step));
            }
            if !strike(&mut self.unasked, &step) {
                let why = diagnose(machine, &run.states(), &mapping)?;
                return Ok(Next::Fail(Cause::Blocked(step, why).at(0)));
            }
        }
        self.whole = Some(run.followed(0));
        let failure = ending::judge(machine, self.script.behaviour, run)?;
        Ok(failure.map_or(Next::End, Next::Fail))
    }
}
