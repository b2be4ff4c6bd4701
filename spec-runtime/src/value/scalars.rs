//! `bool`, the integers, `char` and `String` as values.

use serde_json::Value as Json;

use super::Repr;
use super::codec::{read_byte, read_bytes, read_number, write_number};
use super::datum::Datum;
use super::json::{Read, integer, plain};
use super::symmetry::Outline;

/// How many integers and ids, from 0, have a rank. It is few enough that an enum with an id in
/// each of three variants still fits a set's bits.
pub const SMALL_RANKS: u32 = 16;

/// An integer of any type, as an index or a count.
#[diagnostic::on_unimplemented(message = "expected an integer, found `{Self}`")]
pub trait Integer: Repr + Copy {
    /// This number, unless it is negative or too large.
    fn to_usize(self) -> Option<usize>;
}

#[diagnostic::do_not_recommend]
impl Repr for bool {
    const IS_PLAIN: bool = true;
    const RANKS: u32 = 2;
    const TABLE: Option<fn() -> &'static [Self]> = Some(|| &[false, true]);

    #[inline]
    fn rank(&self) -> Option<u32> {
        Some(u32::from(*self))
    }

    fn unrank(rank: u32) -> Option<Self> {
        (rank < 2).then_some(rank == 1)
    }

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(u8::from(*self));
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        read_byte(input) != 0
    }

    fn from_json(json: &Json) -> Read<Self> {
        plain(json)
    }

    fn datum(&self) -> Datum {
        Datum::Bool(*self)
    }

    #[inline]
    fn outline(&self, _: u64, _: &mut Outline) -> u64 {
        u64::from(*self)
    }
}

// One body serves every width, so some of its casts change nothing.
macro_rules! integers {
    ($($int:ty),+ => $codec:tt) => {$(integers!($int: $codec);)+};
    ($int:ty: { $($codec:tt)* }) => {
        impl Integer for $int {
            #[inline]
            fn to_usize(self) -> Option<usize> {
                usize::try_from(self).ok()
            }
        }

        #[allow(clippy::unnecessary_cast)]
        #[diagnostic::do_not_recommend]
        impl Repr for $int {
            const IS_PLAIN: bool = true;
            const RANKS: u32 = SMALL_RANKS;
            const TABLE: Option<fn() -> &'static [Self]> =
                Some(|| &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

            #[inline]
            fn rank(&self) -> Option<u32> {
                if 0 <= *self as i128 && *self < SMALL_RANKS as Self { Some(*self as u32) } else { None }
            }

            fn unrank(rank: u32) -> Option<Self> {
                (rank < SMALL_RANKS).then_some(rank as Self)
            }

            #[inline]
            fn assign_all(items: &mut [Self], others: &[Self]) {
                items.copy_from_slice(others);
            }

            fn from_json(json: &Json) -> Read<Self> {
                integer(json)
            }

            fn datum(&self) -> Datum {
                let zero: Self = 0;
                Datum::Int { negative: *self < zero, magnitude: self.abs_diff(zero) as u128 }
            }

            #[inline]
            fn outline(&self, _: u64, _: &mut Outline) -> u64 {
                *self as u64
            }

            $($codec)*
        }
    };
}

integers!(u8 => {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        out.push(*self);
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        read_byte(input)
    }

    #[inline]
    fn encode_all(items: &[Self], out: &mut Vec<u8>) {
        out.extend_from_slice(items);
    }

    #[inline]
    fn decode_all_into(items: &mut [Self], input: &mut &[u8]) {
        items.copy_from_slice(read_bytes(items.len(), input));
    }
});

integers!(u16, u32, u64, usize => {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        write_number(*self as u64, out);
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        read_number(input) as Self
    }
});

// The sign moves to the lowest bit, so that small negative numbers are short too.
integers!(i8, i16, i32, i64, isize => {
    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        let wide = *self as i64;
        write_number(((wide << 1) ^ (wide >> 63)) as u64, out);
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        let folded = read_number(input);
        ((folded >> 1) as i64 ^ -((folded & 1) as i64)) as Self
    }
});

integers!(u128, i128 => {
    fn encode(&self, out: &mut Vec<u8>) {
        write_number(*self as u64, out);
        write_number((*self >> 64) as u64, out);
    }

    fn decode(input: &mut &[u8]) -> Self {
        let low = u128::from(read_number(input));
        (low | u128::from(read_number(input)) << 64) as Self
    }
});

#[diagnostic::do_not_recommend]
impl Repr for char {
    const IS_PLAIN: bool = true;

    #[inline]
    fn encode(&self, out: &mut Vec<u8>) {
        write_number(u64::from(*self), out);
    }

    #[inline]
    fn decode(input: &mut &[u8]) -> Self {
        Self::from_u32(u32::decode(input)).expect("a char was encoded")
    }

    fn from_json(json: &Json) -> Read<Self> {
        plain(json)
    }

    fn datum(&self) -> Datum {
        Datum::Char(*self)
    }

    fn outline(&self, _: u64, _: &mut Outline) -> u64 {
        u64::from(*self)
    }
}

fn read_text<'a>(input: &mut &'a [u8]) -> &'a str {
    let length = usize::decode(input);
    str::from_utf8(read_bytes(length, input)).expect("a string was encoded")
}

#[diagnostic::do_not_recommend]
impl Repr for String {
    const IS_PLAIN: bool = true;

    fn encode(&self, out: &mut Vec<u8>) {
        self.len().encode(out);
        out.extend_from_slice(self.as_bytes());
    }

    fn decode(input: &mut &[u8]) -> Self {
        read_text(input).to_owned()
    }

    fn decode_into(&mut self, input: &mut &[u8]) {
        read_text(input).clone_into(self);
    }

    fn from_json(json: &Json) -> Read<Self> {
        plain(json)
    }

    fn datum(&self) -> Datum {
        Datum::Text(self.clone())
    }

    fn outline(&self, _: u64, _: &mut Outline) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.as_bytes())
    }
}
