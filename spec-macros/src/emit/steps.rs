//! A function for each segment and each action, which runs one path through it.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::Ident;

use super::initial::initialise;
use super::{Emitter, inline_if_optimised};
use crate::ast::Parameter;
use crate::resolve::{Names, Scope, Var, type_name};
use crate::tokens::temporary;
use crate::translate::{Kind, Storage, Translator, binding_of, entry_name, segment_name};

pub(super) fn action_name(action: usize) -> Ident {
    format_ident!("__action{action}")
}

/// A `&mut` to the variables of the instance that takes a step.
pub fn own_variables(names: &Names<'_>, process: usize) -> TokenStream {
    let crate::ast::Process { name, id, .. } = &names.spec.processes[process];
    match id {
        Some(_) => code!(__rt::own(&mut state.#name, index, me)),
        None => code!(&mut state.#name),
    }
}

impl<'a> Emitter<'a> {
    pub(super) fn step_functions(self) -> TokenStream {
        let mut functions: TokenStream = (0..self.spec.actions.len())
            .map(|action| self.action(action))
            .collect();
        for process in 0..self.spec.processes.len() {
            for (procedure, routine) in self.graph.routines(process) {
                functions.extend(procedure.map(|procedure| self.entry(process, procedure)));
                functions.extend(
                    (0..routine.segments.len())
                        .map(|segment| self.segment(process, procedure, segment)),
                );
            }
        }
        let uncalled =
            (0..self.spec.procedures.len()).filter(|procedure| !self.graph.is_called(*procedure));
        functions.extend(uncalled.map(|procedure| self.uncalled(procedure)));
        functions
    }

    /// A procedure that no process calls yet, as code that is checked but never run.
    fn uncalled(self, procedure: usize) -> TokenStream {
        let declared = &self.spec.procedures[procedure];
        let scope = Scope {
            process: declared.process,
            procedure: Some(procedure),
        };
        let ((names, types), (_, own)) = (
            self.context(declared.process),
            self.preamble(declared.process),
        );
        let frame = declared.frame().enumerate().map(|(index, (name, ty))| {
            let binding = binding_of(self.names, Var::Frame(procedure, index), name.span());
            code!(#binding: &mut #ty,)
        });
        let frame: TokenStream = frame.collect();
        let segments = self.graph.procedures[procedure].segments.iter().map(|segment| {
            let translator = self.step_translator(Kind::Labelled, declared.process, scope);
            let body = translator.past(&segment.expired).block(&segment.statements);
            code!(const _: () = {
                #[allow(unused, clippy::too_many_arguments)]
                fn segment(#(#names: #types,)* #frame) -> __rt::Flow<()> { #own #body; __rt::Ok(()) }
            };)
        });
        segments.collect()
    }

    /// The names and types of the parameters that all step code has.
    fn context(self, process: Option<usize>) -> ([TokenStream; 6], [TokenStream; 6]) {
        let id = process.and_then(|process| self.spec.processes[process].id.as_ref());
        let id = id.map_or(code!(()), |Parameter { ty, .. }| code!(#ty));
        (
            [
                code!(env),
                code!(old),
                code!(state),
                code!(path),
                code!(index),
                code!(me),
            ],
            [
                code!(&__Env),
                code!(&State),
                code!(&mut State),
                code!(&__rt::Path<'_>),
                code!(usize),
                code!(&#id),
            ],
        )
    }

    /// The attributes and first statement of a function that holds step code.
    fn preamble(self, process: Option<usize>) -> (TokenStream, TokenStream) {
        let lints = process
            .iter()
            .flat_map(|process| &self.spec.processes[*process].attributes.lints);
        let own = process.map(|process| own_variables(self.names, process));
        (
            code!(#[allow(clippy::too_many_arguments)] #(#lints)*),
            own.map(|own| code!(let own = #own;)).unwrap_or_default(),
        )
    }

    fn step_translator(self, kind: Kind, process: Option<usize>, scope: Scope) -> Translator<'a> {
        self.translator(kind, Storage::Fields("state"))
            .seeing(scope)
            .running(process)
    }

    fn action(self, index: usize) -> TokenStream {
        let action = &self.spec.actions[index];
        let mut translator =
            self.step_translator(Kind::Action, action.process, Scope::of(action.process));
        let mut parameters = TokenStream::new();
        let mut uses = TokenStream::new();
        for (position, Parameter { name, ty, .. }) in action.parameters.iter().enumerate() {
            parameters.extend(code!(#name: &#ty,));
            let mut later = action.parameters[position + 1..]
                .iter()
                .map(|later| &later.choices);
            if later.any(|choices| crate::tokens::mentions(code!(#choices), name)) {
                uses.extend(code!(let _ = &#name;));
            }
        }
        let arguments = Vec::from_iter(action.parameters.iter().map(|parameter| &parameter.name));
        let ((names, types), (attributes, own)) =
            (self.context(action.process), self.preamble(action.process));
        let body = translator.action_body(&arguments, &own, &action.statements);
        let before = action.process.map(|process| {
            let variables = self.names.generated(process, "Vars");
            code!(own: &#variables,)
        });
        let (name, lints) = (action_name(index), &action.attributes.lints);
        // Most tries of an action stop at its first `await`, which costs less than a call.
        let inline = inline_if_optimised();
        code!(
            #inline #attributes #(#lints)*
            fn #name(#(#names: #types,)* #before #parameters) -> __rt::Flow<()> {
                #uses
                let () = #body;
                #[allow(unreachable_code)]
                return __rt::Ok(());
            }
        )
    }

    fn scope(self, process: usize, procedure: Option<usize>) -> Scope {
        let owner = procedure.map_or(Some(process), |procedure| {
            self.spec.procedures[procedure].process
        });
        Scope {
            process: owner,
            procedure,
        }
    }

    /// A procedure's frame, as a pattern or an expression with `part` for each field.
    fn frame(
        self,
        process: usize,
        procedure: usize,
        part: impl Fn(usize, &Ident) -> Ident,
    ) -> TokenStream {
        let (declared, ty) = (
            &self.spec.procedures[procedure],
            self.names.generated(process, "CallFrame"),
        );
        let variant = type_name(&[&declared.name.to_string()], declared.name.span());
        let fields = declared.frame().enumerate().map(|(index, (name, _))| {
            let part = part(index, name);
            code!(#name: #part)
        });
        code!(#ty::#variant { #(#fields),* })
    }

    fn segment(self, process: usize, procedure: Option<usize>, index: usize) -> TokenStream {
        let segment = self
            .graph
            .routine(process, procedure)
            .map(|routine| &routine.segments[index]);
        let Some(segment) = segment.filter(|segment| !segment.statements.is_empty()) else {
            return TokenStream::new();
        };
        let translator = self.step_translator(
            Kind::Labelled,
            Some(process),
            self.scope(process, procedure),
        );
        let mut body = translator.past(&segment.expired).block(&segment.statements);
        if self.errors.count() > 0 {
            // The jump that it should end in may be what is at fault.
            body.extend(code!(; __rt::Ok(())));
        }
        let ((names, types), (mut attributes, own)) =
            (self.context(Some(process)), self.preamble(Some(process)));
        let (mut frame_parameter, mut frame_bindings) = (None, None);
        if let Some(procedure) = procedure {
            let (ty, lints) = (
                self.names.generated(process, "CallFrame"),
                &self.spec.procedures[procedure].attributes.lints,
            );
            let binding = |index, name: &Ident| {
                binding_of(self.names, Var::Frame(procedure, index), name.span())
            };
            let pattern = self.frame(process, procedure, binding);
            attributes.extend(code!(#(#lints)*));
            frame_parameter = Some(code!(frame: &mut #ty));
            frame_bindings = Some(code!(let #pattern = frame else { ::core::unreachable!() };));
        }
        let lints = segment
            .label
            .iter()
            .flat_map(|(_, attributes)| &attributes.lints);
        let name = segment_name(process, procedure, index);
        code!(
            #[inline] #attributes #(#lints)*
            fn #name(#(#names: #types,)* #frame_parameter) -> __rt::Flow<()> { #own #frame_bindings #body }
        )
    }

    /// The function that makes a procedure's frame from its arguments.
    fn entry(self, process: usize, procedure: usize) -> TokenStream {
        let declared = &self.spec.procedures[procedure];
        let scope = Scope {
            procedure: None,
            ..self.scope(process, Some(procedure))
        };
        let mut translator = self.step_translator(Kind::INITIAL_VALUE, Some(process), scope);
        let parameters = declared
            .parameters
            .iter()
            .map(|(name, ty)| code!(#name: #ty,));
        declared
            .parameters
            .iter()
            .for_each(|(name, _)| translator.shadow(name));
        let mut variables = TokenStream::new();
        for variable in &declared.variables {
            variables.extend(initialise(&mut translator, &variable.name, variable));
            translator.shadow(&variable.name);
        }
        let ((names, types), (attributes, own)) =
            (self.context(Some(process)), self.preamble(Some(process)));
        let (name, ty) = (
            entry_name(process, procedure),
            self.names.generated(process, "CallFrame"),
        );
        let frame = self.frame(process, procedure, |_, name| name.clone());
        let name = temporary(&name.to_string(), declared.name.span());
        code!(at declared.name.span() =>
            #[inline] #attributes
            fn #name(#(#parameters)* (#(#names),*): (#(#types),*)) -> __rt::Flow<#ty> {
                #own #variables
                __rt::Ok(#frame)
            }
        )
    }
}
