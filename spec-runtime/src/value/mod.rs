//! What a state is made of: values with one canonical form.

pub(crate) mod choice;
pub(crate) mod codec;
pub(crate) mod comparison;
pub(crate) mod compound;
pub(crate) mod datum;
pub(crate) mod derived;
pub(crate) mod id;
pub(crate) mod items;
pub(crate) mod json;
pub(crate) mod reflect;
pub(crate) mod scalars;
pub(crate) mod sort;
mod std_collections;
pub(crate) mod stored;
pub(crate) mod symmetry;
pub(crate) mod tlc_order;
pub(crate) mod watch;

use std::cmp::Ordering;
use std::fmt::Debug;

use codec::encoded;
use datum::Datum;
use json::Read;
use reflect::{Inside, Type};
use serde_json::Value as Json;
use stored::{Entries, Stored};
use symmetry::{Outline, Renaming};
use watch::Watch;

/// A type that can be part of a spec's state.
///
/// `bool`, the integers, `char`, `String`, tuples, arrays, `Option`, `Result`, `Box`, this crate's
/// collections and std's ordered ones are values, and so is every enum and struct declared in a
/// spec. A type declared elsewhere derives it:
///
/// ```
/// use spec_runtime::prelude::*;
///
/// #[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]
/// struct Envelope<T> {
///     to: u8,
///     body: T,
/// }
/// ```
///
/// Two values are the same state only if all their fields are, whatever a hand-written `PartialEq`
/// or `Ord` says. As an element of a set or bag, or a key of a map, a value needs a total order
/// that tells it from the others there; a run that finds otherwise ends with an error.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be part of a spec's state",
    label = "not a state value",
    note = "for your own type, add `#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]`",
    note = "use an integer for a float, `Map` or `Set` for a hash table, and `String` or an enum for `&str`"
)]
pub trait Value: Repr {}

#[diagnostic::do_not_recommend]
impl<T: Repr> Value for T {}

/// The largest number of ranks that a type may have: a set keeps ranked elements in one `u64`.
pub const MAX_RANKS: u32 = 64;

