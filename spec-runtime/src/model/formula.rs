//! Temporal formulas, as generated code builds them.

use std::fmt::{self, Display, Formatter};

use crate::Model;
use crate::text::bindings;
use crate::value::datum::Datum;

/// A temporal property with its arguments chosen.
pub struct Claim<M: Model> {
    /// Each parameter's name and value.
    pub arguments: Vec<(&'static str, Datum)>,
    /// What must hold of every fair behaviour.
    pub formula: Formula<Predicate<M>>,
}

/// Its arguments are a state, the state that follows it, and the step between them. If no step
/// changes the state again, it follows itself.
type Test<M> = dyn Fn(
        &<M as Model>::Env,
        &<M as Model>::State,
        &<M as Model>::State,
        Option<&<M as Model>::Step>,
    ) -> bool
    + Send
    + Sync;

/// How far beyond one state a condition looks.
#[derive(Clone, Copy, PartialEq)]
pub enum Lookahead {
    /// It reads the state alone.
    None,
    /// It asks which step changes the state next.
    Step,
    /// It reads the state that this step leads to.
    Target,
}

/// A condition on one state, and perhaps on the step that changes it next.
pub struct Predicate<M: Model> {
    pub(crate) text: String,
    pub(crate) lookahead: Lookahead,
    pub(crate) test: Box<Test<M>>,
}

/// The formula that a behaviour's first state satisfies `test`, whose source is `text`. `bound` has
/// the values that quantifiers round it give to its names.
pub fn predicate<M: Model>(
    text: &str,
    bound: &[(&'static str, Datum)],
    lookahead: Lookahead,
    test: impl Fn(&M::Env, &M::State, &M::State, Option<&M::Step>) -> bool + Send + Sync + 'static,
) -> Formula<Predicate<M>> {
    Formula::Atom(Predicate {
        text: with_values(text, bound),
        lookahead,
        test: Box::new(test),
    })
}

fn with_values(text: &str, bound: &[(&'static str, Datum)]) -> String {
    match bound {
        [] => text.to_owned(),
        _ => format!("{text} where {}", bindings(bound).join(" and ")),
    }
}

/// The formula that all of these hold or, unless `is_all`, that one does.
pub fn quantified<M: Model>(
    is_all: bool,
    mut formulas: Vec<Formula<Predicate<M>>>,
) -> Formula<Predicate<M>> {
    if formulas.len() < 2 {
        let text = is_all.to_string();
        let constant = || predicate::<M>(&text, &[], Lookahead::None, move |_, _, _, _| is_all);
        return formulas.pop().unwrap_or_else(constant);
    }
    // Halving keeps the formula shallow, however many there are.
    let later = quantified(is_all, formulas.split_off(formulas.len() / 2));
    let join = if is_all { Formula::and } else { Formula::or };
    join(quantified(is_all, formulas), later)
}

/// A statement about a behaviour.
#[derive(Clone, Debug, PartialEq)]
pub enum Formula<A> {
    /// It holds of the first state.
    Atom(A),
    /// It doesn't hold.
    Not(Box<Self>),
    /// Both hold.
    And(Box<Self>, Box<Self>),
    /// At least one holds.
    Or(Box<Self>, Box<Self>),
    /// It holds from every state on.
    Always(Box<Self>),
    /// It holds from some state on.
    Eventually(Box<Self>),
    /// Whenever the first holds, the second does then or later.
    LeadsTo(Box<Self>, Box<Self>),
}

impl<A> Formula<A> {
    /// `!self`.
    pub fn negated(self) -> Self {
        Self::Not(Box::new(self))
    }

    /// `self && other`.
    pub fn and(self, other: Self) -> Self {
        Self::And(Box::new(self), Box::new(other))
    }

    /// `self || other`.
    pub fn or(self, other: Self) -> Self {
        Self::Or(Box::new(self), Box::new(other))
    }

    /// `implies!(self, other)`.
    pub fn implies(self, other: Self) -> Self {
        self.negated().or(other)
    }

    /// `always(self)`.
    pub fn always(self) -> Self {
        Self::Always(Box::new(self))
    }

    /// `eventually(self)`.
    pub fn eventually(self) -> Self {
        Self::Eventually(Box::new(self))
    }

    /// `leads_to(self, other)`.
    pub fn leads_to(self, other: Self) -> Self {
        Self::LeadsTo(Box::new(self), Box::new(other))
    }
}

impl<A> Formula<A> {
    pub(crate) fn map<B>(self, atom: &mut impl FnMut(A) -> B) -> Formula<B> {
        match self {
            Self::Atom(found) => Formula::Atom(atom(found)),
            Self::Not(inner) => inner.map(atom).negated(),
            Self::And(a, b) => a.map(atom).and(b.map(atom)),
            Self::Or(a, b) => a.map(atom).or(b.map(atom)),
            Self::Always(inner) => inner.map(atom).always(),
            Self::Eventually(inner) => inner.map(atom).eventually(),
            Self::LeadsTo(a, b) => a.map(atom).leads_to(b.map(atom)),
        }
    }

    /// If it is an atom or the negation of one, that atom and the value that it must have.
    pub(crate) fn literal(&self) -> Option<(&A, bool)> {
        match self {
            Self::Atom(atom) => Some((atom, true)),
            Self::Not(inner) => inner.literal().map(|(atom, value)| (atom, !value)),
            _ => None,
        }
    }

    /// Adds to `found` each literal that the formula requires of every state. Returns whether the
    /// formula requires nothing else.
    pub(crate) fn invariants<'a>(&'a self, found: &mut Vec<(&'a A, bool)>) -> bool {
        self.invariants_within(true, false, found)
    }

    fn invariants_within<'a>(
        &'a self,
        is_positive: bool,
        is_always: bool,
        found: &mut Vec<(&'a A, bool)>,
    ) -> bool {
        match (self, is_positive) {
            (Self::Atom(atom), _) => {
                found.extend(is_always.then_some((atom, is_positive)));
                is_always
            }
            (Self::Not(inner), _) => inner.invariants_within(!is_positive, is_always, found),
            (Self::Always(inner), true) | (Self::Eventually(inner), false) => {
                inner.invariants_within(is_positive, true, found)
            }
            (Self::And(a, b), true) | (Self::Or(a, b), false) => {
                a.invariants_within(is_positive, is_always, found)
                    & b.invariants_within(is_positive, is_always, found)
            }
            _ => false,
        }
    }
}

/// Shows the formula as it would be written in a spec.
impl Display for Formula<&str> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let operand = |operand: &Self| match operand {
            Self::Atom(_) | Self::And(..) | Self::Or(..) => format!("({operand})"),
            _ => operand.to_string(),
        };
        match self {
            Self::Atom(text) => f.write_str(text),
            Self::Not(inner) => match &**inner {
                Self::Atom(text) if is_negation(text) => f.write_str(&text[1..]),
                _ => write!(f, "!{}", operand(inner)),
            },
            Self::And(a, b) => write!(f, "{} && {}", operand(a), operand(b)),
            Self::Or(a, b) => write!(f, "{} || {}", operand(a), operand(b)),
            Self::Always(inner) => write!(f, "always({inner})"),
            Self::Eventually(inner) => write!(f, "eventually({inner})"),
            Self::LeadsTo(a, b) => write!(f, "leads_to({a}, {b})"),
        }
    }
}

/// Whether a condition is `!` and one operand, which has no operator outside its brackets.
fn is_negation(text: &str) -> bool {
    let mut depth = 0;
    let is_within_operand = |c: char| {
        depth += i32::from("([{".contains(c)) - i32::from(")]}".contains(c));
        depth > 0 || c.is_alphanumeric() || "_.:!)]}".contains(c)
    };
    let operand = text.strip_prefix('!');
    operand.is_some_and(|operand| operand.chars().all(is_within_operand))
}
