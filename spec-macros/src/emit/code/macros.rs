//! Calls of Rust's macros.

use proc_macro2::{Span, TokenStream};
use quote::ToTokens;
use syn::Expr;

use super::Writer;
use crate::lower::tree::{Capture, MacroCall, Piece};
use crate::tokens::{operand, regroup};

impl Writer<'_> {
    pub(super) fn macro_call(self, call: &MacroCall, span: Span) -> Expr {
        let mut syntax = (*call.syntax).clone();
        syntax.mac.tokens = self.pieces(&call.arguments);
        if call.captures.is_empty() {
            return Expr::Macro(syntax);
        }
        let bindings = call.captures.iter().map(|Capture { name, value }| {
            let value = self.expr(*value);
            code!(#[allow(unused_variables)] let #name = &#value;)
        });
        operand(span, code!(at span => { #(#bindings)* #syntax }))
    }

    fn pieces(self, pieces: &[Piece]) -> TokenStream {
        let tokens = |piece: &Piece| match piece {
            Piece::Tokens(tokens) => tokens.clone(),
            Piece::Node(id) => self.expr(*id).into_token_stream(),
            Piece::Group(group, inner) => regroup(group, self.pieces(inner)).into(),
        };
        pieces.iter().map(tokens).collect()
    }
}
