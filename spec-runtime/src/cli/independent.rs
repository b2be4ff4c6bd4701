//! Histories of several objects of one kind, each under a key.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use xxhash_rust::xxh3::xxh3_64;

use super::objects::{Literal, Parsed};
use crate::history::evidence::Touch;
use crate::history::{Field, Form, Hint, Object, Record, Replayed, Values};

/// A copy of the object for each key. The second field is its initial state.
pub(super) struct Independent<O: Object>(pub(super) O, O::State);

impl<O: Object> Independent<O> {
    pub(super) fn new(object: O) -> Self {
        let initial = object.initial();
        Self(object, initial)
    }
}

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
        let mut reached = Vec::new();
        self.0
            .step(states.get(key).unwrap_or(&self.1), op, ret, &mut reached);
        next.extend(reached.into_iter().map(|state| {
            let mut states = states.clone();
            match state == self.1 {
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

    fn hint<'a>(
        &self,
        _: &Self::State,
        (key, op): &'a Self::Op,
        ret: Option<&'a O::Ret>,
        values: &mut Values,
    ) -> Option<Hint<'a>> {
        values.only_of(key)?;
        self.0.hint(&self.1, op, ret, values)
    }

    fn replay(
        &self,
        mut states: Self::State,
        ops: &[Replayed<'_, Self::Op, O::Ret>],
    ) -> Option<Self::State> {
        for run in ops.chunk_by(|one, next| one.0.0 == next.0.0) {
            let key = &run[0].0.0;
            let state = states.remove(key).unwrap_or_else(|| self.1.clone());
            let inner = Vec::from_iter(run.iter().map(|((_, op), ret)| (op, *ret)));
            let state = self.0.replay(state, &inner)?;
            states.extend((state != self.1).then(|| (key.clone(), state)));
        }
        Some(states)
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
    let Some([key, value]) = record.form()?.tuple() else {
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
        } else if call.f() == "read" && call.has_only_a_key() {
            "this `read` has a [key nil] tuple"
        } else {
            return Ok(());
        };
        Err(format!(
            "{sign}; pass --independent to check an object for each key"
        ))
    }
}
