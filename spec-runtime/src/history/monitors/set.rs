//! The monitor for a set that is only added to.
//!
//! Each read of the whole set must have all that the smaller ones have. That puts every add between
//! two sizes of read, and leaves only to give each operation the earliest moment that it can have.

use super::{Judgement, Span};
use crate::history::search::{NEVER, SetRole, Values};

#[derive(Clone, Copy, Default)]
struct Element {
    add: Option<usize>,
    /// The last call of an operation that found it missing.
    missing_until: usize,
    /// The moment from which it is in the set.
    added: Option<usize>,
    is_needed: bool,
    /// The last read that was found to have it.
    read: Option<usize>,
}

pub(super) fn judge(spans: &[Span], roles: &[&SetRole], values: &Values) -> Judgement {
    order(spans, roles, values)
        .map_or_else(|op| Judgement::Refuted(spans[op].end), Judgement::Order)
}

/// Fails with an operation that can't be placed.
fn order(spans: &[Span], roles: &[&SetRole], values: &Values) -> Result<Vec<usize>, usize> {
    let mut elements = vec![Element::default(); values.count()];
    for value in values.initial() {
        elements[*value as usize].added = Some(0);
    }
    // At one moment, operations keep the order in which they are listed here.
    let (mut timed, mut reads, mut finds) = (Vec::new(), Vec::new(), Vec::new());
    for (op, (span, role)) in spans.iter().zip(roles).enumerate() {
        match role {
            SetRole::Add(value) => {
                elements[*value as usize].add = Some(op);
                elements[*value as usize].is_needed |= span.end != NEVER;
            }
            _ if span.end == NEVER => {}
            SetRole::Has(value) => {
                elements[*value as usize].is_needed = true;
                finds.push((op, *value as usize));
            }
            SetRole::Lacks(value) if elements[*value as usize].added.is_some() => return Err(op),
            SetRole::Lacks(value) => {
                elements[*value as usize].missing_until = span.call;
                timed.push((span.call, op));
            }
            SetRole::HasOnly(values) => reads.push((op, values)),
            SetRole::Nothing => {}
        }
    }
    let add = |element: &mut Element, after: usize, timed: &mut Vec<(usize, usize)>| {
        let op = element.add?;
        let moment = after.max(spans[op].call).max(element.missing_until);
        timed.push((moment, op));
        Some(*element.added.insert(moment))
    };

    reads.sort_by_key(|(_, values)| values.len());
    let (mut size, mut last_add, mut last_read) = (values.initial().len(), 0, 0);
    for (op, values) in reads {
        for value in values {
            let element = &mut elements[*value as usize];
            if element.read.replace(op) == Some(op) {
                return Err(op);
            }
            if element.added.is_none() {
                last_add = last_add.max(add(element, last_read, &mut timed).ok_or(op)?);
                size += 1;
            }
        }
        if size != values.len() {
            return Err(op);
        }
        let moment = last_add.max(spans[op].call);
        last_read = last_read.max(moment);
        timed.push((moment, op));
    }
    for element in elements
        .iter_mut()
        .filter(|it| it.is_needed && it.added.is_none())
    {
        add(element, last_read, &mut timed);
    }
    for (op, element) in finds {
        timed.push((elements[element].added.ok_or(op)?.max(spans[op].call), op));
    }
    timed.sort_by_key(|(moment, _)| *moment);
    match timed.iter().find(|(moment, op)| *moment >= spans[*op].end) {
        // The operation that was called at that moment is what holds this one back.
        Some((moment, _)) => Err(spans
            .iter()
            .position(|span| span.call == *moment)
            .unwrap_or(0)),
        None => Ok(timed.into_iter().map(|(_, op)| op).collect()),
    }
}
