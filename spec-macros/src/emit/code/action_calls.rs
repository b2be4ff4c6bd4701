//! Calls that name an action.
//!
//! A function from outside the spec may have an action's name, and then a call means that function.
//! A macro can't see whether there is one, so the code has Rust look the name up.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::{Expr, ExprCall, PathArguments};

use super::Writer;
use super::calls::unless_blocked;
use crate::lower::tree::{Call, FunctionUse};
use crate::tokens::{head, operand, temporary};

/// What `name` means in the spec's module, or else what `fallback` declares it as.
fn look_up(name: &Expr, fallback: &TokenStream) -> TokenStream {
    code!(at head(name) => {
        #fallback
        { #[allow(unused_imports)] use self::*; #name }
    })
}

/// Makes a call fail to compile with this message, unless Rust knows the function.
pub(super) fn or_mistake(mut call: ExprCall, mistake: &str) -> ExprCall {
    let name = &*call.func;
    let types = Vec::from_iter((0..call.args.len()).map(|index| format_ident!("A{index}")));
    let fallback = code!(at head(name) =>
        #[diagnostic::on_unimplemented(message = #mistake, label = "this call")]
        #[allow(dead_code)]
        trait Call {}
        #[allow(dead_code, clippy::too_many_arguments)]
        fn #name<#(#types,)* R>(#(_: #types),*) -> R where for<'any> (): Call { ::core::unreachable!() }
    );
    *call.func = operand(head(name), look_up(name, &fallback));
    call
}

impl Writer<'_> {
    pub(super) fn action_call(
        self,
        call: &Call,
        FunctionUse { function, name }: &FunctionUse,
    ) -> Expr {
        let span = name.span();
        let spec = self.names.spec;
        let action = spec.functions[*function].action.map(|it| &spec.actions[it]);
        let types = action.iter().flat_map(|it| &it.parameters).map(|it| &it.ty);
        let values = call.arguments.iter().map(|id| self.operand(*id));
        let names = call.arguments.iter().enumerate();
        let names = Vec::from_iter(
            names.map(|(index, id)| temporary(&format!("__{index}"), self.tree.span(*id))),
        );
        let copy = self.callee(*function, &PathArguments::None, span);
        let hidden = self.hidden_argument(*function, span);
        let fallback = code!(#[allow(unused_imports)] use __rt::NoFunction as #name;);
        let namesake = look_up(&call.syntax.func, &fallback);
        let run = code!(at span => |#(#names: #types),*| __flow = #copy(#(#names,)* #hidden));
        let finish = unless_blocked(&code!(__flow), span);
        operand(
            span,
            code!(at span => match (#(#values,)*) {
                (#(#names,)*) => {
                    let mut __flow = __rt::Ok(());
                    let __result = (#namesake).function_or(#run)(#(#names),*);
                    #finish;
                    __result
                }
            }),
        )
    }
}
