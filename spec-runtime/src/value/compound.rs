//! Tuples, arrays, `Option`, `Result` and `Box` as values.

use std::cmp::Ordering;

use serde_json::Value as Json;

use super::codec::read_byte;
use super::datum::Datum;
use super::json::{Parts, Read, collection, optional};
use super::reflect::entries_inside;
use super::symmetry::{Outline, Renaming};
use super::tlc_order;
use super::{MAX_RANKS, Repr, items};

/// A type with too many ranks has none.
const fn ranks_if_few(count: u32) -> u32 {
    if count <= MAX_RANKS { count } else { 0 }
}

#[diagnostic::do_not_recommend]
impl Repr for () {
    const IS_PLAIN: bool = true;
    const RANKS: u32 = 1;

    #[inline]
    fn rank(&self) -> Option<u32> {
        Some(0)
    }

    fn unrank(rank: u32) -> Option<Self> {
        (rank == 0).then_some(())
    }

    #[inline]
    fn encode(&self, _: &mut Vec<u8>) {}

    #[inline]
    fn decode(_: &mut &[u8]) -> Self {}

    fn from_json(json: &Json) -> Read<Self> {
        Parts::of_struct(json)?.unnamed(0).map(drop)
    }

    fn datum(&self) -> Datum {
        Datum::Tuple("", Vec::new())
    }

    #[inline]
    fn outline(&self, _: u64, _: &mut Outline) -> u64 {
        0
    }
}

/// Implements `Repr` for the tuple of the bracketed fields, and for each longer one.
macro_rules! tuples {
    ([$($done:tt)*]) => {};
    ([$($done:tt)*] $field:ident $index:tt $($rest:tt)*) => {
        tuples!(impl $($done)* $field $index);
        tuples!([$($done)* $field $index] $($rest)*);
    };
    (impl $($field:ident $index:tt)+) => {
        // A rank has one digit for each field, and the first field's is the most significant.
        #[diagnostic::do_not_recommend]
        impl<$($field: Repr),+> Repr for ($($field,)+) {
            const IS_PLAIN: bool = $($field::IS_PLAIN)&&+;
            const RANKS: u32 = ranks_if_few(1u32$(.saturating_mul($field::RANKS))+);

            #[inline]
            fn rank(&self) -> Option<u32> {
                if Self::RANKS == 0 {
                    return None;
                }
                let mut rank = 0;
                $(rank = rank * $field::RANKS + self.$index.rank()?;)+
                Some(rank)
            }

            fn unrank(rank: u32) -> Option<Self> {
                if rank >= Self::RANKS {
                    return None;
                }
                let mut weight = Self::RANKS;
                Some(($({
                    weight /= $field::RANKS;
                    $field::unrank(rank / weight % $field::RANKS)?
                },)+))
            }

            #[inline]
            fn encode(&self, out: &mut Vec<u8>) {
                $(self.$index.encode(out);)+
            }

            #[inline]
            fn decode(input: &mut &[u8]) -> Self {
                ($($field::decode(input),)+)
            }

            #[inline]
            fn decode_into(&mut self, input: &mut &[u8]) {
                $(self.$index.decode_into(input);)+
            }

            #[inline]
            fn assign(&mut self, other: &Self) {
                $(self.$index.assign(&other.$index);)+
            }

            fn tlc_order(&self, other: &Self) -> Ordering {
                Ordering::Equal$(.then_with(|| self.$index.tlc_order(&other.$index)))+
            }

            #[inline]
            fn differs(&self, other: &Self) -> bool {
                $(self.$index.differs(&other.$index))||+
            }

            fn append_summary(&self, out: &mut Vec<u8>) {
                $(self.$index.append_summary(out);)+
            }

            fn has_plain_order(&self) -> bool {
                $(self.$index.has_plain_order())&&+
            }

            fn from_json(json: &Json) -> Read<Self> {
                let parts = Parts::of_struct(json)?.unnamed([$($index),+].len())?;
                Ok(($($field::from_json(parts[$index])?,)+))
            }

            fn datum(&self) -> Datum {
                Datum::Tuple("", vec![$(self.$index.datum()),+])
            }

            #[inline]
            fn rename(&mut self, renaming: &Renaming) {
                $(self.$index.rename(renaming);)+
            }

            #[inline]
            fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
                let mut hash = 0;
                $(hash = outline.part(hash, place, $index, &self.$index);)+
                hash
            }
        }
    };
}

