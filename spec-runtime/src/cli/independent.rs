//! Histories of several objects of one kind, each under a key.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::objects::{Literal, Parsed, tuple};
use crate::history::evidence::Touch;
use crate::history::{Field, Form, Object, Record};

/// A copy of the object for each key.
pub(super) struct Independent<O>(pub(super) O);

impl<O: Object> Object for Independent<O> {
    type Op = (Literal, O::Op);
    type Ret = O::Ret;
    /// Keys in their initial state are left out, so that a read changes nothing.
    type State = BTreeMap<Literal, O::State>;

    fn initial(&self) -> Self::State {
        BTreeMap::new()
    }

    fn step(
        &self,
        states: &Self::State,
        (key, op): &Self::Op,
        ret: Option<&O::Ret>,
        next: &mut Vec<Self::State>,
    ) {
        let (initial, mut reached) = (self.0.initial(), Vec::new());
        self.0
            .step(states.get(key).unwrap_or(&initial), op, ret, &mut reached);
        next.extend(reached.into_iter().map(|state| {
            let mut states = states.clone();
            match state == initial {
                true => states.remove(key),
                false => states.insert(key.clone(), state),
            };
            states
        }));
    }

    fn is_read_only(&self, (_, op): &Self::Op, ret: Option<&O::Ret>) -> bool {
        self.0.is_read_only(op, ret)
    }

    fn has_no_result(&self, (_, op): &Self::Op) -> bool {
        self.0.has_no_result(op)
    }

    fn key(&self, (key, _): &Self::Op) -> Option<u64> {
        Some(xxh3_64(key.text().as_bytes()))
    }

    fn touches(&self, (key, op): &Self::Op, ret: Option<&O::Ret>) -> Vec<Touch> {
        let touches = self.0.touches(op, ret).into_iter();
        touches.map(|touch| touch.at(key)).collect()
    }
}

/// The key of a call, with what `parse` makes of the rest.
pub(super) fn keyed<T>(
    record: &Record,
    parse: impl Fn(&Record) -> Parsed<T>,
) -> Parsed<(Literal, T)> {
    if !record.key.is_nil() {
        return Ok((Literal::new(&record.key), parse(record)?));
    }
    let Some([key, value]) = tuple(record.form()?) else {
        return Err(format!(
            "with --independent, `{}` needs a `key`, or a value such as [key value]",
            record.f()
        ));
    };
    let inner = Record {
        f: record.f.clone(),
        key: key.clone(),
        value: Field::Is(value.clone()),
    };
    Ok((Literal::new(key), parse(&inner)?))
}

/// What `parse` makes of a completion, which must be on its call's key.
pub(super) fn on_key<T>(
    called: &Literal,
    done: &Record,
    parse: impl Fn(&Record) -> Parsed<T>,
) -> Parsed<T> {
    match keyed(done, parse)? {
        (key, ret) if key == *called => Ok(ret),
        (key, _) => Err(format!(
            "`{}` completes on the key {key:?}, but was called on {called:?}",
            done.f()
        )),
    }
}

/// Refuses a history that has several keys, since checking them as one object would let a write to
/// one key explain a read of another.
#[derive(Default)]
pub(super) struct OneKey(OnceCell<Form>);

impl OneKey {
    pub(super) fn admit(&self, call: &Record) -> Parsed<()> {
        let sign = if !call.key.is_nil() && *self.0.get_or_init(|| call.key.clone()) != call.key {
            "this call has another `key` than an earlier one"
        } else if call.f() == "read"
            && matches!(call.form().ok().and_then(tuple), Some([_, Form::Nil]))
        {
            "this `read` has a [key nil] tuple"
        } else {
            return Ok(());
        };
        Err(format!(
            "{sign}; pass --independent to check an object for each key"
        ))
    }
}
