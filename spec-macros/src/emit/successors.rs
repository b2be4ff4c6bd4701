//! The successor function: loops over instances and arguments that offer each step to the stepper.

use proc_macro2::{Span, TokenStream};

use super::Emitter;
use super::steps::action_name;
use crate::ast::Parameter;
use crate::lower::{Code, Step};
use crate::resolve::{Scope, type_name};
use crate::tokens::{line, may_use, temporary, text, whole};
use crate::translate::{Kind, Storage, segment_name};

/// The reference to an action's argument.
fn argument(position: usize) -> TokenStream {
    let name = temporary(&format!("__argument{position}"), Span::call_site());
    code!(#name)
}

impl Emitter<'_> {
    pub(super) fn successors(self) -> TokenStream {
        let processes = (0..self.spec.processes.len()).map(|process| self.process_steps(process));
        let actions = self.actions_of(None);
        let locations = self.graph.steps.iter().enumerate().map(|(kind, step)| {
            let variant = &step.variant;
            match step
                .process
                .and_then(|process| self.spec.processes[process].id.as_ref())
            {
                Some(Parameter { name, .. }) => {
                    code!(Step::#variant { #name: ref me, .. } => (#kind, __rt::Some(me)),)
                }
                None => code!(Step::#variant { .. } => (#kind, __rt::None),),
            }
        });
        let terminated = self.terminated();
        code!(
            fn steps<'a>(env: &__Env, stepper: &mut impl __rt::Stepper<'a, Self>) {
                let (old, index, me) = (stepper.old(), 0_usize, &());
                #(#processes)*
                #actions
            }

            fn locate(step: &Step) -> (usize, __rt::Option<&dyn ::core::any::Any>) {
                match *step { #(#locations)* }
            }

            fn terminated(state: &State) -> bool { #terminated }
        )
    }

    fn terminated(self) -> TokenStream {
        let processes = &self.spec.processes;
        if processes.is_empty() || processes.iter().any(|process| process.body.is_none()) {
            return code!(false);
        }
        let done = processes.iter().enumerate().map(|(index, process)| {
            let (name, pc) = (&process.name, self.names.generated(index, "Pc"));
            match process.id {
                Some(_) => code!(::core::iter::Iterator::all(&mut state.#name.values(), |own| own.pc == #pc::Done)),
                None => code!(state.#name.pc == #pc::Done),
            }
        });
        code!(#(#done)&&*)
    }

    fn process_steps(self, process: usize) -> TokenStream {
        let std::ops::Range { start, end } = self.graph.kinds(|step| step.process == Some(process));
        let (labels, actions) = (
            self.label_steps(process, start),
            self.actions_of(Some(process)),
        );
        let crate::ast::Process { name, id, .. } = &self.spec.processes[process];
        let each = match id {
            Some(_) => {
                code!(for (index, me, own) in stepper.instances(&old.#name) { #labels #actions })
            }
            None => code!(let own = &old.#name; #labels #actions),
        };
        code!(if stepper.wants(#start, #end) { #each })
    }

    /// Offers a step whose paths `body` runs.
    fn offer(self, kind: usize, step: &Step, body: &TokenStream) -> TokenStream {
        let has_id = step
            .process
            .is_some_and(|process| self.spec.processes[process].id.is_some());
        let fields = self.step_fields(step).into_iter().enumerate().map(
            |(position, Parameter { name, .. })| {
                let value = match position.checked_sub(has_id.into()) {
                    None => code!(me),
                    Some(position) => argument(position),
                };
                code!(#name: ::core::clone::Clone::clone(#value))
            },
        );
        let (variant, kind) = (&step.variant, kind as u32);
        code!(stepper.run(
            __rt::Origin { kind: #kind, instance: index as u32 },
            || Step::#variant { #(#fields),* },
            |state, path| #body,
        ))
    }

    fn label_steps(self, process: usize, start: usize) -> TokenStream {
        if self.spec.processes[process].body.is_none() {
            return TokenStream::new();
        }
        let pc = self.names.generated(process, "Pc");
        let arms = self
            .labels(process)
            .enumerate()
            .filter_map(|(offset, step)| {
                let Code::Label { procedure, segment } = step.code else {
                    return None;
                };
                let function = segment_name(process, procedure, segment);
                let frame = procedure.map(|_| code!(&mut __rt::frame(&own.__stack)));
                let offer = self.offer(
                    start + offset,
                    step,
                    &code!(#function(env, old, state, path, index, me, #frame)),
                );
                let variant = type_name(&[&step.label.name], step.label.span);
                Some(code!(#pc::#variant => #offer,))
            });
        let end = start + self.labels(process).count();
        code!(if stepper.wants_label(#start, #end, own.pc as usize, &own.pc) {
            match own.pc { #(#arms)* #pc::Done => {} }
        })
    }

    fn actions_of(self, process: Option<usize>) -> TokenStream {
        let steps = self
            .graph
            .steps
            .iter()
            .enumerate()
            .filter(|(_, step)| step.process == process);
        let action = |(kind, step): (usize, &Step)| match step.code {
            Code::Action(action) => self.action_steps(kind, step, action),
            Code::Label { .. } => TokenStream::new(),
        };
        steps.map(action).collect()
    }

    fn action_steps(self, kind: usize, step: &Step, action: usize) -> TokenStream {
        let (declared, variant) = (&self.spec.actions[action], &step.variant);
        let reading = Kind::Reading("an action's choices");
        let mut translator = self
            .translator(reading, Storage::Fields("old"))
            .seeing(Scope::of(declared.process));
        let mut loops = Vec::new();
        for (position, parameter) in declared.parameters.iter().enumerate() {
            let Parameter {
                name,
                ty,
                choices,
                sampled,
            } = parameter;
            let (span, description) = (whole(choices), format!("{name} in {}", text(choices)));
            let (source, site) =
                translator.with_site(&description, name.span(), |t| t.source(choices));
            translator.shadow(name);
            let line = line(span);
            let all = code!(at span => __rt::Arguments::all(#line, __rt::lent::<#ty>(__source.choices())));
            let given = code!(at span => __rt::Some(Step::#variant { #name: __given, .. }));
            let admit = |offered| code!(at span => __rt::Arguments::given(stepper.admits(#site, #position, __given, #offered), __given));
            // A sample says nothing about a given argument, and may be too large to make then.
            // It is copied, since the temporaries that it borrows from end with the `match` arm.
            let arguments = if *sampled {
                let admitted = admit(code!(true));
                code!(at span => match stepper.given(#position) {
                    #given => #admitted,
                    _ => {
                        let __sample = __rt::snapshot::<#ty>(#line, #source.choices());
                        __rt::Arguments::all(#line, __rt::lent::<#ty>(::core::iter::IntoIterator::into_iter(__sample)))
                    }
                })
            } else {
                let admitted = admit(code!(at span => __source.offers(__given)));
                code!(at span => match (#source, stepper.given(#position)) {
                    (__source, #given) => #admitted,
                    (__source, _) => #all,
                })
            };
            let later = declared.parameters[position + 1..]
                .iter()
                .map(|later| &later.choices);
            let argument = argument(position);
            let copy = may_use(&code!(#(#later)*), name).then(|| {
                code!(#[allow(unused_variables)] let #name = ::core::clone::Clone::clone(#argument);)
            });
            let bindings = code!(let #argument: &#ty = &__choice; #copy);
            loops.push((code!(at span => for __choice in #arguments), bindings));
        }
        let (function, arguments) = (action_name(action), (0..loops.len()).map(argument));
        let own = declared.process.map(|_| code!(own,));
        let body = code!(#function(env, old, state, path, index, me, #own #(#arguments),*));
        let offer = self.offer(kind, step, &body);
        let nested = loops.into_iter().rev().fold(
            offer,
            |inner, (head, bindings)| code!(#head { #bindings #inner }),
        );
        code!(if stepper.wants(#kind, #kind + 1) { #nested })
    }
}
