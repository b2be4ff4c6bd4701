//! Lowers one piece of the user's code from syn's tree to ours.

mod arms;
mod bindings;
mod calls;
mod choices;
mod control;
mod formats;
mod jumps;
mod macros;
mod opening;
mod operators;
mod places;
mod statements;
mod step_names;
mod unknown_names;
mod writes;

use proc_macro2::Span;
use syn::visit_mut::{self, VisitMut};
use syn::{Block, Expr, GenericArgument, Ident, Member, Pat, Stmt, Type};

use super::context::{Context, Enclosure};
use super::graph::Graph;
use super::template::{Id, Template};
use super::tree::{Local, Node, Tree};
use crate::errors::{Errors, Reported};
use crate::marker;
use crate::patterns::is_binding;
use crate::resolve::{ARRAY_LENGTH, Names, Scope};
use crate::tokens::{extent, head};
pub use calls::recursive_call;
pub use choices::is_place;

pub(super) struct Lowerer<'a> {
    names: &'a Names<'a>,
    graph: &'a Graph,
    errors: &'a Errors,
    tree: &'a mut Tree,
    context: Context,
    scope: Scope,
    /// The process that runs this code, if its jumps lead anywhere.
    running: Option<usize>,
    /// The action whose body this is.
    action: Option<usize>,
    /// The Rust bindings in scope, innermost last.
    bindings: Vec<Local>,
    /// The bindings that the source has in scope, but that an earlier step made.
    expired: &'a [Ident],
    /// The innermost closure or quantifier round this code.
    enclosure: Option<Enclosure>,
    /// Whether there is a loop round this code, within the same enclosure.
    in_loop: bool,
    /// Whether this is part of a `with`'s choices, which only the first of its paths works out.
    in_choices: bool,
    /// Whether this code can reach the state before the step, through `old!`.
    sees_old: bool,
}

impl<'a> Lowerer<'a> {
    pub fn new(
        names: &'a Names<'a>,
        graph: &'a Graph,
        errors: &'a Errors,
        tree: &'a mut Tree,
        context: Context,
    ) -> Self {
        Self {
            names,
            graph,
            errors,
            tree,
            context,
            scope: Scope::default(),
            running: None,
            action: None,
            bindings: Vec::new(),
            expired: &[],
            enclosure: None,
            in_loop: false,
            in_choices: false,
            sees_old: context.has_old_state(),
        }
    }

    pub fn in_scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    pub fn run_by(self, running: Option<usize>) -> Self {
        Self { running, ..self }
    }

    pub fn in_action(self, action: usize) -> Self {
        let action = Some(action);
        Self { action, ..self }
    }

    pub fn after_bindings(self, expired: &'a [Ident]) -> Self {
        Self { expired, ..self }
    }

    /// Lowers an expression whose value is wanted.
    pub fn value(&mut self, expr: &Expr) -> Id {
        if let Some(jump) = self.jump(expr) {
            return self.tree.add(jump, head(expr));
        }
        let node = self.node(expr).unwrap_or_else(|| self.plain(expr));
        let is_quoted = matches!(node, Node::Compare { .. } | Node::Quantified { .. });
        let id = self.tree.add(node, extent(expr));
        if is_quoted {
            self.quote(id, expr);
        }
        id
    }

    /// Lowers a statement's expression or an arm's, which may be a call of an action.
    fn outcome(&mut self, expr: &Expr) -> Id {
        let is_marker = marker::damage(expr).is_some()
            || marker::call(expr).is_some()
            || marker::Exit::of(expr).is_some();
        match expr {
            Expr::Call(call) if !is_marker => match self.call(call, true) {
                Some(node) => self.tree.add(node, extent(expr)),
                None => self.value(expr),
            },
            _ => self.value(expr),
        }
    }

