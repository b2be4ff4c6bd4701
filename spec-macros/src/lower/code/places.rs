//! The spec's variables, and the ways to their parts.

use proc_macro2::Span;
use syn::punctuated::Punctuated;
use syn::{Expr, ExprMethodCall, ExprUnary, Ident, Member, UnOp};

use super::Lowerer;
use crate::lower::context::Context;
use crate::lower::template::Id;
use crate::lower::tree::{Node, Place, Projection};
use crate::resolve::Var;
use crate::tokens::{extent, start};

/// The name that an expression consists of.
pub(super) fn plain_name(expr: &Expr) -> Option<&Ident> {
    let Expr::Path(path) = expr else { return None };
    path.path.get_ident().filter(|_| path.qself.is_none())
}

/// The expression that this one is a field, an element or the referent of.
pub(super) fn container(expr: &Expr) -> Option<&Expr> {
    match expr {
        Expr::Field(field) => Some(&field.base),
        Expr::Index(element) => Some(&element.expr),
        Expr::Paren(inner) => Some(&inner.expr),
        Expr::Group(inner) => Some(&inner.expr),
        Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => Some(&unary.expr),
        _ => None,
    }
}

impl Lowerer<'_> {
    /// The variable that this expression is the name of.
    pub(super) fn variable(&self, expr: &Expr) -> Option<Var> {
        self.variable_named(plain_name(expr)?)
    }

    pub(super) fn variable_named(&self, name: &Ident) -> Option<Var> {
        let is_visible = self.context != Context::Plain && !self.is_bound(name);
        self.names.variable(name, self.scope).filter(|_| is_visible)
    }

    /// The variable that this expression is, or is a part of.
    pub(super) fn root(&self, expr: &Expr) -> Option<Var> {
        container(expr).map_or_else(|| self.variable(expr), |outer| self.root(outer))
    }

    /// Lowers an expression that is only looked at, so that a variable needn't be copied.
    pub(super) fn read(&mut self, expr: &Expr) -> Id {
        let Some(var) = self.root(expr) else {
            return self.value(expr);
        };
        let place = self.place(expr, var);
        self.tree.add(Node::Read(place), extent(expr))
    }

    pub(super) fn read_variable(&mut self, var: Var, span: Span) -> Id {
        let place = Place {
            var,
            span,
            projections: Vec::new(),
        };
        self.tree.add(Node::Read(place), span)
    }

    /// Lowers an expression that leads from the variable `var` to a part of it.
    pub(super) fn place(&mut self, expr: &Expr, var: Var) -> Place {
        if let Expr::MethodCall(call) = expr {
            return self.method_place(call, var);
        }
        let Some(outer) = container(expr) else {
            return Place {
                var,
                span: start(expr),
                projections: Vec::new(),
            };
        };
        let mut place = self.place(outer, var);
        place.projections.extend(match expr {
            Expr::Field(field) => {
                let member = self.member(&place, &field.member);
                Some(Projection::Field(field.dot_token, member))
            }
            Expr::Index(element) => {
                let index = self.value(&element.index);
                Some(Projection::Index(element.bracket_token, index))
            }
            Expr::Paren(inner) => Some(Projection::Paren(inner.paren_token)),
            Expr::Group(inner) => Some(Projection::Group(inner.group_token)),
            Expr::Unary(ExprUnary {
                op: UnOp::Deref(star),
                ..
            }) => Some(Projection::Deref(*star)),
            _ => None,
        });
        place
    }

    /// The field that `member` of a place is kept in. Only a process's `calls` has another name.
    fn member(&self, of: &Place, member: &Member) -> Member {
        let (Var::Process(index), Member::Named(name)) = (of.var, member) else {
            return member.clone();
        };
        let process = &self.names.spec.processes[index];
        let is_instance = of.projections.len() == usize::from(process.id.is_some());
        if name != "calls" || !is_instance || process.variables.iter().any(|it| it.name == *name) {
            return member.clone();
        }
        match self.graph.has_stack(index) {
            true => Member::Named(Ident::new("__stack", name.span())),
            false => member.clone(),
        }
    }

    /// Lowers a call of a method on a part of the variable `var`.
    pub(super) fn method_place(&mut self, call: &ExprMethodCall, var: Var) -> Place {
        let mut place = self.place(&call.receiver, var);
        let syntax = ExprMethodCall {
            attrs: call.attrs.clone(),
            receiver: Box::new(Expr::PLACEHOLDER),
            method: call.method.clone(),
            turbofish: call.turbofish.clone(),
            args: Punctuated::new(),
            ..*call
        };
        place.projections.push(Projection::Method {
            syntax: Box::new(syntax),
            arguments: call.args.iter().map(|it| self.value(it)).collect(),
        });
        place
    }
}
