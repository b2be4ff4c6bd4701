//! What an iterator may yield where state values are to be chosen.

use std::borrow::Cow;

use super::Value;

/// An item that stands for a state value of type `T`: the value, or a borrowed form of it.
///
/// `T` is a parameter rather than an associated type so that the integers of `0..2` can take their
/// type from where the choice is used.
#[doc(hidden)]
#[diagnostic::on_unimplemented(
    message = "choices must be state values, and `{Self}` isn't one of the expected type",
    label = "this yields `{Self}`",
    note = "each choice must be a state value or a reference to one",
    note = "for your own type, add `#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]`"
)]
pub trait Choice<T> {
    /// The value that this item stands for.
    fn into_value(self) -> T;

    /// That value, without a copy if this item is a reference to it.
    #[inline(always)]
    fn lend<'a>(self) -> Cow<'a, T>
    where
        Self: Sized + 'a,
        T: Clone,
    {
        Cow::Owned(self.into_value())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Value> Choice<T> for T {
    #[inline]
    fn into_value(self) -> T {
        self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Value> Choice<T> for &T {
    #[inline]
    fn into_value(self) -> T {
        self.clone()
    }

    #[inline(always)]
    fn lend<'a>(self) -> Cow<'a, T>
    where
        Self: 'a,
    {
        Cow::Borrowed(self)
    }
}

#[diagnostic::do_not_recommend]
impl<K: Value, V: Value> Choice<(K, V)> for (&K, &V) {
    #[inline]
    fn into_value(self) -> (K, V) {
        (self.0.clone(), self.1.clone())
    }
}

#[diagnostic::do_not_recommend]
impl<K: Value, V: Value> Choice<(K, V)> for (K, &V) {
    #[inline]
    fn into_value(self) -> (K, V) {
        (self.0, self.1.clone())
    }
}

#[diagnostic::do_not_recommend]
impl<K: Value, V: Value> Choice<(K, V)> for (&K, V) {
    #[inline]
    fn into_value(self) -> (K, V) {
        (self.0.clone(), self.1)
    }
}

#[diagnostic::do_not_recommend]
impl<K: Value, V: Value> Choice<(usize, (K, V))> for (usize, (&K, &V)) {
    #[inline]
    fn into_value(self) -> (usize, (K, V)) {
        (self.0, (self.1.0.clone(), self.1.1.clone()))
    }
}

#[diagnostic::do_not_recommend]
impl Choice<String> for &str {
    #[inline]
    fn into_value(self) -> String {
        self.to_owned()
    }
}
