//! Calls, above all of the spec's `fn`s and `macro`s.
//!
//! Each of those becomes a Rust function. Its last parameter is a tuple of references to just the
//! variables that it uses, so a call borrows no more than the code within it would.

use proc_macro2::{Span, TokenStream};
use quote::{format_ident, quote_spanned};
use syn::ext::IdentExt;
use syn::{Expr, GenericArgument, Ident, PathArguments};

use super::action_calls::or_mistake;
use super::clauses::ClauseKind;
use super::writes::Write;
use super::{Storage, Writer, binding_of, name_as_expr};
use crate::lower::tree::{Call, Callee, FunctionUse};
use crate::lower::{Id, recursive_call};
use crate::resolve::{Names, Var};
use crate::tokens::{head, operand, temporary};

pub fn function_name(names: &Names<'_>, function: usize, span: Span) -> Ident {
    let function = &names.spec.functions[function];
    let mut name = function.signature.ident.clone();
    if let Some(action) = function.action {
        name = format_ident!("__called_action{action}");
    } else if let Some(process) = function.process {
        name = format_ident!("{}_{}_", names.spec.processes[process].name, name);
    }
    name.set_span(span);
    name
}

/// The value of step code that may block. Unlike `?`, this costs no calls when unoptimised.
pub(super) fn unless_blocked(flow: &TokenStream, span: Span) -> TokenStream {
    code!(at span => match #flow {
        __rt::Ok(__value) => __value,
        __rt::Err(__blocked) => return __rt::Err(__blocked),
    })
}

/// One element of a function's last parameter.
enum Hidden {
    Path,
    /// The constants and the state before the step, for `enabled!`.
    Before,
    /// All the variables of the running instance of this process.
    Own(usize),
    Variable {
        var: Var,
        is_mutable: bool,
    },
}