/// The methods behind [`Value`]. They are in a trait of their own so that importing `Value` can't
/// make a user's `encode` or `rank` ambiguous.
#[diagnostic::on_unimplemented(
    message = "`{Self}` can't be part of a spec's state",
    label = "not a state value",
    note = "for your own type, add `#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Value)]`",
    note = "use an integer for a float, `Map` or `Set` for a hash table, and `String` or an enum for `&str`"
)]
pub trait Repr: Clone + Ord + Debug + Send + Sync + 'static {
    /// How many of this type's values have a rank, at most `MAX_RANKS`. Ranks number some small
    /// values from 0 without gaps, in ascending order; the other values may fall anywhere between.
    const RANKS: u32 = 0;

    /// The ranked values, by rank. A set keeps elements as bits only if there is a table to lend
    /// them from, and a generic type can't have one, since Rust has no generic statics.
    const TABLE: Option<fn() -> &'static [Self]> = None;

    /// Whether this type is known to have no hand-written `PartialEq` or `Ord` within it. A
    /// collection or `Box` never is, since a recursive type's answer would depend on itself.
    const IS_PLAIN: bool = false;

    /// This type as data.
    const REFLECTED_TYPE: Type = Type::of::<Self>();

    /// Whether this value is known to have no hand-written `Ord` within it, so that no different
    /// value compares equal to it. Unlike [`Self::IS_PLAIN`], it can look into collections.
    #[inline]
    fn has_plain_order(&self) -> bool {
        Self::IS_PLAIN
    }

    /// This value's rank, if it has one.
    #[inline]
    fn rank(&self) -> Option<u32> {
        None
    }

    /// The value with this rank, or `None` from [`Self::RANKS`] on.
    fn unrank(_rank: u32) -> Option<Self> {
        None
    }

    /// Appends the canonical encoding: equal values give equal bytes, and no value's bytes are a
    /// prefix of another's.
    fn encode(&self, out: &mut Vec<u8>);

    /// As [`Self::encode`], except that a long collection gives a digest in place of its items. Two
    /// values may so have the same summary, with negligible probability. Nothing stores a summary.
    #[inline]
    fn append_summary(&self, out: &mut Vec<u8>) {
        self.encode(out);
    }

    /// Reads what [`Self::encode`] wrote, and may panic on any other bytes.
    fn decode(input: &mut &[u8]) -> Self;

    /// As [`Self::decode`], reusing this value's allocations.
    #[inline]
    fn decode_into(&mut self, input: &mut &[u8]) {
        *self = Self::decode(input);
    }

    /// Becomes equal to `other`, by copying into allocations that this value doesn't share, so
    /// that a later write needn't allocate.
    #[inline]
    fn assign(&mut self, other: &Self) {
        self.clone_from(other);
    }

    /// Whether the two have different encodings. A type with parts overrides this to ask each
    /// part, since a hand-written `PartialEq` may overlook some.
    #[inline(always)]
    fn differs(&self, other: &Self) -> bool {
        self != other
    }

    /// This type's order, in which only values with the same encoding are equal.
    #[inline]
    fn order(&self, other: &Self) -> Ordering {
        if Self::IS_PLAIN {
            self.cmp(other)
        } else if self.differs(other) {
            (self.cmp(other)).then_with(|| encoded(self).cmp(&encoded(other)))
        } else {
            Ordering::Equal
        }
    }

    /// The order in which TLC tries values for `CHOOSE`. It differs from [`Self::order`] in that a
    /// smaller collection comes first.
    #[inline]
    fn tlc_order(&self, other: &Self) -> Ordering {
        self.order(other)
    }

    /// Encodes each item in turn; bytes override this with one copy.
    #[inline]
    fn encode_all(items: &[Self], out: &mut Vec<u8>) {
        for item in items {
            item.encode(out);
        }
    }

    /// Decodes into each item in turn; bytes override this with one copy.
    #[inline]
    fn decode_all_into(items: &mut [Self], input: &mut &[u8]) {
        for item in items {
            item.decode_into(input);
        }
    }

    /// Assigns to each item from a slice of the same length; scalars override this with one copy.
    #[inline]
    fn assign_all(items: &mut [Self], others: &[Self]) {
        for (item, other) in items.iter_mut().zip(others) {
            // Most items are equal already. For an item that owns memory, comparing beats copying.
            if !std::mem::needs_drop::<Self>() || item.differs(other) {
                item.assign(other);
            }
        }
    }

    /// From now on, tells `watch` of each read of this value or its clones. A value that can't do
    /// so counts as read at once.
    #[inline]
    fn watch_reads(&mut self, watch: Watch) {
        watch.read_whole();
    }

    /// Copies `from`, or the entries of it that `keys` picks, and returns whether it could. Only a
    /// small map can copy entries.
    fn graft_from(&mut self, from: &Self, keys: Keys<'_>) -> bool {
        keys.is_none().then(|| self.clone_from(from)).is_some()
    }

    /// This value without its type.
    #[inline(always)]
    fn as_stored(&self) -> &dyn Stored {
        self
    }

    /// As [`Self::as_stored`], to change it.
    #[inline(always)]
    fn as_stored_mut(&mut self) -> &mut dyn Stored {
        self
    }

    /// This value's entries, if it is a collection whose entries can be stored apart.
    fn stored_entries(&self) -> Option<&dyn Entries> {
        None
    }

    /// As [`Self::stored_entries`], to change them.
    fn stored_entries_mut(&mut self) -> Option<&mut dyn Entries> {
        None
    }

    /// This value as a tree, for reports.
    fn datum(&self) -> Datum;

    /// The value that a saved behaviour holds as this JSON.
    fn from_json(json: &Json) -> Read<Self>;

    /// The parts of this type that a log may name one at a time.
    fn reflected_parts() -> Inside {
        Inside::Nothing
    }

    /// Renames every symmetric id within this value.
    #[inline]
    fn rename(&mut self, _renaming: &Renaming) {}

    /// A hash of this value that renaming ids doesn't change. It also tells `outline` of each id
    /// within, and of the `place` that it was met in.
    fn outline(&self, place: u64, outline: &mut Outline) -> u64;
}

/// Picks some entries of a map by their keys or, if it is `None`, a whole value.
pub type Keys<'a> = Option<&'a dyn Fn(&Datum) -> bool>;
