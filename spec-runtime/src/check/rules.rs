//! What a run asks of each state and step.

use std::ops::ControlFlow;

use super::liveness::{NewObligations, Obligations};
use super::options::Options;
use super::refinement::{Abstraction, Refinement};
use super::report::{CheckError, Limit, Verdict};
use crate::Model;
use crate::guard::fault::{Fault, Runaway, guard};
use crate::model::info::{PropertyKind, SpecInfo};
use crate::model::step::start::{self, Unprepared};

/// The properties that a run checks, as indices into `SpecInfo::properties`.
#[derive(Debug)]
pub(super) struct Selection {
    pub(super) invariants: Vec<usize>,
    pub(super) reachables: Vec<usize>,
    pub(super) transitions: Vec<usize>,
    pub(super) temporal: Vec<usize>,
    pub(super) constraints: Vec<usize>,
    pub(super) step_constraints: Vec<usize>,
    pub(super) deadlock: bool,
}

impl Selection {
    fn new(
        info: &SpecInfo,
        options: &Options,
        refines: bool,
        with_temporal: bool,
    ) -> Result<Self, CheckError> {
        let is_offered = |kind: PropertyKind| kind != PropertyKind::Temporal || with_temporal;
        let checkable = info
            .properties
            .iter()
            .filter(|property| property.kind.is_checkable() && is_offered(property.kind));
        let mut known: Vec<_> = checkable.map(|property| property.name).collect();
        known.extend(refines.then_some("refinement"));
        known.extend(options.deadlock.then_some("deadlock"));
        known.push("assertion");
        let only = options.only.as_deref();
        if let Some(name) = only
            .into_iter()
            .flatten()
            .find(|name| !known.contains(&name.as_str()))
        {
            return Err(CheckError::UnknownProperty {
                name: name.clone(),
                known,
            });
        }
        let of = |kind: PropertyKind| -> Vec<usize> {
            let is_chosen = |name| only.is_none_or(|only| only.iter().any(|chosen| chosen == name));
            let all = info
                .properties
                .iter()
                .enumerate()
                .filter(|(_, property)| property.kind == kind);
            let chosen =
                all.filter(|(_, property)| !kind.is_checkable() || is_chosen(property.name));
            chosen.map(|(index, _)| index).collect()
        };
        Ok(Self {
            invariants: of(PropertyKind::Invariant),
            reachables: of(PropertyKind::Reachable),
            transitions: of(PropertyKind::Transition),
            temporal: if with_temporal {
                of(PropertyKind::Temporal)
            } else {
                Vec::new()
            },
            constraints: of(PropertyKind::Constraint),
            step_constraints: of(PropertyKind::StepConstraint),
            deadlock: options.deadlock,
        })
    }
}

/// A safety violation. Of several that are equally near, the least is reported.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize,
)]
pub(super) enum Broken {
    /// The invariant, transition or plain `always` at this index is false.
    Property(usize),
    /// The refinement at this index fails.
    Refinement(usize),
    Assertion,
    Deadlock,
}

impl Broken {
    pub(super) fn name(self, info: &SpecInfo) -> &'static str {
        match self {
            Self::Property(index) => info.properties[index].name,
            Self::Refinement(_) => "refinement",
            Self::Assertion => "assertion",
            Self::Deadlock => "deadlock",
        }
    }
}

pub(super) struct Rules<'a, M: Model> {
    pub(super) env: M::Env,
    /// Some initial state.
    pub(super) example: M::State,
    pub(super) selection: Selection,
    pub(super) refinements: Vec<Box<dyn Refinement<M::State> + 'a>>,
    pub(super) obligations: Obligations<M>,
}

