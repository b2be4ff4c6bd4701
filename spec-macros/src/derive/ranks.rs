//! Numbers the small values of a type declared in a spec, so that a set of them is a word of bits.
//!
//! A variant's values are numbered with its fields as digits, after those of the variants before it.
//! A variant with too many values, or with a field that has no ranks, has none.

use proc_macro2::TokenStream;
use syn::Ident;

use super::value::{Field, Shape, for_each_shape};

/// An item to put beside the `impl`, and the items within it.
pub(super) fn items(name: &Ident, shapes: &[Shape<'_>]) -> (TokenStream, TokenStream) {
    let count = shapes.len();
    let radices = shapes.iter().map(|shape| {
        let reprs = shape.fields().into_iter().map(|field| field.repr);
        code!(&[#(#reprs::RANKS),*])
    });
    let offsets = code!(impl #name {
        const __FIRST_RANKS: [u32; #count + 1] = __rt::first_ranks(&[#(#radices),*]);
    });
    let rank = for_each_shape(shapes, |index, shape| {
        let digits = shape.fields().into_iter().map(|Field { binding, repr, .. }| {
            code!(let rank = rank * #repr::RANKS + #repr::rank(#binding)?;)
        });
        code!(
            if const { Self::__FIRST_RANKS[#index] == Self::__FIRST_RANKS[#index + 1] } {
                return __rt::None;
            }
            let rank = 0;
            #(#digits)*
            __rt::Some(const { Self::__FIRST_RANKS[#index] } + rank)
        )
    });
    let unrank = shapes.iter().enumerate().map(|(index, shape)| {
        let digits = shape.fields().into_iter().rev().map(|Field { binding, repr, .. }| {
            code!(let #binding = #repr::unrank(__rt::take_digit(&mut rank, #repr::RANKS))?;)
        });
        let value = shape.pattern();
        code!(if rank < Self::__FIRST_RANKS[#index + 1] {
            let mut rank = rank - Self::__FIRST_RANKS[#index];
            #(#digits)*
            return __rt::Some(#value);
        })
    });
    let items = code!(
        const RANKS: u32 = Self::__FIRST_RANKS[#count];
        const TABLE: __rt::Option<fn() -> &'static [Self]> = if Self::__FIRST_RANKS[#count] == 0 {
            __rt::None
        } else {
            #[inline]
            fn table() -> &'static [#name] {
                static TABLE: ::std::sync::OnceLock<__rt::Vec<#name>> = ::std::sync::OnceLock::new();
                TABLE.get_or_init(__rt::ranked_values)
            }
            __rt::Some(table)
        };

        #[inline]
        fn rank(&self) -> __rt::Option<u32> { #rank }

        fn unrank(rank: u32) -> __rt::Option<Self> { #(#unrank)* __rt::None }
    );
    (offsets, items)
}
