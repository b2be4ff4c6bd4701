//! All that a person may ask about one state. Nothing that goes wrong in one step hides another.

use std::collections::BTreeSet;

use super::{During, Machine, Outcome, Select, State, Step, Transition, Violation, break_if};
use crate::control::Stop;
use crate::guard::fault::Fault;
use crate::model::step::attempt::Refusal;

/// How many paths of one kind of step are looked at.
const MAX_PATHS: usize = 5_000;

/// One way to go on: a kind of step, and which of its paths that don't block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Move {
    pub(crate) kind: usize,
    pub(crate) path: usize,
}

/// What the steps of one kind do in a state.
#[derive(Default)]
pub(crate) struct Prospects {
    /// The first path to each outcome of each step.
    pub(crate) open: Vec<(Move, Transition)>,
    /// The paths of the steps that have no outcome.
    pub(crate) blocked: Vec<(Step, Refusal)>,
    /// The first panic, or else what kept the steps from ending.
    pub(crate) failure: Option<Result<Violation, Stop>>,
    /// Whether there are more paths than were looked at.
    pub(crate) is_cut_short: bool,
}

impl Machine {
    pub(crate) fn prospects(&self, state: &State, kind: usize) -> Prospects {
        let mut found = Prospects::default();
        let (mut paths, mut reached, mut outcomes) = (0, 0, BTreeSet::new());
        let mut failed = None;
        let listed = self
            .program
            .attempt(state, Select::Kind(kind), true, &mut |tried| {
                match tried.outcome {
                    Outcome::Reached(target) => {
                        if outcomes.insert((tried.step.clone(), target.clone())) {
                            let transition = Transition {
                                step: tried.step,
                                choices: tried.choices,
                                traffic: tried.traffic,
                                arms: tried.arms,
                                target,
                            };
                            found.open.push((
                                Move {
                                    kind,
                                    path: reached,
                                },
                                transition,
                            ));
                        }
                        reached += 1;
                    }
                    Outcome::Refused(refusal, _) => found.blocked.push((tried.step, refusal)),
                    Outcome::Failed(fault) => {
                        failed.get_or_insert((During::Step(tried.step, tried.choices), fault));
                    }
                }
                paths += 1;
                found.is_cut_short = paths == MAX_PATHS;
                break_if(found.is_cut_short)
            });
        let failed: Option<(During, Fault)> =
            failed.or(listed.err().map(|it| (During::Choices, it)));
        found.failure = failed.map(|(during, fault)| Violation::of_fault(during, fault));
        let taken = BTreeSet::from_iter(outcomes.into_iter().map(|(step, _)| step));
        found.blocked.retain(|(step, _)| !taken.contains(step));
        found
    }

    /// The first path of this kind that is `wanted`, with its number.
    pub(crate) fn find_move(
        &self,
        state: &State,
        kind: usize,
        wanted: &dyn Fn(usize, &Transition) -> bool,
    ) -> Option<(Move, Transition)> {
        let mut paths = 0;
        let found = self.find_transition(state, Select::Kind(kind), &mut |_, it| {
            paths += 1;
            wanted(paths - 1, it)
        });
        let transition = found.ok()??;
        Some((
            Move {
                kind,
                path: paths - 1,
            },
            transition,
        ))
    }
}
