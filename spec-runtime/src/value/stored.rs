//! A variable without its type, for code that only moves it to and from its encoding.

use super::Repr;

/// A value that can be encoded and decoded in place.
pub trait Stored {
    /// As [`Repr::encode`].
    fn write_to(&self, out: &mut Vec<u8>);

    /// As [`Repr::decode_into`].
    fn read_from(&mut self, bytes: &[u8]);

    /// As [`Repr::stored_entries`].
    fn entries(&self) -> Option<&dyn Entries>;

    /// As [`Repr::stored_entries_mut`].
    fn entries_mut(&mut self) -> Option<&mut dyn Entries>;
}

impl<T: Repr> Stored for T {
    fn write_to(&self, out: &mut Vec<u8>) {
        self.encode(out);
    }

    fn read_from(&mut self, mut bytes: &[u8]) {
        self.decode_into(&mut bytes);
    }

    fn entries(&self) -> Option<&dyn Entries> {
        self.stored_entries()
    }

    fn entries_mut(&mut self) -> Option<&mut dyn Entries> {
        self.stored_entries_mut()
    }
}

/// A collection that is nothing but its keys and a value for each. Positions follow the keys' order.
pub trait Entries {
    /// How many entries there are.
    fn entry_count(&self) -> usize;

    /// The rank of the key at this position.
    fn rank_at(&self, position: usize) -> Option<u32>;

    /// The value at this position.
    fn stored_at(&self, position: usize) -> &dyn Stored;

    /// The value at this position, to change.
    fn stored_at_mut(&mut self, position: usize) -> &mut dyn Stored;
}

/// Implements the methods of [`Repr`] that give a collection's [`Entries`].
macro_rules! has_entries {
    () => {
        fn stored_entries(&self) -> Option<&dyn $crate::value::stored::Entries> {
            Some(self)
        }

        fn stored_entries_mut(&mut self) -> Option<&mut dyn $crate::value::stored::Entries> {
            Some(self)
        }
    };
}

/// Implements [`Entries`] for a sequence of `T`, whose keys are its indices.
macro_rules! entries_by_index {
    ($sequence:ty $(where $length:ident)?) => {
        impl<T: $crate::value::Repr $(, const $length: usize)?> $crate::value::stored::Entries for $sequence {
            fn entry_count(&self) -> usize {
                self.len()
            }

            fn rank_at(&self, position: usize) -> Option<u32> {
                $crate::value::Repr::rank(&position)
            }

            fn stored_at(&self, position: usize) -> &dyn $crate::value::stored::Stored {
                &self[position]
            }

            fn stored_at_mut(&mut self, position: usize) -> &mut dyn $crate::value::stored::Stored {
                &mut self[position]
            }
        }
    };
}

pub(crate) use {entries_by_index, has_entries};

entries_by_index!([T; N] where N);
