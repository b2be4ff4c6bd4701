//! `enabled!` and `taken!`.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::Expr;

use super::Writer;
use crate::lower::tree::{Instance, Steps};
use crate::resolve::Var;
use crate::tokens::operand;

impl Writer<'_> {
    pub(super) fn enabled(self, steps: &Steps, is_in_step: bool, span: Span) -> Expr {
        let state = if is_in_step { code!(old) } else { code!(state) };
        let steps = self.named_steps(steps, &state, span);
        let tracer = self.tracer(span);
        operand(
            span,
            code!(at span => __rt::enabled::<Spec, #tracer>(env, #state, #steps)),
        )
    }

    pub(super) fn taken(self, steps: &Steps, span: Span) -> Expr {
        let steps = self.named_steps(steps, &code!(state), span);
        operand(span, code!(at span => __rt::taken::<Spec>(step, #steps)))
    }

    /// The runtime's `Steps`. The ids of a process are looked up in `state`.
    fn named_steps(self, steps: &Steps, state: &TokenStream, span: Span) -> TokenStream {
        match steps {
            Steps::Kinds { kinds, instance } => {
                let (start, end) = (kinds.start, kinds.end);
                let Some(Instance { process, id }) = instance else {
                    return code!(at span => __rt::Steps::of_kinds(#start..#end));
                };
                let name = self.names.name(Var::Process(*process));
                let all = code!(&#state.#name);
                let ty = self.names.ty(Var::Me(*process));
                let id = self.expr(*id);
                let id = quote_spanned!(span=> __rt::instance_id::<#ty, _>(#all, #id));
                code!(at span => __rt::Steps::Kinds(#start..#end, __rt::Some(#id)))
            }
            Steps::One {
                variant, fields, ..
            } => {
                let fields = fields.iter().map(|(name, value)| {
                    let span = self.tree.span(*value);
                    let value = self.operand(*value);
                    code!(at span => #name: ::core::clone::Clone::clone(&#value))
                });
                code!(at span => __rt::Steps::one(&Step::#variant { #(#fields),* }))
            }
        }
    }
}
