//! Judges the states and steps that a kernel comes to, and decides which bytes stand for them.

use std::ops::ControlFlow;

use crate::control::{CheckError, Stop};
use crate::explore::Exploration;
use crate::explore::liveness::Recorder;
use crate::explore::symmetry::Symmetry;
use crate::guard::branches::branch;
use crate::guard::fault::{Fault, guard, raise};
use crate::machine::{AnyValue, Machine, Step};
use crate::model::step::path::Arms;
use crate::model::step::stepper::Origin;
use crate::search::{Batch, Broken, Emit, Finding, Tally};
use crate::tables::SmallSet;

/// A path of a step that didn't block.
pub(super) struct TakenPath {
    pub(super) origin: Origin,
    pub(super) arms: SmallSet,
    /// How many successors the batch had before it. It added the next one, unless it changed
    /// nothing or was cut off.
    pub(super) successors: usize,
}

pub(crate) struct Encoder<'a> {
    pub(super) exploration: &'a Exploration<'a>,
    machine: &'a Machine,
    pub(super) symmetry: Option<Symmetry>,
    pub(super) recorder: Option<Recorder>,
    /// The step to the next successor, if the recorder needs it.
    pub(super) step: Option<Step>,
    pub(super) tally: Tally,
    /// The paths that are taken, if a walk wants them.
    pub(super) paths: Option<Vec<TakenPath>>,
    /// Whether there is a property, a constraint or a refinement to check on each step.
    pub(super) checks_steps: bool,
    /// Whether a successor's bytes are its predecessor's, with the slots that changed replaced.
    pub(super) splices: bool,
    /// Whether a successor needs nothing kept but its spliced bytes.
    pub(super) is_plain: bool,
    /// Whether the current state has had a step, and the least violation among its steps.
    has_step: bool,
    finding: Option<Finding>,
    /// An error that doesn't come from the spec's steps or properties, such as a view's panic.
    error: Option<CheckError>,
}

impl<'a> Encoder<'a> {
    pub(super) fn new(exploration: &'a Exploration<'a>) -> Self {
        let machine = &exploration.machine;
        let symmetry = (exploration.symmetry).map(|new| Symmetry::new(new(exploration)));
        let recorder = (exploration.obligations.needs_graph()).then(|| Recorder::new(exploration));
        Self {
            exploration,
            machine,
            tally: exploration.empty_tally(),
            checks_steps: !(machine.selection.transitions.is_empty()
                && machine.selection.constraints.is_empty()
                && exploration.refinements.is_empty()),
            splices: symmetry.is_none(),
            is_plain: symmetry.is_none() && recorder.is_none() && exploration.view.is_none(),
            symmetry,
            recorder,
            step: None,
            paths: None,
            has_step: false,
            finding: None,
            error: None,
        }
    }

    /// The bytes that the search keeps for this state.
    pub(super) fn encode(&mut self, state: &dyn AnyValue) -> Vec<u8> {
        let mut out = Vec::new();
        match &mut self.symmetry {
            Some(symmetry) => symmetry.encode(state, &mut out),
            None => self.machine.program.store(state, &mut out),
        }
        out
    }

    /// Gives `emit` each initial state. Returns the least violation that expanding them would miss.
    pub(super) fn start(&mut self, emit: &mut Emit<'_>) -> Result<Option<Broken>, Stop> {
        let mut least = None;
        let listed = self.machine.each_initial(&mut |state| {
            let (is_admitted, broken) = self.enter(None, state.value());
            least = least.into_iter().chain(broken).min();
            if !is_admitted {
                return ControlFlow::Continue(());
            }
            let bytes = self.encode(state.value());
            let mut key = Vec::new();
            self.append_view(state.value(), &mut key);
            if let Some(recorder) = &mut self.recorder {
                recorder.initial(self.exploration.identities.of(&bytes));
            }
            emit(&bytes, &key)
        });
        self.or_error(listed.map(|()| least))
    }

    #[inline]
    pub(super) fn or_error<T>(&mut self, result: Result<T, Fault>) -> Result<T, Stop> {
        match self.error.is_some().then(|| self.error.take()).flatten() {
            Some(error) => Err(error.into()),
            None => Ok(result?),
        }
    }

    /// Checks a state, before its steps are taken.
    #[inline(always)]
    pub(super) fn begin_state(&mut self, state: &dyn AnyValue, bytes: &[u8]) -> Option<Finding> {
        self.has_step = false;
        self.finding = None;
        if let Some(broken) = self.check_state(state) {
            return Some(Finding::here(broken));
        }
        if let Some(recorder) = &mut self.recorder {
            recorder.node(
                self.exploration,
                self.exploration.identities.of(bytes),
                state,
            );
        }
        None
    }

