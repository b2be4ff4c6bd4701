//! `fn`s and `macro`s. Each becomes a Rust function whose last parameter is a tuple of references
//! to just the variables that it uses, so a call borrows no more than the code within it would.

use proc_macro2::{Span, TokenStream};
use quote::format_ident;
use syn::visit_mut::VisitMut;
use syn::{Expr, ExprCall, FnArg, Ident};

use super::places::has_instances;
use super::writes::Prelude;
use super::{Kind, Storage, Translator, binding_of};
use crate::errors::{Errors, Reported};
use crate::resolve::types::is_inert;
use crate::resolve::{Names, Scope, Var};
use crate::tokens::{head, operand, temporary};

pub fn function_name(names: &Names<'_>, function: usize, span: Span) -> Ident {
    let function = &names.spec.functions[function];
    let mut name = function.signature.ident.clone();
    if let Some(process) = function.process {
        name = format_ident!("{}_{}_", names.spec.processes[process].name, name);
    }
    name.set_span(span);
    name
}

/// The process whose variables a macro takes whole, as `own`, because it both writes them and
/// reads them through the process's name.
fn has_live_own(names: &Names<'_>, function: usize) -> Option<usize> {
    let uses = &names.uses[function];
    let writes_own = uses.writes.iter().any(|var| matches!(var, Var::Own(..)));
    let process = names.spec.functions[function].process?;
    (writes_own && uses.reads.contains(&Var::Process(process))).then_some(process)
}

/// One element of a function's last parameter.
enum Hidden {
    Path,
    Own(usize),
    Variable { var: Var, mutable: bool },
}

fn hidden(names: &Names<'_>, function: usize) -> Vec<Hidden> {
    let (uses, live) = (&names.uses[function], has_live_own(names, function));
    let is_within_own = |var: &Var| match (*var, live) {
        (Var::Own(..), Some(_)) => true,
        (Var::Process(process), Some(live)) => process == live && !has_instances(names.spec, live),
        _ => false,
    };
    let variables =
        (uses.reads.iter().filter(|var| !is_within_own(var))).map(|var| Hidden::Variable {
            var: *var,
            mutable: uses.writes.contains(var),
        });
    let path = names.spec.functions[function]
        .is_macro
        .then_some(Hidden::Path);
    path.into_iter()
        .chain(live.map(Hidden::Own))
        .chain(variables)
        .collect()
}

