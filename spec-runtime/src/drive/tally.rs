//! How much of what was asked for really happened.

use super::run::Run;
use crate::control::{CheckError, Stop, Warning};
use crate::machine::{Coverage, Machine};
use crate::model::info::SpecInfo;

/// A step that was asked for less often than this may have been refused by chance.
pub(super) const ENOUGH_REQUESTS: u64 = 20;

/// An output may be optional, so fewer silent runs than one in this many mean nothing.
const SILENT_ONE_IN: u64 = 10;

#[derive(Clone, Debug)]
pub(crate) struct Tally {
    pub(crate) runs: u64,
    /// For each label and action, how often it was asked for, and how often it was then surely taken.
    pub(super) asked: Vec<u64>,
    obeyed: Vec<u64>,
    /// What was seen to happen, whether or not it was asked for.
    pub(crate) coverage: Coverage,
    /// How many runs ended because observations left the state too open to go on.
    pub(super) undecided_runs: u64,
    /// How many runs ended with outputs that had stopped coming.
    pub(super) silent_runs: u64,
    /// How many runs ended because the implementation did nothing more.
    pub(crate) stalled_runs: u64,
}

impl Tally {
    pub(super) fn new(info: &'static SpecInfo) -> Self {
        Self {
            runs: 0,
            asked: vec![0; info.steps.len()],
            obeyed: vec![0; info.steps.len()],
            coverage: Coverage::new(info),
            undecided_runs: 0,
            silent_runs: 0,
            stalled_runs: 0,
        }
    }

    /// Counts the steps of a run that has ended. What may never have happened doesn't count.
    pub(super) fn count(&mut self, machine: &Machine, run: &Run) {
        let coverage = &mut self.coverage;
        machine.note_reachables(&[run.start()], &mut coverage.reached);
        for request in run.settled() {
            self.obeyed[request.asked.kind()] += u64::from(request.is_as_asked);
            for transition in request.transitions {
                let sure = transition
                    .arms
                    .iter()
                    .filter(|it| request.arms.contains(*it));
                coverage.count(transition.step.kind(), &sure.collect());
                if request.is_certain {
                    machine.note_reachables(&[&transition.target], &mut coverage.reached);
                }
            }
            if !request.is_certain {
                machine.note_reachables(&request.ends, &mut coverage.reached);
            }
        }
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.runs += other.runs;
        let sums = self.asked.iter_mut().chain(&mut self.obeyed);
        for (sum, count) in sums.zip(other.asked.iter().chain(&other.obeyed)) {
            *sum += count;
        }
        self.coverage.add(&other.coverage);
        self.undecided_runs += other.undecided_runs;
        self.silent_runs += other.silent_runs;
        self.stalled_runs += other.stalled_runs;
    }

    pub(crate) fn steps_asked(&self) -> u64 {
        self.asked.iter().sum()
    }

    pub(crate) fn steps_obeyed(&self) -> u64 {
        self.obeyed.iter().sum()
    }

    /// A run in which the spec never moved has checked nothing.
    pub(super) fn require_steps(&self) -> Result<(), Stop> {
        match self.coverage.total() {
            0 if self.steps_asked() == 0 && self.runs > 0 => {
                let cause = "no step can be asked for in an initial state, so nothing was checked";
                Err(CheckError::Options(cause).into())
            }
            0 => Err(CheckError::NoSteps.into()),
            _ => Ok(()),
        }
    }

    /// The parts of the spec that the runs have tested little or not at all.
    pub(super) fn gaps(&self) -> Vec<Warning> {
        let is_often_silent = self.silent_runs * SILENT_ONE_IN >= self.runs;
        let mut gaps =
            Vec::from_iter(is_often_silent.then_some(Warning::OutputsMissing(self.silent_runs)));
        for (kind, (step, count)) in self.coverage.named_steps().enumerate() {
            let (asked, taken) = (self.asked[kind], self.obeyed[kind]);
            if count == 0 {
                gaps.push(Warning::NeverTaken(step));
            } else if asked >= ENOUGH_REQUESTS && 2 * taken < asked {
                gaps.push(Warning::SeldomTaken { step, asked, taken });
            }
        }
        gaps.extend(
            (self.coverage.untaken_arms()).map(|it| Warning::ArmNeverTaken(it.to_string())),
        );
        gaps.extend((self.coverage.unreached()).map(|it| Warning::NeverReached(it.to_owned())));
        gaps
    }
}
