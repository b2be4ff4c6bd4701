//! Has each part of a condition tell the runtime how it came out, so that the checker can audit the
//! states in which something new happens.

use proc_macro2::{Span, TokenStream};
use syn::Expr;

use super::Writer;
use crate::lower::Id;
use crate::lower::tree::Binary;
use crate::tokens::operand;

impl Writer<'_> {
    /// Takes this many branch numbers, and gives the first.
    fn new_branches(self, count: usize) -> usize {
        self.next_branch.replace(self.next_branch.get() + count)
    }

    /// A statement that reports a new branch.
    pub(super) fn branch(self) -> TokenStream {
        let number = self.new_branches(1);
        code!(__rt::branch(#number);)
    }

    pub(super) fn condition(self, value: Id) -> Expr {
        let span = self.tree.span(value);
        let value = self.operand(value);
        // As the condition of an `if`, the value alone is blamed if it isn't a `bool`.
        // It may also be `panic!()`, which leaves the blocks unreachable.
        let test = code!(at span => {
            #[allow(unreachable_code)]
            let __holds = if #value { true } else { false };
            __holds
        });
        self.outcome(&test, span, span)
    }

    pub(super) fn comparison(self, operands: &Binary, last: Span) -> Expr {
        let comparison = syn::ExprBinary {
            attrs: Vec::new(),
            left: Box::new(self.expr(operands.left)),
            op: operands.operator,
            right: Box::new(self.expr(operands.right)),
        };
        self.outcome(&code!(#comparison), operands.head, last)
    }

    /// The `bool` in `test`, with a branch for each outcome. The call reaches from the user's
    /// `first` token to their `last`, so that an error in its use underlines all that they wrote.
    pub(super) fn outcome(self, test: &TokenStream, first: Span, last: Span) -> Expr {
        let number = self.new_branches(2);
        let function = operand(first, code!(at first => __rt::outcome));
        let arguments = operand(last, code!(#test, #number));
        Expr::Verbatim(code!(#function #arguments))
    }
}
