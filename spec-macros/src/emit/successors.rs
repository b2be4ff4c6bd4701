//! The successor function: loops over instances and arguments that offer each step to the stepper.

use proc_macro2::{Span, TokenStream};

use super::Emitter;
use super::code::{AccessKind, Storage, segment_name};
use super::steps::action_name;
use crate::ast::Parameter;
use crate::effects::StateVariable;
use crate::lower::tree::Choice;
use crate::lower::{Code, Step};
use crate::resolve::type_name;
use crate::tokens::{line, may_use, temporary};

/// Statements whose reads count towards every step that they offer.
fn precondition(statements: &TokenStream) -> TokenStream {
    code!(
        if __T::RECORDS { __rt::open_precondition(); }
        #statements
        if __T::RECORDS { __rt::close_precondition(); }
    )
}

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
            fn steps<'a, __T: __rt::Tracer>(env: &__Env, stepper: &mut impl __rt::Stepper<'a, Self, Tracer = __T>) {
                let old = stepper.old();
                let index = 0_usize;
                let me = &();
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
            let name = &process.name;
            let pc = self.names.generated(index, "Pc");
            match process.id {
                Some(_) => code!(::core::iter::Iterator::all(&mut state.#name.values(), |own| own.pc == #pc::Done)),
                None => code!(state.#name.pc == #pc::Done),
            }
        });
        code!(#(#done)&&*)
    }

    fn process_steps(self, process: usize) -> TokenStream {
        let std::ops::Range { start, end } = self.graph.kinds(|step| step.process == Some(process));
        let labels = self.label_steps(process, start);
        let actions = self.actions_of(Some(process));
        let crate::ast::Process { name, id, .. } = &self.spec.processes[process];
        let each = match id {
            Some(_) => {
                let enter = code!(if __T::RECORDS {
                    __rt::enter_instance(me);
                });
                code!(for (index, me, own) in stepper.instances(&old.#name) { #enter #labels #actions })
            }
            None => code!(let own = &old.#name; #labels #actions),
        };
        code!(if stepper.wants(#start, #end) { #each })
    }

    /// Offers a step whose paths `body` runs.
    fn offer(self, kind: usize, step: &Step, body: &TokenStream) -> TokenStream {
        let has_id = step.process.is_some_and(|it| self.spec.has_instances(it));
        let fields = self.step_fields(step).into_iter().enumerate().map(
            |(position, Parameter { name, .. })| {
                let value = match position.checked_sub(has_id.into()) {
                    None => code!(me),
                    Some(position) => argument(position),
                };
                code!(#name: ::core::clone::Clone::clone(#value))
            },
        );
        let variant = &step.variant;
        let kind = kind as u32;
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
                let frame = procedure.map(|_| {
                    let note = self
                        .writer
                        .note(StateVariable::Stack(process), AccessKind::Read);
                    code!(&mut __rt::frame({ #note; &own.__stack }))
                });
                let offer = self.offer(
                    start + offset,
                    step,
                    &code!(#function::<__T>(env, old, state, path, index, me, #frame)),
                );
                let variant = type_name(&[&step.label.name], step.label.span);
                Some(code!(#pc::#variant => #offer,))
            });
        let end = start + self.labels(process).count();
        let note = self
            .writer
            .note(StateVariable::Pc(process), AccessKind::Read);
        precondition(&code!(
            if __T::IS_ON && stepper.selects(#start, #end) { #note }
            if stepper.wants_label(#start, #end, own.pc as usize, &own.pc) {
                match own.pc { #(#arms)* #pc::Done => {} }
            }
        ))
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

    /// Whether the step is an action whose first argument has the same choices in every state.
    pub(super) fn has_constant_choices(self, step: &Step) -> bool {
        let Code::Action(action) = step.code else {
            return false;
        };
        let first = self.program.actions[action].arguments.first();
        first
            .map(|it| &self.analysis[it.choices.value])
            .is_some_and(|it| !it.depends_on_order() && !it.asks_enabled)
    }

    fn action_steps(self, kind: usize, step: &Step, action: usize) -> TokenStream {
        let declared = &self.spec.actions[action];
        let function = action_name(action);
        let arguments = (0..declared.parameters.len()).map(argument);
        let own = declared.process.map(|_| code!(own,));
        let body = code!(#function::<__T>(env, old, state, path, index, me, #own #(#arguments),*));
        let mut nested = self.offer(kind, step, &body);
        for (position, choice) in self.program.actions[action]
            .arguments
            .iter()
            .enumerate()
            .rev()
        {
            let parameter = &declared.parameters[position];
            let Parameter { name, ty, .. } = parameter;
            let values = self.argument_values(step, parameter, position, choice);
            let later = (declared.parameters[position + 1..].iter()).map(|later| &later.choices);
            let argument = argument(position);
            let copy = may_use(&code!(#(#later)*), name).then(|| {
                code!(#[allow(unused_variables)] let #name = ::core::clone::Clone::clone(#argument);)
            });
            let span = self.program.tree.span(choice.choices.value);
            let head = code!(at span => for __choice in #values);
            let skip = (position == 0 && step.process.is_none() && self.has_constant_choices(step))
                .then(|| code!(if !stepper.wants_choice(#argument) { continue; }));
            nested = precondition(
                &code!(#head { let #argument: &#ty = &__choice; #skip #copy #nested }),
            );
        }
        code!(if stepper.wants(#kind, #kind + 1) { #nested })
    }

    /// An iterator over the values of an action's argument. It yields each of the choices, or the
    /// one value that the stepper gives.
    fn argument_values(
        self,
        step: &Step,
        parameter: &Parameter,
        position: usize,
        choice: &Choice,
    ) -> TokenStream {
        let Parameter { name, ty, .. } = parameter;
        let writer = self.writer.with_storage(Storage::OldState).traced();
        let source = writer.source(choice.choices);
        let site = writer.site_of_choice(choice);
        let span = self.program.tree.span(choice.choices.value);
        let line = line(span);
        let variant = &step.variant;
        let given = code!(at span => match stepper.given(#position) {
            __rt::Some(Step::#variant { #name: __given, .. }) => __rt::Some(__given),
            _ => stepper.given_alone(#position),
        });
        let admit = |offered| code!(at span => __rt::Arguments::given(stepper.admits(#site, #position, __given, #offered), __given));
        if !parameter.sampled {
            let admitted = admit(code!(at span => __source.offers(__given)));
            return code!(at span => match (#source, #given) {
                (__source, __rt::Some(__given)) => #admitted,
                (__source, _) => __rt::Arguments::all(#line, __rt::lent::<#ty>(__source.choices())),
            });
        }
        // A sample says nothing about a given argument, and may be too large to make then.
        // It is copied, since the temporaries that it borrows from end with the `match` arm.
        let admitted = admit(code!(true));
        code!(at span => match #given {
            __rt::Some(__given) => #admitted,
            _ => {
                let __sample = __rt::snapshot::<#ty>(#line, #source.choices());
                __rt::Arguments::all(#line, __rt::lent::<#ty>(::core::iter::IntoIterator::into_iter(__sample)))
            }
        })
    }
}