impl Writer<'_> {
    /// A writer of the body of this `fn` or `macro`.
    pub fn in_function(self, function: usize) -> Self {
        Self {
            storage: Storage::References,
            running: self.whole_own(function),
            is_traced: self.takes_tracer(function),
            is_explaining: self.is_explained(function),
            ..self
        }
    }

    /// Whether a function is generic over the tracer, as it is if it has anything to report.
    pub fn takes_tracer(self, function: usize) -> bool {
        let uses = &self.analysis.functions[function];
        let may_block = self.names.spec.functions[function].is_macro;
        uses.reads_state() || uses.asks_enabled || may_block || self.is_explained(function)
    }

    /// Whether a function's own name goes to a wrapper, for code that knows nothing of tracers.
    pub fn has_wrapper(self, function: usize) -> bool {
        self.is_explained(function) && self.hidden(function).is_empty()
    }

    /// The name of the Rust function that has this function's body.
    pub fn name_of_body(self, function: usize, span: Span) -> Ident {
        let name = function_name(self.names, function, span);
        match self.has_wrapper(function) {
            true => format_ident!("__traced_{name}", span = span),
            false => name,
        }
    }

    /// The process whose variables a macro takes whole, as `own`, because the macro both writes
    /// them and reads them through the process's name.
    fn whole_own(self, function: usize) -> Option<usize> {
        let uses = &self.analysis.functions[function];
        let writes_own = uses.writes.iter().any(|var| matches!(var, Var::Own(..)));
        let process = self.names.spec.functions[function].process?;
        (writes_own && uses.reads.contains(&Var::Process(process))).then_some(process)
    }

    fn hidden(self, function: usize) -> Vec<Hidden> {
        let spec = self.names.spec;
        let uses = &self.analysis.functions[function];
        let whole_own = self.whole_own(function);
        let is_within_own = |var: &Var| match (*var, whole_own) {
            (Var::Own(..), Some(_)) => true,
            (Var::Process(process), Some(own)) => process == own && !spec.has_instances(own),
            _ => false,
        };
        let mut hidden = Vec::from_iter(spec.functions[function].is_macro.then_some(Hidden::Path));
        hidden.extend(uses.asks_enabled.then_some(Hidden::Before));
        hidden.extend(whole_own.map(Hidden::Own));
        for &var in uses.reads.iter().filter(|var| !is_within_own(var)) {
            let is_mutable = uses.writes.contains(&var);
            hidden.push(Hidden::Variable { var, is_mutable });
        }
        hidden
    }

    /// A function's last parameter, unless it needs none.
    pub fn hidden_parameter(self, function: usize, lifetime: &TokenStream) -> Option<TokenStream> {
        let names = self.names;
        let parameter = |hidden| match hidden {
            Hidden::Path => (code!(path), code!(&__rt::Path<'_>)),
            Hidden::Before => (code!((env, old)), code!((&__Env, &State))),
            Hidden::Own(process) => {
                let ty = names.generated(process, "Vars");
                (code!(own), code!(&#lifetime mut #ty))
            }
            Hidden::Variable { var, is_mutable } => {
                let name = binding_of(names, var, names.name(var).span());
                let ty = names.ty(var);
                let mutable = is_mutable.then(|| code!(mut));
                (code!(#name), code!(&#lifetime #mutable #ty))
            }
        };
        let (bindings, types): (Vec<_>, Vec<_>) =
            self.hidden(function).into_iter().map(parameter).unzip();
        (!bindings.is_empty()).then(|| code!((#(#bindings,)*): (#(#types,)*)))
    }

    /// The last argument of a call to a function, unless it takes none.
    pub fn hidden_argument(self, function: usize, span: Span) -> Option<TokenStream> {
        let argument = |hidden| match hidden {
            Hidden::Path => code!(at span => path),
            Hidden::Before => code!(at span => (env, old)),
            Hidden::Own(_) => code!(at span => &mut *own),
            Hidden::Variable {
                var: Var::Process(process),
                ..
            } if self.whole_own(function) == Some(process) => self.other_instances(process, span),
            Hidden::Variable { var, is_mutable } => self.borrow(var, is_mutable, span),
        };
        let arguments = Vec::from_iter(self.hidden(function).into_iter().map(argument));
        (!arguments.is_empty()).then(|| code!(at span => (#(#arguments,)*)))
    }

    /// The path by which to call a function. `written` are the user's own generic arguments.
    pub fn callee(self, function: usize, written: &PathArguments, span: Span) -> TokenStream {
        let name = self.name_of_body(function, span);
        if !self.takes_tracer(function) {
            return code!(#name #written);
        }
        let given = match written {
            PathArguments::AngleBracketed(list) => Vec::from_iter(&list.args),
            _ => Vec::new(),
        };
        // The tracer comes after the function's own parameters, so each of those needs an argument.
        let generics = &self.names.spec.functions[function].signature.generics;
        let has_types = (given.iter()).any(|it| !matches!(it, GenericArgument::Lifetime(_)));
        let missing = match has_types {
            true => 0,
            false => generics.type_params().count() + generics.const_params().count(),
        };
        let inferred = std::iter::repeat_n(quote_spanned!(span=> _), missing);
        let tracer = self.tracer(span);
        quote_spanned!(span=> #name::<#(#given,)* #(#inferred,)* #tracer>)
    }

    pub fn is_recursive(self, function: usize) -> bool {
        self.analysis.functions[function].calls.contains(&function)
    }

    pub(super) fn call(self, call: &Call) -> Expr {
        let mistake = match &call.callee {
            Callee::Action(used) if self.is_recursive(used.function) => {
                Some(recursive_call(&used.name))
            }
            Callee::Action(used) => return self.action_call(call, used),
            Callee::RustOr(mistake) => Some(mistake.clone()),
            _ => None,
        };
        let mut syntax = (*call.syntax).clone();
        let span = head(&syntax.func);
        let mut write = Write::default();
        // With a `&mut` to a variable among the arguments, the others are evaluated first.
        let writes = (call.arguments.iter()).any(|id| self.as_borrow_of_state(*id).is_some());
        for &id in &call.arguments {
            syntax.args.push(match self.as_borrow_of_state(id) {
                Some(template) => self.borrow_within(template, &mut write),
                None if writes => self.operand_of_write(id, &mut write),
                None => self.expr(id),
            });
        }
        let Callee::Spec(FunctionUse { function, name }) = &call.callee else {
            if let Some(mistake) = mistake {
                syntax = or_mistake(syntax, &mistake);
            }
            let reads = (call.arguments.iter()).any(|id| self.analysis[*id].reads_state());
            return match reads {
                true => write.around(code!(#syntax), span),
                false => Expr::Call(syntax),
            };
        };
        let hidden = self.hidden_argument(*function, name.span());
        syntax.args.extend(hidden.map(Expr::Verbatim));
        if let Expr::Path(path) = &*syntax.func {
            let written = &path.path.segments[0].arguments;
            *syntax.func = Expr::Verbatim(self.callee(*function, written, name.span()));
        }
        let value = match self.names.spec.functions[*function].is_macro {
            true => unless_blocked(&code!(#syntax), name.span()),
            false => code!(#syntax),
        };
        write.around(value, span)
    }

    pub(super) fn function_as_value(
        self,
        id: Id,
        FunctionUse { function, name }: &FunctionUse,
    ) -> Expr {
        let span = name.span();
        let Some(hidden) = self.hidden_argument(*function, span) else {
            return name_as_expr(&function_name(self.names, *function, span));
        };
        let callee = self.callee(*function, &PathArguments::None, span);
        let count = self.names.spec.functions[*function].signature.inputs.len();
        let names = Vec::from_iter((0..count).map(|index| temporary(&format!("__{index}"), span)));
        let mut call = Expr::Verbatim(code!(at span => #callee(#(#names,)* #hidden)));
        if self.is_traced && self.is_explained(*function) {
            call = self.clause(id, ClauseKind::Call, &name.unraw().to_string(), &call);
        }
        operand(span, code!(at span => |#(#names),*| #call))
    }
}