/// A function's last parameter, unless it needs none.
pub fn hidden_parameters(
    names: &Names<'_>,
    function: usize,
    lifetime: &TokenStream,
) -> Option<TokenStream> {
    let parameter = |hidden| match hidden {
        Hidden::Path => (code!(path), code!(&__rt::Path<'_>)),
        Hidden::Own(process) => {
            let ty = names.generated(process, "Vars");
            (code!(own), code!(&#lifetime mut #ty))
        }
        Hidden::Variable { var, mutable } => {
            let name = binding_of(names, var, names.name(var).span());
            let (ty, mutable) = (names.ty(var), mutable.then(|| code!(mut)));
            (code!(#name), code!(&#lifetime #mutable #ty))
        }
    };
    let (bindings, types): (Vec<_>, Vec<_>) =
        hidden(names, function).into_iter().map(parameter).unzip();
    (!bindings.is_empty()).then(|| code!((#(#bindings,)*): (#(#types,)*)))
}

impl<'a> Translator<'a> {
    pub fn for_function(names: &'a Names<'a>, errors: &'a Errors, function: usize) -> Self {
        let declared = &names.spec.functions[function];
        let kind = if declared.is_macro {
            Kind::Macro
        } else {
            Kind::Reading("a `fn`")
        };
        Self::new(names, errors, kind, Storage::References)
            .seeing(Scope::of(declared.process))
            .running(has_live_own(names, function))
    }

    pub(super) fn bind_parameters(&mut self, signature: &syn::Signature) {
        for parameter in &signature.inputs {
            if let FnArg::Typed(parameter) = parameter {
                self.bind(&parameter.pat, !is_inert(self.names.spec, &parameter.ty));
            }
        }
    }

    pub fn function_body(&mut self, function: usize) -> syn::Block {
        let function = &self.names.spec.functions[function];
        self.bind_parameters(&function.signature);
        let mut block = function.block.clone();
        self.visit_block_mut(&mut block);
        block
    }

    /// The last argument of a call to `function`, unless it takes none.
    pub fn hidden_arguments(
        &mut self,
        function: usize,
        name: &Ident,
    ) -> Result<Option<TokenStream>, Reported> {
        let (span, uses) = (name.span(), &self.names.uses[function]);
        for var in &uses.reads {
            self.note_read(*var, Some(name), span)?;
        }
        self.uses.writes.extend(&uses.writes);
        self.uses.calls.insert(function);
        let live = has_live_own(self.names, function);
        let argument = |hidden| match hidden {
            Hidden::Path => code!(at span => path),
            Hidden::Own(_) => code!(at span => &mut *own),
            Hidden::Variable {
                var: Var::Process(process),
                ..
            } if live == Some(process) => self.other_instances(process, span),
            Hidden::Variable { var, mutable } => self.lend(var, mutable, span),
        };
        let arguments: Vec<_> = hidden(self.names, function)
            .into_iter()
            .map(argument)
            .collect();
        Ok((!arguments.is_empty()).then(|| code!(at span => (#(#arguments,)*))))
    }

    pub(super) fn call(&mut self, call: &mut ExprCall) -> Option<Expr> {
        let Expr::Path(path) = &*call.func else {
            return None;
        };
        let name = path.path.segments.first().map(|first| first.ident.clone());
        let name = name.filter(|name| path.path.segments.len() == 1 && !self.is_bound(name));
        let name = name.filter(|_| self.kind != Kind::Plain);
        let function = name
            .as_ref()
            .and_then(|name| self.names.function(name, self.scope));
        if let (Some(name), None) = (&name, function)
            && self
                .misused_callee(name, call)
                .or_else(|| self.errors.excuse(name))
                .is_some()
        {
            return Some(self.salvage(&Vec::from_iter(&call.args)));
        }
        let (span, reads) = (head(&call.func), self.reads);
        let mut prelude = Prelude::default();
        self.arguments(call, &mut prelude);
        let (Some(name), Some(function)) = (name, function) else {
            self.note_callee(&call.func);
            let plain = Expr::Call(call.clone());
            return Some(if self.reads == reads && prelude.is_empty() {
                plain
            } else {
                prelude.then(code!(#plain), span)
            });
        };
        let translated = self.spec_call(call, &name, function);
        Some(translated.map_or_else(Reported::expr, |call| prelude.then(call, span)))
    }

    /// Calling a `mut` closure is an effect.
    fn note_callee(&mut self, callee: &Expr) {
        if let Expr::Path(path) = callee
            && path
                .path
                .get_ident()
                .is_some_and(|name| self.is_bound(name) || self.expired.contains(name))
        {
            self.free_name(path);
        }
    }

    /// With a `&mut` to a variable among the arguments, the others are evaluated first.
    fn arguments(&mut self, call: &mut ExprCall, prelude: &mut Prelude) {
        let lends = |this: &Self, argument: &Expr| match argument {
            Expr::Reference(to) => to.mutability.is_some() && this.target(&to.expr).is_some(),
            _ => false,
        };
        let writes = call.args.iter().any(|argument| lends(self, argument));
        for argument in &mut call.args {
            *argument = match &*argument {
                Expr::Reference(to) if lends(self, argument) => self.reference_after(to, prelude),
                _ if writes => self.operand_of_write(argument, prelude),
                _ => self.value(argument),
            };
        }
    }

    fn spec_call(
        &mut self,
        call: &ExprCall,
        name: &Ident,
        function: usize,
    ) -> Result<TokenStream, Reported> {
        let declared = &self.names.spec.functions[function];
        let (span, expected, given) = (
            name.span(),
            declared.signature.inputs.len(),
            call.args.len(),
        );
        if expected != given {
            return Err(self.errors.on(call, wrong_arity(name, expected, given)));
        }
        if declared.is_macro {
            self.permits(&format!("the macro `{name}`"), span)?;
            self.effects += 1;
            self.reads += 1;
        }
        let mut call = call.clone();
        call.args
            .extend(self.hidden_arguments(function, name)?.map(Expr::Verbatim));
        if let Expr::Path(path) = &mut *call.func {
            path.path.segments[0].ident = function_name(self.names, function, span);
        }
        Ok(if declared.is_macro {
            unblocked(&code!(#call), span)
        } else {
            code!(#call)
        })
    }

    /// A `fn` that is named without being called, as in `.filter(is_ready)`.
    pub(super) fn function_as_value(&mut self, name: &Ident, function: usize) -> Option<Expr> {
        let (declared, span) = (&self.names.spec.functions[function], name.span());
        if declared.is_macro {
            return Some(
                self.errors
                    .on(name, format!("a macro must be called: write `{name}(..)`"))
                    .expr(),
            );
        }
        let callee = function_name(self.names, function, span);
        let hidden = match self.hidden_arguments(function, name) {
            Ok(Some(hidden)) => hidden,
            Ok(None) => return Some(Expr::Verbatim(code!(#callee))),
            Err(mistake) => return Some(mistake.expr()),
        };
        let count = declared.signature.inputs.len();
        let names: Vec<_> = (0..count)
            .map(|index| temporary(&format!("__{index}"), span))
            .collect();
        Some(operand(
            span,
            code!(at span => |#(#names),*| #callee(#(#names,)* #hidden)),
        ))
    }
}

pub(super) fn wrong_arity(name: &Ident, expected: usize, given: usize) -> String {
    let plural = if expected == 1 { "" } else { "s" };
    format!("`{name}` takes {expected} argument{plural}, but this gives it {given}")
}

/// The value of step code that may block. Unlike `?`, this costs no calls when unoptimised.
pub(super) fn unblocked(flow: &TokenStream, span: Span) -> TokenStream {
    code!(at span => match #flow {
        __rt::Ok(__value) => __value,
        __rt::Err(__blocked) => return __rt::Err(__blocked),
    })
}
