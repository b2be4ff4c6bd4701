//! A search from the state in view, on threads of its own.

use std::sync::{Arc, Mutex};
use std::thread;

use super::Code;
use super::address::{Address, MAX_MOVES, Origin};
use super::session::{Stage, copy_of, update};
use crate::check::Check;
use crate::control::{Cancel, Limit, Observer, Progress};
use crate::explore::{CheckSummary, Verdict};
use crate::machine::{ASSERTION, Refutation, State, Transition};
use crate::render::explorer::SearchStatus;

#[derive(Clone, Copy)]
pub(super) enum Goal {
    Violation,
    /// The `reachable` at this index.
    Reachable(usize),
}

#[derive(Clone)]
pub(super) enum Status {
    Running(Option<Progress>),
    Found(Address),
    /// It found no path, as this says.
    Ended(SearchStatus),
}

/// Dropping a search cancels it.
pub(super) struct Search {
    /// The page that it was begun on.
    pub(super) from: Address,
    pub(super) cancel: Cancel,
    status: Arc<Mutex<Status>>,
}

impl Drop for Search {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}

/// Where a search begins: in a state at the end of a path, or else in every initial state.
pub(super) struct Base {
    pub(super) stage: Arc<Stage>,
    pub(super) address: Address,
    pub(super) state: Option<State>,
}

impl Search {
    pub(super) fn start(from: Address, base: Base, goal: Goal, code: Code) -> Self {
        let search = Self {
            from,
            cancel: Cancel::new(),
            status: Arc::new(Mutex::new(Status::Running(None))),
        };
        let (status, cancel) = (Arc::clone(&search.status), search.cancel.clone());
        thread::spawn(move || {
            let mut check = base.check(code);
            let limits = &mut check.subject.options.limits;
            let shown = Arc::clone(&status);
            limits.cancels.push(cancel);
            limits.observer = Some(Observer::new(move |progress: &Progress| {
                update(&shown, |it| *it = Status::Running(Some(*progress)));
            }));
            let outcome = base.outcome(&run(&check, goal), goal);
            update(&status, |it| *it = outcome);
        });
        search
    }

    pub(super) fn status(&self) -> Status {
        copy_of(&self.status)
    }
}

fn run(check: &Check<'_>, goal: Goal) -> CheckSummary {
    let Goal::Reachable(index) = goal else {
        return check.run();
    };
    let (spec, limits) = (&check.subject.spec, &check.subject.options.limits);
    CheckSummary::of(spec, limits, |summary, budget| {
        check.seek(index, summary, budget)
    })
}

impl Base {
    fn check(&self, code: Code) -> Check<'static> {
        let machine = &self.stage.machine;
        let mut check = Check::new(machine.spec.clone(), code.kernel, code.marked_kernel);
        check.subject.options.deadlock = machine.selection.deadlock;
        if let Some(state) = &self.state {
            // The other properties speak of whole behaviours, and the path so far may have met them.
            let safety = machine
                .selection
                .safety
                .iter()
                .map(|it| machine.info.properties[*it].name);
            check.subject.options.only =
                Some(safety.chain([ASSERTION]).map(str::to_owned).collect());
            check.subject.spec.starts = Some(Arc::new([state.clone()]));
        }
        check
    }

    fn outcome(&self, summary: &CheckSummary, goal: Goal) -> Status {
        match summary.refutation.as_ref().map(|it| self.address_of(it)) {
            Some(Some(address)) => Status::Found(address),
            Some(None) => {
                let cause = format!("a path was found, but has more than {MAX_MOVES} steps");
                let verdict = Verdict::Incomplete(Limit::Untested(cause));
                Status::Ended(SearchStatus::ended(
                    &CheckSummary {
                        verdict,
                        ..summary.clone()
                    },
                    None,
                    false,
                ))
            }
            None => {
                let sought = match goal {
                    Goal::Violation => None,
                    Goal::Reachable(index) => Some(index),
                };
                Status::Ended(SearchStatus::ended(summary, sought, self.state.is_some()))
            }
        }
    }

    fn address_of(&self, Refutation { trace, violation }: &Refutation) -> Option<Address> {
        let (machine, mut address) = (&self.stage.machine, self.address.clone());
        if self.state.is_none() {
            address.origin = Some(Origin::Start(
                self.stage.starts.binary_search(&trace.initial).ok()?,
            ));
        }
        (address.moves.len() + trace.transitions.len() <= MAX_MOVES).then_some(())?;
        for (taken, old) in trace.transitions.iter().zip(trace.states()) {
            let is_it = |_, it: &Transition| it.step == taken.step && it.target == taken.target;
            address
                .moves
                .push(machine.find_move(old, taken.step.kind(), &is_it)?.0);
        }
        let property = violation.property(machine.info).to_owned();
        address.cycle = violation.cycle_start().map(|start| (start + 1, property));
        Some(address)
    }
}
