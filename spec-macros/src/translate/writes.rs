//! Code that may change a variable: it marks the variable on the path, so that the runtime compares
//! and restores only that, and it evaluates its indices and arguments first.

use proc_macro2::{Span, TokenStream};
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprAssign, ExprMethodCall, ExprReference, Ident, UnOp};

use super::{Kind, Translator, write_mask};
use crate::resolve::{Var, methods};
use crate::tokens::{head, operand, temporary, whole};

/// What must happen before a write.
#[derive(Default)]
pub(super) struct Prelude {
    values: Vec<(Ident, Expr)>,
    mask: u64,
}

impl Prelude {
    /// Evaluates `value` first, and gives the name that holds it.
    pub(super) fn hoist(&mut self, value: Expr, span: Span) -> Expr {
        let name = temporary(&format!("__value{}", self.values.len()), span);
        self.values.push((name.clone(), value));
        Expr::Verbatim(code!(#name))
    }

    pub(super) fn is_empty(&self) -> bool {
        self.values.is_empty() && self.mask == 0
    }

    /// A `match` keeps the temporaries in the values alive, where a `let` wouldn't.
    pub(super) fn then(self, write: TokenStream, span: Span) -> Expr {
        if self.is_empty() {
            return operand(span, write);
        }
        let mask = self.mask;
        let mark = if mask == 0 {
            code!(())
        } else {
            code!(at span => path.write(#mask))
        };
        let (names, values): (Vec<_>, Vec<_>) = self.values.into_iter().unzip();
        operand(
            span,
            code!(at span => match (#(#values,)* #mark,) { (#(#names,)* (),) => #write }),
        )
    }
}

impl Translator<'_> {
    /// The variable that a write to this expression would change, even through `get_mut` and the
    /// like.
    pub(super) fn target(&self, expr: &Expr) -> Option<Var> {
        match expr {
            Expr::Field(field) => self.target(&field.base),
            Expr::Index(element) => self.target(&element.expr),
            Expr::Paren(inner) => self.target(&inner.expr),
            Expr::Group(inner) => self.target(&inner.expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.target(&unary.expr),
            Expr::MethodCall(call) if self.is_loan(call) => self.target(&call.receiver),
            _ => self.variable(expr),
        }
    }

    fn is_loan(&self, call: &ExprMethodCall) -> bool {
        let follows_loan =
            matches!(&*call.receiver, Expr::MethodCall(inner) if self.is_loan(inner));
        methods::lends(&call.method) || (follows_loan && methods::passes_on(&call.method))
    }

    /// Why the code being translated can't write to `var`, if it can't.
    fn refusal(&self, var: Var) -> Option<String> {
        let name = self.names.name(var);
        Some(match (var, self.kind) {
            (Var::Constant(_), _) => {
                format!("`{name}` is a constant, so it can't change; declare it with `var`")
            }
            (Var::Me(_), _) => format!("`{name}` is this process's id, so it can't change"),
            (_, Kind::Reading("a `fn`")) => {
                format!("a `fn` only reads, so it can't change `{name}`; use a `macro`")
            }
            (_, kind) if !kind.is_step() => {
                format!(
                    "{} only reads, so it can't change `{name}`; change a copy, or do it in a step",
                    kind.name()
                )
            }
            (Var::Process(_), _) => format!(
                "the variables of `{name}` are written only by its own steps, by their bare names; \
                 use a global `var` for what others write"
            ),
            _ => return None,
        })
    }

    /// An operand's value, and whether it matters when that is evaluated: it may involve the state,
    /// or a binding that changes.
    fn timed_value(&mut self, expr: &Expr) -> (Expr, bool) {
        let before = (self.reads, self.effects);
        let value = self.value(expr);
        // Evaluating these early would lose a closure's parameter types, and move a `&mut`.
        let is_inert = matches!(expr, Expr::Closure(_)) || self.is_fixed_binding(expr);
        (value, !is_inert && (self.reads, self.effects) != before)
    }

    /// An operand of a write, which is evaluated first if that could matter.
    pub(super) fn operand_of_write(&mut self, expr: &Expr, prelude: &mut Prelude) -> Expr {
        match self.timed_value(expr) {
            (value, true) => prelude.hoist(value, whole(expr)),
            (value, false) => value,
        }
    }

    /// A place that is written to.
    pub(super) fn written(&mut self, expr: &Expr, prelude: &mut Prelude) -> Expr {
        let Some(var) = self.target(expr) else {
            self.effects += 1;
            return match self.misspelt_target(expr) {
                Some(mistake) => Expr::Verbatim(code!((*#mistake))),
                None => self.value(expr),
            };
        };
        if let Some(message) = self.refusal(var) {
            return Expr::Verbatim({
                let mistake = self.errors.at(head(expr), message);
                code!((*#mistake))
            });
        }
        if let Err(mistake) = self.note_read(var, None, head(expr)) {
            return mistake.expr();
        }
        self.uses.writes.insert(var);
        self.effects += 1;
        prelude.mask |= write_mask(var);
        let mut expr = expr.clone();
        self.write_in_place(&mut expr, var, prelude);
        expr
    }

    fn write_in_place(&mut self, expr: &mut Expr, var: Var, prelude: &mut Prelude) {
        match expr {
            Expr::Index(element) => {
                self.write_in_place(&mut element.expr, var, prelude);
                *element.index = self.operand_of_write(&element.index, prelude);
            }
            Expr::MethodCall(call) => {
                self.write_in_place(&mut call.receiver, var, prelude);
                self.arguments_of_write(call, prelude);
            }
            Expr::Field(syn::ExprField { base: expr, .. })
            | Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. }) => self.write_in_place(expr, var, prelude),
            _ => *expr = operand(head(expr), self.place(var, head(expr))),
        }
    }

    fn arguments_of_write(&mut self, call: &mut ExprMethodCall, prelude: &mut Prelude) {
        for argument in &mut call.args {
            *argument = self.operand_of_write(argument, prelude);
        }
    }

    pub(super) fn assignment(&mut self, assignment: &ExprAssign) -> Expr {
        let mut prelude = Prelude::default();
        let (eq, span) = (assignment.eq_token, head(&assignment.left));
        let (mut right, order_matters) = self.timed_value(&assignment.right);
        let left = self.assignee(&assignment.left, &mut prelude);
        if order_matters && !prelude.values.is_empty() {
            // Rust evaluates the right-hand side before the indices on the left.
            right = prelude.hoist(right, whole(&assignment.right));
            prelude.values.rotate_right(1);
        }
        prelude.then(code!(#left #eq #right), span)
    }

    /// The left of `=`, which may take a tuple, array or struct apart.
    fn assignee(&mut self, expr: &Expr, prelude: &mut Prelude) -> Expr {
        let mut expr = expr.clone();
        let parts: Vec<&mut Expr> = match &mut expr {
            Expr::Tuple(syn::ExprTuple { elems, .. })
            | Expr::Array(syn::ExprArray { elems, .. })
            | Expr::Call(syn::ExprCall { args: elems, .. }) => elems.iter_mut().collect(),
            Expr::Struct(record) => (record.fields.iter_mut())
                .map(|field| {
                    field.colon_token = Some(Default::default());
                    &mut field.expr
                })
                .collect(),
            _ => return self.written(&expr, prelude),
        };
        for part in parts {
            *part = self.assignee(part, prelude);
        }
        expr
    }

    pub(super) fn reference(&mut self, reference: &ExprReference) -> Expr {
        let mut prelude = Prelude::default();
        let translated = self.reference_after(reference, &mut prelude);
        if prelude.mask == 0 {
            return translated;
        }
        prelude.then(code!(#translated), reference.and_token.span)
    }

    pub(super) fn reference_after(
        &mut self,
        reference: &ExprReference,
        prelude: &mut Prelude,
    ) -> Expr {
        let expr = match reference.mutability {
            Some(_) => self.written(&reference.expr, prelude),
            None => self.read(&reference.expr),
        };
        Expr::Reference(ExprReference {
            expr: Box::new(expr),
            ..reference.clone()
        })
    }

    /// An expression that a `ref mut` pattern is matched against.
    pub(super) fn matched_mutably(&mut self, expr: &Expr) -> Expr {
        let (mut prelude, span) = (Prelude::default(), whole(expr));
        let place = self.written(expr, &mut prelude);
        if prelude.mask == 0 {
            return place;
        }
        let reference = prelude.then(code!(at span => &mut #place), span);
        operand(span, code!(at span => *#reference))
    }

    pub(super) fn method_call(&mut self, call: &mut ExprMethodCall) -> Expr {
        let span = head(&call.receiver);
        let is_direct = self.root(&call.receiver).is_some();
        let writes = self
            .target(&call.receiver)
            .is_some_and(|var| match self.refusal(var) {
                _ if !is_direct => true,
                Some(_) => methods::surely_writes(&call.method),
                None => !self.names.methods.only_reads(&call.method),
            });
        if !writes {
            *call.receiver = self.read(&call.receiver);
            call.args
                .iter_mut()
                .for_each(|argument| self.visit_expr_mut(argument));
            return Expr::MethodCall(call.clone());
        }
        let mut prelude = Prelude::default();
        *call.receiver = self.written(&call.receiver, &mut prelude);
        self.arguments_of_write(call, &mut prelude);
        prelude.then(code!(#call), span)
    }
}
