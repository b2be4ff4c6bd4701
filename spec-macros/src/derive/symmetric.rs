//! `symmetric!`.

use proc_macro2::TokenStream;

use crate::ast::Symmetric;

pub fn symmetric(
    Symmetric {
        attributes,
        visibility,
        name,
    }: &Symmetric,
) -> TokenStream {
    let is_documented = attributes
        .iter()
        .any(|attribute| attribute.path().is_ident("doc"));
    let doc = (!is_documented).then(|| code!(#[doc = "An id whose values are interchangeable."]));
    code!(::spec_runtime::__symmetric_id! { #doc #(#attributes)* #visibility #name })
}
