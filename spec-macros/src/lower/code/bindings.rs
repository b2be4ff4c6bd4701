//! Rust's own bindings, which hide or clash with the spec's names.

use syn::{Expr, ExprLet, ExprPath, FnArg, Ident, Pat, Signature};

use super::Lowerer;
use super::places::plain_name;
use crate::lower::context::Context;
use crate::lower::template::Id;
use crate::lower::tree::{Local, Mutation, Node};
use crate::patterns::{bindings, is_binding};
use crate::resolve::Var;
use crate::resolve::types::is_inert;
use crate::tokens::extent;

impl Lowerer<'_> {
    /// Runs `lower`, and then ends the bindings that it made.
    pub fn scoped<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bindings.len();
        let lowered = lower(self);
        self.bindings.truncate(outer);
        lowered
    }

    pub(super) fn is_bound(&self, name: &Ident) -> bool {
        self.bindings.iter().any(|binding| binding.name == *name)
    }

    /// The binding that this expression is the name of.
    pub(super) fn local(&self, expr: &Expr) -> Option<Local> {
        self.local_named(plain_name(expr)?)
    }

    fn local_named(&self, name: &Ident) -> Option<Local> {
        let binding = self.bindings.iter().rfind(|it| it.name == *name)?;
        Some(Local {
            name: name.clone(),
            ..binding.clone()
        })
    }

    /// Brings a parameter into scope.
    pub fn bind_name(&mut self, name: &Ident) {
        self.report_clash(name);
        self.shadow(name);
    }

    /// Brings a name into scope without looking for a clash.
    pub fn shadow(&mut self, name: &Ident) {
        self.bindings.push(Local {
            name: name.clone(),
            is_mut: false,
            is_borrowed: false,
            mutation: Mutation::Never,
        });
    }

    /// Brings into scope a parameter that generated code holds by reference.
    pub(super) fn bind_borrowed(&mut self, name: &Ident) {
        self.bind_name(name);
        if let Some(binding) = self.bindings.last_mut() {
            binding.is_borrowed = true;
        }
    }

    pub fn bind_parameters(&mut self, signature: &Signature) {
        for parameter in &signature.inputs {
            if let FnArg::Typed(parameter) = parameter {
                let mutation = match is_inert(self.names.spec, &parameter.ty) {
                    true => Mutation::Never,
                    false => Mutation::Possible,
                };
                self.bind(&parameter.pat, mutation);
            }
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pat, mutation: Mutation) {
        for binding in bindings(pattern) {
            if self.report_clash(&binding.ident) || is_binding(&binding.ident) {
                self.bindings.push(Local {
                    name: binding.ident.clone(),
                    is_mut: binding.mutability.is_some() && binding.by_ref.is_none(),
                    is_borrowed: false,
                    mutation: binding.mutability.map_or(mutation, |_| Mutation::Possible),
                });
            }
        }
    }

    /// Reports a binding that is named like a variable, and says whether it is.
    fn report_clash(&self, name: &Ident) -> bool {
        let clash = self.names.variable(name, self.scope);
        let compare = " (to match its value, compare with `==`)";
        let (what, advice) = match clash.filter(|_| self.context != Context::Plain) {
            None => return false,
            Some(Var::Constant(_)) => ("a constant", compare),
            Some(Var::Process(_)) => ("a process", ""),
            Some(Var::Me(_)) => ("this process's id", compare),
            Some(_) => ("a variable", " (to assign to it, write it without `let`)"),
        };
        let message =
            format!("`{name}` is {what}, and this would bind it anew; choose another name{advice}");
        self.errors.on(name, message);
        true
    }

    /// Lowers a path that isn't one of the spec's variables, unless only Rust knows its meaning.
    pub(super) fn free_name(&mut self, path: &ExprPath) -> Option<Node> {
        let name = path.path.get_ident().filter(|_| path.qself.is_none())?;
        if let Some(local) = self.local_named(name) {
            return Some(Node::Local(local));
        }
        if self.is_skip(path) {
            return Some(Node::Scope(Vec::new()));
        }
        if let Some(mistake) = self.report_expired(name) {
            return Some(mistake.into());
        }
        match self.function(name) {
            Some(function) => Some(self.function_as_value(name, function)),
            None => self.unknown_value(name),
        }
    }

    pub(super) fn is_skip(&self, path: &ExprPath) -> bool {
        path.path.get_ident().is_some_and(|name| {
            let is_free = !self.is_bound(name) && self.names.variable(name, self.scope).is_none();
            name == "skip" && self.context.is_step() && is_free
        })
    }

    /// Lowers an expression that these patterns are matched against. A variable is copied only if
    /// the patterns would move out of it.
    pub(super) fn scrutinee(&mut self, expr: &Expr, patterns: &[&Pat]) -> Id {
        let bound = Vec::from_iter(patterns.iter().flat_map(|pattern| bindings(pattern)));
        let borrows_mutably = (bound.iter()).any(|it| it.by_ref.and(it.mutability).is_some());
        let moves = (bound.iter()).any(|it| it.by_ref.is_none() && is_binding(&it.ident));
        // A slice has no size, so it can't be copied.
        let is_slice = matches!(expr, Expr::Index(part) if matches!(*part.index, Expr::Range(_)));
        if borrows_mutably {
            let target = self.target(expr);
            self.tree.add(Node::MatchMut(target), extent(expr))
        } else if moves && !is_slice {
            self.value(expr)
        } else {
            self.read(expr)
        }
    }

    /// Lowers the value of `let PATTERN = value` in a condition, and binds the pattern.
    pub(super) fn match_and_bind(&mut self, test: &ExprLet) -> Id {
        let value = self.scrutinee(&test.expr, &[&test.pat]);
        self.bind(&test.pat, Mutation::Like(value));
        value
    }
}
