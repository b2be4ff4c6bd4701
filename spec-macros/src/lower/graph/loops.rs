//! The ways out of a labelled loop.

use syn::visit_mut::{self, VisitMut};
use syn::{Expr, Item, Lifetime};

use crate::marker::{self, Exit, Label};

/// Turns the `break`s and `continue`s of one labelled loop or block into jumps.
pub struct LoopJumps<'a> {
    pub label: &'a Label,
    pub next: &'a Exit,
    pub is_loop: bool,
    /// Whether a bare `break` here would mean this loop.
    pub innermost: bool,
    pub breaks: bool,
}

impl LoopJumps<'_> {
    fn is_target(&self, label: Option<&Lifetime>) -> bool {
        label.map_or(self.innermost, |label| label.ident == self.label.name)
    }
}

impl VisitMut for LoopJumps<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        let is_loop = match expr {
            Expr::Break(jump) if jump.expr.is_none() && self.is_target(jump.label.as_ref()) => {
                self.breaks = true;
                *expr = self.next.expr();
                return;
            }
            Expr::Continue(jump) if self.is_loop && self.is_target(jump.label.as_ref()) => {
                *expr = Exit::Label(self.label.clone()).expr();
                return;
            }
            Expr::Closure(_) => return,
            Expr::ForLoop(each) => marker::with(each).is_none(),
            _ => matches!(expr, Expr::While(_) | Expr::Loop(_)),
        };
        let innermost = self.innermost;
        self.innermost &= !is_loop;
        visit_mut::visit_expr_mut(self, expr);
        self.innermost = innermost;
    }

    fn visit_item_mut(&mut self, _: &mut Item) {}
}
