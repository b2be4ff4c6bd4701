//! Temporal formulas: operators over conditions on one state.

use proc_macro2::{Delimiter, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{BinOp, Expr, ExprCall, Token, UnOp};

use super::code::Lowerer;
use super::template::Id;
use super::tree::Binder;
use crate::ast::{Quantifier, Temporal};
use crate::errors::{Errors, Reported};
use crate::tokens::text;
use crate::{marker, parse};

pub enum Formula {
    Invalid(Reported),
    /// A condition on one state, with its source.
    Predicate {
        text: String,
        condition: Id,
    },
    Apply(Operator, Vec<Formula>),
    /// `forall!` or `exists!` round a temporal formula.
    Quantified {
        quantifier: Quantifier,
        binders: Vec<Binder>,
        body: Box<Formula>,
    },
}

impl Formula {
    /// The choices of each quantifier that has a temporal formula within it.
    pub(super) fn quantified_choices(&self) -> Vec<Id> {
        match self {
            Self::Invalid(_) | Self::Predicate { .. } => Vec::new(),
            Self::Apply(_, operands) => {
                operands.iter().flat_map(Self::quantified_choices).collect()
            }
            Self::Quantified { binders, body, .. } => {
                let own = binders.iter().map(|binder| binder.choices.value);
                own.chain(body.quantified_choices()).collect()
            }
        }
    }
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
        let message = "without `always`, `eventually` or `leads_to`, this would be about the first \
            state alone; write `invariant` to check every state, or `initially` to restrict the first";
        return Formula::Invalid(errors.on(expr, message));
    }
    subformula(expr, lowerer, errors)
}

fn subformula(expr: &Expr, lowerer: &mut Lowerer<'_>, errors: &Errors) -> Formula {
    if let Some((quantifier, written)) = temporal_quantifier(expr) {
        return lowerer.scoped(|lowerer| Formula::Quantified {
            quantifier,
            binders: lowerer.without_old(|it| it.binders(written.binders)),
            body: Box::new(subformula(&written.condition, lowerer, errors)),
        });
    }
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

fn temporal_quantifier(expr: &Expr) -> Option<(Quantifier, parse::Quantified)> {
    let (quantifier, call) = match expr {
        Expr::Paren(inner) => return temporal_quantifier(&inner.expr),
        Expr::Macro(call) if call.mac.path.is_ident("forall") => (Quantifier::All, call),
        Expr::Macro(call) if call.mac.path.is_ident("exists") => (Quantifier::Any, call),
        _ => return None,
    };
    let written = parse::quantified(quantifier, call.mac.tokens.clone()).ok()?;
    is_temporal(&written.condition).then_some((quantifier, written))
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
