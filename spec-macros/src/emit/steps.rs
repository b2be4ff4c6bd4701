//! A function for each segment and each action, which runs one path through it.

use proc_macro2::TokenStream;
use quote::format_ident;
use syn::Ident;

use super::code::{Storage, Writer, binding_of, entry_name, own_variables, segment_name};
use super::initial::initialise;
use super::{Emitter, inline_if_optimised};
use crate::ast::Parameter;
use crate::lower::{Id, RoutineCode};
use crate::resolve::{Var, type_name};
use crate::tokens::{mentions, temporary};

pub(super) fn action_name(action: usize) -> Ident {
    format_ident!("__action{action}")
}

/// What every function that holds step code begins with.
struct Preamble {
    attributes: TokenStream,
    /// The names of the parameters that all step code has.
    names: [TokenStream; 6],
    /// The types of those parameters.
    types: [TokenStream; 6],
    /// The statement that binds `own` for writing, if a process takes the step.
    own: Option<TokenStream>,
}

impl<'a> Emitter<'a> {
    pub(super) fn step_functions(self) -> TokenStream {
        let actions = (0..self.spec.actions.len()).map(|action| self.action(action));
        let routines = self.program.routines.iter().map(|it| self.routine(it));
        actions.chain(routines).collect()
    }

    fn routine(self, routine: &RoutineCode) -> TokenStream {
        let segments = (routine.segments.iter().enumerate())
            .filter_map(|(index, statements)| Some((index, (*statements)?)));
        match (routine.caller, routine.procedure) {
            (Some(process), procedure) => {
                let entry = procedure.map(|procedure| self.entry(process, procedure, routine));
                let segments = segments
                    .map(|(index, statements)| self.segment(process, procedure, index, statements));
                entry.into_iter().chain(segments).collect()
            }
            (None, Some(procedure)) => segments
                .map(|(_, statements)| self.uncalled_segment(procedure, statements))
                .collect(),
            (None, None) => TokenStream::new(),
        }
    }

