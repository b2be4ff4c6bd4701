//! The typed half of the search: decodes a state, checks it, and encodes its successors.

mod again;

use std::ops::ControlFlow;

use super::audit::Schedule;
use super::checker::View;
use super::liveness::Recorder;
use super::report::{CheckError, Verdict};
use super::rules::{Broken, Rules, verdict_of};
use super::search::{Batch, Emit, Expand, Finding, Identities, Tally};
use super::symmetry::{NewSymmetry, Symmetry};
use crate::Model;
use crate::guard::branches::{branch, listen_for_all};
use crate::guard::fault::{Fault, Runaway, guard, raise};
use crate::model::slots::{Layout, Loaded, store};
use crate::model::step::in_place::{InPlace, Visitor};
use crate::model::step::path::PathStore;
use crate::model::step::start::initial_states;
use crate::model::step::stepper::Origin;
use crate::value::Repr;
use crate::value::codec::unshared;

/// Which states count as one.
pub(super) struct Reduction<'a, M: Model> {
    pub(super) symmetry: Option<NewSymmetry<M>>,
    pub(super) view: Option<&'a View<'a, M::State>>,
    pub(super) identities: &'a Identities,
}

impl<M: Model> Clone for Reduction<'_, M> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<M: Model> Copy for Reduction<'_, M> {}

/// The sum of the threads' tallies.
pub(super) fn total_tally<M: Model>(rules: &Rules<'_, M>, expanders: &[Expander<'_, M>]) -> Tally {
    let mut total = Tally::new(M::INFO.steps.len(), &rules.selection.reachables);
    for expander in expanders {
        total.add(&expander.encoder.tally);
    }
    total
}

/// Aligned so that no two share a cache line.
#[repr(align(128))]
pub(super) struct Expander<'a, M: Model> {
    /// A copy, since threads that clone one constant would contend for its reference count.
    env: M::Env,
    loaded: Loaded<M>,
    paths: PathStore,
    encoder: Encoder<'a, M>,
    pub(super) audits: Option<Schedule>,
    /// The line at which a step was running when the run's time or memory ran out.
    pub(super) stopped_at: Option<u32>,
    /// What the audit saw do something else, and where.
    pub(super) unrepeatable: Option<String>,
}

/// Judges successors, and turns them into bytes.
struct Encoder<'a, M: Model> {
    rules: &'a Rules<'a, M>,
    reduction: Reduction<'a, M>,
    symmetry: Option<Box<dyn Symmetry<M>>>,
    recorder: Option<Recorder>,
    checks_steps: bool,
    /// Whether a successor is kept as it is, and nothing else is kept about it.
    is_plain: bool,
    tally: Tally,
    /// A failure that is no fault of the spec's steps or properties.
    error: Option<CheckError>,
}

impl<'a, M: Model> Expander<'a, M> {
    pub(super) fn new(rules: &'a Rules<'a, M>, reduction: Reduction<'a, M>) -> Self {
        let (selection, example) = (&rules.selection, &rules.example);
        let step_checks = [
            &selection.transitions,
            &selection.constraints,
            &selection.step_constraints,
        ];
        let encoder = Encoder {
            rules,
            reduction,
            symmetry: reduction.symmetry.map(|new| new(example)),
            recorder: (rules.obligations.needs_graph()).then(|| Recorder::new(rules)),
            checks_steps: step_checks.iter().any(|list| !list.is_empty())
                || !rules.refinements.is_empty(),
            is_plain: reduction.symmetry.is_none()
                && reduction.view.is_none()
                && !rules.obligations.needs_graph(),
            tally: total_tally(rules, &[]),
            error: None,
        };
        Self {
            env: rules.env.clone(),
            loaded: Loaded::new(example),
            paths: PathStore::default(),
            encoder,
            audits: None,
            stopped_at: None,
            unrepeatable: None,
        }
    }

    /// One for each of `threads`, each of which audits some of its states, or all if `is_full`.
    pub(super) fn audited(
        rules: &'a Rules<'a, M>,
        reduction: Reduction<'a, M>,
        threads: usize,
        is_full: bool,
    ) -> Vec<Self> {
        let new = |_| Self {
            audits: Some(Schedule::new(is_full, reduction.symmetry.is_some())),
            ..Self::new(rules, reduction)
        };
        (0..threads).map(new).collect()
    }

