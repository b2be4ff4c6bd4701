//! Statements, and `await` above all.

use std::collections::BTreeSet;

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Stmt;
use syn::ext::IdentExt;

use super::Writer;
use super::clauses::shown;
use crate::lower::tree::{Binary, Conjunct, Site, Statement, Test};
use crate::lower::{Id, Template};
use crate::resolve::Var;
use crate::tokens::{line, operand, temporary};

impl Writer<'_> {
    pub fn statements(self, statements: &[Statement]) -> TokenStream {
        statements.iter().map(|it| self.statement(it)).collect()
    }

    /// A `let` or an item.
    pub fn declaration(self, template: &Template<Stmt>) -> Stmt {
        template.fill(|part| self.expr(part))
    }

    fn statement(self, statement: &Statement) -> TokenStream {
        match statement {
            Statement::Let(template) | Statement::Item(template) => {
                self.declaration(template).into_token_stream()
            }
            Statement::Expr { value, semicolon } => {
                Stmt::Expr(self.expr(*value), *semicolon).into_token_stream()
            }
            Statement::Exit(jump) => {
                let jump = self.expr(*jump);
                code!(#[allow(unreachable_code)] #jump;)
            }
            Statement::Await(conjuncts) => {
                let begin = self.begin_condition();
                let tests = conjuncts.iter().map(|it| self.conjunct(it));
                tests.map(|test| code!(#begin #test)).collect()
            }
            Statement::AwaitFalse(span) => {
                let text = "false".to_owned();
                let site = self.site(
                    &Site {
                        text,
                        pattern: String::new(),
                        span: *span,
                    },
                    &[],
                );
                let begin = self.begin_condition();
                code!(at *span => #begin return __rt::Err(path.block(#site));)
            }
            Statement::With(with) => self.with(with),
            Statement::Invalid { mistake, patterns } => {
                code!(#(let (#patterns) = (#mistake);)* (#mistake);)
            }
        }
    }

    /// The runtime's description of a piece of source that evaluates these nodes.
    pub fn site(self, site: &Site, nodes: &[Id]) -> TokenStream {
        let reads: BTreeSet<_> = (nodes.iter().flat_map(|id| &self.analysis[*id].reads))
            .filter(|var| var.varies() && !matches!(var, Var::Frame(..)))
            .map(|var| self.names.name(*var).unraw().to_string())
            .collect();
        let line = line(site.span);
        let Site { text, pattern, .. } = site;
        code!(&__rt::Site { line: #line, text: #text, pattern: #pattern, reads: &[#(#reads),*] })
    }

    fn conjunct(self, conjunct: &Conjunct) -> TokenStream {
        let span = conjunct.site.span;
        let site = self.site(&conjunct.site, &conjunct.test.parts());
        match &conjunct.test {
            Test::Let { pattern, value } => {
                let value = self.operand(*value);
                let matched = self.branch();
                code!(at span =>
                    #[allow(irrefutable_let_patterns)]
                    let (#pattern) = #value else { return __rt::Err(path.block(#site)) };
                    #matched
                )
            }
            Test::Compare { operands, texts } => self.await_comparison(operands, texts, &site),
            Test::Offered { argument, choices } => {
                let source = self.source(*choices);
                let name = argument.unraw().to_string();
                let block = code!(path.block_on(#site, &[(#name, __rt::Some(&#argument))]));
                block_unless(&code!(at span => #source.offers(&#argument)), &block, span)
            }
            Test::Condition(condition) => block_unless(
                &self.explaining().operand(*condition),
                &code!(path.block(#site)),
                span,
            ),
        }
    }

    /// Keeps references to both operands, so that a report can show their values.
    fn await_comparison(
        self,
        operands: &Binary,
        texts: &[Option<String>; 2],
        site: &TokenStream,
    ) -> TokenStream {
        let Binary { operator, head, .. } = *operands;
        let parts = [operands.left, operands.right];
        let [left, right] = parts.map(|part| self.operand(part));
        if !self.analysis.is_pure(&parts) {
            // The right operand may change what a reference to the left one would borrow.
            let test = self.outcome(&code!(#left #operator #right), head, head);
            return block_unless(&test, &code!(path.block(#site)), head);
        }
        let spans = parts.map(|part| self.tree.span(part));
        let names = [
            temporary("__left", spans[0]),
            temporary("__right", spans[1]),
        ];
        let values = texts
            .iter()
            .zip(&names)
            .filter_map(|(text, name)| Some(shown(text.as_ref()?, name)));
        let block = code!(match (#site) {
            __site if path.is_explaining() => path.block_on(__site, &[#(#values)*]),
            __site => path.block(__site),
        });
        let [left_place, right_place] = [0, 1].map(|side| {
            let name = &names[side];
            operand(spans[side], code!(at spans[side] => *#name))
        });
        let test = self.outcome(&code!(#left_place #operator #right_place), head, head);
        let test = block_unless(&test, &block, head);
        code!(at head => match (&#left, &#right) { (#(#names),*) => { #test } };)
    }
}

fn block_unless(condition: &impl ToTokens, block: &TokenStream, span: Span) -> TokenStream {
    code!(at span => if #condition {} else { return __rt::Err(#block); };)
}
