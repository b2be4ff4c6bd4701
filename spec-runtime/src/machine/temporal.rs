//! Temporal properties with their arguments chosen, as formulas over numbered atoms.

use super::program::{Next, Predicate};
use super::{AnyValue, During, Program, Violation};
use crate::control::{CheckError, Stop};
use crate::guard::fault::{Fault, Panic, guard, raise};
use crate::model::formula::{Formula, Lookahead};
use crate::model::info::SpecInfo;
use crate::text;

#[derive(Default)]
pub(crate) struct Claims {
    /// The claims, with those of the same property next to each other.
    pub(crate) all: Vec<Claim>,
    /// The plain conditions under an `always`, which one state can break.
    pub(crate) invariants: Vec<Invariant>,
    /// The conditions that the atoms stand for.
    pub(crate) predicates: Vec<Predicate>,
    /// The atoms of the claims that need more than their invariants checked.
    pub(crate) recorded: Vec<usize>,
}

pub(crate) struct Claim {
    /// An index into [`SpecInfo::properties`].
    pub(crate) property: usize,
    /// The property's name with its arguments.
    pub(crate) title: String,
    pub(crate) formula: Formula<usize>,
    /// Whether checking the claim's [`Invariant`]s is enough to decide it.
    pub(crate) is_invariant: bool,
}

/// A value that an atom must have in every state.
pub(crate) struct Invariant {
    /// An index into [`Claims::all`].
    claim: usize,
    atom: usize,
    value: bool,
}

impl Claims {
    pub(crate) fn new(
        info: &SpecInfo,
        program: &dyn Program,
        properties: &[usize],
    ) -> Result<Self, Stop> {
        let mut claims = Self::default();
        for &property in properties {
            let name = info.properties[property].name;
            let formulas = guard(|| program.formulas(property))?;
            // With no arguments the property is vacuously true, and a pass would mislead.
            if formulas.is_empty() {
                return Err(CheckError::NoArguments(name).into());
            }
            for (arguments, formula) in formulas {
                let title = format!("{name}{}", text::arguments(&arguments));
                claims.add(property, title, formula);
            }
        }
        Ok(claims)
    }

    fn add(&mut self, property: usize, title: String, formula: Formula<Predicate>) {
        let first_atom = self.predicates.len();
        let formula = formula.map(&mut |predicate| {
            self.predicates.push(predicate);
            self.predicates.len() - 1
        });
        let mut literals = Vec::new();
        let is_of_step = |atom: usize| self.predicates[atom].lookahead != Lookahead::None;
        let is_invariant = formula.invariants(&mut literals)
            && !(first_atom..self.predicates.len()).any(is_of_step);
        literals.retain(|(atom, _)| !is_of_step(**atom));
        let claim = self.all.len();
        let invariant = |(&atom, value)| Invariant { claim, atom, value };
        self.invariants.extend(literals.into_iter().map(invariant));
        if !is_invariant {
            self.recorded.extend(first_atom..self.predicates.len());
        }
        self.all.push(Claim {
            property,
            title,
            formula,
            is_invariant,
        });
    }

    /// The atoms that look at the next step.
    pub(crate) fn of_steps(&self) -> Vec<usize> {
        let atoms = self.recorded.iter().copied();
        atoms
            .filter(|atom| self.predicates[*atom].lookahead != Lookahead::None)
            .collect()
    }

    /// Whether some atom reads the state after the next step.
    pub(crate) fn reads_targets(&self) -> bool {
        let mut predicates = self.predicates.iter();
        predicates.any(|it| it.lookahead == Lookahead::Target)
    }

    /// Whether single states decide this property.
    pub(crate) fn is_invariant(&self, property: usize) -> bool {
        let mut own = self.all.iter().filter(|claim| claim.property == property);
        own.all(|claim| claim.is_invariant)
    }

    fn keeps(&self, invariant: &Invariant, state: &dyn AnyValue) -> bool {
        (self.predicates[invariant.atom].test)(state, (None, state)) == invariant.value
    }

    /// The index of the first property that this state alone breaks. It may panic.
    pub(crate) fn broken_in(&self, state: &dyn AnyValue) -> Option<usize> {
        let broken = self.invariants.iter().find(|it| !self.keeps(it, state))?;
        Some(self.all[broken.claim].property)
    }

    /// The violation that this state shows by itself, if any.
    pub(crate) fn judge(&self, state: &dyn AnyValue) -> Result<Option<Violation>, Stop> {
        for invariant in &self.invariants {
            let Claim {
                property, title, ..
            } = &self.all[invariant.claim];
            match guard(|| self.keeps(invariant, state)) {
                Ok(true) => {}
                Ok(false) => {
                    let text = &self.predicates[invariant.atom].text;
                    let value = !invariant.value;
                    let reason =
                        format!("{title} is false, since `{text}` is {value} in the last state");
                    return Ok(Some(Violation::Property {
                        index: *property,
                        reason: Some(reason),
                        why: None,
                    }));
                }
                Err(fault) => {
                    return Violation::of_fault(During::Property(title.clone()), fault).map(Some);
                }
            }
        }
        Ok(None)
    }

    /// Evaluates an atom. A panic is returned, since whether it matters depends on the rest of the
    /// behaviour. Any other fault unwinds.
    pub(crate) fn value(
        &self,
        atom: usize,
        state: &dyn AnyValue,
        next: Next<'_>,
    ) -> Result<bool, Panic> {
        guard(|| (self.predicates[atom].test)(state, next)).map_err(|fault| match fault {
            Fault::Panic(panic) => panic,
            other => raise(other),
        })
    }

    /// A formula as it would be written in a spec.
    pub(crate) fn text(&self, formula: &Formula<usize>) -> String {
        let text = formula
            .clone()
            .map(&mut |atom| &*self.predicates[atom].text);
        text.to_string()
    }
}
