//! Rust's branches, loops and closures, which bind names for some of their parts.

use syn::visit_mut::VisitMut;
use syn::{Expr, ExprClosure, ExprForLoop, ExprIf, ExprLet, ExprMatch, Pat};

use super::{Lowerer, rust};
use crate::lower::context::{Context, Enclosure};
use crate::lower::template::Template;
use crate::lower::tree::{Mutation, Node};
use crate::marker;
use crate::patterns::{bindings, conjuncts};
use crate::resolve::methods;
use crate::tokens::{extent, generated, start, text};

impl Lowerer<'_> {
    pub(super) fn let_condition(&mut self, test: &ExprLet) -> Node {
        let mut test = test.clone();
        *test.expr = self.match_and_bind(&test).hole();
        rust(Expr::Let(test))
    }

    pub(super) fn rust_if(&mut self, branch: &ExprIf) -> Node {
        let has_let = (conjuncts(&branch.cond).iter()).any(|it| matches!(it, Expr::Let(_)));
        let mut branch = branch.clone();
        let at = branch.if_token.span;
        let is_turn = marker::take_turn(&mut branch);
        let condition = text(&branch.cond);
        let word = if is_turn { "while" } else { "if" };
        self.scoped(|this| {
            *branch.cond = this.condition(&branch.cond).hole();
            this.arm_block(&mut branch.then_branch, at, format!("{word} {condition}"));
        });
        // The condition's being false is an arm too, even where nothing is written for it.
        if branch.else_branch.is_none() && self.counts_arms() && !is_turn {
            let nothing = syn::parse_quote_spanned!(generated(at)=> {});
            branch.else_branch = Some((syn::Token![else](generated(at)), nothing));
        }
        if let Some((word, otherwise)) = &mut branch.else_branch {
            let body = self.value(otherwise);
            if !matches!(**otherwise, Expr::If(_)) {
                self.arm(body, word.span, format!("else of if {condition}"));
            }
            **otherwise = body.hole();
        }
        match has_let {
            true => Node::IfLet(Template::new(Expr::If(branch))),
            false => rust(Expr::If(branch)),
        }
    }

    pub(super) fn rust_match(&mut self, choice: &ExprMatch) -> Node {
        let patterns = Vec::from_iter(choice.arms.iter().map(|arm| &arm.pat));
        let scrutinee = self.scrutinee(&choice.expr, &patterns);
        let mut choice = choice.clone();
        *choice.expr = scrutinee.hole();
        for arm in &mut choice.arms {
            self.scoped(|this| {
                let (at, pattern) = (start(&arm.pat), text(&arm.pat));
                this.bind(&arm.pat, Mutation::Like(scrutinee));
                if let Pat::Guard(guarded) = &mut arm.pat {
                    this.visit_expr_mut(&mut guarded.guard);
                }
                let body = this.outcome(&arm.body);
                this.arm(body, at, format!("{pattern} =>"));
                *arm.body = body.hole();
            });
        }
        Node::Match(Template::new(Expr::Match(choice)))
    }

    /// Lowers a `for`, `while` or `loop` that runs within one step.
    pub(super) fn rust_loop(&mut self, expr: &Expr) -> Node {
        let mut expr = expr.clone();
        let was_in_loop = std::mem::replace(&mut self.in_loop, true);
        self.scoped(|this| {
            let (label, body) = match &mut expr {
                Expr::ForLoop(each) => {
                    this.for_head(each);
                    (&each.label, &mut each.body)
                }
                Expr::While(repeat) => {
                    *repeat.cond = this.condition(&repeat.cond).hole();
                    (&repeat.label, &mut repeat.body)
                }
                Expr::Loop(forever) => (&forever.label, &mut forever.body),
                _ => return,
            };
            if let Some(label) = label.as_ref().filter(|_| this.is_in_step()) {
                let message = "a label goes before a whole statement, not within one";
                this.errors.on(label, message);
            }
            this.visit_block_mut(body);
        });
        self.in_loop = was_in_loop;
        Node::Loop {
            template: Template::new(expr),
            is_outermost: !was_in_loop,
        }
    }

    /// In a step, `for` runs over copies, unless it is there to change the elements. Code that only
    /// reads gets the same choices without copying them.
    fn for_head(&mut self, each: &mut ExprForLoop) {
        let is_plain = matches!(*each.expr, Expr::Range(_)) || borrows_mutably(&each.expr);
        let source = if is_plain || self.context == Context::Plain {
            self.value(&each.expr)
        } else {
            let node = match self.context.is_step() {
                true => Node::Snapshot(self.choices(&each.expr)),
                false => Node::Iterate(self.value(&each.expr)),
            };
            self.tree.add(node, extent(&each.expr))
        };
        *each.expr = source.hole();
        self.bind(&each.pat, Mutation::Like(source));
    }

    pub(super) fn closure(&mut self, closure: &ExprClosure) -> Node {
        let mut closure = closure.clone();
        let captures = closure.capture.is_some() && self.context != Context::Plain;
        // A `move` closure holds one reference for each variable, so it sees only one state.
        let saw_old = self.sees_old;
        self.sees_old &= !captures;
        self.enclosed(Enclosure::Closure, |this| {
            for binding in closure.inputs.iter().flat_map(bindings) {
                this.shadow(&binding.ident);
            }
            this.visit_expr_mut(&mut closure.body);
        });
        self.sees_old = saw_old;
        let template = Template::new(Expr::Closure(closure));
        Node::Closure { template, captures }
    }
}

/// Whether a `for` over this expression gets mutable access to elements.
fn borrows_mutably(expr: &Expr) -> bool {
    match expr {
        Expr::Reference(reference) => reference.mutability.is_some(),
        Expr::MethodCall(call) => {
            methods::borrows_mutably(&call.method) || borrows_mutably(&call.receiver)
        }
        _ => false,
    }
}