    fn preamble(self, process: Option<usize>) -> Preamble {
        let declared = process.map(|process| &self.spec.processes[process]);
        let id = declared.and_then(|declared| declared.id.as_ref());
        let id = id.map_or(code!(()), |Parameter { ty, .. }| code!(#ty));
        let lints = declared.iter().flat_map(|it| &it.attributes.lints);
        let own = process.map(|process| own_variables(self.names, process));
        Preamble {
            attributes: code!(#[allow(clippy::too_many_arguments)] #(#lints)*),
            names: [
                code!(env),
                code!(old),
                code!(state),
                code!(path),
                code!(index),
                code!(me),
            ],
            types: [
                code!(&__Env),
                code!(&State),
                code!(&mut State),
                code!(&__rt::Path<'_>),
                code!(usize),
                code!(&#id),
            ],
            own: own.map(|own| code!(let own = #own;)),
        }
    }

    fn step_writer(self, process: Option<usize>) -> Writer<'a> {
        (self.writer.with_storage(Storage::State).traced()).run_by(process)
    }

    fn action(self, index: usize) -> TokenStream {
        let action = &self.spec.actions[index];
        let mut parameters = TokenStream::new();
        let mut uses = TokenStream::new();
        for (position, Parameter { name, ty, .. }) in action.parameters.iter().enumerate() {
            parameters.extend(code!(#name: &#ty,));
            // An argument that only later choices use mustn't get a warning.
            let mut later = action.parameters[position + 1..].iter();
            if later.any(|Parameter { choices, .. }| mentions(code!(#choices), name)) {
                uses.extend(code!(let _ = &#name;));
            }
        }
        let Preamble {
            attributes,
            names,
            types,
            own,
        } = self.preamble(action.process);
        let body = self.action_body(index, own);
        let shared_own = action.process.map(|process| {
            let variables = self.names.generated(process, "Vars");
            code!(own: &#variables,)
        });
        let name = action_name(index);
        let lints = &action.attributes.lints;
        // Most tries of an action stop at its first `await`, which costs less than a call.
        let inline = inline_if_optimised();
        code!(
            #inline #attributes #(#lints)*
            fn #name<__T: __rt::Tracer>(#(#names: #types,)* #shared_own #parameters) -> __rt::Flow<()> {
                #uses
                let () = #body;
                #[allow(unreachable_code)]
                return __rt::Ok(());
            }
        )
    }

    /// The opening `await`s that only test run on the old state, before the statement `own` makes
    /// the process's variables writable. All of the opening runs before the arguments are copied.
    fn action_body(self, index: usize, own: Option<TokenStream>) -> TokenStream {
        let lowered = &self.program.actions[index];
        let writer = self.step_writer(self.spec.actions[index].process);
        let tests = (lowered.opening.iter()).take_while(|guard| self.analysis.only_tests(guard));
        let (tests, others) = lowered.opening.split_at(tests.count());
        let tests = writer.with_storage(Storage::OldState).statements(tests);
        let others = writer.statements(others);
        let copies = lowered.copies.iter().map(|copy| {
            let name = &copy.name;
            let counts_as_used = copy.is_used_in_opening.then(|| code!(let _ = &#name;));
            code!(let #name = ::core::clone::Clone::clone(#name); #counts_as_used)
        });
        let rest = writer.expr(lowered.rest);
        code!({ #tests #own #others #(#copies)* #rest })
    }

    /// A procedure's frame, as a pattern or an expression with `part` for each field.
    fn frame(
        self,
        process: usize,
        procedure: usize,
        part: impl Fn(usize, &Ident) -> Ident,
    ) -> TokenStream {
        let declared = &self.spec.procedures[procedure];
        let ty = self.names.generated(process, "CallFrame");
        let variant = type_name(&[&declared.name.to_string()], declared.name.span());
        let fields = declared.frame().enumerate().map(|(index, (name, _))| {
            let part = part(index, name);
            code!(#name: #part)
        });
        code!(#ty::#variant { #(#fields),* })
    }

    fn segment(
        self,
        process: usize,
        procedure: Option<usize>,
        index: usize,
        statements: Id,
    ) -> TokenStream {
        let writer = self.step_writer(Some(process)).in_procedure(procedure);
        let mut body = writer.block(statements);
        if self.has_errors {
            // The jump that the segment should end in may be what is at fault.
            body.extend(code!(; __rt::Ok(())));
        }
        let Preamble {
            mut attributes,
            names,
            types,
            own,
        } = self.preamble(Some(process));
        let mut frame_parameter = None;
        let mut frame_bindings = None;
        if let Some(procedure) = procedure {
            let ty = self.names.generated(process, "CallFrame");
            let lints = &self.spec.procedures[procedure].attributes.lints;
            let pattern = self.frame(process, procedure, |index, name| {
                binding_of(self.names, Var::Frame(procedure, index), name.span())
            });
            attributes.extend(code!(#(#lints)*));
            frame_parameter = Some(code!(frame: &mut #ty));
            frame_bindings = Some(code!(let #pattern = frame else { ::core::unreachable!() };));
        }
        let routine = self.graph.routine(process, procedure);
        let label = routine.and_then(|routine| routine.segments[index].label.as_ref());
        let lints = label.iter().flat_map(|(_, attributes)| &attributes.lints);
        let name = segment_name(process, procedure, index);
        code!(
            #[inline] #attributes #(#lints)*
            fn #name<__T: __rt::Tracer>(#(#names: #types,)* #frame_parameter) -> __rt::Flow<()> {
                #own #frame_bindings #body
            }
        )
    }

    /// A segment of a procedure that no process calls yet, as code that is checked but never run.
    fn uncalled_segment(self, procedure: usize, statements: Id) -> TokenStream {
        let declared = &self.spec.procedures[procedure];
        let Preamble {
            names, types, own, ..
        } = self.preamble(declared.process);
        let frame = declared.frame().enumerate().map(|(index, (name, ty))| {
            let binding = binding_of(self.names, Var::Frame(procedure, index), name.span());
            code!(#binding: &mut #ty,)
        });
        let writer = self.writer.with_storage(Storage::State);
        let body = writer.run_by(declared.process).block(statements);
        code!(const _: () = {
            #[allow(unused, clippy::too_many_arguments)]
            fn segment(#(#names: #types,)* #(#frame)*) -> __rt::Flow<()> { #own #body; __rt::Ok(()) }
        };)
    }

    /// The function that makes a procedure's frame from its arguments.
    fn entry(self, process: usize, procedure: usize, routine: &RoutineCode) -> TokenStream {
        let declared = &self.spec.procedures[procedure];
        let writer = self.step_writer(Some(process));
        let parameters = (declared.parameters.iter()).map(|(name, ty)| code!(#name: #ty,));
        let variables = (declared.variables.iter().zip(&routine.variables))
            .map(|(variable, value)| initialise(writer, &variable.name, variable, value));
        let Preamble {
            attributes,
            names,
            types,
            own,
        } = self.preamble(Some(process));
        let span = declared.name.span();
        let name = temporary(&entry_name(process, procedure).to_string(), span);
        let ty = self.names.generated(process, "CallFrame");
        let frame = self.frame(process, procedure, |_, name| name.clone());
        code!(at span =>
            #[inline] #attributes
            fn #name<__T: __rt::Tracer>(#(#parameters)* (#(#names),*): (#(#types),*)) -> __rt::Flow<#ty> {
                #own #(#variables)*
                __rt::Ok(#frame)
            }
        )
    }
}
