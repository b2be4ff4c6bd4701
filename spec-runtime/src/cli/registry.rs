//! A registered spec, and the commands that run it.

use super::arguments::{CheckArguments, ReplayArguments, RunArguments, SimulateArguments};
use super::files::{Files, Format};
use super::output::{Output, Status};
use super::signals::cancel_on_interrupt;
use super::usage::UsageError;
use crate::check::Check;
use crate::control::Limits;
use crate::drive::replay::in_spec;
use crate::drive::report::DriveSummary;
use crate::explore::{CheckSummary, NewRenamer, Options, Subject, new_renamer};
use crate::explorer::Code;
use crate::machine::Spec;
use crate::model::info::SpecInfo;
use crate::render::state_graph;
use crate::simulator::simulate;
use crate::validate::step_log::registered::StepTypes;
use crate::walk::WalkPlan;
use crate::{Behaviour, Checker, DotError, Model};

/// A registered spec. Code that needs its types is behind pointers, so commands compile once.
pub(super) struct Entry {
    pub(super) name: &'static str,
    pub(super) info: &'static SpecInfo,
    pub(super) defaults: fn() -> Spec,
    pub(super) code: Code,
    renamer: NewRenamer,
    /// The options that a check of these constants begins with.
    checker: Box<dyn Fn(&Spec) -> Check<'static> + Sync>,
    pub(super) step_types: StepTypes,
}

impl Entry {
    pub(super) fn new<M: Model>(name: &'static str, checker: fn(M) -> Checker<'static, M>) -> Self {
        Self {
            name,
            info: M::INFO,
            defaults: || Spec::of(&M::defaults()),
            code: Code::of::<M>(),
            renamer: new_renamer::<M>,
            checker: Box::new(move |spec| {
                checker(spec.constants.typed::<M>().clone()).into_check()
            }),
            step_types: StepTypes::of::<M>(),
        }
    }

    /// The spec with each `NAME=VALUE` applied.
    pub(super) fn configured(
        &self,
        mut spec: Spec,
        settings: &[String],
    ) -> Result<Spec, UsageError> {
        for setting in settings {
            let (name, value) = setting
                .split_once('=')
                .ok_or_else(|| UsageError::MalformedSetting(setting.clone()))?;
            spec = self.code.constants.set(&spec, name, value)?;
        }
        Ok(spec)
    }

    /// Whether the spec's own checker looks for deadlock.
    pub(super) fn minds_deadlock(&self, spec: &Spec) -> bool {
        (self.checker)(spec).subject.options.deadlock
    }

    pub(super) fn check(
        &self,
        arguments: &CheckArguments,
        output: Output,
        files: &Files,
    ) -> Result<Status, UsageError> {
        let mut check = (self.checker)(&self.configured((self.defaults)(), &arguments.run.set)?);
        let subject = &mut check.subject;
        let can_save = arguments.scale.has_work_dir();
        apply(&arguments.run, can_save, &mut subject.options);
        // A model that is too large to draw is refused before it has been checked at length.
        let graph = match arguments.dot.as_ref().map(|_| state_graph(&subject.spec)) {
            Some(Err(error @ DotError::TooLarge { .. })) => return Err(error.into()),
            graph => graph,
        };
        subject.symmetry = subject
            .symmetry
            .or(arguments.symmetry.then_some(self.renamer));
        subject.exact |= arguments.exact;
        subject.remembers = arguments.remember_steps.or(subject.remembers);
        let limits = &mut subject.options.limits;
        limits.memory = arguments.max_memory.or(limits.memory);
        limits.may_spill |= can_save;
        limits.states = arguments.max_states.unwrap_or(limits.states);
        limits.depth = arguments.max_depth.unwrap_or(limits.depth);
        if let Some(bytes) = arguments.max_state_growth {
            limits.state_growth = bytes.try_into().unwrap_or(usize::MAX);
        }
        check.full_audit |= arguments.full_audit;
        check.bounded_liveness |= arguments.bounded_liveness;
        check.continues |= arguments.continues;
        check.witness = arguments.witness.clone().or(check.witness);
        let scale = arguments.scale.scale()?;
        if scale.is_used() || !check.scale.is_used() {
            check.scale = scale;
        }
        let summary = output.judged(check.run(), CheckSummary::deny_warnings);
        if arguments.scale.is_follower() {
            return Ok(output.check_status(&summary));
        }
        let status = conclude(&summary, &arguments.run, output, files);
        if let Some(graph) = graph {
            files.write_graph(graph);
        }
        Ok(status)
    }

