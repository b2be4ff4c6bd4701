//! Rewrites a piece of the user's code as plain Rust.
//!
//! The user's tokens stay as they are wherever they can, so that the compiler's errors point at
//! them. What changes is the names of variables (`places`), writes (`writes`), calls (`calls`), the
//! language's own statements (`guards`, `choices`, `jumps`), arithmetic and macros.

mod arithmetic;
mod bindings;
pub mod bound_names;
mod branches;
mod calls;
mod choices;
mod formats;
mod guards;
mod jumps;
mod macros;
mod opening;
mod places;
mod strangers;
mod writes;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, GenericArgument, Ident, Item, Pat, Stmt, Type};

use crate::errors::{Errors, Reported};
use crate::lower::Graph;
use crate::marker::{self, Exit, WithForm};
use crate::resolve::{ARRAY_LENGTH, Names, Scope, Uses, Var};
use crate::tokens::{line, operand, text};
use bindings::Binding;
pub use calls::{function_name, hidden_parameters};
pub use choices::{Quantifier, standalone_quantifier};
pub use jumps::{entry_name, segment_name};
pub use places::{binding_of, write_mask};

/// What a piece of code is, which decides what it may do.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// A segment of a body.
    Labelled,
    Action,
    Macro,
    /// Code that only reads the state, named for messages, as in "an invariant".
    Reading(&'static str),
    /// An invariant, `reachable` or temporal property, which may use `enabled!`.
    StateProperty(&'static str),
    /// A transition or constraint, which may use `old!`.
    StepProperty(&'static str),
    /// An `impl`, which sees none of the spec's variables.
    Plain,
}

/// How generated code holds the variables.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    /// In `env`, in `own`, and in the `State` of this name.
    Fields(&'static str),
    /// Each behind a reference of its own name.
    References,
    /// Each in a binding of its own name.
    Bindings,
}

pub struct Translator<'a> {
    names: &'a Names<'a>,
    errors: &'a Errors,
    kind: Kind,
    storage: Storage,
    scope: Scope,
    /// The process whose step is under way, and whose variables are in `own: &mut _`.
    running: Option<usize>,
    /// Present where jumps and `enabled!` can be resolved.
    graph: Option<&'a Graph>,
    /// What has a value so far, in code that gives values their first ones.
    available: Option<&'a dyn Fn(Var) -> bool>,
    bindings: Vec<Binding>,
    expired: Vec<Ident>,
    /// The innermost closure, quantifier or `old!`, named for messages.
    enclosure: Option<&'static str>,
    /// Whether a loop round this code is counting turns.
    in_loop: bool,
    pub uses: Uses,
    pub uses_old: bool,
    /// How often the code so far read a variable, and how often it may have changed anything.
    reads: usize,
    effects: usize,
}

/// What a `fn` or `macro` touches without its calls.
pub fn direct_uses(names: &Names<'_>, function: usize) -> Uses {
    let quiet = Errors::default();
    let mut translator = Translator::for_function(names, &quiet, function);
    translator.function_body(function);
    translator.uses
}

impl<'a> Translator<'a> {
    pub fn new(names: &'a Names<'a>, errors: &'a Errors, kind: Kind, storage: Storage) -> Self {
        Self {
            names,
            errors,
            kind,
            storage,
            scope: Scope::default(),
            running: None,
            graph: None,
            available: None,
            bindings: Vec::new(),
            expired: Vec::new(),
            enclosure: None,
            in_loop: false,
            uses: Uses::default(),
            uses_old: false,
            reads: 0,
            effects: 0,
        }
    }

    pub fn seeing(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    pub fn running(self, running: Option<usize>) -> Self {
        Self { running, ..self }
    }

    pub fn within(self, graph: &'a Graph) -> Self {
        Self {
            graph: Some(graph),
            ..self
        }
    }

    pub fn limited_to(self, available: &'a dyn Fn(Var) -> bool) -> Self {
        Self {
            available: Some(available),
            ..self
        }
    }

    pub fn past(self, expired: &[Ident]) -> Self {
        Self {
            expired: expired.to_vec(),
            ..self
        }
    }

    /// An expression whose value is wanted.
    pub fn value(&mut self, expr: &Expr) -> Expr {
        let mut expr = expr.clone();
        self.visit_expr_mut(&mut expr);
        expr
    }

    /// Statements as a block.
    pub fn block(&mut self, statements: &[Stmt]) -> TokenStream {
        let statements = self.statements(statements.to_vec());
        code!({ #(#statements)* })
    }

    fn statements(&mut self, statements: Vec<Stmt>) -> Vec<Stmt> {
        let outer = self.bindings.len();
        let mut translated = Vec::new();

        let mut rest = statements.into_iter().peekable();
        while let Some(mut statement) = rest.next() {
            if let Stmt::Macro(call) = statement {
                let expr = Expr::Macro(syn::ExprMacro {
                    attrs: call.attrs,
                    mac: call.mac,
                });
                statement = Stmt::Expr(expr, call.semi_token);
            }
            if let Some((label, _)) = marker::label(&statement) {
                self.stray_label(&label, rest.peek_mut());
                continue;
            }
            if crate::lower::diverges(std::slice::from_ref(&statement)) {
                // A `call` takes over the jump after it, and lowering adds some that aren't needed.
                rest.next_if(
                    |next| matches!(next, Stmt::Expr(jump, _) if Exit::of(jump).is_some()),
                );
            }
            translated.push(self.statement(statement, rest.peek().is_none()));
        }
        self.bindings.truncate(outer);
        translated
    }

    fn statement(&mut self, mut statement: Stmt, is_last: bool) -> Stmt {
        let spliced = |tokens| Stmt::Expr(Expr::Verbatim(tokens), None);
        match &mut statement {
            Stmt::Expr(Expr::Yield(guard), _) => return spliced(self.guard(guard, is_last)),
            Stmt::Expr(Expr::ForLoop(with), _)
                if marker::with(with) == Some(WithForm::Statement) =>
            {
                return spliced(self.with(with));
            }
            Stmt::Expr(Expr::Path(path), Some(_)) if self.is_skip(path) => return spliced(code!()),
            Stmt::Local(local) => self.local(local),
            // It stays a comparison, so that the compiler warns that its value is unused.
            Stmt::Expr(Expr::Binary(unused), Some(_)) if arithmetic::is_comparison(unused.op) => {
                self.read_operands(unused);
            }
            // Lowering can't tell that a jump which it adds follows a panic.
            Stmt::Expr(jump, Some(_))
                if self.kind == Kind::Labelled && Exit::of(jump).is_some() =>
            {
                let jump = self.value(jump);
                return spliced(code!(#[allow(unreachable_code)] #jump;));
            }
            // It may have been meant as the value of its block.
            Stmt::Expr(expr, semicolon) if is_last && marker::damage(expr).is_some() => {
                *semicolon = None;
                self.visit_expr_mut(expr);
            }
            _ => self.visit_stmt_mut(&mut statement),
        }
        statement
    }

    /// Stands for faulty code, and keeps these parts of it for an editor to resolve.
    fn salvage(&mut self, parts: &[&Expr]) -> Expr {
        let parts: Vec<_> = parts.iter().map(|part| self.read(part)).collect();
        let mistake = self.errors.again().expr();
        Expr::Verbatim(code!(({ #(let _ = &(#parts);)* #mistake })))
    }

    /// Whether step code may stand here; if not, says why.
    fn permits(&self, what: &str, span: Span) -> Result<(), Reported> {
        let message = match (self.enclosure, self.kind) {
            (None, Kind::Labelled | Kind::Action | Kind::Macro) => return Ok(()),
            (Some(enclosure), Kind::Labelled | Kind::Action | Kind::Macro) => {
                format!("{what} can't be used in {enclosure}; move it out, into the step")
            }
            (_, Kind::Reading("a `fn`")) => {
                format!("{what} can't be used in a `fn`, which only reads; use a `macro`")
            }
            _ => format!(
                "{what} can't be used in {}; it belongs in a step",
                self.kind.name()
            ),
        };
        Err(self.errors.at(span, message))
    }

    /// Translates the body of a closure, or of something that acts like one.
    fn enclosed<T>(&mut self, enclosure: &'static str, body: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (
            self.bindings.len(),
            self.enclosure.replace(enclosure),
            self.in_loop,
        );
        self.in_loop = false;
        let result = body(self);
        self.bindings.truncate(outer.0);
        (self.enclosure, self.in_loop) = (outer.1, outer.2);
        result
    }

    /// The replacement for an expression, if it is one of ours or needs one. Otherwise its parts
    /// are still to be translated.
    fn rewrite(&mut self, expr: &mut Expr) -> Option<Expr> {
        if let Some(jump) = self.jump(expr) {
            return Some(jump);
        }
        if let Some(damage) = marker::damage(expr) {
            let is_local = |name: &Expr| matches!(name, Expr::Path(path) if path.path.get_ident().is_some_and(|name| self.is_bound(name)));
            let names = damage
                .args
                .iter()
                .filter(|name| self.variable(name).is_some() || is_local(name));
            return Some(self.salvage(&Vec::from_iter(names)));
        }
        if let Expr::Field(field) = expr
            && matches!(&field.member, syn::Member::Named(name) if name == "__missing")
        {
            return Some(self.salvage(&[&field.base]));
        }
        if self.root(expr).is_some() {
            return Some(self.copy(expr));
        }
        let span = crate::tokens::head(expr);
        match expr {
            Expr::Path(path) => self.free_name(path),
            Expr::Assign(assignment) => Some(self.assignment(assignment)),
            Expr::Binary(binary) => Some(self.binary(binary)),
            Expr::Unary(unary) => self.negation(unary),
            Expr::Reference(reference) => Some(self.reference(reference)),
            Expr::MethodCall(call) => Some(self.method_call(call)),
            Expr::Call(call) => self.call(call),
            Expr::Macro(call) => Some(self.rust_macro(call)),
            Expr::Yield(guard) => {
                let statements = self.scoped(|this| this.guard(guard, true));
                Some(operand(span, code!(at span => { #statements })))
            }
            Expr::ForLoop(with) if marker::with(with).is_some() => Some(self.with_block(with)),
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => Some(self.rust_loop(expr)),
            Expr::Match(either) if marker::is_either(either) => Some(self.either(either)),
            Expr::Match(_) | Expr::If(_) | Expr::Let(_) | Expr::Closure(_) => {
                Some(self.binder(expr))
            }
            Expr::Repeat(repeat)
                if self.variable(&repeat.len).is_some()
                    && !text(&repeat.len).starts_with(char::is_uppercase) =>
            {
                Some(self.errors.on(&repeat.len, ARRAY_LENGTH).expr())
            }
            Expr::Repeat(repeat) => {
                self.visit_expr_mut(&mut repeat.expr);
                Some(expr.clone())
            }
            Expr::Const(_) => Some(expr.clone()),
            _ => None,
        }
    }
}

impl Kind {
    pub const INITIAL_VALUE: Self = Self::Reading("an initial value");

    fn name(self) -> &'static str {
        match self {
            Self::Labelled => "a body",
            Self::Action => "an action",
            Self::Macro => "a macro",
            Self::Reading(name) | Self::StateProperty(name) | Self::StepProperty(name) => name,
            Self::Plain => "plain Rust",
        }
    }

    fn is_step(self) -> bool {
        matches!(self, Self::Labelled | Self::Action | Self::Macro)
    }
}

impl VisitMut for Translator<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        match self.rewrite(expr) {
            Some(rewritten) => *expr = rewritten,
            None => visit_mut::visit_expr_mut(self, expr),
        }
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts = self.statements(std::mem::take(&mut block.stmts));
    }

    fn visit_field_value_mut(&mut self, field: &mut syn::FieldValue) {
        let before = field
            .colon_token
            .is_none()
            .then(|| field.expr.to_token_stream().to_string());
        self.visit_expr_mut(&mut field.expr);
        if before.is_some_and(|before| before != field.expr.to_token_stream().to_string()) {
            field.colon_token = Some(Default::default());
        }
    }

    fn visit_expr_field_mut(&mut self, field: &mut syn::ExprField) {
        self.note_field(&field.member);
        self.visit_expr_mut(&mut field.base);
    }

    /// A nested item sees none of the spec's variables, but its arithmetic is checked.
    fn visit_item_mut(&mut self, item: &mut Item) {
        let plain = |signature: &syn::Signature, block: &mut Block| {
            if signature.constness.is_none() {
                let mut plain = Self::new(self.names, self.errors, Kind::Plain, self.storage);
                plain.bind_parameters(signature);
                plain.visit_block_mut(block);
                // Which of these recurse can't be told without their types.
                let line = line(signature.ident.span());
                let enter = Expr::Verbatim(code!(__rt::descend(#line);));
                block.stmts.insert(0, Stmt::Expr(enter, None));
            }
        };
        match item {
            Item::Fn(function) => plain(&function.sig, &mut function.block),
            Item::Impl(block) => {
                for item in &mut block.items {
                    if let syn::ImplItem::Fn(method) = item {
                        plain(&method.sig, &mut method.block);
                    }
                }
            }
            _ => {}
        }
    }

    // These hold only constant expressions.
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
    fn visit_generic_argument_mut(&mut self, _: &mut GenericArgument) {}
    fn visit_pat_mut(&mut self, _: &mut Pat) {}
    fn visit_type_mut(&mut self, _: &mut Type) {}
}
