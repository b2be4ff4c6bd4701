//! Blocks, and the statements in them.

use proc_macro2::Span;
use quote::ToTokens;
use syn::{Block, Expr, ExprLit, ExprYield, ImplItem, Item, Lit, Signature, Stmt};

use super::operators::{is_comparison, operand_texts};
use super::{Lowerer, parenthesised, rust};
use crate::lower::context::Context;
use crate::lower::graph::leaves;
use crate::lower::template::{Id, Template};
use crate::lower::tree::{Conjunct, Mutation, Node, Site, Statement, Test};
use crate::marker::{self, Exit, WithForm};
use crate::patterns::{self, conjuncts};
use crate::resolve::crash;
use crate::tokens::{head, line, text};

impl Lowerer<'_> {
    /// Lowers the statements of a block.
    pub fn block(&mut self, statements: &[Stmt]) -> Id {
        let statements = self.statements(statements);
        let node = Node::Statements(statements);
        self.tree.add(node, Span::call_site())
    }

    pub(super) fn statements(&mut self, statements: &[Stmt]) -> Vec<Statement> {
        let outer = self.bindings.len();
        let mut lowered = Vec::new();
        let mut rest = statements.iter().map(macro_as_expression).peekable();
        while let Some(statement) = rest.next() {
            if let Some((label, _)) = marker::label(&statement) {
                self.stray_label(&label, rest.peek_mut());
                continue;
            }
            if matches!(&statement, Stmt::Expr(expr, _) if leaves(expr)) {
                // A `call` takes over the jump after it, and a segment may end in a needless one.
                rest.next_if(|next| matches!(next, Stmt::Expr(it, _) if Exit::of(it).is_some()));
            }
            lowered.extend(self.statement(&statement, rest.peek().is_none()));
        }
        self.bindings.truncate(outer);
        lowered
    }

    /// Lowers a statement, unless it is `skip;`.
    pub(super) fn statement(&mut self, statement: &Stmt, is_last: bool) -> Option<Statement> {
        if let Some(span) = crash(statement).filter(|_| self.context.is_step()) {
            let message = "`crash;` stands only in an action of the process that crashes";
            return Some(Statement::Invalid {
                mistake: self.errors.at(span, message),
                patterns: Vec::new(),
            });
        }
        let (expr, mut semicolon) = match statement {
            Stmt::Local(local) => return Some(self.let_statement(local)),
            Stmt::Item(item) => return Some(Statement::Item(self.item(item))),
            Stmt::Macro(_) => return self.statement(&macro_as_expression(statement), is_last),
            Stmt::Expr(expr, semicolon) => (expr, *semicolon),
        };
        let is_discarded = semicolon.is_some();
        let node = match expr {
            Expr::Yield(guard) => return Some(self.await_statement(guard, is_last)),
            Expr::ForLoop(with) if marker::with(with) == Some(WithForm::Statement) => {
                return Some(self.with(with));
            }
            Expr::Path(path) if is_discarded && self.is_skip(path) => return None,
            _ if is_discarded && self.context == Context::Labelled && Exit::of(expr).is_some() => {
                return Some(Statement::Exit(self.value(expr)));
            }
            // It stays a plain comparison, so that Rust warns that its value is unused.
            Expr::Binary(unused) if is_discarded && is_comparison(unused.op) => {
                let mut unused = unused.clone();
                *unused.left = self.read(&unused.left).hole();
                *unused.right = self.read(&unused.right).hole();
                Some(rust(Expr::Binary(unused)))
            }
            Expr::MethodCall(call) => self.method_call(call, !is_discarded),
            _ => None,
        };
        if is_last && marker::damage(expr).is_some() {
            // The faulty code may have been meant as the value of its block.
            semicolon = None;
        }
        let value = match node {
            Some(node) => self.tree.add(node, head(expr)),
            None => self.outcome(expr),
        };
        Some(Statement::Expr { value, semicolon })
    }

    fn let_statement(&mut self, local: &syn::Local) -> Statement {
        let mut local = local.clone();
        let mut mutation = Mutation::Possible;
        if let Some(initial) = &mut local.init {
            let value = self.scrutinee(&initial.expr, &[&local.pat]);
            *initial.expr = value.hole();
            mutation = Mutation::Like(value);
            if let Some((word, otherwise)) = &mut initial.diverge {
                let body = self.value(otherwise);
                self.arm(body, word.span, format!("else of let {}", text(&local.pat)));
                **otherwise = body.hole();
            }
        }
        self.bind(&local.pat, mutation);
        Statement::Let(Template::new(Stmt::Local(local)))
    }

    /// An item sees none of the spec's variables, but the arithmetic in its functions is checked.
    pub fn item(&mut self, item: &Item) -> Template<Stmt> {
        let mut item = item.clone();
        match &mut item {
            Item::Fn(function) => self.plain_body(&function.sig, &mut function.block),
            Item::Impl(block) => {
                for member in &mut block.items {
                    if let ImplItem::Fn(method) = member {
                        self.plain_body(&method.sig, &mut method.block);
                    }
                }
            }
            _ => {}
        }
        Template::new(Stmt::Item(item))
    }

    fn plain_body(&mut self, signature: &Signature, block: &mut Block) {
        if signature.constness.is_some() {
            return;
        }
        let tree = &mut *self.tree;
        let mut plain = Lowerer::new(self.names, self.graph, self.errors, tree, Context::Plain);
        plain.bind_parameters(signature);
        let span = signature.ident.span();
        let body = Node::PlainBody {
            line: line(span),
            statements: plain.block(&block.stmts),
        };
        block.stmts = vec![Stmt::Expr(self.tree.add(body, span).hole(), None)];
    }

    /// `await` where an expression is expected, as in a `match` arm.
    pub(super) fn await_expression(&mut self, guard: &ExprYield) -> Node {
        let span = guard.yield_token.span;
        let statement = self.scoped(|this| this.await_statement(guard, true));
        parenthesised(self.tree.add(Node::Scope(vec![statement]), span), span)
    }

    /// Each operand of a top-level `&&` is tested apart, so that a report can say which one failed.
    fn await_statement(&mut self, guard: &ExprYield, is_last: bool) -> Statement {
        let span = guard.yield_token.span;
        let Some(condition) = &guard.expr else {
            return Statement::Invalid {
                mistake: self.errors.at(span, "expected a condition after `await`"),
                patterns: Vec::new(),
            };
        };
        if let Err(mistake) = self.require_step("`await`", span) {
            let bound = patterns::bound_by_condition(condition);
            bound.iter().for_each(|name| self.shadow(name));
            let patterns = bound.iter().map(ToTokens::to_token_stream).collect();
            return Statement::Invalid { mistake, patterns };
        }
        let is_false =
            matches!(&**condition, Expr::Lit(ExprLit { lit: Lit::Bool(it), .. }) if !it.value);
        if is_last && is_false {
            return Statement::AwaitFalse(span);
        }
        let conjuncts = conjuncts(condition).into_iter();
        Statement::Await(conjuncts.map(|it| self.conjunct(it)).collect())
    }

    fn conjunct(&mut self, conjunct: &Expr) -> Conjunct {
        let test = match conjunct {
            Expr::Let(test) => Test::Let {
                value: self.match_and_bind(test),
                pattern: test.pat.clone(),
            },
            Expr::Binary(comparison) if is_comparison(comparison.op) => Test::Compare {
                operands: self.compared(comparison),
                texts: operand_texts(comparison),
            },
            _ => Test::Condition(self.condition(conjunct)),
        };
        let site = Site {
            text: text(conjunct),
            pattern: String::new(),
            span: head(conjunct),
        };
        Conjunct { site, test }
    }
}

fn macro_as_expression(statement: &Stmt) -> Stmt {
    match statement.clone() {
        Stmt::Macro(syn::StmtMacro {
            attrs,
            mac,
            semi_token,
        }) => Stmt::Expr(Expr::Macro(syn::ExprMacro { attrs, mac }), semi_token),
        other => other,
    }
}
