//! Rust's branches, loops and closures, with the calls that coverage, audits and limits need.

use proc_macro2::{Span, TokenStream};
use syn::{Block, Expr, Stmt};

use super::{Storage, Writer, binding_of};
use crate::lower::tree::Node;
use crate::lower::{Id, Template};
use crate::tokens::{extent, line, operand};

fn prepend(block: &mut Block, statement: TokenStream) {
    let statement = Stmt::Expr(Expr::Verbatim(statement), None);
    block.stmts.insert(0, statement);
}

/// Has an expression run a statement first.
fn begin_with(expr: &mut Expr, statement: TokenStream) {
    match expr {
        Expr::Block(body) => prepend(&mut body.block, statement),
        _ => *expr = Expr::Verbatim(code!(at extent(expr) => { #statement #expr })),
    }
}

impl Writer<'_> {
    /// The body of an arm, which first tells the path that it is passed.
    pub(super) fn arm(self, id: Id, number: usize, mut body: Expr) -> Expr {
        let number = number as u32;
        let pass = code!(path.pass(#number););
        if let Node::Statements(_) = self.tree[id] {
            return Expr::Verbatim(code!(#pass #body));
        }
        begin_with(&mut body, pass);
        body
    }

    /// A `let` has no value to report as a branch, so the blocks report instead.
    pub(super) fn if_let(self, template: &Template<Expr>) -> Expr {
        let mut expr = self.fill(template);
        if let Expr::If(branch) = &mut expr {
            prepend(&mut branch.then_branch, self.branch());
            if let Some((_, otherwise)) = &mut branch.else_branch
                && let Expr::Block(otherwise) = &mut **otherwise
            {
                prepend(&mut otherwise.block, self.branch());
            }
        }
        expr
    }

    pub(super) fn rust_match(self, template: &Template<Expr>) -> Expr {
        let mut expr = self.fill(template);
        if let Expr::Match(choice) = &mut expr {
            for arm in &mut choice.arms {
                begin_with(&mut arm.body, self.branch());
                arm.comma.get_or_insert_default();
            }
        }
        expr
    }

    pub(super) fn rust_loop(
        self,
        template: &Template<Expr>,
        is_outermost: bool,
        span: Span,
    ) -> Expr {
        let mut expr = self.fill(template);
        if let Expr::ForLoop(syn::ExprForLoop { body, .. })
        | Expr::While(syn::ExprWhile { body, .. })
        | Expr::Loop(syn::ExprLoop { body, .. }) = &mut expr
        {
            let line = line(span);
            prepend(body, code!(at span => __turns.turn(#line);));
        }
        let counter = is_outermost.then(|| code!(at span => let __turns = __rt::Turns::new();));
        Expr::Verbatim(code!(at span => { #counter #expr }))
    }

    pub(super) fn closure(self, id: Id, template: &Template<Expr>, captures: bool) -> Expr {
        let inner = match captures {
            true => self.with_storage(Storage::References).run_by(None),
            false => self,
        };
        let mut expr = inner.fill(template);
        let Expr::Closure(closure) = &mut expr else {
            return expr;
        };
        let span = closure.inputs_begin.span;
        let line = line(span);
        // An iterator may call the closure for ever.
        begin_with(&mut closure.body, code!(__rt::tick(#line);));
        if !captures {
            return expr;
        }
        // A `move` closure would take the whole state, so it gets a reference to each variable.
        let effects = &self.analysis[id];
        let references = effects.reads.iter().map(|var| {
            let name = binding_of(self.names, *var, span);
            let reference = self.borrow(*var, effects.writes.contains(var), span);
            code!(at span => let #name = #reference;)
        });
        operand(span, code!(at span => { #(#references)* #expr }))
    }
}
