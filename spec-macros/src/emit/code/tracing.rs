//! The code that tells the tracer which slots are touched.
//!
//! All of it stands under `if __T::IS_ON`, which Rust drops from the untraced copy before it
//! generates any machine code.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote_spanned};
use syn::{Expr, Ident};

use super::{Writer, name_as_expr};
use crate::effects::{self, Access, Lookup, Operation, StateVariable};
use crate::lower::Id;
use crate::lower::tree::{Instance, Node, Place};
use crate::tokens::{end, operand, start, temporary};

/// How a slot is used. The runtime has an enum with the same variants.
#[derive(Clone, Copy)]
pub enum AccessKind {
    Read,
    /// A write whose result doesn't depend on the slot's old value.
    Write,
    ReadWrite,
    /// An `insert` or `remove` that shows nothing of the old entry.
    WriteEntry,
}

impl ToTokens for AccessKind {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        tokens.extend(match self {
            Self::Read => code!(__rt::AccessKind::Read),
            Self::Write => code!(__rt::AccessKind::Write),
            Self::ReadWrite => code!(__rt::AccessKind::ReadWrite),
            Self::WriteEntry => code!(__rt::AccessKind::WriteEntry),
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

/// A statement that runs `call` only in the traced copies.
fn if_traced(call: &TokenStream) -> TokenStream {
    code!(if __T::IS_ON { #call; })
}

/// The runtime's `Option<Entry>` for this operation with the key in `key`.
fn entry(variable: StateVariable, operation: Operation, key: &impl ToTokens) -> TokenStream {
    let constant = variable_constant(variable);
    let operation = format_ident!("{}", format!("{operation:?}"));
    code!((&#constant.lookup::<__rt::operation::#operation, _>(&#key)).entry_of_lookup::<__T>())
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
    if_traced(&code!(__T::note(&#constant.name, #kind, #entry)))
}

/// A statement that notes a read of `process[id]` or a part of it. `key` is the key of the
/// access's lookup, if it has one.
pub(super) fn note_instance(
    access: &Access,
    instance: &Instance,
    id: &Expr,
    key: Option<&Expr>,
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
    if_traced(&code!(__T::note_instance(&#constant.name, __rt::AccessKind::Read, #id, #entry)))
}

/// A statement that notes a read of one variable in every instance of its process.
pub(super) fn note_all_instances(variable: StateVariable) -> TokenStream {
    let constant = variable_constant(variable);
    if_traced(
        &code!(__T::note_instance(&#constant.name, __rt::AccessKind::Read, __rt::None, __rt::None)),
    )
}

/// A statement that notes a write to a variable of `process[id]`.
pub(super) fn note_instance_write(
    variable: StateVariable,
    instance: &Instance,
    id: &Expr,
) -> TokenStream {
    let constant = variable_constant(variable);
    let id = entry(
        StateVariable::Process(instance.process),
        Operation::Index,
        id,
    );
    if_traced(
        &code!(__T::note_instance(&#constant.name, __rt::AccessKind::ReadWrite, #id, __rt::None)),
    )
}

/// The one element of `tuple`, with the span of `original`. Rust then blames a key of the wrong
/// type as it would have blamed `original`, and not the code within `tuple`.
pub(super) fn in_place_of(original: &Expr, tuple: TokenStream) -> Expr {
    let tuple = operand(start(original), tuple);
    Expr::Verbatim(quote_spanned!(end(original)=> #tuple.0))
}

/// Whether the type that a method expects may convert a part of this key, as `Option<&str>` does
/// in `Some(&string)`. Such a key must stay an argument, since a binding has no expected type.
pub(super) fn may_coerce_within(key: &Expr) -> bool {
    match key {
        Expr::Reference(reference) => may_coerce_within(&reference.expr),
        Expr::Paren(parenthesised) => may_coerce_within(&parenthesised.expr),
        Expr::Call(call) => matches!(&*call.func, Expr::Path(function)
        if function.path.segments.last().is_some_and(|name| {
            ["Some", "Ok", "Err", "new"].iter().any(|it| name.ident == it)
        })),
        Expr::Tuple(_) | Expr::Array(_) | Expr::If(_) | Expr::Match(_) | Expr::Block(_) => true,
        _ => false,
    }
}

/// Code that evaluates `key`, and runs the statement that `note` makes from a name for its value.
pub(super) fn noted_key(key: &Expr, note: impl FnOnce(&Expr) -> TokenStream) -> Expr {
    let span = start(key);
    let name = name_as_expr(&temporary("__key", span));
    if may_coerce_within(key) {
        let note = note(&Expr::Verbatim(code!((*#name))));
        return Expr::Verbatim(code!(at span => __rt::noted(#key, |#name| { #note })));
    }
    let note = note(&name);
    // A `match` keeps the temporaries in the key alive, where a `let` wouldn't.
    let tuple = code!(at span => match (#key) { #name => { #note; (#name,) } });
    in_place_of(key, tuple)
}

impl Writer<'_> {
    /// The tracer to pass on to generic code, with this span.
    pub(super) fn tracer(self, span: Span) -> TokenStream {
        match self.is_traced {
            true => quote_spanned!(span=> __T),
            false => quote_spanned!(span=> __rt::Untraced),
        }
    }

    /// The slot that a place lies in, if this code is traced and the place is in the state.
    pub(super) fn access(self, place: &Place) -> Option<Access> {
        effects::access(self.names.spec, self.tree, place).filter(|_| self.is_traced)
    }

    /// A statement that notes an access to a whole variable.
    pub fn note(self, variable: StateVariable, kind: AccessKind) -> TokenStream {
        let constant = variable_constant(variable);
        if_traced(&code!(__T::note(&#constant.name, #kind, __rt::None)))
    }

    /// Whether a key is a literal, a binding or a reference to one. The tracer can then be given a
    /// second copy of it, and the access stays as it was written.
    pub(super) fn is_repeatable(self, key: Id) -> bool {
        match &self.tree[key] {
            Node::Local(_) => true,
            Node::Rust(template) => match template.syntax() {
                Expr::Lit(_) => true,
                Expr::Reference(_) => template.parts().iter().all(|it| self.is_repeatable(*it)),
                _ => false,
            },
            _ => false,
        }
    }
}