tuples!([] A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11);

#[diagnostic::do_not_recommend]
impl<T: Repr, const N: usize> Repr for [T; N] {
    const IS_PLAIN: bool = T::IS_PLAIN;

    super::stored::has_entries!();

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        T::encode_all(self, out);
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        std::array::from_fn(|_| T::decode(input))
    }

    #[inline]
    fn decode_into(&mut self, input: &mut &[u8]) {
        T::decode_all_into(self, input);
    }

    #[inline]
    fn assign(&mut self, other: &Self) {
        T::assign_all(self, other);
    }

    fn tlc_order(&self, other: &Self) -> Ordering {
        tlc_order::of_sequences(self.iter(), other.iter())
    }

    #[inline]
    fn differs(&self, other: &Self) -> bool {
        if T::IS_PLAIN {
            self != other
        } else {
            items::differ(self.iter(), other.iter())
        }
    }

    fn has_plain_order(&self) -> bool {
        self.iter().all(T::has_plain_order)
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        items::summarise(self.iter(), out);
    }

    fn from_json(json: &Json) -> Read<Self> {
        let items: Vec<T> = collection::<T, _>(json)?;
        Self::try_from(items).map_err(|_| format!("expected {N} items, found {json}"))
    }

    entries_inside!(usize => T, |all, index| all.get(*index));

    fn datum(&self) -> Datum {
        Datum::Seq(items::data(self))
    }

    #[inline]
    fn rename(&mut self, renaming: &Renaming) {
        for item in self {
            item.rename(renaming);
        }
    }

    #[inline]
    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        items::outline_sequence(self.iter(), place, outline)
    }
}

#[diagnostic::do_not_recommend]
impl<T: Repr> Repr for Option<T> {
    const IS_PLAIN: bool = T::IS_PLAIN;
    const RANKS: u32 = ranks_if_few(1 + T::RANKS);

    #[inline]
    fn rank(&self) -> Option<u32> {
        match self {
            _ if Self::RANKS == 0 => None,
            None => Some(0),
            Some(value) => Some(1 + value.rank()?),
        }
    }

    fn unrank(rank: u32) -> Option<Self> {
        match rank {
            _ if rank >= Self::RANKS => None,
            0 => Some(None),
            _ => T::unrank(rank - 1).map(Some),
        }
    }

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(u8::from(self.is_some()));
        if let Some(value) = self {
            value.encode(out);
        }
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        match read_byte(input) {
            0 => None,
            _ => Some(T::decode(input)),
        }
    }

    #[inline]
    fn decode_into(&mut self, input: &mut &[u8]) {
        match (read_byte(input), self) {
            (0, this) => *this = None,
            (_, Some(value)) => value.decode_into(input),
            (_, this) => *this = Some(T::decode(input)),
        }
    }

    #[inline]
    fn assign(&mut self, other: &Self) {
        match (self, other) {
            (Some(value), Some(other)) => value.assign(other),
            (this, _) => this.clone_from(other),
        }
    }

    fn tlc_order(&self, other: &Self) -> Ordering {
        tlc_order::of_sequences(self.iter(), other.iter())
    }

    #[inline]
    fn differs(&self, other: &Self) -> bool {
        match (self, other) {
            _ if T::IS_PLAIN => self != other,
            (Some(value), Some(other)) => value.differs(other),
            _ => self.is_some() != other.is_some(),
        }
    }

    fn has_plain_order(&self) -> bool {
        self.iter().all(T::has_plain_order)
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        items::summarise(self.iter(), out);
    }

    fn from_json(json: &Json) -> Read<Self> {
        let content = optional(json, |json| T::from_json(json).is_ok())?;
        content.map(T::from_json).transpose()
    }

    fn datum(&self) -> Datum {
        let name = if self.is_some() { "::Some" } else { "::None" };
        Datum::Tuple(name, items::data(self))
    }

    #[inline]
    fn rename(&mut self, renaming: &Renaming) {
        if let Some(value) = self {
            value.rename(renaming);
        }
    }

    #[inline]
    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        match self {
            None => 0,
            Some(value) => outline.part(1, place, 0, value),
        }
    }
}

