//! Presents a machine's states to a search as bytes, and turns what the search finds into a report.
//! Model checking and simulation both use this.

pub(crate) mod audit;
mod counterexample;
mod expander;
pub(crate) mod growth;
pub(crate) mod liveness;
mod memo;
mod options;
mod refinement;
pub(crate) mod report;
pub(crate) mod retrace;
mod symmetry;

pub(crate) use audit::{audit_initial_states, surely_audited};
pub use counterexample::Counterexample;
pub(crate) use expander::{Expander, NewKernel, Surveyor, new_kernel};
pub(crate) use memo::{NewMarkedKernel, new_marked_kernel};
pub(crate) use options::{Options, option_setters};
pub(crate) use refinement::{Abstraction, Refinement};
pub(crate) use report::CheckSummary;
pub use report::{CheckReport, PropertyVerdict, Verdict};
pub(crate) use symmetry::{NewRenamer, new_renamer};

use crate::control::Stop;
use crate::machine::{AnyValue, Checks, DEADLOCK, Machine, REFINEMENT, Spec, State};
use crate::model::info::PropertyKind;
use crate::search::packed::Width;
use crate::search::{Broken, Identities, Tally};
use liveness::Obligations;
use memo::Journal;

/// Appends the encoding of a state's view.
pub(crate) type View<'a> = dyn Fn(&dyn AnyValue, &mut Vec<u8>) + Sync + 'a;

/// A spec as a user asked for it to be explored.
pub(crate) struct Subject<'a> {
    pub(crate) spec: Spec,
    pub(crate) kernel: NewKernel,
    /// Only a checker remembers steps, and so needs this.
    pub(crate) marked_kernel: Option<NewMarkedKernel>,
    /// Whether to remember steps. With `None`, that depends on whether it pays.
    pub(crate) remembers: Option<bool>,
    pub(crate) options: Options,
    pub(crate) abstractions: Vec<Abstraction<'a>>,
    /// This field and the next two decide which states count as the same.
    pub(crate) symmetry: Option<NewRenamer>,
    pub(crate) view: Option<Box<View<'a>>>,
    pub(crate) exact: bool,
}

impl Subject<'_> {
    pub(crate) fn new(spec: Spec, kernel: NewKernel) -> Self {
        Self {
            spec,
            kernel,
            marked_kernel: None,
            remembers: None,
            options: Options::default(),
            abstractions: Vec::new(),
            symmetry: None,
            view: None,
            exact: false,
        }
    }
}

/// Which of a subject's checks one search makes.
#[derive(Clone)]
pub(crate) struct Scope {
    pub(crate) only: Option<Vec<String>>,
    pub(crate) deadlock: bool,
    pub(crate) refinement: bool,
    /// As `Selection::sought`.
    pub(crate) sought: Option<usize>,
}

impl Scope {
    pub(crate) fn all_of(subject: &Subject<'_>) -> Self {
        Self {
            only: subject.options.only.clone(),
            deadlock: subject.options.deadlock,
            refinement: !subject.abstractions.is_empty(),
            sought: None,
        }
    }

    /// Just the checks of these names. A panic is always found.
    pub(crate) fn of(names: &[&str]) -> Self {
        let declared = names
            .iter()
            .filter(|name| ![DEADLOCK, REFINEMENT].contains(name));
        Self {
            only: Some(declared.map(|name| (*name).to_owned()).collect()),
            deadlock: names.contains(&DEADLOCK),
            refinement: names.contains(&REFINEMENT),
            sought: None,
        }
    }
}

/// What the threads of one run share.
pub(crate) struct Exploration<'a> {
    pub(crate) machine: Machine,
    /// Any initial state. It supplies the process ids.
    example: State,
    kernel: NewKernel,
    /// This is `None` if steps aren't to be remembered.
    marked_kernel: Option<NewMarkedKernel>,
    /// Whether they are remembered even where that doesn't pay.
    must_remember: bool,
    /// Past this, the search turns its states into bytes.
    widest: Width,
    journal: Journal,
    symmetry: Option<NewRenamer>,
    view: Option<&'a View<'a>>,
    pub(crate) identities: Identities,
    pub(crate) refinements: Vec<Refinement<'a>>,
    pub(crate) obligations: Obligations,
}

impl<'a> Exploration<'a> {
    /// `kinds` lists the kinds of property that the engine can check.
    pub(crate) fn new(
        subject: &'a Subject<'a>,
        kinds: &'static [PropertyKind],
        scope: &Scope,
    ) -> Result<Self, Stop> {
        let checks = Checks {
            kinds,
            deadlock: scope.deadlock,
            refinement: scope.refinement,
            only: scope.only.as_deref(),
        };
        let mut machine = Machine::new(&subject.spec, &checks)?;
        machine.selection.sought = scope.sought;
        let example = machine.example()?;
        let abstractions = subject.abstractions.iter().filter(|_| scope.refinement);
        let refinements = abstractions.map(Refinement::new);
        let refinements = refinements.collect::<Result<Vec<_>, _>>()?;
        // These need each successor as a whole value, which costs more than taking the step.
        let needs_values = subject.symmetry.is_some()
            || subject.view.is_some()
            || !refinements.is_empty()
            || machine.claims.reads_targets();
        let may_remember = !needs_values && subject.remembers != Some(false);
        let obligations = Obligations::new(&machine, &refinements);
        Ok(Self {
            // The graph for liveness knows a state by one word, which wider states may share.
            widest: match subject.exact && obligations.needs_graph() {
                true => Width::One,
                false => Width::Four,
            },
            marked_kernel: subject.marked_kernel.filter(|_| may_remember),
            must_remember: subject.remembers == Some(true),
            journal: Journal::default(),
            obligations,
            machine,
            example,
            kernel: subject.kernel,
            symmetry: subject.symmetry,
            view: subject.view.as_deref(),
            identities: Identities::new(subject.exact),
            refinements,
        })
    }

    /// The names of the properties that are checked on whole behaviours.
    pub(crate) fn temporal_names(&self) -> impl Iterator<Item = &'static str> {
        let properties = self.machine.selection.temporal.iter();
        let names = properties.map(|property| self.machine.info.properties[*property].name);
        names.chain(
            self.obligations
                .has_abstract_fairness()
                .then_some(REFINEMENT),
        )
    }

    /// The tally of a run that has explored nothing.
    pub(crate) fn empty_tally(&self) -> Tally {
        Tally::new(
            self.machine.info.steps.len(),
            self.machine.info.arms.len(),
            &self.machine.selection.reachables,
        )
    }

    /// The transition property or refinement that is violated by a step from `old` to a different
    /// `state`, or by starting in `state`. It may panic.
    #[inline]
    fn broken_on_entering(
        &self,
        old: Option<&dyn AnyValue>,
        state: &dyn AnyValue,
    ) -> Option<Broken> {
        let transitions = old.map_or(&[][..], |_| &self.machine.selection.transitions);
        if let Some(index) = self.machine.first_false(transitions, old, state) {
            return Some(Broken::Property(index));
        }
        let mut refinements = self.refinements.iter();
        (refinements.position(|refinement| !refinement.allows(old, state))).map(Broken::Refinement)
    }
}