    pub(super) fn simulate(
        &self,
        arguments: &SimulateArguments,
        output: Output,
        files: &Files,
    ) -> Result<Status, UsageError> {
        let usual = WalkPlan::default();
        let budget = |(steps, most): &(String, u32)| {
            (
                Vec::from_iter(steps.split(',').map(|it| it.trim().to_owned())),
                *most,
            )
        };
        let plan = WalkPlan {
            seed: arguments.seed.unwrap_or(usual.seed),
            walks: arguments.walks.unwrap_or(usual.walks),
            depth: arguments.depth.unwrap_or(usual.depth),
            weights: arguments.weight.clone(),
            faults: arguments.faults.iter().map(budget).collect(),
        };
        let prefix = arguments.prefix.as_ref().map(Behaviour::load).transpose()?;
        let spec = match &prefix {
            Some(prefix) => (self.code.constants.saved)(prefix)?,
            None => (self.defaults)(),
        };
        let mut subject =
            Subject::new(self.configured(spec, &arguments.run.set)?, self.code.kernel);
        subject.options.deadlock = self.minds_deadlock(&subject.spec);
        apply(&arguments.run, false, &mut subject.options);
        let summary = simulate(&subject, &plan, prefix.as_ref());
        let summary = output.judged(summary, CheckSummary::deny_warnings);
        Ok(conclude(&summary, &arguments.run, output, files))
    }

    pub(super) fn replay(
        &self,
        arguments: &ReplayArguments,
        output: Output,
        files: &Files,
    ) -> Result<Status, UsageError> {
        let behaviour = Behaviour::load(&arguments.file)?;
        let spec = self.configured((self.code.constants.saved)(&behaviour)?, &arguments.set)?;
        let summary = in_spec(spec, &behaviour, &Limits::default());
        let summary = output.judged(summary, DriveSummary::deny_warnings);
        let status = output.replay(&summary, arguments);
        files.write(Format::Html, || Ok(summary.to_html()));
        files.write(Format::Itf, || {
            summary.to_itf().ok_or("nothing was replayed")
        });
        Ok(status)
    }
}

/// Applies the flags that a check and a simulation both have.
fn apply(run: &RunArguments, can_save: bool, options: &mut Options) {
    let limits = &mut options.limits;
    limits.time = run.max_time.or(limits.time);
    limits.cancels.push(cancel_on_interrupt(can_save));
    limits.step.loop_turns = run.max_loop_turns.unwrap_or(limits.step.loop_turns);
    limits.step.paths = run.max_paths.unwrap_or(limits.step.paths);
    options.threads = run.threads.map_or(options.threads, usize::from);
    options.deadlock &= !run.no_deadlock;
    if !run.only.is_empty() {
        options.only = Some(run.only.clone());
    }
}

/// Prints the report and then writes the files, so that a failed write can't lose the result.
fn conclude(
    summary: &CheckSummary,
    arguments: &RunArguments,
    output: Output,
    files: &Files,
) -> Status {
    let status = output.check(summary, arguments.coverage);
    files.write(Format::Html, || Ok(summary.to_html()));
    let none = "there is no counterexample";
    files.write(Format::Saved, || summary.behaviour().ok_or(none));
    files.write(Format::Itf, || summary.to_itf().ok_or(none));
    status
}
