//! Temporal formulas: operators over conditions on one state.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ExprCall, Token, UnOp};

use super::code::Lowerer;
use super::template::Id;
use crate::ast::Temporal;
use crate::errors::{Errors, Reported};
use crate::marker;
use crate::tokens::text;

pub enum Formula {
    Invalid(Reported),
    /// A condition on one state, with its source.
    Predicate {
        text: String,
        condition: Id,
    },
    Apply(Operator, Vec<Formula>),
}

#[derive(Clone, Copy)]
pub enum Operator {
    Temporal(Temporal),
    Not,
    And,
    Or,
    Implies,
}

impl Operator {
    /// The name of the runtime's constructor for it, which a call in the source shares.
    pub fn name(self) -> &'static str {
        match self {
            Self::Temporal(temporal) => temporal.name(),
            Self::Not => "negated",
            Self::And => "and",
            Self::Or => "or",
            Self::Implies => "implies",
        }
    }

    fn is_unary(self) -> bool {
        use Temporal::{Always, Eventually};
        matches!(self, Self::Not | Self::Temporal(Always | Eventually))
    }
}

/// Lowers the whole formula of a `property`.
pub(super) fn lower(expr: &Expr, lowerer: &mut Lowerer<'_>, errors: &Errors) -> Formula {
    if matches!(expr, Expr::Verbatim(_)) || marker::damage(expr).is_some() {
        return Formula::Invalid(errors.again());
    }
    if !is_temporal(expr) {
        let message = "a `property` needs `always`, `eventually` or `leads_to`; \
            for a condition on every state, use `invariant`";
        return Formula::Invalid(errors.on(expr, message));
    }
    subformula(expr, lowerer, errors)
}

fn subformula(expr: &Expr, lowerer: &mut Lowerer<'_>, errors: &Errors) -> Formula {
    let Some((operator, operands)) = outermost(expr) else {
        return Formula::Predicate {
            text: text(expr),
            condition: lowerer.condition(expr),
        };
    };
    let expected = match (operator.is_unary(), operands.len()) {
        (true, 1) | (false, 2) => {
            let operands = operands.iter().map(|it| subformula(it, lowerer, errors));
            return Formula::Apply(operator, operands.collect());
        }
        (true, _) => "one formula",
        (false, _) => "two formulas",
    };
    Formula::Invalid(errors.on(expr, format!("`{}` takes {expected}", operator.name())))
}

/// A formula's outermost operator and its operands, unless the formula is one predicate.
fn outermost(expr: &Expr) -> Option<(Operator, Vec<Expr>)> {
    let (operator, operands) = match expr {
        Expr::Paren(inner) => return outermost(&inner.expr),
        Expr::Call(call) => {
            let operator = Operator::Temporal(temporal_callee(call)?);
            return Some((operator, call.args.iter().cloned().collect()));
        }
        Expr::Unary(unary) if matches!(unary.op, UnOp::Not(_)) => {
            (Operator::Not, vec![(*unary.expr).clone()])
        }
        Expr::Binary(binary) => {
            let operator = match binary.op {
                BinOp::And(_) => Operator::And,
                BinOp::Or(_) => Operator::Or,
                _ => return None,
            };
            let operands = vec![(*binary.left).clone(), (*binary.right).clone()];
            (operator, operands)
        }
        Expr::Macro(call) if call.mac.path.is_ident("implies") => {
            let list = Punctuated::<Expr, Token![,]>::parse_terminated;
            let operands = call.mac.parse_body_with(list).ok()?;
            (Operator::Implies, operands.into_iter().collect())
        }
        _ => return None,
    };
    // Boolean operators over state predicates stay one predicate, which keeps them lazy.
    let has_temporal_operand = operands.iter().any(is_temporal);
    has_temporal_operand.then_some((operator, operands))
}

fn temporal_callee(call: &ExprCall) -> Option<Temporal> {
    let mut callee = &*call.func;
    // A name that comes through another macro's argument is wrapped in an invisible group.
    while let Expr::Group(group) = callee {
        callee = &group.expr;
    }
    let Expr::Path(path) = callee else {
        return None;
    };
    Temporal::named(path.path.get_ident()?)
}

/// Whether a temporal operator is called anywhere within an expression.
fn is_temporal(expr: &Expr) -> bool {
    struct Search {
        found: bool,
    }
    impl Visit<'_> for Search {
        fn visit_expr_call(&mut self, call: &ExprCall) {
            self.found |= temporal_callee(call).is_some();
            visit::visit_expr_call(self, call);
        }

        fn visit_macro(&mut self, call: &syn::Macro) {
            self.found |= calls_temporal_operator(call.tokens.clone());
        }
    }
    let mut search = Search { found: false };
    search.visit_expr(expr);
    search.found
}

/// A macro's arguments have no syntax tree, so a call is known there by its tokens.
fn calls_temporal_operator(tokens: TokenStream) -> bool {
    let tokens = Vec::from_iter(tokens);
    (0..tokens.len()).any(|at| match &tokens[at..] {
        [TokenTree::Group(group), ..] => calls_temporal_operator(group.stream()),
        [TokenTree::Ident(name), TokenTree::Group(arguments), ..] => {
            let is_method =
                matches!(&tokens[..at], [.., TokenTree::Punct(dot)] if dot.as_char() == '.');
            let is_call = arguments.delimiter() == Delimiter::Parenthesis;
            is_call && !is_method && Temporal::named(name).is_some()
        }
        _ => false,
    })
}
