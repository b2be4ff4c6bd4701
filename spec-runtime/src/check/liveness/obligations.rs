//! The temporal properties and abstract fairness of a run, as formulas over numbered atoms.

use crate::Model;
use crate::check::fairness::{Condition, conditions};
use crate::check::refinement::Refinement;
use crate::guard::fault::{Fault, Panic, guard, raise};
use crate::model::formula::{Formula, Predicate};
use crate::text::Commas;

pub(in crate::check) struct Obligations<M: Model> {
    /// Those of one property are adjacent.
    pub(super) all: Vec<Obligation>,
    /// The plain conditions under an `always`, which the search checks as it goes.
    pub(in crate::check) invariants: Vec<Invariant>,
    /// The first atoms. After them comes one for each abstract fairness condition, which says
    /// whether it is enabled; and then one for each of these, which says whether it panicked.
    pub(super) predicates: Vec<Predicate<M>>,
    /// The predicates whose values the graph must have.
    pub(super) recorded: Vec<usize>,
    /// How many abstract fairness conditions there are. An edge has a *mark* for each that it takes.
    pub(super) marks: usize,
    /// The spec's own fairness.
    pub(super) conditions: Vec<Condition>,
}

pub(super) struct Obligation {
    pub(super) property: &'static str,
    pub(super) formula: Formula<usize>,
    pub(super) subject: Subject,
    /// Whether its [`Invariant`]s are all that it asks.
    pub(super) is_invariant: bool,
}

/// A value that an atom must have in every state.
pub(in crate::check) struct Invariant {
    /// An index into `SpecInfo::properties`.
    pub(in crate::check) property: usize,
    /// The property with its arguments.
    pub(in crate::check) title: String,
    atom: usize,
    value: bool,
}

pub(super) enum Subject {
    /// A property with its arguments.
    Claim { title: String },
    /// A condition of a refinement. The formula need only hold of behaviours that stop taking it.
    AbstractFairness {
        refinement: usize,
        condition: usize,
        mark: usize,
    },
}

impl Obligation {
    pub(super) fn forbidden_mark(&self) -> Option<usize> {
        match self.subject {
            Subject::Claim { .. } => None,
            Subject::AbstractFairness { mark, .. } => Some(mark),
        }
    }
}

impl<M: Model> Obligations<M> {
    pub(in crate::check) fn none() -> Self {
        Self {
            all: Vec::new(),
            invariants: Vec::new(),
            predicates: Vec::new(),
            recorded: Vec::new(),
            marks: 0,
            conditions: Vec::new(),
        }
    }

    /// Runs spec code, and so may panic.
    pub(in crate::check) fn new(
        env: &M::Env,
        example: &M::State,
        properties: &[usize],
        refinements: &[Box<dyn Refinement<M::State> + '_>],
    ) -> Self {
        let mut this = Self::none();
        for index in properties {
            let (property, mut claims) = (M::INFO.properties[*index].name, Vec::new());
            M::claims(env, *index, &mut claims);
            for claim in claims {
                let arguments: Vec<_> = claim
                    .arguments
                    .iter()
                    .map(|(name, value)| format!("{name} = {value}"))
                    .collect();
                let title = match arguments.as_slice() {
                    [] => property.to_owned(),
                    arguments => format!("{property}({})", Commas(arguments)),
                };
                let first = this.predicates.len();
                let formula = claim.formula.map(&mut |predicate| {
                    this.predicates.push(predicate);
                    this.predicates.len() - 1
                });
                let mut literals = Vec::new();
                let is_invariant = formula.invariants(&mut literals);
                let invariant = |(atom, value): (&usize, bool)| Invariant {
                    property: *index,
                    title: title.clone(),
                    atom: *atom,
                    value,
                };
                this.invariants.extend(literals.into_iter().map(invariant));
                if !is_invariant {
                    this.recorded.extend(first..this.predicates.len());
                }
                this.all.push(Obligation {
                    property,
                    formula,
                    subject: Subject::Claim { title },
                    is_invariant,
                });
            }
        }
        for (refinement, abstraction) in refinements.iter().enumerate() {
            for (condition, declared) in abstraction.conditions().iter().enumerate() {
                let disabled = Formula::Atom(this.predicates.len() + this.marks).negated();
                let formula = if declared.strong {
                    disabled.always().eventually()
                } else {
                    disabled.eventually().always()
                };
                let subject = Subject::AbstractFairness {
                    refinement,
                    condition,
                    mark: this.marks,
                };
                this.all.push(Obligation {
                    property: "refinement",
                    formula,
                    subject,
                    is_invariant: false,
                });
                this.marks += 1;
            }
        }
        if !this.all.is_empty() {
            this.conditions = conditions::<M>(example);
        }
        this
    }

    /// Whether there is something that only the graph of states can decide.
    pub(in crate::check) fn needs_graph(&self) -> bool {
        self.all.iter().any(|obligation| !obligation.is_invariant)
    }

    /// Whether the search decides the property of this name by itself.
    pub(in crate::check) fn is_invariant(&self, property: &str) -> bool {
        let mut own = self.all.iter().filter(|it| it.property == property);
        own.all(|obligation| obligation.is_invariant)
    }

    /// Runs spec code, and so may panic.
    pub(in crate::check) fn keeps(
        &self,
        invariant: &Invariant,
        env: &M::Env,
        state: &M::State,
    ) -> bool {
        (self.predicates[invariant.atom].test)(env, state) == invariant.value
    }

    /// The index of the first property that this state alone breaks. It may panic.
    #[inline(never)]
    pub(in crate::check) fn broken_in(&self, env: &M::Env, state: &M::State) -> Option<usize> {
        let mut invariants = self.invariants.iter();
        let broken = invariants.find(|invariant| !self.keeps(invariant, env, state));
        broken.map(|invariant| invariant.property)
    }

    /// Says that a state breaks it.
    pub(in crate::check) fn describe(&self, invariant: &Invariant) -> String {
        let (title, text) = (&invariant.title, self.predicates[invariant.atom].text);
        format!(
            "{title} is false, since `{text}` is {} in the last state",
            !invariant.value
        )
    }

    /// A predicate's value. Whether a panic matters depends on the rest of the behaviour.
    #[inline]
    pub(super) fn value(&self, atom: usize, env: &M::Env, state: &M::State) -> Result<bool, Panic> {
        guard(|| (self.predicates[atom].test)(env, state)).map_err(|fault| match fault {
            Fault::Panic(panic) => panic,
            other => raise(other),
        })
    }

    /// The atom that says whether this predicate panicked.
    pub(super) fn panic_atom(&self, predicate: usize) -> usize {
        self.predicates.len() + self.marks + predicate
    }

    /// As it would be written in a spec.
    pub(super) fn text(&self, formula: &Formula<usize>) -> String {
        let text = formula.clone().map(&mut |atom| self.predicates[atom].text);
        text.to_string()
    }

    /// Whether there is anything to decide under this name.
    pub(in crate::check) fn has(&self, property: &str) -> bool {
        self.all
            .iter()
            .any(|obligation| obligation.property == property)
    }
}
