//! Temporal formulas, as generated code builds them.

use crate::Model;
use crate::value::datum::Datum;

/// A temporal property with its arguments chosen.
pub struct Claim<M: Model> {
    /// Each parameter's name and value.
    pub arguments: Vec<(&'static str, Datum)>,
    /// What must hold of every fair behaviour.
    pub formula: Formula<Predicate<M>>,
}

type Test<M> = Box<dyn Fn(&<M as Model>::Env, &<M as Model>::State) -> bool + Send + Sync>;

/// A condition on one state.
pub struct Predicate<M: Model> {
    pub(crate) text: &'static str,
    pub(crate) test: Test<M>,
}

/// The formula that a behaviour's first state satisfies `test`, whose source is `text`.
pub fn predicate<M: Model>(
    text: &'static str,
    test: impl Fn(&M::Env, &M::State) -> bool + Send + Sync + 'static,
) -> Formula<Predicate<M>> {
    Formula::Atom(Predicate {
        text,
        test: Box::new(test),
    })
}

/// A statement about a behaviour.
#[derive(Clone, Debug)]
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
