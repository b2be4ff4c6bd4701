//! Reading the spec's variables.
//!
//! A read is spelt `*&place`, which can't be written to. So a write that `writes` failed to see is
//! a compile error, and never a change that the checker misses.

use proc_macro2::{Span, TokenStream};
use syn::ext::IdentExt;
use syn::visit_mut::VisitMut;
use syn::{Expr, Ident, Member, UnOp};

use super::{Kind, Storage, Translator};
use crate::ast::Spec;
use crate::errors::Reported;
use crate::resolve::{Names, Var};
use crate::tokens::{generated, head, operand, temporary, whole};

/// The bindings of generated code that the compiler's errors may show.
const RESERVED: [&str; 8] = ["env", "old", "state", "own", "me", "path", "frame", "index"];

/// The generated binding that holds a variable, or a reference to it.
pub fn binding_of(names: &Names<'_>, var: Var, at: Span) -> Ident {
    let mut name = names.name(var).clone();
    match var {
        Var::Me(_) => return temporary("me", at),
        _ if RESERVED.iter().any(|word| name == word) => {
            return temporary(&format!("__{name}"), at);
        }
        _ => name.set_span(generated(at)),
    }
    name
}

/// A variable's bit in the runtime's masks: globals in the low half, the running process's `pc`
/// (with its stack) and then its variables in the high half.
pub fn write_mask(var: Var) -> u64 {
    match var {
        Var::Global(index) => 1 << index.min(31),
        Var::Frame(..) | Var::Process(_) => 1 << 32,
        Var::Own(_, index) => 1 << (33 + index).min(63),
        Var::Constant(_) | Var::Me(_) => 0,
    }
}

