//! The arms of `if`, `match` and `either` within steps, which coverage counts.

use proc_macro2::Span;
use syn::{Expr, Stmt};

use super::Lowerer;
use crate::lower::Id;
use crate::lower::tree::{Arm, Node, Statement, Tree};
use crate::tokens::line;

const PANICS: [&str; 4] = ["panic", "unreachable", "todo", "unimplemented"];

impl Lowerer<'_> {
    /// Whether coverage counts the arms that stand here.
    pub(super) fn counts_arms(&self) -> bool {
        self.is_in_step() && !self.in_choices
    }

    /// Makes `body` an arm, which begins at `span`, unless no step could end by way of it.
    pub(super) fn arm(&mut self, body: Id, span: Span, text: String) {
        if !self.counts_arms() || is_dead_end(self.tree, body) {
            return;
        }
        let arm = Arm {
            line: line(span),
            column: span.start().column,
            text,
        };
        // A procedure is lowered for each of its callers, and an action again if it is called.
        let known = self.tree.arms.iter().position(|other| *other == arm);
        let number = known.unwrap_or_else(|| {
            self.tree.arms.push(arm);
            self.tree.arms.len() - 1
        });
        self.tree.arm_numbers.insert(body, number);
    }

    /// Lowers a block in place, as an arm.
    pub(super) fn arm_block(&mut self, block: &mut syn::Block, span: Span, text: String) {
        let body = self.block(&block.stmts);
        self.arm(body, span, text);
        block.stmts = vec![Stmt::Expr(body.hole(), None)];
    }
}

/// Whether the code always blocks or panics.
fn is_dead_end(tree: &Tree, code: Id) -> bool {
    match &tree[code] {
        Node::Statements(statements) | Node::Scope(statements) => {
            statements.iter().any(|statement| match statement {
                Statement::AwaitFalse(_) => true,
                Statement::Expr { value, .. } => is_dead_end(tree, *value),
                _ => false,
            })
        }
        Node::Macro(call) => PANICS.iter().any(|name| call.is_named(name)),
        Node::Rust(template) if matches!(template.syntax(), Expr::Block(_) | Expr::Paren(_)) => {
            template.parts().iter().any(|it| is_dead_end(tree, *it))
        }
        _ => false,
    }
}
