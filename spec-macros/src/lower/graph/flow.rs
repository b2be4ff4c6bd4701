//! Where control can go in step code, as far as its syntax shows.

use syn::visit::{self, Visit};
use syn::{Block, Expr, ExprCall, Item, Stmt};

use crate::marker::{self, Exit, Label};

/// Whether control never runs off the end of these statements.
pub fn diverges(statements: &[Stmt]) -> bool {
    statements
        .iter()
        .any(|statement| matches!(statement, Stmt::Expr(expr, _) if leaves(expr)))
}

/// Whether control never reaches the end of this expression.
pub fn leaves(expr: &Expr) -> bool {
    match expr {
        Expr::Block(block) => block.label.is_none() && diverges(&block.block.stmts),
        Expr::If(branch) => {
            let otherwise = branch.else_branch.as_ref();
            diverges(&branch.then_branch.stmts) && otherwise.is_some_and(|(_, other)| leaves(other))
        }
        Expr::Match(choice) => choice.arms.iter().all(|arm| leaves(&arm.body)),
        Expr::ForLoop(with) => marker::with(with).is_some() && diverges(&with.body.stmts),
        _ => Exit::of(expr).is_some() || marker::call(expr).is_some(),
    }
}

/// What a walk over step code met. It doesn't enter closures and items, which can't jump.
#[derive(Default)]
struct Found<'a> {
    skips_dead_code: bool,
    exits: Vec<Exit>,
    calls: Vec<&'a ExprCall>,
    has_label: bool,
    has_damage: bool,
}

impl<'a> Found<'a> {
    fn within(statements: &'a [Stmt], skips_dead_code: bool) -> Self {
        let mut found = Self {
            skips_dead_code,
            ..Self::default()
        };
        found.statements(statements);
        found
    }

    fn statements(&mut self, statements: &'a [Stmt]) {
        for statement in statements {
            self.has_label |= marker::label(statement).is_some();
            self.visit_stmt(statement);
            if self.skips_dead_code && diverges(std::slice::from_ref(statement)) {
                break;
            }
        }
    }
}

impl<'a> Visit<'a> for Found<'a> {
    fn visit_block(&mut self, block: &'a Block) {
        self.statements(&block.stmts);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        self.exits.extend(Exit::of(expr));
        self.has_damage |= marker::damage(expr).is_some();
        // A labelled `break` that wasn't turned into a jump is a mistake. It may have been meant to
        // lead anywhere, so no label is reported as unreachable because of it.
        if let Expr::Break(syn::ExprBreak {
            label: Some(label),
            expr: None,
            ..
        }) = expr
        {
            self.exits.push(Exit::Label(Label {
                name: label.ident.to_string(),
                span: label.span(),
            }));
        }
        self.calls.extend(marker::call(expr).map(|(call, _)| call));
        if !matches!(expr, Expr::Closure(_)) {
            visit::visit_expr(self, expr);
        }
    }

    fn visit_item(&mut self, _: &'a Item) {}
}

/// The jumps that can be reached, and the labels that calls return to.
pub fn exits(statements: &[Stmt]) -> Vec<Exit> {
    Found::within(statements, true).exits
}

pub fn calls(statements: &[Stmt]) -> Vec<&ExprCall> {
    Found::within(statements, false).calls
}

/// Whether a step may begin within this statement, or just after it.
pub fn splits_step(statement: &Stmt) -> bool {
    let found = Found::within(std::slice::from_ref(statement), false);
    found.has_label || !found.calls.is_empty()
}

/// Whether some of this code didn't parse, so that labels and jumps may be missing.
pub fn is_damaged(statements: &[Stmt]) -> bool {
    Found::within(statements, false).has_damage
}
