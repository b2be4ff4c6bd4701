//! Reading the spec's variables.
//!
//! A read is spelt `*&place`, which can't be written to. So a write that lowering failed to see is
//! a compile error, and never a change that the checker misses.

use proc_macro2::{Span, TokenStream};
use quote::quote_spanned;
use syn::{Expr, UnOp};

use super::storage::current;
use super::tracing::{
    AccessKind, in_place_of, may_coerce_within, note_all_instances, note_entry, note_instance,
    noted_key,
};
use super::{Writer, name_as_expr};
use crate::effects::{Access, Lookup};
use crate::lower::Id;
use crate::lower::tree::{Instance, Place, Projection};
use crate::tokens::{operand, temporary};

/// Applies projections to `base`. `part` gives the code for each index and argument.
pub(super) fn project(
    base: Expr,
    projections: &[Projection],
    mut part: impl FnMut(Id) -> Expr,
) -> Expr {
    projections.iter().fold(base, |inner, projection| {
        let expr = Box::new(inner);
        let attrs = Vec::new();
        match projection {
            Projection::Field(dot, member) => Expr::Field(syn::ExprField {
                attrs,
                base: expr,
                dot_token: *dot,
                member: member.clone(),
            }),
            Projection::Index(brackets, index) => Expr::Index(syn::ExprIndex {
                attrs,
                expr,
                bracket_token: *brackets,
                index: Box::new(part(*index)),
            }),
            Projection::Deref(star) => Expr::Unary(syn::ExprUnary {
                attrs,
                op: UnOp::Deref(*star),
                expr,
            }),
            Projection::Paren(parentheses) => Expr::Paren(syn::ExprParen {
                attrs,
                paren_token: *parentheses,
                expr,
            }),
            Projection::Group(group) => Expr::Group(syn::ExprGroup {
                attrs,
                group_token: *group,
                expr,
            }),
            Projection::Method { syntax, arguments } => Expr::MethodCall(syn::ExprMethodCall {
                receiver: expr,
                args: arguments.iter().map(|argument| part(*argument)).collect(),
                ..(**syntax).clone()
            }),
        }
    })
}

/// The place that a reference refers to. The `*` has the user's span, since Clippy quotes an
/// expression by its span, and for a generated one would quote the whole spec.
fn referent(reference: TokenStream, span: Span) -> Expr {
    let reference = operand(span, reference);
    operand(span, quote_spanned!(span=> *#reference))
}

impl Writer<'_> {
    pub(super) fn read(self, node: Id, place: &Place) -> Expr {
        let all = &place.projections;
        let Some(access) = self.access(place) else {
            return self.read_through(place, all, None, |part| self.expr(part));
        };
        let after = |note| self.read_through(place, all, Some(note), |part| self.expr(part));
        let with_key = |key: Id, note: &dyn Fn(&Expr) -> TokenStream| {
            if self.is_repeatable(key) {
                return after(note(&self.expr(key)));
            }
            self.read_through(place, all, None, |part| match part == key {
                true => noted_key(&self.expr(key), note),
                false => self.expr(part),
            })
        };
        match (&access.instance, access.lookup) {
            (None, None) => after(match self.analysis.members_read.get(&node) {
                Some(members) => members.iter().copied().map(note_all_instances).collect(),
                None => self.note(access.variable, AccessKind::Read),
            }),
            (None, Some(lookup)) => with_key(lookup.key, &|key| {
                note_entry(access.variable, lookup, AccessKind::Read, key)
            }),
            (Some(instance), None) => with_key(instance.id, &|id| {
                note_instance(&access, instance, id, None)
            }),
            (Some(instance), Some(lookup)) if self.is_repeatable(lookup.key) => {
                let key = self.expr(lookup.key);
                with_key(instance.id, &|id| {
                    note_instance(&access, instance, id, Some(&key))
                })
            }
            (Some(instance), Some(lookup)) if may_coerce_within(&self.expr(lookup.key)) => {
                with_key(instance.id, &|id| {
                    note_instance(&access, instance, id, None)
                })
            }
            (Some(instance), Some(lookup)) => {
                self.read_entry_of_instance(place, &access, instance, lookup)
            }
        }
    }

    /// `process[id].variable[key]` and its like. The tracer needs the id and the key together, so
    /// both are evaluated first.
    fn read_entry_of_instance(
        self,
        place: &Place,
        access: &Access,
        instance: &Instance,
        lookup: Lookup,
    ) -> Expr {
        let span = place.span;
        let values = [instance.id, lookup.key].map(|part| self.expr(part));
        let id = name_as_expr(&temporary("__id", self.tree.span(instance.id)));
        let key = name_as_expr(&temporary("__key", self.tree.span(lookup.key)));
        let note = note_instance(access, instance, &id, Some(&key));
        let (to_entry, within_entry) = place.projections.split_at(lookup.depth);
        let entry = self.read_through(place, to_entry, None, |part| match part {
            _ if part == instance.id => in_place_of(&values[0], code!(#id,)),
            _ if part == lookup.key => in_place_of(&values[1], code!(#key,)),
            _ => self.expr(part),
        });
        let noted = |result: TokenStream| code!(at span => match (#(#values),*) { (#id, #key) => { #note; #result } });
        let entry = match to_entry.last() {
            Some(Projection::Method { .. }) => operand(span, noted(code!(#entry))),
            _ => referent(noted(code!(at span => &#entry)), span),
        };
        project(entry, within_entry, |part| self.expr(part))
    }

    /// Runs the statement `note`, and then reads the place's variable through these projections.
    fn read_through(
        self,
        place: &Place,
        projections: &[Projection],
        note: Option<TokenStream>,
        mut part: impl FnMut(Id) -> Expr,
    ) -> Expr {
        let span = place.span;
        let after_note = |reference: TokenStream| match &note {
            Some(note) => code!(at span => { #note; #reference }),
            None => reference,
        };
        let Some(process) = self.running_instances(place.var) else {
            let reference = after_note(self.borrow(place.var, false, span));
            return project(referent(reference, span), projections, part);
        };
        let others = after_note(self.other_instances(process, span));
        if let [Projection::Index(_, id), rest @ ..] = projections {
            let id = part(*id);
            let arguments = code!(at span => #others, me, &*own, #id);
            let peer = operand(span, quote_spanned!(span=> *__rt::peer(#arguments)));
            return project(peer, rest, part);
        }
        let all = current(&others, span);
        project(referent(code!(at span => &#all), span), projections, part)
    }

    /// The value of a place. Where a local would be moved, a variable is cloned.
    pub(super) fn copy(self, place: Id) -> Expr {
        let span = self.tree.span(place);
        let place = self.operand(place);
        operand(span, quote_spanned!(span=> #place.copy_of_variable()))
    }
}
