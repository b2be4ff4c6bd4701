//! Plain Rust with holes where its lowered parts go.
//!
//! The language changes few of Rust's constructs. The others keep the user's own tokens, so that
//! the Rust compiler's errors point at them.

use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{Expr, ExprField, FieldValue, Member, Stmt};

/// The position of a node in its [`super::Tree`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub(super) u32);

impl Id {
    pub fn index(self) -> usize {
        self.0 as usize
    }

    /// The expression that stands for this node in a template. It is a field of an empty path,
    /// which no source text parses to.
    pub(super) fn hole(self) -> Expr {
        Expr::Field(ExprField {
            attrs: Vec::new(),
            base: Box::new(Expr::PLACEHOLDER),
            dot_token: Default::default(),
            member: Member::Unnamed(syn::Index {
                index: self.0,
                span: Span::call_site(),
            }),
        })
    }

    fn of_hole(expr: &Expr) -> Option<Self> {
        let Expr::Field(field) = expr else {
            return None;
        };
        match (&*field.base, &field.member) {
            (Expr::Path(base), Member::Unnamed(number)) if base.path.segments.is_empty() => {
                Some(Self(number.index))
            }
            _ => None,
        }
    }
}

/// A piece of syn's tree that can hold holes.
pub trait Syntax: Clone {
    fn accept(&mut self, visitor: &mut impl VisitMut);
}

impl Syntax for Expr {
    fn accept(&mut self, visitor: &mut impl VisitMut) {
        visitor.visit_expr_mut(self);
    }
}

impl Syntax for Stmt {
    fn accept(&mut self, visitor: &mut impl VisitMut) {
        visitor.visit_stmt_mut(self);
    }
}

pub struct Template<T> {
    syntax: T,
    parts: Vec<Id>,
}

impl<T: Syntax> Template<T> {
    pub(super) fn new(mut syntax: T) -> Self {
        let mut parts = Vec::new();
        syntax.accept(&mut Holes(&mut |id, _| parts.push(id)));
        Self { syntax, parts }
    }

    pub fn syntax(&self) -> &T {
        &self.syntax
    }

    /// The nodes that go in the holes, in the order of the source.
    pub fn parts(&self) -> &[Id] {
        &self.parts
    }

    /// The syntax, with the result of `part` in each hole.
    pub fn fill(&self, mut part: impl FnMut(Id) -> Expr) -> T {
        let mut syntax = self.syntax.clone();
        syntax.accept(&mut Holes(&mut |id, hole| *hole = part(id)));
        syntax
    }
}

/// Calls a function on each hole.
struct Holes<'a>(&'a mut dyn FnMut(Id, &mut Expr));

impl VisitMut for Holes<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match Id::of_hole(expr) {
            Some(id) => (self.0)(id, expr),
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }

    /// The shorthand `Point { x }` needs its colon once `x` is more than a name.
    fn visit_field_value_mut(&mut self, field: &mut FieldValue) {
        self.visit_expr_mut(&mut field.expr);
        if !matches!(field.expr, Expr::Path(_)) && Id::of_hole(&field.expr).is_none() {
            field.colon_token.get_or_insert_default();
        }
    }
}
