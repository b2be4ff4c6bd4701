//! The names that patterns bind.

use syn::visit::{self, Visit};
use syn::{BinOp, Expr, Ident, Pat, PatIdent, Stmt};

use crate::marker::{self, WithForm};

pub fn bindings(pattern: &Pat) -> Vec<&PatIdent> {
    struct Collector<'a>(Vec<&'a PatIdent>);
    impl<'a> Visit<'a> for Collector<'a> {
        fn visit_pat_ident(&mut self, binding: &'a PatIdent) {
            self.0.push(binding);
            visit::visit_pat_ident(self, binding);
        }

        fn visit_expr(&mut self, _guard: &'a Expr) {}
    }
    let mut collector = Collector(Vec::new());
    collector.visit_pat(pattern);
    collector.0
}

/// A name in upper case, such as `None`, is taken to be a variant or constant.
pub fn is_binding(name: &Ident) -> bool {
    !name.to_string().starts_with(char::is_uppercase)
}

/// The names that a pattern binds.
pub fn bound_by_pattern(pattern: &Pat) -> Vec<Ident> {
    let names = bindings(pattern)
        .into_iter()
        .map(|binding| binding.ident.clone());
    names.filter(is_binding).collect()
}

/// The operands of a chain of `&&`.
pub fn conjuncts(condition: &Expr) -> Vec<&Expr> {
    match condition {
        Expr::Binary(both) if matches!(both.op, BinOp::And(_)) => {
            [conjuncts(&both.left), conjuncts(&both.right)].concat()
        }
        _ => vec![condition],
    }
}

/// The names that the `let`s of a condition bind.
pub fn bound_by_condition(condition: &Expr) -> Vec<Ident> {
    let bound = |conjunct: &Expr| match conjunct {
        Expr::Let(test) => bound_by_pattern(&test.pat),
        _ => Vec::new(),
    };
    conjuncts(condition).into_iter().flat_map(bound).collect()
}

/// The names that a statement binds for the statements after it.
pub fn bound_by_statement(statement: &Stmt) -> Vec<Ident> {
    match statement {
        Stmt::Local(local) => bound_by_pattern(&local.pat),
        Stmt::Expr(Expr::Yield(guard), _) => {
            guard.expr.as_deref().map_or(Vec::new(), bound_by_condition)
        }
        Stmt::Expr(Expr::ForLoop(with), _) if marker::with(with) == Some(WithForm::Statement) => {
            bound_by_pattern(&with.pat)
        }
        _ => Vec::new(),
    }
}
