//! Splits an action into the `await`s that it opens with, and the rest.

use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Stmt};

use super::Lowerer;
use super::operators::is_comparison;
use crate::ast::Action;
use crate::lower::program::{ActionCode, ArgumentCopy};
use crate::lower::template::Id;
use crate::lower::tree::{Choice, Conjunct, Node, Statement, Test};
use crate::tokens::{may_use, mentions, words};

impl Lowerer<'_> {
    /// Lowers an action's body. `arguments` are the choices of its arguments.
    pub fn action(&mut self, action: &Action, arguments: Vec<Choice>) -> ActionCode {
        let names = Vec::from_iter(action.parameters.iter().map(|parameter| &parameter.name));
        let is_opening = |statement: &&Stmt| {
            matches!(statement, Stmt::Expr(Expr::Yield(_), Some(_)))
                && names.iter().all(|name| only_borrows(statement, name))
        };
        let count = action.statements.iter().take_while(is_opening).count();
        let (guards, rest) = action.statements.split_at(count);

        names.iter().for_each(|name| self.bind_borrowed(name));
        let opening = (guards.iter())
            .filter_map(|guard| self.statement(guard, false))
            .collect();
        let mut copies = Vec::new();
        for name in names {
            if may_use(&code!(#(#rest)*), name) {
                self.shadow(name);
                copies.push(ArgumentCopy {
                    name: name.clone(),
                    is_used_in_opening: mentions(code!(#(#guards)*), name),
                });
            }
        }
        ActionCode {
            arguments,
            opening,
            copies,
            rest: self.block(rest),
        }
    }

    /// Lowers the copy of an action that steps call. It first tests that each argument is offered.
    pub fn called_action(&mut self, action: &Action, arguments: Vec<Choice>) -> Id {
        let mut tests = Vec::new();
        for (parameter, Choice { site, choices }) in action.parameters.iter().zip(arguments) {
            self.shadow(&parameter.name);
            let argument = parameter.name.clone();
            let test = Test::Offered { argument, choices };
            tests.extend((!parameter.sampled).then_some(Conjunct { site, test }));
        }
        let mut statements = vec![Statement::Await(tests)];
        statements.extend(self.statements(&action.statements));
        (self.tree).add(Node::Statements(statements), action.name.span())
    }
}

/// Whether a statement uses `name` and its fields only after `&`, or as operands of comparisons.
fn only_borrows(statement: &Stmt, name: &Ident) -> bool {
    let mut borrows = Borrows { name, count: 0 };
    borrows.visit_stmt(statement);
    let all = words(statement.to_token_stream());
    all.iter().filter(|word| *word == name).count() == borrows.count
}

struct Borrows<'a> {
    name: &'a Ident,
    count: usize,
}

impl Borrows<'_> {
    fn note(&mut self, place: &Expr) {
        match place {
            Expr::Field(field) => self.note(&field.base),
            Expr::Path(path) => self.count += usize::from(path.path.is_ident(self.name)),
            _ => {}
        }
    }
}

impl Visit<'_> for Borrows<'_> {
    fn visit_expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Reference(reference) if reference.mutability.is_none() => {
                self.note(&reference.expr);
            }
            Expr::Binary(binary) if is_comparison(binary.op) => {
                self.note(&binary.left);
                self.note(&binary.right);
            }
            _ => {}
        }
        visit::visit_expr(self, expr);
    }

    // An item sees none of the action's bindings.
    fn visit_item(&mut self, _: &syn::Item) {}
}
