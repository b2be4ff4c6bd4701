//! The second stage: what each name in a spec refers to.

mod action_calls;
mod clashes;
mod crashes;
mod imports;
mod lengths;
pub mod methods;
mod repair;
pub mod types;

use heck::ToUpperCamelCase;
use proc_macro2::Span;
use syn::ext::IdentExt;
use syn::{Ident, Type};

use crate::ast::{Parameter, Spec};
pub use action_calls::{add_called_actions, called_action, wrong_arity};
pub use clashes::{Declared, check_clashes, declared_rust_names};
pub use crashes::{crash, expand_crashes};
pub use imports::drop_repeated_imports;
pub use lengths::{ARRAY_LENGTH, check_lengths};
use methods::Methods;
pub use repair::{rename_duplicates, rename_reserved};

/// Something with a value that spec code can read by name. Indices are into [`Spec`]'s lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Var {
    Constant(usize),
    Global(usize),
    /// A process, as its variables or the map from each id to them.
    Process(usize),
    /// The id of this process's running instance.
    Me(usize),
    /// A process, and one of its variables.
    Own(usize, usize),
    /// A procedure, and one of its parameters or variables.
    Frame(usize, usize),
}

impl Var {
    /// Whether a step can change it.
    pub fn varies(self) -> bool {
        !matches!(self, Self::Constant(_) | Self::Me(_))
    }
}

/// The process and procedure whose names a piece of code sees, beside the top level's.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    pub process: Option<usize>,
    pub procedure: Option<usize>,
}

/// Looks up the names that a spec declares.
pub struct Names<'a> {
    pub spec: &'a Spec,
    pub methods: Methods,
}

impl<'a> Names<'a> {
    pub fn of(spec: &'a Spec) -> Self {
        let methods = Methods::of(spec);
        Self { spec, methods }
    }

    /// The constant, variable, id or process that this name means in this scope.
    pub fn variable(&self, name: &Ident, scope: Scope) -> Option<Var> {
        let spec = self.spec;
        let in_procedure = |procedure: usize| {
            let index = spec.procedures[procedure]
                .frame()
                .position(|(other, _)| other == name)?;
            Some(Var::Frame(procedure, index))
        };
        let in_process = |process: usize| {
            let declared = &spec.processes[process];
            if declared.id.as_ref().is_some_and(|id| id.name == *name) {
                return Some(Var::Me(process));
            }
            let index = declared
                .variables
                .iter()
                .position(|variable| variable.name == *name)?;
            Some(Var::Own(process, index))
        };
        (scope.procedure.and_then(in_procedure))
            .or_else(|| scope.process.and_then(in_process))
            .or_else(|| {
                spec.globals
                    .iter()
                    .position(|v| v.name == *name)
                    .map(Var::Global)
            })
            .or_else(|| {
                spec.constants
                    .iter()
                    .position(|c| c.name == *name)
                    .map(Var::Constant)
            })
            .or_else(|| {
                spec.processes
                    .iter()
                    .position(|p| p.name == *name)
                    .map(Var::Process)
            })
    }

    /// The names that [`Self::variable`] resolves.
    pub fn visible(&self, scope: Scope) -> impl Iterator<Item = &Ident> {
        let spec = self.spec;
        let frame = scope
            .procedure
            .into_iter()
            .flat_map(|procedure| spec.procedures[procedure].frame());
        let own = scope
            .process
            .into_iter()
            .flat_map(|process| &spec.processes[process].variables);
        frame
            .map(|(name, _)| name)
            .chain(own.chain(&spec.globals).map(|variable| &variable.name))
            .chain(spec.constants.iter().map(|constant| &constant.name))
            .chain(spec.processes.iter().map(|process| &process.name))
    }

    /// The `fn` or `macro` that this name means in this scope.
    pub fn function(&self, name: &Ident, scope: Scope) -> Option<usize> {
        self.spec.functions.iter().position(|function| {
            let is_named = function.action.is_none() && function.signature.ident == *name;
            is_named && scope.sees(function.process)
        })
    }

    pub fn name(&self, var: Var) -> &Ident {
        match var {
            Var::Process(process) => &self.spec.processes[process].name,
            _ => self.declaration(var).0,
        }
    }

    pub fn ty(&self, var: Var) -> Type {
        let Var::Process(process) = var else {
            return self.declaration(var).1.clone();
        };
        let variables = self.generated(process, "Vars");
        Type::Verbatim(match &self.spec.processes[process].id {
            Some(Parameter { ty, .. }) => code!(::spec_runtime::Map<#ty, #variables>),
            None => code!(#variables),
        })
    }

    fn declaration(&self, var: Var) -> (&Ident, &Type) {
        let spec = self.spec;
        let found = match var {
            Var::Constant(index) => spec.constants.get(index).map(|c| (&c.name, &c.ty)),
            Var::Global(index) => spec.globals.get(index).map(|v| (&v.name, &v.ty)),
            Var::Me(process) => spec.processes[process]
                .id
                .as_ref()
                .map(|id| (&id.name, &id.ty)),
            Var::Own(process, index) => spec.processes[process]
                .variables
                .get(index)
                .map(|v| (&v.name, &v.ty)),
            Var::Frame(procedure, index) => spec.procedures[procedure].frame().nth(index),
            Var::Process(_) => None,
        };
        found.expect("a resolved name has a declaration")
    }

    /// A type generated for a process, such as `ThreadPc`.
    pub fn generated(&self, process: usize, suffix: &str) -> Ident {
        let name = &self.spec.processes[process].name;
        type_name(&[&name.unraw().to_string(), suffix], name.span())
    }
}

impl Scope {
    pub fn of(process: Option<usize>) -> Self {
        Self {
            process,
            procedure: None,
        }
    }

    /// Whether an item of this process, or of the top level, is in scope.
    pub fn sees(self, owner: Option<usize>) -> bool {
        owner.is_none() || owner == self.process
    }
}

/// Words joined in upper camel case, as the name of a type or variant.
pub fn type_name(words: &[&str], at: Span) -> Ident {
    let name: String = words
        .iter()
        .map(|word| word.trim_start_matches("r#").to_upper_camel_case())
        .collect();
    let span = Span::call_site().located_at(at);
    // `_1` and `self_` are names, but `1` and `Self` aren't.
    syn::parse_str::<Ident>(&name).map_or_else(
        |_| Ident::new(&format!("Named{name}"), span),
        |_| Ident::new(&name, span),
    )
}
