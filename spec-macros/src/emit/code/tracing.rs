//! The code that tells the tracer which slots are touched.
//!
//! All of it stands under `if __T::IS_ON`, which Rust drops from the untraced copy before it
//! generates any machine code.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident};
use syn::{Expr, Ident};

use super::Writer;
use crate::effects::{self, Access, Lookup, Operation, StateVariable};
use crate::lower::Id;
use crate::lower::tree::{Instance, Node, Place};
use crate::tokens::temporary;

/// How a slot is used. The runtime has an enum with the same variants.
#[derive(Clone, Copy)]
pub enum AccessKind {
    Read,
    /// A write whose result doesn't depend on the slot's old value.
    Write,
    ReadWrite,
}

impl ToTokens for AccessKind {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Read => code!(__rt::AccessKind::Read),
            Self::Write => code!(__rt::AccessKind::Write),
            Self::ReadWrite => code!(__rt::AccessKind::ReadWrite),
        });
    }
}

/// The generated constant that describes a variable to the tracer.
pub fn variable_constant(variable: StateVariable) -> Ident {
    match variable {
        StateVariable::Global(index) => format_ident!("__GLOBAL{index}"),
        StateVariable::Process(process) => format_ident!("__PROCESS{process}"),
        StateVariable::Own(process, index) => format_ident!("__PROCESS{process}_OWN{index}"),
        StateVariable::Pc(process) => format_ident!("__PROCESS{process}_PC"),
        StateVariable::Stack(process) => format_ident!("__PROCESS{process}_STACK"),
    }
}

/// A statement that runs `call` only in the traced copy.
pub fn if_traced(call: &TokenStream) -> TokenStream {
    code!(if __T::IS_ON { #call; })
}

/// The runtime's `Option<Entry>` for this operation with the key in `key`.
fn entry(variable: StateVariable, operation: Operation, key: &impl ToTokens) -> TokenStream {
    let constant = variable_constant(variable);
    let operation = format_ident!("{}", format!("{operation:?}"));
    code!((&#constant.lookup::<__rt::operation::#operation, _>(&#key)).entry_of_lookup())
}

/// A statement that notes an access to the entry which `lookup` reaches with the key in `key`.
pub(super) fn note_entry(
    variable: StateVariable,
    lookup: Lookup,
    kind: AccessKind,
    key: &impl ToTokens,
) -> TokenStream {
    let constant = variable_constant(variable);
    let entry = entry(variable, lookup.operation, key);
    if_traced(&code!(#constant.note_entry(#kind, #entry)))
}

/// A statement that notes a read of `process[id]` or a part of it. `key` is the key of the
/// access's lookup, if it has one.
pub(super) fn note_instance(
    access: &Access,
    instance: &Instance,
    id: &impl ToTokens,
    key: Option<&Ident>,
) -> TokenStream {
    let constant = variable_constant(access.variable);
    let id = entry(
        StateVariable::Process(instance.process),
        Operation::Index,
        id,
    );
    let entry = match access.lookup.zip(key) {
        Some((lookup, key)) => entry(access.variable, lookup.operation, key),
        None => code!(__rt::None),
    };
    if_traced(&code!(#constant.note_instance(#id, #entry)))
}

impl Writer<'_> {
    /// The tracer to pass on to generic code, with this span.
    pub(super) fn tracer(self, span: Span) -> TokenStream {
        match self.is_traced {
            true => quote::quote_spanned!(span=> __T),
            false => quote::quote_spanned!(span=> __rt::Untraced),
        }
    }

    /// The slot that a place lies in, if this code is traced and the place is in the state.
    pub(super) fn access(self, place: &Place) -> Option<Access> {
        effects::access(self.names.spec, self.tree, place).filter(|_| self.is_traced)
    }

    /// A statement that notes an access to a whole variable.
    pub fn note(self, variable: StateVariable, kind: AccessKind) -> TokenStream {
        let constant = variable_constant(variable);
        if_traced(&code!(#constant.note(#kind)))
    }

    /// `value`, which is the code for the node `key`, preceded by the statement that `note` makes
    /// from a name for it.
    pub(super) fn noted_key(
        self,
        key: Id,
        value: &Expr,
        note: impl FnOnce(&Expr) -> TokenStream,
    ) -> Expr {
        let span = self.tree.span(key);
        // A name or literal is repeated, so that it is coerced and blamed as it would be alone.
        let is_local = matches!(self.tree[key], Node::Local(_));
        if matches!(value, Expr::Lit(_)) || (is_local && matches!(value, Expr::Path(_))) {
            let note = note(value);
            return Expr::Verbatim(code!(at span => { #note #value }));
        }
        // A `match` keeps the temporaries in the key alive, where a `let` wouldn't.
        let name = temporary("__key", span);
        let note = note(&super::name_as_expr(&name));
        Expr::Verbatim(code!(at span => match (#value) { #name => { #note #name } }))
    }
}
