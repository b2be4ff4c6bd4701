//! Types for an untyped language.
//!
//! A [`Type`] describes the values that can reach some place, and grows as more are found. So
//! inference never fails on a mixture: it gives an `Option` or an enum. A [`Layout`] is the Rust
//! type that holds such values. The tables here only grow, and the writer runs until they stop.

mod annotation;
mod domains;
mod infer;
mod lattice;
mod layout;
mod likeness;
mod narrowing;
mod order;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::rc::Rc;

pub use annotation::Annotation;
pub use infer::{Locals, position};
pub use lattice::{Function, Shape, Type};
pub use layout::{Layout, Variant};

use crate::tree::{Atom, Expr, Model, Operator, Span, Variable};

/// A type that is deeper than this is taken to grow for ever, as that of `x` does with `x' = {x}`.
const MOST_DEPTH: usize = 9;

#[derive(Default)]
pub struct Types {
    variables: Vec<Type>,
    /// Each record's set of fields, in TLC's order.
    shapes: Vec<Rc<[Atom]>>,
    fields: BTreeMap<(Shape, Atom), Type>,
    /// An operator's result for these arguments, and the last round in which it was worked out.
    results: HashMap<(Operator, Vec<Type>), (Type, usize)>,
    /// The constant sets that values are known to come from, with their fingerprints.
    origins: Vec<(Expr, String)>,
    subsets: HashMap<(usize, usize), bool>,
    /// Atoms that meet share an enum, and so do records. Each points towards its group's leader.
    atom_leaders: BTreeMap<Atom, Atom>,
    shape_leaders: BTreeMap<Shape, Shape>,
    /// The atoms that the output has, and the records.
    atoms: BTreeSet<Atom>,
    symmetric: BTreeSet<Atom>,
    /// The fields that get values which aren't written out, and so can't tell variants apart.
    computed: BTreeSet<(Shape, Atom)>,
    /// The layouts whose order `CHOOSE` depends on.
    ordered: BTreeSet<Layout>,
    round: usize,
    has_grown: bool,
    pub too_deep: Option<Span>,
}

impl Types {
    pub fn new(model: &Model, symmetric: &[(Expr, Vec<Atom>)]) -> Self {
        let seed = |it: &crate::tree::Declared| {
            Annotation::of(it, model)
                .map(|it| it.seed())
                .unwrap_or_default()
        };
        let mut types = Self {
            variables: model.variables.iter().map(seed).collect(),
            ..Self::default()
        };
        for (_, atoms) in symmetric {
            types.symmetric.extend(atoms);
            types.atoms.extend(atoms);
            types
                .atom_leaders
                .extend(atoms[1..].iter().map(|it| (*it, atoms[0])));
        }
        types
    }

    /// Begins another round, and says whether the one before learnt anything.
    pub fn next_round(&mut self) -> bool {
        self.round += 1;
        std::mem::take(&mut self.has_grown)
    }

    /// Notes that something that the output depends on has changed.
    pub fn grow(&mut self) {
        self.has_grown = true;
    }

    pub fn of_variable(&self, variable: Variable) -> Type {
        self.variables[variable.0].clone()
    }

    pub fn assign(&mut self, variable: Variable, value: &Type, span: Span) {
        self.variables[variable.0] = self.widened(&self.variables[variable.0].clone(), value, span);
    }

    pub fn widened(&mut self, known: &Type, more: &Type, span: Span) -> Type {
        let joined = known.join(more);
        if joined.depth() > MOST_DEPTH {
            self.too_deep.get_or_insert(span);
            return known.clone();
        }
        self.has_grown |= joined != *known;
        joined
    }

    pub fn fields_of(&self, shape: Shape) -> Rc<[Atom]> {
        self.shapes[shape.0].clone()
    }

    /// It is `None` if no record with these fields has been built.
    pub fn known_shape(&self, fields: &[Atom]) -> Option<Shape> {
        let is_it = |it: &Rc<[Atom]>| {
            it.len() == fields.len() && fields.iter().all(|field| it.contains(field))
        };
        self.shapes.iter().position(is_it).map(Shape)
    }

    /// The values that a field has in those of these records that have it.
    pub fn field<'a>(&self, shapes: impl IntoIterator<Item = &'a Shape>, field: Atom) -> Type {
        Type::join_all(
            shapes
                .into_iter()
                .filter_map(|it| self.fields.get(&(*it, field))),
        )
    }
}
