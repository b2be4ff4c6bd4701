//! The temporal properties and abstract fairness of a run, as formulas over numbered atoms.

use crate::Model;
use crate::check::fairness::{Condition, conditions};
use crate::check::refinement::Refinement;
use crate::model::formula::{Formula, Predicate};
use crate::value::datum::Commas;

pub(in crate::check) struct Obligations<M: Model> {
    /// Those of one property are adjacent.
    pub(super) all: Vec<Obligation>,
    /// The first atoms, each with its property's name. After them comes one for each abstract
    /// fairness condition, which says whether it is enabled.
    pub(in crate::check) predicates: Vec<(&'static str, Predicate<M>)>,
    /// How many abstract fairness conditions there are. An edge has a *mark* for each that it takes.
    pub(super) marks: usize,
    /// The spec's own fairness.
    pub(super) conditions: Vec<Condition>,
}

pub(super) struct Obligation {
    pub(super) property: &'static str,
    pub(super) formula: Formula<usize>,
    pub(super) subject: Subject,
}

pub(super) enum Subject {
    /// A property with its arguments, and the text and formula of each `leads_to`'s premise.
    Claim {
        title: String,
        premises: Vec<(String, Formula<usize>)>,
    },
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
            predicates: Vec::new(),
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
                let formula = claim.formula.map(&mut |predicate| {
                    this.predicates.push((property, predicate));
                    this.predicates.len() - 1
                });
                let describe = |premise: &Formula<usize>| {
                    let text = premise
                        .clone()
                        .map(&mut |atom| this.predicates[atom].1.text)
                        .to_string();
                    (text, premise.clone())
                };
                let premises = formula.premises().into_iter().map(describe).collect();
                this.all.push(Obligation {
                    property,
                    formula,
                    subject: Subject::Claim { title, premises },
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
                });
                this.marks += 1;
            }
        }
        if !this.is_empty() {
            this.conditions = conditions::<M>(example);
        }
        this
    }

    pub(in crate::check) fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Whether there is anything to decide under this name.
    pub(in crate::check) fn has(&self, property: &str) -> bool {
        self.all
            .iter()
            .any(|obligation| obligation.property == property)
    }
}
