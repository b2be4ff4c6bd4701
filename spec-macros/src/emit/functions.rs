//! `fn`s and `macro`s as Rust functions.

use proc_macro2::{Span, TokenStream};
use syn::visit_mut::{self, VisitMut};
use syn::{
    FnArg, GenericParam, Ident, Lifetime, Pat, PatType, PathArguments, ReturnType, Signature, Type,
    parse_quote,
};

use super::Emitter;
use super::code::{Storage, function_name};
use crate::ast::Function;
use crate::lower::tree::Node;
use crate::resolve::Var;
use crate::tokens::{line, temporary, words};

/// Names every elided lifetime `'__spec`, and notes whether there was one.
struct NameLifetimes(bool);

impl VisitMut for NameLifetimes {
    fn visit_type_reference_mut(&mut self, reference: &mut syn::TypeReference) {
        reference
            .lifetime
            .get_or_insert_with(|| Lifetime::new("'_", Span::call_site()));
        visit_mut::visit_type_reference_mut(self, reference);
    }

    fn visit_lifetime_mut(&mut self, lifetime: &mut Lifetime) {
        if lifetime.ident == "_" {
            *lifetime = parse_quote!('__spec);
            self.0 = true;
        }
    }

    // `impl Fn(&T)` elides lifetimes of its own.
    fn visit_parenthesized_generic_arguments_mut(
        &mut self,
        _: &mut syn::ParenthesizedGenericArguments,
    ) {
    }
}

/// Gives one lifetime to the result and to every argument, if the result borrows. The variables
/// need that lifetime too, so it is returned.
fn share_lifetime(signature: &mut Signature) -> TokenStream {
    let mut namer = NameLifetimes(false);
    namer.visit_return_type_mut(&mut signature.output);
    if !namer.0 {
        return TokenStream::new();
    }
    signature
        .inputs
        .iter_mut()
        .for_each(|input| namer.visit_fn_arg_mut(input));
    signature.generics.params.insert(0, parse_quote!('__spec));
    quote::quote!('__spec)
}

/// Makes a function generic over the tracer. A `use<..>` bound must list every type parameter.
fn add_tracer(signature: &mut Signature) {
    struct Captures;
    impl VisitMut for Captures {
        fn visit_precise_capture_mut(&mut self, capture: &mut syn::PreciseCapture) {
            capture.params.push(parse_quote!(__T));
        }
    }
    Captures.visit_return_type_mut(&mut signature.output);
    let tracer = code!(__T: __rt::Tracer);
    signature.generics.params.push(parse_quote!(#tracer));
}

fn parameters(signature: &Signature) -> impl Iterator<Item = &PatType> {
    signature.inputs.iter().filter_map(|input| match input {
        FnArg::Typed(typed) => Some(typed),
        FnArg::Receiver(_) => None,
    })
}

/// A name for each parameter, and its type, for a function that only passes them on.
fn passed_on(signature: &Signature) -> (Vec<Ident>, Vec<&Type>) {
    let name = |position: usize, pattern: &Pat| match pattern {
        Pat::Ident(plain) => plain.ident.clone(),
        _ => temporary(&format!("argument{position}"), signature.ident.span()),
    };
    let each = parameters(signature).enumerate();
    each.map(|(position, it)| (name(position, &it.pat), &*it.ty))
        .unzip()
}

impl Emitter<'_> {
    /// Whether a function may be used as a value. One that reads no variable is an ordinary item,
    /// which any code may name.
    fn may_be_passed(&self, index: usize) -> bool {
        let is_use = |node: &Node| matches!(node, Node::Function(it) if it.function == index);
        self.analysis.functions[index].reads.is_empty()
            || self.program.tree.nodes().iter().any(is_use)
    }

    pub(super) fn functions(self) -> TokenStream {
        let all = 0..self.spec.functions.len();
        all.flat_map(|index| {
            [
                self.function(index),
                self.wrapper(index),
                self.method(index),
            ]
        })
        .collect()
    }

    fn function(self, index: usize) -> TokenStream {
        let Function {
            attributes,
            is_macro,
            signature,
            block,
            ..
        } = &self.spec.functions[index];
        let mut signature = signature.clone();
        let span = signature.ident.span();
        signature.ident = self.writer.name_of_body(index, span);
        let lifetime = share_lifetime(&mut signature);
        if self.writer.takes_tracer(index) {
            add_tracer(&mut signature);
        }
        let (writer, root) = (
            self.writer.in_function(index),
            self.program.functions[index],
        );
        let statements = writer.expr(root);
        let arguments = parameters(&signature).filter_map(|it| writer.note_bound(&it.pat, root));
        let arguments = TokenStream::from_iter(arguments);
        let block = syn::Block {
            brace_token: block.brace_token,
            stmts: vec![syn::Stmt::Expr(statements, None)],
        };
        let mut body = code!(#arguments #block);
        if *is_macro {
            let result = match &signature.output {
                ReturnType::Default => code!(()),
                ReturnType::Type(_, ty) => code!(#ty),
            };
            signature.output = parse_quote!(-> __rt::Flow<#result>);
            let is_opaque = words(result.clone()).iter().any(|word| word == "impl");
            let annotation = (!is_opaque).then(|| code!(: #result));
            body = code!(
                let __result #annotation = #block;
                #[allow(unreachable_code)]
                return __rt::Ok(__result);
            );
        }
        let line = line(span);
        let body = match self.writer.is_recursive(index) {
            true => code!(let __depth = __rt::Recursion::enter(#line); #body),
            // An iterator that is given the function may call it for ever.
            false if self.may_be_passed(index) => code!(__rt::tick(#line); #body),
            false => body,
        };
        // With the user's own braces, Rust takes the function for theirs and warns if it is unused.
        let body = quote::quote_spanned!(block.brace_token.span.join()=> { #body });
        let Signature {
            fn_token,
            ident,
            generics,
            inputs,
            output,
            ..
        } = &signature;
        let inputs = inputs.iter();
        let bounds = &generics.where_clause;
        let hidden = self.writer.hidden_parameter(index, &lifetime);
        // Rust would also call it unused if the whole spec is, as a private one may be.
        let is_used = self.analysis.used.contains(&index);
        let allow_dead_code = is_used.then(|| code!(#[allow(dead_code)]));
        code!(
            #allow_dead_code
            #[allow(clippy::too_many_arguments, clippy::type_complexity, clippy::unnecessary_wraps, clippy::extra_unused_type_parameters)]
            #(#attributes)*
            #fn_token #ident #generics (#(#inputs,)* #hidden) #output #bounds #body
        )
    }

    /// A function under its own name, if its body has another.
    fn wrapper(self, index: usize) -> TokenStream {
        if !self.writer.has_wrapper(index) {
            return TokenStream::new();
        }
        let signature = &self.spec.functions[index].signature;
        let span = signature.ident.span();
        let name = function_name(self.names, index, span);
        let (generics, bounds) = (&signature.generics, &signature.generics.where_clause);
        let own = generics
            .params
            .iter()
            .filter_map(|parameter| match parameter {
                GenericParam::Type(it) => Some(&it.ident),
                GenericParam::Const(it) => Some(&it.ident),
                GenericParam::Lifetime(_) => None,
            });
        let given = PathArguments::AngleBracketed(parse_quote!(<#(#own),*>));
        let callee = self.writer.callee(index, &given, span);
        let (names, types) = passed_on(signature);
        code!(
            #[allow(warnings, clippy::all, clippy::pedantic)]
            fn #name #generics (#(#names: #types),*) -> bool #bounds { #callee(#(#names),*) }
        )
    }

    /// A `pub fn`, as a method of `Spec`.
    fn method(self, index: usize) -> TokenStream {
        let function = &self.spec.functions[index];
        if !function.is_public {
            return TokenStream::new();
        }
        let mut signature = function.signature.clone();
        let lifetime = share_lifetime(&mut signature);
        let Signature {
            ident,
            generics,
            output,
            ..
        } = &signature;
        let (names, types) = passed_on(&signature);
        let writer = self.writer.with_storage(Storage::State);
        let callee = writer.callee(index, &PathArguments::None, ident.span());
        let hidden = writer.hidden_argument(index, ident.span());
        let is_derived =
            |var: &Var| matches!(var, Var::Constant(at) if self.spec.constants[*at].derived);
        let env = if self.analysis.functions[index].reads.iter().any(is_derived) {
            code!(&__rt::env(self))
        } else {
            code!(self)
        };
        let docs = function
            .attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident("doc"));
        let bounds = &generics.where_clause;
        code!(impl Spec {
            #(#docs)*
            #[must_use]
            #[allow(dead_code)]
            pub fn #ident #generics (&#lifetime self, state: &#lifetime State, #(#names: #types),*) #output #bounds {
                let env = #env;
                #callee(#(#names,)* #hidden)
            }
        })
    }
}