#[diagnostic::do_not_recommend]
impl<T: Repr, E: Repr> Repr for Result<T, E> {
    const IS_PLAIN: bool = T::IS_PLAIN && E::IS_PLAIN;

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(u8::from(self.is_err()));
        match self {
            Ok(value) => value.encode(out),
            Err(error) => error.encode(out),
        }
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        match read_byte(input) {
            0 => Ok(T::decode(input)),
            _ => Err(E::decode(input)),
        }
    }

    #[inline]
    fn decode_into(&mut self, input: &mut &[u8]) {
        match (read_byte(input), self) {
            (0, Ok(value)) => value.decode_into(input),
            (0, this) => *this = Ok(T::decode(input)),
            (_, Err(error)) => error.decode_into(input),
            (_, this) => *this = Err(E::decode(input)),
        }
    }

    #[inline]
    fn assign(&mut self, other: &Self) {
        match (self, other) {
            (Ok(value), Ok(other)) => value.assign(other),
            (Err(error), Err(other)) => error.assign(other),
            (this, _) => this.clone_from(other),
        }
    }

    fn tlc_order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Ok(value), Ok(other)) => value.tlc_order(other),
            (Err(error), Err(other)) => error.tlc_order(other),
            _ => self.is_err().cmp(&other.is_err()),
        }
    }

    #[inline]
    fn differs(&self, other: &Self) -> bool {
        match (self, other) {
            (Ok(value), Ok(other)) => value.differs(other),
            (Err(error), Err(other)) => error.differs(other),
            _ => true,
        }
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        items::summarise(self.iter(), out);
        if let Err(error) = self {
            error.append_summary(out);
        }
    }

    fn has_plain_order(&self) -> bool {
        self.as_ref()
            .map_or_else(E::has_plain_order, T::has_plain_order)
    }

    fn from_json(json: &Json) -> Read<Self> {
        let parts = Parts::of_variant(json)?;
        match parts.variant {
            "Ok" => T::from_json(parts.unnamed(1)?[0]).map(Ok),
            "Err" => E::from_json(parts.unnamed(1)?[0]).map(Err),
            _ => parts.unknown("Result"),
        }
    }

    fn datum(&self) -> Datum {
        match self {
            Ok(value) => Datum::Tuple("::Ok", vec![value.datum()]),
            Err(error) => Datum::Tuple("::Err", vec![error.datum()]),
        }
    }

    #[inline]
    fn rename(&mut self, renaming: &Renaming) {
        match self {
            Ok(value) => value.rename(renaming),
            Err(error) => error.rename(renaming),
        }
    }

    #[inline]
    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        match self {
            Ok(value) => outline.part(0, place, 0, value),
            Err(error) => outline.part(1, place, 1, error),
        }
    }
}

// A box has no ranks: those of a recursive type would be defined by themselves.
#[diagnostic::do_not_recommend]
impl<T: Repr> Repr for Box<T> {
    fn encode(&self, out: &mut Vec<u8>) {
        T::encode(self, out);
    }

    fn decode(input: &mut &[u8]) -> Self {
        Self::new(T::decode(input))
    }

    fn decode_into(&mut self, input: &mut &[u8]) {
        T::decode_into(self, input);
    }

    fn assign(&mut self, other: &Self) {
        T::assign(self, other);
    }

    fn tlc_order(&self, other: &Self) -> Ordering {
        T::tlc_order(self, other)
    }

    fn differs(&self, other: &Self) -> bool {
        T::differs(self, other)
    }

    fn append_summary(&self, out: &mut Vec<u8>) {
        T::append_summary(self, out);
    }

    fn has_plain_order(&self) -> bool {
        T::has_plain_order(self)
    }

    fn from_json(json: &Json) -> Read<Self> {
        T::from_json(json).map(Self::new)
    }

    fn datum(&self) -> Datum {
        T::datum(self)
    }

    fn rename(&mut self, renaming: &Renaming) {
        T::rename(self, renaming);
    }

    fn outline(&self, place: u64, outline: &mut Outline) -> u64 {
        outline.has_box = true;
        T::outline(self, place, outline)
    }
}
