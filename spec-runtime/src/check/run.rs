//! A model-checking run from start to report.

use super::scale::{self, Scale};
use crate::control::{Budget, CheckError, Limit, Stop};
use crate::explore::liveness::{self, Explored};
use crate::explore::retrace::retrace;
use crate::explore::{
    CheckSummary, Expander, Exploration, NewKernel, NewMarkedKernel, PropertyVerdict, Scope,
    Subject, Verdict, audit_initial_states, growth, surely_audited,
};
use crate::machine::Spec;
use crate::model::info::PropertyKind::{Invariant, Reachable, Temporal, Transition};
use crate::search::monitor::Monitor;
use crate::search::packed::{Form, Width};
use crate::search::{End, Resources, Searched, search};

/// A checker without the spec's types.
pub(crate) struct Check<'a> {
    pub(crate) subject: Subject<'a>,
    pub(crate) full_audit: bool,
    pub(crate) bounded_liveness: bool,
    /// Whether to go on after a violation, until every property has a verdict.
    pub(crate) continues: bool,
    /// The `reachable` whose witness is wanted.
    pub(crate) witness: Option<String>,
    pub(crate) scale: Scale,
}

/// An abstract spec's fairness for `each` value needs two searches, since the first finds the values.
#[derive(PartialEq)]
enum Searches {
    Enough,
    Another,
}

impl Check<'_> {
    pub(crate) fn new(spec: Spec, kernel: NewKernel, marked_kernel: NewMarkedKernel) -> Self {
        Self {
            subject: Subject {
                marked_kernel: Some(marked_kernel),
                ..Subject::new(spec, kernel)
            },
            full_audit: false,
            bounded_liveness: false,
            continues: false,
            witness: None,
            scale: Scale::default(),
        }
    }

    pub(crate) fn run(&self) -> CheckSummary {
        let Subject { spec, options, .. } = &self.subject;
        CheckSummary::of(spec, &options.limits, |summary, budget| {
            self.run_all(summary, budget)
        })
    }

    /// Fills in a summary with the checks of one scope, up to the first violation.
    pub(super) fn run_scope(
        &self,
        scope: &Scope,
        summary: &mut CheckSummary,
        budget: &Budget,
    ) -> Result<(), Verdict> {
        let fresh = summary.clone();
        while self.check(scope, summary, budget)? == Searches::Another {
            *summary = fresh.clone();
        }
        Ok(())
    }

    fn check(
        &self,
        scope: &Scope,
        summary: &mut CheckSummary,
        budget: &Budget,
    ) -> Result<Searches, Verdict> {
        let subject = &self.subject;
        let exploration = Exploration::new(
            subject,
            &[Invariant, Reachable, Transition, Temporal],
            scope,
        )?;
        let is_reduced = subject.symmetry.is_some() || subject.view.is_some();
        if let Some(property) = exploration.temporal_names().next().filter(|_| is_reduced) {
            return Err(Verdict::Error(CheckError::ReducedLiveness(property)));
        }
        let monitor = Monitor::new(budget);
        let mut expanders = Expander::audited(
            &exploration,
            subject.options.threads,
            self.full_audit,
            budget.limits.state_growth,
        );
        let verdict = monitor.watch(|| self.explore(&mut expanders, &monitor, summary));
        if matches!(verdict, Err(Verdict::Incomplete(_))) && exploration.obligations.needs_graph() {
            liveness::check(&mut expanders, &monitor, Explored::Part, summary)?;
        }
        verdict
    }

    fn explore(
        &self,
        expanders: &mut [Expander<'_>],
        monitor: &Monitor<'_>,
        summary: &mut CheckSummary,
    ) -> Result<Searches, Verdict> {
        let exploration = expanders[0].exploration();
        audit_initial_states(&exploration.machine)?;
        let resources = match self.scale.is_used() {
            true => scale::resources(self, exploration, monitor, &mut summary.warnings)?,
            false => Resources::default(),
        };
        let searched = search(
            Expander::each(expanders),
            &exploration.identities,
            monitor,
            resources,
        )?;
        let unreached = searched.tally.unreached.first().copied();
        let needs_graph = exploration.obligations.needs_graph();
        let is_bounded = needs_graph && searched.tally.cut_off && !self.bounded_liveness;
        self.judge_safety(exploration, searched, monitor.budget, summary)?;
        for refinement in &exploration.refinements {
            if refinement.lacks_conditions()? {
                return Ok(Searches::Another);
            }
        }
        if needs_graph {
            let holds = match is_bounded {
                true => PropertyVerdict::Incomplete,
                false => PropertyVerdict::Holds,
            };
            liveness::check(expanders, monitor, Explored::Whole { holds }, summary)?;
        }
        match unreached {
            Some(index) => Err(Verdict::Violated(summary.spec.info.properties[index].name)),
            None if is_bounded => Err(Verdict::Incomplete(Limit::Constraint)),
            None => Ok(Searches::Enough),
        }
    }

    fn judge_safety(
        &self,
        exploration: &Exploration<'_>,
        Searched {
            end,
            states,
            depth,
            form,
            tally,
            sample,
            disk,
        }: Searched,
        budget: &Budget,
        summary: &mut CheckSummary,
    ) -> Result<(), Verdict> {
        let is_complete = matches!(end, End::Exhausted);
        if is_complete && states == 0 {
            return Err(Verdict::Error(CheckError::NoInitialState));
        }
        summary.distinct_states = states;
        summary.depth = depth;
        summary.bytes_written = tally.bytes_written;
        summary.bytes_sent = tally.bytes_sent;
        // The graph for liveness knows a state by one word, however many it has.
        let is_exact = match form {
            Form::Packed(width) => width == Width::One || !exploration.obligations.needs_graph(),
            Form::Bytes => self.subject.exact,
        };
        if !is_exact {
            summary.collision_chance = ((states as f64).powi(2) / 2_f64.powi(65)).min(1.0);
        }
        // More threads audit more states, but a report shouldn't depend on their number.
        let audited = surely_audited(self.full_audit, self.subject.symmetry.is_some());
        summary.rests_on_a_sample = is_complete && audited.min(tally.audited) < states;
        summary.record_safety(exploration, &tally, is_complete);
        let close = |is_decided| disk.and_then(|disk| disk.close(is_decided));
        match end {
            End::Exhausted => {
                close(true);
                Ok(())
            }
            End::Found { finding, route } => {
                let refutation = retrace(exploration, finding, &route)?;
                close(true);
                Err(summary.refuted_by(refutation))
            }
            End::Stopped(stop) => {
                summary.checkpoint = close(false);
                let is_stuck = budget.stopped_at.get().is_some()
                    || matches!(stop, Stop::Error(_) | Stop::Limit(Limit::Step(_)));
                // A run that leaves a checkpoint is only pausing, so don't look for endless growth.
                if summary.checkpoint.is_none() && !is_stuck {
                    summary.growing = growth::growing(&mut Expander::new(exploration), &sample);
                }
                Err(stop.into())
            }
        }
    }
}