    pub(super) fn reduction(&self) -> Reduction<'a, M> {
        self.encoder.reduction
    }

    pub(super) fn recorder(&self) -> Option<&Recorder> {
        self.encoder.recorder.as_ref()
    }

    pub(super) fn drop_recorder(&mut self) {
        self.encoder.recorder = None;
    }

    /// Why something that the search found doesn't happen again.
    pub(super) fn failure_to_replay(&self) -> Verdict {
        Verdict::Error(match self.encoder.symmetry.is_some() {
            true => CheckError::NotSymmetric(
                "a counterexample is gone when replayed without renaming".to_owned(),
            ),
            false => CheckError::Nondeterministic,
        })
    }

    /// The bytes that the search keeps for this state.
    pub(super) fn encode(&mut self, state: &M::State) -> Vec<u8> {
        let mut out = Vec::new();
        match &mut self.encoder.symmetry {
            Some(symmetry) => symmetry.encode(state, &mut out),
            None => store::<M>(state, &mut out),
        }
        out
    }

    /// The identity of a state, where there is no view.
    pub(super) fn identify(&mut self, state: &M::State) -> u64 {
        self.encoder.reduction.identities.of(&self.encode(state))
    }

    #[inline]
    pub(super) fn decode(&mut self, bytes: &[u8]) -> &M::State {
        self.loaded.load(bytes)
    }

    fn check_and_step(&mut self, bytes: &[u8], batch: &mut Batch) -> Option<Finding> {
        self.loaded.load(bytes);
        let (
            Loaded {
                state,
                scratch,
                layout,
            },
            encoder,
        ) = (&mut self.loaded, &mut self.encoder);
        let rules = encoder.rules;
        if let Some(broken) = rules.broken_in(state) {
            return Some(Finding::here(broken));
        }
        rules.witness(&mut encoder.tally.unreached, state);
        if let Some(recorder) = &mut encoder.recorder {
            recorder.node(rules, encoder.reduction.identities.of(bytes), state);
        }
        let visitor = Successors {
            encoder,
            layout,
            batch,
            any: false,
            finding: None,
        };
        let mut stepper = InPlace {
            old: &*state,
            state: scratch,
            paths: &self.paths,
            visitor,
        };
        M::steps(&self.env, &mut stepper);
        if !stepper.visitor.any && rules.selection.deadlock && !M::terminated(stepper.old) {
            return Some(Finding::here(Broken::Deadlock));
        }
        stepper.visitor.finding
    }

    #[inline(never)]
    fn expand_once(&mut self, state: &[u8], batch: &mut Batch) -> Result<Option<Finding>, Verdict> {
        let recorded = self.encoder.recorder.as_ref().map_or(0, Recorder::len);
        let successors = batch.len();
        let expanded = guard(|| self.check_and_step(state, batch)).or_else(|fault| {
            self.loaded.scratch.assign(&self.loaded.state);
            batch.abandon();
            // With only some of its steps, the state would seem free to stutter.
            if let Some(recorder) = &mut self.encoder.recorder {
                recorder.truncate(recorded);
            }
            match fault {
                Fault::Panic(_) => Ok(Some(Finding::here(Broken::Assertion))),
                _ => {
                    // A step that caught the fault itself may have gone on to a false successor.
                    batch.truncate(successors);
                    Err(fault)
                }
            }
        });
        self.or_error(expanded)
    }

    fn or_error<T>(&mut self, result: Result<T, Fault>) -> Result<T, Verdict> {
        if let Err(Fault::Runaway(Runaway::Budget { line, .. })) = result {
            self.stopped_at = line;
        }
        match self.encoder.error.take() {
            Some(error) => Err(Verdict::Error(error)),
            None => result.map_err(verdict_of),
        }
    }
}

/// Runs checks, of which a panic is a violation. Gives whether to go on, and what is broken.
#[inline]
fn judge(checks: impl FnOnce() -> (bool, Option<Broken>)) -> (bool, Option<Broken>) {
    match guard(checks) {
        Ok(judged) => judged,
        Err(Fault::Panic(_)) => (false, Some(Broken::Assertion)),
        Err(fault) => raise(fault),
    }
}

impl<M: Model> Expand for Expander<'_, M> {
    fn start(&mut self, emit: &mut Emit<'_>) -> Result<Option<Broken>, Verdict> {
        let (rules, mut least) = (self.encoder.rules, None);
        let listed = initial_states::<M>(&rules.env, &mut |state| {
            let (admitted, broken) = judge(|| {
                let admitted = rules.admits(&state);
                let in_state = if admitted {
                    None
                } else {
                    self.encoder.cut_off(&state)
                };
                (admitted, in_state.or_else(|| rules.broken_at_start(&state)))
            });
            least = least.into_iter().chain(broken).min();
            if !admitted {
                return ControlFlow::Continue(());
            }
            let (bytes, mut key) = (self.encode(&state), Vec::new());
            self.encoder.append_view(&state, &mut key);
            if let Some(recorder) = &mut self.encoder.recorder {
                recorder.initial(self.encoder.reduction.identities.of(&bytes));
            }
            emit(&bytes, &key)
        });
        self.or_error(listed.map(|()| least))
    }

    fn settle_in(&mut self) {
        listen_for_all();
        self.env = unshared(&self.env);
        self.loaded = Loaded::new(&self.encoder.rules.example);
        self.encoder.tally = self.encoder.tally.clone();
    }

    fn expand(&mut self, state: &[u8], batch: &mut Batch) -> Result<Option<Finding>, Verdict> {
        let first = batch.len();
        let finding = self.expand_once(state, batch)?;
        // A violation is replayed, which is audit enough.
        let scrutiny = self.audits.as_mut().and_then(Schedule::next);
        if let (Some(scrutiny), None) = (scrutiny, finding) {
            let expected = self.expansion(false, batch, first);
            self.audit(state, &expected, scrutiny)?;
            self.audits.iter().for_each(Schedule::forget_audit);
            self.encoder.tally.audited += 1;
        }
        Ok(finding)
    }

    fn memory(&self) -> usize {
        self.encoder.recorder.as_ref().map_or(0, Recorder::size)
    }

    fn tally(&mut self) -> &mut Tally {
        &mut self.encoder.tally
    }
}

