//! The forms in which a key can be looked up.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Debug;

use crate::Value;

/// What finds a key of type `K`: a `K`, a reference to one, or a `str` for a `String`.
#[diagnostic::on_unimplemented(
    message = "can't look up `{Self}` in a collection of `{K}`",
    label = "expected `{K}` or a reference to one"
)]
pub trait Key<K: Clone>: Debug {
    /// The rank of the key that this stands for.
    #[inline]
    fn key_rank(&self) -> Option<u32> {
        None
    }

    /// Whether this stands for `key`.
    fn is_key(&self, key: &K) -> bool;

    /// How this is ordered against `key`.
    fn cmp_key(&self, key: &K) -> Ordering;

    /// The key that this stands for.
    fn to_key(&self) -> Cow<'_, K>;
}

macro_rules! value_keys {
    ($($form:ty),+) => {$(
        impl<K: Value> Key<K> for $form {
            #[inline]
            fn key_rank(&self) -> Option<u32> {
                K::rank(self)
            }

            #[inline]
            fn is_key(&self, key: &K) -> bool {
                K::eq(self, key)
            }

            #[inline]
            fn cmp_key(&self, key: &K) -> Ordering {
                K::cmp(self, key)
            }

            fn to_key(&self) -> Cow<'_, K> {
                Cow::Borrowed(self)
            }
        }
    )+};
}

value_keys!(K, &K);

macro_rules! text_keys {
    ($($form:ty),+) => {$(
        impl Key<String> for $form {
            #[inline]
            fn is_key(&self, key: &String) -> bool {
                key == self
            }

            #[inline]
            fn cmp_key(&self, key: &String) -> Ordering {
                str::cmp(self, key)
            }

            fn to_key(&self) -> Cow<'_, String> {
                Cow::Owned(str::to_owned(self))
            }
        }
    )+};
}

text_keys!(str, &str);
