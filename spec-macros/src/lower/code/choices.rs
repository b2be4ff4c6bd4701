//! What ranges over choices: `with`, `either`, the quantifiers and initial values.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::{Expr, ExprForLoop, ExprMatch, UnOp};

use super::Lowerer;
use crate::ast::{self, Initial, Quantifier, Variable};
use crate::lower::context::Enclosure;
use crate::lower::program::InitialValue;
use crate::lower::tree::{Binder, Branch, Choice, Choices, Mutation, Node, Site, Statement, With};
use crate::parse;
use crate::tokens::{head, line, text};

/// Whether these choices name a place, and so must be borrowed.
pub fn is_place(choices: &Expr) -> bool {
    match choices {
        Expr::Path(path) => path.path.get_ident().is_some_and(|name| name != "None"),
        Expr::Field(_) | Expr::Index(_) => true,
        Expr::Unary(unary) => matches!(unary.op, UnOp::Deref(_)),
        Expr::Paren(inner) => is_place(&inner.expr),
        Expr::Group(inner) => is_place(&inner.expr),
        _ => false,
    }
}

impl Lowerer<'_> {
    pub fn choices(&mut self, choices: &Expr) -> Choices {
        if let Some((word, inner)) = ast::sample(choices) {
            let message = "only an action's argument can be sampled; remove `sample`";
            self.errors.on(word, message);
            return self.choices(inner);
        }
        Choices {
            value: self.read(choices),
            is_place: is_place(choices),
        }
    }

    /// Lowers `subject in choices`, which stands at `span`.
    pub fn choice(&mut self, subject: &impl ToTokens, choices: &Expr, span: Span) -> Choice {
        let pattern = text(subject);
        let text = format!("{pattern} in {}", text(choices));
        let was_in_choices = std::mem::replace(&mut self.in_choices, true);
        let choices = self.choices(choices);
        self.in_choices = was_in_choices;
        Choice {
            site: Site {
                text,
                pattern,
                span,
            },
            choices,
        }
    }

    pub fn initial_value(&mut self, variable: &Variable) -> InitialValue {
        let name = &variable.name;
        match &variable.initial {
            Initial::Value(value) => InitialValue::Value(self.value(value)),
            Initial::Choices(all) => InitialValue::Choice(self.choice(name, all, name.span())),
        }
    }

    /// Lowers the head of a `with`, and binds its pattern.
    pub(super) fn with(&mut self, with: &ExprForLoop) -> Statement {
        let span = with.for_token.span;
        // The marker puts the choices in parentheses.
        let choices = match &*with.expr {
            Expr::Paren(inner) => &inner.expr,
            other => other,
        };
        let statement = match self.require_step("`with`", span) {
            Ok(()) => Statement::With(With {
                pattern: with.pat.clone(),
                choice: self.choice(&with.pat, choices, span),
            }),
            Err(mistake) => Statement::Invalid {
                mistake,
                patterns: vec![with.pat.to_token_stream()],
            },
        };
        self.bind(&with.pat, Mutation::Never);
        statement
    }

    pub(super) fn with_block(&mut self, with: &ExprForLoop) -> Node {
        self.scoped(|this| {
            let mut statements = vec![this.with(with)];
            statements.extend(this.statements(&with.body.stmts));
            Node::Scope(statements)
        })
    }

    pub(super) fn either(&mut self, either: &ExprMatch) -> Node {
        if let Err(mistake) = self.require_step("`either`", either.match_token.span) {
            return mistake.into();
        }
        let branches = either.arms.iter().zip(1..).map(|(arm, number)| {
            let (span, body) = (head(&arm.body), self.value(&arm.body));
            self.arm(body, span, format!("branch {number} of either"));
            let line = line(span);
            Branch { line, body }
        });
        Node::Either(branches.collect())
    }

    pub(super) fn quantified(&mut self, quantifier: Quantifier, tokens: TokenStream) -> Node {
        let text = text(&tokens);
        let written = match parse::quantified(quantifier, tokens) {
            Ok(written) => written,
            Err(error) => return self.errors.push(error).into(),
        };
        self.enclosed(Enclosure::Quantifier, |this| Node::Quantified {
            quantifier,
            binders: this.binders(written.binders),
            condition: this.condition(&written.condition),
            text,
        })
    }

    /// Lowers each of a quantifier's choices, and binds its pattern.
    pub fn binders(&mut self, written: Vec<(syn::Pat, Expr)>) -> Vec<Binder> {
        let binder = |(pattern, choices)| {
            let choices = self.choices(&choices);
            self.bind(&pattern, Mutation::Never);
            Binder { pattern, choices }
        };
        written.into_iter().map(binder).collect()
    }
}
