//! Which operations on which types touch just one entry.
//!
//! The macro knows an index or a method by its spelling alone, and a user's own `get` may read
//! anything. So generated code calls `(&lookup).entry_of_lookup()`, and Rust decides by the types.
//! Method lookup tries [`KeyedLookup`] first, and needs one more reference to reach
//! [`OtherLookup`].

use std::collections::VecDeque;
use std::marker::PhantomData;

use super::Tracer;
use crate::collections::Key;
use crate::parts::{Envelope, Network};
use crate::value::Repr;
use crate::value::scalars::Integer;
use crate::{Bag, Map, Seq, Set};
use operation::{Contains, ContainsKey, Count, Get, GetMut, Index, Insert, Remove};

/// A type for indexing, and for each method that may reach one entry by its first argument.
pub mod operation {
    macro_rules! operations {
        ($($name:ident: $spelling:literal,)+) => {$(
            #[doc = concat!("`", $spelling, "`.")]
            #[derive(Debug)]
            pub enum $name {}
        )+};
    }

    operations!(
        Index: "x[key]",
        Get: "x.get(key)",
        GetMut: "x.get_mut(key)",
        Contains: "x.contains(key)",
        ContainsKey: "x.contains_key(key)",
        Count: "x.count(key)",
        Insert: "x.insert(key, ..)",
        Remove: "x.remove(key)",
        Entry: "x.entry(key)",
        Message: "network.send(from, key, ..)",
    );
}

/// A collection on which the operation `O`, with a key of type `Q`, touches one entry at most.
pub trait Collection<O, Q> {
    /// That entry, if it can be named.
    fn entry<R: Tracer>(key: &Q) -> Option<R::Entry>;
}

impl<K: Repr, V, Q: Key<K>> Collection<Index, Q> for Map<K, V> {
    #[inline(always)]
    fn entry<R: Tracer>(key: &Q) -> Option<R::Entry> {
        R::entry::<K>(key, false)
    }
}

/// The methods that take a reference to anything that finds a key, and those that take a key.
macro_rules! keyed_methods {
    ($name:ident $parameters:tt, counts: $counts:literal, borrow $($borrow:ty),+; take $($take:ty),+) => {
        $(keyed_methods!(@borrow $name $parameters $counts $borrow);)+
        $(keyed_methods!(@take $name $parameters $counts $take);)+
    };
    (@borrow $name:ident [$($value:ident)?] $counts:literal $operation:ty) => {
        impl<K: Repr, $($value,)? Q: Key<K> + ?Sized> Collection<$operation, &Q> for $name<K $(, $value)?> {
            #[inline(always)]
            fn entry<R: Tracer>(key: &&Q) -> Option<R::Entry> {
                R::entry::<K>(*key, $counts)
            }
        }
    };
    (@take $name:ident [$($value:ident)?] $counts:literal $operation:ty) => {
        impl<K: Repr $(, $value)?> Collection<$operation, K> for $name<K $(, $value)?> {
            #[inline(always)]
            fn entry<R: Tracer>(key: &K) -> Option<R::Entry> {
                R::entry::<K>(key, $counts)
            }
        }
    };
}

keyed_methods!(Map [V], counts: false, borrow Get, GetMut, ContainsKey, Remove; take Insert, operation::Entry);
keyed_methods!(Set [], counts: false, borrow Get, Contains, Remove; take Insert);
keyed_methods!(Bag [], counts: true, borrow Contains, Count, Remove; take Insert);

/// A network has an entry for each receiver. Its partitions are only ever written with all of it.
impl<N: Repr, M: Repr> Collection<operation::Message, N> for Network<N, M> {
    #[inline(always)]
    fn entry<R: Tracer>(to: &N) -> Option<R::Entry> {
        R::entry::<N>(to, false)
    }
}

impl<N: Repr, M: Repr> Collection<operation::Message, &Envelope<N, M>> for Network<N, M> {
    #[inline(always)]
    fn entry<R: Tracer>(message: &&Envelope<N, M>) -> Option<R::Entry> {
        R::entry::<N>(&message.to, false)
    }
}

/// An operation that reaches one position of a sequence. `insert` and `remove` move the others.
pub trait Positional {}

impl Positional for Index {}
impl Positional for Get {}
impl Positional for GetMut {}

macro_rules! sequences {
    ($($sequence:ty $(where $length:ident)?),+) => {$(
        impl<T, O: Positional, Q: Integer $(, const $length: usize)?> Collection<O, Q> for $sequence {
            #[inline(always)]
            fn entry<R: Tracer>(index: &Q) -> Option<R::Entry> {
                R::entry::<usize>(&index.to_usize()?, false)
            }
        }
    )+};
}

sequences!(Seq<T>, Vec<T>, VecDeque<T>, [T; N] where N);

/// The operation `O` on a variable of type `C`, with a key of type `Q`.
#[derive(Debug)]
pub struct Lookup<'a, C, O, Q> {
    key: &'a Q,
    types: PhantomData<fn(C, O)>,
}

impl<'a, C, O, Q> Lookup<'a, C, O, Q> {
    #[inline(always)]
    pub(super) fn new(key: &'a Q) -> Self {
        let types = PhantomData;
        Self { key, types }
    }
}

/// A lookup that is known to touch one entry at most.
pub trait KeyedLookup {
    /// That entry, if it can be named.
    fn entry_of_lookup<R: Tracer>(&self) -> Option<R::Entry>;
}

impl<C: Collection<O, Q>, O, Q> KeyedLookup for Lookup<'_, C, O, Q> {
    #[inline(always)]
    fn entry_of_lookup<R: Tracer>(&self) -> Option<R::Entry> {
        C::entry::<R>(self.key)
    }
}

/// Any other lookup, which may touch the whole variable.
pub trait OtherLookup {
    /// No entry.
    #[inline(always)]
    fn entry_of_lookup<R: Tracer>(&self) -> Option<R::Entry> {
        None
    }
}

impl<C, O, Q> OtherLookup for &Lookup<'_, C, O, Q> {}
