//! `symmetric!` ids.

/// The index of a symmetric id, or a count of them.
#[inline]
#[track_caller]
pub fn id_index(number: impl super::scalars::Integer) -> u32 {
    let Some(index) = number
        .to_usize()
        .and_then(|index| u32::try_from(index).ok())
    else {
        panic!("{number:?} is out of range for a symmetric id")
    };
    index
}

/// The expansion of `symmetric!`.
#[doc(hidden)]
#[macro_export]
macro_rules! __symmetric_id {
    ($(#[$attribute:meta])* $visibility:vis $name:ident) => {
        $(#[$attribute])*
        #[derive(
            ::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug, ::core::hash::Hash,
            ::core::cmp::PartialEq, ::core::cmp::Eq, ::core::cmp::PartialOrd, ::core::cmp::Ord,
        )]
        $visibility struct $name($crate::__private::IdIndex);

        const _: () = {
            use $crate::__private as __rt;

            #[allow(dead_code)]
            impl $name {
                /// The ids with the indices `0..count`.
                #[must_use]
                #[track_caller]
                pub fn all(count: impl __rt::Integer) -> $crate::Set<Self> {
                    let indices = 0..__rt::id_index(count);
                    ::core::iter::Iterator::collect(::core::iter::Iterator::map(indices, Self::new))
                }

                /// The id with this index. It is for log mappings: a spec that singles out an id
                /// isn't symmetric.
                #[must_use]
                #[inline]
                #[track_caller]
                pub fn new(index: impl __rt::Integer) -> Self {
                    Self(__rt::IdIndex::new(__rt::id_index(index)))
                }

                /// This id's index, for log mappings.
                #[must_use]
                #[inline]
                pub fn index(self) -> usize {
                    self.0.get() as usize
                }
            }

            #[diagnostic::do_not_recommend]
            impl __rt::Repr for $name {
                const IS_PLAIN: bool = true;
                const RANKS: u32 = __rt::SMALL_RANKS;
                const TABLE: __rt::Option<fn() -> &'static [Self]> = __rt::Some(|| {
                    static TABLE: [$name; __rt::SMALL_RANKS as usize] = {
                        let mut table = [$name(__rt::IdIndex::new(0)); __rt::SMALL_RANKS as usize];
                        let mut index = 0;
                        while index < __rt::SMALL_RANKS {
                            table[index as usize] = $name(__rt::IdIndex::new(index));
                            index += 1;
                        }
                        table
                    };
                    &TABLE
                });

                #[inline]
                fn rank(&self) -> __rt::Option<u32> {
                    __rt::Repr::rank(&self.0.get())
                }

                fn unrank(rank: u32) -> __rt::Option<Self> {
                    <u32 as __rt::Repr>::unrank(rank).map(Self::new)
                }

                #[inline]
                fn encode(&self, out: &mut __rt::Vec<u8>) {
                    __rt::Repr::encode(&self.0.get(), out);
                }

                #[inline]
                fn decode(input: &mut &[u8]) -> Self {
                    Self(__rt::IdIndex::new(__rt::Repr::decode(input)))
                }

                fn from_json(json: &__rt::Json) -> __rt::Read<Self> {
                    <u32 as __rt::Repr>::from_json(json).map(Self::new)
                }

                fn datum(&self) -> __rt::Datum {
                    __rt::Datum::Id(::core::stringify!($name), self.0.get())
                }

                #[inline]
                fn rename(&mut self, renaming: &__rt::Renaming) {
                    self.0 = __rt::IdIndex::new(renaming.apply::<Self>(self.0.get()));
                }

                #[inline]
                fn outline(&self, place: u64, outline: &mut __rt::Outline) -> u64 {
                    outline.id::<Self>(self.0.get(), place)
                }
            }

            impl __rt::serde::Serialize for $name {
                fn serialize<S: __rt::serde::Serializer>(&self, to: S) -> __rt::Result<S::Ok, S::Error> {
                    to.serialize_u32(self.0.get())
                }
            }

            impl<'de> __rt::serde::Deserialize<'de> for $name {
                fn deserialize<D: __rt::serde::Deserializer<'de>>(from: D) -> __rt::Result<Self, D::Error> {
                    <u32 as __rt::serde::Deserialize>::deserialize(from).map(Self::new)
                }
            }
        };
    };
}

/// What a symmetric id holds. The id is declared in the user's module, where a bare integer could
/// be computed with.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct IdIndex(u32);

impl IdIndex {
    /// Wraps an index.
    #[inline(always)]
    pub const fn new(index: u32) -> Self {
        Self(index)
    }

    /// The index.
    #[inline(always)]
    pub const fn get(self) -> u32 {
        self.0
    }
}

impl std::fmt::Debug for IdIndex {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}
