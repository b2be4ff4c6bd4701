//! Comparing two values field by field, so that a hand-written `PartialEq` or `Ord` hides nothing.

use proc_macro2::{Ident, Span, TokenStream};
use quote::ToTokens;
use syn::DeriveInput;

use super::value::{Field, Order, Shape, for_each_shape, shapes};
use crate::tokens::temporary;

/// The binding of a field of `other`.
fn theirs(field: &Field) -> Ident {
    temporary(&format!("{}_other", field.binding), Span::call_site())
}

/// For each shape with fields, an arm of a `match (self, other)` in which both have that shape.
/// Its expression is `first`, and then what `compare` gives for each field.
fn arms(
    shapes: &[Shape<'_>],
    first: &TokenStream,
    compare: impl Fn(&TokenStream, &Ident, &Ident) -> TokenStream,
) -> TokenStream {
    let arm = |shape: &Shape<'_>| {
        let fields = shape.fields();
        let ours = shape.pattern();
        let others = shape.with(|field| theirs(field).into_token_stream());
        let parts = fields
            .iter()
            .map(|field| compare(&field.repr, &field.binding, &theirs(field)));
        (!fields.is_empty()).then(|| code!((#ours, #others) => #first #(#parts)*,))
    };
    shapes.iter().filter_map(arm).collect()
}

/// The items of `Repr` that are about comparing.
pub(super) fn items(shapes: &[Shape<'_>], order: &Order) -> TokenStream {
    let is_plain = (*order == Order::Derived).then(|| {
        let reprs = shapes
            .iter()
            .flat_map(Shape::fields)
            .map(|field| field.repr);
        let fields_are_plain = for_each_shape(shapes, |_, shape| {
            let each = (shape.fields().into_iter())
                .map(|Field { repr, binding, .. }| code!(&& #repr::has_plain_order(#binding)));
            code!(true #(#each)*)
        });
        code!(
            const IS_PLAIN: bool = true #(&& #reprs::IS_PLAIN)*;

            #[inline]
            fn has_plain_order(&self) -> bool { #fields_are_plain }
        )
    });
    let variants_differ = (shapes.len() > 1)
        .then(|| code!(::core::mem::discriminant(self) != ::core::mem::discriminant(other) ||));
    let in_tlc_order = arms(
        shapes,
        &code!(::core::cmp::Ordering::Equal),
        |repr, ours, theirs| code!(.then_with(|| #repr::tlc_order(#ours, #theirs))),
    );
    let in_tlc_order = (!in_tlc_order.is_empty()).then(|| {
        code!(
            #[inline]
            fn tlc_order(&self, other: &Self) -> ::core::cmp::Ordering {
                match (self, other) { #in_tlc_order _ => __rt::Repr::order(self, other) }
            }
        )
    });
    let arms = arms(
        shapes,
        &code!(false),
        |repr, ours, theirs| code!(|| #repr::differs(#ours, #theirs)),
    );
    code!(
        #is_plain
        #in_tlc_order

        #[inline]
        fn differs(&self, other: &Self) -> bool {
            #variants_differ match (self, other) { #arms _ => false }
        }
    )
}

/// `Ord` as it would be derived, except that values which differ are never equal in it. Engines
/// keep states and steps in sorted collections, which would otherwise merge such values.
pub fn order(declaration: &TokenStream) -> syn::Result<TokenStream> {
    let input: DeriveInput = syn::parse2(declaration.clone())?;
    let name = &input.ident;
    let shapes = shapes(&input)?;
    let index = for_each_shape(&shapes, |index, _| code!(#index));
    let arms = arms(
        &shapes,
        &code!(::core::cmp::Ordering::Equal),
        |repr, ours, theirs| code!(.then_with(|| #repr::order(#ours, #theirs))),
    );
    Ok(code!(
        impl #name {
            #[inline]
            fn __variant(&self) -> usize { #index }
        }

        #[automatically_derived]
        impl ::core::cmp::Ord for #name {
            #[inline]
            fn cmp(&self, other: &Self) -> ::core::cmp::Ordering {
                match (self, other) {
                    #arms
                    _ => ::core::cmp::Ord::cmp(&self.__variant(), &other.__variant()),
                }
            }
        }

        #[automatically_derived]
        impl ::core::cmp::PartialOrd for #name {
            #[inline]
            fn partial_cmp(&self, other: &Self) -> __rt::Option<::core::cmp::Ordering> {
                __rt::Some(::core::cmp::Ord::cmp(self, other))
            }
        }
    ))
}