    /// The violation that a state's steps, or the lack of any, have shown.
    #[inline]
    pub(super) fn end_state(&mut self, state: &dyn AnyValue) -> Option<Finding> {
        match self.machine.is_deadlock(state, self.has_step) {
            true => Some(Finding::here(Broken::Deadlock)),
            false => self.finding,
        }
    }

    #[inline]
    fn check_state(&mut self, state: &dyn AnyValue) -> Option<Broken> {
        let broken = self.machine.broken_in(state);
        if broken.is_none() && !self.tally.unreached.is_empty() {
            self.witness(state);
        }
        broken.map(Broken::Property)
    }

    /// Removes each `reachable` that holds in this state from those still unreached.
    fn witness(&mut self, state: &dyn AnyValue) {
        let is_false = |property: &usize| {
            self.machine
                .first_false(&[*property], None, state)
                .is_some()
        };
        self.tally.unreached.retain(is_false);
    }

    /// Counts a step, whether or not it changed anything.
    #[inline(always)]
    pub(super) fn count(&mut self, origin: Origin, arms: Arms<'_>, batch: &Batch) {
        self.has_step = true;
        branch(origin.kind as usize);
        self.tally.taken[origin.kind as usize] += 1;
        if !arms.is_empty() || self.paths.is_some() {
            self.count_arms(origin, arms, batch.len());
        }
    }

    #[inline(never)]
    fn count_arms(&mut self, origin: Origin, arms: Arms<'_>, successors: usize) {
        let arms = arms.to_set();
        arms.iter().for_each(|arm| self.tally.arms[arm] += 1);
        if let Some(paths) = &mut self.paths {
            paths.push(TakenPath {
                origin,
                arms,
                successors,
            });
        }
    }

    /// Checks a step that changes the state, and says whether its target is to be explored.
    pub(super) fn check_step(&mut self, old: &dyn AnyValue, state: &dyn AnyValue) -> bool {
        let (is_admitted, broken) = self.enter(Some(old), state);
        if let Some(finding) = broken.map(Finding::next) {
            self.finding = self.finding.into_iter().chain([finding]).min();
        }
        is_admitted && broken.is_none()
    }

    /// Whether the constraints allow entering a state, and what entering it violates.
    #[inline(always)]
    fn enter(
        &mut self,
        old: Option<&dyn AnyValue>,
        state: &dyn AnyValue,
    ) -> (bool, Option<Broken>) {
        let checks = || {
            let is_admitted = self.machine.admits(old, state);
            // A state that a constraint excludes is checked here, since it will never be expanded.
            let mut broken = None;
            if !is_admitted {
                self.tally.cut_off = true;
                broken = self.check_state(state);
            }
            (
                is_admitted,
                broken.or_else(|| self.exploration.broken_on_entering(old, state)),
            )
        };
        match guard(checks) {
            Ok(judged) => judged,
            Err(Fault::Panic(_)) => (false, Some(Broken::Assertion)),
            Err(fault) => raise(fault),
        }
    }

    /// Keeps a successor under symmetry or a view, or for liveness. If it is to be explored, its
    /// bytes begin at `start`.
    pub(super) fn keep(
        &mut self,
        old: &dyn AnyValue,
        state: &dyn AnyValue,
        origin: Origin,
        start: Option<usize>,
        batch: &mut Batch,
    ) {
        if let (Some(symmetry), Some(_)) = (&mut self.symmetry, start) {
            symmetry.encode(state, &mut batch.bytes);
        }
        if let Some(recorder) = self.recorder.as_mut().filter(|_| self.finding.is_none()) {
            let target = start.map(|start| self.exploration.identities.of(&batch.bytes[start..]));
            recorder.edge(
                self.exploration,
                old,
                state,
                origin,
                self.step.as_ref(),
                target,
            );
        }
        if start.is_some() {
            let state_end = batch.bytes.len();
            self.append_view(state, &mut batch.bytes);
            batch.finish_keyed_state(origin.kind, state_end);
        }
    }

    /// Appends the view's key. With symmetry, it views the renamed state that was just encoded.
    fn append_view(&mut self, state: &dyn AnyValue, out: &mut Vec<u8>) {
        let Some(view) = self.exploration.view else {
            return;
        };
        let state = self.symmetry.as_ref().map_or(state, Symmetry::renamed);
        // The key must not be empty, which would mean that the state is its own key.
        out.push(0);
        match guard(|| view(state, out)) {
            Ok(()) => {}
            Err(Fault::Panic(panic)) => self.error = Some(CheckError::View(panic.to_string())),
            Err(fault) => raise(fault),
        }
    }
}
