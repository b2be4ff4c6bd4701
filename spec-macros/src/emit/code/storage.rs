//! Where generated code keeps the spec's variables.

use proc_macro2::{Span, TokenStream};
use syn::Ident;

use super::Writer;
use crate::resolve::{Names, Var};
use crate::tokens::{generated, temporary};

/// How generated code holds the variables.
#[derive(Clone, Copy, PartialEq)]
pub enum Storage {
    /// They are fields of `env`, `own` and `state`.
    State,
    /// They are fields of `env`, `own` and `old`.
    OldState,
    /// Each is behind a reference of its own name.
    References,
    /// Each is in a binding of its own name.
    Bindings,
}

/// The bindings of generated code that Rust's errors may show.
const RESERVED: [&str; 8] = ["env", "old", "state", "own", "me", "path", "frame", "index"];

/// The generated binding that holds a variable, or a reference to it.
pub fn binding_of(names: &Names<'_>, var: Var, at: Span) -> Ident {
    let mut name = names.name(var).clone();
    match var {
        Var::Me(_) => return temporary("me", at),
        _ if RESERVED.iter().any(|word| name == word) => {
            return temporary(&format!("__{name}"), at);
        }
        _ => name.set_span(generated(at)),
    }
    name
}

/// A variable's bit in the runtime's masks. The low half has the globals. The high half has the
/// running process's `pc`, which shares a bit with its stack, and then that process's variables.
pub fn write_mask(var: Var) -> u64 {
    match var {
        Var::Global(index) => 1 << index.min(31),
        Var::Frame(..) | Var::Process(_) => 1 << 32,
        Var::Own(_, index) => 1 << (33 + index).min(63),
        Var::Constant(_) | Var::Me(_) => 0,
    }
}

/// A top-level action has no process of its own, so its high half has a bit for each process.
pub fn environment_mask(process: usize) -> u64 {
    1 << (32 + process).min(63)
}

/// A `&mut` to the variables of the instance that takes a step.
pub fn own_variables(names: &Names<'_>, process: usize) -> TokenStream {
    let name = &names.spec.processes[process].name;
    match names.spec.has_instances(process) {
        true => code!(__rt::own(&mut state.#name, index, me)),
        false => code!(&mut state.#name),
    }
}

impl Writer<'_> {
    /// The place where a variable is.
    pub(super) fn location(self, var: Var, span: Span) -> TokenStream {
        let binding = binding_of(self.names, var, span);
        let mut field = self.names.name(var).clone();
        field.set_span(generated(span));
        if let Some(process) = self.running_instances(var) {
            return current(&self.other_instances(process, span), span);
        }
        match (var, self.storage) {
            (Var::Own(process, _), _) if self.running == Some(process) => {
                code!(at span => own.#field)
            }
            (Var::Process(process), _) if self.running == Some(process) => code!(at span => *own),
            (Var::Me(_), _) | (_, Storage::References) => code!(at span => *#binding),
            (_, Storage::Bindings) => code!(at span => #binding),
            (Var::Frame(..), _) => code!(at span => *#binding),
            (Var::Constant(_), _) => code!(at span => env.#field),
            (Var::Own(..), _) => code!(at span => own.#field),
            (_, Storage::State) => code!(at span => state.#field),
            (_, Storage::OldState) => code!(at span => old.#field),
        }
    }

    /// The running process, if `var` is the map of its instances. Of those, only the one in `own`
    /// may have changed during the step.
    pub(super) fn running_instances(self, var: Var) -> Option<usize> {
        let is_it = |process: &usize| var == Var::Process(*process);
        (self.running.filter(is_it)).filter(|process| self.names.spec.has_instances(*process))
    }

    /// A reference to the running process as it was when the step began.
    pub(super) fn other_instances(self, process: usize, span: Span) -> TokenStream {
        let field = &self.names.spec.processes[process].name;
        let binding = binding_of(self.names, Var::Process(process), span);
        match self.storage {
            Storage::State | Storage::OldState => code!(at span => &old.#field),
            Storage::References | Storage::Bindings => code!(at span => #binding),
        }
    }

    /// A reference to a variable.
    pub(super) fn borrow(self, var: Var, is_mutable: bool, span: Span) -> TokenStream {
        let location = self.location(var, span);
        match is_mutable {
            true => code!(at span => &mut #location),
            false => code!(at span => &#location),
        }
    }
}

/// The running process's instances, put together from `others` and from the one in `own`.
pub(super) fn current(others: &TokenStream, span: Span) -> TokenStream {
    let own_bits = u64::MAX << 32;
    code!(at span => *__rt::current(#others, me, &*own, path.has_written(#own_bits)))
}