    /// Lowers an expression to which the language gives a meaning of its own.
    fn node(&mut self, expr: &Expr) -> Option<Node> {
        if let Some(damage) = marker::damage(expr) {
            let is_known =
                |name: &&Expr| self.variable(name).is_some() || self.local(name).is_some();
            let known = Vec::from_iter(damage.args.iter().filter(is_known));
            return Some(self.salvage(known));
        }
        if let Expr::Field(field) = expr
            && matches!(&field.member, Member::Named(name) if name == marker::MISSING_MEMBER)
        {
            return Some(self.salvage([&*field.base]));
        }
        if let Some(mistake) = self.report_self_field(expr) {
            return Some(mistake.into());
        }
        if self.root(expr).is_some() {
            return Some(Node::Copy(self.read(expr)));
        }
        Some(match expr {
            Expr::Path(path) => self.free_name(path)?,
            Expr::Assign(assignment) => self.assignment(assignment),
            Expr::Binary(binary) => self.binary(binary)?,
            Expr::Unary(unary) => self.negation(unary)?,
            Expr::Reference(reference) => self.reference(reference),
            Expr::MethodCall(call) => self.method_call(call, true)?,
            Expr::Call(call) => self.call(call, false)?,
            Expr::Macro(call) => self.rust_macro(call),
            Expr::Yield(guard) => self.await_expression(guard),
            Expr::ForLoop(with) if marker::with(with).is_some() => self.with_block(with),
            Expr::ForLoop(_) | Expr::While(_) | Expr::Loop(_) => self.rust_loop(expr),
            Expr::Match(either) if marker::is_either(either) => self.either(either),
            Expr::Match(choice) => self.rust_match(choice),
            Expr::If(branch) => self.rust_if(branch),
            Expr::Let(test) => self.let_condition(test),
            Expr::Closure(closure) => self.closure(closure),
            Expr::Repeat(repeat) => self.repeat(repeat),
            Expr::Const(_) => rust(expr.clone()),
            _ => return None,
        })
    }

    /// Lowers the parts of an expression that means what it does in Rust.
    fn plain(&mut self, expr: &Expr) -> Node {
        let mut expr = expr.clone();
        visit_mut::visit_expr_mut(self, &mut expr);
        rust(expr)
    }

    /// `[item; length]`, whose length is a Rust constant.
    fn repeat(&mut self, repeat: &syn::ExprRepeat) -> Node {
        // A name in upper case may also be a Rust constant of the parent module.
        let names_variable = self.variable(&repeat.len).is_some();
        if names_variable && places::plain_name(&repeat.len).is_some_and(is_binding) {
            return self.errors.on(&repeat.len, ARRAY_LENGTH).into();
        }
        let mut repeat = repeat.clone();
        self.visit_expr_mut(&mut repeat.expr);
        rust(Expr::Repeat(repeat))
    }

    /// Stands for code whose mistake is already reported, and keeps these parts of it.
    fn salvage<'e>(&mut self, parts: impl IntoIterator<Item = &'e Expr>) -> Node {
        Node::Invalid {
            kept: parts.into_iter().map(|part| self.read(part)).collect(),
            mistake: self.errors.again(),
        }
    }

    /// Whether this code may write, block, choose and jump.
    fn is_in_step(&self) -> bool {
        self.context.is_step() && self.enclosure.is_none()
    }

    /// Reports the construct `what` unless it stands directly in a step.
    fn require_step(&self, what: &str, span: Span) -> Result<(), Reported> {
        let message = match (self.context, self.enclosure) {
            _ if self.is_in_step() => return Ok(()),
            (context, Some(enclosure)) if context.is_step() => {
                format!("{what} can't be used in {enclosure}; move it out, into the step")
            }
            (Context::Function, _) => {
                format!("{what} can't be used in a `fn`, which only reads; use a `macro`")
            }
            (context, _) => format!("{what} can't be used in {context}; it belongs in a step"),
        };
        Err(self.errors.at(span, message))
    }

    /// Runs `lower` on the body of a closure or quantifier.
    fn enclosed<T>(&mut self, enclosure: Enclosure, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.enclosure.replace(enclosure);
        let was_in_loop = std::mem::take(&mut self.in_loop);
        let lowered = self.scoped(lower);
        self.enclosure = outer;
        self.in_loop = was_in_loop;
        lowered
    }
}

/// A node of plain Rust, whose parts are already holes.
fn rust(syntax: Expr) -> Node {
    Node::Rust(Template::new(syntax))
}

/// A node in parentheses that carry the user's span.
fn parenthesised(inner: Id, span: Span) -> Node {
    rust(Expr::Paren(syn::ExprParen {
        attrs: Vec::new(),
        paren_token: syn::token::Paren(span),
        expr: Box::new(inner.hole()),
    }))
}

impl From<Reported> for Node {
    fn from(mistake: Reported) -> Self {
        let kept = Vec::new();
        Self::Invalid { mistake, kept }
    }
}

/// Lowers the expressions and blocks within a piece of syntax, and leaves holes in their places.
impl VisitMut for Lowerer<'_> {
    fn visit_expr_mut(&mut self, expr: &mut Expr) {
        *expr = self.value(expr).hole();
    }

    fn visit_block_mut(&mut self, block: &mut Block) {
        block.stmts = vec![Stmt::Expr(self.block(&block.stmts).hole(), None)];
    }

    // These hold only constant expressions, which can't name the spec's variables.
    fn visit_attribute_mut(&mut self, _: &mut syn::Attribute) {}
    fn visit_generic_argument_mut(&mut self, _: &mut GenericArgument) {}
    fn visit_pat_mut(&mut self, _: &mut Pat) {}
    fn visit_type_mut(&mut self, _: &mut Type) {}
}