impl<'a, M: Model> Rules<'a, M> {
    pub(super) fn new(
        spec: &M,
        options: &Options,
        abstractions: &'a [Box<dyn Abstraction<M::State> + 'a>],
        temporal: Option<NewObligations<M>>,
    ) -> Result<Self, Verdict> {
        let with_temporal = temporal.is_some();
        let selection = Selection::new(M::INFO, options, !abstractions.is_empty(), with_temporal)
            .map_err(Verdict::Error)?;
        let env = start::prepare(spec).map_err(|failure| unprepared(M::INFO, failure))?;
        let mut example = None;
        let mut keep = |state| {
            example = Some(state);
            ControlFlow::Break(())
        };
        start::initial_states::<M>(&env, &mut keep).map_err(verdict_of)?;
        let example = example.ok_or(Verdict::Error(CheckError::NoInitialState))?;
        let refinements: Vec<_> = abstractions
            .iter()
            .map(|given| given.prepare())
            .collect::<Result<_, _>>()?;
        let obligations = match temporal {
            Some(new) => guard(|| new(&env, &example, &selection.temporal, &refinements))
                .map_err(verdict_of)?,
            None => Obligations::none(),
        };
        // True in logic, but a pass would be taken for a check.
        let mut names = selection
            .temporal
            .iter()
            .map(|index| M::INFO.properties[*index].name);
        if let Some(vacuous) = names.find(|name| !obligations.has(name)) {
            return Err(Verdict::Error(CheckError::NoArguments(vacuous)));
        }
        Ok(Self {
            env,
            example,
            selection,
            refinements,
            obligations,
        })
    }

    /// The names of what is checked of whole behaviours.
    pub(super) fn temporal_names(&self) -> impl Iterator<Item = &'static str> {
        let properties = self
            .selection
            .temporal
            .iter()
            .map(|property| M::INFO.properties[*property].name);
        properties.chain(self.obligations.has("refinement").then_some("refinement"))
    }

    /// For an initial state.
    pub(super) fn broken_at_start(&self, state: &M::State) -> Option<Broken> {
        self.refinements
            .iter()
            .position(|refinement| !refinement.is_initial(state))
            .map(Broken::Refinement)
    }

    /// The first of these properties that is false.
    #[inline(always)]
    fn first_false(
        &self,
        mut properties: &[usize],
        old: &M::State,
        state: &M::State,
    ) -> Option<usize> {
        // Unlike `find`, this is inlined, and so costs nothing for the lists that are empty.
        while let [property, later @ ..] = properties {
            if !M::test(&self.env, *property, old, state) {
                return Some(*property);
            }
            properties = later;
        }
        None
    }

    #[inline]
    pub(super) fn broken_in(&self, state: &M::State) -> Option<Broken> {
        let mut broken = self.first_false(&self.selection.invariants, state, state);
        if broken.is_none() && !self.obligations.invariants.is_empty() {
            broken = self.obligations.broken_in(&self.env, state);
        }
        broken.map(Broken::Property)
    }

    /// For a step that changes the state.
    #[inline]
    pub(super) fn broken_across(&self, old: &M::State, state: &M::State) -> Option<Broken> {
        self.first_false(&self.selection.transitions, old, state)
            .map(Broken::Property)
            .or_else(|| {
                self.refinements
                    .iter()
                    .position(|refinement| !refinement.allows(old, state))
                    .map(Broken::Refinement)
            })
    }

    /// Whether the constraints allow a state.
    #[inline]
    pub(super) fn admits(&self, state: &M::State) -> bool {
        self.first_false(&self.selection.constraints, state, state)
            .is_none()
    }

    /// Whether the constraints allow a step and its target.
    #[inline]
    pub(super) fn admits_step(&self, old: &M::State, state: &M::State) -> bool {
        self.admits(state)
            && self
                .first_false(&self.selection.step_constraints, old, state)
                .is_none()
    }

    /// Removes from `unreached` each `reachable` that this state is a witness of.
    #[inline]
    pub(super) fn witness(&self, unreached: &mut Vec<usize>, state: &M::State) {
        if !unreached.is_empty() {
            unreached.retain(|property| !M::test(&self.env, *property, state, state));
        }
    }
}

pub(super) fn unprepared(info: &SpecInfo, failure: Unprepared) -> Verdict {
    match failure {
        Unprepared::Assumption(site) => Verdict::Error(CheckError::Assumption {
            condition: site.text,
            file: info.file,
            line: site.line,
        }),
        Unprepared::Fault(fault) => verdict_of(fault),
    }
}

/// The verdict for a fault that has no counterexample.
pub(super) fn verdict_of(fault: Fault) -> Verdict {
    match fault {
        Fault::Panic(panic) => Verdict::Error(CheckError::Setup(panic.to_string())),
        Fault::Runaway(Runaway::Budget { spent, .. }) => Verdict::Incomplete(spent.into()),
        Fault::Runaway(runaway) => Verdict::Incomplete(Limit::Step(runaway.to_string())),
        Fault::Nondeterministic => Verdict::Error(CheckError::Nondeterministic),
        Fault::Inconsistent(cause) => Verdict::Error(CheckError::InconsistentValue(cause)),
    }
}
