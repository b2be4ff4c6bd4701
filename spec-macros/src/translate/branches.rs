//! Has each part of a condition tell the runtime how it came out, so that the checker can audit the
//! states in which something new happens.

use proc_macro2::{Span, TokenStream};
use syn::{BinOp, Block, Expr, Stmt};

use super::Translator;
use super::arithmetic::is_comparison;
use crate::tokens::{operand, whole};

impl Translator<'_> {
    /// The number of the first of this many new branches.
    fn new_branches(&self, count: usize) -> usize {
        let next = &self.names.next_branch;
        next.replace(next.get() + count)
    }

    /// A statement that reports a new branch.
    pub(super) fn branch(&self) -> TokenStream {
        let number = self.new_branches(1);
        code!(__rt::branch(#number);)
    }

    pub(super) fn report_block(&self, block: &mut Block) {
        let report = Stmt::Expr(Expr::Verbatim(self.branch()), None);
        block.stmts.insert(0, report);
    }

    /// The condition `written`, which translates to `value`, with a branch for each outcome.
    pub(super) fn reported(&self, written: &Expr, value: Expr) -> Expr {
        if !is_simple(written) {
            return value;
        }
        let (span, value) = (whole(written), operand(whole(written), code!(#value)));
        // As the condition of an `if`, it is blamed alone if it isn't a `bool`.
        let test = code!(at span => if #value { true } else { false });
        self.outcome(&test, span, span)
    }

    /// `test` must be a `bool`. The call reaches from the user's `first` token to their `last`, so
    /// that an error in its use underlines all that they wrote.
    pub(super) fn outcome(&self, test: &TokenStream, first: Span, last: Span) -> Expr {
        let number = self.new_branches(2);
        let function = operand(first, code!(at first => __rt::outcome));
        let arguments = operand(last, code!(#test, #number));
        Expr::Verbatim(code!(#function #arguments))
    }
}

/// Whether a condition has two outcomes, and no parts that report them already.
fn is_simple(condition: &Expr) -> bool {
    match condition {
        Expr::Paren(inner) => is_simple(&inner.expr),
        Expr::Group(inner) => is_simple(&inner.expr),
        Expr::Unary(unary) if matches!(unary.op, syn::UnOp::Not(_)) => is_simple(&unary.expr),
        Expr::Binary(binary) => {
            !(is_comparison(binary.op) || matches!(binary.op, BinOp::And(_) | BinOp::Or(_)))
        }
        Expr::Lit(_) | Expr::Let(_) | Expr::Verbatim(_) => false,
        other => !crate::lower::diverges(&[Stmt::Expr(other.clone(), None)]),
    }
}