impl<M: Model> Encoder<'_, M> {
    /// A state that a constraint excludes is checked here, since it will never be expanded.
    fn cut_off(&mut self, state: &M::State) -> Option<Broken> {
        self.tally.cut_off = true;
        let broken = self.rules.broken_in(state);
        if broken.is_none() {
            self.rules.witness(&mut self.tally.unreached, state);
        }
        broken
    }

    /// With symmetry, the view is of the renamed state that was just encoded.
    fn append_view(&mut self, state: &M::State, out: &mut Vec<u8>) {
        let Some(view) = self.reduction.view else {
            return;
        };
        let state = self
            .symmetry
            .as_ref()
            .map_or(state, |symmetry| symmetry.renamed());
        // An empty key would mean that the state is its own.
        out.push(0);
        match guard(|| view(state, out)) {
            Ok(()) => {}
            Err(Fault::Panic(panic)) => self.error = Some(CheckError::View(panic.to_string())),
            Err(fault) => raise(fault),
        }
    }
}

/// The successors of one state.
struct Successors<'a, 'r, M: Model> {
    encoder: &'a mut Encoder<'r, M>,
    layout: &'a Layout,
    batch: &'a mut Batch,
    any: bool,
    finding: Option<Finding>,
}

impl<M: Model> Successors<'_, '_, M> {
    /// Checks a step, and says whether its target is to be explored.
    #[inline(never)]
    fn check_step(&mut self, old: &M::State, state: &M::State) -> bool {
        let rules = self.encoder.rules;
        let (admitted, broken) = judge(|| {
            let admitted = rules.admits_step(old, state);
            let in_state = if admitted {
                None
            } else {
                self.encoder.cut_off(state)
            };
            (
                admitted,
                in_state.or_else(|| rules.broken_across(old, state)),
            )
        });
        if let Some(broken) = broken {
            self.finding = self
                .finding
                .into_iter()
                .chain([Finding::next(broken)])
                .min();
        }
        admitted && broken.is_none()
    }

    /// Keeps a successor under symmetry or a view, or for liveness.
    #[inline(never)]
    fn keep(
        &mut self,
        states: (&M::State, &M::State),
        origin: Origin,
        changed: u64,
        admitted: bool,
    ) {
        let (encoder, out, state) = (&mut *self.encoder, &mut self.batch.bytes, states.1);
        let start = out.len();
        match &mut encoder.symmetry {
            _ if !admitted => {}
            Some(symmetry) => symmetry.encode(state, out),
            None => self.layout.splice::<M>(state, origin, changed, out),
        }
        if let Some(recorder) = encoder.recorder.as_mut().filter(|_| self.finding.is_none()) {
            let target = admitted.then(|| encoder.reduction.identities.of(&out[start..]));
            recorder.edge(encoder.rules, states, origin, target);
        }
        if admitted {
            let state_end = out.len();
            encoder.append_view(state, out);
            self.batch.finish_keyed_state(origin.kind, state_end);
        }
    }
}

impl<M: Model> Visitor<M> for Successors<'_, '_, M> {
    #[inline(always)]
    fn taken(&mut self, origin: Origin) {
        self.any = true;
        branch(origin.kind as usize);
        self.encoder.tally.taken[origin.kind as usize] += 1;
    }

    #[inline(always)]
    fn successor(&mut self, old: &M::State, state: &M::State, origin: Origin, changed: u64) {
        let admitted = !self.encoder.checks_steps || self.check_step(old, state);
        if !self.encoder.is_plain {
            self.keep((old, state), origin, changed, admitted);
        } else if admitted {
            self.layout
                .splice::<M>(state, origin, changed, &mut self.batch.bytes);
            self.batch.finish_state(origin.kind);
        }
    }
}
