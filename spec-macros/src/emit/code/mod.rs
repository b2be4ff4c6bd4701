//! Writes the lowered tree as plain Rust.

mod action_calls;
mod arithmetic;
mod branches;
mod calls;
mod choices;
mod clauses;
mod control;
mod jumps;
mod macros;
mod reads;
mod statements;
mod step_names;
mod storage;
mod tracing;
mod writes;

use std::cell::Cell;

use proc_macro2::TokenStream;
use syn::Expr;

use crate::effects::Analysis;
use crate::errors::Reported;
use crate::lower::tree::Node;
use crate::lower::{Id, Template, Tree};
use crate::resolve::Names;
use crate::tokens::operand;
pub use calls::function_name;
pub use choices::standalone_quantifier;
pub use jumps::{entry_name, segment_name};
pub use storage::{Storage, binding_of, environment_mask, own_variables, write_mask};
pub use tracing::{AccessKind, variable_constant};

/// Writes code for one position in the generated module.
#[derive(Clone, Copy)]
pub struct Writer<'a> {
    names: &'a Names<'a>,
    tree: &'a Tree,
    analysis: &'a Analysis,
    /// The number that the next branch of a condition gets.
    next_branch: &'a Cell<usize>,
    storage: Storage,
    /// The process whose variables the code holds in `own`, and whose step is under way.
    running: Option<usize>,
    /// The procedure whose variables the code holds in `frame`.
    procedure: Option<usize>,
    /// Whether the code is in a function that is generic over the tracer `__T`.
    is_traced: bool,
    /// Whether the code is also part of a condition that reports may explain.
    is_explaining: bool,
    /// The choices of the `forall!` that is all of the property being written.
    conjuncts: Option<Id>,
}

impl<'a> Writer<'a> {
    /// A writer of untraced code that has each constant and variable in a binding.
    pub fn new(
        names: &'a Names<'a>,
        tree: &'a Tree,
        analysis: &'a Analysis,
        next_branch: &'a Cell<usize>,
    ) -> Self {
        Self {
            names,
            tree,
            analysis,
            next_branch,
            storage: Storage::Bindings,
            running: None,
            procedure: None,
            is_traced: false,
            is_explaining: false,
            conjuncts: None,
        }
    }

    pub fn with_storage(self, storage: Storage) -> Self {
        Self { storage, ..self }
    }

    pub fn traced(self) -> Self {
        let is_traced = true;
        Self { is_traced, ..self }
    }

    pub fn run_by(self, running: Option<usize>) -> Self {
        Self { running, ..self }
    }

    pub fn in_procedure(self, procedure: Option<usize>) -> Self {
        Self { procedure, ..self }
    }

    pub fn expr(self, id: Id) -> Expr {
        if let Some(mistake) = self.analysis.forbidden.get(&id) {
            return mistake.clone().expr();
        }
        let expr = self.as_clause(id).unwrap_or_else(|| self.plain_expr(id));
        match self.tree.arm(id) {
            Some(number) => self.arm(id, number, expr),
            None => expr,
        }
    }

    fn plain_expr(self, id: Id) -> Expr {
        let span = self.tree.span(id);
        match &self.tree[id] {
            Node::Invalid { mistake, kept } => self.invalid(mistake, kept),
            Node::Rust(template) => self.fill(template),
            Node::Statements(statements) => Expr::Verbatim(self.statements(statements)),
            Node::Scope(statements) => {
                let statements = self.statements(statements);
                Expr::Verbatim(code!(at span => { #statements }))
            }
            Node::PlainBody { line, statements } => {
                // Which of these functions recurse can't be told without their types.
                let plain = Self {
                    is_traced: false,
                    is_explaining: false,
                    ..self
                };
                let statements = plain.expr(*statements);
                Expr::Verbatim(code!(__rt::descend(#line); #statements))
            }
            Node::Local(local) => {
                let name = &local.name;
                match local.is_borrowed {
                    true => operand(span, code!(at span => *#name)),
                    false => name_as_expr(name),
                }
            }
            // Given a binding to find, Rust suggests it if the name is unknown to Rust too.
            Node::Misspelt { name, similar } => operand(
                span,
                code!({ #[allow(unused_variables)] let #similar = (); #name }),
            ),
            Node::Read(place) => self.read(id, place),
            Node::Copy(place) => self.copy(*place),
            Node::Old(value) => {
                let value = self.with_storage(Storage::OldState).expr(*value);
                operand(span, code!(#value))
            }
            Node::Enabled { steps, is_in_step } => self.enabled(steps, *is_in_step, span),
            Node::Taken(steps) => self.taken(steps, span),
            Node::Target(_) => unreachable!("a target is written by the node that holds it"),
            Node::LocalTarget(place) => self.expr(*place),
            Node::Assign {
                left,
                eq,
                value,
                head,
            } => self.assignment(left, eq, *value, *head),
            Node::Update(operands) => self.update(operands),
            Node::BorrowMut(template) => self.borrow_mut(template, span),
            Node::MatchMut(target) => self.match_mut(*target, span),
            Node::Mutate {
                place,
                is_result_used,
                head,
            } => self.mutation(place, *is_result_used, *head),
            Node::Call(call) => self.call(call),
            Node::Function(used) => self.function_as_value(id, used),
            Node::Macro(call) => self.macro_call(call, span),
            Node::Compare { operands, last } => self.comparison(operands, *last),
            Node::Arithmetic(operands) => self.arithmetic(operands),
            Node::Negate { minus, operand } => self.negation(minus, *operand),
            Node::Condition(value) => self.condition(*value),
            Node::IfLet(template) => self.if_let(template),
            Node::Match(template) => self.rust_match(template),
            Node::Loop {
                template,
                is_outermost,
            } => self.rust_loop(template, *is_outermost, span),
            Node::Snapshot(choices) => self.snapshot(*choices),
            Node::Iterate(value) => {
                let value = self.expr(*value);
                operand(span, code!(at span => __rt::Source(#value).choices()))
            }
            Node::Closure { template, captures } => self.closure(id, template, *captures),
            Node::Quantified {
                quantifier,
                binders,
                condition,
                text,
            } => self.quantified(*quantifier, binders, *condition, text, span),
            Node::Either(branches) => self.either(branches, span),
            Node::Jump(jump) => {
                let jump = self.jump(jump, span);
                Expr::Verbatim(code!(at span => (#jump)))
            }
        }
    }

    /// A node as one operand, in parentheses that carry the span of its source.
    pub fn operand(self, id: Id) -> Expr {
        let value = self.expr(id);
        operand(self.tree.span(id), code!(#value))
    }

    /// A node of statements, in braces.
    pub fn block(self, statements: Id) -> TokenStream {
        let statements = self.expr(statements);
        code!({ #statements })
    }

    fn fill(self, template: &Template<Expr>) -> Expr {
        template.fill(|part| self.expr(part))
    }

    fn invalid(self, mistake: &Reported, kept: &[Id]) -> Expr {
        if kept.is_empty() {
            return mistake.clone().expr();
        }
        let kept = kept.iter().map(|part| self.expr(*part));
        Expr::Verbatim(code!(({ #(let _ = &(#kept);)* (#mistake) })))
    }
}

fn name_as_expr(name: &syn::Ident) -> Expr {
    Expr::Path(syn::ExprPath {
        attrs: Vec::new(),
        qself: None,
        path: name.clone().into(),
    })
}
