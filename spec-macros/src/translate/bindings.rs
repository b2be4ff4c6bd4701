//! Rust's own bindings, which hide or clash with the spec's names.

use proc_macro2::TokenStream;
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprClosure, ExprPath, Ident, Local, Pat, Stmt};

use super::bound_names::{bindings, conjuncts, is_binding};
use super::{Kind, Storage, Translator, binding_of};
use crate::resolve::Var;
use crate::tokens::{line, operand, whole};

pub(super) struct Binding {
    name: Ident,
    /// It is `mut`, or may hold a `&mut`, so that using it may be an effect.
    may_change: bool,
    is_mut: bool,
    /// The generated binding is a reference to what the user's name means.
    is_lent: bool,
}

impl Translator<'_> {
    pub(super) fn scoped<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.bindings.len();
        let result = body(self);
        self.bindings.truncate(outer);
        result
    }

    pub(super) fn is_bound(&self, name: &Ident) -> bool {
        self.bindings.iter().any(|binding| binding.name == *name)
    }

    /// Whether this is just the name of a binding that can't be assigned again.
    pub(super) fn is_fixed_binding(&self, expr: &Expr) -> bool {
        let Expr::Path(path) = expr else { return false };
        let is_named = |binding: &&Binding| path.path.is_ident(&binding.name);
        (self.bindings.iter().rfind(is_named)).is_some_and(|binding| !binding.is_mut)
    }

    /// Brings a parameter into scope.
    pub fn bind_name(&mut self, name: &Ident) {
        self.check_unlike_variables(name);
        self.shadow(name);
    }

    /// Brings into scope a name whose clashes are reported elsewhere.
    pub fn shadow(&mut self, name: &Ident) {
        self.bindings.push(Binding {
            name: name.clone(),
            may_change: false,
            is_mut: false,
            is_lent: false,
        });
    }

    /// Brings into scope a parameter that is held by reference.
    pub(super) fn bind_lent(&mut self, name: &Ident) {
        self.bind_name(name);
        if let Some(binding) = self.bindings.last_mut() {
            binding.is_lent = true;
        }
    }

    pub(super) fn bind(&mut self, pattern: &Pat, may_hold_mut: bool) {
        for binding in bindings(pattern) {
            if self.check_unlike_variables(&binding.ident) || is_binding(&binding.ident) {
                let is_mut = binding.mutability.is_some() && binding.by_ref.is_none();
                self.bindings.push(Binding {
                    name: binding.ident.clone(),
                    may_change: may_hold_mut || binding.mutability.is_some(),
                    is_mut,
                    is_lent: false,
                });
            }
        }
    }

    /// Reports a binding that is named like a variable, and says whether it is.
    fn check_unlike_variables(&self, name: &Ident) -> bool {
        let clash = self
            .names
            .variable(name, self.scope)
            .filter(|_| self.kind != Kind::Plain);
        let compare = " (to match its value, compare with `==`)";
        let (what, advice) = match clash {
            None => return false,
            Some(Var::Constant(_)) => ("a constant", compare),
            Some(Var::Process(_)) => ("a process", ""),
            Some(Var::Me(_)) => ("this process's id", compare),
            Some(_) => ("a variable", " (to assign to it, write it without `let`)"),
        };
        let message =
            format!("`{name}` is {what}, and this would bind it anew; choose another name{advice}");
        self.errors.on(name, message);
        true
    }

    /// A path that isn't one of the spec's variables.
    pub(super) fn free_name(&mut self, path: &ExprPath) -> Option<Expr> {
        let name = path.path.get_ident().filter(|_| path.qself.is_none())?;
        if let Some(binding) = self.bindings.iter().rfind(|binding| binding.name == *name) {
            self.effects += usize::from(binding.may_change);
            let span = name.span();
            return (binding.is_lent).then(|| operand(span, code!(at span => *#name)));
        }
        if self.is_skip(path) {
            return Some(Expr::Verbatim(code!(at name.span() => {})));
        }
        if let Some(mistake) = self.past_its_step(name) {
            return Some(mistake.expr());
        }
        match self.names.function(name, self.scope) {
            Some(function) if self.kind != Kind::Plain => self.function_as_value(name, function),
            _ => self.unknown_value(name),
        }
    }

    pub(super) fn is_skip(&self, path: &ExprPath) -> bool {
        let name = path
            .path
            .get_ident()
            .filter(|name| *name == "skip" && self.kind.is_step());
        name.is_some_and(|name| {
            !self.is_bound(name) && self.names.variable(name, self.scope).is_none()
        })
    }

    pub(super) fn local(&mut self, local: &mut Local) {
        let effects = self.effects;
        if let Some(initial) = &mut local.init {
            *initial.expr = self.matched(&initial.expr, &[&local.pat]);
            if let Some((_, otherwise)) = &mut initial.diverge {
                self.visit_expr_mut(otherwise);
            }
        }
        self.bind(&local.pat, self.effects > effects || local.init.is_none());
    }

    /// An expression that these patterns are matched against. A variable is copied only if they
    /// would move out of it.
    pub(super) fn matched(&mut self, expr: &Expr, patterns: &[&Pat]) -> Expr {
        let mut bound = patterns.iter().flat_map(|pattern| bindings(pattern));
        if bound
            .clone()
            .any(|binding| binding.by_ref.is_some() && binding.mutability.is_some())
        {
            self.matched_mutably(expr)
        } else if matches!(expr, Expr::Index(part) if matches!(*part.index, Expr::Range(_))) {
            // A slice has no size, so it can't be copied.
            self.read(expr)
        } else if bound.any(|binding| binding.by_ref.is_none() && is_binding(&binding.ident)) {
            self.value(expr)
        } else {
            self.read(expr)
        }
    }

    /// An arm's pattern with its guard, brought into scope.
    pub(super) fn arm_pattern(&mut self, pattern: &mut Pat, may_hold_mut: bool) {
        self.bind(pattern, may_hold_mut);
        if let Pat::Guard(guarded) = pattern {
            self.visit_expr_mut(&mut guarded.guard);
        }
    }

    /// An expression that binds names for some of its parts.
    pub(super) fn binder(&mut self, expr: &mut Expr) -> Expr {
        let effects = self.effects;
        match expr {
            Expr::Closure(closure) => return self.closure(closure),
            Expr::Let(test) => {
                *test.expr = self.matched(&test.expr, &[&test.pat]);
                self.bind(&test.pat, self.effects > effects);
            }
            Expr::If(branch) => {
                // A `let` has no value to report, so the blocks do it.
                let has_let = (conjuncts(&branch.cond).iter()).any(|it| matches!(it, Expr::Let(_)));
                self.scoped(|this| {
                    *branch.cond = this.condition(&branch.cond);
                    this.visit_block_mut(&mut branch.then_branch);
                });
                if has_let {
                    self.report_block(&mut branch.then_branch);
                }
                if let Some((_, otherwise)) = &mut branch.else_branch {
                    self.visit_expr_mut(otherwise);
                    if let (Expr::Block(otherwise), true) = (&mut **otherwise, has_let) {
                        self.report_block(&mut otherwise.block);
                    }
                }
            }
            Expr::Match(choice) => {
                let patterns: Vec<_> = choice.arms.iter().map(|arm| &arm.pat).collect();
                *choice.expr = self.matched(&choice.expr, &patterns);
                let may_hold_mut = self.effects > effects;
                for arm in &mut choice.arms {
                    self.scoped(|this| {
                        this.arm_pattern(&mut arm.pat, may_hold_mut);
                        this.visit_expr_mut(&mut arm.body);
                    });
                    begin_with(&mut arm.body, &self.branch());
                    arm.comma = arm.comma.or(Some(Default::default()));
                }
            }
            _ => {}
        }
        std::mem::replace(expr, Expr::PLACEHOLDER)
    }

    /// An expression that should be a `bool`.
    pub fn condition(&mut self, expr: &Expr) -> Expr {
        match expr {
            Expr::Assign(slip) => self
                .errors
                .on(&slip.eq_token, "compare with `==`; `=` assigns")
                .expr(),
            Expr::Binary(slip) if matches!(slip.op, syn::BinOp::DivAssign(_)) => self
                .errors
                .on(&slip.op, "write `!=` in place of `/=`")
                .expr(),
            _ => {
                let value = self.value(expr);
                self.reported(expr, value)
            }
        }
    }

    fn closure(&mut self, closure: &mut ExprClosure) -> Expr {
        if closure.capture.is_none() || self.kind == Kind::Plain {
            self.closure_body(closure);
            return Expr::Closure(closure.clone());
        }
        // A `move` closure would take the whole state, so it gets a reference to each variable.
        let outer = (
            self.storage,
            self.running.take(),
            std::mem::take(&mut self.uses),
        );
        self.storage = Storage::References;
        self.closure_body(closure);
        (self.storage, self.running) = (outer.0, outer.1);
        let captured = std::mem::replace(&mut self.uses, outer.2);
        self.uses.absorb(&captured);
        let span = closure.inputs_begin.span;
        let references = captured.reads.iter().map(|var| {
            let name = binding_of(self.names, *var, span);
            let reference = self.lend(*var, captured.writes.contains(var), span);
            code!(at span => let #name = #reference;)
        });
        operand(span, code!(at span => { #(#references)* #closure }))
    }

    fn closure_body(&mut self, closure: &mut ExprClosure) {
        self.enclosed("a closure", |this| {
            for binding in closure.inputs.iter().flat_map(bindings) {
                this.shadow(&binding.ident);
            }
            this.visit_expr_mut(&mut closure.body);
        });
        // An iterator may call it for ever.
        let line = line(closure.inputs_begin.span);
        begin_with(&mut closure.body, &code!(__rt::tick(#line);));
    }
}

/// Has an expression run a statement first.
fn begin_with(expr: &mut Expr, statement: &TokenStream) {
    match expr {
        Expr::Block(body) => {
            let first = Stmt::Expr(Expr::Verbatim(statement.clone()), None);
            body.block.stmts.insert(0, first);
        }
        _ => *expr = Expr::Verbatim(code!(at whole(expr) => { #statement #expr })),
    }
}
