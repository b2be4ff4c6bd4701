//! Code that may change a variable.
//!
//! It evaluates its indices and arguments first, so that they may read the variable. It also marks
//! the variable on the path, so that the runtime compares and restores only the marked ones.

use proc_macro2::{Span, TokenStream};
use syn::{Expr, Ident, Token};

use super::reads::project;
use super::tracing::{AccessKind, note_entry, note_instance_write, noted_key};
use super::{Writer, environment_mask, write_mask};
use crate::effects::{Access, Operation};
use crate::lower::tree::{Node, Place, Projection};
use crate::lower::{Id, Template};
use crate::resolve::Var;
use crate::resolve::methods::guards_step;
use crate::tokens::{operand, temporary};

/// What must happen round a write.
#[derive(Default)]
pub(super) struct Write {
    /// The operands to evaluate first, each with the name that holds it.
    operands: Vec<(Ident, Expr)>,
    mask: u64,
    /// The tracer's statements for before the write.
    notes_before: TokenStream,
    /// The tracer's statements for after an assignment.
    notes_after: TokenStream,
}

/// What is done with a place that is written to.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    /// It gets a new value from `=`.
    Assign,
    /// Its last projection is a call whose result nothing sees.
    CallAndDiscard,
    Modify,
}

impl Write {
    /// Has `value` evaluated first, and gives the name that holds it.
    pub(super) fn hoist(&mut self, value: Expr, span: Span) -> Expr {
        let name = temporary(&format!("__value{}", self.operands.len()), span);
        self.operands.push((name.clone(), value));
        Expr::Verbatim(code!(#name))
    }

    pub(super) fn is_plain(&self) -> bool {
        self.operands.is_empty() && self.mask == 0
    }

    /// The code `write`, with all that must happen round it.
    pub(super) fn around(self, write: TokenStream, span: Span) -> Expr {
        if self.is_plain() {
            return operand(span, write);
        }
        let Self {
            operands,
            mask,
            notes_before,
            notes_after,
        } = self;
        let mark = match (mask, notes_before.is_empty()) {
            (0, _) => code!(()),
            (_, true) => code!(at span => path.write(#mask)),
            (_, false) => code!(at span => { #notes_before path.write(#mask) }),
        };
        let write = match notes_after.is_empty() {
            true => write,
            false => code!(at span => { #write; #notes_after }),
        };
        let (names, values): (Vec<_>, Vec<_>) = operands.into_iter().unzip();
        // A `match` keeps the temporaries in the operands alive, where a `let` wouldn't.
        operand(
            span,
            code!(at span => match (#(#values,)* #mark,) { (#(#names,)* (),) => #write }),
        )
    }
}

impl Writer<'_> {
    /// Whether an operand of a write must be evaluated before the write begins.
    fn must_hoist(self, id: Id) -> bool {
        match &self.tree[id] {
            // Evaluating these early would lose a closure's parameter types, and move a `&mut`.
            Node::Closure { .. } => false,
            Node::Local(local) if !local.is_mut => false,
            _ => self.analysis[id].depends_on_order(),
        }
    }

    /// An index or argument of a write.
    pub(super) fn operand_of_write(self, id: Id, write: &mut Write) -> Expr {
        match self.must_hoist(id) {
            true => write.hoist(self.expr(id), self.tree.span(id)),
            false => self.expr(id),
        }
    }

    /// A place that is written to, which may be outside the state.
    pub(super) fn target(self, id: Id, purpose: Purpose, write: &mut Write) -> Expr {
        match &self.tree[id] {
            Node::Target(place) => self.written(place, purpose, write),
            _ => self.expr(id),
        }
    }

    fn written(self, place: &Place, purpose: Purpose, write: &mut Write) -> Expr {
        write.mask |= match place.var {
            Var::Process(process) => environment_mask(process),
            var => write_mask(var),
        };
        let access = self.access(place);
        if let Some(Access {
            variable,
            instance: Some(instance),
            ..
        }) = &access
        {
            let process = operand(place.span, self.location(place.var, place.span));
            return project(process, &place.projections, |part| {
                let value = self.operand_of_write(part, write);
                match part == instance.id {
                    true => noted_key(&value, |id| note_instance_write(*variable, instance, id)),
                    false => value,
                }
            });
        }
        if let Some(access) = access.as_ref().filter(|access| access.lookup.is_none()) {
            if purpose == Purpose::Assign && place.projections.is_empty() {
                // The right-hand side may jump away, and then the variable keeps its old value.
                let note = self.note(access.variable, AccessKind::Write);
                write.notes_after.extend(note);
            } else {
                let note = self.note(access.variable, AccessKind::ReadWrite);
                write.notes_before.extend(note);
            }
        }
        let keyed = access.and_then(|access| Some((access.variable, access.lookup?)));
        let variable = operand(place.span, self.location(place.var, place.span));
        project(variable, &place.projections, |part| {
            let value = self.operand_of_write(part, write);
            let Some((variable, lookup)) = keyed.filter(|(_, lookup)| lookup.key == part) else {
                return value;
            };
            let kind = match self.replaces_entry(place, lookup.operation, purpose) {
                true => AccessKind::WriteEntry,
                false => AccessKind::ReadWrite,
            };
            let note = |key: &Expr| note_entry(variable, lookup, kind, key);
            if self.is_repeatable(part) && !self.must_hoist(part) {
                write.notes_before.extend(note(&value));
                return value;
            }
            noted_key(&value, note)
        })
    }

    /// Whether a place is an `insert` or `remove` that is sure to happen once its key is evaluated,
    /// and that shows nothing of the old entry. Even `map[key] = value` shows whether there was one.
    fn replaces_entry(self, place: &Place, operation: Operation, purpose: Purpose) -> bool {
        let [Projection::Method { arguments, .. }] = place.projections.as_slice() else {
            return false;
        };
        matches!(operation, Operation::Insert | Operation::Remove)
            && purpose == Purpose::CallAndDiscard
            && arguments.iter().all(|id| !self.analysis[*id].may_leave)
    }

    pub(super) fn assignment(
        self,
        left: &Template<Expr>,
        eq: &Token![=],
        value: Id,
        span: Span,
    ) -> Expr {
        let mut write = Write::default();
        let mut right = self.expr(value);
        let left = left.fill(|target| self.target(target, Purpose::Assign, &mut write));
        if self.must_hoist(value) && !write.operands.is_empty() {
            // Rust evaluates the right-hand side before the indices on the left.
            right = write.hoist(right, self.tree.span(value));
            write.operands.rotate_right(1);
        }
        write.around(code!(#left #eq #right), span)
    }

    /// The `&mut` that a node is, if it borrows from the state.
    pub(super) fn as_borrow_of_state(&self, id: Id) -> Option<&Template<Expr>> {
        let Node::BorrowMut(template) = &self.tree[id] else {
            return None;
        };
        let is_in_state = |target: &Id| matches!(self.tree[*target], Node::Target(_));
        template.parts().iter().any(is_in_state).then_some(template)
    }

    /// `&mut place`, as a part of a larger write.
    pub(super) fn borrow_within(self, template: &Template<Expr>, write: &mut Write) -> Expr {
        template.fill(|target| self.target(target, Purpose::Modify, write))
    }

    pub(super) fn borrow_mut(self, template: &Template<Expr>, span: Span) -> Expr {
        let mut write = Write::default();
        let reference = self.borrow_within(template, &mut write);
        match write.is_plain() {
            true => reference,
            false => write.around(code!(#reference), span),
        }
    }

    pub(super) fn match_mut(self, target: Id, span: Span) -> Expr {
        let mut write = Write::default();
        let place = self.target(target, Purpose::Modify, &mut write);
        if write.is_plain() {
            return place;
        }
        let reference = write.around(code!(at span => &mut #place), span);
        operand(span, code!(at span => *#reference))
    }

    pub(super) fn mutation(self, place: &Place, is_result_used: bool, span: Span) -> Expr {
        let purpose = match is_result_used {
            true => Purpose::Modify,
            false => Purpose::CallAndDiscard,
        };
        let mut write = Write::default();
        let call = self.written(place, purpose, &mut write);
        let is_guard = matches!(place.projections.last(), Some(Projection::Method { syntax, .. }) if guards_step(&syntax.method));
        match is_guard && !is_result_used {
            // Rust warns of a result that must be used only if the call is a whole statement.
            true => write.around(code!({ #call; }), span),
            false => write.around(code!(#call), span),
        }
    }
}