impl Translator<'_> {
    pub(super) fn variable(&self, expr: &Expr) -> Option<Var> {
        let Expr::Path(path) = expr else { return None };
        let name = path.path.get_ident().filter(|_| path.qself.is_none())?;
        self.named(name)
    }

    pub(super) fn named(&self, name: &Ident) -> Option<Var> {
        let is_visible = self.kind != Kind::Plain && !self.is_bound(name);
        self.names.variable(name, self.scope).filter(|_| is_visible)
    }

    /// The variable that this expression is, or is a field or element of.
    pub(super) fn root(&self, expr: &Expr) -> Option<Var> {
        match expr {
            Expr::Field(field) => self.root(&field.base),
            Expr::Index(element) => self.root(&element.expr),
            Expr::Paren(inner) => self.root(&inner.expr),
            Expr::Group(inner) => self.root(&inner.expr),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Deref(_)) => self.root(&unary.expr),
            _ => self.variable(expr),
        }
    }

    /// Where a variable is.
    pub(super) fn place(&self, var: Var, span: Span) -> TokenStream {
        let binding = binding_of(self.names, var, span);
        let mut field = self.names.name(var).clone();
        field.set_span(generated(span));
        match (var, self.storage) {
            (Var::Own(process, _), _) if self.running == Some(process) => {
                code!(at span => own.#field)
            }
            (Var::Process(process), _) if self.running == Some(process) => {
                if !has_instances(self.names.spec, process) {
                    return code!(at span => *own);
                }
                let others = self.other_instances(process, span);
                let own_bits = u64::MAX << 32;
                code!(at span => *__rt::current(#others, me, &*own, path.has_written(#own_bits)))
            }
            (Var::Me(_), _) | (_, Storage::References) => code!(at span => *#binding),
            (_, Storage::Bindings) => code!(at span => #binding),
            (Var::Frame(..), Storage::Fields(_)) => code!(at span => *#binding),
            (Var::Constant(_), Storage::Fields(_)) => code!(at span => env.#field),
            (Var::Own(..), Storage::Fields(_)) => code!(at span => own.#field),
            (Var::Global(_) | Var::Process(_), Storage::Fields(state)) => {
                let state = temporary(state, span);
                code!(at span => #state.#field)
            }
        }
    }

    /// The running process as it was when the step began.
    pub(super) fn other_instances(&self, process: usize, span: Span) -> TokenStream {
        let field = &self.names.spec.processes[process].name;
        let binding = binding_of(self.names, Var::Process(process), span);
        match self.storage {
            Storage::Fields(_) => code!(at span => &old.#field),
            _ => code!(at span => #binding),
        }
    }

    /// A reference to a variable.
    pub(super) fn lend(&self, var: Var, mutably: bool, span: Span) -> TokenStream {
        let place = self.place(var, span);
        if mutably {
            code!(at span => &mut #place)
        } else {
            code!(at span => &#place)
        }
    }

    /// Notes that the code at `span` reads a variable, `through` a function if that is named.
    pub(super) fn note_read(
        &mut self,
        var: Var,
        through: Option<&Ident>,
        span: Span,
    ) -> Result<(), Reported> {
        let name = self.names.name(var);
        self.names
            .mentioned
            .borrow_mut()
            .insert(name.unraw().to_string());
        if self.available.is_some_and(|available| !available(var)) {
            let subject = match through {
                Some(function) => format!("`{function}` reads `{name}`, which"),
                None => format!("`{name}`"),
            };
            let place = self.kind.name();
            let message = match var {
                Var::Constant(_) => format!(
                    "{subject} has no value yet; every `const` gets one first, then every `let`, \
                     each in the order of the source"
                ),
                _ if self.kind == Kind::INITIAL_VALUE => format!(
                    "{subject} has no value yet; global variables get theirs first, then processes, \
                     each in the order of the source"
                ),
                _ => format!("{subject} is part of the state, and {place} can read only constants"),
            };
            return Err(self.errors.at(span, message));
        }
        self.uses.reads.insert(var);
        if let Var::Process(process) = var
            && self.scope.process == Some(process)
            && has_instances(self.names.spec, process)
        {
            self.uses.reads.insert(Var::Me(process));
        }
        self.reads += usize::from(var.varies());
        Ok(())
    }

    pub(super) fn note_field(&self, member: &Member) {
        if let Member::Named(name) = member {
            self.names
                .mentioned
                .borrow_mut()
                .insert(name.unraw().to_string());
        }
    }

    /// An expression that is only looked at, so that a variable needn't be copied.
    pub(super) fn read(&mut self, expr: &Expr) -> Expr {
        if self.root(expr).is_none() {
            return self.value(expr);
        }
        let mut expr = expr.clone();
        self.read_in_place(&mut expr);
        expr
    }

    fn read_in_place(&mut self, expr: &mut Expr) {
        let span = head(expr);
        match expr {
            Expr::Field(field) => {
                self.note_field(&field.member);
                self.read_in_place(&mut field.base);
            }
            Expr::Index(element) => {
                let base = self.variable(&element.expr);
                self.read_in_place(&mut element.expr);
                self.visit_expr_mut(&mut element.index);
                if let Some(Var::Process(process)) = base
                    && self.running == Some(process)
                    && has_instances(self.names.spec, process)
                {
                    let (others, id) = (self.other_instances(process, span), &element.index);
                    let arguments = code!(at span => #others, me, &*own, #id);
                    *expr = operand(span, quote::quote_spanned!(span=> *__rt::peer(#arguments)));
                }
            }
            Expr::Paren(syn::ExprParen { expr, .. })
            | Expr::Group(syn::ExprGroup { expr, .. })
            | Expr::Unary(syn::ExprUnary { expr, .. }) => self.read_in_place(expr),
            _ => {
                if let Some(var) = self.variable(expr) {
                    *expr = self.read_variable(var, span);
                }
            }
        }
    }

    pub(super) fn read_variable(&mut self, var: Var, span: Span) -> Expr {
        if let Err(mistake) = self.note_read(var, None, span) {
            return mistake.expr();
        }
        let place = self.place(var, span);
        let reference = operand(span, code!(at span => &#place));
        // Clippy quotes an expression by its span, and for a generated one quotes the whole spec.
        operand(span, quote::quote_spanned!(span=> *#reference))
    }

    /// The value of a variable or a part of one. Where a local would be moved, it is cloned.
    pub(super) fn copy(&mut self, expr: &Expr) -> Expr {
        let span = whole(expr);
        let place = self.read(expr);
        let place = operand(span, code!(#place));
        operand(
            span,
            quote::quote_spanned!(span=> #place.copy_of_variable()),
        )
    }
}

pub(super) fn has_instances(spec: &Spec, process: usize) -> bool {
    spec.processes[process].id.is_some()
}
