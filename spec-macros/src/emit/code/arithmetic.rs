//! Operators, for which overflow is a violation in every build profile.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, quote_spanned};
use syn::{BinOp, Expr, Token};

use super::Writer;
use super::writes::{Purpose, Write};
use crate::lower::Id;
use crate::lower::tree::Binary;
use crate::tokens::{operand, start, temporary};

/// The call of the runtime's check for an operator. It has the user's span, so that a panic names
/// their line. Division and remainder need none, since they panic in every profile.
fn check_of(operator: BinOp) -> Option<TokenStream> {
    let span = start(&operator);
    Some(match operator {
        BinOp::Add(_) | BinOp::AddAssign(_) => quote_spanned!(span=> .check_arithmetic::<'+'>()),
        BinOp::Sub(_) | BinOp::SubAssign(_) => quote_spanned!(span=> .check_arithmetic::<'-'>()),
        BinOp::Mul(_) | BinOp::MulAssign(_) => quote_spanned!(span=> .check_arithmetic::<'*'>()),
        BinOp::Shl(_) | BinOp::ShlAssign(_) | BinOp::Shr(_) | BinOp::ShrAssign(_) => {
            quote_spanned!(span=> .check_shift())
        }
        _ => return None,
    })
}

/// A statement that applies a check to two operands.
fn apply(
    check: &TokenStream,
    left: &impl ToTokens,
    right: &impl ToTokens,
    span: Span,
) -> TokenStream {
    code!(at span => (&__rt::Operands(&#left, &#right)) #check;)
}

impl Writer<'_> {
    pub(super) fn arithmetic(self, operands: &Binary) -> Expr {
        let Binary { operator, head, .. } = *operands;
        let parts = [operands.left, operands.right];
        let values = parts.map(|part| self.expr(part));
        let left = temporary("__left", self.tree.span(operands.left));
        let right = temporary("__right", self.tree.span(operands.right));
        let check = check_of(operator).map(|check| apply(&check, &left, &right, head));
        operand(
            head,
            code!(at head => match (#(#values),*) {
                (#left, #right) => { #check #left #operator #right }
            }),
        )
    }

    /// `+=` and its like.
    pub(super) fn update(self, operands: &Binary) -> Expr {
        let Binary { operator, head, .. } = *operands;
        let mut write = Write::default();
        let right = write.hoist(self.expr(operands.right), self.tree.span(operands.right));
        let place = self.target(operands.left, Purpose::Modify, &mut write);
        let update = match check_of(operator) {
            None => code!(#place #operator #right),
            Some(check) => {
                let check = apply(&check, &code!(at head => *__left), &right, head);
                code!(at head => match &mut #place { __left => { #check *__left #operator #right } })
            }
        };
        write.around(update, head)
    }

    pub(super) fn negation(self, minus: &Token![-], value: Id) -> Expr {
        let span = minus.span;
        let value = self.expr(value);
        let name = temporary("__operand", span);
        let check = quote_spanned!(span=> .check_negation());
        let check = apply(&check, &name, &name, span);
        operand(
            span,
            code!(at span => match (#value,) { (#name,) => { #check #minus #name } }),
        )
    }
}
