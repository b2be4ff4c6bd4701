//! The `await`s that an action opens with. Most tries of an action stop there, so they run before
//! its arguments are copied and, if they can, before its process's variables are made writable.

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::visit::{self, Visit};
use syn::{Expr, Ident, Stmt};

use super::arithmetic::is_comparison;
use super::{Storage, Translator, bound_names};
use crate::errors::Errors;
use crate::tokens::{may_use, mentions, words};

impl Translator<'_> {
    /// An action's body, where `own` and each of the `arguments` name shared references.
    /// `make_writable` binds `own` anew.
    pub fn action_body(
        &mut self,
        arguments: &[&Ident],
        make_writable: &TokenStream,
        statements: &[Stmt],
    ) -> TokenStream {
        let is_opening = |statement: &&Stmt| {
            matches!(statement, Stmt::Expr(Expr::Yield(_), Some(_)))
                && arguments.iter().all(|name| only_borrows(statement, name))
        };
        let (opening, rest) = statements.split_at(statements.iter().take_while(is_opening).count());
        let tests = opening
            .iter()
            .take_while(|guard| self.only_tests(guard, arguments));
        let (tests, others) = opening.split_at(tests.count());

        arguments.iter().for_each(|name| self.bind_lent(name));
        let storage = std::mem::replace(&mut self.storage, Storage::Fields("old"));
        let tests = self.guards(tests);
        self.storage = storage;
        let others = self.guards(others);
        let mut copies = TokenStream::new();
        for name in arguments
            .iter()
            .filter(|name| may_use(&code!(#(#rest)*), name))
        {
            self.shadow(name);
            copies.extend(code!(let #name = ::core::clone::Clone::clone(#name);));
            if mentions(code!(#(#opening)*), name) {
                copies.extend(code!(let _ = &#name;));
            }
        }
        let rest = self.statements(rest.to_vec());
        code!({ #tests #make_writable #others #copies #(#rest)* })
    }

    fn guards(&mut self, guards: &[Stmt]) -> TokenStream {
        let translate = |guard: &Stmt| self.statement(guard.clone(), false).into_token_stream();
        guards.iter().map(translate).collect()
    }

    /// Whether an `await` neither binds nor changes anything.
    fn only_tests(&self, guard: &Stmt, arguments: &[&Ident]) -> bool {
        let quiet = Errors::default();
        let mut trial = Translator::new(self.names, &quiet, self.kind, self.storage)
            .seeing(self.scope)
            .running(self.running);
        arguments.iter().for_each(|name| trial.shadow(name));
        trial.statement(guard.clone(), false);
        // The `await` itself counts as an effect.
        trial.effects == 1 && bound_names::of_statement(guard).is_empty()
    }
}

/// Whether each mention of `name` is of it or a field of it, after `&` or beside a comparison.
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
